"""A control's name may hold a record's name, as in "Edit 'Spring sale'". Only the wording around that is healed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from anchor.grounding.control import Control
from anchor.language.lexicon import fold, is_known, meanings
from anchor.language.likeness import consequences
from anchor.language.values import as_words

_QUOTED = re.compile(r"""(?:^|\s)["'“‘«](.+?)["'”’»](?=$|[\s.,:?!])""")
_VERBS = frozenset({"=add", "=edit", "=search", "=filter", "=download", "=upload", "=refresh", "=rename", "=view"})
_PEERS_COMPARED = 20


def quoted_in(label: str) -> str:
    """The quoted part of a label that has other words too."""
    found = _QUOTED.search(label)
    return found[1] if found and any(map(str.isalpha, label.replace(found[0], ""))) else ""


def subject_of(control: Control, controls: Sequence[Control]) -> str:
    """What is quoted in its name, or else the part in which it differs from the same control of the other rows."""
    if quoted := quoted_in(control.label):
        return quoted
    kind, words = (control.frame, control.series, control.role, control.slot), control.label.split()
    if not control.series or len(words) < 2:
        return ""
    peers = [c for c in controls if (c.frame, c.series, c.role, c.slot) == kind and c.record != control.record]
    labels = [words, *(peer.label.split() for peer in peers[:_PEERS_COMPARED])]
    before = _shared_start(labels) if peers else 0
    after = _shared_start([label[before:][::-1] for label in labels]) if peers else 0
    is_worded = is_a_command(" ".join(words[:before][:1]))
    return " ".join(words[before : len(words) - after]) if is_worded else ""


def _shared_start(lists: list[list[str]]) -> int:
    return len(list(takewhile(lambda column: len(set(column)) == 1, zip(*lists, strict=False))))


def wording(label: str, subject: str) -> str:
    """The label less its subject."""
    return " ".join(re.sub(rf"""["'“‘«]?{as_words(subject)}["'”’»]?""", " ", label, flags=re.IGNORECASE).split())


def is_a_command(label: str) -> bool:
    """A verb and other everyday words: "Delete selected" or "New", but not "New York"."""
    units = meanings(label) if label else ()
    return bool(units) and all(map(is_known, units)) and bool(units[0] & _VERBS or consequences(label.split()[0]))


def is_respelt(name: str, label: str) -> bool:
    """Whether two labels differ in a word that we do not know, as "Spring sale" and "Spring sales" do."""
    unknown = [
        {word for word in fold(text).split() if not all(map(is_known, meanings(word)))} for text in (name, label)
    ]
    return bool(unknown[0] - unknown[1] and unknown[1] - unknown[0]) and len(fold(name).split()) == len(
        fold(label).split()
    )
