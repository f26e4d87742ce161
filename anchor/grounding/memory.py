"""What is remembered of a target and of the controls around it, and how well a control fits that."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import Any

from attrs import evolve, fields, frozen

from anchor.grounding.control import Clues, Control, Scope, Snapshot
from anchor.grounding.description import family
from anchor.grounding.subjects import is_a_command, subject_of
from anchor.language.lexicon import fold, identifier_core, identifier_words
from anchor.language.likeness import SAME_MEANING, covers, likeness, same_label

MOST_NEIGHBOURS = 60
"""Enough for a long form or a toolbar, and small enough to read in a diff."""
LABEL_WEIGHT = 6.0
"""An unchanged name outweighs any two identifiers."""
SLOT_WEIGHT = 0.9
_EXACT_WEIGHTS = {
    "field": 3.0, "href": 4.0, "test_id": 2.0, "id": 1.5, "value": 1.5,
    "form": 0.75, "slot": SLOT_WEIGHT, "submit": 1.25, "role": 1.0, "dialog": 0.5,
    "drawing": 3.0, "required": 1.25, "rules": 1.25,
}  # fmt: skip
_WORDED_WEIGHTS = {"hint": 1.5, "section": 0.75, "icon": 1.5}
_CLASSES_WEIGHT = 0.75
_PLACE_WEIGHT = 0.75
"""Counts against: a row's button is not a dialog's submit button, whatever their words."""
_TYPE_WEIGHT = 1.5
"""Only for a telling type such as password or email: most inputs are text."""
_HINTED_LABEL = 0.6
"""An icon or identifier that spells the old label is worth this much of a label."""
_GENERATED_ID = re.compile(r"\d{3,}|[:«]r\w+|^(ember|react|radix|mui|headlessui)|[0-9a-f]{8}")
_VARIES = "*"
"""Stands for the words in which like items differ, such as a record's key in an address."""
_OF_A_RECORD = ("href", "form", "id", "test_id", "field", "hint")
_PEERS_COMPARED = 20
CLUE_NAMES = tuple(field.name for field in fields(Clues))
_DEFINING = ("role", "name", "near", "field", "id", "test_id", "href", "type", "value", "form", "submit", "dialog")


@frozen(kw_only=True)
class Memory:
    target: Clues
    neighbours: tuple[Clues, ...] = ()
    is_data: bool = False
    """Its name says which record or option it is, so a merely similar name is another one."""
    subject: str = ""
    """The part of its name that says which record it is for, as in "Edit Spring sale"."""
    is_parameter: bool = False
    """A parameter names it, so its id and address are those of whichever item was chosen last."""
    namesakes: int = 1
    rank: int | None = None
    """Its place among controls that nothing else tells apart."""
    scope: Scope | None = None
    """How `within`, or the item in the description, matched."""


def clues_of(control: Clues) -> Clues:
    clues = Clues(**{name: getattr(control, name) for name in CLUE_NAMES})
    return evolve(clues, id="") if _GENERATED_ID.search(clues.id) else clues


def reworded(memory: Memory, change: Callable[[str], str]) -> Memory:
    """The memory with `change` applied to each text that may hold a parameter's value."""

    def reword(clues: Clues) -> Clues:
        texts = {
            name: getattr(clues, name)
            for name in ("name", "bare", "near", "hint", "text", "section", "href", "form", "value")
        }
        changed: dict[str, Any] = {name: new for name, old in texts.items() if old and (new := change(old)) != old}
        return evolve(clues, **changed) if changed else clues

    scope = memory.scope and evolve(memory.scope, text=change(memory.scope.text))
    return evolve(
        memory,
        target=reword(memory.target),
        neighbours=tuple(map(reword, memory.neighbours)),
        scope=scope,
        subject=memory.subject and change(memory.subject),
    )


def for_a_parameter(memory: Memory) -> Memory:
    """The memory of a control that a parameter names, less what was the last item's own."""
    target = evolve(
        memory.target, id="", test_id="", value="", slot="", href=pattern(memory.target.href) * (memory.subject != "")
    )
    neighbours = tuple(each for each in memory.neighbours if not same_label(each.label, target.label))
    return evolve(memory, target=target, neighbours=neighbours, is_parameter=True, rank=None)


def pattern(text: str) -> str:
    """Record ids and row numbers differ between like items."""
    return re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}|\d+", "0", text)


def is_of_one_thing(clue: str) -> bool:
    """Whether an address or an id names a page or a control, and not whichever record has that number today."""
    return bool(clue) and _VARIES not in clue and not any(map(str.isdigit, clue))


def same_pattern(remembered: str, seen: str) -> bool:
    return fnmatchcase(pattern(seen), re.sub(r"[?\[]", r"[\g<0>]", pattern(remembered)))


