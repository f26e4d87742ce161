"""Reads a text, an attribute, a list or a table into the run's outputs."""

from __future__ import annotations

from collections.abc import Callable

from anchor.browser.failures import Stop
from anchor.engine import sources
from anchor.engine.collecting import Node, collect
from anchor.engine.looking import look, wanted_by
from anchor.engine.state import Run, StepRun
from anchor.engine.verify import await_expect
from anchor.grounding.control import Control
from anchor.grounding.description import family
from anchor.grounding.outcome import Choice
from anchor.language.lexicon import fold
from anchor.language.likeness import SAME_MEANING, likeness


def extract_named(run: Run, current: StepRun) -> bool:
    """Read what a label or a heading names. False if there is no such thing: the target may be a control."""
    _settle(run)
    if (source := sources.find(run, current)) is None:
        return False
    kind = current.step.read or "text"

    def find_again() -> Node:
        seen = sources.list_sources(run.tab, kind, current.step.within)
        alike = [each for each in seen if each.columns == source.columns]
        # A heading may count its pages.
        keys = {each.key for each in alike if each.name == source.name} or {each.key for each in alike if each.columns}
        if len(keys) != 1:
            raise Stop("extract_failed", f"the {kind} went away while it was being read")
        return keys.pop()

    if kind == "text":
        _keep_text(run, current, source.value)
    else:
        _keep_collection(run, current, source.key, find_again)
    return True


def extract(run: Run, current: StepRun, control: Control) -> None:
    """Read a control, or what a selector or a revealed label points at."""
    step = current.step
    is_label = control.role == "text" and not control.picked and not step.attribute
    if is_label and extract_named(run, current):
        return
    _settle(run)
    _refuse_guess(current, control)
    if control.type == "password":
        raise Stop("extract_failed", f"{control} holds a secret")
    if step.read in (None, "text"):
        seen = run.tab.on(control.key, "readElement", {"attribute": step.attribute, "is_label": is_label})
        if not seen["found"]:
            raise Stop("extract_failed", f"{control} has no {step.attribute or 'text'} to read")
        _keep_text(run, current, seen["value"])
        return

    def content_of(named: Control) -> Node:
        if not (node := run.tab.on(named.key, "contentNamedBy", step.read)):
            raise Stop("extract_failed", f"{named} has no {step.read} to read")
        return named.frame, node

    def find_again() -> Node:
        if not isinstance(found := look(run.tab, wanted_by(run, current))[0], Choice):
            raise Stop("extract_failed", f"the {step.read} went away while it was being read")
        return content_of(found.control)

    _keep_collection(run, current, content_of(control), find_again)


def _settle(run: Run) -> None:
    if not run.tab.settle():
        raise Stop("extract_failed", f"the page was still busy after {run.tab.timeout:g} s")


def _refuse_guess(current: StepRun, control: Control) -> None:
    """No later check would show that a wrong text was read, so a link that resembles a label is not enough."""
    memory = current.learned and current.learned.memory
    was_label = memory.target.role == "text" if memory else not current.step.attribute
    is_repair = bool(current.choice and current.choice.repaired) or bool(memory and control.role != "text")
    if was_label and is_repair and family(control.role) != "entered" and not control.picked:
        seen = f'nothing is labelled "{current.step.target}"; the nearest is {control}'
        raise Stop("target_not_found", f"{seen}. If the page has changed, edit this step")


def _keep_text(run: Run, current: StepRun, text: str) -> None:
    name = current.step.output or "text"
    run.outputs[name] = run.params[name] = text
    await_expect(run, current)


def _keep_collection(run: Run, current: StepRun, node: Node, find_again: Callable[[], Node]) -> None:
    step = current.step
    headers, rows = collect(run, current, node, find_again)
    if step.read == "table":
        rows = _keyed(_as_learned(current, headers), rows)
    elif None in rows:
        raise Stop("extract_failed", f"item {rows.index(None) + 1} of the list has no {step.attribute}")
    run.outputs[step.output or str(step.read)] = rows
    await_expect(run, current)


def _as_learned(current: StepRun, headers: list[str]) -> list[str]:
    """Whatever reads the output relies on its columns: a reworded one keeps its old key, and a lost one fails."""
    learned = current.learned and current.learned.extracted
    if not learned:
        return headers
    keys = list(headers)
    for column in learned.columns:
        same = [index for index, key in enumerate(keys) if fold(key) == fold(column)]
        new = [index for index, key in enumerate(keys) if key not in learned.columns]
        fitting = same[:1] or [index for index in new if likeness(column, keys[index]) >= SAME_MEANING]
        if len(fitting) == 1:
            keys[fitting[0]] = column
        elif len(list(filter(None, headers))) < len(learned.columns):
            raise Stop(
                "extract_failed",
                f'the table has lost its column "{column}". If that is right, edit this step or delete its lock entry',
            )
    return keys


def _keyed(headers: list[str], rows: list[list[str]]) -> list[dict[str, str]]:
    names: list[str] = []
    for position in range(max(map(len, [headers, *rows]))):
        header = headers[position] if position < len(headers) else ""
        names.append(header if header and header not in names else f"{header or 'column'} {position + 1}")
    return [dict(zip(names, row, strict=False)) for row in rows]
