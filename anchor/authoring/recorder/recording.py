"""`anchor.record`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Error, Page

from anchor.api.interrupts import deferred_interrupts
from anchor.authoring.drafts import Draft, Note, check_destination, save_draft
from anchor.authoring.placeholders import Values, without_login
from anchor.authoring.recorder.condensing import condense
from anchor.authoring.recorder.gestures import Gesture
from anchor.authoring.recorder.listening import Listener
from anchor.authoring.recorder.playback import Playback
from anchor.automation.lock import Lock, dump_lock, lock_path
from anchor.automation.params import parameters
from anchor.automation.steps import Automation
from anchor.automation.text_files import replacing
from anchor.browser.launch import BrowserOptions, given_or_new_page
from anchor.core.errors import AnchorError
from anchor.writes.addresses import origin

_LONGEST_QUOTE = 60


def record(
    url: str,
    out: str | Path,
    *,
    params: Mapping[str, object] | None = None,
    secrets: Iterable[str] = (),
    overwrite: bool = False,
    browser: BrowserOptions | None = None,
    page: Page | None = None,
    perform: Callable[[Page], object] | None = None,
    on_start: Callable[[], object] | None = None,
    name_value: Callable[[str], str] | None = None,
) -> Draft:
    """Open `url`, watch a task being done once, and write it to `out` with its lock.

    It ends when the last tab is closed or on Ctrl-C; or, with `perform`, when that function has done the task.
    Each value in `params` is replaced by its name. `name_value` is asked for a name for each other value.
    """
    out, values = Path(out), Values(params, secrets)
    if urlsplit(url).scheme not in ("http", "https", "file"):
        raise AnchorError(f"{without_login(url)!r} is not a whole address; begin it with https:// or http://")
    check_destination(out, overwrite=overwrite)
    if page is None and browser is None:
        browser = BrowserOptions(headed=perform is None)
    with deferred_interrupts() as interrupt, ExitStack() as stack:
        page = stack.enter_context(given_or_new_page(page, browser))
        listener = Listener(page, url)
        with listener.listening():
            _open(page, url)
            if on_start:
                on_start()
            if perform:
                perform(page)
            while not perform and listener.pages and not interrupt.is_set():
                listener.pause()
    gestures, notes = condense(listener.gestures)
    if not gestures:
        raise AnchorError("nothing was recorded, so no file was written")
    for gesture in listener.gestures:
        if gesture.is_password and gesture in gestures and gesture.look:
            values.keep_secret(gesture.values[0], "password")
    if name_value:
        _name_values(gestures, values, name_value)
    draft, lock = _write_up(out.stem, url, gestures, values, [*listener.notes, *dict.fromkeys(notes)])
    # A file that appeared in the meantime is not replaced, and the recording is not lost either.
    names = (out if n == 1 else out.with_stem(f"{out.stem}-{n}") for n in count(1))
    out = next(name for name in names if overwrite or not (name.exists() or lock_path(name).exists()))
    draft = save_draft(draft, out)
    with replacing(lock_path(out)) as file:
        file.write(dump_lock(lock))
    return draft


def _open(page: Page, url: str) -> None:
    try:
        if page.url.partition("#")[0] == url.partition("#")[0]:
            page.goto("about:blank")  # A change of fragment alone would load no document, and so no listener.
        page.goto(url, wait_until="domcontentloaded")
    except Error as error:
        reason = error.message.splitlines()[0].replace(url, without_login(url))
        raise AnchorError(f"{without_login(url)} could not be opened: {reason}") from None


def _name_values(gestures: Sequence[Gesture], values: Values, ask: Callable[[str], str]) -> None:
    # Only a description shows which row's text a step goes by.
    trial = Playback("", Values({n: v for n, v in values.params.items() if n not in values.secrets}, ()))
    questions: dict[str, str] = {}
    for gesture in gestures:
        notes = list(gesture.notes)
        step = trial.add(gesture)
        gesture.notes = notes
        if gesture.look and step.within in gesture.look.row_texts:
            questions.setdefault(str(step.within), "the row")
        if gesture.action in ("fill", "select", "upload") and len(gesture.values) == 1:
            questions.setdefault(gesture.values[0], step.target or gesture.action)
    for value, place in questions.items():
        problem = ""
        while value.strip() and values.name_of(value) is None and not values.shows_secret(value):
            if not (name := ask(f'{problem}For {place}: "{value[:_LONGEST_QUOTE]}".')):
                break
            try:
                values.add(name, value)
            except AnchorError as error:
                problem = f"{error}. "


def _write_up(name: str, url: str, gestures: Sequence[Gesture], values: Values, said: list[str]) -> tuple[Draft, Lock]:
    given = [each for each in values.params if each not in values.secrets]
    playback = Playback(url, values)
    steps = tuple(map(playback.add, gestures))
    notes = list(map(Note, said))
    if without_login(url) != url:
        notes.append(Note("the user name and password were taken out of the address"))
    origins = []
    for number, (gesture, step) in enumerate(zip(gestures, steps, strict=True), 1):
        if step.selector and ":nth-" in step.selector:
            gesture.notes.append("only its position tells this control from others, which a change of page may upset")
        if step.action == "upload" and "{" not in str(step.value):
            gesture.notes.append("a browser shows only a file's name; write its path in `value`")
        if step.action == "click" and not (gesture.has_effect or gesture.restyled or gesture.role == "textbox"):
            gesture.notes.append("nothing was seen to follow this click; if it is not needed, delete the step")
        notes += [Note(text, step=number) for text in dict.fromkeys(gesture.notes)]
        if gesture.look and step.action == "fill" and values.shows_secret(gesture.values[0]):
            origins.append(origin(gesture.look.origin))
    used = parameters(Automation(url=values.address(url), steps=steps))
    automation = Automation(
        name=name,
        url=values.address(url),
        secrets=tuple(each for each in values.secrets if each in used),
        origins=tuple(each for each in dict.fromkeys(origins) if each != origin(url) and each.startswith("http")),
        steps=steps,
    )
    notes += [Note(f"the value of {each!r} was not used in the recording") for each in given if each not in used]
    return Draft(automation, tuple(notes)), playback.lock()
