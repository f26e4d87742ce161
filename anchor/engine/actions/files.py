"""Sending and receiving files."""

from __future__ import annotations

import os
import re
from pathlib import Path
from uuid import uuid4

from playwright.sync_api import Error

from anchor.browser import pointer
from anchor.browser.exchange import ANSWER_SECONDS
from anchor.browser.failures import Stop
from anchor.browser.widgets.reading import Entry
from anchor.engine.paths import paths_of, require_files
from anchor.engine.state import Acted, Clearance, Turn
from anchor.grounding.control import Control

DOWNLOAD_SECONDS = 600.0
_NEVER_HTML = frozenset({".pdf", ".csv", ".json", ".zip", ".gz", ".xlsx", ".docx", ".png", ".jpg"})


def _paths(turn: Turn) -> list[str]:
    steps = [each.bound.step for each in turn.progress.steps]
    read = [each.output or "" for each in steps if each.action == "extract"]
    # An item of a list that was read is the page's text too.
    return paths_of(turn.written, turn.progress.params, [*read, *turn.progress.read_items])


async def upload(turn: Turn, control: Control, _: Clearance) -> Acted:
    tab, given = turn.tab, _paths(turn)
    require_files(given)
    paths = [Path(path) for path in given if path]
    names = tuple(path.name for path in paths)
    entry = None
    if control.role == "file":
        await tab.call(await tab.probe_of(control.frame).element(control.node, tab.timeout), "set_input_files", paths)
        entry = Entry(control, ", ".join(names), names)
    else:
        await tab.call(await _file_chooser(turn, control), "set_files", paths)
    tab.mark_action()
    return Acted(entry=entry, read_back="the page took the files")


async def _file_chooser(turn: Turn, control: Control) -> object:
    tab, page = turn.tab, turn.tab.page
    choosers: list[object] = []

    def keep(chooser: object) -> None:
        choosers.append(chooser)

    page.on("filechooser", keep)
    try:
        await pointer.click(tab, control.key)
        if not await tab.until(lambda: choosers, tab.timeout):
            raise Stop("action_error", f"{control} did not ask for a file")
    finally:
        page.remove_listener("filechooser", keep)
    return choosers[0]


async def download(turn: Turn, control: Control, _: Clearance) -> Acted:
    tab, step = turn.tab, turn.step
    given = _paths(turn)[0] or "./"
    is_folder = given.endswith(("/", os.sep)) or Path(given).is_dir()
    if not is_folder:
        _refuse_to_overwrite(Path(given), step.overwrite)
    earlier = len(tab.downloads)
    await pointer.click(tab, control.key)

    async def has_begun() -> bool:
        await tab.waiter.pulse()  # The request may be a frame that is being held.
        return len(tab.downloads) > earlier

    await tab.until(has_begun, tab.timeout)
    # A server may take its time to make the file.
    await tab.until(lambda: tab.downloads[earlier:] or not tab.network.open, ANSWER_SECONDS)
    started = tab.downloads[earlier:]
    if not started:
        if any(each.matters and each.state != "accepted" for each in turn.guard.unjudged()):
            return Acted()  # The verdict names that cause.
        status = f"; the page answered HTTP {tab.network.document_status}" if tab.network.document_status >= 400 else ""
        raise Stop("download_failed", f"no download began after a click on {control}{status}")
    path = Path(given, Path(started[0].suggested_filename).name) if is_folder else Path(given)
    _refuse_to_overwrite(path, step.overwrite)
    unfinished = path.with_name(f".{uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        await tab.call(started[0], "save_as", unfinished, seconds=DOWNLOAD_SECONDS)
        _refuse_web_page(unfinished, path)
        _refuse_to_overwrite(path, step.overwrite)
        unfinished.replace(path)
    except (Error, OSError) as error:
        raise Stop("download_failed", f"{path} did not arrive whole: {error or 'it took too long'}") from None
    finally:
        if unfinished.exists():
            unfinished.unlink()
    return Acted(read_back="the file arrived whole", outputs={step.output: str(path)} if step.output else {})


def _refuse_web_page(arrived: Path, path: Path) -> None:
    """A link that is told to download saves whatever answers, such as a login form."""
    with arrived.open("rb") as file:
        if path.suffix.lower() in _NEVER_HTML and re.match(rb"\s*<(!doctype html|html)", file.read(200), re.IGNORECASE):
            raise Stop("download_failed", f"a web page came in place of {path}; the login may have expired")


def _refuse_to_overwrite(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise Stop("download_failed", f"{path} exists; give the step overwrite = true to replace it")
