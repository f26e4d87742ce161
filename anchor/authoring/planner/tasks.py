"""Splits a request into tasks: each is one verb, with the words that belong to it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal

from attrs import evolve, frozen

from anchor.authoring.planner.request import VERB_LISTS, Request

COMMITS = frozenset({"save", "send", "confirm"})

Kind = Literal["login", "go", "search", "read", "enter", "change", "create", "do"]
_ENDS_BY_ITSELF = ("login", "go", "search", "read")


@frozen(kw_only=True)
class Task:
    kind: Kind
    verb: int
    words: tuple[int, ...]
    """Positions of the request's tokens."""
    closing: int | None = None
    """The verb of an "and save" that ends it."""
    forbids: frozenset[str] = frozenset()
    """The effects that the request rules out, as in "but do not save"."""
    noun: int | None = None
    """The word for the kind of thing that it is about: "customer"."""
    name: int | None = None
    """Where the verb's own object begins, if that is data: the name of what is to be created."""
    new_value: int | None = None
    """Where the value begins in "change the price of Desk lamp to 30"."""


def read_tasks(request: Request) -> tuple[Request, list[Task]]:
    """The request comes back with each "them" replaced by the name that it stands for."""
    ruled_out = _prohibitions(request)
    forbids = frozenset(effect for position in ruled_out for effect in request.tokens[position].sense.effects)
    tasks: list[Task] = []
    for verb, words in _by_verb(request, ruled_out):
        task = Task(kind=_kind(request, verb), verb=verb, words=words, forbids=forbids)
        last = tasks[-1] if tasks else None
        if last and last.kind not in _ENDS_BY_ITSELF and (closing := _closing_verb(request, task)) is not None:
            tasks[-1] = evolve(last, words=(*last.words, closing), closing=closing)
            continue
        if last and request.is_in(last.verb, "reading") and any(request.is_in(each, "that") for each in words):
            request = _with_pronouns(request, last, task)
            tasks[-1], task = evolve(last, kind="read"), evolve(task, kind=_kind(request, verb))
        tasks.append(task)
    return request, [_with_parts(request, each) for task in tasks for each in _one_by_one(request, task)]


def _prohibitions(request: Request) -> frozenset[int]:
    """The words of clauses such as "do not save" and "I will save it myself", which are met by doing nothing."""
    found: set[int] = set()
    for position, token in enumerate(request.tokens):
        clause = request.clause_of(position)
        said = [each for each in clause if request.says(each) and not request.is_in(each, "reserving")]
        is_reserved = any(request.is_in(each, "reserving") for each in clause) and token.sense.effects & COMMITS
        is_refused = token.sense.effects and request.is_negated(position) and len(said) == 2
        if is_refused or (is_reserved and len(said) == 1):
            found.update(clause)
    return frozenset(found)


