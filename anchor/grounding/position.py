"""`nth`: the control at a position among those that fit."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import evolve

from anchor.grounding.control import Clues, Control
from anchor.grounding.description import is_usual_for, role_named
from anchor.grounding.memory import Memory, changed_clues, pattern
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.grounding.scoping import Scoped
from anchor.language.lexicon import fold


def _kind(control: Clues) -> tuple[str, str]:
    """Lines may number their fields, as in "Quantity 2"."""
    return control.role, pattern(fold(control.label))


def of_any_line(memory: Memory) -> Memory:
    """The same field in the other lines is no neighbour that could rule the target out."""
    neighbours = tuple(each for each in memory.neighbours if _kind(each) != _kind(memory.target))
    return evolve(memory, neighbours=neighbours, rank=None)


def by_position(wanted: Wanted, fitting: Scoped, group: Scoped) -> Choice | Miss:
    """Count through the shown controls of `group` that are like those in `fitting`."""
    preferences: list[Callable[[Control], bool]] = [
        lambda control: control.role != "text",
        lambda control: not control.hidden,
        lambda control: not control.covered,
        lambda control: control.role == role_named(wanted.role or ""),
        lambda control: is_usual_for(wanted.action, control),
    ]
    kinds = {_kind(control) for control, _ in fitting}
    line_up = [pair for pair in group if _kind(pair[0]) in kinds]
    for prefers in preferences:
        line_up = [pair for pair in line_up if prefers(pair[0])] or line_up
    nth = wanted.nth or 1
    if abs(nth) > len(line_up):
        return Miss(note=f"only {len(line_up)} of them {'is' if len(line_up) == 1 else 'are'} there")
    control, scope = line_up[nth - 1 if nth > 0 else nth]
    if control.key in wanted.excluded:
        return Miss()
    rivals = tuple(control for control, _ in group)
    return Choice(control=control, scope=scope, rivals=rivals, doubtful=_has_changed(wanted.memory, control))


def _has_changed(memory: Memory | None, control: Control) -> bool:
    return memory is not None and any(
        pattern(str(getattr(memory.target, clue))) != pattern(str(getattr(control, clue)))
        for clue in changed_clues(memory, control)
    )


def at_position(wanted: Wanted, repaired: Choice | Miss) -> Choice | Miss:
    """A repair says what the control is now called. Which of them is meant is still for `nth` to say."""
    if wanted.nth is None:
        return repaired
    if isinstance(repaired, Choice):
        return _moved(wanted, [repaired])
    if len({_kind(each.control) for each in repaired.tied}) == 1:
        return _moved(wanted, repaired.tied)
    return evolve(repaired, tied=_each_moved(wanted, repaired.tied), shortlist=_each_moved(wanted, repaired.shortlist))


def _moved(wanted: Wanted, alike: Sequence[Choice]) -> Choice | Miss:
    first = alike[0]
    group = [(control, first.scope) for control in first.rivals or (first.control,)]
    found = by_position(wanted, [(each.control, each.scope) for each in alike], group)
    return evolve(first, control=found.control) if isinstance(found, Choice) else found


def _each_moved(wanted: Wanted, choices: Sequence[Choice]) -> tuple[Choice, ...]:
    moved = (_moved(wanted, [each]) for each in choices)
    return tuple({each.control.key: each for each in moved if isinstance(each, Choice)}.values())
