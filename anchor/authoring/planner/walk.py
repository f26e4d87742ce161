"""The loop that observes, picks a step and has the engine carry it out, until the request is used up."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext

from attrs import evolve

from anchor.authoring.planner.adviser import Adviser
from anchor.authoring.planner.aftermath import dialog_opened, follow_up, still_open
from anchor.authoring.planner.coverage import HARMFUL, leftovers, pending_task, prohibitions, quoted
from anchor.authoring.planner.decide import Settled, next_move
from anchor.authoring.planner.request import Request
from anchor.authoring.planner.rows import mentions
from anchor.authoring.planner.sending import essential_fields
from anchor.authoring.planner.situation import Move, Situation, Stuck
from anchor.authoring.planner.writing import in_words, step_for
from anchor.automation.params import bind_step
from anchor.automation.steps import Step
from anchor.browser.driver import complete
from anchor.browser.failures import Stop
from anchor.engine.session import Session
from anchor.grounding.control import Snapshot
from anchor.language.likeness import consequences
from anchor.verdict.evidence import PATIENCE_SECONDS
from anchor.writes.ledger import Entry

MOST_STEPS = 60

Confirm = Callable[[str], bool]


class Walk:
    def __init__(self, request: Request, session: Session, adviser: Adviser, confirm: Confirm | None) -> None:
        self.steps: list[Step] = []
        self.situation = Situation(request=request, snapshot=Snapshot(()), task=0, used=prohibitions(request))
        self._request = request
        self._session = session
        self._adviser = adviser
        self._confirm = confirm
        self._mentions = mentions(request)

    def carry_out(self) -> None:
        """Raise `Stop` unless all of the request gets done."""
        self._observe()
        while (task := self._pending()) is not None:
            if task != self.situation.task:
                self.situation = evolve(self.situation, task=task, moves=(), touched=frozenset())
            decision = self._decide()
            if isinstance(decision, Settled):
                self.situation = evolve(self.situation, used=self.situation.used | decision.uses, moves=())
                continue
            move: Move | Stuck | None = decision
            while move is not None:
                if isinstance(move, Stuck):
                    raise Stop(move.code, move.reason)
                before = self.situation.snapshot
                self._make(move)
                is_last = self._pending() != task
                may_go_on = is_last and move.action == "click" and self._should_have_written(move)
                move = follow_up(self.situation, before) if may_go_on else None
        if not self.steps:
            raise Stop("request_not_covered", "the request asks for nothing to be done")

    def _pending(self) -> int | None:
        """A task lasts while words of it are unused, or a form that it filled in has not been dealt with."""
        situation = self.situation
        return situation.task if situation.open_form else pending_task(self._request, situation.used)

    def _decide(self) -> Move | Settled | Stuck:
        """Code goes first, and again once a late part of the page has had its time. Only then is a model asked."""
        decision = self._next(Adviser())
        if isinstance(decision, Stuck):
            complete(self._session.tab.pause(PATIENCE_SECONDS))
            self._observe()
            decision = self._next(self._adviser)
        return decision

    def _next(self, adviser: Adviser) -> Move | Settled | Stuck:
        decision = next_move(self.situation, adviser)
        if isinstance(decision, Stuck) and self.situation.dialog and not self.situation.moves:
            # What an earlier task brought up may be only a notice.
            return next_move(evolve(self.situation, dialog=()), adviser)
        return decision

    def _observe(self, *, after_click: bool = False) -> None:
        before, now = self.situation, complete(self._session.observe(self._mentions))
        opened = dialog_opened(before.snapshot, now) if after_click else ()
        self.situation = evolve(before, snapshot=now, dialog=opened or still_open(before.dialog, now))

    def _make(self, move: Move) -> None:
        situation, request = self.situation, self._request
        if len(self.steps) >= MOST_STEPS:
            raise Stop("request_not_covered", f"the request was not done after {MOST_STEPS} steps")
        if move.control.type == "password" and move.action == "fill" and not request.is_secret(move.uses):
            raise Stop("action_error", f"{move.control} takes only a secret; put it in quotes, or write {{password}}")
        step = step_for(move, request, self._session)
        if step is None and move.is_look:
            self.situation = evolve(situation, touched=situation.touched | {move.control.key})
            return
        if step is None:
            raise Stop("ambiguous_target", f"{move.control} cannot be told from its namesakes; name its row or section")
        sends = move.action in ("click", "press")
        if sends and not move.harmless:
            self._require_essentials(move)
            self._ask(self._described(step))
        left = leftovers(request, situation.used | move.uses, situation.task)
        # While part of the task is unused, a click is there to lead to it. A wizard's "Next" may save its page.
        only_leads_on = move.is_look or (sends and bool(left) and not move.harmless and not move.control.submit)
        with self._session.guard.no_writes(len(self._session.progress.steps) + 1) if only_leads_on else nullcontext():
            self._do(step, move)
        if only_leads_on and self._was_held_back():
            unused = f" with {quoted(request, left)} unused" if left else ""
            raise Stop("request_not_covered", f"{move.control} would have written{unused}, so that was withheld")
        self.situation = evolve(
            situation,
            used=situation.used | move.uses,
            moves=(*situation.moves, move),
            touched=situation.touched | {move.control.key},
        )
        self._observe(after_click=sends and not move.is_look)

    def _require_essentials(self, move: Move) -> None:
        fields = essential_fields(self.situation, move.control)
        if fields and not any(complete(self._session.tab.on(field.key, "readValue"))["value"] for field in fields):
            raise Stop("request_not_covered", f"the request gives nothing for {fields[0]}, so the form was not sent")

    def _do(self, step: Step, move: Move) -> None:
        session = self._session
        if complete(session.do(step)):
            self.steps.append(step)
            return
        assert session.stop is not None
        if session.stop.code == "unexpected_dialog" and step.dialog is None and not move.harmless:
            question = session.tab.dialogs[-1].text
            asked = self._request.tokens[self.situation.verb].sense.effects | consequences(move.control.label)
            if not consequences(question) & HARMFUL - asked:
                self._ask(f'accept "{question}"')
                session.progress = evolve(session.progress, steps=session.progress.steps[:-1])
                self._do(evolve(step, dialog="accept"), move)
                return
        raise session.stop

    def _ask(self, what: str) -> None:
        what = self._session.redactor.text(what)
        if self._confirm is None:
            raise Stop("not_confirmed", f"the next step, {what}, may change something; allow it with --yes")
        if not self._confirm(what):
            raise Stop("not_confirmed", f"the next step, {what}, was declined")

    def _described(self, step: Step) -> str:
        """The step, and what it would send."""
        params = self._session.progress.params
        entered = [each.bound.written for each in self._session.progress.pending]
        words = [in_words(bind_step(each, params)) for each in (step, *entered)]
        return words[0] + (f" (after: {'; '.join(words[1:])})" if entered else "")

    def _should_have_written(self, move: Move) -> bool:
        """Whether a click that was to do something, and not only to show something, sent nothing."""
        situation = self.situation
        only_shows = self._request.is_in(situation.verb, "going") or situation.verb_means("search", "filter")
        has_written = any(each.left and each.role == "work" for each in self._last_writes())
        return not (has_written or (move.harmless and only_shows))

    def _was_held_back(self) -> bool:
        return any(not each.left and each.role == "work" for each in self._last_writes())

    def _last_writes(self) -> list[Entry]:
        return self._session.guard.entries(len(self._session.progress.steps))
