"""An agent names its parameters only when it saves. Its steps are learned again, as if it had named them first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from attrs import evolve

from anchor.automation.lock import Lock, Place, StepKeys
from anchor.automation.outline import actions
from anchor.automation.steps import ON_TABS, Automation, Step
from anchor.engine.bind import bind, using
from anchor.engine.learning import Lesson
from anchor.engine.permit import permit_for
from anchor.engine.session import Session
from anchor.engine.state import Progress, Record
from anchor.language.values import slug
from anchor.writes.ledger import Entry


def lock_for(session: Session, records: Sequence[Record], automation: Automation, params: Mapping[str, str]) -> Lock:
    """`records` are the session's steps that the automation's steps were written from, one for one."""
    run = Progress(params=params, secrets=frozenset(automation.secrets))
    run, keys = using(run, Step(action="goto", value=automation.url or "")), StepKeys()
    writes: list[list[Entry]] = []
    has_chosen_a_record = False
    for record, step in zip(records, actions(automation.steps), strict=True):
        bound, run = bind(step, keys.next(step), None, run), using(run, step)
        sent = record.entry.sent if record.entry else None
        around = permit_for(bound, run, record.choice, record.seen, sent, session.tab.start).around
        own = [evolve(each, step=bound.number, around=around) for each in session.guard.entries(record.bound.number)]
        has_written = any(each.role == "work" and each.left for each in own)
        place = Place("") if has_chosen_a_record and record.place else _without_data(record.place, run)
        has_chosen_a_record = (has_chosen_a_record or bool(bound.data)) and not has_written
        writes.append(own)
        run = evolve(run, steps=(*run.steps, evolve(record, bound=bound, place=place)))
        run = evolve(run, written_at=bound.number) if has_written else run
        if record.entry:
            run = evolve(run, pending=(*run.pending, run.steps[-1]))
        elif has_written or step.action == "goto" or (record.effect and record.effect.navigates):
            run = evolve(run, pending=())
        if step.action not in ("expect", "extract", *ON_TABS):
            is_spent = (run.row_is_spent and around.row == run.row) or (has_written and record.entry is None)
            run = evolve(run, entered=around.entered, row=around.row, row_only=around.row_only, row_is_spent=is_spent)
    return {
        record.bound.key: Lesson(run, record, own, session.redactor).learned()
        for record, own in zip(run.steps, writes, strict=True)
    }


def _without_data(place: Place | None, run: Progress) -> Place | None:
    """An address with a parameter's value in it is another one next time."""
    words = f"-{slug(unquote(place.address))}-" if place else ""
    holds_data = any(f"-{slug(value)}-" in words for value in run.used_params.values() if slug(value))
    return evolve(place, address="") if place and holds_data else place