def same_address(remembered: str, seen: str) -> bool:
    """Addresses are remembered without their base path, so one may end with the other."""
    if _VARIES in remembered:
        return remembered.count("/") == seen.count("/") and same_pattern(remembered, seen)
    short, long = sorted((pattern(remembered), pattern(seen)), key=len)
    return short == long or (len(short) > 1 and short.startswith("/") and long.endswith(short))


def same_identifier(remembered: str, seen: str) -> bool:
    return remembered == seen or identifier_core(remembered) == identifier_core(seen) != ""


def _agrees(name: str, remembered: Clues, seen: Clues) -> bool:
    old, new = getattr(remembered, name), getattr(seen, name)
    return bool(old == new or (name in ("href", "form") and old and new and same_address(old, new)))


def changed_clues(memory: Memory, control: Control) -> list[str]:
    """The clues that differ enough to doubt that this is the same control doing the same thing."""
    old, new = memory.target, clues_of(control)
    changed = [name for name in _DEFINING if not _agrees(name, old, new)]
    if memory.is_parameter:
        has_moved = "form" in changed and not same_pattern(old.form, new.form)
        return [name for name in changed if name in ("role", "name", "type", "submit", "dialog")] + ["form"] * has_moved
    if memory.scope and memory.scope.record:
        # A record's controls carry its id.
        by_record = [name for name in changed if name in ("field", "id", "test_id", "value", "href", "form")]
        same = {name for name in by_record if same_pattern(getattr(old, name), getattr(new, name))}
        changed = [name for name in changed if name not in same and name != "near" and (name != "value" or old.value)]
    return changed


def label_likeness(remembered: Clues, seen: Clues) -> float:
    direct = max(likeness(remembered.label, seen.label), 0.9 * likeness(remembered.text or remembered.label, seen.text))
    if seen.label and any(map(str.isalpha, seen.label)):
        return direct
    texts = [identifier_words(text) for text in (seen.icon, seen.label, seen.id, *seen.classes.split())]
    spelt = (max(likeness(remembered.label, text), SAME_MEANING * covers(text, remembered.label)) for text in texts)
    return max(direct, _HINTED_LABEL * max(spelt))


def names_another_operation(remembered: Clues, seen: Clues) -> bool:
    """A form's buttons often share one `name`, and differ by `value`."""
    return (
        remembered.submit and bool(remembered.value and seen.value) and pattern(remembered.value) != pattern(seen.value)
    )


def evidence(remembered: Clues, seen: Clues) -> Iterator[tuple[str, float]]:
    """Each clue that speaks for `seen` being the remembered control, with its weight."""
    if alike := label_likeness(remembered, seen):
        yield "name", LABEL_WEIGHT * alike
    elif not remembered.label and not seen.label:
        yield "no name", 1.0
    for name, weight in _EXACT_WEIGHTS.items():
        is_shared = name == "field" and names_another_operation(remembered, seen)
        is_restyled = name in ("id", "test_id") and same_identifier(getattr(remembered, name), getattr(seen, name))
        # A field that took one value may come to take several.
        is_restyled |= name in ("id", "field") and f"{getattr(remembered, name)}s" == getattr(seen, name)
        if getattr(remembered, name) and (is_restyled or _agrees(name, remembered, seen)) and not is_shared:
            yield name, weight
    for name, weight in _WORDED_WEIGHTS.items():
        if alike := likeness(getattr(remembered, name), getattr(seen, name)):
            yield name, weight * alike
    if remembered.type == seen.type and seen.type not in ("", "text"):
        yield "type", _TYPE_WEIGHT
    if differing := sum(getattr(remembered, name) != getattr(seen, name) for name in ("dialog", "in_list", "submit")):
        yield "another place", -_PLACE_WEIGHT * differing
    old, new = set(remembered.classes.split()), set(seen.classes.split())
    if old & new:
        yield "classes", _CLASSES_WEIGHT * len(old & new) / len(old | new)


def similarity(remembered: Clues, seen: Clues) -> float:
    return sum(weight for _, weight in evidence(remembered, seen))


def namesakes_of(target: Clues, controls: tuple[Control, ...] | list[Control]) -> list[Control]:
    """The usable controls of the target's role and name."""
    return [
        control
        for control in controls
        if control.role == target.role
        and not (control.hidden or control.covered)
        and (same_label(control.label, target.label) or not (control.label or target.label))
    ]


