"""Sending and receiving files."""

from __future__ import annotations

import os
import re
from pathlib import Path
from uuid import uuid4

from playwright.sync_api import Error

from anchor.browser import pointer
from anchor.browser.bounded import bounded
from anchor.browser.failures import Stop
from anchor.browser.tab import ANSWER_SECONDS
from anchor.browser.widgets.reading import Entry
from anchor.engine import answers, entries
from anchor.engine.effects import Watch
from anchor.engine.paths import paths_of, require_files
from anchor.engine.state import Run, StepRun
from anchor.engine.verify import await_expect, verify
from anchor.grounding.control import Control

DOWNLOAD_SECONDS = 600.0
_NEVER_HTML = frozenset({".pdf", ".csv", ".json", ".zip", ".gz", ".xlsx", ".docx", ".png", ".jpg"})


def _paths(run: Run, current: StepRun) -> list[str]:
    extracted = [each.step.output or "" for each in run.steps if each.step.action == "extract"]
    return paths_of(current.written, run.params, extracted)


def upload(run: Run, current: StepRun, control: Control) -> None:
    tab, given = run.tab, _paths(run, current)
    require_files(given)
    paths = [Path(path) for path in given if path]
    names = tuple(path.name for path in paths)
    entries.announce(run, current, control, names)
    entries.survey(run, current, control)
    watch = Watch(tab, control.key)
    if control.role == "file":
        tab.probe_of(control.frame).element(control.node, tab.timeout).set_input_files(paths)
        current.entry = Entry(control, ", ".join(names), names)
    else:
        pointer.reachable(tab, control.key)
        with tab.page.expect_file_chooser(timeout=tab.timeout * 1000) as chooser:
            pointer.click(tab, control.key)
        chooser.value.set_files(paths)
    tab.mark_action()
    verify(run, current, watch, commits=False, needs_effect=False)
    if current.entry and not run.guard.of_step(current.number):
        entries.add(run, current)
        entries.recheck(run, blur=False)


def download(run: Run, current: StepRun, control: Control) -> None:
    tab, step = run.tab, current.step
    given = _paths(run, current)[0] or "./"
    is_folder = given.endswith(("/", os.sep)) or Path(given).is_dir()
    if not is_folder:
        _refuse_to_overwrite(Path(given), step.overwrite)
    entries.survey(run, current, control)
    earlier = len(tab.downloads)
    pointer.click(tab, control.key)
    current.retry_is_open = False
    tab.until(lambda: tab.downloads[earlier:], tab.timeout)
    # A server may take its time to make the file.
    tab.until(lambda: tab.downloads[earlier:] or not (tab.traffic.busy or tab.traffic.navigating), ANSWER_SECONDS)
    started = tab.downloads[earlier:]
    if not started:
        answers.check_earlier(run, current)
        status = f"; the page answered HTTP {tab.traffic.document_status}" if tab.traffic.document_status >= 400 else ""
        raise Stop("download_failed", f"no download began after a click on {control}{status}")
    path = Path(given, Path(started[0].suggested_filename).name) if is_folder else Path(given)
    _refuse_to_overwrite(path, step.overwrite)
    unfinished = path.with_name(f".{uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        bounded(started[0], "save_as", unfinished, seconds=DOWNLOAD_SECONDS)
        _refuse_web_page(unfinished, path)
        _refuse_to_overwrite(path, step.overwrite)
        unfinished.replace(path)
    except (Error, OSError) as error:
        raise Stop("download_failed", f"{path} did not arrive whole: {error or 'it took too long'}") from None
    finally:
        if unfinished.exists():
            unfinished.unlink()
    if step.output:
        run.outputs[step.output] = run.params[step.output] = str(path)
    await_expect(run, current)


def _refuse_web_page(arrived: Path, path: Path) -> None:
    """A link that is told to download saves whatever answers, such as a login form."""
    with arrived.open("rb") as file:
        if path.suffix.lower() in _NEVER_HTML and re.match(rb"\s*<(!doctype html|html)", file.read(200), re.IGNORECASE):
            raise Stop("download_failed", f"a web page came in place of {path}; the login may have expired")


def _refuse_to_overwrite(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise Stop("download_failed", f"{path} exists; give the step overwrite = true to replace it")
