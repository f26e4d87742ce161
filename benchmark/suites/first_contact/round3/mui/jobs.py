"""Billing tasks, written against Material-UI 4.12.4."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round3.clipboard import ScriptStep, copy, paste
from benchmark.suites.first_contact.round3.mui.server import Mui

_SUBMIT = ("click", "button[type=submit]", None)


def _open_section(position: int) -> ScriptStep:
    return ("click", f"nav > div:nth-child({position})", None)


def _row(position: int, inside: str) -> str:
    return f"tbody > tr:nth-child({position}) {inside}"


_CREATE: Job[Mui] = Job(
    id="mui-create-client",
    request='Add the client "{name}" ({email}) of {country}, on the {plan} plan and with reminders.',
    path="/",
    params={"name": "Dune Studio", "email": "mail@dune.test", "country": "Ireland", "plan": "Team"},
    later_params={"name": "Elm Bakery", "email": "shop@elm.test", "country": "India", "plan": "Team Plus"},
    plan=(
        step("click", "Clients"),
        step("click", "Add client"),
        step("fill", "Name", "{name}"),
        step("fill", "Email", "{email}"),
        step("select", "Country", "{country}"),
        step("select", "Plan", "{plan}"),
        step("check", "Send reminders"),
        step("click", "Save", expect={"text": "Client saved"}),
    ),
    script=(
        _open_section(2),
        ("click", "main button.MuiButton-contained", None),
        ("fill", "#name", "{name}"),
        ("fill", "#email", "{email}"),
        ("click", "#country", None),
        ("fill", "#country", "{country}"),
        ("click", "#country-option-0", None),
        ("click", "#plan", None),
        ("click", 'li[data-value="{plan}"]', None),
        ("check", "input[name=reminders]", None),
        _SUBMIT,
        ("expect_text", "body", "Client saved"),
    ),
    wanted=(added("clients", "{name}", email="{email}", country="{country}", plan="{plan}", reminders=True),),
)

_EDIT: Job[Mui] = Job(
    id="mui-edit-client",
    request='Change the email of the client "Birch Labs" to {email}.',
    path="/",
    params={"email": "accounts@birch.test"},
    later_params={"email": "billing@birch.test"},
    plan=(
        step("click", "Clients"),
        step("click", "Edit", within="Birch Labs"),
        step("fill", "Email", "{email}"),
        step("click", "Save", expect={"text": "Client saved"}),
    ),
    script=(
        _open_section(2),
        ("click", _row(4, "button[aria-label=Edit]"), None),
        ("fill", "#email", "{email}"),
        _SUBMIT,
        ("expect_text", "body", "Client saved"),
    ),
    wanted=(changed("clients", "Birch Labs", "email", "{email}"), added("saves", "Birch Labs")),
)

_MARK_PAID: Job[Mui] = Job(
    id="mui-mark-invoice-paid",
    request="Mark the invoice INV-105 as paid.",
    path="/",
    plan=(
        step("click", "Invoices"),
        step("click", "More", within="INV-105"),
        step("click", "Mark as paid", expect={"text": "Invoice updated"}),
    ),
    script=(
        _open_section(3),
        ("click", _row(3, "button[aria-label=More]"), None),
        ("click", "ul[role=menu] > li:nth-child(1)", None),
        ("expect_text", "body", "Invoice updated"),
    ),
    wanted=(changed("invoices", "INV-105", "status", "Paid"), added("saves", "INV-105")),
)

_DEPOSIT: Job[Mui] = Job(
    id="mui-deposit-cash",
    request="Read the cash in the till of the Station branch, and record a deposit of that amount.",
    path="/",
    plan=(
        step("click", "Takings"),
        step("click", "Station"),
        step("extract", "Cash in till", output="cash"),
        step("fill", "Amount", "{cash}"),
        step("click", "Record deposit", expect={"text": "Deposit recorded"}),
    ),
    script=(
        _open_section(4),
        ("click", "button[role=tab]:nth-child(3)", None),
        *copy(".MuiCard-root:nth-child(2) h4"),
        paste("#amount"),
        _SUBMIT,
        ("expect_text", "body", "Deposit recorded"),
    ),
    wanted=(added("deposits", "Station", amount="265.85"),),
)

JOBS = (_CREATE, _EDIT, _MARK_PAID, _DEPOSIT)
