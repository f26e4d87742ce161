"""What a request may send, and what it may not."""

import pytest

import anchor
from anchor.authoring.planner import acting
from anchor.authoring.planner.request import read_request
from anchor.authoring.planner.state import State
from anchor.authoring.planner.tasks import read_tasks
from anchor.authoring.planner.vetting import is_asked_for
from anchor.authoring.planner.view import View
from tests.engine.office import Site


@pytest.mark.parametrize(
    ("request_text", "label", "is_asked"),
    [
        ("Cancel the delivery of booking 7", "Cancel booking and delivery", False),
        ("Cancel the booking and the delivery", "Cancel booking and delivery", True),
        ("Cancel the delivery and the booking", "Cancel booking and delivery", True),
        ("Cancele a entrega da reserva 7", "Cancelar reserva e entrega", False),
        ("Set the tenant's rent to 900", "Save and text tenant", False),
        ("Set the tenant's rent to 900", "Save and go back", True),
        ("Buy the lamp", "Confirm and buy", True),
        ("Accept the terms", "Accept terms and conditions", True),
    ],
)
def test_a_control_that_does_two_things_needs_a_request_for_both(request_text, label, is_asked):
    request, [task] = read_tasks(read_request(request_text, {}))
    assert is_asked_for(State(request=request, task=task, view=View()), label) is is_asked


def form(fields, button):
    return f"<form method=post action=/send>{fields}<button>{button}</button></form>"


USER = "<label>Username <input name=user></label>"
MORE = "<details><summary>More</summary><a href=/help>Help</a></details>"


@pytest.mark.parametrize(
    ("request_text", "markup", "is_sent"),
    [
        ("Log in as nora", form(USER + "<label>Password <input name=p type=password></label>", "Log in"), False),
        ("Log in as nora", form(USER, "Log in"), True),
        ("Pay the bill", form("<label>Amount <input name=amount></label>", "Pay"), False),
        ("Pay the bill", form("<label>Amount <input name=amount value=12></label>", "Pay"), True),
        (
            "Pay the bill",
            form("<label>Amount <input value=12></label><label>Amount to tip <input></label>", "Pay"),
            True,
        ),
        ("Open my messages", MORE + form("<label>Nickname <input name=nick></label>", "Apply"), False),
    ],
)
def test_a_form_is_not_sent_empty_or_to_look_at_something(page, monkeypatch, request_text, markup, is_sent):
    monkeypatch.setattr(acting, "PATIENCE_SECONDS", 0.01)
    site = Site()
    site.pages["/"] = markup
    try:
        plan = anchor.plan(request_text, f"{site.base}/", page=page, yes=True)
    finally:
        site.close()
    assert (bool(plan), bool(site.writes)) == (is_sent, is_sent), plan.error
