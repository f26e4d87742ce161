"""Makes the `Result` of a run, with every secret taken out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, cast

from attrs import asdict, evolve, has

from anchor.automation.lock import Repair
from anchor.automation.outline import Position
from anchor.browser.failures import Stop
from anchor.core.redaction import Redactor
from anchor.engine.learning import lesson_of
from anchor.engine.result import Result, Status, StepReport, Write
from anchor.engine.state import Progress, Record
from anchor.writes.ledger import Entry, stored_by

_CUT_SHORT = frozenset({"browser_closed", "interrupted", "page_unresponsive", "navigation_failed"})
_FIXED_WORDS = frozenset({"status", "state", "code", "action", "method", "when", "role", "stored"})


def report(run: Progress, writes: Sequence[Entry], stop: Stop | None, redactor: Redactor) -> Result:
    status = _status(run, writes, stop)
    at = run.steps[-1].bound.at if run.steps else Position(0)
    numbers = {each.bound.number: each.bound.at.number for each in run.steps}
    lessons = [lesson_of(run, each, [w for w in writes if w.step == each.bound.number], redactor) for each in run.steps]
    repairs = [[saved.repair for saved in each.repairs()] for each in lessons]
    steps = list(map(_step_report, run.steps, repairs))
    if stop and steps:
        steps[-1] = evolve(steps[-1], status=status, proof=None)
    result = Result(
        status=status,
        error=f"step {at.number}: {stop.code}: {at.prefixed(stop.message)}" if stop else None,
        code=stop.code if stop else None,
        step=at.number if stop else None,
        writes=tuple(_write(each, numbers) for each in writes if each.sent.is_write and not _is_chatter(each)),
        stored=stored_by(writes, acted_unseen=status == "unknown" or any(each.acted_unseen for each in run.steps)),
        repairs=tuple(
            each for record, own in zip(run.steps, repairs, strict=True) if record.status == "done" for each in own
        ),
        outputs=dict(run.outputs),
        attempts=sum(each.attempts for each in steps),
        recoveries=sum(len(each.recoveries) for each in steps),
        steps=tuple(steps),
        candidates=stop.candidates if stop else (),
        warnings=run.warnings,
    )
    return cast(Result, _redacted(result, redactor))


def _is_chatter(entry: Entry) -> bool:
    return entry.sent.kind == "socket" and entry.role in ("background", "read")


def _status(run: Progress, writes: Sequence[Entry], stop: Stop | None) -> Status:
    if stop is None:
        return "done"
    unanswered = any(each.state == "unanswered" and each.matters and each.sent.kind != "socket" for each in writes)
    in_mid_action = stop.code in _CUT_SHORT and bool(run.steps) and run.steps[-1].was_cut_short
    return "unknown" if stop.unknown or unanswered or in_mid_action else "failed"


def _write(entry: Entry, numbers: Mapping[int, int]) -> Write:
    return Write(
        step=numbers.get(entry.step, entry.step),
        method=entry.sent.method,
        path=entry.sent.path,
        state=entry.state,
        status=entry.reply.status if entry.reply and entry.sent.kind != "socket" else None,
        reason=entry.fate[1],
        role=entry.role,
        stored=entry.stored,
    )


def _step_report(record: Record, repairs: Sequence[Repair]) -> StepReport:
    return StepReport(
        step=record.bound.at.number,
        inside=": ".join(record.bound.at.inner) or None,
        action=record.bound.written.action,
        target=record.bound.step.target,
        status=record.status,
        attempts=1 + len(record.retries),
        recoveries=tuple("; ".join(f"{how}: {note}" for how, note in retry.items()) for retry in record.retries),
        repair="; ".join(f"{each.before} is now {each.after}" for each in repairs) or None,
        proof=record.proof,
    )


def _redacted(value: Any, redactor: Redactor) -> Any:
    if has(type(value)):
        parts = {name: part for name, part in asdict(value, recurse=False).items() if name not in _FIXED_WORDS}
        return evolve(value, **{name: _redacted(part, redactor) for name, part in parts.items()})
    return tuple(_redacted(item, redactor) for item in value) if isinstance(value, tuple) else redactor.data(value)
