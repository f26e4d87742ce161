"""The values that steps have put into the page, until they are submitted."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress

from anchor.automation.steps import Step
from anchor.browser.failures import Stale, Stop
from anchor.browser.probe import Call
from anchor.browser.tab import Tab
from anchor.browser.widgets.drop_down import texts_beside
from anchor.browser.widgets.reading import Entry, shown_value
from anchor.core.redaction import Redactor
from anchor.engine.state import Record
from anchor.grounding.control import Control
from anchor.language.values import same_value
from anchor.writes.surroundings import Entered


def with_entry(entries: Sequence[Entered], new: Entered, lines: Collection[int] = ()) -> tuple[Entered, ...]:
    """It replaces the step's earlier value, unless that stands in one of the other `lines` of a form."""
    return (*(each for each in entries if each.step != new.step or each.number in lines), new)


def wanted_state(step: Step, control: Control) -> bool | None:
    """Whether a box is to be on or off. None if the step does not tick."""
    if step.action in ("check", "uncheck"):
        return step.action == "check" and step.value != "no"
    return True if step.action in ("fill", "select") and control.role == "radio" else None


async def recheck(tab: Tab, pending: Sequence[Record], *, leave: bool) -> None:
    """Read the values once more: a page may revert or shorten one later, or when it loses the focus."""
    if leave and pending[-1].entry:
        with suppress(Stale):
            await tab.on(pending[-1].entry.control.key, "leave")
        await tab.settle(quiet=False, spinners="none", ahead=readings(pending))
    for each in pending:
        if each.entry and (now := await changed_to(tab, each.entry)):
            shown = each.entry.shown or ", ".join(each.entry.beside)
            message = f'{each.entry.control} was set to "{shown}" in {each.bound.at}, and now holds {now}'
            raise Stop("verify_failed", f"{message}; it was not submitted")


def readings(pending: Sequence[Record]) -> list[Call]:
    """The calls that read them back and may be made ahead. Reading code moves its editor's cursor."""
    return [("readValue", each.entry.control.node) for each in pending if each.entry and not each.entry.is_exact]


async def unchanged(tab: Tab, pending: Sequence[Record]) -> tuple[Record, ...]:
    return tuple([each for each in pending if each.entry and not await changed_to(tab, each.entry)])


async def changed_to(tab: Tab, entry: Entry) -> str | None:
    """What the control holds instead of its value, if anything."""
    if entry.beside:
        with suppress(Stale):
            shown = texts_beside(await tab.on(entry.control.key, "readChoice"))
            return next((f'no "{label}"' for label in entry.beside if label not in shown), None)
        return None
    now, is_password = await _read(tab, entry.control), entry.control.type == "password"
    may_be_reformatted = not (is_password or entry.is_exact)
    if now is None or now == entry.shown or (may_be_reformatted and same_value(entry.shown, now, entry.language)):
        return None
    return "something else" if is_password else f'"{now}"'


async def _read(tab: Tab, control: Control) -> str | None:
    """What the control holds now, or its successor if the page has drawn it anew. None if it is gone."""
    with suppress(Stale):
        tab.probe_of(control.frame)
        try:
            return shown_value(control, await tab.on(control.key, "readValue"))
        except Stale:
            seen = (await tab.observe(only={"role": control.role, "name": control.name})).controls
        clues = ("frame", "label", "field", "value", "id")
        heirs = [each for each in seen if all(getattr(each, clue) == getattr(control, clue) for clue in clues)]
        is_told_apart = (control.label or control.id) and not (control.series and not control.id and not control.field)
        if len(heirs) == 1 and is_told_apart:
            return shown_value(control, await tab.on(heirs[0].key, "readValue"))
    return None


async def note_passwords(tab: Tab, redactor: Redactor) -> None:
    """Whatever stands in a password field is a secret, whoever typed it."""
    for _, passwords in await tab.ask_frames("passwords"):
        for password in passwords:
            redactor.add(password)
