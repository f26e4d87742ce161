"""Makes every level's pages and the task rows from a seed."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from attrs import frozen

from benchmark.suites.resilience.catalogue import source_tasks
from benchmark.suites.resilience.document import Document
from benchmark.suites.resilience.levels import LEVELS
from benchmark.suites.resilience.rows import ScriptStep, oracle, task_row
from benchmark.suites.resilience.wording import chance, choose_wording


@frozen
class Generated:
    pages: dict[str, str]
    """HTML by path, such as `L3/orders.html`."""
    rows: list[dict[str, Any]]
    oracles: dict[str, list[ScriptStep]]
    """By row id. They are never written to a file."""

    def tasks_jsonl(self) -> str:
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in self.rows)

    def write(self, pages: Path, tasks: Path) -> None:
        files = {pages / name: html for name, html in self.pages.items()} | {tasks: self.tasks_jsonl()}
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")


def generate(seed: int) -> Generated:
    languages = {task.page: task.language for task in source_tasks()}
    pages = {(level, name): _page(seed, level, name, languages[name]) for level in LEVELS for name in languages}
    rows, oracles = [], {}
    for task in source_tasks():
        for level in LEVELS:
            row = task_row(task, level, pages[level, task.page], pages["L0", task.page])
            rows.append(row)
            oracles[row["id"]] = oracle(task, pages[level, task.page])
    return Generated({f"{level}/{name}.html": page.html() for (level, name), page in pages.items()}, rows, oracles)


def _page(seed: int, level: str, name: str, language: str) -> Document:
    page = Document.original(name, language, choose_wording(seed, language, name))
    for change in LEVELS[level]:
        change(page, chance(seed, level, name, change.__name__))
    page.mark(chance(seed, level, name, "markers"))
    return page
