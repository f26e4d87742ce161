"""What a failed run leaves for a person to look at."""

from __future__ import annotations

import os
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Error

from anchor.browser.driver import AnyPage, driver_for
from anchor.browser.failures import NOTHING_TO_SEE
from anchor.engine.session import Session

MASK_COLOUR = "#444444"
_SCREENSHOT_SECONDS = 5
_TRACE_SECONDS = 300


async def screenshot(session: Session, name: str) -> Path | None:
    """The page as a failed run left it, with password fields and every sight of a secret painted over."""
    tab, folder, stop = session.tab, session.options.screenshots, session.stop
    if folder is None or stop is None or stop.code in NOTHING_TO_SEE or tab.page.is_closed() or tab.network.navigating:
        return None
    stem = re.sub(r"[^A-Za-z0-9_-]+", "-", name)
    path = folder / f"{stem}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.png"
    try:
        masks = [mask for frame in tab.page.frames for mask in await _secret_places(session, frame)]
        await tab.call(
            tab.page, "screenshot", path=path, mask=masks, mask_color=MASK_COLOUR, timeout=_SCREENSHOT_SECONDS * 1000
        )
    except (Error, OSError) as error:
        session.warn(f"no screenshot could be saved: {_first_line(error)}")
        return None
    return path


async def _secret_places(session: Session, frame: Any) -> list[Any]:
    redactor, fields, call = session.redactor, frame.locator("input, textarea"), session.tab.call
    values = await call(
        fields, "evaluate_all", "fields => fields.map(field => field.value)", seconds=_SCREENSHOT_SECONDS
    )
    holding_one = [fields.nth(index) for index, value in enumerate(values) if redactor.text(value) != value]
    text = await call(frame, "evaluate", "document.body?.innerText ?? ''", seconds=_SCREENSHOT_SECONDS)
    secrets = dict.fromkeys([*redactor.values, *redactor.found(text)])
    return [frame.locator("input[type=password]"), *holding_one, *map(frame.get_by_text, secrets)]


@asynccontextmanager
async def tracing(page: AnyPage, path: Path | None, warnings: list[str]) -> AsyncIterator[None]:
    call = driver_for(page).call
    if path is not None:
        await call(page.context.tracing, "start", screenshots=True, snapshots=True)
    try:
        yield
    finally:
        if path is not None:
            try:
                await call(page.context.tracing, "stop", path=path, seconds=_TRACE_SECONDS)
            except (Error, OSError) as error:
                warnings.append(f"no trace could be saved: {_first_line(error)}")


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0] or "the page does not answer"
