"""Playwright calls that end in bounded time.

`evaluate` and the mouse have no time-out, and never return while a page spins or a navigation hangs. Every
synchronous Playwright call waits in its object's `_sync`, which is where a time-out can be put. This is the only
module that relies on Playwright's insides.
"""

from __future__ import annotations

import asyncio
import copy
from typing import Any

_SLICES = 10


def bounded(owner: Any, method: str, *args: Any, seconds: float, **options: Any) -> Any:
    """Call `owner.method(...)`, and raise the built-in TimeoutError if it takes longer than `seconds`."""
    impatient = copy.copy(owner)
    impatient._sync = lambda call: owner._sync(_within(call, seconds))
    return getattr(impatient, method)(*args, **options)


async def _within(call: Any, seconds: float) -> Any:
    """Time is counted in slices, so that a handler which waits for a person's answer uses up only one of them."""
    task = asyncio.ensure_future(call)
    for _ in range(_SLICES - 1):
        if (await asyncio.wait([task], timeout=seconds / _SLICES))[0]:
            return task.result()
    return await asyncio.wait_for(task, seconds / _SLICES)


def pump(owner: Any, seconds: float) -> None:
    """Let Playwright deliver events and run route handlers, which it cannot do during `time.sleep`."""
    owner._sync(asyncio.sleep(seconds))
