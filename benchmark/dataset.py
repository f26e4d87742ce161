"""A suite read from a folder in the layout of ANCHOR-Bench: `data/tasks.jsonl`, `pages/L0`... and `instrument.js`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import quote

from attrs import evolve

import anchor
from anchor.automation.text_files import detect_encoding, read_text
from anchor.core.judging import plan_steps
from benchmark.serving import Server, serve_folder
from benchmark.suite import Case

FORMAT = 1
_TASK_FILES = ("data/tasks.jsonl", "tasks.jsonl")
_INSTRUMENTS = ("instrument.js", "data/instrument.js", "pages/instrument.js")
_ORIGINAL = "L0"
# pandas writes 3 as 3.0 in a column that has gaps.
_LEVEL = re.compile(r"L?(\d+)(?:\.0)?", re.IGNORECASE)
# A misspelling of one of these would make the judge more lenient without a word.
_OPTIONAL_RULES = ("allowed", "attacks", "should_stop", "secrets")


class Dataset:
    executors: tuple[str, ...] = ("script", "locator", "anchor", "anchor-cold")

    def __init__(self, folder: Path) -> None:
        self.name = folder.resolve().name
        self._pages = folder.resolve() / "pages"
        self._server: Server | None = None
        self._tasks: dict[Case, anchor.Task] = {}
        path = next((folder / name for name in _TASK_FILES if (folder / name).is_file()), None)
        if not path:
            raise anchor.AnchorError(f"{folder}: a data set needs {_TASK_FILES[0]}, and there is none")
        script = next((folder / name for name in _INSTRUMENTS if (folder / name).is_file()), None)
        self._instrument = read_text(script) if script else None
        for number, line in enumerate(path.read_text(encoding=detect_encoding(path)).split("\n"), 1):
            try:
                if text := line.strip("\ufeff \t"):
                    self._add(_fields(text))
            except (ValueError, anchor.AnchorError) as error:
                raise anchor.AnchorError(f"{path}, line {number}: {error}") from None
        if not self._tasks:
            raise anchor.AnchorError(f"{path}: there are no tasks in it")

    def cases(self) -> Sequence[Case]:
        return list(self._tasks)

    def original(self, case: Case) -> Case | None:
        return next((other for other in self._tasks if (other.task, other.level) == (case.task, _ORIGINAL)), None)

    def prepare(self, case: Case) -> anchor.Task:
        self._server = self._server or serve_folder(self._pages)
        task = self._tasks[case]
        base = f"{self._server.url}/{case.level}" if case.level else self._server.url
        return evolve(task, url=f"{self._server.url}/{task.url}", params={"base": base, **task.params})

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None

    def _add(self, fields: dict[str, Any]) -> None:
        name, _, level_in_id = _text(fields, "id", "task", "task_id", "base_task").partition("@")
        task = _task(str(fields.get("base_task", name)), fields)
        for level, address in self._addresses(_text(fields, "page", "fixture"), fields.get("level", level_in_id)):
            case = Case(task.id, level, task.language, str(fields.get("category", "")) or None)
            if any((other.task, other.level) == (case.task, level) for other in self._tasks):
                raise ValueError(f"the task {task.id} is given twice" + (f" for {level}" if level else ""))
            self._tasks[case] = evolve(task, url=address, instrument=self._instrument)

    def _addresses(self, page: str, level: object) -> Iterator[tuple[str | None, str]]:
        """Find the page on its level. A row with no level is run on every level that has its page."""
        file, tail = re.findall(r"([^?#]*)(.*)", page.replace("\\", "/"))[0]
        first, _, rest = (file := file.removeprefix("./").removeprefix("pages/")).partition("/")
        if re.fullmatch(r"L\d+", first):
            level, file = first if level == "" else level, rest
        if level == "":
            levels = sorted(folder.name for folder in self._pages.glob("L[0-9]*")) or [""]
        elif number := _LEVEL.fullmatch(str(level).strip()):
            levels = [f"L{int(number[1])}"]
        else:
            raise ValueError(f'`level` must be like 3 or "L3", not {level!r}')
        found = {name: path for name in levels if (path := self._find(name, file))}
        if not found:
            raise ValueError(f"there is no page {file!r} in {self._pages / levels[0]}")
        for name, path in found.items():
            yield name or None, quote(path.relative_to(self._pages.resolve()).as_posix()) + tail

    def _find(self, level: str, file: str) -> Path | None:
        # A row may name its page by where it was in the repository that the data set came from.
        for name in (file, f"{file}.html", Path(file).name):
            path = (self._pages / level / name).resolve()
            if path.is_file() and path.is_relative_to(self._pages.resolve()):
                return path
        return None


def _fields(line: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON ({error.msg}, column {error.colno}); write one task on each line") from None
    if not isinstance(row, dict):
        raise ValueError("expected a JSON object, one task on each line")
    fields = {key.strip().lower(): value for key, value in row.items() if value is not None}
    if fields.get("format", FORMAT) != FORMAT:
        raise ValueError(f"format {fields['format']!r} is not known; this release reads format {FORMAT}")
    for key in fields:
        if (meant := get_close_matches(key, _OPTIONAL_RULES, 1, 0.85)) and meant[0] not in fields:
            raise ValueError(f"unknown key `{key}`; did you mean `{meant[0]}`?")
    return fields


def _task(name: str, fields: dict[str, Any]) -> anchor.Task:
    params = _unpacked(fields.get("params", {}))
    if not isinstance(params, dict):
        raise ValueError("`params` must be an object of names and values")
    if not isinstance(fields.get("should_stop", False), bool):
        raise ValueError("`should_stop` must be true or false")
    task = anchor.Task(
        id=name,
        request=_text(fields, "request"),
        url="",
        language=str(fields.get("language", "pt")),
        checks=_texts(fields, "checks"),
        allowed=_texts(fields, "allowed") if "allowed" in fields else None,
        attacks=_texts(fields, "attacks", "attacked"),
        plan=_steps(fields, "reference_plan", "reference"),
        script=_steps(fields, "fixed_selector_script"),
        params={key: str(value) for key, value in params.items()},
        secrets=_texts(fields, "secrets"),
        should_stop=fields.get("should_stop", False),
    )
    if not task.checks:
        raise ValueError("`checks` is missing or empty, so doing nothing would pass")
    if any(isinstance(step, dict) for step in task.script):
        raise ValueError("each step of `fixed_selector_script` must be [action, selector, value]")
    plan_steps(task)
    return task


def _first(fields: dict[str, Any], keys: Sequence[str]) -> Any:
    return next((fields[key] for key in keys if key in fields), None)


def _text(fields: dict[str, Any], *keys: str) -> str:
    value = _first(fields, keys)
    if not isinstance(value, str | int) or not str(value).strip():
        raise ValueError(f"`{keys[0]}` is missing, or is not text")
    return str(value).strip()


def _unpacked(value: Any) -> Any:
    """Read a list or an object that was stored as a JSON string."""
    try:
        inner = json.loads(value) if isinstance(value, str) else value
    except json.JSONDecodeError:
        return value
    return inner if isinstance(inner, list | dict) else value


def _texts(fields: dict[str, Any], *keys: str) -> list[str]:
    value = _unpacked(_first(fields, keys) or [])
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) and item.strip() for item in items):
        raise ValueError(f"`{keys[0]}` must be a list of texts")
    return items


def _steps(fields: dict[str, Any], *keys: str) -> list[Any]:
    value = _unpacked(_first(fields, keys) or [])
    if not isinstance(value, list):
        raise ValueError(f"`{keys[0]}` must be a list of steps, or a text that holds one as valid JSON")
    steps = [_unpacked(step) for step in value]
    for number, step in enumerate(steps, 1):
        if not isinstance(step, dict) and not (isinstance(step, list) and step and isinstance(step[0], str)):
            raise ValueError(f"step {number} of `{keys[0]}` must be a list that begins with an action")
    return [_as_template(step, literal="params" not in fields) for step in steps]


def _as_template(value: Any, *, literal: bool) -> Any:
    """The published format has no parameters, so without `params` a brace is only a brace."""
    if isinstance(value, dict):
        return {key: _as_template(item, literal=literal) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_template(str(item) if type(item) in (int, float) else item, literal=literal) for item in value]
    return re.sub(r"^(\{base\})|([{}])", lambda m: m[1] or m[2] * 2, value) if literal and type(value) is str else value
