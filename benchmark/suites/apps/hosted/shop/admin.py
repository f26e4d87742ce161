from django.apps import apps
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.models import Group, User

from shop.models import Category, Product

if apps.is_installed("unfold"):
    # Unfold styles only the admins that derive from its own, so Django's two are registered again.
    from unfold.admin import ModelAdmin
    from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

    admin.site.unregister([User, Group])

    @admin.register(User)
    class UnfoldUserAdmin(UserAdmin, ModelAdmin):
        form = UserChangeForm
        add_form = UserCreationForm
        change_password_form = AdminPasswordChangeForm

    @admin.register(Group)
    class UnfoldGroupAdmin(GroupAdmin, ModelAdmin):
        pass
else:
    ModelAdmin = admin.ModelAdmin


@admin.register(Category)
class CategoryAdmin(ModelAdmin):
    list_display = ("name", "discount")
    list_editable = ("discount",)


@admin.register(Product)
class ProductAdmin(ModelAdmin):
    list_display = ("name", "sku", "category", "price", "status")
    list_filter = ("status", "category")
    search_fields = ("name", "sku")