def _by_verb(request: Request, ruled_out: frozenset[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
    words = [position for position in range(len(request.tokens)) if position not in ruled_out]
    verb, start, waiting = None, 0, None
    for clause in dict.fromkeys(tuple(request.clause_of(position)) for position in words):
        first = next((each for each in clause if request.says(each)), None)
        opens_sentence = clause[0] == 0 or request.is_mark(clause[0], ".!?")
        if first is None:
            continue
        if opens_sentence and any(request.is_in(each, "describers") for each in range(clause[0], first)):
            waiting = clause[0]  # "In the list of customers, change the city."
        elif verb is None:
            verb, waiting = first, None
        elif _begins_task(request, verb, first, opens_sentence or waiting is not None):
            cut = clause[0] if waiting is None else waiting
            yield verb, tuple(each for each in words if start <= each < cut)
            verb, start, waiting = first, cut, None
    if (verb := next((each for each in words if request.says(each)), None) if verb is None else verb) is not None:
        yield verb, tuple(each for each in words if each >= start)


def _begins_task(request: Request, verb: int, position: int, opens_sentence: bool) -> bool:
    token, has_ended = request.tokens[position], _kind(request, verb) in _ENDS_BY_ITSELF
    is_later = any(request.is_in(position - back, "sequence") for back in (1, 2))
    # After an article or "with", "order" and "post" are nouns.
    may_be_a_verb = request.tokens[position - 1].kind == "mark" or request.is_in(position - 1, "conjunctions")
    if token.is_data or not (may_be_a_verb or is_later):
        return False
    if _kind(request, position) in ("enter", "change") and not (is_later or opens_sentence or has_ended):
        return False  # It goes on with the same form.
    is_of_the_same = request.is_in(position + 1, "that") and request.is_in(position + 2, "new_value_cues")
    agrees = request.means(position, "approve", "subscribe") and not request.is_in(position + 1, "that")
    names_a_field = agrees or (is_of_the_same and not token.sense.effects)
    if names_a_field and _kind(request, verb) == "create" and not (is_later or opens_sentence):
        return False  # "And assign it to Ada", "and accept the terms".
    lists = (listed for listed in VERB_LISTS if request.is_in(position, listed))
    is_known = request.is_plain(position) and bool(token.sense.effects or any(lists))
    return is_known or (has_ended and (opens_sentence or request.is_in(position + 1, "articles")))


def _kind(request: Request, verb: int) -> Kind:
    makes_new = request.is_in(verb, "making") and request.is_in(verb + 1, "some")
    # "Marque-o como pago" asks for more than a tick.
    marks_as = request.is_in(verb, "ticking") and any(request.is_in(p, "role_cues") for p in request.clause_of(verb))
    kinds: dict[Kind, bool] = {
        "enter": request.is_in(verb, "entering") and not marks_as,
        "create": request.is_in(verb, "creating") or makes_new,
        "go": request.is_in(verb, "going"),
        "login": request.means(verb, "login"),
        "search": request.means(verb, "search", "filter"),
        "change": request.is_in(verb, "changing"),
    }
    return next((kind for kind, holds in kinds.items() if holds), "do")


def _closing_verb(request: Request, task: Task) -> int | None:
    """The verb of a task that is no more than "save it", or "click Save"."""
    said = [each for each in task.words if request.says(each) and not request.is_in(each, "generic")]
    said = said[request.is_in(task.verb, "pressing") :]
    return said[0] if len(said) == 1 and request.means(said[0], "save", "submit") else None


def _with_pronouns(request: Request, earlier: Task, task: Task) -> Request:
    names = request.literals(earlier.words)
    tokens = list(request.tokens)
    for position in task.words:
        if len(names) == 1 and request.is_in(position, "them"):
            name = {"text": request.text(names[0]), "written": request.template(names[0]), "kind": "quoted"}
            tokens[position] = evolve(tokens[position], is_data=True, is_function=False, **name)  # type: ignore[arg-type]
    return evolve(request, tokens=tuple(tokens))


def _one_by_one(request: Request, task: Task) -> list[Task]:
    """'Delete "A", "B" and "C"' is three tasks."""
    items = [each for each in task.words if request.tokens[each].kind == "quoted"]
    between = [each for one, other in pairwise(items) for each in range(one + 1, other)]
    is_a_list = all(request.is_mark(each, ",") or request.is_in(each, "conjunctions") for each in between)
    is_repeatable = task.kind in ("create", "do") or request.is_in(task.verb, "ticking")
    if len(items) < 2 or not is_a_list or not is_repeatable or _object(request, task)[1] != items[0]:
        return [task]
    rest = set(task.words) - {*items, *between}
    return [evolve(task, words=tuple(sorted({*rest, item}))) for item in items]


def _object(request: Request, task: Task) -> tuple[list[int], int | None]:
    """The words of the verb's object, and the data that follows them at once."""
    after = [each for each in task.words if each > task.verb]

    def describes(position: int) -> bool:
        is_article = request.is_in(position, "articles") or position == task.verb + 1
        is_article |= request.is_in(position - 1, "as_shown")  # "All of the budget"
        is_cue = request.is_in(position, "name_cues") and not request.is_in(position, "prepositions")
        return not request.tokens[position].is_data and (request.says(position) or is_article or is_cue)

    phrase = list(takewhile(describes, after))
    following = next(iter(after[len(phrase) :]), None)
    is_name = following is not None and request.tokens[following].is_data
    return [each for each in phrase if request.says(each)], following if is_name else None


def _with_parts(request: Request, task: Task) -> Task:
    phrase, name = _object(request, task)
    clause = [each for each in request.clause_of(task.verb) if each in task.words]
    cues = [each + 1 for each in clause if request.is_in(each, "new_value_cues") and each + 1 in clause]
    new_value = cues[0] if cues and task.kind == "change" else None
    records = [each.start for each in request.literals(clause) if new_value is None or each.start < new_value]
    # In "the email of the customer Ana" the email is only a part of the thing.
    owners = _last_word_before(request, task, records[0]) if records and not (task.kind == "create" and phrase) else []
    places = [each for each in task.words if each < task.verb and request.says(each)]
    nouns: Sequence[int] = places or owners or phrase
    is_a_part = task.kind in ("change", "read") and name is None and nouns[-1:] == phrase[-1:]
    return evolve(task, noun=nouns[-1] if nouns and not is_a_part else None, name=name, new_value=new_value)


def _last_word_before(request: Request, task: Task, position: int) -> list[int]:
    return [each for each in range(max(position - 2, task.verb + 1), position) if request.says(each)][-1:]
