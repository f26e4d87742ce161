"""Listens to a browser's tabs and frames, and keeps the gestures in the order in which they were made."""

from __future__ import annotations

import json
import math
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from attrs import evolve
from playwright.sync_api import Error, Frame, Page, Request

from anchor.authoring.recorder.aftermath import CAUSE_SECONDS, Message, amend, take_choice
from anchor.authoring.recorder.gestures import Gesture, Look
from anchor.browser.driver import SyncDriver, complete
from anchor.browser.exchange import ANSWER_SECONDS, Exchange, Passage
from anchor.browser.network import Network
from anchor.browser.observation import MOST_CONTROLS, snapshot_of
from anchor.browser.probe import observing_script
from anchor.browser.waiting import QUIET_SECONDS
from anchor.writes.request import Sent

_POLL_SECONDS = 0.02
_PARTING_SECONDS = 2.0


class Listener:
    def __init__(self, page: Page, start: str) -> None:
        self.gestures: list[Gesture] = []
        self.notes: list[str] = []
        self._page, self._start, self._driver = page, start, SyncDriver(page)
        self._strangers = [other for other in page.context.pages if other is not page]
        self._channel = f"anchor{uuid.uuid4().hex}"
        self._writes: list[tuple[float, Exchange]] = []
        self._reads: list[float] = []
        self._clock_offset = math.inf
        self._numbered: dict[tuple[int, int], Gesture] = {}
        self._backdrops: dict[Frame, Message] = {}
        self._asked_for: dict[Page, str] = {}
        self._leaving: dict[Page, bool] = {}

    @property
    def pages(self) -> list[Page]:
        return [page for page in self._page.context.pages if page not in self._strangers and not page.is_closed()]

    @contextmanager
    def listening(self) -> Iterator[None]:
        context = self._page.context
        with ExitStack() as stack:
            network = Network(self._driver, self._page, lambda page: page not in self._strangers)
            stack.callback(lambda: complete(network.close()))
            network.gate = self
            complete(network.hold(everywhere=True))
            # With a listener that does not answer, Playwright leaves a dialog to the person.
            network.listen(context, "dialog", lambda _: None)
            network.listen(context, "request", self._on_request)
            network.listen(context, "page", self._on_page)
            self._watch(self._page, network)
            network.listen(context, "page", lambda page: self._watch(page, network))
            stack.callback(_dispose, context.expose_binding(self._channel, self._on_message))
            stack.callback(_dispose, context.add_init_script(self._script()))
            stack.callback(self._stop_frames)
            yield
            self._await_answers(network)
        self._attribute_requests()

    def marked(self, sent: Sent) -> Sent:
        return sent

    def seen(self, exchange: Exchange) -> None:
        self._writes.append((time.monotonic(), exchange))

    async def decide(self, exchange: Exchange) -> Passage:
        """A write is held only because that shows its whole body."""
        return "send"

    def pause(self, seconds: float = _POLL_SECONDS) -> None:
        complete(self._driver.sleep(seconds))

    def _script(self) -> str:
        parts = ("aim.js", "drops.js", "listen.js")
        own = "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in parts)
        settings = json.dumps({"channel": self._channel, "limit": MOST_CONTROLS})
        return f"((settings) => {{\n{observing_script()}\n{{\n{own}\n}}\n}})({settings})"

    def _watch(self, page: Page, network: Network) -> None:
        network.listen(page, "download", lambda _: self._on_download(page))
        network.listen(page, "close", lambda _: network.forget_closed_pages())

    def _await_answers(self, network: Network) -> None:
        deadline = time.monotonic() + ANSWER_SECONDS
        self.pause(QUIET_SECONDS)
        while self.pages and time.monotonic() < deadline:
            if not network.navigating and not any(exchange.pending for _, exchange in self._writes):
                break
            self.pause()
        self.pause(QUIET_SECONDS)

    def _stop_frames(self) -> None:
        for frame in [frame for page in self.pages for frame in page.frames if frame.url]:
            with suppress(Error, TimeoutError):
                stop = f"window.{self._channel}Stop?.()"
                complete(self._driver.call(frame, "evaluate", stop, seconds=_PARTING_SECONDS))
        self.pause()

    def _on_request(self, request: Request) -> None:
        if request.resource_type in ("xhr", "fetch") and request.method == "GET":
            self._reads.append(time.monotonic())
        with suppress(Error):  # A pop-up's first request has no frame.
            if request.is_navigation_request() and not (request.redirected_from or request.frame.parent_frame):
                self._asked_for[request.frame.page] = request.url

    def _on_page(self, page: Page) -> None:
        if page.url.startswith(("chrome:", "edge:")):
            self._leaving[page] = False  # The person opened it, and will give it an address.
        elif self.gestures:
            self.gestures[-1].effect = evolve(self.gestures[-1].effect, opens_tab=True)

    def _on_download(self, page: Page) -> None:
        self._leaving[page] = False
        if self.gestures and self.gestures[-1].action == "click":
            self.gestures[-1].action = "download"

    def _on_message(self, source: dict[str, Any], text: str) -> None:
        if source["page"] in self._strangers:
            return
        message = json.loads(text)
        # The browser's clock may be another machine's. The fastest message so far gives the difference.
        self._clock_offset = min(self._clock_offset, time.monotonic() - message["now"] / 1000)
        message["began"] = message["at"] / 1000 + self._clock_offset
        kind, page, frame = message["kind"], source["page"], source["frame"]
        if kind == "gesture":
            self._add_gesture(frame, message)
        elif kind == "backdrop":
            self._add_backdrop(frame, message)
        elif kind == "leaving":
            self._leaving[page] = not message["is_same_document"]
        elif kind in ("arrived", "went"):
            self._arrive(page, message)
        elif kind in ("unsupported", "fault"):
            self._note(f"{message['text']} could not be recorded")
        elif self.gestures:
            amend(self._numbered.get((message["document"], message["gesture"])), self.gestures, message)

    def _note(self, text: str) -> None:
        note = f"after this step, {text}" if self.gestures else text
        (self.gestures[-1].notes if self.gestures else self.notes).append(note)

    def _add_gesture(self, frame: Frame, message: Message) -> None:
        others = [
            (backdrop["document"], backdrop["seen"])
            for other, backdrop in self._backdrops.items()
            if other is not frame and other.page is frame.page and backdrop["seen"] and not other.is_detached()
        ]
        look = self._look(message["document"], message["look"], others)
        if look is None:
            self._note(f"a {message['action']} on a control that could not be described was not recorded")
            return
        gesture = Gesture(action=message["action"], began=message["began"], url=message["url"], look=look)
        gesture.modifiers = tuple(message.get("modifiers", ()))
        if value := message.get("key") or message.get("onto"):
            gesture.values = (value,)
        if "state" in message:
            take_choice(gesture, message)
        self._numbered[message["document"], message["gesture"]] = gesture
        self.gestures.append(gesture)

    def _look(self, document: int, look: Message, others: list[tuple[int, Message]]) -> Look | None:
        if "controls" not in look["seen"]:
            return None
        frames = [(document, look["seen"]), *(other for other in others if "controls" in other[1])]
        snapshot = snapshot_of(frames, self._start)
        control = next((each for each in snapshot.controls if each.key == (document, look["node"])), None)
        if control is None:
            return None
        return Look(
            control=control,
            snapshot=snapshot,
            selector=look["selector"],
            selector_in_row=look["selector_in_row"],
            origin=look["origin"],
            row_texts=tuple(look["row_texts"]),
            section_texts=tuple(look["section_texts"]),
            in_row=look["in_row"],
            is_leaf=look["is_leaf"],
            answers=look["answers"],
        )

    def _add_backdrop(self, frame: Frame, message: Message) -> None:
        self._backdrops[frame] = message
        last = self.gestures[-1] if self.gestures else None
        if last and last.look and last.look.control.frame != message["document"]:
            last.restyled |= message["began"] - last.began < CAUSE_SECONDS

    def _arrive(self, page: Page, message: Message) -> None:
        if not message["url"].startswith(("http", "file")):
            return
        # A tab's first document is the start address, or was opened by a gesture.
        follows = message["kind"] == "arrived" and (self._leaving.get(page, True) or message["by_link"])
        if not follows:
            address = self._asked_for.get(page, message["url"]) if message["kind"] == "arrived" else message["url"]
            self.gestures.append(Gesture(action="goto", began=message["began"], values=(str(address),)))
        elif self.gestures and page in self._leaving:
            self.gestures[-1].effect = evolve(self.gestures[-1].effect, navigates=True, changes_content=True)
        self._leaving[page] = False

    def _attribute_requests(self) -> None:
        """By time, not by arrival: a request can overtake the report of the gesture that sent it."""

        def cause(moment: float) -> Gesture | None:
            return next((gesture for gesture in reversed(self.gestures) if gesture.began <= moment), None)

        for moment, exchange in self._writes:
            if exchange.pending:
                exchange.is_being_read, exchange.lost = False, "the recording ended"
            if gesture := cause(moment):
                gesture.writes.append(exchange)
        for moment in self._reads:
            if (gesture := cause(moment)) and moment - gesture.began < CAUSE_SECONDS:
                gesture.effect = evolve(gesture.effect, reads=True)


def _dispose(registration: Any) -> None:
    with suppress(Error):
        registration.close()
