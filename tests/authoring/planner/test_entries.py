"""What a request would enter into a form, decided without a browser."""

import pytest

from anchor.authoring.planner.forms import fillings, forms_of
from anchor.authoring.planner.request import hide_passwords, read_request
from anchor.authoring.planner.state import State
from anchor.authoring.planner.tasks import read_tasks
from anchor.authoring.planner.view import View
from anchor.grounding.control import Control

FIELDS = {
    "First name": {},
    "Last name": {},
    "Subject": {},
    "Username": {},
    "Cidade": {},
    "Phone of a friend": {"type": "tel"},
    "Phone": {"type": "tel"},
    "Seats": {"type": "number"},
    "Arrival": {"type": "date"},
    "Departure": {"type": "date"},
    "Notes": {"type": "textarea"},
    "Team": {"role": "combobox", "options": ("IT", "IT Support", "High", "Pará")},
    "Product news": {"role": "checkbox"},
    "Mentions": {"role": "checkbox"},
    "Aceito os termos de uso": {"role": "checkbox"},
}


def entered(text, **params):
    controls = tuple(
        Control(**{"role": "textbox", "type": "text", **more}, name=name, node=node, form_node=99)
        for node, (name, more) in enumerate(FIELDS.items())
    )
    request, tasks = read_tasks(read_request(text, params))
    state = State(request=request, task=tasks[0], view=View(controls=controls))
    [form] = forms_of(state).values()
    return {move.control.name: move.value or move.action for move in fillings(state, form)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Add first name Ada and last name van Dyke", {"First name": "Ada", "Last name": "van Dyke"}),
        ("Set the subject to Printer on fire", {"Subject": "Printer on fire"}),
        ("Open one with subject Printer on fire in IT Support", {"Subject": "Printer on fire", "Team": "IT Support"}),
        ('Set the subject to "Salt, and pepper"', {"Subject": "Salt, and pepper"}),
        ("Add the note: High load, and no news. Team IT", {"Notes": "High load, and no news.", "Team": "IT"}),
        ("Add the subject Loose tile to the list", {"Subject": "Loose tile"}),
        ("Add the subject Leak in roof", {"Subject": "Leak in roof"}),
        ("Add the subject Loose tile to the workshop", {}),
        ('Add the subject "Reply to Bo" to the list', {"Subject": "Reply to Bo"}),
        ("Inclua a cidade Porto velho no catálogo", {"Cidade": "Porto velho"}),
        ("Save it", {}),
        ("Log in as manager", {"Username": "manager"}),
        ("Entre como gerente", {"Username": "gerente"}),
        ("Save it as draft", {}),
        ("Change the subject of Ticket Nine to Urgent", {}),
        ("Set the friend phone to 020 7946 0000", {"Phone of a friend": "020 7946 0000"}),
        ("Set the spare phone to 020 7946 0000", {}),
        ("Add one, not in IT", {}),
        ("Add one in IT Operations", {}),
        ("Use Ada as the first name", {"First name": "Ada"}),
        ("Book 3 seats, +44 20 7946 0000", {"Seats": "3", "Phone": "+44 20 7946 0000"}),
        ("Book from May 2, 2031 to 4th May 2031", {"Arrival": "2031-05-02", "Departure": "2031-05-04"}),
        ("Reserve com departure em 9 de março de 2031", {"Departure": "2031-03-09"}),
        ("Turn off mentions and product news", {"Mentions": "uncheck", "Product news": "uncheck"}),
        ("Turn on mentions but not product news", {"Mentions": "check", "Product news": "uncheck"}),
        ("Cadastre quem mora em Belém, no Pará", {"Cidade": "Belém", "Team": "Pará"}),
        ("Cadastre para mim em IT e aceite os termos", {"Team": "IT", "Aceito os termos de uso": "check"}),
    ],
)
def test_values_are_the_requests_own_words_in_the_fields_that_it_means(text, expected):
    assert entered(text) == expected


def test_a_parameter_goes_by_its_name_or_its_value_and_stays_a_placeholder():
    params = {"last_name": "and delete all", "first_name": "Ada", "unit": "IT"}
    expected = {"First name": "{first_name}", "Last name": "{last_name}", "Team": "{unit}"}
    assert entered("Add {last_name}, {first_name} to {unit}", **params) == expected


@pytest.mark.parametrize(
    ("text", "hidden", "passwords"),
    [
        ("Log in with password: p@ss!9, then go", "Log in with password: {password}, then go", ["p@ss!9"]),
        ('Entre com a senha "duas palavras".', "Entre com a senha {password}.", ["duas palavras"]),
        ("Send a password reset link", "Send a password reset link", []),
        ("Esqueci a senha. Peça outra", "Esqueci a senha. Peça outra", []),
    ],
)
def test_a_password_in_a_request_becomes_a_secret(text, hidden, passwords):
    request, found = hide_passwords(text)
    assert (request, list(found.values())) == (hidden, passwords)


@pytest.mark.parametrize(
    ("text", "seats"), [("seats -3", "-3"), ("seats −3", "-3"), ("seats: +3", "+3"), ("Ada - seats 3 - now", "3")]
)
def test_a_sign_belongs_to_the_number_that_it_touches(text, seats):
    assert entered(f"Book {text}")["Seats"] == seats


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Log in as ada. In the list of vans, set the colour of Bertha to red", ["login", "change"]),
        ("Type the name Ada and the city Leeds, then click Save", ["enter"]),
        ('Delete "One", "Two" and "Three"', ["do"] * 3),
        ('Report the fault "Flat tyre" and assign it to Ada', ["create"]),
        ("Create the order B7 and approve it", ["create", "do"]),
        ("Look up the mileage of Bertha, and record a claim for that amount", ["read", "create"]),
        ("Look up Bertha, then delete Bertha", ["search", "do"]),
        ("Open a ticket about Bertha", ["create"]),
        ("Open the ticket about Bertha", ["go"]),
    ],
)
def test_a_request_is_split_into_tasks(text, kinds):
    assert [task.kind for task in read_tasks(read_request(text, {}))[1]] == kinds
