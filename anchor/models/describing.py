"""How a control is put to a model."""

from __future__ import annotations

from anchor.grounding.control import Clues
from anchor.grounding.description import family
from anchor.language.lexicon import identifier_words


def describe(control: Clues) -> str:
    """Its role and its label. An icon has none of its own, so it goes by its address or its developers' name."""
    label = " ".join(control.label.split())
    if control.name or control.hint or (label and family(control.role) != "pressed"):
        return f"{control.role} {label}"
    clue = control.href or identifier_words(control.icon or control.id or control.test_id or control.field)
    return f"{control.role} ({clue or 'unnamed'})" if clue or not label else f"{control.role} beside {label}"
