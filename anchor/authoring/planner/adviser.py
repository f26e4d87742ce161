"""Asks a model where code cannot decide. It only ever picks among moves that code has made and vetted."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from anchor.authoring.planner.situation import Move
from anchor.core.redaction import Redactor
from anchor.models.chooser import NONE, Question, choose
from anchor.models.model import Model

MOST_ROUNDS = 3
MOST_OPTIONS = 8  # A small model gets worse, and slower, with every option.

FIELD = Question(
    "You know which field of a form a value belongs in, in English or Portuguese.",
    'Which option is the field for "{}"?',
    [
        ("from Canada", ["Colour", "Country", NONE], "Country"),
        ("on a Tuesday", [NONE, "Surname", "Price"], NONE),
        ("como Engenheira", ["Idade", "Profissão", NONE], "Profissão"),
    ],
)
CONTROL = Question(
    "You know which control of a web page does what a person asks, in English or Portuguese.",
    'Which option does "{}"?',
    [
        ("Begin the course", ["Colour", "Start", "Contact", NONE], "Start"),
        ("Pay the invoice", [NONE, "Language", "Zoom"], NONE),
        ("Escute a música", ["Idade", "Tema", "Ouvir", NONE], "Ouvir"),
    ],
)


class Adviser:
    def __init__(self, model: Model | None = None, redactor: Redactor | None = None) -> None:
        self._redactor = redactor or Redactor()
        self._model = model
        self._declined: set[tuple[str, tuple[str, ...]]] = set()

    def pick(
        self, question: Question, subject: str, offered: Mapping[str, Move], fault: Callable[[Move], str] | None = None
    ) -> Move | None:
        """A pick in which `fault` finds something goes back to the model with that reason, a few times at most."""
        labels = list(offered)[:MOST_OPTIONS]
        asked = (subject, tuple(labels))
        if self._model is None or asked in self._declined:
            return None
        note = ""
        for _ in range(MOST_ROUNDS):
            position = choose(self._model, question, *self._redactor.data((subject, labels, note)))
            if position is None:
                break
            label = labels.pop(position)
            if not (reason := fault(offered[label]) if fault else ""):
                return offered[label]
            note = f"{label} will not do: {reason}."
        self._declined.add(asked)
        return None
