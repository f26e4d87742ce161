"""The moves that a page's buttons, links and row boxes offer. Each function lists one kind."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from anchor.authoring.planner.state import DEED, GUESS, HINT, OPENER, PART, ROW, SECTION, Echo, Move, Place, State
from anchor.authoring.planner.vetting import HARMFUL, adds_words, is_asked_for, is_said
from anchor.authoring.planner.view import is_pressed, means, name_of
from anchor.authoring.planner.vocabulary import label_senses, listed
from anchor.grounding.control import Control
from anchor.grounding.openers import is_expander
from anchor.language import lexicon
from anchor.language.likeness import are_opposed, consequences, numbers_differ, same_label

_SPARE_WORD = 0.4  # A label's spare word counts against it, though less than a shared word counts for it.


class _Candidate:
    """A control, read against the task."""

    def __init__(self, state: State, control: Control, *, is_in_a_menu: bool) -> None:
        self.state, self.control, self.label = state, control, name_of(control)
        request, task = self.request, self.task = state.request, state.task
        self.words = [position for position in state.free if not request.is_negated(position)]
        free = (span for span in state.mentions.values() if set(span) <= set(self.words))
        names = (span for span in free if request.tokens[span.start].is_data and span.start != task.new_value)
        self.spelt = next((span for span in names if same_label(request.text(span), self.label)), None)
        heard = state.echo(self.label, self.words)
        # Part of a name is another name.
        heard = Echo() if all(request.tokens[position].is_data for position in heard.positions) else heard
        self.heard = Echo(frozenset(self.spelt), len(label_senses(self.label)), leads=True) if self.spelt else heard
        self.place = Place() if self.spelt else state.place(control, heard.positions)
        self.uses = self.heard.positions | self.place.uses
        self.effects = frozenset() if self.spelt and control.href else consequences(self.label)
        self.only_shows = bool(control.href) or control.role == "tab" or is_expander(control)
        self.navigates = self.only_shows or is_in_a_menu
        self.has_verb = task.verb in heard.positions and (heard.leads or heard.is_whole)

    def move(self, score: float, /, **changes: Any) -> Move:
        control = self.control
        score += self.heard.score - _SPARE_WORD * self.heard.missing + len(self.place.uses)
        usual: dict[str, Any] = {
            "aim": "look",
            "uses": self.uses - {self.task.verb},
            "within": self.place.within,
            "target": self.spelt if self.spelt and "{" in self.request.template(self.spelt) else None,
            "score": score - (control.role == "clickable") / 2,
            "is_plain": (self.only_shows or means(control, "search")) and not self.effects,
            "only_shows": self.navigates and not self.effects and not self.has_verb,
        }
        return Move(control=control, **usual | changes)

    @cached_property
    def spare(self) -> list[int]:
        return self.state.spare(self.uses)

    @property
    def is_ruled_out(self) -> bool:
        said, control = self.state.said(self.words), self.control
        differs = (
            self.heard.missing
            and self.heard.positions
            and (are_opposed(said, self.label) or numbers_differ(said, self.label))
        )
        is_of_any_row = self.place.within is None and self.state.view.is_in_each_row(control)
        is_asked = (self.spelt and control.href) or is_asked_for(self.state, self.label)
        return bool(self.place.misfits or differs or is_of_any_row or not is_asked)

    @property
    def is_exact(self) -> bool:
        """An icon called "Delete" may have the tooltip "Delete selected category"."""
        hint = self.control.hint
        in_full = hint if hint.startswith(self.label) and len(hint.split()) <= 3 else self.label
        return bool(self.spelt or (self.heard.positions and not adds_words(self.state, in_full)))

    @property
    def opens_form(self) -> bool:
        if self.task.kind == "change":
            return means(self.control, "edit")
        return means(self.control, "add") and (self.task.kind == "create" or self.task.verb in self.heard.positions)

    @property
    def makes_another_kind(self) -> bool:
        """ "Add group", where the user Bo is to be added to the group Staff."""
        task = self.task
        labels = {span.start - 1 for span in self.request.literals(task.words) if span.start != task.name}
        is_of_a_kind = task.kind == "create" and task.name is not None and task.noun not in (None, *self.uses)
        return is_of_a_kind and self.place.within is None and bool(labels & self.heard.positions)

    @property
    def is_a_verb(self) -> bool:
        """ "Order" may do something; "Orders" is a place."""
        first = lexicon.fold(self.label).partition(" ")[0]
        return any(first in listed(name) for name in ("doing", "changing", "creating"))

    @property
    def strays(self) -> bool:
        """Once a record is chosen, another part of the application would be taken for that record's."""
        href, view = self.control.href, self.state.view
        is_below = href.startswith(view.here.partition("?")[0]) if href else self.only_shows
        return self.state.has_record and not is_below


