"""NAME.lock.json: what verified runs have learned about each step."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache
from itertools import cycle
from pathlib import Path
from typing import Any, get_origin

import cattrs
from attrs import evolve, frozen
from cattrs.cols import list_structure_factory

from anchor.automation.file import step_to_dict
from anchor.automation.lock_layout import SHARED, with_neighbours_restored, with_neighbours_shared
from anchor.automation.outline import actions, walk
from anchor.automation.steps import Node, Step
from anchor.automation.text_files import replacing
from anchor.core.errors import AnchorError
from anchor.grounding.control import Clues
from anchor.grounding.memory import Memory
from anchor.writes.shape import Shape, Slot

FORMAT = 2
LARGEST_LOCK = 50_000_000
_WIDEST_LINE = 400
"""A control or a field takes one line, which keeps diffs readable."""
_SECONDS_TO_WAIT = 30


@frozen(kw_only=True)
class Effect:
    """What followed the action, by kind: the wording of a page may change, and this should not."""

    navigates: bool = False
    opens_tab: bool = False
    changes_content: bool = False
    reads: bool = False
    """It fetched something."""
    storage: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()
    """How what is stored changed: `+` for something added, `-` removed, `~name` for a property."""
    announces: bool = False
    """The page showed a message of success."""
    warnings: tuple[str, ...] = ()
    """Digests of notices that look like errors, warnings or alerts and were there in a verified run."""
    asks: bool = False
    """The page went on to a further question."""
    keeps_form: bool = False
    """A new page came, with the form still filled in."""


@frozen
class Place:
    """A page that the run has been on."""

    address: str
    """Relative to the start address. Empty if it depends on the run's data."""
    headings: tuple[str, ...] = ()


@frozen(kw_only=True)
class Repair:
    """A target that was found again after it had changed."""

    step: int
    target: str
    before: str
    after: str
    evidence: str
    when: str

    def __str__(self) -> str:
        return f"step {self.step}: {self.before} is now {self.after} (by {self.evidence})"


@frozen
class SavedRepair:
    repair: Repair
    replaced: Memory | None = None
    replaced_writes: tuple[Shape, ...] | None = None


@frozen(kw_only=True)
class Extracted:
    """How to know a table, a list or a labelled value again. What it held is not kept."""

    id: str = ""
    columns: tuple[str, ...] = ()
    is_alone: bool = True
    """No other table had the same columns."""
    has_digits: bool = False
    others: tuple[str, ...] = ()
    """Digests of the names of the others of its kind."""


@frozen(kw_only=True)
class Destination:
    """How to know again what a `drag` drops on, when its name has changed."""

    name: str = ""
    """Empty until a repair has found it under another name than the step's."""
    id: str = ""
    others: tuple[str, ...] = ()
    """Digests of the names of the other places that could be dropped on."""


@frozen(kw_only=True)
class Learned:
    memory: Memory | None = None
    effect: Effect | None = None
    writes: tuple[Shape, ...] = ()
    options: Mapping[str, str] | None = None
    """The `value` behind each option that the step names literally."""
    opener: Clues | None = None
    """What had to be pressed to reveal the target."""
    only_opens: bool = False
    """All it did was bring the next step's target into view."""
    late: bool = False
    """The target came well after the page had gone quiet."""
    extracted: Extracted | None = None
    destination: Destination | None = None
    repairs: tuple[SavedRepair, ...] = ()
    place: Place | None = None
    """Where the target was."""
    leads_to: Place | None = None
    """Where a step that only navigates led."""
    polls: tuple[str, ...] = ()
    """The paths of requests that stayed open, and are not worth waiting for."""
    is_partial: bool = False
    """It comes from a lock of format 1 or from a recording, and gains what it lacks on its next verified run."""


Lock = dict[str, Learned]


def lock_path(automation: Path) -> Path:
    return automation.with_name(f"{automation.stem}.lock.json")


