"""Reasons why a control is not the target, however similar it looks."""

from __future__ import annotations

from anchor.grounding.cold import identifiers, is_denied_by
from anchor.grounding.control import Clues, Control, Scope, Snapshot
from anchor.grounding.description import Reading, family, readings
from anchor.grounding.lookalikes import changes_object, does_more, drops_the_verb, restricts
from anchor.grounding.memory import (
    is_of_one_thing,
    names_a_record,
    names_another_operation,
    same_address,
    same_identifier,
    same_pattern,
)
from anchor.grounding.outcome import Wanted
from anchor.grounding.subjects import is_a_command, is_respelt
from anchor.language.lexicon import has_words, identifier_core, is_known, meanings, mentions
from anchor.language.likeness import (
    SAME_MEANING,
    are_opposed,
    consequences,
    covers,
    likeness,
    names_another_field,
    numbers_differ,
    qualifiers,
    same_label,
)

_HARMFUL = frozenset({"pay", "delete", "reverse", "grant"})
_LOOKALIKE = 'it shares words with "{}", but is about something else'
_TELLING_TYPES = ("email", "tel", "url")
_CONFIRMABLE = frozenset({"save", "send", "pay", "confirm"})


def name_for(wanted: Wanted, ways: tuple[Reading, ...], control: Control) -> str:
    """The target's remembered name, or else the reading of its description that is nearest to `control`."""
    if wanted.memory and wanted.memory.target.label:
        return wanted.memory.target.label
    return max((reading.name for reading in ways), key=lambda name: likeness(name, control.label))


def objection(
    wanted: Wanted, ways: tuple[Reading, ...], control: Control, scope: Scope | None, snapshot: Snapshot
) -> str:
    """Why `control` cannot stand in for the target; empty if it can."""
    name, is_field = name_for(wanted, ways, control), family(control.role) == "entered"
    is_opposed = are_opposed(name, control.label) or (wanted.memory is None and is_denied_by(name, control))
    if is_opposed or (numbers_differ(name, control.label) and not is_field):
        return f'it says something other than "{name}"'
    for value in wanted.data:
        if has_words(name, value) and not (_is_synonym(name, control) and has_words(control.label, value)):
            return f'it is not "{value}"'
    against = (
        _against_field(wanted, name, control, scope)
        if is_field
        else _against_click(wanted, name, control, scope, snapshot)
    )
    return against or (_other_step(wanted, name, control) if wanted.eliminate else "")


def _adds(label: str) -> bool:
    """ "Add line" or "New order", but not "New York"."""
    verb, _, rest = label.partition(" ")
    return likeness(verb, "add") >= SAME_MEANING and rest == rest.lower()


def _is_synonym(name: str, control: Control) -> bool:
    return likeness(name, control.label) >= SAME_MEANING


def _against_field(wanted: Wanted, name: str, control: Control, scope: Scope | None) -> str:
    if names_another_field(name, control.label):
        return f'it asks for something other than "{name}"'
    if not restricts(name, control, scope.text if scope else ""):
        return ""
    # A description may be loose, so without a memory it takes the name that the value travels under to object.
    is_another = (
        not is_vouched_for(wanted, name, control) if wanted.memory else _travels_as_something_else(name, control)
    )
    return _LOOKALIKE.format(name) if is_another else ""


def _travels_as_something_else(name: str, control: Control) -> bool:
    return bool(control.field) and not likeness(name, identifier_core(control.field))


def _against_click(wanted: Wanted, name: str, control: Control, scope: Scope | None, snapshot: Snapshot) -> str:
    is_vouched, is_the_same = is_vouched_for(wanted, name, control), _same_identity(wanted, control)
    is_reworded_option = family(control.role) == "ticked" and is_vouched and is_the_same
    is_only_reworded = is_reworded_option or leads_to_the_same_page(wanted, control)
    if name and not is_only_reworded and (conflict := other_operation(name, control, only_opens=wanted.only_opens)):
        return conflict
    if family(control.role) == "pressed" and not is_only_reworded and does_more(name, control):
        return f'it does more than "{name}"'
    # A link to another page may act by a GET, which the guard does not hold.
    is_guarded = wanted.guard_decides and not control.href.startswith("/") and same_consequence(name, control.label)
    changes = changes_object(name, control, scope.text if scope else "") and not is_guarded
    is_about_another = changes or drops_the_verb(name, control)
    if is_about_another and not (is_vouched or _submits_the_same(wanted, name, control)):
        return _LOOKALIKE.format(name)
    if (
        control.collapsed
        and wanted.memory
        and not (wanted.writes_nothing or is_vouched or likeness(name, control.label))
    ):
        return "it only opens something"
    is_a_tool = is_a_command(name) or (_adds(name) and _adds(control.label) and covers(control.label, name))
    if scope or is_the_same or is_a_tool:
        return ""
    is_data = (
        wanted.memory.is_data
        if wanted.memory
        else control.role != "button" and names_a_record(control, snapshot.controls)
    )
    is_reworded = _is_synonym(name, control) and not is_respelt(name, control.label)
    return "it is another item of the list" if is_data and not is_reworded else ""


