"""Labels that reuse the wanted one's words. "Save profile" may be "Save"; "Save as PDF" is not."""

from __future__ import annotations

from anchor.grounding.control import Control
from anchor.language import lexicon
from anchor.language.lexicon import fold, identifier_words, meanings, own_words
from anchor.language.likeness import SAME_MEANING, consequences, covers, likeness

_VERBS = frozenset({"=search", "=edit", "=download", "=upload", "=filter", "=rename"})


def narrows(name: str, control: Control, context: str = "") -> bool:
    """Whether the label has some of the old words, and others that its section, form or row does not account for."""
    old, new = own_words(name), own_words(control.label)
    if not old & new or not new - old or likeness(name, control.label) >= SAME_MEANING:
        return False
    around = own_words(f"{control.section} {identifier_words(control.form)} {context}")
    return not (new - old <= around and covers(control.label, name))


def changes_object(name: str, control: Control, context: str = "") -> bool:
    """Whether it trades a word of `name` for another, or adds a phrase that restricts it: "as PDF", "for later"."""
    return narrows(name, control, context) and (not covers(control.label, name) or _adds_a_phrase(name, control.label))


def drops_the_verb(name: str, control: Control) -> bool:
    """ "Add" may be "Add a book"; "Book" is not."""
    verb, _, rest = name.partition(" ")
    # "New book" may become "Book" beside a plus sign, but the navigation's "Books" is the list.
    verbs = _VERBS | {"=add"} if control.in_navigation else _VERBS
    is_verb = bool(consequences(verb)) or any(unit & verbs for unit in meanings(verb))
    # A verb may be spelt like a small word that counts for nothing. With as many words as before, none was dropped.
    is_shorter = len(control.label.split()) < len(name.split())
    return (
        bool(rest and control.label)
        and is_verb
        and is_shorter
        and covers(rest, control.label)
        and not covers(control.label, verb)
    )


def does_more(name: str, control: Control) -> bool:
    """Whether it is all of `name` and something else too: "Save and email"."""
    joins = [word for word in control.label.split() if lexicon.is_one_of(word, "conjunctions")]
    keeps_all = bool(own_words(name)) and own_words(name) < own_words(control.label)
    return keeps_all and any(word not in name.split() for word in joins)


def restricts(name: str, control: Control, context: str = "") -> bool:
    """Whether it is all of `name` and such a phrase: "Display name of your team"."""
    keeps_all = own_words(name) <= own_words(control.label)
    return keeps_all and narrows(name, control, context) and _adds_a_phrase(name, control.label)


def _adds_a_phrase(name: str, label: str) -> bool:
    return any(
        lexicon.is_one_of(word, "restricts") for word in fold(label).split()[1:] if word not in fold(name).split()
    )
