"""Takes a recording through the engine's own bookkeeping, with no browser, so that it learns what a run would."""

from __future__ import annotations

from attrs import evolve

from anchor.authoring.placeholders import Values
from anchor.authoring.recorder.describing import as_observed_for, descriptions
from anchor.authoring.recorder.gestures import Gesture, Look
from anchor.automation.lock import Lock, StepKeys
from anchor.automation.steps import Step
from anchor.browser.widgets.reading import Entry
from anchor.core.redaction import Redactor
from anchor.engine.bind import bind, using
from anchor.engine.learning import Lesson
from anchor.engine.looking import wanted_by
from anchor.engine.options import Options
from anchor.engine.permit import permit_for
from anchor.engine.state import Bound, Progress, Record
from anchor.grounding.control import Control
from anchor.grounding.exact import ground_exactly
from anchor.grounding.memory import remember
from anchor.grounding.outcome import Choice
from anchor.verdict.evidence import Evidence
from anchor.verdict.roles import with_final_roles
from anchor.writes import ledger
from anchor.writes.policy import Permit, filed

_ENTERS = ("fill", "select", "check", "uncheck", "upload")


class Playback:
    """Call `add` for each gesture, and then `lock`."""

    def __init__(self, start: str, values: Values) -> None:
        self._start, self._values, self._keys = start, values, StepKeys()
        self._redactor = Redactor(values.params[name] for name in values.secrets)
        self._writes: list[ledger.Entry] = []
        run = Progress(params=values.params, secrets=frozenset(values.secrets))
        self._run = using(run, Step(action="goto", value=values.address(start)))

    def add(self, gesture: Gesture) -> Step:
        """Describe the gesture, and give the step as it is to be written."""
        look, plain = gesture.look, _plain_step(gesture)
        if look is not None and not (gesture.action == "press" and look.control.role == "text"):
            record = self._described(plain, gesture, look)
        else:
            record = Record(bound=self._bound(plain, self._values.step(plain)), status="done")
        bound = evolve(record.bound, key=self._keys.next(record.bound.written))
        run, entry = using(self._run, bound.written), None
        if look is not None and gesture.action in _ENTERS:
            control = record.choice.control if record.choice else look.control
            sent = (control.value or "on",) if gesture.action == "check" else gesture.sent
            entry = Entry(control, ", ".join(gesture.values), sent, gesture.options)
        seen = look.answers["surroundings"] if look and gesture.action != "fill" else {}
        for password in seen.get("passwords", ()):
            self._redactor.add(password)
        choice = record.choice or (Choice(control=look.control) if look else None)
        permit = permit_for(bound, run, choice, seen, entry.sent if entry else None, self._start)
        is_done = all(each.state == "accepted" for each in self._file(gesture, permit)) and not gesture.was_refused
        if not is_done:
            what = "was refused" if gesture.was_refused else "got no answer"
            gesture.notes.append(f"what this step sent {what}, so nothing was learned from it")
        effect = None if gesture.action in ("fill", "goto", "download", "hover", "drag") else gesture.effect
        record = evolve(record, bound=bound, status="done" if is_done else "failed", entry=entry, effect=effect)
        is_submitted = gesture.action not in _ENTERS and (gesture.work or gesture.effect.navigates)
        self._run = evolve(
            run,
            steps=(*run.steps, record),
            pending=(*run.pending, record) if entry else () if is_submitted else run.pending,
            entered=permit.around.entered,
            row=permit.around.row,
            row_only=permit.around.row_only,
        )
        return bound.written

    def lock(self) -> Lock:
        """A recording does not see all that a run does, so the first verified run adds the rest."""
        lock = {}
        for record in (each for each in self._run.steps if each.status == "done"):
            writes = [each for each in self._writes if each.step == record.bound.number]
            lock[record.bound.key] = evolve(
                Lesson(self._run, record, writes, self._redactor).learned(), is_partial=True
            )
        return lock

    def _file(self, gesture: Gesture, permit: Permit) -> list[ledger.Entry]:
        """Add the gesture's writes to the ledger, and give those that do its work."""
        own: list[ledger.Entry] = []
        for exchange in gesture.writes:
            entry = filed(len(self._writes) + len(own), exchange.sent, permit, [*self._writes, *own])
            own.append(evolve(entry, reply=exchange.reply, lost=exchange.lost))
        commits = gesture.action in ("click", "press")
        evidence = Evidence(
            step=permit.step, action=gesture.action, commits=commits, needs_effect=commits, writes=tuple(own)
        )
        own = with_final_roles(evidence, is_thanked=False)
        self._writes += own
        return [each for each in own if each.role == "work" and not each.is_repeated]

    def _bound(self, plain: Step, written: Step) -> Bound:
        if plain.action == "goto":
            return Bound(number=len(self._run.steps) + 1, key="", written=written, step=plain)
        return bind(written, "", None, self._run)

    def _described(self, plain: Step, gesture: Gesture, look: Look) -> Record:
        """The first description that picks the control, both with no lock and with the one that it would get."""
        value = self._values.step(evolve(plain, target=look.control.label), is_password=gesture.is_password).value
        fallback = None
        for step in descriptions(plain, look, self._values):
            if step.selector and fallback:
                break
            bound = self._bound(step, evolve(self._values.step(evolve(step, value=None)), value=value))
            snapshot, wanted = as_observed_for(step, look), wanted_by(bound, self._run, Options())
            record = Record(bound=bound, status="done", snapshot=snapshot)
            choice = ground_exactly(wanted, snapshot)
            if not (isinstance(choice, Choice) and _does_the_same(choice.control, look.control, step)):
                continue
            memory = remember(snapshot, choice.control, choice.scope, list(choice.rivals))
            again = ground_exactly(evolve(wanted, memory=memory), snapshot)
            if isinstance(again, Choice) and _does_the_same(again.control, look.control, step):
                if not choice.doubtful:
                    return evolve(record, choice=choice)
                fallback = fallback or evolve(record, choice=choice)
        if fallback is None:
            gesture.notes.append("no description picks this control alone; correct the step before a run")
        return fallback or record


def _plain_step(gesture: Gesture) -> Step:
    values = gesture.values
    has_value = gesture.action in ("fill", "select", "upload", "press", "goto", "drag")
    return Step(
        action=gesture.action,
        value=(values if len(values) > 1 else "".join(values)) if has_value else None,
        modifiers=gesture.modifiers if gesture.action in ("click", "double_click", "right_click") else (),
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
