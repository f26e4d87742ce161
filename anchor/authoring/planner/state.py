"""What the planner knows when it picks a move: which words of a task are used, and which a label answers to."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import takewhile
from typing import Literal

from attrs import evolve, frozen

from anchor.authoring.planner.request import Request
from anchor.authoring.planner.tasks import Task
from anchor.authoring.planner.view import View, name_of
from anchor.authoring.planner.vocabulary import label_senses
from anchor.automation.steps import Action
from anchor.grounding.control import Control, TextMatch

LONGEST_MENTION = 8

# What speaks for a move, strongest first. The words that its label shares with the request add a little.
SECTION = 90  # It leads to the kind of thing that the task is about, and the page is about something else.
FORM = 80  # A form takes every value.
DEED = 70  # It names the verb, and the record if there is one.
OPENER = 60  # It opens the named record, or a blank form of the named kind.
PART = 50  # A form takes some values and may grow; or a bare "New".
ROW = 40  # It shows more of the named row.
HINT = 30  # Some of its words are the request's; or a search for the record.
GUESS = 20  # Nothing speaks for it, but it only leads somewhere.


@frozen(kw_only=True)
class Move:
    """One step, with the words of the request that explain it."""

    aim: Literal["look", "enter", "read", "send"]
    """A look leads towards the task and writes nothing, so it can be taken back. Only a send does the deed."""
    action: Action = "click"
    control: Control
    uses: frozenset[int] = frozenset()
    explains: frozenset[int] = frozenset()
    """For the first entry of a form: the words that all of its entries use."""
    score: float = 0.0
    """How well the request's words speak for it."""
    value: str | None = None
    within: range | None = None
    target: range | None = None
    """Set where the control's own name is data of the request."""
    is_plain: bool = False
    """It is a link, a search or an expander, so nobody is asked first."""
    only_shows: bool = False
    """By its role or its words, it does nothing but show something."""
    is_a_try: bool = False
    """It may come to nothing: a list whose options are not drawn yet may lack the value."""


@frozen
class Echo:
    """The words of a request that a label repeats."""

    positions: frozenset[int] = frozenset()
    score: float = 0.0
    missing: int = 0
    """How many of the label's words the request does not have."""
    leads: bool = False
    """The label's first word is among them."""

    @property
    def is_whole(self) -> bool:
        return bool(self.positions) and not self.missing


@frozen
class Place:
    """The row or section in which the request says that a control is."""

    within: range | None = None
    uses: frozenset[int] = frozenset()
    is_row: bool = False
    misfits: bool = False
    """The request says more of the row than the row bears out: "3 mugs", "mug large", "Ada, of Sales"."""


