"""The page that a run is on, with its frames and pop-ups: observing it and waiting for it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from attrs import frozen
from playwright.sync_api import Dialog, Download, Error, Frame, Page

from anchor.browser.bounded import bounded, pump
from anchor.browser.failures import Stale, Stop
from anchor.browser.probe import Probe
from anchor.browser.traffic import Traffic
from anchor.grounding.control import Control, Scope, Snapshot
from anchor.writes.addresses import portable

MOST_CONTROLS = 100_000
QUIET_SECONDS = 0.1
"""A page with no request in flight and no change for this long has settled."""
RESTLESS_SECONDS = 1.5
"""A page that is not busy and still keeps changing is taken as it is after this long."""
ANSWER_SECONDS = 30.0
_POLL_SECONDS = 0.01
_PARTING_SECONDS = 1.0

T = TypeVar("T")


@frozen
class NativeDialog:
    kind: str
    text: str
    accepted: bool


class Tab:
    def __init__(self, page: Page, timeout: float) -> None:
        self.timeout = timeout
        self.start = ""
        """The first address of the run. Other addresses are remembered relative to it."""
        self.traffic = Traffic(page)
        self.pages = [page]
        self.dialogs: list[NativeDialog] = []
        self.downloads: list[Download] = []
        self.accepts_dialogs = False
        self.interrupted: Callable[[], bool] = lambda: False
        self.acted_at = 0.0
        self.changed_at = 0.0
        """When the page last did anything, as of the latest `rest`."""
        self._crashed = False
        self._attention = ExitStack()
        self._probes: dict[Frame, Probe] = {}
        self._adopt(page)

    @property
    def page(self) -> Page:
        """The newest page that is still open."""
        return next((page for page in reversed(self.pages) if not page.is_closed()), self.pages[0])

    def _adopt(self, page: Page) -> None:
        if page not in self.pages:
            self.pages.append(page)
        self._attend(page)
        self.traffic.listen(page, "download", lambda download: self.downloads.append(download))
        self.traffic.listen(page, "close", lambda _: self.traffic.forget_closed_pages())
        self.traffic.listen(page, "framedetached", lambda _: self.traffic.forget_closed_pages())
        self.traffic.listen(page, "crash", lambda _: setattr(self, "_crashed", True))

    def _attend(self, page: Any) -> None:
        for event, handler in (("popup", self._adopt), ("dialog", self._answer_dialog)):
            page.on(event, handler)
            self._attention.callback(page.remove_listener, event, handler)

    def step_aside(self) -> None:
        """Until `take_over`, dialogs, pop-ups and writes are the caller's."""
        self.traffic.step_aside()
        self._attention.close()

    def take_over(self) -> None:
        self.traffic.take_over(self.pages)
        for page in self.pages:
            self._attend(page)

    def _answer_dialog(self, dialog: Dialog) -> None:
        accepted = self.accepts_dialogs or dialog.type in ("alert", "beforeunload")
        if dialog.type in ("confirm", "prompt"):
            # A step declares one question. A second one is about something else.
            self.accepts_dialogs = False
        self.dialogs.append(NativeDialog(dialog.type, dialog.message, accepted))
        with suppress(Error):  # The caller's own listener may have answered first.
            dialog.accept(dialog.default_value) if accepted else dialog.dismiss()

    def return_to(self, page: Page) -> None:
        self.pages.append(self.pages.pop(self.pages.index(page)))

    def close(self) -> None:
        if not self._crashed and not self.traffic.navigating:
            for probe in self._probes.values():
                with suppress(Error, Stale, TimeoutError):
                    probe.close(_PARTING_SECONDS)
        self.traffic.close()
        self._attention.close()

    def pause(self, seconds: float = _POLL_SECONDS) -> None:
        pump(self.page, seconds)
        self.check_alive()

    def check_alive(self) -> None:
        if self.interrupted():
            raise Stop("interrupted", "the run was interrupted")
        if self._crashed or self.page.is_closed():
            raise Stop("browser_closed", "the page crashed" if self._crashed else "the page or the browser was closed")

    def until(self, attempt: Callable[[], T], seconds: float) -> T:
        """Try until the answer is true or the time is up, and give the last answer."""
        deadline = self.traffic.clock() + seconds
        while not (answer := attempt()) and self.traffic.clock() < deadline:
            self.pause()
        return answer

    def _await_document(self) -> None:
        if not self.until(lambda: not self.traffic.navigating, ANSWER_SECONDS):
            raise Stop("navigation_failed", f"a page did not arrive within {ANSWER_SECONDS:.0f} s")

    def probe(self, frame: Frame) -> Probe:
        if frame not in self._probes or not self._probes[frame].alive:
            self._probes[frame] = Probe(frame, self._patience)
        return self._probes[frame]

    @property
    def _patience(self) -> float:
        return max(self.timeout, 10.0)

    def _call(self, probe: Probe, name: str, *args: Any) -> Any:
        try:
            return probe.call(name, *args, seconds=self._patience)
        except TimeoutError:
            if not self.traffic.navigating:
                raise
            raise Stale from None

    def ask(self, name: str, *args: Any, frame: Frame | None = None) -> Any:
        """Call the script in whichever document the frame holds now; the main frame by default."""
        for _ in range(20):
            self.check_alive()
            self._await_document()
            if frame is not None and frame.is_detached():
                break
            with suppress(Stale):
                return self._call(self.probe(frame or self.page.main_frame), name, *args)
        if frame is None:
            raise Stop("navigation_failed", "the page keeps reloading")
        raise Stale

    def ask_frames(self, name: str, *args: Any) -> Iterator[tuple[Probe, Any]]:
        """Call the script in the main frame and in each frame that is shown."""
        answer = self.ask(name, *args)
        yield self._probes[self.page.main_frame], answer
        for frame in self.page.frames[1:]:
            with suppress(Stale, Error):
                if frame.url and frame.frame_element().is_visible():
                    answer = self.ask(name, *args, frame=frame)
                    yield self._probes[frame], answer

    def probe_of(self, serial: int) -> Probe:
        probe = next((probe for probe in self._probes.values() if probe.serial == serial and probe.alive), None)
        if probe is None:
            raise Stale
        return probe

    def on(self, node: tuple[int, int], name: str, *args: Any) -> Any:
        """Call the script on an observed node."""
        self._await_document()
        answer = self._call(self.probe_of(node[0]), name, node[1], *args)
        if answer is None:
            raise Stale
        return answer

    def mark_action(self) -> None:
        self.acted_at = time.monotonic()

    def drive(self, device: Any, method: str, *args: Any, **options: Any) -> None:
        """Use the mouse or the keyboard."""
        self.check_alive()
        try:
            bounded(device, method, *args, seconds=self._patience, **options)
            self.mark_action()
        except Error:
            # A pop-up may close itself on the very click.
            if len(self.pages) == 1 or self.page.is_closed():
                raise

    def controls(self, serial: int, described: Sequence[dict[str, Any]], first_scope: int = 0) -> list[Control]:
        for each in described:
            for key in ("href", "form"):
                if key in each:
                    each[key] = portable(each[key], self.start)
            if "options" in each:
                each["options"] = tuple(each["options"])
            if "scopes" in each:
                each["scopes"] = tuple(first_scope + index for index in each["scopes"])
        return [Control(frame=serial, **each) for each in described]

    def observe(
        self,
        within: Sequence[str] = (),
        texts: Sequence[str] = (),
        selector: str | None = None,
        only: object = None,
        labels: Sequence[str] = (),
        chooses: bool = False,
    ) -> Snapshot:
        """List the controls, the scopes of the `within` texts, and any plain element that reads as one of `texts`.

        `labels` name the fields of a table row that begins with one; if the step `chooses`, also a bare drop-down.
        """
        request = {"within": within, "texts": texts, "selector": selector, "only": only, "limit": MOST_CONTROLS}
        controls: list[Control] = []
        scopes: list[Scope] = []
        for probe, seen in self.ask_frames("observe", request | {"labels": labels, "chooses": chooses}):
            if "too_many" in seen:
                raise Stop(
                    "page_too_large", f"the page has {seen['too_many']:,} controls; the limit is {MOST_CONTROLS:,}"
                )
            controls += self.controls(probe.serial, seen["controls"], len(scopes))
            scopes += [Scope(**scope | {"columns": tuple(scope["columns"])}) for scope in seen["scopes"]]
        return Snapshot(tuple(controls), tuple(scopes))

    def rest(self) -> tuple[bool, bool]:
        """Whether the page is busy, and whether it has been quiet for long enough."""
        if self.traffic.busy:
            return True, False
        pulses = [pulse for _, pulse in self.ask_frames("pulse")]
        since_event = time.monotonic() - max(self.acted_at, self.traffic.last_activity)
        quiet = min(since_event, *(pulse["quiet_ms"] / 1000 for pulse in pulses))
        self.changed_at = time.monotonic() - quiet
        return any(pulse["busy"] for pulse in pulses) or self.traffic.busy, quiet >= QUIET_SECONDS

    def settle(self, *, briefly: bool = False) -> bool:
        """Wait until the page has come to rest. False if it is still busy when the time is up."""
        began = idle_since = time.monotonic()
        while True:
            busy, quiet = self.rest()
            now = time.monotonic()
            if busy:
                idle_since = now
            if not busy and (quiet or now - idle_since > RESTLESS_SECONDS):
                return True
            if now - began > (RESTLESS_SECONDS if briefly else self.timeout):
                return not busy
            still_needed = self.changed_at + QUIET_SECONDS - now
            self.pause(still_needed if 0 < still_needed < 2 * _POLL_SECONDS else _POLL_SECONDS)