def remember(snapshot: Snapshot, target: Control, scope: Scope | None, rivals: list[Control]) -> Memory:
    """Describe `target` and its neighbours. `rivals` are the controls that it was chosen from."""
    kin = [control for control in snapshot.controls if family(control.role) == family(target.role)]
    in_lists: dict[tuple[int, int, str], list[Control]] = defaultdict(list)
    columns: dict[tuple[int, str], list[Control]] = defaultdict(list)
    for control in kin:
        if control.series and control.field and family(control.role) == "entered":
            columns[control.series, pattern(control.field)].append(control)
        if control.series:
            in_lists[control.frame, control.series, fold(control.label)].append(control)

    def repeats_of(control: Control) -> list[Control]:
        return in_lists.get((control.frame, control.series, fold(control.label)), [control])[:_PEERS_COMPARED]

    own = _without_record_text(target, repeats_of(target)) if scope and scope.record else clues_of(target)
    position = kin.index(target)
    ranked = sorted(enumerate(kin), key=lambda pair: (pair[1].label != target.label, abs(pair[0] - position)))
    neighbours: dict[Clues, None] = {}
    kinds: set[object] = set()
    for _, control in ranked:
        if control is target or control.role == "text" or _does_the_same(control, target, scope):
            continue
        in_own_record = scope is not None and control.record == target.record
        if len(column := columns.get((control.series, pattern(control.field)), [])) > 1 and not in_own_record:
            # The same field in every row may bear the row's name, as in "Hours for Ada Quinn".
            first = _without_record_text(column[0], column[:_PEERS_COMPARED])
            neighbours[evolve(first, name=_common_to([each.name for each in column[:_PEERS_COMPARED]]))] = None
        elif not control.series or (family(control.role) == "entered" and not scope):
            neighbours[clues_of(control)] = None
        elif _links_to_a_record(control, repeats_of(control)):
            continue
        elif len(repeats := repeats_of(control)) > 1 or (in_own_record and control.role == "button"):
            if (kind := (repeats[0].key, control.role, control.classes)) not in kinds:
                neighbours[_without_record_text(control, repeats)] = None
            kinds.add(kind)
        if len(neighbours) == MOST_NEIGHBOURS:
            break
    namesakes = namesakes_of(target, rivals)
    twins = [control for control in namesakes if clues_of(control) == clues_of(target)]
    return Memory(
        target=evolve(own, name=target.name, text=target.text),
        neighbours=tuple(sorted(neighbours, key=repr)),
        is_data=names_a_record(target, kin),
        subject=subject_of(target, kin),
        namesakes=max(len(namesakes), 1),
        rank=twins.index(target) if len(twins) > 1 and target in twins and not target.series else None,
        scope=scope and evolve(scope, node=0, reach=0, hidden=False, columns=()),
    )


def _links_to_a_record(control: Control, repeats: list[Control]) -> bool:
    """Rows that share a carer share her link, whereas each row's "Edit" leads somewhere else."""
    addresses = [each.href for each in repeats if each.href.startswith("/")]
    return len(set(addresses)) < len(addresses) and not is_a_command(control.label)


def _without_record_text(control: Control, repeats: list[Control]) -> Clues:
    clues = clues_of(control)
    others = [clues_of(other) for other in repeats if other.record != control.record]
    numbered: dict[str, Any] = {
        name: _common_to([getattr(each, name) for each in (clues, *others)]) for name in _OF_A_RECORD
    }
    return evolve(
        clues,
        near="",
        text="",
        value=clues.value if clues.submit and clues.value.isalpha() else "",
        **numbered,
    )


def _common_to(texts: list[str]) -> str:
    """The first text, with a star for the words in which the others differ."""
    words = [re.findall(r"[^\W_]+|.", pattern(text)) for text in texts if text]
    if not texts[0] or all(each == words[0] for each in words):
        return pattern(texts[0])
    before = _common_start(words)
    after = _common_start([each[len(before) :][::-1] for each in words])
    return "".join([*before, _VARIES, *reversed(after)]) if any(map(str.isalpha, [*before, *after])) else ""


def _common_start(lists: list[list[str]]) -> list[str]:
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, zip(*lists, strict=False))]


def _does_the_same(control: Control, target: Control, scope: Scope | None) -> bool:
    """The same control in another row, or a second copy of it, must not rule the target out."""
    if control.frame == target.frame and (control.node == target.outer or control.outer == target.node):
        return True
    if control.role != target.role:
        return False
    if target.href and control.href == target.href:
        return True
    if fold(control.label) != fold(target.label):
        return False
    in_series = bool(target.series and control.series)
    return in_series or (scope is not None and not control.scopes) or clues_of(control) == clues_of(target)


def names_a_record(target: Control, kin: list[Control] | tuple[Control, ...]) -> bool:
    if not target.series or family(target.role) == "entered":
        return False
    if is_a_command(target.label):
        return False  # A toolbar is a row of like items too, but "Delete selected" is nobody's name.
    peers = [
        control
        for control in kin
        if (control.frame, control.series, control.role) == (target.frame, target.series, target.role)
        and control.record != target.record
    ]
    return bool(peers) and not any(fold(peer.label) == fold(target.label) for peer in peers)
