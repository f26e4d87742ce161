"""Takes a recording through the engine's own bookkeeping, with no browser, so that it learns what a run would."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any, cast

from attrs import evolve

from anchor.authoring.placeholders import Values
from anchor.authoring.recorder.describing import as_observed_for, descriptions
from anchor.authoring.recorder.gestures import Gesture, Look
from anchor.automation.lock import Lock, StepKeys
from anchor.automation.params import bind_step, placeholders, step_placeholders
from anchor.automation.steps import Step
from anchor.browser.tab import Tab
from anchor.browser.traffic import Traffic
from anchor.browser.widgets.reading import Entry
from anchor.core.redaction import Redactor
from anchor.engine import answers, entries
from anchor.engine.guard import Guard
from anchor.engine.learning import learned_from
from anchor.engine.looking import wanted_by
from anchor.engine.options import Options
from anchor.engine.state import Run, StepRun
from anchor.grounding.control import Control
from anchor.grounding.exact import ground_exactly
from anchor.grounding.memory import remember
from anchor.grounding.outcome import Choice

_ENTERS = ("fill", "select", "check", "uncheck", "upload")


class PlaybackTab(Tab):
    """Answers from what was recorded."""

    def __init__(self, start: str, frames: Sequence[tuple[int, Any]] = ()) -> None:
        self.start = start
        bodies = SimpleNamespace(keep=lambda: None)
        self.traffic = cast(Traffic, SimpleNamespace(hold=lambda: None, bodies=bodies, navigations=0))
        self.answers: dict[str, Any] = {}
        self._frames = frames

    def ask_frames(self, name: str, *args: Any) -> Iterator[tuple[Any, Any]]:
        return ((SimpleNamespace(serial=serial), copy.deepcopy(seen)) for serial, seen in self._frames)

    def on(self, node: tuple[int, int], name: str, *args: Any) -> Any:
        return self.answers[name]


class Playback:
    """Call `add` for each gesture, and then `lock`."""

    def __init__(self, start: str, values: Values) -> None:
        self._tab, self._values, self._keys = PlaybackTab(start), values, StepKeys()
        redactor, options = Redactor(values.params[name] for name in values.secrets), Options()
        self._run = Run(
            tab=self._tab,
            guard=Guard(self._tab.traffic, options, redactor),
            options=options,
            params=values.params,
            secrets=frozenset(values.secrets),
            redactor=redactor,
        )
        self._use_address(values.address(start))

    def add(self, gesture: Gesture) -> Step:
        """Describe the gesture, and give the step as it is to be written."""
        run, look = self._run, gesture.look
        plain = _plain_step(gesture)
        if look is not None and not (gesture.action == "press" and look.control.role == "text"):
            current = self._described(plain, gesture, look)
        else:
            current = self._prepare(plain, self._values.step(plain))
        current.key = self._keys.next(current.written)
        run.steps.append(current)
        if gesture.action == "goto":
            self._use_address(str(current.written.value))
        else:
            self._use([name for _, name in step_placeholders(current.written)])
        run.guard.begin(current.number, None, acts=gesture.action not in ("fill", "goto"))
        if look is not None:
            self._enter(current, gesture, look)
        for exchange in gesture.writes:
            self._tab.traffic.on_write(exchange)
        own = answers.own_writes(run, current, commits=gesture.action in ("click", "press"))
        if gesture.action not in ("fill", "goto", "download", "hover"):
            current.effect = gesture.effect
        if gesture.was_refused or any(each.fate[0] != "accepted" for each in own):
            what = "was refused" if gesture.was_refused else "got no answer"
            gesture.notes.append(f"what this step sent {what}, so nothing was learned from it")
        else:
            current.status = "done"
        return current.written

    def lock(self) -> Lock:
        return {each.key: learned_from(self._run, each, None) for each in self._run.steps if each.status == "done"}

    def _use(self, names: Sequence[str]) -> None:
        self._run.used_params |= {name: self._run.params[name] for name in names if name not in self._run.secrets}

    def _use_address(self, address: str) -> None:
        """The parameter that begins an address says where the application is, and not which record is meant."""
        self._use(placeholders(address)[address.startswith("{") :])

    def _prepare(self, plain: Step, written: Step) -> StepRun:
        run = self._run
        data = tuple(run.params[name] for key, name in step_placeholders(written) if key in ("target", "within"))
        bound = plain if plain.action == "goto" else bind_step(written, run.params)
        return StepRun(number=len(run.steps) + 1, key="", written=written, step=bound, learned=None, data=data)

    def _described(self, plain: Step, gesture: Gesture, look: Look) -> StepRun:
        """The first description that picks the control, both with no lock and with the one that it would get."""
        value = self._values.step(evolve(plain, target=look.control.label), is_password=gesture.is_password).value
        fallback = None
        for step in descriptions(plain, look, self._values):
            if step.selector and fallback:
                break
            current = self._prepare(step, evolve(self._values.step(evolve(step, value=None)), value=value))
            current.snapshot = snapshot = as_observed_for(step, look)
            choice = ground_exactly(wanted_by(self._run, current), snapshot)
            if not (isinstance(choice, Choice) and _does_the_same(choice.control, look.control, step)):
                continue
            memory = remember(snapshot, choice.control, choice.scope, list(choice.rivals))
            again = ground_exactly(evolve(wanted_by(self._run, current), memory=memory), snapshot)
            if isinstance(again, Choice) and _does_the_same(again.control, look.control, step):
                current.choice = choice
                if not choice.doubtful:
                    return current
                fallback = fallback or current
        if fallback is None:
            gesture.notes.append("no description picks this control alone; correct the step before a run")
        return fallback or current

    def _enter(self, current: StepRun, gesture: Gesture, look: Look) -> None:
        run, control = self._run, current.choice.control if current.choice else look.control
        self._tab.answers = look.answers
        if gesture.action in _ENTERS:
            sent = (control.value or "on",) if gesture.action == "check" else gesture.sent
            current.entry = Entry(control, ", ".join(gesture.values), sent, gesture.options)
            entries.add(run, current)
        if gesture.action != "fill":
            entries.survey(run, current, control)
        if gesture.action not in _ENTERS and (gesture.work or gesture.effect.navigates):
            run.pending = []


def _plain_step(gesture: Gesture) -> Step:
    values = gesture.values
    has_value = gesture.action in ("fill", "select", "upload", "press", "goto")
    return Step(
        action=gesture.action,
        value=(values if len(values) > 1 else "".join(values)) if has_value else None,
        dialog=None if gesture.dialog is None else "accept" if gesture.dialog else "dismiss",
    )


def _does_the_same(found: Control, used: Control, step: Step) -> bool:
    """The control itself, the same link again, or the same submit button above and below its form."""
    if found.key == used.key or (used.href.startswith("/") and found.href == used.href):
        return True
    if step.action == "hover" and used.record:
        return (found.frame, found.record) == (used.frame, used.record)
    purposes = {(c.frame, c.form_node, c.form, c.field, c.value, c.label, c.record, c.submit) for c in (found, used)}
    return used.submit and len(purposes) == 1
