"""Whether a control does no more, and a field holds nothing else, than the request asks for."""

from __future__ import annotations

from collections.abc import Sequence

from anchor.authoring.planner.state import State
from anchor.authoring.planner.tasks import COMMITS
from anchor.authoring.planner.view import means, name_of
from anchor.authoring.planner.vocabulary import Sense, bare, label_senses, listed
from anchor.grounding.control import Control
from anchor.language.lexicon import is_one_of
from anchor.language.likeness import consequences, qualifiers

HARMFUL = frozenset({"pay", "delete", "reverse", "grant"})
_MOVES_ON = frozenset({"next", "back", "close", "view", "login", "logout"})


def is_asked_for(state: State, label: str) -> bool:
    """Whether the task asks for all that the label announces. Saving or sending a form may go without saying."""
    request, task = state.request, state.task
    forbidden = task.forbids
    if forbidden & COMMITS and not state.echo(label, [task.verb]).leads:
        forbidden |= COMMITS
    words = [position for position in task.words if not request.is_negated(position)]
    # Only the task's verb asks for harm: "Open the refund policy" asks for no refund, and "Click Refund" does.
    asked = request.tokens[task.verb].sense.effects if task.verb in words else frozenset()
    heard = state.echo(label, words)
    is_quoted = any(request.tokens[p].is_data and label_senses(state.said([p])) == label_senses(label) for p in words)
    is_whole = heard.is_whole or is_quoted
    is_named = is_whole and (task.verb in heard.positions or (task.kind == "go" and not state.spare(heard.positions)))
    said = state.said(position for position in words if not request.tokens[position].is_data)
    unasked_harm = consequences(label) & HARMFUL - asked and not is_named
    other_operation = qualifiers(label) - qualifiers(said) and not is_whole
    return not (consequences(label) & forbidden or unasked_harm or other_operation or _does_more(state, label, words))


def _does_more(state: State, label: str, words: Sequence[int]) -> bool:
    """Whether a label joins on a second thing, and the request does not: "Refund order and shipping"."""
    parts, verb = label.split(), state.task.verb
    join = next((at for at, word in enumerate(parts) if is_one_of(word, "conjunctions")), None)
    if join is None or not (consequences(" ".join(parts[:join])) or state.task.kind == "login"):
        return False
    rest = " ".join(parts[join + 1 :])
    added = label_senses(rest)
    if all(word.is_in("generic") for word in added) or added[0].concepts & _MOVES_ON or state.echo(rest, [verb]).leads:
        return False
    both = {verb, *state.echo(label, words).positions}
    is_joined = any(is_one_of(token.text, "conjunctions") for token in state.request.tokens[min(both) : max(both)])
    return not (state.echo(rest, words).is_whole and is_joined)


def may_delete(state: State) -> bool:
    """An application may cancel or revoke by deleting. It does not suspend, refund or approve that way."""
    is_another_deed = state.request.means(state.task.verb, "suspend", "refund", "approve", "activate")
    return not is_another_deed or "delete" in consequences(state.said(state.task.words))


def adds_words(state: State, label: str) -> bool:
    """Whether a label goes on, after its first word, to say something that the request does not: "Buy similar"."""
    return any(not (is_said(state, word) or word.is_in("generic")) for word in label_senses(label)[1:])


def is_said(state: State, word: Sense, *, at_least: float = 0.5) -> bool:
    """A parameter's name counts, and so does its value."""
    request = state.request
    texts = [request.source.replace("_", " "), *(token.text for token in request.tokens if token.kind == "parameter")]
    said = (*(token.sense for token in request.tokens), *(sense for text in texts for sense in label_senses(text)))
    return any(word.fit(each) >= at_least for each in said)


def is_a_lookalike(state: State, field: Control, neighbours: Sequence[Control]) -> bool:
    """Neither "Backup email" nor "Email of a friend" is "the email"; and "the spare email" is not "Email"."""
    if means(field, "repeat"):
        return False
    others = [each for each in neighbours if each.role == field.role and not (each.hidden or means(each, "repeat"))]
    words = name_of(field).split()
    cut = next((at for at, word in enumerate(words) if at and bare(word) in listed("prepositions")), len(words))
    owner = list(label_senses(" ".join(words[cut:])))
    is_one_term = any(all(kind in w.concepts for w in label_senses(name_of(field))) for kind in ("email", "phone"))
    is_idle = any(word.is_in("generic") or word.is_in("function") for word in owner)
    if is_one_term or is_idle or means(field, "search", "filter") or name_of(field).endswith("?"):
        owner = []
    for added in (owner, *(_added_words(field, other) for other in others)):
        if added and not any(is_said(state, word, at_least=1) for word in added):
            return True
    heard = state.echo(name_of(field))
    before = min(heard.positions, default=0) - 1
    is_qualified = heard.is_whole and before in state.unused() and not state.request.tokens[before].is_data
    is_qualified = is_qualified and not state.is_topic(before)
    return is_qualified and field.role == "textbox" and any(_added_words(other, field) for other in others)


def _added_words(fuller: Control, plainer: Control) -> list[Sense]:
    """Empty unless the one label has every word of the other."""
    words, plain = label_senses(name_of(fuller)), label_senses(name_of(plainer))
    if not plain or not all(any(word.fit(each) == 1 for word in words) for each in plain):
        return []
    return [word for word in words if all(word.fit(each) < 1 for each in plain)]
