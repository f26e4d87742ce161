"""Turns a verified run into lock entries, and lock entries back into what a step needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime

from attrs import evolve

from anchor.automation.lock import Effect, Learned, Repair, SavedRepair
from anchor.automation.params import fill_in, placeholders
from anchor.engine.masking import Mask, masked_path, masked_shape
from anchor.engine.state import Run, StepRun
from anchor.engine.watched import Watched
from anchor.grounding.memory import Memory, namesakes_of, remember, reworded
from anchor.writes.answer import answer_of
from anchor.writes.compare import with_varying_ids
from anchor.writes.shape import Shape

MOST_REPAIRS = 10
MOST_OPTIONAL_WRITES = 12
"""A page whose side requests never look the same twice must not make the lock grow with every run."""


def recall(learned: Learned | None, params: Mapping[str, str]) -> Memory | None:
    if learned is None or learned.memory is None:
        return None
    values = defaultdict(str, params)

    def fill(text: str) -> str:
        if "{" not in text and "}" not in text:
            return text
        return fill_in(text, {name: values[name] for name in placeholders(text)})

    return reworded(learned.memory, fill)


def repair_of(run: Run, current: StepRun) -> Repair | None:
    choice = current.choice
    if choice is None or not choice.repaired:
        return None
    mask = Mask(run, current)
    before = current.learned.memory.target if current.learned and current.learned.memory else None
    return Repair(
        step=current.number,
        target=current.reference,
        before=str(before or f'"{current.reference}"'),
        after=mask(str(choice.control)),
        evidence=", ".join(choice.evidence),
        when=datetime.now(UTC).isoformat(timespec="milliseconds"),
    )


def learned_from(run: Run, current: StepRun, before: Learned | None) -> Learned:
    old = before or Learned()
    if current.status == "skipped":
        return old
    memory, repairs = old.memory, old.repairs
    choice = current.choice
    if choice and current.snapshot and (old.memory is None or choice.doubtful):
        memory = remember(current.snapshot, choice.control, choice.scope, list(choice.rivals))
        memory = reworded(memory, Mask(run, current))
    if repair := repair_of(run, current):
        repairs = (*repairs, SavedRepair(repair, old.memory))[-MOST_REPAIRS:]
    unchanged_action = before is not None and current.was_needless
    return evolve(
        old,
        memory=memory,
        repairs=repairs,
        effect=old.effect if unchanged_action else _effect(run, current, old.effect),
        writes=old.writes if unchanged_action else _writes(run, current, old.writes),
        options=_options(current) or old.options,
        opener=current.opener or old.opener,
        only_opens=_only_opens(run, current) if before is None else old.only_opens,
        late=current.late or old.late,
        extracted=current.extracted or old.extracted,
    )


def _effect(run: Run, current: StepRun, old: Effect | None) -> Effect | None:
    new = current.effect
    if new is None:
        return old
    if current.step.action not in ("click", "double_click", "press"):
        # What choosing an option shows depends on the option.
        new = Effect(navigates=new.navigates, reads=new.reads)
    storage = tuple(key for key in new.storage if Mask(run, current)(key) == key)
    if old is None:
        return evolve(new, storage=storage, edits=tuple(each for each in new.edits if Mask(run, current)(each) == each))
    # Only what follows every time can be required.
    kept = {
        kind: getattr(old, kind) and getattr(new, kind)
        for kind in ("navigates", "opens_tab", "changes_content", "reads", "announces")
    }
    return evolve(
        old, **kept, storage=tuple(key for key in old.storage if key in storage) or old.storage * new.navigates
    )


def _writes(run: Run, current: StepRun, old: tuple[Shape, ...]) -> tuple[Shape, ...]:
    required: list[Shape] = []
    optional = {_outline(shape): shape for shape in old if shape.optional}
    for each in run.guard.of_step(current.number):
        if not each.left or (each.matched and each.matched.optional):
            continue
        if not each.incidental:
            required.append(_required_shape(run, each, old))
        elif len(optional) < MOST_OPTIONAL_WRITES:
            # What telemetry reports differs every time, so only its address is kept.
            shape = evolve(each.shape, fields=None) if each.is_telemetry else each.shape
            shape = evolve(masked_shape(run, shape), optional=True)
            earlier = optional.get(_outline(shape))
            optional[_outline(shape)] = with_varying_ids(earlier, shape) if earlier else shape
    return (*required, *sorted(optional.values(), key=str))


def _outline(shape: Shape) -> tuple[object, ...]:
    path = tuple(part if isinstance(part, str) else part.kind for part in shape.path)
    return shape.method, path, tuple(shape.fields or ())


def _required_shape(run: Run, each: Watched, old: tuple[Shape, ...]) -> Shape:
    reply = each.exchange.reply
    answer = answer_of(reply, run.tab.start) if reply else None
    if answer and answer.redirect:
        answer = evolve(answer, redirect=masked_path(run, answer.redirect))
    if each.matched and not each.approved:
        known = each.matched.answer
        is_as_known = known and answer and (known.status, known.confirms) == (answer.status, answer.confirms)
        return each.matched if is_as_known else evolve(each.matched, answer=answer)
    shape = evolve(masked_shape(run, each.shape), answer=answer)
    earlier = next((s for s in old if not s.optional and _outline(s)[:2] == _outline(shape)[:2]), None)
    return with_varying_ids(earlier, shape) if earlier else shape


def _options(current: StepRun) -> dict[str, str] | None:
    """A number behind an option is a record's id, which another database gives to another record."""
    written = current.written.value
    labels = written if isinstance(written, tuple) else (written,)
    options = current.entry.options if current.entry else {}
    literal = {label: options.get(label, "") for label in labels if label and not placeholders(label)}
    return {label: value for label, value in literal.items() if _is_in_words(value)} or None


def _is_in_words(value: str) -> bool:
    return any(map(str.isalpha, value)) and not any(map(str.isdigit, value))


def _only_opens(run: Run, current: StepRun) -> bool:
    position = run.steps.index(current)
    following = run.steps[position + 1].choice if position + 1 < len(run.steps) else None
    effect, choice = current.effect, current.choice
    if following is None or choice is None or current.snapshot is None or current.step.action not in ("click", "hover"):
        return False
    if (effect and (effect.navigates or effect.storage)) or choice.control.submit:
        return False
    wrote = run.guard.has_written(current.number)
    return not wrote and not namesakes_of(following.control, current.snapshot.controls)
