"""Orders moves that code has made and vetted: by their words, and by a model where the words leave it open."""

from __future__ import annotations

from collections.abc import Sequence

from anchor.authoring.planner.state import GUESS, Move, State
from anchor.authoring.planner.view import name_of
from anchor.core.redaction import Redactor
from anchor.models.errors import ModelError
from anchor.models.model import Model
from anchor.models.ranking import rank

MOST_OPTIONS = 10  # A small model gets worse, and slower, with every option.
_CLOSE = 0.3  # Less than one word's worth.
_SURE = 0.5
_INSTRUCTION = "You help a person to use a web application."
_NO_FIELD = "another field"
_CLICK, _FIELD, _BUTTON = "{}\nClick first:", '{}\nField for "{}":', "{}\nButton:"
_EXAMPLES = (
    (_CLICK.format("Pay the rent"), ("Help", "Payments", "Profile"), 1),
    (_FIELD.format("Add Rex, a poodle", "poodle"), ("Breed", "Age", _NO_FIELD), 0),
    (_FIELD.format("Add a chair in Spain", "Spain"), ("Colour", "Weight", _NO_FIELD), 2),
)


class Proposer:
    """Ranks by words alone."""

    can_guess = False
    failure: str | None = None
    """Why the model stopped answering."""

    def order(self, state: State, moves: Sequence[Move]) -> list[Move]:
        return sorted(moves, key=lambda move: -move.score)

    def field_for(self, state: State, span: range, moves: Sequence[Move]) -> Move | None:
        """Which of these fields takes a value that no word of the request ties to one."""
        return None

    def sender(self, state: State, moves: Sequence[Move]) -> Move | None:
        """Which of these buttons, each of which may send the form, the request means."""
        return None


class ModelProposer(Proposer):
    """Asks only where words do not decide. A model that fails is not asked again."""

    def __init__(self, model: Model, redactor: Redactor) -> None:
        self._model, self._redactor = model, redactor
        self._answers: dict[tuple[str, ...], list[float]] = {}
        self.can_guess = True

    def order(self, state: State, moves: Sequence[Move]) -> list[Move]:
        ranked = super().order(state, moves)
        floor = min(ranked[0].score - _CLOSE, ranked[0].score if ranked[0].score > GUESS else 0) if ranked else 0
        close = [move for move in ranked if move.score >= floor][:MOST_OPTIONS]
        # Looks can be taken back, so a wrong answer here costs only time.
        if len({name_of(move.control) for move in close}) < 2 or any(move.aim != "look" for move in close):
            return ranked
        weights = self._weigh(_CLICK.format(_task_text(state)), close)
        first = [move for _, move in sorted(zip(weights, close, strict=False), key=lambda pair: -pair[0])]
        return [*first, *(move for move in ranked if move not in first)]

    def field_for(self, state: State, span: range, moves: Sequence[Move]) -> Move | None:
        question = _FIELD.format(_task_text(state), state.request.text(span))
        return self._pick(question, moves[:MOST_OPTIONS], _NO_FIELD)

    def sender(self, state: State, moves: Sequence[Move]) -> Move | None:
        return self._pick(_BUTTON.format(_task_text(state)), moves[:MOST_OPTIONS])

    def _pick(self, question: str, moves: Sequence[Move], *more: str) -> Move | None:
        weights = self._weigh(question, moves, *more) if moves else []
        return next((move for move, weight in zip(moves, weights, strict=False) if weight > _SURE), None)

    def _weigh(self, question: str, moves: Sequence[Move], *more: str) -> list[float]:
        asked = tuple(
            self._redactor.text(text) for text in (question, *(name_of(each.control) for each in moves), *more)
        )
        if asked not in self._answers and self.can_guess:
            try:
                self._answers[asked] = rank(self._model, _INSTRUCTION, asked[0], asked[1:], _EXAMPLES)
            except ModelError as error:
                self.failure, self.can_guess = str(error), False
        return self._answers.get(asked, [])


def _task_text(state: State) -> str:
    said = [position for position in state.task.words if state.request.tokens[position].kind != "mark"]
    return state.request.text(range(said[0], said[-1] + 1))
