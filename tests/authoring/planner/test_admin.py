"""Everyday requests on Django admin, judged from its database."""

from contextlib import closing

import pytest

import anchor
from benchmark.suites.apps.django_admin import DjangoAdmin

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("release", "log_in", "add", "change"),
    [
        (
            "5.2",
            "Log in as manager with password {password}",
            "Add a product named Teapot with SKU T-1, price 4.50 and category Kitchen, and save",
            "Change the price of Desk lamp to 30 and save",
        ),
        (
            "5.2-pt-br",
            "Entre como manager com a senha {password}",
            "Adicione um produto com nome Teapot, SKU T-1, preço 4.50 e categoria Kitchen e salve",
            "Altere o preço de Desk lamp para 30 e salve",
        ),
    ],
    ids=["en", "pt"],
)
def test_a_user_logs_in_adds_a_record_from_the_index_and_changes_another(page, release, log_in, add, change):
    with closing(DjangoAdmin(release)) as admin:
        index, products = f"{admin.url}/admin/", "SELECT name, price FROM shop_product"
        before = {row["name"]: row["price"] for row in admin.query(products)}
        assert anchor.plan(log_in, index, page=page, params=admin.secrets, secrets=["password"], yes=True).error is None
        assert anchor.plan(add, index, page=page, yes=True).error is None
        assert anchor.plan(change, f"{index}shop/product/", page=page, yes=True).error is None
        assert {row["name"]: row["price"] for row in admin.query(products)} == before | {"Teapot": 4.5, "Desk lamp": 30}