def clicks(state: State) -> Iterator[Move]:
    menus = state.view.menus
    for control in (each for each in state.view.in_reach if not each.disabled):
        if control.role == "checkbox":
            yield from _ticks(state, control)
        elif is_pressed(control) or control.role == "radio":
            it = _Candidate(state, control, is_in_a_menu=control in menus)
            kinds = _KINDS if is_pressed(control) else (_menu_radio,)
            if not it.is_ruled_out and (move := next(filter(None, (kind(it) for kind in kinds)), None)):
                yield move


def _goal(it: _Candidate) -> Move | None:
    """What is to be opened, clicked or filtered by. The link "Reports" is only on the way to "the annual report"."""
    state, task = it.state, it.task
    if task.kind not in ("go", "search") or not it.is_exact or not state.is_covered(it.uses):
        return None
    is_named = it.spelt or it.place.within  # Then "the order" only says what it is.
    spare = [p for p in it.spare if not (state.is_topic(p) or (is_named and p == task.noun))]
    objects = [position for position in it.heard.positions if position != task.verb and it.request.says(position)]
    if task.kind == "search":
        rest = (p for p in state.unused(it.uses) if not (state.is_topic(p) or it.request.is_in(p, "as_shown")))
        is_it = bool(objects) and "?" in it.control.href and not any(rest)
    elif it.effects and not it.request.is_in(task.verb, "pressing"):
        is_it = it.heard.is_whole and bool(objects and it.control.href) and not spare
    else:
        is_described = len(objects) > 1 and it.heard.is_whole and all(position < min(objects) for position in spare)
        is_it = bool(objects or (it.has_verb and it.place.within)) and (not spare or is_described)
    return it.move(DEED, aim="send", uses=it.uses | {task.verb}) if is_it else None


def _opener(it: _Candidate) -> Move | None:
    """ "New product" for a task that creates, "Edit" for one that changes."""
    state, task = it.state, it.task
    has_more = it.spare or not state.is_covered(it.uses)
    if not (it.opens_form and has_more) or it.control.submit or adds_words(state, it.label):
        return None
    if it.makes_another_kind:
        return None
    is_bare = task.noun not in it.uses and it.place.within is None
    lacks_record = any(span.start < (task.new_value or 0) for span in state.left(it.uses))
    in_address = state.echo(lexicon.identifier_words(it.control.href), [task.noun or task.verb]).score
    return it.move((OPENER + 5 if not is_bare else HINT + 5 if lacks_record else PART) + in_address, only_shows=True)


