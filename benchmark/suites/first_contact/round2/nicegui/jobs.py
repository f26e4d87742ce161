"""Bicycle-workshop tasks, written against NiceGUI 0.9.28. Its ids change with each page load, so no script has one."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed, removed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round2.nicegui.server import CASH, LATER_CASH, NiceGui

_SAVE = ("click", ".q-dialog button.bg-primary", None)


def _field(label: str) -> str:
    return f'input[aria-label="{label}"]'


def _card_button(card: int, button: int) -> str:
    return f".q-page-container .q-card:nth-child({card}) button:nth-of-type({button})"


_CREATE: Job[NiceGui] = Job(
    id="nicegui-create-job",
    request='Book an express job of the kind "{service}" for "{name}", phone {phone}.',
    path="/",
    params={"name": "Priya Nair", "phone": "555-0155", "service": "Wheel truing"},
    later_params={"name": "Marco Conti", "phone": "555-0186", "service": "Puncture repair"},
    plan=(
        step("click", "New job"),
        step("fill", "Customer", "{name}"),
        step("fill", "Phone", "{phone}"),
        step("select", "Service", "{service}"),
        step("check", "Express"),
        step("click", "Save", expect={"text": "Job saved"}),
    ),
    script=(
        ("click", ".q-page-container button.bg-primary", None),
        ("fill", _field("Customer"), "{name}"),
        ("fill", _field("Phone"), "{phone}"),
        ("click", ".q-dialog .q-select", None),
        ("click", '.q-menu .q-item:has-text("{service}")', None),
        ("click", ".q-dialog .q-checkbox", None),
        _SAVE,
        ("expect_text", "body", "{name}"),
    ),
    wanted=(
        added("job", "{name}", phone="{phone}", service="{service}", express=1),
        added("save of", "{name}"),
    ),
)

_EDIT: Job[NiceGui] = Job(
    id="nicegui-edit-job",
    request='Change the phone number on the job for "Ines Duarte" to {phone}.',
    path="/",
    params={"phone": "555-0102"},
    later_params={"phone": "555-0139"},
    plan=(
        step("click", "Edit", within="Ines Duarte"),
        step("fill", "Phone", "{phone}"),
        step("click", "Save", expect={"text": "Job saved"}),
    ),
    script=(
        ("click", _card_button(1, 1), None),
        ("fill", _field("Phone"), "{phone}"),
        _SAVE,
        ("expect_text", "body", "{phone}"),
    ),
    wanted=(changed("job", "Ines Duarte", "phone", "{phone}"), added("save of", "Ines Duarte")),
)

_DELETE: Job[NiceGui] = Job(
    id="nicegui-delete-job",
    request='Delete the job for "Lena Berg".',
    path="/",
    plan=(
        step("click", "Delete", within="Lena Berg"),
        step("click", "Delete", within="Delete the job for Lena Berg?", expect={"text": "Job deleted"}),
    ),
    script=(
        ("click", _card_button(4, 2), None),
        ("click", ".q-dialog button.bg-negative", None),
        ("expect_no_text", "body", "555-0190"),
    ),
    wanted=(removed("job", "Lena Berg"),),
)

# A script cannot extract, so it is told the figure and checks it against the page before typing it.
_READ: Job[NiceGui] = Job(
    id="nicegui-deposit-cash",
    request='Record a bank deposit of today\'s cash takings, with the reference "{reference}".',
    path="/",
    params={"reference": "Bag 1041", "known_cash": CASH},
    later_params={"reference": "Bag 1057", "known_cash": LATER_CASH},
    plan=(
        step("click", "Till"),
        step("extract", "Cash takings", output="cash"),
        step("fill", "Reference", "{reference}"),
        step("fill", "Amount", "{cash}"),
        step("click", "Record deposit", expect={"text": "Deposit recorded"}),
    ),
    script=(
        ("click", 'a[href="/till"]', None),
        ("expect_text", ".q-card:nth-child(2) > .text-2xl", "{known_cash}"),
        ("fill", _field("Reference"), "{reference}"),
        ("fill", _field("Amount"), "{known_cash}"),
        ("click", ".q-card button.bg-primary", None),
        ("expect_text", "body", "Deposit recorded"),
    ),
    wanted=(added("deposit", "{reference}", amount="{known_cash}"),),
)

JOBS = (_CREATE, _EDIT, _DELETE, _READ)
