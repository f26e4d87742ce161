"""Grounding on pages made of plain data."""

import pytest
from attrs import evolve
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from anchor.grounding.control import Control, Scope, Snapshot, TextMatch
from anchor.grounding.exact import ground_exactly
from anchor.grounding.memory import remember
from anchor.grounding.outcome import Choice, Wanted
from anchor.grounding.repair import repair

SEEDED = settings(derandomize=True, max_examples=150, deadline=None, database=None, suppress_health_check=HealthCheck)
BUTTONS = ["Save", "Save draft", "Save and close", "Store", "Submit", "Delete", "Remove", "Cancel", "Salvar", "Next"]
FIELDS = ["Name", "First name", "Last name", "Email", "Confirm email", "Phone", "City", "Nome"]


def button(name, **clues):
    return Control(role="button", name=name, node=0, **clues)


def textbox(name, **clues):
    return Control(role="textbox", name=name, node=0, **clues)


def page(*controls, scopes=()):
    return Snapshot(tuple(evolve(control, node=node) for node, control in enumerate(controls, 1)), scopes)


def ground(wanted, snapshot):
    found = ground_exactly(wanted, snapshot)
    return found if isinstance(found, Choice) or found.tied else repair(wanted, snapshot)


def chosen(wanted, snapshot):
    found = ground(wanted, snapshot)
    return found.control.label if isinstance(found, Choice) else None


def learned(snapshot, target):
    action = "fill" if snapshot.controls[0].role == "textbox" else "click"
    wanted = Wanted(action=action, target=target)
    found = ground_exactly(wanted, snapshot)
    return evolve(wanted, memory=remember(snapshot, found.control, found.scope, list(found.rivals)))


@pytest.mark.parametrize(
    ("action", "target", "role"),
    [
        ("click", "search", "button"),
        ("fill", "Search", "textbox"),
        ("click", "the Search button", "button"),
        ("click", "botão Search", "button"),
        ("click", "campo Search", "textbox"),
        ("check", "checkbox", "checkbox"),
    ],
)
def test_the_action_or_a_kind_tells_namesakes_apart(action, target, role):
    snapshot = page(textbox("Search"), button("Search"), Control(role="checkbox", name="Exact", node=0))
    assert ground_exactly(Wanted(action=action, target=target), snapshot).control.role == role


def rows(*matches):
    scopes = tuple(Scope(text="Order 12", node=100 + n, match=match, record=True) for n, match in enumerate(matches))
    return page(*(button("Edit", record=100 + n, series=99, scopes=(n,)) for n in range(len(matches))), scopes=scopes)


def test_within_takes_the_row_that_reads_just_so_and_never_guesses():
    wanted = Wanted(action="click", target="Edit", within="Order 12")
    assert ground(wanted, rows(TextMatch.WORDS, TextMatch.WHOLE)).control.record == 101
    assert chosen(wanted, rows(TextMatch.WORDS)) is None
    assert len(ground(wanted, rows(TextMatch.WHOLE, TextMatch.WHOLE)).tied) == 2


def test_an_unchanged_name_outranks_an_id_and_is_a_reason_for_doubt():
    wanted = learned(page(button("Save", id="save"), button("Cancel")), "Save")
    found = ground(wanted, page(button("Save as template", id="save"), button("Save", id="primary")))
    assert (found.control.name, found.doubtful, found.repaired) == ("Save", True, False)


def test_a_renamed_field_is_found_by_its_other_clues():
    wanted = learned(page(textbox("Surname", field="last", id="last"), textbox("City", field="city")), "Surname")
    assert chosen(wanted, page(textbox("Cidade", field="city"), textbox("Sobrenome", field="last", id="last"))) == (
        "Sobrenome"
    )


@pytest.mark.parametrize(
    ("old", "new"), [("Save", "Delete"), ("Subscribe", "Unsubscribe"), ("Approve", "Reject"), ("Order 12", "Order 120")]
)
def test_another_operation_in_the_targets_place_is_not_the_target(old, new):
    clues = {"id": "main", "field": "go", "form": "/orders", "submit": True}
    assert chosen(learned(page(button(old, **clues)), old), page(button(new, **clues))) is None


