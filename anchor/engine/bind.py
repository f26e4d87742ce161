"""The bind stage: a step with its values, and which of its text is data."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import evolve

from anchor.automation.lock import Learned
from anchor.automation.params import bind_step, placeholders, step_placeholders
from anchor.automation.steps import Step
from anchor.engine.state import Bound, Progress


def bind(step: Step, key: str, learned: Learned | None, progress: Progress) -> Bound:
    last = progress.steps[-1] if progress.steps else None
    if last is not None and last.status == "skipped" and last.proof is not None:
        step = in_the_row_of(last.bound.written, step)
    filled = bind_step(step, progress.params)
    data = tuple(progress.params[name] for where, name in step_placeholders(step) if where in ("target", "within"))
    return Bound(number=len(progress.steps) + 1, key=key, written=step, step=filled, learned=learned, data=data)


def in_the_row_of(opener: Step, entry: Step) -> Step:
    """Without the click that opened a row's menu, the menu's entry has to choose that row itself."""
    return evolve(entry, within=opener.within) if opener.within and not entry.within else entry


def using(progress: Progress, step: Step) -> Progress:
    """The run, once the step's parameters count as its data."""
    names = [name for where, name in step_placeholders(step) if where not in ("expect", "skip_if")]
    # The parameter that begins an address says where the application is, and not which record is meant.
    is_leading = step.action == "goto" and str(step.value).startswith("{")
    return _with_used(progress, set(names) - set(placeholders(str(step.value))[:is_leading] if is_leading else ()))


def _with_used(progress: Progress, names: Iterable[str]) -> Progress:
    used = {name: progress.params[name] for name in sorted(names) if name not in progress.secrets}
    return evolve(progress, used_params={**progress.used_params, **used})
