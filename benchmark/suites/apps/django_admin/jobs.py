"""Back-office tasks, written against Django 2.2."""

from __future__ import annotations

from anchor import Check
from benchmark.suites.apps.changes import added, changed, removed
from benchmark.suites.apps.django_admin.server import DjangoAdmin
from benchmark.suites.apps.family import Job, Params, step

_LOG_IN = "Log in as manager. "
_LOGIN_PLAN = (
    step("fill", "Username", DjangoAdmin.username),
    step("fill", "Password", "{password}"),
    step("click", "Log in"),
)
_LOGIN_SCRIPT = (
    ("fill", "#id_username", DjangoAdmin.username),
    ("fill", "#id_password", "{password}"),
    ("click", "#login-form input[type=submit]", None),
)
_OPEN_PRODUCTS = ("click", "tr.model-product > th > a", None)
_ADD_PRODUCT = ("click", "#content-main a.addlink", None)
_SAVE = ("click", "input[name=_save]", None)

_PRODUCT_FORM_PLAN = (
    step("click", "Products"),
    step("click", "Add product"),
    step("fill", "Name", "{name}"),
    step("fill", "SKU", "{sku}"),
    step("fill", "Price", "{price}"),
    step("select", "Category", "{category}"),
)
_PRODUCT_FORM_SCRIPT = (
    _OPEN_PRODUCTS,
    _ADD_PRODUCT,
    ("fill", "#id_name", "{name}"),
    ("fill", "#id_sku", "{sku}"),
    ("fill", "#id_price", "{price}"),
    ("select", "#id_category", "{category}"),
)


def _row(position: int, inside: str) -> str:
    return f"#result_list > tbody > tr:nth-child({position}) {inside}"


def _search_script(text: str) -> tuple[tuple[str, str, str | None], ...]:
    return (("fill", "#searchbar", text), ("click", "#changelist-search input[type=submit]", None))


def _search_plan(text: str) -> tuple[dict[str, object], ...]:
    return (step("fill", "search box", text), step("click", "Search", role="button"))


def _only_drafts_are_listed(admin: DjangoAdmin, params: Params) -> list[Check]:
    drafts = [row["name"] for row in admin.query("SELECT name FROM shop_product WHERE status = 'draft' ORDER BY name")]
    name = "the last page served lists the drafts and nothing else"
    return [Check(lambda: admin.last_listed() == drafts, name, found=admin.last_listed)]


def _the_sku_was_refused(admin: DjangoAdmin, params: Params) -> list[Check]:
    def refused() -> list[object]:
        return [(form["errors"], form["sent"].get("name"), form["sent"].get("sku")) for form in admin.refusals()]

    wanted = [(["sku"], params["name"], params["sku"])]
    return [Check(lambda: refused() == wanted, "the server refused the product once, for its SKU alone", refused)]


