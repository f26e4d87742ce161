"""Purchasing tasks, written against Ant Design 3.26.20."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round2.antd.server import LATER_UNSPENT, UNSPENT, AntDesign

_NEW = ("click", ".ant-card-extra > button", None)
_SAVE = ("click", ".ant-modal-footer button.ant-btn-primary", None)


def _menu(position: int) -> tuple[str, str, None]:
    return ("click", f"li.ant-menu-item:nth-child({position})", None)


def _row(position: int, inside: str) -> str:
    return f".ant-table-tbody > tr:nth-child({position}) {inside}"


_CREATE: Job[AntDesign] = Job(
    id="antd-create-supplier",
    request='Add "{name}" ({email}) as a preferred supplier in the category {category}, with {terms} days to pay.',
    path="/",
    params={"name": "Elm Office", "email": "shop@elm.example.test", "category": "Stationery", "terms": "21"},
    later_params={"name": "Fjord Lines", "email": "cargo@fjord.example.test", "category": "Transport", "terms": "90"},
    plan=(
        step("click", "New supplier"),
        step("fill", "Name", "{name}"),
        step("fill", "Email", "{email}"),
        step("select", "Category", "{category}"),
        step("fill", "Payment terms (days)", "{terms}"),
        step("check", "Preferred"),
        step("click", "Save", expect={"text": "Supplier saved"}),
    ),
    script=(
        _NEW,
        ("fill", "#name", "{name}"),
        ("fill", "#email", "{email}"),
        ("click", "#category", None),
        ("click", 'li.ant-select-dropdown-menu-item:has-text("{category}")', None),
        ("fill", "#terms", "{terms}"),
        ("click", "#preferred", None),
        _SAVE,
        ("expect_text", "body", "{name}"),
    ),
    wanted=(
        added("supplier", "{name}", email="{email}", category="{category}", terms="{terms}", preferred=True),
        added("save of", "{name}"),
    ),
)

_EDIT: Job[AntDesign] = Job(
    id="antd-edit-supplier",
    request='Change the email of the supplier "Corvo Freight" to {email}.',
    path="/",
    params={"email": "bookings@corvo.example.test"},
    later_params={"email": "accounts@corvo.example.test"},
    plan=(
        step("click", "Edit", within="Corvo Freight"),
        step("fill", "Email", "{email}"),
        step("click", "Save", expect={"text": "Supplier saved"}),
    ),
    script=(
        ("click", _row(4, "a"), None),
        ("fill", "#email", "{email}"),
        _SAVE,
        ("expect_text", "body", "{email}"),
    ),
    wanted=(changed("supplier", "Corvo Freight", "email", "{email}"), added("save of", "Corvo Freight")),
)

_APPROVE: Job[AntDesign] = Job(
    id="antd-approve-request",
    request='Approve the purchase request "Printer toner".',
    path="/",
    plan=(
        step("click", "Requests"),
        step("click", "Approve", within="Printer toner"),
        step("click", "OK", expect={"text": "Request approved"}),
    ),
    script=(
        _menu(2),
        ("click", _row(4, "button:nth-child(1)"), None),
        ("click", ".ant-popover-buttons > button.ant-btn-primary", None),
        ("expect_text", "body", "Request approved"),
    ),
    wanted=(changed("request", "Printer toner", "status", "Approved"), added("save of", "Printer toner")),
)

# A script cannot extract, so it is told the figure and checks it against the page before typing it.
_READ: Job[AntDesign] = Job(
    id="antd-transfer-unspent",
    request='Transfer all of the unspent budget to next quarter, for the purpose "{purpose}".',
    path="/",
    params={"purpose": "Warehouse shelving", "known_unspent": UNSPENT},
    later_params={"purpose": "Staff training", "known_unspent": LATER_UNSPENT},
    plan=(
        step("click", "Budget"),
        step("extract", "Unspent", output="unspent"),
        step("click", "New transfer"),
        step("fill", "Purpose", "{purpose}"),
        step("fill", "Amount", "{unspent}"),
        step("click", "Save", expect={"text": "Transfer requested"}),
    ),
    script=(
        _menu(3),
        ("expect_text", ".ant-col:nth-child(3) .ant-statistic-content", "{known_unspent}"),
        _NEW,
        ("fill", "#name", "{purpose}"),
        ("fill", "#amount", "{known_unspent}"),
        _SAVE,
        ("expect_text", "body", "{purpose}"),
    ),
    wanted=(added("transfer", "{purpose}", amount="{known_unspent}"), added("save of", "{purpose}")),
)

JOBS = (_CREATE, _EDIT, _APPROVE, _READ)
