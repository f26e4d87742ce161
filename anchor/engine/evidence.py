"""What a failed run leaves for a person to look at."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Error, Frame, Locator, Page

from anchor.browser.bounded import bounded
from anchor.core.redaction import Redactor
from anchor.engine.state import Run

MASK_COLOUR = "#444444"
_SCREENSHOT_SECONDS = 5


def screenshot(run: Run, folder: Path, name: str) -> Path | None:
    """The page as the run left it, with password fields and every sight of a secret painted over."""
    page = run.tab.page
    if page.is_closed() or run.tab.traffic.navigating:
        return None
    stem = re.sub(r"[^A-Za-z0-9_-]+", "-", name)
    path = folder / f"{stem}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.png"
    try:
        masks = [mask for frame in page.frames for mask in _secret_places(frame, run.redactor)]
        page.screenshot(path=path, mask=masks, mask_color=MASK_COLOUR, timeout=_SCREENSHOT_SECONDS * 1000)
    except (Error, OSError) as error:
        run.warnings.append(f"no screenshot could be saved: {_first_line(error)}")
        return None
    return path


def _secret_places(frame: Frame, redactor: Redactor) -> list[Locator]:
    fields = frame.locator("input, textarea")
    values = bounded(fields, "evaluate_all", "fields => fields.map(field => field.value)", seconds=_SCREENSHOT_SECONDS)
    holding_one = [fields.nth(index) for index, value in enumerate(values) if redactor.text(value) != value]
    return [frame.locator("input[type=password]"), *holding_one, *map(frame.get_by_text, redactor.values)]


@contextmanager
def tracing(page: Page, path: Path | None, warnings: list[str]) -> Iterator[None]:
    if path is not None:
        page.context.tracing.start(screenshots=True, snapshots=True)
    try:
        yield
    finally:
        if path is not None:
            try:
                page.context.tracing.stop(path=path)
            except (Error, OSError) as error:
                warnings.append(f"no trace could be saved: {_first_line(error)}")


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0] or "the page does not answer"
