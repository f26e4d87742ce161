"""Which words of a request a label answers to, and what of the request is still unused."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from attrs import frozen

from anchor.authoring.planner.request import Request
from anchor.authoring.planner.vocabulary import label_senses
from anchor.language.lexicon import is_one_of
from anchor.language.likeness import consequences, qualifiers

HARMFUL = frozenset({"pay", "delete", "reverse", "grant"})
COMMITS = frozenset({"save", "send", "confirm"})
_MOVES_ON = frozenset({"next", "back", "close", "view", "login", "logout"})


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


def echo(request: Request, label: str, among: Iterable[int]) -> Echo:
    words = [position for position in among if request.tokens[position].kind in ("word", "number")]
    positions, fits = set(), []
    for sense in label_senses(label):
        fit = {position: sense.fit(request.tokens[position].sense) for position in words}
        # A function word takes a meaning only from its phrase, and a name is itself or nothing.
        fit = {p: f for p, f in fit.items() if f == 1 or (request.says(p) and not request.tokens[p].is_data)}
        fits.append(best := max(fit.values(), default=0.0))
        if best:
            positions.add(next(position for position in fit if fit[position] == best))
    return Echo(frozenset(positions), sum(fits), fits.count(0.0), bool(fits and fits[0]))


def positions_of(request: Request, task: int) -> list[int]:
    return [position for position, token in enumerate(request.tokens) if token.task == task]


def prohibitions(request: Request) -> frozenset[int]:
    """The words of clauses such as "but do not save", which are met by doing nothing."""
    found: set[int] = set()
    for position, token in enumerate(request.tokens):
        if token.sense.effects and request.is_negated(position):
            clause = request.clause_of(position)
            if sum(map(request.says, clause)) == 2:
                found.update(clause)
    return frozenset(found)


def is_asked_for(request: Request, label: str, task: int) -> bool:
    """Whether the task asks for all that the label announces. Saving or sending a form may go without saying."""
    forbidden = {effect for position in prohibitions(request) for effect in request.tokens[position].sense.effects}
    if forbidden & COMMITS and not echo(request, label, [request.verbs[task]]).leads:
        forbidden |= COMMITS
    words = [position for position in positions_of(request, task) if not request.is_negated(position)]
    # Only the task's verb asks for harm: "Open the refund policy" asks for no refund, and "Click Refund" does.
    verb = request.verbs[task]
    said = " ".join(request.tokens[position].text for position in words if not request.tokens[position].is_data)
    asked = request.tokens[verb].sense.effects if verb in words else frozenset()
    repeated = echo(request, label, words)
    spare = unused_words(request, {verb, *repeated.positions}, words)
    only_names_it = request.is_in(verb, "going") and all(request.tokens[position].is_data for position in spare)
    named = repeated.is_whole and (verb in repeated.positions or only_names_it)
    unasked_harm = consequences(label) & HARMFUL - asked and not named
    other_operation = qualifiers(label) - qualifiers(said) and not repeated.is_whole
    return not (consequences(label) & forbidden or unasked_harm or other_operation or _does_more(request, label, verb))


def _does_more(request: Request, label: str, verb: int) -> bool:
    """Whether a label joins on a second thing, and the request does not: "Refund order and shipping"."""
    words = label.split()
    join = next((at for at, word in enumerate(words) if is_one_of(word, "conjunctions")), None)
    if join is None or not consequences(" ".join(words[:join])):
        return False
    rest = " ".join(words[join + 1 :])
    added = label_senses(rest)
    only_moves_on = all(word.is_in("generic") for word in added) or (added[0].concepts & _MOVES_ON)
    if only_moves_on or echo(request, rest, [verb]).leads:
        return False
    said = [position for position in range(len(request.tokens)) if not request.is_negated(position)]
    if not (second := echo(request, rest, said)).is_whole:
        return True
    both = {verb, *second.positions, *echo(request, label, said).positions}
    return not any(is_one_of(token.text, "conjunctions") for token in request.tokens[min(both) : max(both)])


def leftovers(request: Request, used: Collection[int], task: int) -> list[range]:
    """What a plan may not pass over: data, decisive words, and clauses of which nothing is used."""
    mine = positions_of(request, task)
    found = [span for span in request.literals(used) if span.start in mine]
    for position in mine:
        if position in used or not request.says(position) or any(position in span for span in found):
            continue
        clause = [index for index in request.clause_of(position) if request.says(index)]
        if not any(index in used or request.tokens[index].is_data for index in clause):
            found.append(range(clause[0], clause[-1] + 1))
        elif request.is_in(position, "decisive"):
            found.append(range(position, position + 1))
    return sorted(found, key=lambda span: span.start)


def pending_task(request: Request, used: Collection[int]) -> int | None:
    unfinished = (task for task, verb in request.verbs.items() if verb not in used or leftovers(request, used, task))
    return next(unfinished, None)


def unused_words(request: Request, used: Collection[int], among: Iterable[int]) -> list[int]:
    return [position for position in among if request.says(position) and position not in used]


def quoted(request: Request, spans: Iterable[range]) -> str:
    return ", ".join(f'"{request.template(span)}"' for span in spans)