_CREATE: Job[DjangoAdmin] = Job(
    id="django-create-product",
    request=_LOG_IN + 'Add the product "{name}" with SKU {sku} and price {price} to {category}, '
    "published and featured.",
    path="/admin/",
    params={"name": "Green teapot", "sku": "TEA-1", "price": "24.50", "category": "Kitchen"},
    later_params={"name": "Cork board", "sku": "OFF-7", "price": "18.25", "category": "Office"},
    plan=(
        *_LOGIN_PLAN,
        *_PRODUCT_FORM_PLAN,
        step("select", "Status", "Published"),
        step("check", "Featured"),
        step("click", "Save", expect={"text": "{name}"}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        *_PRODUCT_FORM_SCRIPT,
        ("select", "#id_status", "Published"),
        ("check", "#id_featured", None),
        _SAVE,
        ("expect_text", "body", "{name}"),
    ),
    wanted=(
        added(
            "product", "{name}", sku="{sku}", price="{price}", category="{category}", status="published", featured=1,
            notes="",
        ),
        added("history entry", "add {name}"),
    ),
)  # fmt: skip

_EDIT: Job[DjangoAdmin] = Job(
    id="django-edit-product",
    request=_LOG_IN + 'Change the price of the product "Blue mug" to {price}.',
    path="/admin/",
    params={"price": "9.25"},
    later_params={"price": "10.40"},
    plan=(
        *_LOGIN_PLAN,
        step("click", "Products"),
        step("click", "Blue mug"),
        step("fill", "Price", "{price}"),
        step("click", "Save"),
    ),
    script=(
        *_LOGIN_SCRIPT,
        _OPEN_PRODUCTS,
        ("click", _row(1, "> th > a"), None),
        ("fill", "#id_price", "{price}"),
        _SAVE,
        ("expect_count", "#id_price", "0"),
    ),
    wanted=(changed("product", "Blue mug", "price", "{price}"), added("history entry", "change Blue mug")),
)

_EDIT_IN_LIST: Job[DjangoAdmin] = Job(
    id="django-edit-in-list",
    request=_LOG_IN + 'In the list of categories, set the discount of "Kitchen" to {discount}.',
    path="/admin/",
    params={"discount": "15"},
    later_params={"discount": "20"},
    plan=(
        *_LOGIN_PLAN,
        step("click", "Categories"),
        step("fill", "Discount", "{discount}", within="Kitchen"),
        step("click", "Save"),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("click", "tr.model-category > th > a", None),
        ("fill", "#id_form-1-discount", "{discount}"),
        _SAVE,
        ("expect_value", "#id_form-1-discount", "{discount}"),
    ),
    wanted=(changed("category", "Kitchen", "discount", "{discount}"), added("history entry", "change Kitchen")),
)

_DELETE: Job[DjangoAdmin] = Job(
    id="django-delete-products",
    request=_LOG_IN + 'Search the products for "{word}", and delete "{first}" and "{second}" together.',
    path="/admin/",
    # The same on every release: codegen names a row by all its cells, so other rows alone would defeat it.
    params={"word": "lamp", "first": "Brass lamp", "second": "Floor lamp"},
    plan=(
        *_LOGIN_PLAN,
        step("click", "Products"),
        *_search_plan("{word}"),
        step("check", "checkbox", within="{first}"),
        step("check", "checkbox", within="{second}"),
        step("select", "Action", "Delete selected products"),
        step("click", "Go"),
        step("click", "Yes, I'm sure"),
    ),
    script=(
        *_LOGIN_SCRIPT,
        _OPEN_PRODUCTS,
        *_search_script("{word}"),
        ("check", _row(1, "input.action-select"), None),
        ("check", _row(3, "input.action-select"), None),
        ("select", "select[name=action]", "Delete selected products"),
        ("click", "button[name=index]", None),
        ("click", "#content input[type=submit]", None),
        ("expect_count", "input[name=post]", "0"),
    ),
    wanted=(
        removed("product", "{first}"),
        removed("product", "{second}"),
        added("history entry", "delete {first}"),
        added("history entry", "delete {second}"),
    ),
)

_JOIN_GROUP: Job[DjangoAdmin] = Job(
    id="django-add-user-to-group",
    request=_LOG_IN + 'Add the user "{user}" to the group "{group}".',
    path="/admin/",
    params={"user": "bruno", "group": "Editors"},
    later_params={"user": "carla", "group": "Support"},
    plan=(
        *_LOGIN_PLAN,
        step("click", "Users"),
        *_search_plan("{user}"),
        step("click", "{user}", role="link"),
        step("select", "Available groups", "{group}"),
        step("click", "Choose", within="Groups"),
        step("click", "Save"),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("click", "tr.model-user > th > a", None),
        *_search_script("{user}"),
        ("click", _row(1, "> th > a"), None),
        ("select", "#id_groups_from", "{group}"),
        ("click", "#id_groups_add_link", None),
        _SAVE,
        ("expect_count", "#id_groups_from", "0"),
    ),
    wanted=(added("membership", "{user} in {group}"), added("history entry", "change {user}")),
)

_FILTER: Job[DjangoAdmin] = Job(
    id="django-filter-products",
    request=_LOG_IN + "Filter the products so that only the drafts are listed.",
    path="/admin/",
    plan=(
        *_LOGIN_PLAN,
        step("click", "Products"),
        step("click", "Draft", role="link", expect=[{"text": "Garden hose"}, {"no_text": "Stapler"}]),
    ),
    script=(
        *_LOGIN_SCRIPT,
        _OPEN_PRODUCTS,
        ("click", '#changelist-filter a[href="?status__exact=draft"]', None),
        ("expect_text", "body", "Garden hose"),
        ("expect_no_text", "body", "Stapler"),
    ),
    checks=_only_drafts_are_listed,
)

_REJECTED: Job[DjangoAdmin] = Job(
    id="django-rejected-save",
    request=_LOG_IN + 'Try to add the product "{name}" with SKU {sku} and price {price} to {category}, '
    'and see that it is refused because the SKU belongs to "{owner}".',
    path="/admin/",
    params={"name": "Red mug", "sku": "MUG-1", "price": "8.75", "category": "Kitchen", "owner": "Blue mug"},
    later_params={"name": "Hole punch", "sku": "OFF-2", "price": "5.60", "category": "Office", "owner": "Stapler"},
    # The refusal names the SKU's owner, which is the part of it that reads the same in every language.
    plan=(*_LOGIN_PLAN, *_PRODUCT_FORM_PLAN, step("click", "Save", outcome="rejected", expect={"text": "{owner}"})),
    script=(*_LOGIN_SCRIPT, *_PRODUCT_FORM_SCRIPT, _SAVE, ("expect_text", "body", "{owner}")),
    checks=_the_sku_was_refused,
)

JOBS = (_CREATE, _EDIT, _EDIT_IN_LIST, _DELETE, _JOIN_GROUP, _FILTER, _REJECTED)