def test_it_is_elimination_that_keeps_a_similar_neighbour_from_being_chosen():
    before = page(button("Save", form="/a", submit=True), button("Store", form="/a", submit=True))
    wanted, after = learned(before, "Save"), Snapshot(before.controls[1:])
    assert chosen(wanted, after) is None
    assert chosen(evolve(wanted, eliminate=False), after) == "Store"


@st.composite
def pages(draw):
    """Controls of one kind with different names, which share any number of their other clues."""
    make, names = draw(st.sampled_from([(button, BUTTONS), (textbox, FIELDS)]))
    clue = st.sampled_from(["", "one", "two", "three"])
    clues = st.fixed_dictionaries({"id": clue, "field": clue, "classes": clue, "section": clue})
    labels = draw(st.lists(st.sampled_from(names), min_size=2, max_size=6, unique=True))
    return page(*(make(label, **draw(clues)) for label in labels))


@SEEDED
@given(pages(), st.data())
def test_reordering_never_changes_the_choice(before, data):
    target, *others = before.controls
    wanted = learned(before, target.name)
    wanted = data.draw(st.sampled_from([wanted, evolve(wanted, memory=None)]))
    names = BUTTONS if target.role == "button" else FIELDS
    after = [evolve(target, name=data.draw(st.sampled_from(names))), *others]
    assert chosen(wanted, page(*data.draw(st.permutations(after)))) == chosen(wanted, page(*after))


@SEEDED
@given(pages(), st.sampled_from(["", "Details"]), st.integers(0, 50))
def test_wrapping_never_changes_the_choice(before, section, form_node):
    name = before.controls[0].name
    wrapped = [evolve(c, node=c.node + 100, section=section, form_node=form_node) for c in before.controls]
    assert chosen(learned(before, name), Snapshot(tuple(wrapped))) == name


@SEEDED
@given(pages(), st.booleans())
def test_with_the_target_removed_a_remembered_neighbour_is_never_chosen(before, inherits):
    target, heir, *others = before.controls
    if inherits:
        heir = evolve(heir, id=target.id, field=target.field, classes=target.classes)
    assert chosen(learned(before, target.name), page(heir, *others)) is None


def test_a_name_that_a_forms_buttons_share_does_not_vouch_for_another_operation():
    shared = {"field": "intent", "submit": True, "form": "/orders"}
    wanted = learned(page(button("Refund shipping", value="shipping", **shared)), "Refund shipping")
    assert chosen(wanted, page(button("Refund in credit", value="credit", **shared))) is None
    assert chosen(wanted, page(button("Refund the postage", value="shipping", **shared))) == "Refund the postage"


def test_an_id_that_only_names_its_kind_otherwise_is_the_same_id():
    wanted = learned(page(button("Choose", id="genres_add_link", section="Genres")), "Choose")
    assert chosen(wanted, page(button("Choose for guests", id="genresAddBtn", section="Genres"))) == "Choose for guests"
    assert chosen(wanted, page(button("Choose for guests", id="genres_add_all", section="Genres"))) is None


def test_a_lead_in_does_not_make_a_lookalike():
    assert chosen(learned(page(button("Archive")), "Archive"), page(button("Move to archive"))) == "Move to archive"


def test_the_address_that_all_rows_share_does_not_stand_in_for_a_row_that_is_gone():
    def edit(key, record, scopes=()):
        href = f"/members/{key}/edit"
        return Control(role="link", name="Edit", node=0, id="edit", href=href, record=record, series=9, scopes=scopes)

    before = page(edit("ada", 1, (0,)), edit("bo", 2), scopes=(Scope(text="Ada Quinn", node=1, record=True),))
    found = ground_exactly(wanted := Wanted(action="click", target="Edit", within="Ada Quinn"), before)
    memory = remember(before, found.control, found.scope, list(found.rivals))
    assert memory.target.href == "/members/*/edit"
    assert chosen(evolve(wanted, memory=memory, writes_nothing=True), page(edit("bo", 2))) is None


