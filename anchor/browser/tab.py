"""The page that a run is on, with its frames, pop-ups and dialogs, and the calls to the script that observes it."""

from __future__ import annotations

import inspect
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, TypeVar, overload

from attrs import frozen
from playwright.sync_api import Error

from anchor.browser.driver import AnyPage, driver_for
from anchor.browser.exchange import ANSWER_SECONDS, Gate
from anchor.browser.failures import Stale, Stop
from anchor.browser.network import Network
from anchor.browser.observation import MOST_CONTROLS, controls_of, snapshot_of
from anchor.browser.probe import Call, Probe, monitor_script
from anchor.browser.waiting import POLL_SECONDS, Waiter
from anchor.grounding.control import Control, Snapshot
from anchor.writes.request import Sent

Node = tuple[int, int]
T = TypeVar("T")

_PARTING_SECONDS = 1.0
_CAUSE_SECONDS = 1.5
_CAUSE = "([method, url]) => window[Symbol.for('anchor.activity')]?.causeOf(method, url) ?? ''"


@frozen
class NativeDialog:
    kind: str
    text: str
    accepted: bool


class Tab:
    def __init__(self, page: AnyPage, timeout: float) -> None:
        self.timeout = timeout
        self.start = ""
        """The first address of the run. Other addresses are remembered relative to it."""
        self.driver = driver_for(page)
        self.call = self.driver.call
        self.pages: list[Any] = [page]
        self.opened: list[Any] = [page]
        """The same pages, in the order in which they opened."""
        self.network = Network(self.driver, page, lambda other: other in self.pages)
        self.waiter = Waiter(self)
        self.settle = self.waiter.settle
        self.dialogs: list[NativeDialog] = []
        self.downloads: list[Any] = []
        self.accepts: Callable[[str], bool] | None = None
        """Whether to accept the next native question."""
        self.interrupted: Callable[[], bool] = lambda: False
        self._crashed = False
        self._init_script: Any = None
        self._attention = ExitStack()
        self._probes: dict[Any, Probe] = {}
        self._watch(page)

    @property
    def page(self) -> Any:
        """The newest page that is still open."""
        return next((page for page in reversed(self.pages) if not page.is_closed()), self.pages[0])

    def _watch(self, page: Any) -> None:
        listen = self.network.listen
        listen(page, "download", lambda download: self.downloads.append(download))
        listen(page, "load", lambda _: self.network.note_load() if page is self.page else None)
        listen(page, "close", lambda _: self.network.forget_closed_pages())
        listen(page, "framedetached", lambda _: self.network.forget_closed_pages())
        listen(page, "crash", lambda _: setattr(self, "_crashed", True))

    def follow(self, page: Any) -> None:
        self.pages.append(page)
        self.opened.append(page)
        self._watch(page)

    def _adopt(self, page: Any) -> None:
        self.follow(page)
        self._attend(page)

    def _attend(self, page: Any) -> None:
        for event, handler in (("popup", self._adopt), ("dialog", self.driver.handler(self._answer_dialog))):
            page.on(event, handler)
            self._attention.callback(page.remove_listener, event, handler)

    async def take_over(self, gate: Gate) -> None:
        """From now on the page's dialogs, pop-ups and writes are the run's."""
        self.network.gate = gate
        for page in self.pages:
            self._attend(page)
        await self.driver.together(self.hold(), self._monitor_new_documents())

    async def _monitor_new_documents(self) -> None:
        if self._init_script is None:
            self._init_script = await self.call(self.pages[0], "add_init_script", monitor_script())

    async def hold(self, *, popups: bool = False) -> None:
        if self.network.gate is not None:
            await self.network.hold(everywhere=popups or len(self.pages) > 1)

    async def step_aside(self, *, is_at_rest: bool) -> None:
        await self.network.release(is_at_rest=is_at_rest)
        self.network.gate = None
        self._attention.close()

    async def close(self, *, is_at_rest: bool = False) -> None:
        works = self._drop_init_script(), self._stop_monitoring(), self.network.close(is_at_rest=is_at_rest)
        with suppress(Error):  # Playwright itself may have ended.
            await self.driver.together(*works)
        self._attention.close()

    async def _stop_monitoring(self) -> None:
        if not self._crashed and not self.network.navigating:
            for probe in self._probes.values():
                with suppress(Error, Stale, TimeoutError):
                    await probe.close(_PARTING_SECONDS)
            # A frame that was never looked at has the monitor too.
            for frame in [frame for frame in self.pages[0].frames if frame.url and not self._has_probe(frame)]:
                with suppress(Error, TimeoutError):
                    stop = "window[Symbol.for('anchor.activity')]?.stop()"
                    await self.call(frame, "evaluate", stop, seconds=_PARTING_SECONDS)

    async def _drop_init_script(self) -> None:
        if self._init_script is not None:
            with suppress(Error, TimeoutError):
                await self.call(self._init_script, "close", seconds=_PARTING_SECONDS)

    async def _answer_dialog(self, dialog: Any) -> None:
        accepted = dialog.type in ("alert", "beforeunload")
        if not accepted:
            # A step declares one question. A second one is about something else.
            accepts, self.accepts = self.accepts, None
            accepted = accepts is not None and accepts(dialog.message)
        self.dialogs.append(NativeDialog(dialog.type, dialog.message, accepted))
        with suppress(Error):  # The caller's own listener may have answered first.
            await (self.call(dialog, "accept", dialog.default_value) if accepted else self.call(dialog, "dismiss"))

    def return_to(self, page: Any) -> None:
        self.pages.append(self.pages.pop(self.pages.index(page)))

    async def pause(self, seconds: float | None = None) -> None:
        """By default until the next look, which is due at once when a page or the last open request has arrived."""
        await self.driver.sleep(seconds or POLL_SECONDS, None if seconds else self.network.arrival)
        self.check_alive()

    def check_alive(self) -> None:
        if self.interrupted():
            raise Stop("interrupted", "the run was interrupted")
        if self._crashed or self.page.is_closed():
            raise Stop("browser_closed", "the page crashed" if self._crashed else "the page or the browser was closed")

    @overload
    async def until(self, attempt: Callable[[], Awaitable[T]], seconds: float) -> T: ...
    @overload
    async def until(self, attempt: Callable[[], T], seconds: float) -> T: ...
    async def until(self, attempt: Callable[[], Any], seconds: float) -> Any:
        """Try until the answer is true or the time is up, and give the last answer."""
        deadline = self.network.clock() + seconds
        while True:
            answer = attempt()
            answer = await answer if inspect.isawaitable(answer) else answer
            if answer or self.network.clock() >= deadline:
                return answer
            # What is awaited may be the answer to a socket frame, which is held until the page is asked.
            await self.waiter.pulse("none")
            await self.pause()

    async def _await_document(self) -> None:
        if not await self.until(lambda: not self.network.navigating, ANSWER_SECONDS + 2):
            raise Stop("navigation_failed", f"a page did not arrive within {ANSWER_SECONDS:.0f} s")

    def _has_probe(self, frame: Any) -> bool:
        return frame in self._probes and self._probes[frame].alive

    async def probe(self, frame: Any) -> Probe:
        if not self._has_probe(frame):
            self._probes[frame] = await Probe(self.driver, frame).start(self._patience)
        return self._probes[frame]

    @property
    def _patience(self) -> float:
        return max(self.timeout, 10.0)

    async def _ask_probe(self, probe: Probe, name: str, *args: Any) -> Any:
        try:
            return await probe.call(name, *args, seconds=self._patience)
        except TimeoutError:
            if not self.network.navigating:
                raise
            raise Stale from None

    async def ask(self, name: str, *args: Any, frame: Any = None) -> Any:
        """Call the script in whichever document the frame holds now; the main frame by default."""
        for _ in range(20):
            self.check_alive()
            await self._await_document()
            if frame is not None and frame.is_detached():
                break
            with suppress(Stale):
                return await self._ask_probe(await self.probe(frame or self.page.main_frame), name, *args)
        if frame is None:
            raise Stop("navigation_failed", "the page keeps reloading")
        raise Stale

    async def ask_frames(self, name: str, *args: Any) -> list[tuple[Probe, Any]]:
        """Call the script in the main frame and in each frame that is shown."""
        answer = await self.ask(name, *args)
        page = self.page
        # A pop-up may have opened or closed meanwhile.
        if page.main_frame not in self._probes:
            return await self.ask_frames(name, *args)
        answers = [(self._probes[page.main_frame], answer)]
        for frame in page.frames[1:]:
            with suppress(Stale, Error):
                if frame.url and await self.call(await self.call(frame, "frame_element"), "is_visible"):
                    answer = await self.ask(name, *args, frame=frame)
                    answers.append((self._probes[frame], answer))
        return answers

    def probe_of(self, serial: int) -> Probe:
        probe = next((probe for probe in self._probes.values() if probe.serial == serial and probe.alive), None)
        if probe is None:
            raise Stale
        return probe

    async def on(self, node: Node, name: str, *args: Any) -> Any:
        """Call the script on an observed node."""
        await self._await_document()
        answer = await self._ask_probe(self.probe_of(node[0]), name, node[1], *args)
        if answer is None:
            raise Stale
        return answer

    async def cause_of(self, sent: Sent) -> str:
        """What started a request that is being held. A page that is leaving, or waits for it, cannot say."""
        if sent.kind in ("xhr", "fetch") and not self.network.navigating:
            with suppress(Error, TimeoutError):
                return str(
                    await self.call(self.page, "evaluate", _CAUSE, [sent.method, sent.url], seconds=_CAUSE_SECONDS)
                )
        return ""

    async def drive(self, device: Any, method: str, *args: Any, **options: Any) -> None:
        """Use the mouse or the keyboard."""
        self.check_alive()
        try:
            await self.call(device, method, *args, seconds=self._patience, **options)
            self.mark_action()
        except Error:
            # A pop-up may close itself on the very click.
            if len(self.pages) == 1 or self.page.is_closed():
                raise

    def mark_action(self) -> None:
        self.waiter.acted_at = time.monotonic()

    def controls(self, serial: int, described: Sequence[dict[str, Any]]) -> list[Control]:
        return controls_of(serial, described, self.start)

    async def observe(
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
        return await self.snapshot(observing(within, texts, selector, only, labels, chooses))

    async def snapshot(self, call: Call) -> Snapshot:
        return snapshot_of([(probe.serial, seen) for probe, seen in await self.ask_frames(*call)], self.start)


def observing(
    within: Sequence[str] = (),
    texts: Sequence[str] = (),
    selector: str | None = None,
    only: object = None,
    labels: Sequence[str] = (),
    chooses: bool = False,
) -> Call:
    """The call that `Tab.observe` makes."""
    request = {"within": within, "texts": texts, "selector": selector, "only": only, "limit": MOST_CONTROLS}
    return "observe", request | {"labels": labels, "chooses": chooses}
