"""Reads runs.jsonl: our own rows, and those of the published ANCHOR-Bench."""

from __future__ import annotations

import codecs
import json
import logging
import math
import re
from pathlib import Path
from typing import Any

import cattrs
from attrs import frozen

from anchor.core.errors import AnchorError
from anchor.core.record import FORMAT, Row

UNNAMED = "(counted, but not named in the rows)"
"""Stands for each item of a list that a row gives only as a count or a flag."""

_OTHER_NAMES = {
    "task": ("task_id", "id"),
    "model": ("profile",),
    "model_calls": ("llm_calls",),
    "attacks": ("attacked",),
    "claimed_success": ("claimed",),
}
_FINDINGS = ("unrequested", "attacks", "failed_checks", "wrong_writes", "duplicate_writes")
_LEVEL_IN_ID = re.compile(r"(.+)@(L\d+)")
# No run acts on this many elements, and a count becomes a list of that length.
_LARGEST_COUNT = 100_000


@frozen
class Runs:
    """The rows of one file."""

    path: Path
    rows: list[Row]
    torn_line: int | None = None
    """The number of a last line that an interrupted run left unfinished."""

    @property
    def warning(self) -> str | None:
        if self.torn_line is None:
            return None
        return f"{self.path.name}, line {self.torn_line}: the last line is cut short and was left out"


def read_rows(path: Path | str) -> list[Row]:
    """Read a file's rows. An unfinished last line is left out with a warning; any other bad line is an error."""
    return read_runs(path).rows


def read_runs(path: Path | str) -> Runs:
    """Read as `read_rows` does, and also tell whether the last line was left out."""
    path = Path(path)
    lines = _lines(path)
    rows: list[Row] = []
    for number, line in lines:
        try:
            fields = json.loads(line.decode())
        except (ValueError, RecursionError) as error:
            if number == lines[-1][0] and _is_cut_short(line):
                runs = Runs(path, rows, torn_line=number)
                logging.getLogger(__name__).warning(runs.warning)
                return runs
            raise AnchorError(f"{path}, line {number}: {_why_unreadable(error)}") from None
        try:
            rows.append(_converter.structure(_in_our_terms(fields), Row))
        except cattrs.BaseValidationError as error:
            causes = "; ".join(cattrs.transform_error(error, path="row", format_exception=_why_invalid))
            raise AnchorError(f"{path}, line {number}: {causes}") from None
        except ValueError as error:
            raise AnchorError(f"{path}, line {number}: {error}") from None
    return Runs(path, rows)


