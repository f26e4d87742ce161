"""Keeps a run's data out of the lock: parameters go back to their placeholders, and the rest is left out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping

from attrs import evolve

from anchor.automation.lock import Learned
from anchor.automation.params import fill_in, placeholders
from anchor.automation.steps import Step
from anchor.core.redaction import MASK, Redactor
from anchor.engine.state import Bound, Progress
from anchor.grounding.exact import readings_of
from anchor.grounding.memory import Memory, for_a_parameter, reworded
from anchor.grounding.outcome import Wanted
from anchor.language.likeness import same_label
from anchor.language.values import as_words
from anchor.writes.shape import Shape, Slot
from anchor.writes.surroundings import is_form_of

_SHORTEST_VALUE = 3
"""A shorter value, such as 1 or "no", is in the page's own text by chance."""
_SHORTEST_HIDDEN_SECRET = 6
"""Inside a longer word, a shorter secret is there by chance, and masking it would only point it out."""
_LEFT_OUT = "…"


def recall(learned: Learned | None, params: Mapping[str, str]) -> Memory | None:
    """The memory of a target, with this run's values in place of the placeholders."""
    if learned is None or learned.memory is None:
        return None
    values = defaultdict(str, params)

    def fill(text: str) -> str:
        if "{" not in text and "}" not in text:
            return text
        return fill_in(text, {name: values[name] for name in placeholders(text)})

    memory = reworded(learned.memory, fill)
    return for_a_parameter(memory) if placeholders(learned.memory.target.label) else memory


class Mask:
    """Rewrites the page's texts that one step remembers."""

    def __init__(self, run: Progress, current: Bound, redactor: Redactor) -> None:
        self._run, self._redactor, self._within = run, redactor, current.step.within
        self._follows_a_row = any(each.bound.data for each in run.steps[: current.number - 1])
        used = run.used_params.items()
        self._names = {value: name for name, value in used if len(value) >= _SHORTEST_VALUE or value in current.data}
        self._names |= {run.params[name]: name for name in run.secrets if run.params.get(name)}
        is_literal = not placeholders(current.written.target or "")
        readings = readings_of(Wanted(action="", target=current.step.target or "")) if is_literal else ()
        self._literal_names = [reading.name for reading in readings]
        typed = {str(each.bound.step.value or "") for each in run.steps if each.bound.step.action == "fill"}
        typed |= run.past_items
        values = {*self._names, *(value for value in typed if len(value) >= _SHORTEST_VALUE)} - {""}
        whole_values = (as_words(value) for value in sorted(values, key=len, reverse=True))
        self._found = re.compile("|".join([*whole_values, "[{}]"]))

    def __call__(self, text: str) -> str:
        if text.startswith("/") and self._run.used_params and self._follows_a_row:
            text = "/".join("*" if part in self._run.row_only else part for part in text.split("/"))
        return _without_secrets(self._redactor, self._found.sub(lambda match: self._stand_in(match[0], text), text))

    def _stand_in(self, found: str, text: str) -> str:
        """What the step itself says stays as it is, even when a value happens to be part of it."""
        is_the_target = any(same_label(text, name) for name in self._literal_names)
        name = self._names.get(found)
        if name is not None and (name in self._run.secrets or not is_the_target):
            return "{" + name + "}"
        if is_the_target or text == self._within or found in ("{", "}"):
            return found.replace("{", "{{").replace("}", "}}")
        return _LEFT_OUT


def without_fellows(memory: Memory, step: Step) -> Memory:
    """Beside a dragged card, or a control that a parameter names, those of its kind bear other records' names."""
    target = memory.target
    if step.action != "drag" and not re.fullmatch(r"\{[^{}]+\}", step.target or ""):
        return memory
    neighbours = (each for each in memory.neighbours if (each.role, each.classes) != (target.role, target.classes))
    return evolve(memory, neighbours=tuple(each for each in neighbours if each.role != "clickable"))


def _without_secrets(redactor: Redactor, text: str) -> str:
    redacted = redactor.text(text)
    return redacted if len(text) - len(redacted) + len(MASK) >= _SHORTEST_HIDDEN_SECRET else text


def masked_shape(redactor: Redactor, shape: Shape) -> Shape:
    """Whatever holds a secret may vary freely, and is not stored."""

    def is_secret(text: str) -> bool:
        return _without_secrets(redactor, text) != text

    def masked(slot: Slot) -> Slot:
        return Slot("free") if slot.kind in ("constant", "id") and any(map(is_secret, slot.values)) else slot

    def masked_part(part: str | Slot) -> str | Slot:
        if isinstance(part, Slot):
            return masked(part)
        return Slot("free") if is_secret(part) else part

    fields = shape.fields and {name: masked(slot) for name, slot in shape.fields.items()}
    return evolve(shape, path=tuple(map(masked_part, shape.path)), fields=fields)


def masked_path(run: Progress, redactor: Redactor, path: str) -> str:
    """A redirect's path, with a star for each part that this run's data put there."""
    values = [*run.used_params.values(), *(value for entry in run.entered for value in entry.values), *run.row_only]

    def is_data(part: str) -> bool:
        return any(is_form_of(part, value) for value in values) or _without_secrets(redactor, part) != part

    return "/".join("*" if is_data(part) else part for part in path.split("/"))
