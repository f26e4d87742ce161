"""Has the engine make a move, and takes back the moves of a dead end."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import nullcontext, suppress
from urllib.parse import urljoin

from attrs import evolve, frozen
from playwright.sync_api import Error

from anchor.authoring.planner.state import Move, State
from anchor.authoring.planner.vetting import HARMFUL
from anchor.authoring.planner.writing import in_words, step_for
from anchor.automation.lock import step_keys
from anchor.automation.params import bind_step
from anchor.automation.steps import Step
from anchor.browser import pointer
from anchor.browser.driver import complete
from anchor.browser.failures import Stale, Stop
from anchor.engine.actions.navigating import go_to
from anchor.engine.session import Session
from anchor.engine.state import Planned, Progress
from anchor.grounding.control import Control
from anchor.language.likeness import consequences
from anchor.writes.addresses import origin
from anchor.writes.ledger import Entry
from anchor.writes.request import Sent

Confirm = Callable[[str], bool]


class Withheld(Stop):
    """A move that was only to lead on tried to write."""

    def __init__(self, message: str, writes: list[Sent]) -> None:
        super().__init__("request_not_covered", message)
        self.writes = writes


class Leash:
    """Some pages are drawn by their server, and tell it of every click. There a look may use that channel, and no other."""

    def __init__(self) -> None:
        self.channels: set[Hashable] = set()
        self.is_on = False
        self.lets_reads_go = True

    def check_step(self, step: Step, here: str) -> None:
        """Any step may be taken."""

    def objection(self, sent: Sent) -> str | None:
        is_free = (
            not self.is_on or channel_of(sent) in self.channels or (sent.sounds_like_a_read and self.lets_reads_go)
        )
        return None if is_free else "a click made to look around may not write"


def channel_of(sent: Sent) -> Hashable:
    return "socket" if sent.kind == "socket" else (sent.method, sent.path, tuple(sent.operations))


@frozen
class Checkpoint:
    url: str
    steps: tuple[Step, ...]
    progress: Progress
    tabs: int


class Actor:
    def __init__(self, session: Session, leash: Leash, confirm: Confirm | None) -> None:
        self.steps: list[Step] = []
        self.session = session
        self._leash = leash
        self._confirm = confirm

    def make(self, state: State, move: Move, *, again: bool = False) -> None:
        """Raise `Stop` unless the move was made. `again`: it was allowed before, and is made on the way back."""
        if move.control.type == "password" and move.action == "fill" and not state.request.is_secret(move.uses):
            raise Stop("action_error", f"{move.control} takes only a secret; put it in quotes, or write {{password}}")
        if move.aim == "look" and move.control.href and self._leaves_the_site(move.control):
            raise Stop("target_not_found", f"{move.control} leads to another site")
        step = step_for(move, state.request, self.session)
        if step is None:
            raise Stop("ambiguous_target", f"{move.control} cannot be told from its namesakes; name its row or section")
        is_leashed = move.aim == "look" and move.only_shows and bool(self._leash.channels)
        if move.aim in ("look", "send") and not again and (not move.is_plain or (is_leashed and not move.control.href)):
            self._ask(step)
        for each in [step, evolve(step, action="press", value="Enter")][
            : 1 + (move.aim == "look" and move.action == "fill")
        ]:
            number = len(self.steps) + 1
            self._leash.is_on, self._leash.lets_reads_go = (
                is_leashed or (move.aim == "look" and move.is_a_try),
                not move.is_a_try,
            )
            with self.session.guard.no_writes(number) if move.aim == "look" and not is_leashed else nullcontext():
                stop = self._do(state, each, move)
            self._leash.is_on = False
            held = [
                entry.sent for entry in self.session.guard.entries(number) if not entry.left and entry.role == "work"
            ]
            if held and move.aim == "look":
                raise Withheld(
                    f"{move.control} would have written, with part of the request unused, so that was withheld", held
                )
            # A list may filter as one types, and Enter then changes nothing.
            if stop and each is not step:
                self.forget(
                    evolve(
                        self.checkpoint(),
                        progress=evolve(self.session.progress, steps=self.session.progress.steps[:-1]),
                    )
                )
            elif stop:
                raise stop

    def _do(self, state: State, step: Step, move: Move) -> Stop | None:
        session, before = self.session, self.checkpoint()
        if complete(session.take(Planned(step, step_keys([*self.steps, step])[-1]))):
            self.steps.append(step)
            return None
        stop = session.stop
        if (
            stop
            and stop.code == "unexpected_dialog"
            and step.dialog is None
            and move.aim == "send"
            and not move.is_plain
        ):
            if not warns_of_more(state, session.tab.dialogs[-1].text, move):
                self.forget(before)
                return self._do(state, evolve(step, dialog="accept"), move)
        return stop

    def _leaves_the_site(self, link: Control) -> bool:
        tab = self.session.tab
        address = complete(tab.on(link.key, "readElement", {"attribute": "href"}))["value"] or ""
        return origin(urljoin(tab.page.url, address)) != origin(tab.page.url)

    def _ask(self, step: Step) -> None:
        progress = self.session.progress
        words = [
            in_words(bind_step(each, progress.params)) for each in (step, *(e.bound.written for e in progress.pending))
        ]
        what = self.session.redactor.text(words[0] + (f" (after: {'; '.join(words[1:])})" if words[1:] else ""))
        if self._confirm is None:
            raise Stop("not_confirmed", f"the next step, {what}, may change something; allow it with --yes")
        if not self._confirm(what):
            raise Stop("not_confirmed", f"the next step, {what}, was declined")

    def written(self, number: int | None = None) -> list[Entry]:
        """The writes that a step, by default the last, has sent as its work."""
        return [
            each for each in self.session.guard.entries(number or len(self.steps)) if each.left and each.role == "work"
        ]

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            self.session.tab.page.url, tuple(self.steps), self.session.progress, len(self.session.tab.opened)
        )

    def forget(self, checkpoint: Checkpoint) -> None:
        """Drop the later steps from the automation and its lock."""
        self.steps[:] = checkpoint.steps
        self.session.progress, self.session.stop = checkpoint.progress, None
        self.session.guard.disown(len(self.steps))

    def close_tabs(self, checkpoint: Checkpoint) -> None:
        for page in self.session.tab.opened[checkpoint.tabs :]:
            complete(self.session.tab.call(page, "close"))

    def escape(self) -> None:
        with self.session.guard.no_writes(0) if not self._leash.channels else nullcontext():
            complete(pointer.press(self.session.tab, "Escape"))
            complete(self.session.tab.settle())

    def close_list(self, control: Control) -> None:
        """Escape closes the dialog too, unless a list is open in it."""
        with suppress(Stale):
            if complete(self.session.tab.on(control.key, "listChoices")) or not control.dialog:
                self.escape()
            complete(self.session.tab.ask("blur"))

    def go_back(self) -> None:
        tab = self.session.tab
        with suppress(Error, TimeoutError):
            complete(tab.call(tab.page, "go_back", wait_until="commit", timeout=tab.timeout * 1000))
            tab.mark_action()

    def reopen(self, url: str) -> None:
        tab = self.session.tab
        self.session.guard.step_back()
        if "#" in url:
            complete(go_to(tab, "about:blank"))  # Otherwise only the fragment would change.
        complete(go_to(tab, url))

    def opens_channel(self, withheld: Withheld) -> bool:
        """Whether those writes are how the page draws itself: frames, or calls that it also makes as it loads."""
        own = {channel_of(each.sent) for each in self.session.guard.entries() if not each.by_action and each.left}
        used = {channel_of(sent) for sent in withheld.writes}
        is_new = bool(used - self._leash.channels) and used <= {"socket", *own}
        self._leash.channels |= used if is_new else set()
        return is_new


def warns_of_more(state: State, question: str, move: Move) -> bool:
    """Whether a question speaks of a harm that the request has not asked for."""
    asked = state.request.tokens[state.task.verb].sense.effects | consequences(move.control.label)
    buttons = [each.label for each in state.view.controls if each.role in ("button", "link") and not each.covered]
    for said in (*map(state.request.text, state.request.literals(state.task.words)), *buttons):
        question = question.casefold().replace(said.casefold(), "")
    return bool(consequences(question) & HARMFUL - asked)
