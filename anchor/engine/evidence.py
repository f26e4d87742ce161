"""What a failed run leaves for a person to look at."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Error, Page

from anchor.engine.state import Run

_SCREENSHOT_MILLISECONDS = 5_000


def screenshot(run: Run, folder: Path, name: str) -> Path | None:
    """The page as the run left it, with password fields and every sight of a secret painted over."""
    page = run.tab.page
    if page.is_closed() or run.tab.traffic.navigating:
        return None
    path = (
        folder / f"{re.sub(r'[^A-Za-z0-9_-]+', '-', name)}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.png"
    )
    secrets = [run.params[secret] for secret in run.secrets if run.params.get(secret)]
    secrets += [str(each.step.value) for each in run.steps if each.choice and each.choice.control.type == "password"]
    try:
        masks = []
        for frame in page.frames:
            fields = frame.locator("input, textarea")
            values = fields.evaluate_all("fields => fields.map(field => field.value)")
            masks += [fields.nth(index) for index, value in enumerate(values) if run.redactor.text(value) != value]
            masks += [frame.locator("input[type=password]"), *(frame.get_by_text(secret) for secret in secrets)]
        page.screenshot(path=path, mask=masks, mask_color="#444", timeout=_SCREENSHOT_MILLISECONDS)
    except (Error, OSError) as error:
        run.warnings.append(f"no screenshot could be saved: {str(error).splitlines()[0]}")
        return None
    return path


@contextmanager
def tracing(page: Page, path: Path | None) -> Iterator[None]:
    if path is not None:
        page.context.tracing.start(screenshots=True, snapshots=True)
    try:
        yield
    finally:
        if path is not None:
            with suppress(Error):
                page.context.tracing.stop(path=path)