def _submits_the_same(wanted: Wanted, name: str, control: Control) -> bool:
    """It sends the form that was filled in, and only its verb has given way to one that we do not know."""
    (verb, _, rest), (_, _, old_rest) = control.label.partition(" "), name.partition(" ")
    was_a_submit = wanted.memory is not None and wanted.memory.target.submit and wanted.can_be_caught
    sends_the_form = control.submit and [last.form_node for last in wanted.entered[-1:]] == [control.form_node]
    return was_a_submit and sends_the_form and same_label(rest, old_rest) and not any(map(is_known, meanings(verb)))


def _other_step(wanted: Wanted, name: str, control: Control) -> str:
    used = (field for field in wanted.entered if field.key == control.key and not same_label(field.label, name))
    if wanted.action != "press" and any(used):
        return "an earlier step used it"
    # "Delete selected" may become a second "Delete", before the one in the dialog that it opens.
    is_shortened = wanted.only_opens and wanted.writes_nothing and covers(name, control.label)
    for other in () if is_shortened or _is_synonym(name, control) else wanted.other_targets:
        if any(same_label(reading.name, control.label) for reading in readings(other)):
            return f'another step calls it "{other}"'
    return ""


def leads_to_the_same_page(wanted: Wanted, control: Control) -> bool:
    old = wanted.memory.target.href if wanted.memory else ""
    is_a_page = old.startswith("/") and any(map(str.isalpha, old.rpartition("/")[2]))
    return wanted.only_navigates and is_a_page and same_address(old, control.href)


def is_vouched_for(wanted: Wanted, name: str, control: Control) -> bool:
    """Whether something that the developers chose, and people do not see, says that this is the target."""
    if wanted.memory is None:
        spellings = identifiers(control)
        return any(likeness(name, each) > 0 and covers(name, each) for each in spellings)
    old = wanted.memory.target
    if old.href and control.href and same_address(old.href, control.href):
        return True
    if names_another_operation(old, control):
        return False
    if old.id and same_identifier(old.id, control.id):
        return True
    if old.required and control.required and old.type == control.type in _TELLING_TYPES:
        return True
    if family(old.role) == "ticked":
        same_value = old.value == control.value and old.value.isalpha() and old.value != "on"
        return (
            same_value
            or (old.required and control.required)
            or (old.role == "checkbox" and old.field == control.field != "" and old.value == control.value)
        )
    return any(
        getattr(old, clue) and same_pattern(getattr(old, clue), getattr(control, clue))
        for clue in ("id", "test_id", "field")
    )


def other_operation(name: str, control: Clues, *, only_opens: bool = False) -> str:
    """Whether a control announces an operation that `name` does not."""
    label = control.label
    # "Add another line" is "Add line" once there is one. "Save and add another" is not "Save".
    adds_one_more = _adds(name) and not mentions(label, "conjunctions")
    if extra := qualifiers(label) - qualifiers(name) - ({"another"} if adds_one_more else set()):
        return f"it is another operation ({', '.join(sorted(extra))})"
    if likeness(name, label) >= SAME_MEANING:
        return ""
    old, new = consequences(name), consequences(label)
    if harm := (new - old) & _HARMFUL:
        return f'it may {" or ".join(sorted(harm))} something, which "{name}" does not'
    if old and new and not only_opens and not same_consequence(name, label):
        return f'it has another kind of consequence than "{name}"'
    return ""


def same_consequence(name: str, label: str) -> bool:
    old, new = consequences(name), consequences(label)
    if likeness(name, label) >= SAME_MEANING or old == new:
        return True
    if "confirm" in old | new and old | new <= _CONFIRMABLE:
        return "pay" not in new - old
    return bool(old & new) and not (new - old) & _HARMFUL


def _same_identity(wanted: Wanted, control: Control) -> bool:
    """An address or a value in words names a page or an option. A number names whichever record has it today."""
    if wanted.memory is None:
        names = [reading.name for reading in readings(wanted.target)]
        is_spelt = any(is_vouched_for(wanted, name, control) for name in names)
        return (is_spelt or not control.href) and not any(map(str.isdigit, control.href + control.value))
    old = wanted.memory.target
    if old.required and control.required and old.role == "checkbox":
        return True
    if old.href:
        return is_of_one_thing(old.href) and same_address(old.href, control.href)
    clues = ((old.value, control.value), (old.id, control.id), (old.field * (not old.value), control.field))
    return any(is_of_one_thing(before) and same_identifier(before, now) for before, now in clues)