def _deed(it: _Candidate) -> Move | None:
    """It names the verb. While part of the task is unused it may only lead on, as to a dialog for the reason."""
    state, task, heard, control = it.state, it.task, it.heard, it.control
    is_placed = it.place.within is not None
    # "Invite user" will do for "Invite ada@example.com", but "Delete account" not for "Delete the comment".
    by_verb = it.has_verb and (heard.is_whole or is_placed or not it.spare)
    by_verb &= not (control.href and state.is_vague and len(heard.positions) == 1)
    # "Paid" in the menu of the row that is to be marked as paid.
    is_the_rest = state.has_record and not it.spare and task.kind != "create" and task.noun not in heard.positions
    by_object = (
        heard.is_whole and not it.navigates and task.kind != "search" and (len(heard.positions) > 1 or is_the_rest)
    )
    # A lone "Delete" in the wrong row would otherwise do for "Delete Ada".
    is_in_other_row = control.in_list and not is_placed and it.spare and (it.effects or not it.only_shows)
    if (
        task.kind == "go"
        or it.spelt
        or it.makes_another_kind
        or not it.is_exact
        or is_in_other_row
        or not (by_verb or by_object)
    ):
        return None
    uses = it.uses | {task.verb}
    if state.is_covered(uses) and not (task.kind == "search" and it.spare):
        # A page that was reached by a guess may list a namesake of another kind.
        is_astray = any(move.score < HINT for move in state.moves) and not state.is_at_its_noun
        return None if is_astray and task.noun not in (None, *uses) else it.move(DEED, aim="send", uses=uses)
    is_placed |= state.has_record or task.noun in uses
    is_harmful = bool(it.effects & HARMFUL)
    if control.submit or not (is_placed or not (control.in_list or (control.hidden and is_harmful))):
        return None
    score = OPENER + 2 if is_placed else GUESS + 2 if is_harmful else PART
    return it.move(score, uses=it.uses - {task.verb} if task.kind == "search" else uses, only_shows=False)


def _record(it: _Candidate) -> Move | None:
    """The link that reads as the record's name. What is to be created is not looked for."""
    task, control = it.task, it.control
    if not it.spelt or task.kind == "enter" or not (control.href or control.role in ("tab", "clickable", "link")):
        return None
    if task.kind == "create":
        is_new = task.name in it.spelt or it.state.view.refines(control)
        return None if is_new else it.move(HINT + 5, only_shows=True)
    return it.move(OPENER - 5 * (control.role == "clickable"), only_shows=True)


def _section(it: _Candidate) -> Move | None:
    """Its whole label is words of the task: "Products", "User list"."""
    state, control = it.state, it.control
    idle = sum(word.is_in("generic") and not is_said(state, word) for word in label_senses(it.label))
    words = [p for p in it.heard.positions - {it.task.verb, *state.used} if it.request.says(p)]
    is_here = control.selected or state.view.is_current(control)
    if it.heard.missing > idle or not words or is_here or it.strays or (control.hidden and not control.label):
        return None
    is_the_noun = it.task.noun in words
    if all(map(state.is_topic, words)):  # The page may only seem to be about that, as "Customer desk" does.
        return it.move(HINT - 2, only_shows=True) if it.navigates and is_the_noun else None
    if it.navigates or (control.role == "menuitem" and is_the_noun and not it.is_a_verb):
        return it.move(SECTION if is_the_noun else ROW + 5, only_shows=True)
    return it.move(HINT) if not it.is_a_verb and (is_the_noun or not control.in_list) else None


def _toolbar_menu(it: _Candidate) -> Move | None:
    """ "With selected" or "Bulk actions", once a row is ticked."""
    words = label_senses(it.label)
    is_one = bool(words) and all(word.concepts & {"selected", "action", "all"} for word in words)
    is_closed = not (it.control.hidden or it.control.selected)
    return it.move(DEED - 2, only_shows=True) if it.state.has_ticked and is_one and is_closed else None


def _in_row(it: _Candidate) -> Move | None:
    """The named row's menu, its details, the row itself, or the cell that is to be changed in place."""
    state, control, kind = it.state, it.control, it.task.kind
    is_named = it.place.is_row and any(it.request.tokens[p].is_data or not state.is_topic(p) for p in it.place.uses)
    if not is_named or it.place.within is None or kind in ("create", "enter") or control.hidden:
        return None
    columns = (each.name for each in state.view.figures if each.within and same_label(each.value, it.label))
    is_the_cell = kind == "change" and not control.href and any(state.echo(name).is_whole for name in columns)
    is_an_icon = control.role == "button" and not (control.label or control.href or it.is_a_verb)
    is_the_row = control.role == "clickable" and it.request.text(it.place.within) in it.label
    ways = (
        (OPENER + 8, is_the_cell and control.role != "clickable"),
        (ROW + 2, is_expander(control) or means(control, "view", "details") or is_an_icon),
        (ROW - 5, is_the_cell or is_the_row or (kind == "read" and means(control, "edit"))),
    )
    score = next((score for score, holds in ways if holds), None)
    return it.move(score, uses=it.place.uses, only_shows=not is_an_icon or is_expander(control)) if score else None


