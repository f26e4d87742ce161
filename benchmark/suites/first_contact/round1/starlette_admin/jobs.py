"""Stockroom tasks, written against starlette-admin 0.8.2."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed, removed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round1.starlette_admin.server import StarletteAdmin

_OPEN_PRODUCTS = ("click", 'aside a[href$="/admin/product/list"]', None)
_SAVE = ("click", ".card-footer button.btn-success", None)


def _row(position: int, inside: str) -> str:
    return f"#dt > tbody > tr:nth-child({position}) {inside}"


_CREATE: Job[StarletteAdmin] = Job(
    id="starlette-create-product",
    request='Create the featured product "{name}" with the code {code} and {stock} in stock, supplied by {supplier}.',
    path="/admin/",
    params={"name": "Glass vase", "code": "VAS-01", "stock": "24", "supplier": "Birch Glass"},
    later_params={"name": "Linen apron", "code": "APR-01", "stock": "37", "supplier": "Alder Textiles"},
    plan=(
        step("click", "Products"),
        step("click", "New Product"),
        step("fill", "Name", "{name}"),
        step("fill", "Code", "{code}"),
        step("fill", "Stock", "{stock}"),
        step("select", "Supplier", "{supplier}"),
        step("check", "Featured"),
        step("click", "Save", expect={"text": "{name}"}),
    ),
    script=(
        _OPEN_PRODUCTS,
        ("click", 'a[href$="/admin/product/create"]', None),
        ("fill", "#name", "{name}"),
        ("fill", "#code", "{code}"),
        ("fill", "#stock", "{stock}"),
        ("click", "#select2-supplier-container", None),
        ("click", '#select2-supplier-results > li:has-text("{supplier}")', None),
        ("check", "#featured", None),
        _SAVE,
        ("expect_text", "body", "{name}"),
    ),
    wanted=(
        added("product", "{name}", code="{code}", stock="{stock}", supplier="{supplier}", featured=1),
        added("save of", "{name}"),
    ),
)

_EDIT: Job[StarletteAdmin] = Job(
    id="starlette-edit-product",
    request='Change the code of the product "Blue mug" to {code}.',
    path="/admin/",
    params={"code": "MUG-11"},
    later_params={"code": "MUG-25"},
    plan=(
        step("click", "Products"),
        step("click", "Edit", within="Blue mug"),
        step("fill", "Code", "{code}"),
        step("click", "Save", expect={"text": "{code}"}),
    ),
    script=(
        _OPEN_PRODUCTS,
        ("click", _row(1, 'a[title="Edit"]'), None),
        ("fill", "#code", "{code}"),
        _SAVE,
        ("expect_text", "body", "{code}"),
    ),
    wanted=(changed("product", "Blue mug", "code", "{code}"), added("save of", "Blue mug")),
)

_DELETE: Job[StarletteAdmin] = Job(
    id="starlette-delete-product",
    request='Delete the product "Glass jar".',
    path="/admin/",
    plan=(
        step("click", "Products"),
        step("check", "checkbox", within="Glass jar"),
        step("click", "With selected"),
        step("click", "Delete"),
        step("click", "Yes, delete all", expect={"no_text": "JAR-01"}),
    ),
    script=(
        _OPEN_PRODUCTS,
        ("check", _row(3, "input.dt-checkboxes"), None),
        ("click", "#actions-dropdown button.dropdown-toggle", None),
        ("click", '#actions-dropdown a[data-name="delete"]', None),
        ("click", "#actionSubmit", None),
        ("expect_no_text", "body", "JAR-01"),
    ),
    wanted=(removed("product", "Glass jar"),),
)

# A script cannot extract, so it is told the figure and checks it against the page before typing it.
_READ: Job[StarletteAdmin] = Job(
    id="starlette-transfer-stock",
    request='Look up the stock of "{product}", and create the transfer "{name}" with that quantity.',
    path="/admin/",
    params={"product": "Linen towel", "name": "Towels to the annex", "in_stock": "135"},
    later_params={"product": "Notebook", "name": "Stationery to the annex", "in_stock": "210"},
    plan=(
        step("click", "Products"),
        step("extract", "Stock", within="{product}", output="stock"),
        step("click", "Transfers"),
        step("click", "New Transfer"),
        step("fill", "Name", "{name}"),
        step("fill", "Quantity", "{stock}"),
        step("click", "Save", expect={"text": "{name}"}),
    ),
    script=(
        _OPEN_PRODUCTS,
        ("expect_text", '#dt > tbody > tr:has(span[title="{product}"]) > td:nth-child(6)', "{in_stock}"),
        ("click", 'aside a[href$="/admin/transfer/list"]', None),
        ("click", 'a[href$="/admin/transfer/create"]', None),
        ("fill", "#name", "{name}"),
        ("fill", "#quantity", "{in_stock}"),
        _SAVE,
        ("expect_text", "body", "{name}"),
    ),
    wanted=(added("transfer", "{name}", quantity="{in_stock}"), added("save of", "{name}")),
)

JOBS = (_CREATE, _EDIT, _DELETE, _READ)