class StepKeys:
    """Names steps by their content, so that editing, adding or moving one leaves the others' entries alone."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def peek(self, step: Step) -> str:
        digest = hashlib.sha256(json.dumps(step_to_dict(step), sort_keys=True).encode()).hexdigest()[:10]
        key = f"{step.action} {digest}"
        return f"{key} #{self._seen[key] + 1}" if self._seen[key] else key

    def next(self, step: Step) -> str:
        key = self.peek(step)
        self._seen[key.partition(" #")[0]] += 1
        return key


def step_keys(steps: Iterable[Node]) -> list[str]:
    """One for each step, in the order of the file. A branch or a loop has none of its own."""
    return list(map(StepKeys().next, actions(tuple(steps))))


def on_route(key: str, route: Sequence[str]) -> str:
    """One "Save" may create a record after `else` and change one after `then`, so each route has its own entry."""
    return f"{' '.join(route)}: {key}" if route else key


def with_routes(keys: Sequence[str], known: Iterable[str]) -> list[str]:
    """`keys`, and each of them on every route that one of the `known` keys is on."""
    routes = sorted({"", *(key.rpartition(": ")[0] for key in known)})
    return list(dict.fromkeys(on_route(key.rpartition(": ")[2], route.split()) for route in routes for key in keys))


def step_numbers(steps: Sequence[Node], known: Iterable[str]) -> dict[str, int]:
    """By key, the number of the step, branch or loop at the top of the file."""
    numbers = [each.position.number for each in walk(steps) if isinstance(each.node, Step)]
    return dict(zip(with_routes(step_keys(steps), known), cycle(numbers)))


def realigned(lock: Lock, keys: Sequence[str]) -> Lock:
    """The lock, with the entries of identical steps renumbered after one of them was edited, added or removed."""
    keys = with_routes(keys, lock)
    remaining = iter(keys)
    if all(key in remaining for key in lock):
        return lock
    old_keys = list(lock)
    old, new = ([key.partition(" #")[0] for key in each] for each in (old_keys, keys))
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    shifted = {old_keys[was + n]: keys[now + n] for was, now, size in blocks for n in range(size)}
    in_place = {old_keys[n]: keys[n] for n in range(len(old)) if len(old) == len(new) and old[n] == new[n]}
    new_keys = max(in_place, shifted, key=len)
    taken = set(new_keys.values())
    return {new_keys.get(key, key): learned for key, learned in lock.items() if key in new_keys or key not in taken}


def merged(saved: Lock, learned: Lock, keys: Sequence[str]) -> Lock:
    """The entries of the steps `keys`, in their order: what a run has learned, over what is saved."""
    entries = realigned(saved, keys) | learned
    return {key: entries[key] for key in with_routes(keys, entries) if key in entries}


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(omit_if_default=True, forbid_extra_keys=True)
    for kind in (str, bool, int):
        converter.register_structure_hook(kind, _exactly)
        converter.register_unstructure_hook(kind, kind)  # A page's script may have said 1 for true.
    converter.register_structure_hook_factory(_is_tuple, lambda kind: _tuple_reader(kind, converter))
    converter.register_structure_hook_func(
        lambda kind: kind == str | Slot,
        lambda part, _: part if isinstance(part, str) else converter.structure(part, Slot),
    )
    return converter


def _exactly(value: object, kind: type) -> object:
    """Left to itself, cattrs would read "no" as true."""
    if type(value) is not kind:
        raise TypeError
    return value


def _is_tuple(kind: object) -> bool:
    return get_origin(kind) is tuple


def _tuple_reader(kind: Any, converter: cattrs.Converter) -> Callable[[object, Any], tuple[object, ...]]:
    """Left to itself, cattrs would read a text as a tuple of its letters."""
    read_list = list_structure_factory(kind, converter)
    return lambda value, _: tuple(read_list(_exactly(value, list), kind))


def parse_lock(text: str, source: str) -> Lock:
    def damaged(cause: object) -> AnchorError:
        return AnchorError(
            f"{source}: the lock is damaged: {cause}. Restore it from version control, or delete it to learn again."
        )

    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise damaged("it holds an unresolved merge conflict" if "\n<<<<<<< " in f"\n{text}" else error) from None
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is int and version > FORMAT:
        raise AnchorError(f"{source}: format {version} is newer than this version reads ({FORMAT}); upgrade anchor-web")
    if type(version) is not int or version < 1 or not isinstance(data.get("steps"), dict):
        raise damaged("it needs `format` and `steps` at its top")
    try:
        lock = _converter().structure(with_neighbours_restored(data["steps"]), Lock)
    except LookupError as error:
        raise damaged(error) from None
    except cattrs.BaseValidationError as error:
        raise damaged(cattrs.transform_error(error, "steps")[0]) from None
    return {key: evolve(learned, is_partial=True) for key, learned in lock.items()} if version == 1 else lock


def dump_lock(lock: Lock) -> str:
    return _dump({"format": FORMAT, "steps": with_neighbours_shared(_converter().unstructure(lock, Lock))}, "") + "\n"


def _dump(data: Any, indent: str) -> str:
    line = json.dumps(data, ensure_ascii=False)
    parts = data.values() if isinstance(data, dict) else data if isinstance(data, list | tuple) else ()
    gets_its_own_lines = (dict, list, tuple) if len(line) > _WIDEST_LINE else (dict,)
    is_a_small_change = isinstance(data, dict) and SHARED in data and len(line) <= 2 * _WIDEST_LINE
    if is_a_small_change or not any(isinstance(part, gets_its_own_lines) for part in parts):
        return line
    inner = indent + "  "
    if isinstance(data, dict):
        lines = [f"{inner}{json.dumps(key, ensure_ascii=False)}: {_dump(value, inner)}" for key, value in data.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    return "[\n" + ",\n".join(inner + _dump(item, inner) for item in data) + f"\n{indent}]"


_parse_once = lru_cache(maxsize=1)(parse_lock)
"""A run reads its lock to check it and again to use it, and a batch does so for each row."""


def read_lock(path: Path) -> Lock:
    try:
        if path.stat().st_size > LARGEST_LOCK:
            raise AnchorError(f"{path}: the lock is larger than {LARGEST_LOCK // 1_000_000} MB")
        content = path.read_bytes()
        return dict(_parse_once(content.decode(json.detect_encoding(content)), str(path)))
    except FileNotFoundError:
        return {}
    except (OSError, UnicodeDecodeError) as error:
        raise AnchorError(f"{path}: the lock cannot be read: {error}") from None


def update_lock(path: Path, change: Callable[[Lock], Lock]) -> None:
    """Apply `change` to the lock as it is now, which another run may have written since this one read it."""
    from filelock import FileLock  # Only a run that learned something pays for the import.

    path = path.resolve()
    name = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    with FileLock(Path(tempfile.gettempdir()) / f"anchor-{name}.lock", timeout=_SECONDS_TO_WAIT, mode=0o666):
        before = read_lock(path)
        after = change(dict(before))
        if list(after.items()) == list(before.items()) and path.exists():
            return
        with replacing(path, errors="backslashreplace", alone=True) as file:
            file.write(dump_lock(after))
