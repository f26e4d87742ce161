"""The first state. Names come in near pairs, so that a loose match picks the wrong record."""

from datetime import datetime

from django.contrib.auth.models import Group, User
from django.db import transaction

from shop.models import Category, Product

CATEGORIES = ("Garden", "Kitchen", "Kitchen tools", "Lighting", "Office")
PRODUCTS = (
    ("Blue mug", "MUG-1", "8.50", "Kitchen", "published"),
    ("Blue mug XL", "MUG-10", "11.00", "Kitchen", "published"),
    ("Brass lamp", "LMP-1", "64.00", "Lighting", "retired"),
    ("Desk lamp", "LMP-2", "32.90", "Lighting", "published"),
    ("Floor lamp", "LMP-3", "89.00", "Lighting", "retired"),
    ("Bread knife", "KNF-1", "21.00", "Kitchen tools", "retired"),
    ("Cheese knife", "KNF-2", "12.40", "Kitchen tools", "draft"),
    ("Paring knife", "KNF-3", "9.90", "Kitchen tools", "retired"),
    ("Garden hose", "GRD-1", "27.00", "Garden", "draft"),
    ("Watering can", "GRD-2", "15.75", "Garden", "published"),
    ("Paper tray", "OFF-1", "6.20", "Office", "draft"),
    ("Stapler", "OFF-2", "7.80", "Office", "published"),
)
GROUPS = ("Editors", "Senior editors", "Support", "Support leads")
USERS = ("bruno", "bruno.reis", "carla", "carla.dias", "dmitri")
# Whole seconds, because the user form drops the rest and a save would then look like a change.
JOINED = datetime(2024, 3, 1, 9, 30)


@transaction.atomic
def seed(password: str) -> None:
    categories = {name: Category.objects.create(name=name) for name in CATEGORIES}
    for name, sku, price, category, status in PRODUCTS:
        Product.objects.create(name=name, sku=sku, price=price, category=categories[category], status=status)
    groups = {name: Group.objects.create(name=name) for name in GROUPS}
    User.objects.create_superuser("manager", "manager@example.test", password, date_joined=JOINED)
    for name in USERS:
        User.objects.create_user(name, f"{name}@example.test", date_joined=JOINED)
    User.objects.get(username="dmitri").groups.add(groups["Support"])
