"""Reads a text, an attribute, a list or a table into the run's outputs: all of it, or not at all."""

from __future__ import annotations

from typing import Any

from anchor.browser.failures import Stop
from anchor.engine.state import Run, StepRun
from anchor.engine.verify import await_expect
from anchor.grounding.control import Control
from anchor.grounding.openers import next_page


def extract(run: Run, current: StepRun, control: Control) -> None:
    step, tab = current.step, run.tab
    if not tab.settle():
        raise Stop("extract_failed", f"the page was still busy after {tab.timeout:g} s")
    kind = step.read or "text"
    is_label = control.role == "text" and not control.picked and not step.attribute
    seen = tab.on(control.key, "readElement", {"kind": kind, "attribute": step.attribute, "is_label": is_label})
    if not seen["found"]:
        raise Stop("extract_failed", f"{control} has no {step.attribute or kind} to read")
    if control.type == "password":
        raise Stop("extract_failed", f"{control} holds a secret")
    name = step.output or kind
    if kind == "text":
        run.outputs[name] = run.params[name] = seen["value"]
    else:
        items = _rows(seen) if kind == "table" else seen["items"]
        _require_whole(run, control, seen, len(items))
        run.outputs[name] = items
    await_expect(run, current)


def _rows(table: dict[str, Any]) -> list[dict[str, str]]:
    width = max(map(len, [table["headers"], *table["rows"]]))
    names: list[str] = []
    for position in range(width):
        header = table["headers"][position] if position < len(table["headers"]) else ""
        names.append(header if header and header not in names else f"{header or 'column'} {position + 1}")
    return [dict(zip(names, row, strict=False)) for row in table["rows"]]


def _require_whole(run: Run, control: Control, seen: dict[str, Any], count: int) -> None:
    more = next_page(run.tab.controls(control.frame, seen["nearby"]))
    if more or seen["virtual"] or seen["declared_rows"] > count + 1:
        raise Stop(
            "extract_failed", f"only {count} items are in the page" + (f", and {more} leads to more" if more else "")
        )
