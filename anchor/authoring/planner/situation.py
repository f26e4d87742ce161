"""What the planner knows when it picks a step, and what it picks."""

from __future__ import annotations

from attrs import frozen

from anchor.authoring.planner.request import Request
from anchor.authoring.planner.vocabulary import label_senses
from anchor.automation.steps import Action
from anchor.grounding.control import Control, Snapshot
from anchor.grounding.description import family
from anchor.language.lexicon import identifier_words

FormKey = tuple[int, int, bool]


@frozen(kw_only=True)
class Move:
    """One step, with the words of the request that explain it."""

    action: Action
    control: Control
    uses: frozenset[int]
    value: str | None = None
    within: range | None = None
    target: range | None = None
    """Set where the control's own name is data of the request."""
    harmless: bool = False
    """It goes somewhere, shows something or searches, so nobody is asked first."""

    @property
    def is_look(self) -> bool:
        """It opens a section in the hope of finding what the task needs."""
        return self.harmless and not self.uses and self.action == "click"


@frozen
class Stuck:
    code: str
    reason: str


@frozen(kw_only=True)
class Situation:
    request: Request
    snapshot: Snapshot
    task: int
    used: frozenset[int] = frozenset()
    moves: tuple[Move, ...] = ()
    """What has been done for this task."""
    touched: frozenset[tuple[int, int]] = frozenset()
    """The controls of this page that have been acted on."""
    dialog: tuple[Control, ...] = ()
    """The controls of a dialog that a step opened."""

    @property
    def verb(self) -> int:
        return self.request.verbs[self.task]

    @property
    def controls(self) -> list[Control]:
        """A hidden control counts, since the engine can reveal it; one in a closed dialog has yet to be reached."""
        reachable = self.dialog or (c for c in self.snapshot.controls if not (c.hidden and c.dialog))
        return [control for control in reachable if control.role != "text"]

    @property
    def open_form(self) -> FormKey | None:
        """The form that has been filled in and not yet sent."""
        last = next((move for move in reversed(self.moves) if not move.is_look), None)
        return form_of(last.control) if last and last.action not in ("click", "press") else None

    def verb_means(self, *concepts: str) -> bool:
        return not self.request.tokens[self.verb].sense.concepts.isdisjoint(concepts)


def form_of(control: Control) -> FormKey:
    return control.frame, control.form_node, control.dialog


def is_pressed(control: Control) -> bool:
    return family(control.role) == "pressed"


def means(control: Control, *concepts: str) -> bool:
    return any(not sense.concepts.isdisjoint(concepts) for sense in label_senses(name_of(control))[:1])


def name_of(control: Control) -> str:
    """What a person would call it. With no words on it, that is its icon or the end of its address."""
    # The text beside a link, or a whole sentence above a field, is about something else.
    is_labelled_nearby = not is_pressed(control) and not (control.hint and control.near.endswith("."))
    page = control.href.split("?")[0].rstrip("/").rpartition("/")[2]
    identifiers = (identifier_words(clue) for clue in (page, control.icon, control.field, control.id) if clue)
    names = (control.name, control.near * is_labelled_nearby, control.hint, *identifiers)
    return next((name for name in names if any(map(str.isalnum, name))), control.label)


def literal(text: str) -> str:
    """A page's text, made safe to stand where placeholders are read."""
    return text.replace("{", "{{").replace("}", "}}")
