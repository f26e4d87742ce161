"""The code that a `totp` step types."""

from __future__ import annotations

import time

from attrs import evolve

from anchor.automation.codes import generator
from anchor.automation.params import bind_step, placeholders
from anchor.engine.state import Bound, Progress, Tools

_SECONDS_TO_SUBMIT = 3.0


async def with_code(tools: Tools, bound: Bound, progress: Progress) -> Bound:
    """The step with the current code in place of its seed. A code that is about to expire is waited out."""
    codes = generator(str(bound.step.value))
    tools.redactor.add(codes.secret)
    await tools.tab.settle(quiet=False)
    margin = min(_SECONDS_TO_SUBMIT, codes.interval / 2)
    await tools.tab.until(lambda: codes.interval - time.time() % codes.interval > margin, 2 * margin)
    tools.redactor.add(code := codes.now())
    seeds = dict.fromkeys(placeholders(str(bound.written.value)), code)
    return evolve(bound, step=bind_step(bound.written, {**progress.params, **seeds}))
