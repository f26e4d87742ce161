"""Turns a verified run into lock entries, and lock entries back into what a step needs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from attrs import evolve

from anchor.automation.lock import Effect, Learned, Repair, SavedRepair
from anchor.automation.params import fill_in, placeholders
from anchor.engine.state import Run, StepRun
from anchor.grounding.exact import readings_of
from anchor.grounding.likeness import same_label
from anchor.grounding.memory import Memory, namesakes_of, remember, reworded
from anchor.grounding.outcome import Wanted
from anchor.writes.answer import answer_of
from anchor.writes.compare import with_varying_ids
from anchor.writes.shape import Shape, is_form_of

MOST_REPAIRS = 10
_SHORTEST_VALUE = 3
"""A shorter value, such as 1 or "no", is in the page's own text by chance."""
_SHORTEST_ENCODED_SECRET = 6


def recall(learned: Learned | None, params: Mapping[str, str]) -> Memory | None:
    if learned is None or learned.memory is None:
        return None
    values = defaultdict(str, params)

    def fill(text: str) -> str:
        return (
            fill_in(text, {name: values[name] for name in placeholders(text)}) if "{" in text or "}" in text else text
        )

    return reworded(learned.memory, fill)


def _masking(run: Run, current: StepRun) -> Callable[[str], str]:
    """Parameter values go back to their placeholders, and typed values are left out."""
    names = {
        value: name for name, value in run.used_params.items() if len(value) >= _SHORTEST_VALUE or value in current.data
    }
    names |= {run.params[name]: name for name in run.secrets if run.params.get(name)}
    typed = {
        str(each.step.value)
        for each in run.steps
        if each.step.action == "fill" and len(each.step.value or "") >= _SHORTEST_VALUE
    }
    literal = (
        []
        if placeholders(current.written.target or "")
        else [r.name for r in readings_of(Wanted(action="", target=current.step.target or ""))]
    )
    values = sorted({*names, *typed} - {""}, key=len, reverse=True)
    tokens = re.compile("|".join([*(rf"(?<!\w){re.escape(value)}(?!\w)" for value in values), "[{}]"]))

    def mask(text: str) -> str:
        def replace(match: re.Match[str]) -> str:
            if match[0] in names and not (
                any(same_label(text, name) for name in literal) and names[match[0]] not in run.secrets
            ):
                return "{" + names[match[0]] + "}"
            is_own = text == current.step.within or any(same_label(text, name) for name in literal)
            return match[0].replace("{", "{{").replace("}", "}}") if is_own or match[0] in "{}" else "…"

        masked = tokens.sub(replace, text)
        redacted = run.redactor.text(masked)
        return redacted if len(masked) - len(redacted) + 3 >= _SHORTEST_ENCODED_SECRET else masked

    return mask


def repair_of(run: Run, current: StepRun) -> Repair | None:
    choice = current.choice
    if choice is None or not choice.repaired:
        return None
    mask = _masking(run, current)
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
        memory = reworded(memory, _masking(run, current))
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
    )


def _effect(run: Run, current: StepRun, old: Effect | None) -> Effect | None:
    new = current.effect
    if new is None:
        return old
    storage = tuple(key for key in new.storage if _masking(run, current)(key) == key) if new.storage else ()
    if current.step.action not in ("click", "double_click", "press"):
        # What choosing an option shows depends on the option.
        new = Effect(navigates=new.navigates, reads=new.reads)
        storage = ()
    if old is None:
        return evolve(new, storage=storage)
    # Only what follows every time can be required.
    kept = {
        kind: getattr(old, kind) and getattr(new, kind)
        for kind in ("navigates", "opens_tab", "changes_content", "reads")
    }
    return evolve(
        old, **kept, storage=tuple(key for key in old.storage if key in storage) or old.storage * new.navigates
    )


def _writes(run: Run, current: StepRun, old: tuple[Shape, ...]) -> tuple[Shape, ...]:
    shapes = [shape for shape in old if shape.optional]
    required: list[Shape] = []
    for each in run.guard.of_step(current.number):
        reply = each.exchange.reply
        if not each.left or (each.matched and each.matched.optional):
            continue
        if each.incidental:
            shape = evolve(each.shape, optional=True)
            shapes += [] if any((s.method, s.path) == (shape.method, shape.path) for s in shapes) else [shape]
            continue
        answer = reply and answer_of(reply, run.tab.start)
        if answer and answer.redirect:
            answer = evolve(answer, redirect=_without_values(run, answer.redirect))
        same = None if each.approved else each.matched
        if same is not None:
            required.append(
                same if same.answer and answer and same.answer.status == answer.status else evolve(same, answer=answer)
            )
            continue
        shape = evolve(each.shape, answer=answer)
        earlier = next(
            (s for s in old if not s.optional and s.method == shape.method and len(s.path) == len(shape.path)), None
        )
        required.append(with_varying_ids(earlier, shape) if earlier else shape)
    return (*required, *sorted(shapes, key=str))


def _without_values(run: Run, path: str) -> str:
    values = [*run.used_params.values(), *(value for entry in run.entered for value in entry.values), *run.row_only]
    return "/".join("*" if any(is_form_of(part, value) for value in values) else part for part in path.split("/"))


def _options(current: StepRun) -> dict[str, str] | None:
    """A number behind an option is a record's id, which another database gives to another record."""
    written = current.written.value
    literal = [
        label for label in (written if isinstance(written, tuple) else (written,)) if label and not placeholders(label)
    ]
    options = current.entry.options if current.entry else {}
    return {
        label: options[label]
        for label in literal
        if any(map(str.isalpha, options.get(label, ""))) and not any(map(str.isdigit, options[label]))
    } or None


def _only_opens(run: Run, current: StepRun) -> bool:
    position = run.steps.index(current)
    following = run.steps[position + 1].choice if position + 1 < len(run.steps) else None
    effect, choice = current.effect, current.choice
    if following is None or choice is None or current.snapshot is None or current.step.action not in ("click", "hover"):
        return False
    if (effect and (effect.navigates or effect.storage)) or choice.control.submit:
        return False
    wrote = any(not each.incidental for each in run.guard.of_step(current.number))
    return not wrote and not namesakes_of(following.control, current.snapshot.controls)
