"""Equipment-register tasks, written against Flask-AppBuilder 2.3.4."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed, removed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round2.appbuilder.server import LATER_PROJECTOR_PRICE, PROJECTOR_PRICE, AppBuilder

_LOG_IN = f"Log in as {AppBuilder.username}. "
_TO_ASSETS_PLAN = (
    step("fill", "Username", AppBuilder.username),
    step("fill", "Password", "{password}"),
    step("click", "Sign In"),
    step("click", "Equipment"),
    step("click", "Assets"),
)
_TO_ASSETS_SCRIPT = (
    ("fill", "#username", AppBuilder.username),
    ("fill", "#password", "{password}"),
    ("click", "input[type=submit]", None),
    ("click", "ul.navbar-nav:not(.navbar-right) > li:nth-child(2) > a", None),
    ("click", 'a[href="/assetview/list/"]', None),
)
_SAVE = ("click", "#model_form button[type=submit]", None)

_CREATE: Job[AppBuilder] = Job(
    id="appbuilder-create-asset",
    request=_LOG_IN
    + 'Add the insured asset "{name}", serial number {serial}, bought for {price} and kept at {office}.',
    path="/login/",
    params={"name": "Laser cutter", "serial": "LC-3301", "price": "2400", "office": "Mill Lane"},
    later_params={"name": "Paper shredder", "serial": "PS-8812", "price": "160", "office": "Old Yard"},
    plan=(
        *_TO_ASSETS_PLAN,
        step("click", "Add a new record"),
        step("fill", "Name", "{name}"),
        step("fill", "Serial Number", "{serial}"),
        step("fill", "Purchase Price", "{price}"),
        step("select", "Office", "{office}"),
        step("check", "Insured"),
        step("click", "Save", expect={"text": "{name}"}),
    ),
    script=(
        *_TO_ASSETS_SCRIPT,
        ("click", 'a[href="/assetview/add"]', None),
        ("fill", "#name", "{name}"),
        ("fill", "#serial_number", "{serial}"),
        ("fill", "#purchase_price", "{price}"),
        ("click", "#s2id_office > a", None),
        ("click", '#select2-drop li:has-text("{office}")', None),
        ("check", "#insured", None),
        _SAVE,
        ("expect_text", "body", "{name}"),
    ),
    wanted=(
        added(
            "asset",
            "{name}",
            serial_number="{serial}",
            purchase_price="{price}",
            office="{office}",
            insured=1,
            notes="",
        ),
        added("save of", "{name}"),
    ),
)

_EDIT: Job[AppBuilder] = Job(
    id="appbuilder-edit-asset",
    request=_LOG_IN + 'Change the serial number of the asset "Label printer" to {serial}.',
    path="/login/",
    params={"serial": "LP-0520"},
    later_params={"serial": "LP-0733"},
    plan=(
        *_TO_ASSETS_PLAN,
        step("click", "Edit record", within="Label printer"),
        step("fill", "Serial Number", "{serial}"),
        step("click", "Save", expect={"text": "{serial}"}),
    ),
    script=(
        *_TO_ASSETS_SCRIPT,
        ("click", 'a[href="/assetview/edit/3"]', None),
        ("fill", "#serial_number", "{serial}"),
        _SAVE,
        ("expect_text", "body", "{serial}"),
    ),
    wanted=(changed("asset", "Label printer", "serial_number", "{serial}"), added("save of", "Label printer")),
)

_DELETE: Job[AppBuilder] = Job(
    id="appbuilder-delete-asset",
    request=_LOG_IN + 'Delete the asset "Standing desk".',
    path="/login/",
    plan=(
        *_TO_ASSETS_PLAN,
        step("click", "Delete record", within="Standing desk"),
        step("click", "OK", expect={"no_text": "SD-1152"}),
    ),
    script=(
        *_TO_ASSETS_SCRIPT,
        ("click", "table > tbody > tr:nth-child(7) a.confirm", None),
        ("click", "#modal-confirm-ok", None),
        ("expect_no_text", "body", "SD-1152"),
    ),
    wanted=(removed("asset", "Standing desk"),),
)

# A script cannot extract, so it is told the figure and checks it against the page before typing it.
_READ: Job[AppBuilder] = Job(
    id="appbuilder-claim-price",
    request=_LOG_IN + 'Look up the purchase price of the asset "Projector", and add the claim "{subject}" for it.',
    path="/login/",
    params={"subject": "Dropped in transit", "known_price": PROJECTOR_PRICE},
    later_params={"subject": "Water damage", "known_price": LATER_PROJECTOR_PRICE},
    plan=(
        *_TO_ASSETS_PLAN,
        step("click", "Show record", within="Projector"),
        step("extract", "Purchase Price", output="price"),
        step("click", "Insurance"),
        step("click", "Claims"),
        step("click", "Add a new record"),
        step("fill", "Subject", "{subject}"),
        step("fill", "Amount", "{price}"),
        step("click", "Save", expect={"text": "{subject}"}),
    ),
    script=(
        *_TO_ASSETS_SCRIPT,
        ("click", 'a[href="/assetview/show/5"]', None),
        ("expect_text", "table > tbody > tr:nth-child(3) > td", "{known_price}"),
        ("click", "ul.navbar-nav:not(.navbar-right) > li:nth-child(3) > a", None),
        ("click", 'a[href="/claimview/list/"]', None),
        ("click", 'a[href="/claimview/add"]', None),
        ("fill", "#name", "{subject}"),
        ("fill", "#amount", "{known_price}"),
        _SAVE,
        ("expect_text", "body", "{subject}"),
    ),
    wanted=(added("claim", "{subject}", amount="{known_price}"), added("save of", "{subject}")),
)

JOBS = (_CREATE, _EDIT, _DELETE, _READ)
