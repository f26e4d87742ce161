"""Makes the `Result` of a run, with every secret taken out."""

from __future__ import annotations

from typing import Any, cast

from attrs import asdict, evolve, has

from anchor.browser.failures import Stop
from anchor.core.redaction import Redactor
from anchor.engine.learning import repair_of
from anchor.engine.result import Result, Status, StepReport
from anchor.engine.state import Run, StepRun

_CUT_SHORT = frozenset({"browser_closed", "interrupted", "page_unresponsive", "navigation_failed"})
_FIXED_WORDS = frozenset({"status", "state", "code", "action", "method", "when"})


def report(run: Run, stop: Stop | None) -> Result:
    status = _status(run, stop)
    number = run.steps[-1].number if run.steps else 0
    steps = [_step_report(run, each) for each in run.steps]
    if stop and steps:
        steps[-1] = evolve(steps[-1], status=status)
    result = Result(
        status=status,
        error=f"step {number}: {stop.code}: {stop.message}" if stop else None,
        code=stop.code if stop else None,
        step=number if stop else None,
        writes=tuple(each.report() for each in run.guard.watched),
        repairs=tuple(repair for each in run.steps if each.status == "done" and (repair := repair_of(run, each))),
        outputs=dict(run.outputs),
        attempts=sum(each.attempts for each in steps),
        recoveries=sum(len(each.recoveries) for each in steps),
        steps=tuple(steps),
        candidates=stop.candidates if stop else (),
        warnings=(*run.warnings, *run.guard.approval_errors),
    )
    return cast(Result, _redacted(result, run.redactor))


def _status(run: Run, stop: Stop | None) -> Status:
    if stop is None:
        return "done"
    unanswered = any(each.state == "unanswered" and each.matters for each in run.guard.watched)
    in_mid_action = stop.code in _CUT_SHORT and bool(run.steps) and run.steps[-1].may_have_happened
    return "unknown" if stop.unknown or unanswered or in_mid_action else "failed"


def _step_report(run: Run, current: StepRun) -> StepReport:
    repair = repair_of(run, current)
    return StepReport(
        step=current.number,
        action=current.written.action,
        target=current.step.target,
        status=current.status,  # type: ignore[arg-type]
        attempts=1 + len(current.retries),
        recoveries=tuple("; ".join(f"{how}: {note}" for how, note in retry.items()) for retry in current.retries),
        repair=f"{repair.before} is now {repair.after}" if repair else None,
    )


def _redacted(value: Any, redactor: Redactor) -> Any:
    if has(type(value)):
        parts = {name: part for name, part in asdict(value, recurse=False).items() if name not in _FIXED_WORDS}
        return evolve(value, **{name: _redacted(part, redactor) for name, part in parts.items()})
    return tuple(_redacted(item, redactor) for item in value) if isinstance(value, tuple) else redactor.data(value)