def test_on_a_first_run_an_id_does_not_vouch_for_a_control_that_does_more_or_asks_for_something_else():
    save, phone = Wanted(action="click", target="Save"), Wanted(action="fill", target="Phone")
    assert chosen(save, page(button("Save customer", id="save"))) == "Save customer"
    assert chosen(save, page(button("Save and email customer", id="save"))) is None
    booking = learned(page(button("Confirm booking", id="go")), "Confirm booking")
    assert chosen(booking, page(button("Finish and book", id="go"))) == "Finish and book"
    assert chosen(phone, page(textbox("Phone for calls", id="phone", field="phone"))) == "Phone for calls"
    assert chosen(phone, page(textbox("Phone for emergencies", id="phone", field="contact"))) is None


@pytest.mark.parametrize(("label", "is_taken"), [("Pôr na cesta", True), ("Cesta", False)])
def test_a_verb_that_is_spelt_like_a_small_word_is_not_a_dropped_verb(label, is_taken):
    wanted = learned(page(button("Adicionar ao carrinho"), button("Sair")), "Adicionar ao carrinho")
    assert chosen(wanted, page(button(label), button("Sair"))) == (label if is_taken else None)


@pytest.mark.parametrize(("options", "is_taken"), [(("CSV", "PDF"), True), (("Letter", "Legal"), False)])
def test_a_renamed_list_is_known_by_the_option_that_it_offers(options, is_taken):
    def drop_down(name, offered):
        return Control(role="combobox", name=name, node=0, options=offered, required=True)

    before = page(drop_down("Format", ("CSV", "PDF")))
    wanted = Wanted(
        action="select", target="Format", value="PDF", memory=remember(before, before.controls[0], None, [])
    )
    assert chosen(wanted, page(drop_down("Kind of file", options))) == ("Kind of file" if is_taken else None)


def test_of_two_fields_in_one_row_the_one_beside_the_label_is_meant():
    snapshot = page(textbox("", near="Priority"), textbox("", near="Status", text="Priority"))
    assert chosen(Wanted(action="fill", target="Priority"), snapshot) == "Priority"


def in_a_form(*fields):
    """Each field is a name, with a star if it is required."""
    slots = (f"{at}/{len(fields)}" for at in range(1, len(fields) + 1))
    made = (
        textbox(name.rstrip("*"), required=name.endswith("*"), slot=slot, form_node=50)
        for name, slot in zip(fields, slots, strict=True)
    )
    return page(*made)


@pytest.mark.parametrize(
    ("now", "found"),
    [
        (("Title of the series", "Blurb*", "City*"), "Blurb"),
        (("Title of the series", "Blurb", "City*"), None),
        (("Title of the series", "City*", "Blurb*"), None),
        (("Title of the series", "Blurb*", "Shelf*", "City*"), None),
    ],
)
def test_a_required_field_keeps_its_place_among_the_required_ones(now, found):
    assert chosen(learned(in_a_form("Title*", "City*"), "Title"), in_a_form(*now)) == found


@pytest.mark.parametrize(
    ("label", "submits", "is_taken"),
    [("Fire invitation", True, True), ("Fire invitation", False, False), ("Cancel invitation", True, False)],
)
def test_a_verb_that_we_do_not_know_may_send_the_form_that_was_filled_in(label, submits, is_taken):
    def dialog(name, submit):
        return page(button(name, submit=submit, form="/invite", form_node=50, dialog=True, section="Guest"))

    wanted = learned(dialog("Send invitation", True), "Send invitation")
    wanted = evolve(wanted, can_be_caught=True, entered=(textbox("Email", form_node=50),))
    assert (chosen(wanted, dialog(label, submits)) == label) is is_taken