def _elsewhere(it: _Candidate) -> Move | None:
    """Any other link of the navigation, tab or closed section."""
    state, control, view = it.state, it.control, it.state.view
    is_open = not (control.selected or view.is_of_a_list(control) or lexicon.mentions(it.label, "dismiss"))
    is_named = (control.label or not control.href) and (it.uses or not control.hidden)
    if not (it.navigates and is_named and is_open) or it.is_a_verb or it.strays:
        return None
    said = state.echo(f"{it.label} {control.section}").positions - {it.task.verb, *state.used}
    hints = [p for p in said if it.request.says(p) and not it.request.tokens[p].is_data]
    stays = it.only_shows and not control.href
    if not all(map(state.is_topic, hints)):
        score = HINT - it.heard.missing + 2.0 * (it.task.noun in hints)
    elif (stays or not state.is_at_its_noun) and not control.hidden:
        shows_more = stays and (not control.collapsed or lexicon.begins_with(it.label, "expand"))
        score = GUESS - 1 + shows_more / 2 + bool(hints) / 4
    else:
        return None
    return it.move(0, score=score, uses=frozenset(), within=None)


def _lead(it: _Candidate) -> Move | None:
    """What announces no deed may lead to where the task can be done."""
    kinds = () if it.effects or it.control.submit else (_record, _section, _toolbar_menu, _in_row, _elsewhere)
    return next(filter(None, (kind(it) for kind in kinds[: 1 if it.spelt else None])), None)


_KINDS = (_goal, _opener, _deed, _lead)


def _menu_radio(it: _Candidate) -> Move | None:
    """Radio buttons outside any form may be a page's menu."""
    is_named = (it.heard.is_whole or it.opens_form) and it.task.noun in it.heard.positions
    is_there = it.control.checked or (it.state.is_at_its_noun and not it.opens_form)
    if not is_named or is_there or it.control.form_node:
        return None
    return it.move(OPENER + 5 * it.opens_form, action="check", only_shows=True)


def _ticks(state: State, box: Control) -> Iterator[Move]:
    """A row's only box selects the row. Where the request says to tick or complete the row, that is the deed."""
    request, task, place = state.request, state.task, state.place(box)
    every = [each for each in state.view.in_reach if each.role == "checkbox"]
    is_alone = sum(each.record == box.record and not each.hidden for each in every) == 1
    if not (place.is_row and is_alone and place.uses - state.used) or box.checked or box.hidden or place.misfits:
        return
    tick: dict[str, Any] = {"action": "check", "control": box, "within": place.within}
    said = frozenset(p for p in task.words if request.is_in(p, "ticking") and not request.is_negated(p))
    if task.kind == "enter" and state.is_covered(place.uses) and not request.is_in(task.verb, "negators"):
        yield Move(aim="enter", uses=place.uses, score=OPENER + len(place.uses), **tick)
    elif said and state.is_covered(place.uses | said) and not state.spare(place.uses | said):
        yield Move(aim="send", uses=place.uses | said | {task.verb}, score=OPENER + len(place.uses), **tick)
    selects = not box.name or means(box, "select") or state.view.is_in_each_row(box)
    tools = (each for each in state.view.controls if each.record != box.record and not (said and each.href))
    labels = (text for each in tools for text in (name_of(each) * is_pressed(each), *each.options))
    is_offered = not state.is_vague and any(state.echo(text, [task.verb]).leads for text in labels)
    # Some toolbars are drawn only once a row is ticked. Their table has a box that ticks all rows.
    has_tick_all = any((each.series, each.name, each.field) != (box.series, box.name, box.field) for each in every)
    if task.kind in ("do", "change") and selects and (is_offered or (has_tick_all and not said)):
        score = (OPENER + 3 if is_offered else HINT + 2) + len(place.uses)
        yield Move(aim="look", uses=place.uses, score=score, is_plain=True, only_shows=True, **tick)
