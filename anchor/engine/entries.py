"""Keeps track of the values that steps have put into the page, until they are submitted."""

from __future__ import annotations

from contextlib import suppress

from attrs import evolve

from anchor.browser.failures import Stale, Stop
from anchor.browser.widgets.drop_down import texts_beside
from anchor.browser.widgets.reading import Entry, shown_value
from anchor.engine.state import Run, StepRun
from anchor.grounding.control import Control
from anchor.grounding.openers import is_expander
from anchor.language.values import same_value
from anchor.writes.shape import Entered, Surroundings


def announce(run: Run, current: StepRun, control: Control, values: tuple[str, ...]) -> None:
    options = tuple(
        option["value"] for option in run.tab.on(control.key, "listOptions")["options"] if option["label"] in values
    )
    _note(run, Entered(current.reference, control.field, (*values, *options)))


def _note(run: Run, entered: Entered) -> None:
    run.entered = [*(each for each in run.entered if each.step != entered.step), entered]
    run.guard.around = evolve(run.guard.around, entered=tuple(run.entered))


def add(run: Run, current: StepRun) -> None:
    assert current.entry is not None
    control = current.entry.control

    def replaced(other: Control) -> bool:
        return other.key == control.key or (other.role == control.role == "radio" and other.field == control.field)

    run.pending = [*(each for each in run.pending if each.entry and not replaced(each.entry.control)), current]
    _note(run, Entered(current.reference, control.field, current.entry.sent))


def survey(run: Run, current: StepRun, control: Control | None) -> None:
    """Tell the guard what is around the control: once a write is being held, the page cannot be asked."""
    run.guard.acting()
    slots = (
        (slot for shape in current.learned.writes for slot in (shape.fields or {}).values()) if current.learned else ()
    )
    needs_figures = current.learned is None or any(slot.kind == "shown" for slot in slots)
    seen = run.tab.on(control.key, "surroundings", needs_figures) if control else {}
    for password in seen.get("passwords", ()):
        run.redactor.add(password)
    is_of_a_row = control is not None and control.series and control.role != "link" and not control.submit
    if current.choice and (current.choice.scope or current.data or is_of_a_row):
        run.row |= frozenset(seen.get("row", ()))
        run.row_only |= frozenset(seen.get("row_only", ()))
    run.guard.around = Surroundings(
        start=run.tab.start,
        entered=tuple(run.entered),
        params=dict(run.used_params),
        varies=bool(run.used_params),
        row=run.row,
        row_only=run.row_only,
        address=frozenset(seen.get("address", ())),
        page=frozenset(seen.get("page", ())),
        shown=frozenset(seen.get("shown", ())),
        figures=frozenset(seen.get("figures", ())),
        boxes=frozenset(seen.get("boxes", ())),
        submitter=seen.get("submitter", ""),
        label=seen.get("label", ""),
    )


def note_passwords(run: Run) -> None:
    """Whatever stands in a password field is a secret, whoever typed it."""
    for _, passwords in run.tab.ask_frames("passwords"):
        for password in passwords:
            run.redactor.add(password)


def _read(run: Run, entry: Entry) -> str | None:
    """What the control holds now, or its successor if the page has drawn it anew. None if it is gone."""
    control = entry.control
    with suppress(Stale):
        run.tab.probe_of(control.frame)
        try:
            return shown_value(control, run.tab.on(control.key, "readValue"))
        except Stale:
            seen = run.tab.observe(only={"role": control.role, "name": control.name}).controls
        heirs = [
            c
            for c in seen
            if (c.frame, c.label, c.field, c.value, c.id)
            == (control.frame, control.label, control.field, control.value, control.id)
        ]
        if (
            len(heirs) == 1
            and (control.label or control.id)
            and not (control.series and not control.id and not control.field)
        ):
            return shown_value(control, run.tab.on(heirs[0].key, "readValue"))
    return None


def _has_changed(run: Run, entry: Entry) -> str | None:
    if entry.beside:
        with suppress(Stale):
            shown = texts_beside(run.tab.on(entry.control.key, "readChoice"))
            return next((f'no "{label}"' for label in entry.beside if label not in shown), None)
        return None
    now = _read(run, entry)
    if now is None or now == entry.shown or (entry.control.type != "password" and same_value(entry.shown, now)):
        return None
    return "something else" if entry.control.type == "password" else f'"{now}"'


def recheck(run: Run, *, blur: bool) -> None:
    """Read the entered values once more: a page may revert or shorten one later, or when it loses the focus."""
    if blur and run.pending[-1].entry:
        with suppress(Stale):
            run.tab.on(run.pending[-1].entry.control.key, "leave")
    for each in run.pending:
        if each.entry and (now := _has_changed(run, each.entry)):
            shown = each.entry.shown or ", ".join(each.entry.beside)
            message = f'{each.entry.control} was set to "{shown}" in step {each.number}, and now holds {now}'
            raise Stop("verify_failed", f"{message}; it was not submitted")


def after_click(run: Run, control: Control | None, *, submitted: bool) -> None:
    if submitted:
        run.pending = []
    elif control is None or not is_expander(control):
        # "Clear", a stepper or a suggestion changes a value on purpose.
        run.pending = [each for each in run.pending if each.entry and not _has_changed(run, each.entry)]


def after_tick(run: Run, current: StepRun) -> None:
    """A box may be unticked again by the page; and "select all" changes the others on purpose."""
    assert current.entry is not None
    if now := _has_changed(run, current.entry):
        raise Stop(
            "verify_failed", f'{current.entry.control} was set to "{current.entry.shown}", and went back to {now}'
        )
    run.pending = [
        each
        for each in run.pending
        if each is current or (each.entry and (each.entry.control.checked is None or not _has_changed(run, each.entry)))
    ]
