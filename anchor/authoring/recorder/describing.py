"""The ways to describe a control, plainest first."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from anchor.authoring.placeholders import Values
from anchor.authoring.recorder.gestures import Look
from anchor.automation.steps import Step
from anchor.grounding.control import Snapshot
from anchor.language.likeness import same_label

_KINDS = {
    "textbox": "field",
    "combobox": "dropdown",
    "file": "file field",
    "clickable": "button",
    "menuitem": "menu item",
}
_ROW_NUMBER_DIGITS = 2
"""A cell with no more than this is more likely a position or a count than a key."""


def descriptions(step: Step, look: Look, values: Values) -> Iterator[Step]:
    """`step` with each description that might pick the control. Those with a selector come last."""
    control = look.control
    labels = [text.rstrip(" :*") or text for text in (control.label, control.hint, control.text) if text]
    labels = [label for label in dict.fromkeys(labels) if not values.shows_secret(label)]
    kind = [] if control.role in ("text", "group") else [_KINDS.get(control.role, control.role)]
    row_keys = [text for text in _row_keys(look, values) if not values.shows_secret(text)]
    sections = [text for text in look.section_texts if not values.shows_secret(text)]
    if look.in_row and control.role == "checkbox" and not control.name and row_keys:
        labels = []  # The text beside a row's box is that record's data, and no name of the box.
    keys = [key for key in row_keys if not any(same_label(key, label) for label in labels)]
    # A row is named even while it is the only one: the next time, it may be another record's.
    needs_row = look.in_row and keys and keys[0] == row_keys[0]
    for within in [*keys, None, *sections] if needs_row else [None, *keys, *sections]:
        repeats_row = control.role == "checkbox" and within is not None and within in keys and within in control.label
        for target in [*kind, *labels] if repeats_row else labels or kind * bool(within):
            yield evolve(step, target=target, within=within)
            if target in labels and kind:
                yield evolve(step, target=target, within=within, role=control.role)
    for key in row_keys if look.selector_in_row else ():
        yield evolve(step, within=key, selector=look.selector_in_row)
    if labels:
        yield evolve(step, target=labels[0], selector=look.selector)
    yield evolve(step, selector=look.selector)


def _row_keys(look: Look, values: Values) -> list[str]:
    def rank(text: str) -> tuple[bool, bool]:
        return values.name_of(text) is None, text.isdigit() and len(text) <= _ROW_NUMBER_DIGITS

    return sorted(look.row_texts, key=rank)


def as_observed_for(step: Step, look: Look) -> Snapshot:
    """The page as the engine would observe it for this step: with that step's scope and selector alone."""
    places = [place for place, scope in enumerate(look.snapshot.scopes) if scope.text == step.within]
    renumbered = {old: new for new, old in enumerate(places)}
    controls = tuple(
        evolve(
            control,
            scopes=tuple(renumbered[place] for place in control.scopes if place in renumbered),
            picked=control.picked and step.selector is not None,
        )
        if control.scopes or control.picked
        else control
        for control in look.snapshot.controls
        if control.role != "text" or step.selector or (step.target and same_label(step.target, control.name))
    )
    return Snapshot(controls, tuple(look.snapshot.scopes[place] for place in places))
