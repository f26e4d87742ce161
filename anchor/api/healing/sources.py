"""Finds where a broken locator is written in the caller's source, without running any of that source."""

from __future__ import annotations

import ast
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

from attrs import frozen
from playwright.sync_api import Error

from anchor.api.healing.chains import code_of, literal, selector_of
from anchor.api.healing.review import Edit
from anchor.api.healing.suggesting import Suggestion
from anchor.browser import internals

_LIBRARIES = (
    *(Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")),
    Path(__file__).resolve().parents[2],
)
_BUILDS = ("get_by_", "locator", "filter", "nth", "first", "last", "content_frame", "frame_locator", "describe")
_START = "html"
"""Calls are replayed on a locator, so that a filter or a position may come first."""


@frozen
class Caller:
    file: Path
    line: int
    """Where the action is called."""
    first_line: int
    """Where its function begins. Outside any function, this is `line`."""


def callers() -> list[Caller]:
    """The caller's own frames on the stack, the innermost first."""
    found = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if _is_own(file := Path(frame.f_code.co_filename)):
            first = frame.f_lineno if frame.f_code.co_name == "<module>" else frame.f_code.co_firstlineno
            found.append(Caller(file.resolve(), frame.f_lineno, first))
        frame = frame.f_back
    return found


def _is_own(file: Path) -> bool:
    return file.suffix == ".py" and file.is_file() and not any(map(file.resolve().is_relative_to, _LIBRARIES))


def edit_for(frame: Any, suggestion: Suggestion, stack: list[Caller]) -> Edit | None:
    """None unless one place can be singled out: in a calling function, or else where the locator is given a name."""
    for caller in stack:
        edits = dict(_edits(frame, suggestion, caller.file))
        if before := [edit for edit in edits if caller.first_line <= edit.line <= caller.line]:
            return max(before, key=lambda edit: edit.start)
        if named := [edit for edit, is_named in edits.items() if is_named]:
            return named[0] if len(named) == 1 else None
    # A page object's locator may be used from another file.
    named = [edit for file in _loaded_files() for edit, is_named in _edits(frame, suggestion, file) if is_named]
    return named[0] if len(named) == 1 else None


def _loaded_files() -> set[Path]:
    here = str(Path.cwd())
    names = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    files = (Path(name) for name in names if isinstance(name, str) and name.startswith(here))
    return {file.resolve() for file in files if _is_own(file)}


def _edits(frame: Any, suggestion: Suggestion, file: Path) -> Iterator[tuple[Edit, bool]]:
    """Each place that spells the broken links, and whether it is in an assignment or a `return`."""
    try:
        source = file.read_bytes()
        source.decode()  # Positions in a syntax tree count the bytes of UTF-8.
        tree = ast.parse(source)
    except (OSError, SyntaxError, ValueError):
        return
    starts = [3 * source.startswith(b"\xef\xbb\xbf")]
    for line in source[starts[0] :].splitlines(keepends=True):
        starts.append(starts[-1] + len(line))

    naming = (node for node in ast.walk(tree) if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return))
    named = {inner for node in naming for inner in ast.walk(node)}

    def edit(line: int, column: int, last: ast.expr, new: str) -> tuple[Edit, bool]:
        start, end = starts[line - 1] + column, starts[(last.end_lineno or 1) - 1] + (last.end_col_offset or 0)
        return Edit(file=str(file), line=line, start=start, old=source[start:end].decode(), new=new), last in named

    old, new = selector_of(suggestion.old), selector_of(suggestion.new)
    whole = {selector_of([*suggestion.kept, *suggestion.old]): selector_of([*suggestion.kept, *suggestion.new])}
    texts = {} if "internal:" in old else {old: new} | whole
    for node in _selector_texts(tree) if texts else ():
        if isinstance(node.value, str) and node.value in texts:
            yield edit(node.lineno, node.col_offset, node, literal(texts[node.value]))
    for call in ast.walk(tree) if not texts else ():
        if isinstance(call, ast.Call | ast.Attribute) and (first := _first_of(frame, call, old)):
            column = (first.end_col_offset or 0) - len(first.attr)
            yield edit(first.end_lineno or 1, column, call, code_of(suggestion.new))


def _selector_texts(tree: ast.AST) -> Iterator[ast.Constant]:
    """A selector is a call's first argument, or is given a name. The same text as a value to type is neither."""
    for node in ast.walk(tree):
        given: list[ast.expr | None] = []
        if isinstance(node, ast.Call) and not getattr(node.func, "attr", "").startswith(("get_by_", "to_", "not_to_")):
            given = [*node.args[:1], *(each.value for each in node.keywords if each.arg == "selector")]
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.Return):
            given = [node.value]
        yield from (each for each in given if isinstance(each, ast.Constant))


def _first_of(frame: Any, node: ast.expr, selector: str) -> ast.Attribute | None:
    """Where the calls that end at `node` begin, if their arguments are literals and they make `selector`."""
    steps: list[tuple[ast.Attribute, ast.Call | None]] = []
    while True:
        call = node if isinstance(node, ast.Call) else None
        name = call.func if call else node
        if not (isinstance(name, ast.Attribute) and name.attr.startswith(_BUILDS)):
            return None
        steps.insert(0, (name, call))
        with suppress(Error, ValueError, TypeError, AttributeError):
            made = frame.locator(_START)
            for each, arguments in steps:
                made = getattr(made, each.attr)
                if arguments is not None:
                    options = {str(option.arg): ast.literal_eval(option.value) for option in arguments.keywords}
                    made = made(*map(ast.literal_eval, arguments.args), **options)
            if internals.selector_of(made) == f"{_START} >> {selector}":
                return name
        node = name.value
