"""A tool hire shop's tasks, written against AdminJS 5.0.0.

At the benchmark's window size its navigation is folded away, so each task starts at the address of its list.
"""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed, removed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round4.adminjs.server import AdminJs
from benchmark.suites.first_contact.round4.codegen import by_test_id, chain, nth, role, text

_LOG_IN = f"Log in as {AdminJs.email}, "
_LOGIN_PLAN = (step("fill", "Email", AdminJs.email), step("fill", "Password", "{password}"), step("click", "Login"))
_LOGIN_SCRIPT = (
    ("fill", role("textbox", "Email"), AdminJs.email),
    ("fill", role("textbox", "Password"), "{password}"),
    ("click", role("button", "Login"), None),
)
_SAVE = ("click", role("button", "Save"), None)
_CREATED = "Successfully created a new record"
_UPDATED = "Successfully updated given record"
_DELETED = "Successfully deleted given record"

_CREATE: Job[AdminJs] = Job(
    id="adminjs-create-rental",
    request=_LOG_IN + 'and create the insured rental "{name}" for Maya Ortiz, for {days} days and with delivery.',
    path="/admin/resources/rentals",
    params={"name": "Patio", "days": "4"},
    later_params={"name": "Bathroom", "days": "7"},
    plan=(
        *_LOGIN_PLAN,
        step("click", "Create new"),
        step("fill", "Name", "{name}"),
        step("select", "Customer", "Maya Ortiz"),
        step("fill", "Days", "{days}"),
        step("select", "Handover", "Delivery"),
        step("check", "Insured"),
        step("click", "Save", expect={"text": _CREATED}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("click", by_test_id("action-new"), None),
        ("fill", role("textbox", "*Name"), "{name}"),
        ("click", nth(".css-1hwfws3", 0), None),
        ("click", text("Maya Ortiz", exact=True), None),
        ("fill", role("textbox", "Days"), "{days}"),
        ("click", text("Select..."), None),
        ("click", text("Delivery"), None),
        ("click", text("Insured"), None),
        _SAVE,
        ("expect_text", "body", _CREATED),
    ),
    wanted=(added("rentals", "{name}", customer="Maya Ortiz", days="{days}", handover="Delivery", insured=True),),
)

_EDIT: Job[AdminJs] = Job(
    id="adminjs-edit-customer",
    request=_LOG_IN + 'and change the phone number of the customer "Hana Novak" to {phone}.',
    path="/admin/resources/customers",
    params={"phone": "555 0199"},
    later_params={"phone": "555 0155"},
    plan=(
        *_LOGIN_PLAN,
        step("click", "Hana Novak"),
        step("click", "Edit"),
        step("fill", "Phone", "{phone}"),
        step("click", "Save", expect={"text": _UPDATED}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("click", role("cell", "Hana Novak", exact=True), None),
        ("click", by_test_id("action-edit"), None),
        ("fill", role("textbox", "Phone"), "{phone}"),
        _SAVE,
        ("expect_text", "body", _UPDATED),
    ),
    wanted=(changed("customers", "Hana Novak", "phone", "{phone}"), added("saves", "Hana Novak")),
)

_DELETE: Job[AdminJs] = Job(
    id="adminjs-delete-tool",
    request=_LOG_IN + 'and delete the tool "Floor sander".',
    path="/admin/resources/tools",
    plan=(
        *_LOGIN_PLAN,
        # The row's menu has an icon and no name, so the step gives a selector too.
        step("hover", "Actions", within="Floor sander", selector='tr[data-id="3"] [data-testid=actions-dropdown]'),
        step("click", "Delete", within="Floor sander", dialog="accept", expect={"text": _DELETED}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("hover", chain(role("row", "Floor sander 3 TL-340 34"), by_test_id("actions-dropdown")), None),
        ("click", role("link", "Delete"), None, {"dialog": "accept"}),
        ("expect_text", "body", _DELETED),
    ),
    wanted=(removed("tools", "Floor sander"),),
)

_TAKE_DEPOSIT: Job[AdminJs] = Job(
    id="adminjs-take-deposit",
    request=_LOG_IN + 'read the deposit of the tool "Tile cutter", and create the payment "{name}" of that amount.',
    path="/admin/resources/tools",
    params={"name": "Deposit for Patio"},
    later_params={"name": "Deposit for Bathroom"},
    plan=(
        *_LOGIN_PLAN,
        step("extract", "Deposit", within="Tile cutter", output="deposit"),
        step("goto", value="{base}/admin/resources/payments"),
        step("click", "Create new"),
        step("fill", "Name", "{name}"),
        step("fill", "Amount", "{deposit}"),
        step("click", "Save", expect={"text": _CREATED}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("hover", role("cell", "85", exact=True), None),
        ("goto", "", "{base}/admin/resources/payments"),
        ("click", by_test_id("action-new"), None),
        ("fill", role("textbox", "*Name"), "{name}"),
        ("fill", role("textbox", "Amount"), "85"),
        _SAVE,
        ("expect_text", "body", _CREATED),
    ),
    wanted=(added("payments", "{name}", amount=85),),
)

JOBS = (_CREATE, _EDIT, _DELETE, _TAKE_DEPOSIT)
