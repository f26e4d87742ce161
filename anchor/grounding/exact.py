"""The first attempt: a target that is as described, or as last saved."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from anchor.grounding.control import Clues, Control, Scope, Snapshot, TextMatch
from anchor.grounding.description import Reading, can_take, family, is_usual_for, readings, role_named
from anchor.grounding.memory import Memory, changed_clues, clues_of, namesakes_of, pattern, similarity
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.grounding.position import by_position
from anchor.grounding.scoping import Scoped, item_controls, scoped_controls
from anchor.language.lexicon import has_words
from anchor.language.likeness import consequences, same_label

NAMESAKE_MARGIN = 0.5
"""Namesakes share most clues, so one real difference, such as the section, has to decide."""


def ground_exactly(wanted: Wanted, snapshot: Snapshot) -> Choice | Miss:
    memory, settle = wanted.memory, by_position if wanted.nth else settle_ties
    is_a_place = (wanted.selector or "").endswith(" *") and bool(wanted.target or wanted.role)
    if is_a_place and (inside := _picked(wanted, snapshot)):
        # Such a selector says only where to look.
        named = [pair for pair in inside if any(_reads_as(each, wanted, pair[0]) for each in readings_of(wanted))]
        named = named or [pair for pair in inside if pair[0].role != "text" and has_words(pair[0].label, wanted.target)]
        if named or memory is None or wanted.nth:
            return settle(wanted, named, inside) if named else Miss()
    elif (memory is None or not wanted.target) and wanted.selector and (picked := _picked(wanted, snapshot)):
        return settle(wanted, picked, picked)
    for fitting, group in _fits(wanted, snapshot):
        if memory and wanted.eliminate:
            fitting = [pair for pair in fitting if not _is_remembered_namesake(memory, pair[0])]
        if fitting:
            found = settle(wanted, fitting, group)
            # The hidden parts of one widget often share its name. Other clues may still tell.
            if not (memory and isinstance(found, Miss) and all(tied.control.hidden for tied in found.tied)):
                return found
    return Miss()


def usable(wanted: Wanted, group: Scoped) -> Scoped:
    return [pair for pair in group if can_take(wanted.action, pair[0]) and pair[0].key not in wanted.excluded]


def readings_of(wanted: Wanted) -> tuple[Reading, ...]:
    return readings(wanted.target, find_item=wanted.within is None)


def scope_texts(wanted: Wanted) -> list[str]:
    """The texts whose scopes an observation has to report."""
    return [wanted.within] if wanted.within else list(dict.fromkeys(r.item for r in readings_of(wanted) if r.item))


def _picked(wanted: Wanted, snapshot: Snapshot) -> Scoped:
    groups = scoped_controls(snapshot, wanted.within)
    groups = groups or scoped_controls(snapshot, wanted.within, Scope(text="", match=TextMatch.WORDS))
    picked = ([pair for pair in usable(wanted, group) if pair[0].picked] for group in groups)
    return next(filter(None, picked), [])


def _fits(wanted: Wanted, snapshot: Snapshot) -> Iterator[tuple[Scoped, Scoped]]:
    """Sets of fitting controls, best first, each with the group that it was taken from."""
    memory = wanted.memory
    learned = memory.scope if memory else None
    for reading in readings_of(wanted):
        if memory and reading.item and not (learned and learned.text == reading.item):
            continue
        if learned and not wanted.within and not reading.item:
            continue
        for group in item_controls(snapshot, wanted.within or reading.item, learned, is_guess=not wanted.within):
            fitting = [pair for pair in usable(wanted, group) if _reads_as(reading, wanted, pair[0])]
            is_the_only_one = (
                len(fitting) == 1 and family(fitting[0][0].role) != "pressed" and (wanted.within or reading.item)
            )
            is_plain = wanted.nth or (is_the_only_one and not (memory and _is_another_field(memory, fitting[0][0])))
            if memory and not reading.name and not is_plain:
                fitting = [pair for pair in fitting if _as_saved(memory.target, pair[0])]
            # "link do carrinho" is more likely the cart's link than any link near the word "carrinho".
            if reading.name or not reading.item or all(scope and scope.record for _, scope in fitting):
                yield fitting, group
    if memory:
        for group in scoped_controls(snapshot, wanted.within or (learned.text if learned else None), learned):
            yield [pair for pair in usable(wanted, group) if _as_saved(memory.target, pair[0])], group
    if memory and wanted.within and not (learned or wanted.data or snapshot.scopes):
        # A repair has found it by its address or id, where the heading that `within` names was reworded.
        page = scoped_controls(snapshot, None)[0]
        yield [pair for pair in usable(wanted, page) if not changed_clues(memory, pair[0])], page


def _reads_as(reading: Reading, wanted: Wanted, control: Control) -> bool:
    if not reading.name:
        roles = reading.roles or {role_named(wanted.role or "")}
        return control.role in roles or ("button" in roles and control.role == "clickable")
    if (old := wanted.memory and wanted.memory.target) and control.role != old.role:
        # A link may become a button. A list's own filter box, which shares its label, is not the list.
        swapped = family(control.role) != family(old.role) or (wanted.action == "select" and control.role == "textbox")
        if swapped and wanted.action in ("click", "select") and not is_usual_for(wanted.action, control):
            return False
    if control.role == "text" and _wants_a_control(reading, wanted, control):
        return False
    return any(
        same_label(reading.name, text)
        for text in (control.name, control.bare, control.near, control.hint, control.text, *control.aliases)
    )


def _wants_a_control(reading: Reading, wanted: Wanted, text: Control) -> bool:
    """A heading that reads "Sign in" is not the button that used to."""
    if wanted.memory:
        is_harmless = wanted.only_opens or (wanted.only_navigates and text.pressable and not text.hidden)
        return wanted.memory.target.role != "text" and not is_harmless
    return wanted.action in ("click", "download") and bool(reading.roles or wanted.role or consequences(reading.name))


def _as_saved(target: Clues, control: Control) -> bool:
    if control.role != target.role:
        return False
    if target.label:
        return same_label(target.label, control.label) or same_label(target.name, control.name)
    # With no name to go by, it is the same control only if nothing else has changed.
    return not changed_clues(Memory(target=target, scope=Scope(text="", record=bool(control.record))), control)


def _is_another_field(memory: Memory, control: Control) -> bool:
    """The one box that is left in a row may be the other of two that were there."""
    name = pattern(control.field)
    return name != pattern(memory.target.field) and any(
        name == pattern(other.field) != "" for other in memory.neighbours
    )


def _is_remembered_namesake(memory: Memory, control: Control) -> bool:
    if memory.is_parameter:
        return False
    fit = similarity(memory.target, control)
    namesakes = (other for other in memory.neighbours if other.label == control.label and other.role == control.role)
    return any(similarity(other, control) > fit or other == clues_of(control) != memory.target for other in namesakes)


def settle_ties(wanted: Wanted, fitting: Scoped, group: Scoped) -> Choice | Miss:
    """Choose among controls that all answer to the name."""
    roles = {role_named(wanted.role)} if wanted.role else {role for each in readings_of(wanted) for role in each.roles}
    plain_preferences: list[Callable[[Control], bool]] = [
        lambda control: control.role != "text",
        lambda control: not control.hidden,
        lambda control: control.role in roles and not wanted.memory,
        lambda control: is_usual_for(wanted.action, control),
        lambda control: control.role != "clickable" or bool(wanted.memory),
    ]
    outers = {(control.frame, control.outer) for control, _ in fitting}
    plain_preferences.append(lambda control: control.key not in outers or bool(wanted.memory))
    if wanted.follows_a_click and not wanted.memory:
        plain_preferences.insert(2, lambda control: not control.covered)
    left = _narrowed(fitting, plain_preferences)
    contested = len(left) > 1 and not _interchangeable([control for control, _ in left])
    # Two records that both fit are never told apart by anything but the data.
    if len({scope.node for _, scope in left if scope and scope.record}) < 2 and not _in_several_records(left):
        if wanted.memory:
            left = _most_similar(wanted.memory, left)
        left = _narrowed(left, [lambda control: control.role in roles, *_by_context(wanted)])
    rivals = tuple(control for control, _ in group)
    if len(left) > 1 and not _interchangeable([control for control, _ in left]):
        return Miss(tied=tuple(Choice(control=c, scope=s, rivals=rivals, doubtful=True) for c, s in left))
    control, scope = left[0]
    doubtful = contested
    if memory := wanted.memory:
        doubtful = bool(changed_clues(memory, control)) or len(namesakes_of(control, rivals)) > memory.namesakes
    return Choice(control=control, scope=scope, rivals=rivals, doubtful=doubtful)


def _in_several_records(pairs: Scoped) -> bool:
    records = {control.record for control, _ in pairs}
    in_one_list = len({(control.frame, control.series) for control, _ in pairs}) == 1 and pairs[0][0].series != 0
    return len(records) > 1 and in_one_list and family(pairs[0][0].role) != "entered"


def _narrowed(pairs: Scoped, preferences: list[Callable[[Control], bool]]) -> Scoped:
    for prefers in preferences:
        if len(pairs) > 1:
            pairs = [pair for pair in pairs if prefers(pair[0])] or pairs
    return pairs


def _most_similar(memory: Memory, pairs: Scoped) -> Scoped:
    scores = [similarity(memory.target, control) for control, _ in pairs]
    best = [pair for pair, score in zip(pairs, scores, strict=True) if score > max(scores) - NAMESAKE_MARGIN]
    return [best[memory.rank]] if memory.rank is not None and memory.rank < len(best) == memory.namesakes else best


def _by_context(wanted: Wanted) -> list[Callable[[Control], bool]]:
    """What a person goes by between namesakes: the form that they have been filling in."""
    last = wanted.entered[-1] if wanted.entered else None
    preferences: list[Callable[[Control], bool]] = [
        lambda control: not control.disabled,
        lambda control: any(same_label(control.name, each.name) for each in readings_of(wanted)),
        lambda control: any(same_label(control.label, each.name) for each in readings_of(wanted)),
        # An overlay that nobody opened is an intruder, and its namesake of a field is not the one meant.
        lambda control: control.covered != wanted.follows_a_click,
        lambda control: control.dialog == wanted.follows_a_click,
        # The section "Admin", beside the user "admin".
        lambda control: bool(control.href) and any(control.label == each.name for each in readings_of(wanted)),
    ]
    if last:
        preferences += [
            lambda control: (
                control.form_node != 0 and (control.frame, control.form_node) == (last.frame, last.form_node)
            ),
            lambda control: control.submit and control.form_node == last.form_node,
            lambda control: control.section == last.section != "",
        ]
    return preferences


def _interchangeable(controls: list[Control]) -> bool:
    """The same link twice, or a form's submit button above and below it."""
    first = controls[0]
    if first.href:
        return all(control.href == first.href for control in controls)
    purposes = {(c.frame, c.form_node, c.form, c.field, c.value, c.submit) for c in controls}
    return first.submit and len(purposes) == 1 and not _in_several_records([(control, None) for control in controls])
