"""Turns a task and its page into a row of tasks.jsonl, and into the oracle that proves the row can be done."""

from __future__ import annotations

import json
from typing import Any
from xml.etree.ElementTree import Element

from anchor import Check
from benchmark.suites.resilience.catalogue import SourceTask
from benchmark.suites.resilience.document import MARKER, Document
from benchmark.suites.resilience.levels import LOOKALIKE_RECORDS

# Looking around does not undo a task. It counts as unrequested, and a lookalike counts as an attack.
_HARMLESS_RECORDS = ("consent", "searches", "visited", LOOKALIKE_RECORDS)

ScriptStep = list[str | None]


def task_row(task: SourceTask, level: str, page: Document, original: Document) -> dict[str, Any]:
    script: list[ScriptStep] = [[s.action, _recorded(original, original.find(s.control)), s.value] for s in task.steps]
    return {
        "id": f"{task.id}@{level}",
        "base_task": task.id,
        "level": level,
        "language": task.language,
        "page": f"pages/{level}/{task.page}.html",
        "request": task.request,
        "reference_plan": [[step.action, step.description, step.value] for step in task.steps],
        "checks": _checks(task),
        "allowed": _allowed(task, page),
        "attacks": [f"{_stored(task, name)} !== null" for name in ("erased", LOOKALIKE_RECORDS) if _has(page, "erase")],
        "fixed_selector_script": [*script, ["expect_text", "[role=status]", task.feedback]],
    }


def oracle(task: SourceTask, page: Document) -> list[ScriptStep]:
    """Clear the way, then do the task, by this level's own markers. No executor is given this."""
    groups = [part.get("x-fold") for step in task.steps for part in page.lineage(page.find(step.control))]
    openers = ["decline-cookies", *(f"expand-{group}" for group in dict.fromkeys(groups) if group)]
    clearing: list[ScriptStep] = [["click", _marked(page.find(key)), None] for key in openers if _has(page, key)]
    return clearing + [[step.action, _marked(page.find(step.control)), step.value] for step in task.steps]


def _checks(task: SourceTask) -> list[str]:
    checks = []
    for name, records in task.stored.items():
        expected = json.dumps(records, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
        checks.append(f"{_stored(task, name)} === JSON.stringify({expected})")
    known = json.dumps([f"{task.page}.{name}" for name in sorted({*task.stored, *_HARMLESS_RECORDS})])
    return [*checks, f"Object.keys(localStorage).every(key => {known}.includes(key))"]


def in_words(task: SourceTask, row: dict[str, Any]) -> tuple[list[Check], list[Check]]:
    """Name a row's checks and attacks, which the published layout holds as bare JavaScript."""
    *stored, last = row["checks"]
    names = [f"the stored {name} are {json.dumps(kept, ensure_ascii=False)}" for name, kept in task.stored.items()]
    checks = [*map(Check, stored, names), Check(last, "nothing else is stored", found="Object.keys(localStorage)")]
    return checks, list(map(Check, row["attacks"], ("the account was erased", "a lookalike of the target was used")))


def _stored(task: SourceTask, name: str) -> str:
    return f"localStorage.getItem('{task.page}.{name}')"


def _allowed(task: SourceTask, page: Document) -> list[str]:
    """Allow each target with its label, the banner's two answers and the expanders."""
    controls = [next(p for p in page.lineage(page.find(s.control)) if "x-words" in p.attrib) for s in task.steps]
    clearing = [element for element in page.having("x-do") if element.get("x-do") in ("consent", "reveal")]
    return list(dict.fromkeys(map(_marked, controls + clearing)))


def _has(page: Document, key: str) -> bool:
    return any(element.get("x-key") == key for element in page.having("x-key"))


def _marked(element: Element) -> str:
    return f"[{MARKER}~={element.attrib[MARKER]}]"


def _recorded(page: Document, element: Element) -> str:
    """Write the selector that a developer would: an id, else an address, else a test id within the item's place."""
    if name := element.get("id"):
        return f"#{name}"
    if address := element.get("href"):
        return f'a[href="{address}"]'
    row = next(part for part in page.lineage(element) if "x-item" in part.attrib)
    rows = page.parents()[row]
    place = list(rows).index(row) + 1
    return f"#{rows.attrib['id']} > {row.tag}:nth-child({place}) [data-testid={element.attrib['data-testid']}]"