@frozen(kw_only=True, slots=False)
class State:
    request: Request
    task: Task
    view: View
    moves: tuple[Move, ...] = ()
    """What has been done for this task."""
    figure: str | None = None
    """The name of an output that has been read and not yet entered."""
    lacking: frozenset[tuple[str, str | None]] = frozenset()
    """The lists that were tried, each with the value that it does not offer."""

    def after(self, *moves: Move) -> State:
        figure = self.figure
        for move in moves:
            figure = move.value if move.aim == "read" else None if move.value == f"{{{figure}}}" else figure
        return evolve(self, moves=(*self.moves, *moves), figure=figure)

    @cached_property
    def used(self) -> frozenset[int]:
        return frozenset(position for move in self.moves for position in move.uses)

    @cached_property
    def free(self) -> list[int]:
        """The words that a move may still use. One that led to a page may be said again there, unless it is data."""
        spent = {p for m in self.moves for p in m.uses if m.aim != "look" or self.request.tokens[p].is_data}
        return [position for position in self.task.words if position not in spent]

    @property
    def entered(self) -> list[Move]:
        """What has been entered and not yet sent."""
        sent = max((index for index, move in enumerate(self.moves) if move.aim == "send"), default=-1)
        return [move for move in self.moves[sent + 1 :] if move.aim == "enter"]

    @property
    def is_done(self) -> bool:
        """Every word that matters is used, and the last move was the one that the verb asks for."""
        if not self.moves or self.left():
            return False
        last = self.moves[-1]
        is_read = last.aim == "read" and self.task.kind in ("read", "go", "search")
        return is_read or (last.aim == "send" and self.task.verb in last.uses and self.figure is None)

    @property
    def is_vague(self) -> bool:
        """ "Set" and "change" say too little to name a control by themselves. "Rename" does not."""
        return self.task.kind == "change" and not self.request.means(self.task.verb, "rename")

    @property
    def names(self) -> list[str]:
        return [self.request.text(span) for span in self.request.literals(self.task.words)]

    @cached_property
    def name_ending(self) -> list[int]:
        """ "Party" in "the kit Garden party" is part of a name, which "parties" does not match."""
        request, task = self.request, self.task
        if task.name is None or task.noun != task.name - 1 or request.tokens[task.name].kind != "word":
            return []
        run = takewhile(request.says, (p for p in request.clause_of(task.name) if p > task.name))
        return [p for p in run if request.tokens[p].kind == "word"]

    @cached_property
    def has_record(self) -> bool:
        """Whether a look has opened or ticked a record that the task names."""
        looks = [move for move in self.moves if move.aim == "look"]
        return any(move.within or any(self.request.tokens[p].is_data for p in move.uses) for move in looks)

    @property
    def has_ticked(self) -> bool:
        return any(move.aim == "look" and move.control.role == "checkbox" for move in self.moves)

    def is_topic(self, position: int) -> bool:
        return any(self.request.tokens[position].sense.fit(word) for word in self.view.topic)

    @property
    def is_at_its_noun(self) -> bool:
        """Whether the page is about the kind of thing that the task names."""
        noun = self.task.noun
        return noun is not None and (noun in self.used or self.is_topic(noun))

    def echo(self, label: str, among: Iterable[int] | None = None) -> Echo:
        request, tokens = self.request, self.request.tokens
        words = [p for p in (self.free if among is None else among) if request.tokens[p].kind in ("word", "number")]
        positions, fits = set(), []
        for sense in label_senses(label):
            fit = {position: sense.fit(request.tokens[position].sense) for position in words}
            # A function word takes a meaning only from its phrase, and a name is itself or nothing.
            fit = {p: f for p, f in fit.items() if f == 1 or (request.says(p) and not request.tokens[p].is_data)}
            fit = {p: f for p, f in fit.items() if p not in self.name_ending or sense.forms == tokens[p].sense.forms}
            fits.append(best := max(fit.values(), default=0.0))
            if best:
                positions.add(next(position for position in fit if fit[position] == best))
        return Echo(frozenset(positions), sum(fits), fits.count(0.0), bool(fits and fits[0]))

    def said(self, positions: Iterable[int]) -> str:
        return " ".join(self.request.tokens[position].text for position in positions)

    def unused(self, uses: Collection[int] = ()) -> list[int]:
        spent = {*self.used, *uses, self.task.verb}
        return [position for position in self.task.words if self.request.says(position) and position not in spent]

    def spare(self, uses: Collection[int] = ()) -> list[int]:
        """The unused words of the verb's own clause that are neither data nor mere description."""
        request, clause = self.request, self.request.clause_of(self.task.verb)
        idle = ("generic", "places", "as_shown")
        words = (p for p in self.unused(uses) if p in clause and not request.tokens[p].is_data)
        return [p for p in words if not any(request.is_in(p, name) for name in idle)]

    def left(self, uses: Collection[int] = ()) -> list[range]:
        """What a plan may not pass over: data, decisive words, a new value, and clauses of which nothing is used."""
        request, task, unused = self.request, self.task, self.unused({*uses, self.task.closing or self.task.verb})
        found = request.literals(unused)
        for position in unused:
            clause = [p for p in request.clause_of(position) if request.says(p) and p in task.words]
            if task.new_value in request.clause_of(position) and position >= (task.new_value or 0):
                clause = [p for p in clause if p >= (task.new_value or 0)]
            if any(position in span for span in found):
                continue
            if all(p in unused and not request.tokens[p].is_data for p in clause):
                found.append(range(clause[0], clause[-1] + 1))
            elif request.is_in(position, "decisive"):
                found.append(range(position, position + 1))
        return sorted(found, key=lambda span: span.start)

    def is_covered(self, uses: Collection[int] = ()) -> bool:
        return self.figure is None and not self.left(uses)

    def quoted(self, spans: Iterable[range]) -> str:
        return ", ".join(f'"{self.request.template(span)}"' for span in spans) or "the figure that was read"

    @cached_property
    def mentions(self) -> dict[str, range]:
        """The runs of the task's words that could name a row. "Ada Quinn" is not one in "Ada Quinn Jr"."""
        request, words = self.request, set(self.task.words)
        names = request.literals(words)
        return {
            request.text(span): span
            for span in request.spans(LONGEST_MENTION)
            if words.issuperset(span) and request.says(span[0]) and request.says(span[-1])
            if not any(name.start < edge < name.stop for name in names for edge in (span.start, span.stop))
        }

    def place(self, control: Control, label_uses: Collection[int] = ()) -> Place:
        """`label_uses` name the control itself: "Add a product" does not name a row by its "Add" link."""
        request, taken = self.request, {*label_uses, self.task.verb}
        spans = [self.mentions[text] for text in self._names_around(control)]
        spans = [span for span in spans if any(request.says(p) and p not in taken for p in span)]
        # The row that reads "30" is not the one whose price is to become 30.
        spans = [span for span in spans if span.start != self.task.new_value]
        if not spans:
            return Place()
        uses = frozenset(position for span in spans for position in span)
        namesakes = (each for each in self.view.namesakes.get(name_of(control), ()) if each != control)
        shared = {text for each in namesakes for text in self._names_around(each)}
        # A parameter has to end up in the step, or another value would change nothing.
        within = max(
            spans, key=lambda span: (request.text(span) not in shared, "{" in request.template(span), len(span))
        )
        is_row = any(self.view.scopes[index].record for index in control.scopes)
        return Place(within, uses, is_row, is_row and any(self._misfits(span, {*uses, *taken}) for span in spans))

    def _names_around(self, control: Control) -> list[str]:
        scopes = (self.view.scopes[index] for index in control.scopes)
        firm = (s for s in scopes if s.match < TextMatch.WORDS and not s.reach and (s.record or s.heading))
        return [text for text in dict.fromkeys(scope.text for scope in firm) if text in self.mentions]

    def _misfits(self, span: range, uses: Collection[int]) -> bool:
        request, tokens, unused = self.request, self.request.tokens, self.unused(uses)
        before, after = span.start - 1, span.stop
        is_counted = before in unused and tokens[before].kind == "number" and tokens[before].text != "1"
        rest = next((p for p in range(after, len(tokens)) if request.says(p)), after)
        is_described = any(request.is_in(p, "describers") for p in range(after, rest)) and tokens[rest].is_data
        # Another row of Sales is not that of "Ada, of Sales".
        rows = {scope.text for scope in self.view.scopes if scope.record and scope.match == TextMatch.WHOLE}
        is_another = any(name.start < span.start and request.text(name) in rows for name in request.literals(unused))
        return (
            is_counted
            or is_another
            or (after in unused and not tokens[span[-1]].is_data)
            or (is_described and rest in unused)
        )
