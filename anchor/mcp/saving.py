"""Writes the steps that an agent got done as an automation, with its lock."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from anchor.authoring.drafts import Draft, Note, save_draft
from anchor.authoring.placeholders import NOT_DATA, Values, literal
from anchor.automation.file import parse_step, step_to_dict
from anchor.automation.lock import dump_lock, lock_path
from anchor.automation.params import check_secrets, fill_in, parameters, placeholders
from anchor.automation.steps import Automation, Step
from anchor.automation.text_files import replacing
from anchor.core.errors import AnchorError
from anchor.engine.closing import last_action
from anchor.engine.session import Session
from anchor.engine.state import Record
from anchor.mcp.lessons import lock_for
from anchor.writes.addresses import origin
from anchor.writes.ledger import stored_by

_DATA_KEYS = ("target", "within", "value", "text", "no_text", "visible", "absent", "cell", "row")
_PRIVATE_USE = 0xF0000


def write_up(
    session: Session, path: Path, params: Mapping[str, object], secret_origins: Iterable[str], setup: str | None
) -> Draft:
    progress = session.progress
    records = [each for each in progress.steps if each.status == "done"]
    if records and records[0].bound.written == Step(action="goto", value=records[0].bound.written.value):
        del records[0]  # It becomes the url.
    if not records:
        raise AnchorError("no step has been done yet, so there is nothing to save")
    values = _values(session, records, params)
    steps = tuple(_written(each, values) for each in records)
    automation = Automation(name=path.stem, url=values.address(session.tab.start), setup=setup, steps=steps)
    used = parameters(automation)
    if unused := [name for name in values.params if name not in (*used, *values.secrets)]:
        raise AnchorError(f"params: no step that was done uses the value of {unused[0]!r}; give it just as it was used")
    secrets = tuple(name for name in used if name in (*progress.secrets, *values.secrets))
    others = tuple(each for each in dict.fromkeys(secret_origins) if each != origin(session.tab.start))
    automation = evolve(automation, secrets=secrets, origins=others * bool(secrets))
    check_secrets(automation, path.name)
    lock = lock_for(session, records, automation, {**progress.params, **values.params})
    draft = save_draft(Draft(automation, tuple(_doubts(session))), path)
    with replacing(lock_path(path), errors="backslashreplace") as file:
        file.write(dump_lock(lock))
    return draft


def _values(session: Session, records: Iterable[Record], params: Mapping[str, object]) -> Values:
    taken = {*session.progress.secrets, *session.progress.outputs}
    given = {name: value for name, value in params.items() if not (name in taken and value == f"{{{name}}}")}
    if clashes := sorted(taken.intersection(given)):
        raise AnchorError(f"params: {clashes[0]!r} is a secret or an output already, so leave it out")
    values = Values(given, ())
    for record in filter(_types_a_password, records):
        # The agent has typed it out after all. It still stays out of the file.
        password, label = str(record.bound.step.value), record.bound.step.target or ""
        if values.name_of(password) is None and password.strip():
            values.add(values.free_name(label, "password", taken), password, secret=True)
        values.keep_secret(password, label)
    return values


def _types_a_password(record: Record) -> bool:
    step = record.bound.written
    is_hidden = record.choice is not None and record.choice.control.type == "password"
    return is_hidden and step.action == "fill" and not placeholders(str(step.value))


def _written(record: Record, values: Values) -> Step:
    """The step with a name in place of each value that has one."""
    step = record.bound.written

    def typed(text: str) -> str:
        return values.typed(text, step.target or "", is_password=_types_a_password(record))

    def named(key: str, value: Any, of_the_step: bool = False) -> Any:
        if isinstance(value, dict):
            return {inner: named(inner, each) for inner, each in value.items()}
        if isinstance(value, list):
            return [named(key, each, of_the_step) for each in value]
        if not isinstance(value, str) or key not in (*_DATA_KEYS, "url"):
            return value
        if key == "value" and step.action == "fill":
            return _around_placeholders(value, typed)
        by_action = (
            {"goto": values.address, **dict.fromkeys(NOT_DATA, literal)} if key == "value" and of_the_step else {}
        )
        return _around_placeholders(value, values.address if key == "url" else by_action.get(step.action, values.text))

    return parse_step({key: named(key, value, True) for key, value in step_to_dict(step).items()})


def _around_placeholders(template: str, write: Callable[[str], str]) -> str:
    """`write` takes plain text, so the secrets and outputs that the step names stand aside meanwhile."""
    marks = {name: chr(_PRIVATE_USE + number) for number, name in enumerate(placeholders(template))}
    return write(fill_in(template, marks)).translate({ord(mark): f"{{{name}}}" for name, mark in marks.items()})


def _doubts(session: Session) -> Iterable[Note]:
    """What could make a replay do less than the agent did."""
    for record in (each for each in session.progress.steps if each.status in ("failed", "unknown")):
        step = record.bound.written
        what = step.action + f' "{step.target}"' * bool(step.target)
        unseen = record.acted_unseen or record.was_cut_short
        if stored_by(session.guard.entries(record.bound.number), acted_unseen=unseen) != "no":
            yield Note(session.redactor.text(f"{what}, which was not done but may have stored something"), lost=True)
        elif record.effect and (record.effect.navigates or record.effect.changes_content or record.effect.opens_tab):
            yield Note(session.redactor.text(f"{what}, which was not done but changed the page"), lost=True)
    if (last := last_action(session.progress)) and last.status == "done" and last.open_question:
        yield Note(session.redactor.text(f'the page asks "{last.open_question}", and no step answers'))
