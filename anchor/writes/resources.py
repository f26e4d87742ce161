"""Whether two writes go to the same place, although their addresses differ."""

from __future__ import annotations

import re
from collections.abc import Sequence

from anchor.language.lexicon import identifier_words
from anchor.language.likeness import SAME_MEANING, consequences, likeness, qualifiers
from anchor.writes.request import API_VERSION
from anchor.writes.shape import Shape, Slot

MILD = frozenset({"save", "confirm"})
"""Any write may be called by these."""
_TELLING = 3
"""So many of a path's last words may say what is done, and to what."""


def deeds_in(text: str) -> frozenset[str]:
    """What a text says is done, beyond storing: to delete, to send, to all, as a draft."""
    words = identifier_words(text)
    return consequences(words) - MILD | qualifiers(words)


def same_resource(learned: Shape, tried: Shape) -> bool:
    """The paths end alike, and one has only gained or lost segments that say nothing of the deed."""
    shorter, longer = sorted((_less_its_api(path_words(each.path)) for each in (learned, tried)), key=len)
    if not shorter:
        return not longer
    if _edits_a_record(learned) and _edits_a_record(tried) and _only_says_edit(longer[len(shorter) :]):
        longer.pop()
    if not is_alike(shorter[-1], longer[-1]):
        return False
    rest, extra = list(shorter[:-1]), []
    for word in longer[:-1]:
        rest.pop(0) if rest and is_alike(rest[0], word) else extra.append(word)
    # Without "members", /members/create would agree with /create.
    keeps_its_subject = len(shorter) > 1 or len(longer) == 1 or not consequences(shorter[0])
    return not rest and keeps_its_subject and not any(consequences(word) or qualifiers(word) for word in extra)


def same_subject_and_deed(learned: Shape, tried: Shape) -> bool:
    """Looser: the new path still names what the old one was about, and with its method names the same deed.

    So `POST /admin/members/5/delete` is `DELETE /api/members/5`, and `/members/add` is `/members/new/quick`.
    """
    old, new = (_less_its_api(path_words(each.path)) for each in (learned, tried))
    subjects = [word for word in old if not _is_a_verb(word)] or old
    needed = subjects[-1:] + (_kinds_of_record(learned)[-1:] if _kinds_of_record(tried) else [])
    is_kept = bool(subjects) and all(any(is_alike(each, word) for word in new) for each in needed)
    return is_kept and _deeds_of(learned.method, old) == _deeds_of(tried.method, new)


def _kinds_of_record(shape: Shape) -> list[str]:
    """`members` for /members/5/notes. The notes of /teams/5 are another matter."""
    before_ids = (path_words(shape.path[:at]) for at, part in enumerate(shape.path) if isinstance(part, Slot))
    nouns = ([word for word in words if not _is_a_verb(word)] for words in before_ids)
    return [each[-1] for each in nouns if each]


def _less_its_api(words: list[str]) -> list[str]:
    """Far from the end, as in /preview/shop/members/create, such a word names the API and no variant of the deed."""
    return [word for word in words[:-_TELLING] if not _names_an_api(word)] + words[-_TELLING:]


def _names_an_api(word: str) -> bool:
    return bool(qualifiers(word)) and qualifiers(word) <= {"trial", "old"} and not consequences(word)


def _deeds_of(method: str, words: list[str]) -> set[str]:
    return {deed for word in [*words, method * (method == "DELETE")] for deed in deeds_in(word)}


def _is_a_verb(words: str) -> bool:
    return all(consequences(word) or _only_says_edit([word]) or is_alike(word, "new") for word in words.split())


def _edits_a_record(shape: Shape) -> bool:
    has_values = any(slot.kind == "typed" for slot in (shape.fields or {}).values())
    return has_values and any(isinstance(part, Slot) for part in shape.path)


def _only_says_edit(words: list[str]) -> bool:
    """Values sent to /members/5/edit do what they did at /members/5."""
    return len(words) == 1 and any(likeness(words[0], verb) >= SAME_MEANING for verb in ("edit", "update"))


def path_words(path: Sequence[str | Slot]) -> list[str]:
    parts = (part for part in path if isinstance(part, str) and not API_VERSION.fullmatch(part) and part != "api")
    return [identifier_words(re.sub(r"\.(json|php|aspx?|html?)$", "", part)) for part in parts]


def is_alike(one: str, other: str) -> bool:
    return one == other or (
        likeness(one, other) >= SAME_MEANING and consequences(one) - MILD == consequences(other) - MILD
    )
