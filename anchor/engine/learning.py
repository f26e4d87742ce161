"""Turns a verified run into lock entries."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime

from attrs import evolve, frozen

from anchor.automation.lock import Effect, Learned, Repair, SavedRepair
from anchor.automation.params import placeholders
from anchor.core.redaction import Redactor
from anchor.engine.masking import Mask, masked_path, masked_shape, without_fellows
from anchor.engine.state import Progress, Record
from anchor.grounding.memory import namesakes_of, remember, reworded
from anchor.language.likeness import consequences
from anchor.writes.compare import UNKNOWN_DEED, with_varying_ids
from anchor.writes.ledger import Entry
from anchor.writes.outline import answer_of, widened
from anchor.writes.shape import Shape, Slot

MOST_REPAIRS = 10
MOST_OPTIONAL_WRITES = 12
"""A page whose side requests never look the same twice must not make the lock grow with every run."""
_MOST_POLLS = 8


def upgraded(learned: Learned) -> Learned:
    """An entry of format 1 knows nothing of a deed in a header, and takes the number of a JSON-RPC call for an id."""

    def upgrade(shape: Shape) -> Shape:
        if shape.fields is None:
            return shape
        unknown = {UNKNOWN_DEED: Slot("optional")}
        known = {name: slot for name, slot in shape.fields.items() if name != "id" or "jsonrpc" not in shape.fields}
        return evolve(shape, fields=unknown | known)

    return evolve(learned, writes=tuple(map(upgrade, learned.writes))) if learned.is_partial else learned


@frozen
class Lesson:
    """What one step of a run teaches."""

    run: Progress
    record: Record
    writes: Sequence[Entry]
    """The step's own."""
    redactor: Redactor

    @property
    def _mask(self) -> Mask:
        return Mask(self.run, self.record.bound, self.redactor)

    @property
    def _work(self) -> list[Entry]:
        return [each for each in self.writes if each.role == "work" and each.left and not each.is_repeated]

    def repairs(self) -> list[SavedRepair]:
        """A target that was found again, and each write that has drifted."""
        bound, choice, old = self.record.bound, self.record.choice, self.record.bound.learned or Learned()

        def repair(before: object, after: str, evidence: str) -> Repair:
            when = datetime.now(UTC).isoformat(timespec="milliseconds")
            return Repair(
                step=bound.at.number,
                target=bound.reference,
                before=str(before),
                after=after,
                evidence=evidence,
                when=when,
            )

        repairs = []
        if choice is not None and choice.repaired:
            before = old.memory.target if old.memory else f'"{bound.reference}"'
            repairs.append(
                SavedRepair(repair(before, self._mask(str(choice.control)), ", ".join(choice.evidence)), old.memory)
            )
        if (now := self.record.destination) and now.name not in ("", old.destination and old.destination.name):
            repairs.append(SavedRepair(repair(f'"{bound.written.value}"', f'"{self._mask(now.name)}"', "elimination")))
        for each in self._work:
            if each.has_drifted and each.sent.kind != "socket":
                after = str(masked_shape(self.redactor, each.shape))
                repairs.append(SavedRepair(repair(each.matched, after, "the same intent"), replaced_writes=old.writes))
        return repairs

    def learned(self) -> Learned:
        record, before = self.record, self.record.bound.learned
        old = before or Learned()
        if record.status == "skipped":
            return old
        memory, choice = old.memory, record.choice
        if choice and record.snapshot and (old.memory is None or choice.doubtful) and not choice.is_in_place:
            memory = reworded(remember(record.snapshot, choice.control, choice.scope, list(choice.rivals)), self._mask)
            memory = without_fellows(memory, record.bound.written)
        is_unchanged = before is not None and record.was_needless
        effect = old.effect if is_unchanged else self._effect(old)
        following = next((each for each in self.run.steps if each.bound.number == record.bound.number + 1), None)
        only_navigates = effect is not None and effect.navigates and not self._work
        slow_writes = {each.sent.path for each in self.writes if each.role == "work"}
        return evolve(
            old,
            memory=memory,
            repairs=(*old.repairs, *self.repairs())[-MOST_REPAIRS:],
            effect=effect,
            writes=old.writes if is_unchanged else self._writes(old),
            options=_options(record) or old.options,
            opener=record.opener or old.opener,
            only_opens=self._only_opens(following) if before is None else old.only_opens,
            late=record.late or old.late,
            extracted=record.extracted or old.extracted,
            destination=record.destination or old.destination,
            place=record.place or old.place,
            leads_to=((following and following.place) or old.leads_to) if only_navigates else None,
            polls=tuple(masked_path(self.run, self.redactor, p) for p in record.polls if p not in slow_writes)[
                :_MOST_POLLS
            ],
            is_partial=old.is_partial and is_unchanged,
        )

    def _effect(self, before: Learned) -> Effect | None:
        old, new = before.effect, self.record.effect
        if new is None or self.record.bound.step.action == "hover":
            return old
        if self.record.bound.step.action not in ("click", "double_click", "right_click", "press"):
            # What choosing an option shows depends on the option.
            new = Effect(navigates=new.navigates, reads=new.reads)
        if self._stores_in_passing():
            new = evolve(new, storage=(), edits=())
        mask = self._mask if new.storage else str
        storage = tuple(key for key in new.storage if mask(key) == key)
        if old is None:
            return evolve(new, storage=storage, edits=tuple(each for each in new.edits if mask(each) == each))
        # Only what follows every time can be required, and whatever a verified run has shown is no cause for worry.
        kinds = ("navigates", "opens_tab", "changes_content", "reads", "announces")
        return evolve(
            old,
            **{kind: getattr(old, kind) and getattr(new, kind) for kind in kinds},
            storage=tuple(key for key in old.storage if key in storage) or old.storage * new.navigates,
            warnings=tuple(sorted({*old.warnings, *new.warnings * before.is_partial})),
            asks=old.asks or new.asks,
            keeps_form=old.keeps_form or new.keeps_form,
        )

    def _stores_in_passing(self) -> bool:
        """A token, the open tab or a cache, where the work is done by a request or the step only leads on."""
        control, effect = self.record.choice and self.record.choice.control, self.record.effect
        if self._work or not (control and effect):
            return bool(self._work)
        may_commit = control.submit or consequences(control.label) or self.record.bound.step.action == "press"
        return not may_commit and (effect.navigates or self.record.bound.number < self.run.written_at)

    def _writes(self, old: Learned) -> tuple[Shape, ...]:
        optional = {outline_of(shape): shape for shape in old.writes if shape.optional}
        for each in self.writes:
            is_worth_keeping = each.role in ("companion", "draft") or (each.role == "background" and each.by_action)
            is_known = each.matched is not None and not each.has_drifted
            if each.left and is_worth_keeping and not is_known and len(optional) < MOST_OPTIONAL_WRITES:
                # What telemetry reports differs every time, so only its address is kept.
                shape = evolve(each.shape, fields=None) if each.role == "background" else each.shape
                shape = evolve(masked_shape(self.redactor, shape), optional=True)
                earlier = optional.get(outline_of(shape))
                optional[outline_of(shape)] = with_varying_ids(earlier, shape) if earlier else shape
        return (*(self._required(each, old) for each in self._work), *sorted(optional.values(), key=str))

    def _required(self, entry: Entry, old: Learned) -> Shape:
        answer = answer_of(entry.reply, entry.around.start, entry.around.data) if entry.reply else None
        if answer and answer.redirect:
            answer = evolve(answer, redirect=masked_path(self.run, self.redactor, answer.redirect))
        matched = entry.matched
        if matched and matched.answer and answer:
            known = matched.answer
            is_as_known = (known.status, known.confirms) == (answer.status, answer.confirms) and known.marks is not None
            answer = (
                evolve(known, marks=widened(known, answer).marks)
                if is_as_known and answer.marks is not None
                else known
                if is_as_known
                else answer
            )
        if matched and not (entry.approved or entry.has_drifted or old.is_partial):
            return evolve(matched, answer=answer)
        shape = evolve(masked_shape(self.redactor, entry.shape), answer=answer)
        earlier = next((s for s in old.writes if not s.optional and outline_of(s)[:2] == outline_of(shape)[:2]), None)
        return with_varying_ids(earlier, shape) if earlier else shape

    def _only_opens(self, following: Record | None) -> bool:
        record = self.record
        effect, choice, ahead = record.effect, record.choice, following and following.choice
        if not (ahead and choice and record.snapshot and record.bound.step.action in ("click", "hover")):
            return False
        # "Add line" is not needless when the line before it is in reach.
        if following and following.bound.step.nth:
            return False
        if (effect and (effect.navigates or effect.storage)) or choice.control.submit or self._work:
            return False
        return not namesakes_of(ahead.control, record.snapshot.controls)


def lesson_of(run: Progress, record: Record, writes: Sequence[Entry], redactor: Redactor) -> Lesson:
    """A step in a loop is seen with the values of its own round."""
    if record.bound.in_loop:
        params, used = record.values
        run = evolve(run, params={**run.params, **params}, used_params={**run.used_params, **used})
    return Lesson(run, record, writes, redactor)


def outline_of(shape: Shape) -> tuple[object, ...]:
    path = tuple(part if isinstance(part, str) else part.kind for part in shape.path)
    return shape.method, path, tuple(shape.fields or ())


def _options(record: Record) -> dict[str, str] | None:
    """A number behind an option is a record's id, which another database gives to another record."""
    written = record.bound.written.value
    labels = written if isinstance(written, tuple) else (written,)
    options = record.entry.options if record.entry else {}
    literal = {label: options.get(label, "") for label in labels if label and not placeholders(label)}
    return {label: value for label, value in literal.items() if _is_in_words(value)} or None


def _is_in_words(value: str) -> bool:
    return any(map(str.isalpha, value)) and not any(map(str.isdigit, value))
