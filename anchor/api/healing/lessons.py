"""Names each action in the lock, and turns a block that has ended well into lock entries."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count, takewhile
from pathlib import Path

from attrs import evolve, frozen

from anchor.api.healing.calls import Call
from anchor.api.healing.chains import escaped
from anchor.api.healing.review import Heal
from anchor.automation.lock import Learned, Lock, Repair, SavedRepair, StepKeys, update_lock
from anchor.automation.steps import Step
from anchor.core.redaction import Redactor
from anchor.engine.learning import MOST_REPAIRS, Lesson, upgraded
from anchor.engine.masking import Mask
from anchor.engine.state import Progress
from anchor.writes.ledger import Entry

_MOST_UNUSED = 200
"""Locators with made-up text in them are new on every run, and must not make the lock grow for ever."""


@frozen
class Name:
    template: str
    """The locator's code, which is what the lock calls a value that was entered through it."""
    kind: str
    round: int
    has_record: bool = False

    @property
    def key(self) -> str:
        return f"{self.kind} #{self.round}" if self.round > 1 else self.kind


def names_of(call: Call, rounds: Counter[str]) -> list[Name]:
    """As it is written; and then, if one text in it picks a record, for any record."""
    chain = call.chain
    names: list[Name] = []
    templates = [escaped(chain.code) if call.locator else "keyboard"]
    if len(chain.data) == 1 and chain.data[0] and chain.template != templates[0]:
        templates.append(chain.template)
    for template in templates:
        key = call.values[0] if call.action == "press" and call.values and len(call.values[0]) > 1 else None
        kind = StepKeys().peek(Step(action=call.action, target=template, value=key))
        rounds[kind] += 1
        names.append(Name(template, kind, rounds[kind], has_record=bool(names)))
    return names


class Lessons:
    def __init__(self, lock: Lock, redactor: Redactor) -> None:
        self.lock = lock
        self._redactor = redactor
        self._used: dict[str, int | None] = {}
        """The keys of this run's actions, each with the number of the step that it is to be learned from."""
        self._heals: dict[int, Heal] = {}
        self._states: dict[int, Progress] = {}
        self._times: dict[int, str] = {}

    def recall(self, names: Sequence[Name]) -> tuple[Name, Learned | None]:
        known = sorted((each for each in names if each.key in self.lock), key=lambda n: not self.lock[n.key].memory)
        return (known[0], upgraded(self.lock[known[0].key])) if known else (names[0], None)

    def earlier_round(self, names: Sequence[Name]) -> Learned | None:
        """A loop over records that is longer than the learned one is healed as its last learned round was."""
        name = names[-1]
        keys = (evolve(name, round=number).key for number in count(1))
        rounds = list(takewhile(self.lock.__contains__, keys)) if name.has_record else []
        return evolve(self.lock[rounds[-1]], repairs=()) if rounds else None

    def keep(self, key: str) -> None:
        self._used[key] = None

    def note_failure(self, key: str) -> None:
        """An action that fails in a block that ends well is meant to. Its empty entry keeps it from being healed."""
        self._used[key] = None

    def learn(self, key: str, number: int, heal: Heal | None = None) -> None:
        self._used[key] = number
        if heal is not None:
            self._heals[number], self._times[number] = heal, datetime.now(UTC).isoformat(timespec="milliseconds")

    def note_state(self, progress: Progress) -> None:
        """A parameter may have another value by the next step."""
        self._states[len(progress.steps)] = progress

    @property
    def heals(self) -> tuple[Heal, ...]:
        def redacted(heal: Heal) -> Heal:
            text = self._redactor.text
            is_clean = heal.edit is not None and text(heal.edit.new) == heal.edit.new
            return evolve(
                heal, old=text(heal.old), new=heal.new and text(heal.new), why=text(heal.why),
                edit=heal.edit if is_clean else None,
            )  # fmt: skip

        return tuple(map(redacted, self._heals.values()))

    def repairs(self) -> list[Repair]:
        """The heals that the lock does not have yet."""
        return [self._repair(heal) for heal in self.heals if heal.step in self._states and self._is_new(heal)]

    def _is_new(self, heal: Heal) -> bool:
        record = self._states[heal.step].steps[-1]
        old = record.bound.learned or Learned()
        if heal.new == heal.old:
            return old.opener is None
        return bool(record.choice and record.choice.repaired) or not any(each.replaced for each in old.repairs)

    def _repair(self, heal: Heal) -> Repair:
        after = heal.new or "another control"
        return Repair(
            step=heal.step,
            target=heal.place,
            before=heal.old,
            after=after,
            evidence=heal.why,
            when=self._times[heal.step],
        )

    def _lesson(self, number: int, run: Progress, writes: Sequence[Entry]) -> Learned:
        state = evolve(self._states[number], steps=run.steps)
        record = run.steps[number - 1]
        lesson = Lesson(state, record, [each for each in writes if each.step == number], self._redactor)
        learned, old = lesson.learned(), record.bound.learned or Learned()
        mask = Mask(state, record.bound, self._redactor)
        healed = [
            SavedRepair(
                evolve(each, before=mask(each.before), after=mask(each.after), evidence=mask(each.evidence)), old.memory
            )
            for each in self.repairs()
            if each.step == number
        ]
        drifted = [each for each in lesson.repairs() if each.replaced_writes is not None]
        return evolve(learned, repairs=(*old.repairs, *drifted, *healed)[-MOST_REPAIRS:])

    def save(self, path: Path, run: Progress, writes: Sequence[Entry], *, drops_unused: bool) -> None:
        learned = {key: self._lesson(n, run, writes) for key, n in self._used.items() if n in self._states and n}
        changed = {key: entry for key, entry in learned.items() if entry != self.lock.get(key)}

        def merge(saved: Lock) -> Lock:
            entries = dict.fromkeys(self._used, Learned()) | saved | changed
            unused = [] if drops_unused else [key for key in saved if key not in self._used][-_MOST_UNUSED:]
            order = self._used if drops_unused else dict.fromkeys([*saved, *self._used])
            return {key: entries[key] for key in order if key in self._used or key in unused}

        if list(merge(self.lock).items()) != list(self.lock.items()):
            update_lock(path, merge)
