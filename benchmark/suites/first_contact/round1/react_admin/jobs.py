"""Club-office tasks, written against react-admin 3.19.12."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed, removed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round1.react_admin.server import ReactAdmin

_SAVE = ("click", 'button[type="submit"]', None)


def _row(position: int, inside: str) -> str:
    return f"table > tbody > tr:nth-child({position}) {inside}"


_CREATE: Job[ReactAdmin] = Job(
    id="react-admin-create-member",
    request='Create the member "{name}" ({email}) on the {plan} plan, who gets the newsletter.',
    path="/",
    params={"name": "Farid Haddad", "email": "farid@example.test", "plan": "Family"},
    later_params={"name": "Gita Rao", "email": "gita@example.test", "plan": "Standard"},
    plan=(
        step("click", "Create"),
        step("fill", "Name", "{name}"),
        step("fill", "Email", "{email}"),
        step("select", "Plan", "{plan}"),
        step("check", "Newsletter"),
        step("click", "Save", expect={"text": "{name}"}),
    ),
    script=(
        ("click", 'a[href="#/members/create"]', None),
        ("fill", "#name", "{name}"),
        ("fill", "#email", "{email}"),
        ("click", "#plan", None),
        ("click", 'li[data-value="{plan}"]', None),
        ("check", "input#newsletter", None),
        _SAVE,
        ("expect_text", "body", "{name}"),
    ),
    wanted=(added("member", "{name}", email="{email}", plan="{plan}", newsletter=True, paid=0, due=0),),
)

_EDIT: Job[ReactAdmin] = Job(
    id="react-admin-edit-member",
    request='Change the email of the member "Ana Lima" to {email}.',
    path="/",
    params={"email": "ana.lima@example.test"},
    later_params={"email": "lima@example.test"},
    plan=(
        step("click", "Edit", within="Ana Lima"),
        step("fill", "Email", "{email}"),
        step("click", "Save", expect={"text": "{email}"}),
    ),
    script=(
        ("click", _row(1, 'a[aria-label="Edit"]'), None),
        ("fill", "#email", "{email}"),
        _SAVE,
        ("expect_text", "body", "{email}"),
    ),
    wanted=(changed("member", "Ana Lima", "email", "{email}"), added("save of", "Ana Lima")),
)

_DELETE: Job[ReactAdmin] = Job(
    id="react-admin-delete-member",
    request='Delete the member "Dara Singh".',
    path="/",
    plan=(
        step("click", "Delete", within="Dara Singh"),
        step("click", "Confirm", expect={"no_text": "dara@example.test"}),
    ),
    script=(
        ("click", _row(6, 'button[aria-label="Delete"]'), None),
        ("click", "button.ra-confirm", None),
        ("expect_no_text", "body", "dara@example.test"),
    ),
    wanted=(removed("member", "Dara Singh"),),
)

# A script cannot extract, so it is told the figure and checks it against the page before typing it.
_READ: Job[ReactAdmin] = Job(
    id="react-admin-invoice-balance",
    request='Look up the balance due of the member "{member}", and create an invoice to them for that amount.',
    path="/",
    params={"member": "Ben Okafor", "due": "28"},
    later_params={"member": "Ana Lima", "due": "45"},
    plan=(
        step("click", "Show", within="{member}"),
        step("extract", "Balance due", output="balance"),
        step("click", "Invoices"),
        step("click", "Create"),
        step("fill", "Billed to", "{member}"),
        step("fill", "Amount", "{balance}"),
        step("click", "Save", expect={"text": "Element created"}),
    ),
    script=(
        ("click", 'table > tbody > tr:has(span:text-is("{member}")) a[aria-label="Show"]', None),
        ("expect_text", ".ra-field-due", "{due}"),
        ("click", 'a[href="#/invoices"]', None),
        ("click", 'a[href="#/invoices/create"]', None),
        ("fill", "#name", "{member}"),
        ("fill", "#amount", "{due}"),
        _SAVE,
        ("expect_text", "body", "Element created"),
    ),
    wanted=(added("invoice", "{member}", amount="{due}"),),
)

JOBS = (_CREATE, _EDIT, _DELETE, _READ)
