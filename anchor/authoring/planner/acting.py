"""Has the engine make a move, and takes back the moves of a dead end."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import nullcontext, suppress
from urllib.parse import urljoin

from attrs import evolve, frozen
from playwright.sync_api import Error

from anchor.authoring.planner.proof import Trace, warns_of_more
from anchor.authoring.planner.state import Move, State
from anchor.authoring.planner.vetting import may_delete
from anchor.authoring.planner.view import View, observe
from anchor.authoring.planner.writing import in_words, step_for
from anchor.automation.lock import Effect, step_keys
from anchor.automation.params import bind_step
from anchor.automation.steps import Step
from anchor.browser import pointer
from anchor.browser.driver import complete
from anchor.browser.failures import Stale, Stop
from anchor.engine.actions.navigating import go_to
from anchor.engine.session import Session
from anchor.engine.state import Planned, Progress
from anchor.grounding.control import Control
from anchor.language.lexicon import identifier_words, mentions
from anchor.language.likeness import consequences
from anchor.verdict.evidence import PATIENCE_SECONDS
from anchor.writes.addresses import origin
from anchor.writes.request import Sent

Confirm = Callable[[str], bool]


class Withheld(Stop):
    """A move that was only to lead on tried to write."""

    def __init__(self, message: str, writes: list[Sent]) -> None:
        super().__init__("request_not_covered", message)
        self.writes = writes


class Leash:
    """What a move may send, beyond what the guard sees to. It is the run's `Bounds`."""

    def __init__(self) -> None:
        self.channels: set[Hashable] = set()
        """A page that its server draws tells it of every click. There a look may use that channel, and no other."""
        self.is_on = False
        self.lets_reads_go = True
        self.may_delete = True

    def check_step(self, step: Step, here: str) -> None:
        """Any step may be taken."""

    def objection(self, sent: Sent) -> str | None:
        deed = identifier_words(" ".join([sent.last_segment, *sent.operations]))
        if "delete" in consequences(deed) and not (self.may_delete or sent.tidies_up):
            return "it may delete something, and the request does not ask for that"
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
        self.view = View()
        self.may_reopen = True
        """False once something is in the page alone, and loading it anew would lose that."""
        self._leash = leash
        self._confirm = confirm

    @property
    def url(self) -> str:
        return str(self.session.tab.page.url)

    def seen(self, state: State, *, clicked: bool = False, late: bool = False) -> State:
        """The state with the page as it is now. With `late`, a late part of it is given its time first."""
        tab, rows = self.session.tab, state.names * (state.task.kind in ("read", "change", "go", "search"))
        if late:
            complete(tab.pause(PATIENCE_SECONDS))
        self.view = complete(observe(tab, list(state.mentions), rows, self.view, clicked=clicked))
        return evolve(state, view=self.view)

    def make(self, state: State, move: Move, *, again: bool = False) -> None:
        """Raise `Stop` unless the move was made. `again`: it was allowed before, and is made on the way back."""
        control, is_look = move.control, move.aim == "look"
        if control.type == "password" and move.action == "fill" and not state.request.is_secret(move.uses):
            raise Stop("action_error", f"{control} takes only a secret; put it in quotes, or write {{password}}")
        if is_look and control.href and self._leaves_the_site(control):
            raise Stop("target_not_found", f"{control} leads to another site")
        if (step := step_for(move, state.request, self.session)) is None:
            raise Stop("ambiguous_target", f"{control} cannot be told from its namesakes; name its row or section")
        self._leash.may_delete = may_delete(state) or move.aim != "send"
        is_leashed = is_look and move.only_shows and bool(self._leash.channels)
        if move.aim in ("look", "send") and not again and (not move.is_plain or (is_leashed and not control.href)):
            self._ask(step)
        if stop := self._look(state, step, move, is_leashed=is_leashed) if is_look else self._do(state, step, move):
            raise stop
        if is_look and move.action == "fill":
            typed = self.checkpoint()
            if self._look(state, evolve(step, action="press", value="Enter"), move, is_leashed=is_leashed):
                self.forget(typed)  # A list may filter as one types, and Enter then changes nothing.

    def _look(self, state: State, step: Step, move: Move, *, is_leashed: bool) -> Stop | None:
        guard, leash, number = self.session.guard, self._leash, len(self.steps) + 1
        leash.is_on, leash.lets_reads_go = is_leashed or move.is_a_try, not move.is_a_try
        with nullcontext() if is_leashed else guard.no_writes(number):
            stop = self._do(state, step, move)
        leash.is_on = False
        if held := [entry.sent for entry in guard.entries(number) if not entry.left and entry.role == "work"]:
            left = state.left(move.uses)
            unused = f" with {state.quoted(left)} unused" if left else ""
            raise Withheld(f"{move.control} would have written{unused}, so that was withheld", held)
        return stop

    def _do(self, state: State, step: Step, move: Move) -> Stop | None:
        session, before = self.session, self.checkpoint()
        if complete(session.take(Planned(step, step_keys([*self.steps, step])[-1]))):
            self.steps.append(step)
            return None
        stop = session.stop
        is_asked = stop and stop.code == "unexpected_dialog" and step.dialog is None and move.aim == "send"
        question = session.tab.dialogs[-1].text if is_asked and not move.is_plain else None
        if question is None or warns_of_more(state, question, move) or mentions(question, "widens"):
            return stop
        self.forget(before)
        return self._do(state, evolve(step, dialog="accept"), move)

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

    def value_of(self, field: Control) -> str:
        return str(complete(self.session.tab.on(field.key, "readValue"))["value"] or "")

    def trace(self) -> Trace:
        if not self.session.progress.steps:
            return Trace()
        record = self.session.progress.steps[-1]
        effect = record.effect or Effect()
        work = [each for each in self.session.guard.entries(record.bound.number) if each.left and each.role == "work"]
        return Trace(
            has_stored=bool(work or effect.storage),
            only_frames=not effect.storage
            and all(channel_of(each.sent) in ("socket", *self._leash.channels) for each in work),
            carried_values=any(each.sent.kind != "socket" and each.around.has_typed_value(each.sent) for each in work),
            is_thanked=effect.announces,
            question=record.open_question,
        )

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.url, tuple(self.steps), self.session.progress, len(self.session.tab.opened))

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
