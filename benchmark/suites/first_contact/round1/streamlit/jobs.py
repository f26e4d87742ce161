"""Expenses tasks, written against Streamlit 1.12.2."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round1.streamlit.server import Streamlit

_AMOUNT = ".stNumberInput input"
_SUBMIT = ("click", '[data-testid="stFormSubmitButton"] > button', None)


def _open(position: int) -> tuple[str, str, None]:
    return ("click", f'.stRadio [role="radiogroup"] > label:nth-child({position})', None)


def _choose(option: str) -> tuple[tuple[str, str, None], ...]:
    return (
        ("click", '.stSelectbox [data-baseweb="select"]', None),
        ("click", f'li[role="option"] :text-is("{option}")', None),
    )


_CREATE: Job[Streamlit] = Job(
    id="streamlit-create-claim",
    request='Submit the claim "{name}" of {amount} for {employee}, who has the receipt.',
    path="/",
    params={"name": "Conference fee", "employee": "Ben Okafor", "amount": "180"},
    later_params={"name": "Desk lamp", "employee": "Chen Wei", "amount": "55"},
    plan=(
        step("click", "New claim"),
        step("fill", "Description", "{name}"),
        step("select", "Employee", "{employee}"),
        step("fill", "Amount", "{amount}"),
        step("check", "I have the receipt"),
        step("click", "Submit claim", expect={"text": "Submitted: {name}"}),
    ),
    script=(
        _open(2),
        ("fill", ".stTextInput input", "{name}"),
        *_choose("{employee}"),
        ("fill", _AMOUNT, "{amount}"),
        ("click", ".stCheckbox > label > span", None),
        _SUBMIT,
        ("expect_text", "body", "Submitted: {name}"),
    ),
    wanted=(added("claim", "{name}", employee="{employee}", amount="{amount}", receipt=1, status="Pending"),),
)

_EDIT: Job[Streamlit] = Job(
    id="streamlit-edit-claim",
    request='Change the amount of the claim "Taxi to airport" to {amount}.',
    path="/",
    params={"amount": "48"},
    later_params={"amount": "51"},
    plan=(
        step("click", "Edit claim"),
        step("select", "Claim", "Taxi to airport", expect={"text": "Claimed by Chen Wei"}),
        step("fill", "Amount", "{amount}"),
        step("click", "Save changes", expect={"text": "Saved: Taxi to airport"}),
    ),
    script=(
        _open(3),
        *_choose("Taxi to airport"),
        ("expect_text", "body", "Claimed by Chen Wei"),
        ("fill", _AMOUNT, "{amount}"),
        _SUBMIT,
        ("expect_text", "body", "Saved: Taxi to airport"),
    ),
    wanted=(changed("claim", "Taxi to airport", "amount", "{amount}"), added("save of", "Taxi to airport")),
)

_APPROVE: Job[Streamlit] = Job(
    id="streamlit-approve-claim",
    request='Approve the claim "Client lunch".',
    path="/",
    plan=(step("click", "Approve", within="Client lunch", expect={"text": "Approved: Client lunch"}),),
    script=(
        ("click", '[data-testid="stHorizontalBlock"]:has(p:text-is("Client lunch")) .stButton > button', None),
        ("expect_text", "body", "Approved: Client lunch"),
    ),
    wanted=(changed("claim", "Client lunch", "status", "Approved"), added("save of", "Client lunch")),
)

# A script cannot extract, so it is told the figure and checks it against the page before typing it.
_READ: Job[Streamlit] = Job(
    id="streamlit-pay-total",
    request="Record a payout to {employee} of the approved total that the page shows for them.",
    path="/",
    params={"employee": "Ben Okafor", "approved": "148"},
    later_params={"employee": "Chen Wei", "approved": "257"},
    plan=(
        step("click", "Payouts"),
        step("select", "Employee", "{employee}", expect={"text": "Payout to {employee}"}),
        step("extract", "Approved total", output="total"),
        step("fill", "Amount to pay", "{total}"),
        step("click", "Record payout", expect={"text": "Paid {total} to {employee}"}),
    ),
    script=(
        _open(4),
        *_choose("{employee}"),
        ("expect_text", '[data-testid="column"]:nth-child(2) [data-testid="stMetricValue"]', "{approved}"),
        ("fill", _AMOUNT, "{approved}"),
        _SUBMIT,
        ("expect_text", "body", "Paid {approved} to {employee}"),
    ),
    wanted=(added("payout to", "{employee}", amount="{approved}"),),
)

JOBS = (_CREATE, _EDIT, _APPROVE, _READ)