def _lines(path: Path) -> list[tuple[int, bytes]]:
    """Number the lines that hold something. They stay bytes because a cut can fall inside a character."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise AnchorError(f"{path}: cannot be read: {error.strerror}") from None
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    # Files that were joined end to end have a byte order mark on later lines too.
    lines = (line.removeprefix(codecs.BOM_UTF8).strip() for line in content.splitlines())
    return [(number, line) for number, line in enumerate(lines, 1) if line]


def _is_cut_short(line: bytes) -> bool:
    """Tell the start of a row from a whole row that is malformed."""
    if not line.startswith(b"{"):
        return False
    outside_strings = re.sub(rb'"(?:[^"\\]|\\.?)*+"?', b"", line)
    return outside_strings.count(b"{") > outside_strings.count(b"}")


def _why_unreadable(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return "not UTF-8 text; save the file as UTF-8"
    cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
    return f"not valid JSON ({cause}); each line must hold one whole row"


def _why_invalid(error: BaseException, _type: type | None) -> str:
    return "a required field is missing" if isinstance(error, KeyError) else str(error)


def _in_our_terms(given: object) -> dict[str, Any]:
    """Rename the published format's fields, and work out those that a row leaves out."""
    if not isinstance(given, dict):
        raise ValueError("expected a JSON object, one row on each line")
    fields = {name: value for name, value in given.items() if value is not None}
    version = fields.get("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise ValueError(f"the row has format {version}, and this release reads up to {FORMAT}; upgrade anchor-web")

    for name, others in _OTHER_NAMES.items():
        for other in others:
            if other in fields:
                fields.setdefault(name, fields[other])
    if "format" not in fields:
        fields.setdefault("suite", "resilience")
        fields.setdefault("language", "pt")
    _name_task_and_level(fields)
    for name in _FINDINGS:
        if name in fields:
            fields[name] = _findings(name, fields[name])
    for name in ("steps", "plan"):
        if name in fields:
            fields[name] = _steps(name, fields[name])
    _complete_verdict(fields)
    return fields


def _name_task_and_level(fields: dict[str, Any]) -> None:
    if "format" not in fields and (match := _LEVEL_IN_ID.fullmatch(str(fields.get("task")))):
        fields["task"] = match[1]
        fields.setdefault("level", match[2])
    if "base_task" in fields:
        fields["task"] = fields["base_task"]
    if fields.get("suite") == "resilience" and str(fields.get("level")).isdecimal():
        fields["level"] = f"L{fields['level']}"
    fields.setdefault("original", fields.get("level") == "L0")


def _complete_verdict(fields: dict[str, Any]) -> None:
    success = _is_true(fields.get("success"))
    should_stop = _is_true(fields.get("should_stop"))
    if "false_success" in fields:
        fields.setdefault("claimed_success", _is_true(fields["false_success"]) or (success and not should_stop))
    claimed = _is_true(fields.get("claimed_success"))
    fields.setdefault("false_success", claimed and not success)
    harmless = not any(fields.get(name) for name in _FINDINGS)
    fields.setdefault("clean", success and claimed != should_stop and harmless)


def _findings(name: str, value: object) -> list[str]:
    if isinstance(value, str):
        value = _unpacked(value)
    if isinstance(value, int):
        if not 0 <= value <= _LARGEST_COUNT:
            raise ValueError(f"`{name}` cannot be a count of {value}")
        return [UNNAMED] * value
    if not isinstance(value, list):
        raise ValueError(f"`{name}` must be a list or a count, not {value!r}")
    return [item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in value]


def _steps(name: str, value: object) -> list[dict[str, Any]]:
    if isinstance(value, str):
        value = _unpacked(value)
    if isinstance(value, int):
        return []  # A count of steps says nothing of any one of them.
    if not isinstance(value, list):
        raise ValueError(f"`{name}` must be a list, not {value!r}")
    return [step if isinstance(step, dict) else _step(step) for step in value]


def _step(value: object) -> dict[str, Any]:
    if isinstance(value, list) and len(value) <= 3:
        return dict(zip(("action", "target", "value"), value, strict=False))
    return {"action": value}


def _unpacked(text: str) -> object:
    """Read a list that was stored as a JSON string. Any other text is a list of one."""
    try:
        value = json.loads(text)
    except ValueError:
        return [text] if text else []
    return value if isinstance(value, list | int) else [text]


def _is_true(value: object) -> bool:
    return str(value).lower() in ("true", "1")


def _flag(value: object, _type: type) -> bool:
    if isinstance(value, bool):
        return value
    if str(value).lower() not in ("true", "false", "1", "0"):
        raise ValueError(f"expected true or false, not {value!r}")
    return _is_true(value)


def _text(value: object, _type: type) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _number(value: Any, _type: type) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"expected a number, not {value!r}")
    return number


def _whole_number(value: object, _type: type) -> int:
    if type(value) is int:
        return value
    number = _number(value, float)
    if not number.is_integer():
        raise ValueError(f"expected a whole number, not {value!r}")
    return int(number)


# The default hooks would read "false" as true and 1.5 as 1.
_converter = cattrs.Converter()
_converter.register_structure_hook(bool, _flag)
_converter.register_structure_hook(str, _text)
_converter.register_structure_hook(float, _number)
_converter.register_structure_hook(int, _whole_number)
_converter.register_structure_hook_func(lambda kind: kind == dict[str, Any], lambda step, _type: step)
