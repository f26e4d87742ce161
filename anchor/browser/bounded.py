"""Playwright calls that end in bounded time.

`evaluate` and the mouse have no time-out, and never return while a page spins or a navigation hangs. So they run
through Playwright's asynchronous layer, where they can be abandoned. This is the only module that touches that layer.
"""

from __future__ import annotations

import asyncio
from typing import Any

from playwright._impl._impl_to_api_mapping import ImplToApiMapping
from playwright._impl._sync_base import mapping

_mapping: ImplToApiMapping = mapping


def bounded(owner: Any, method: str, *args: Any, seconds: float, **options: Any) -> Any:
    """Call `owner.method(...)`, and raise the built-in TimeoutError if it takes longer than `seconds`."""
    call = getattr(owner._impl_obj, method)(*map(_mapping.to_impl, args), **options)
    return _mapping.from_maybe_impl(owner._sync(asyncio.wait_for(call, seconds)))


def pump(owner: Any, seconds: float) -> None:
    """Let Playwright deliver events and run route handlers, which it cannot do during `time.sleep`."""
    owner._sync(asyncio.sleep(seconds))
