"""What is known after a step's action, as plain data, and what is made of it."""

from __future__ import annotations

from typing import Literal

from attrs import Factory, frozen

from anchor.automation.lock import Effect, Learned
from anchor.writes.ledger import Entry

PATIENCE_SECONDS = 1.5
"""How long a settled page gets to come up with something by means that cannot be followed, such as a worker."""
LONG_PATIENCE_SECONDS = 5.0
"""The same for what a person or an earlier run has said will come: an `expect`, a learned write, a late target."""


@frozen(kw_only=True)
class Notice:
    text: str
    tone: str = "plain"
    """By its class or colour: error, warning, success, info or plain."""
    is_alert: bool = False
    is_banner: bool = False
    is_mark: bool = False
    """It stands for a field that is marked invalid."""
    renewed: bool = False
    is_gone: bool = False


@frozen(kw_only=True)
class Question:
    """A dialog that has come up, or a form on the page that has followed."""

    text: str
    buttons: tuple[str, ...] = ()
    is_dialog: bool = False
    has_fields: bool = False
    carries_values: bool = False
    """Its hidden fields hold what was entered."""


@frozen(kw_only=True)
class Change:
    """How the page differs from what it was just before the action."""

    effect: Effect = Factory(Effect)
    restyled: bool = False
    is_a_new_document: bool = False
    signalled: bool = False
    """It fetched, stored or downloaded something: after any of these, the action is never repeated."""
    notices: tuple[Notice, ...] = ()
    """Only those that are new."""
    marked: tuple[str, ...] = ()
    """The fields that are marked invalid, since whenever."""
    invalid: tuple[str, ...] = ()
    """What the browser's own validation said."""
    failed_reads: int = 0
    newly_asks_password: bool = False
    offers_logout: bool = False
    field_names: frozenset[str] = frozenset()
    filled_fields: frozenset[str] = frozenset()
    """The fields of a new document, and those of them that hold something."""
    holds_values: bool = False
    """A field still holds what was entered."""
    shows_record: bool = False
    """What was entered stands in the page where it did not before."""
    question: Question | None = None

    @property
    def anything(self) -> bool:
        effect = self.effect
        return self.signalled or effect.navigates or effect.opens_tab or effect.changes_content


@frozen(kw_only=True)
class Expectation:
    """The state of the step's `expect`."""

    problem: str | None = None
    is_new: bool = False
    """It names something that is shown now and was not before. An absence is true of an error page too."""
    was_fleeting: bool = False
    """The text has been shown, and is gone again."""
    texts: tuple[str, ...] = ()


@frozen(kw_only=True)
class Evidence:
    step: int
    action: str
    subject: str = ""
    """Such as `click on button "Save"`."""
    label: str = ""
    commits: bool = False
    """The action submits or saves, so an error on the page after it is about it."""
    needs_effect: bool = False
    may_change_nothing: bool = False
    is_there_already: bool = False
    """The target is the open tab, or a link to the page that is shown."""
    may_only_restyle: bool = False
    should_be_rejected: bool = False
    is_last: bool = True
    """No later step would show that this one came to nothing."""
    is_guess: bool = False
    is_strict: bool = False
    may_send_less: bool = False
    """A person has agreed that some of the learned writes are no longer needed."""
    read_back: str | None = None
    """What the action itself has checked, such as a field's value."""
    dismissed: str | None = None
    """A native question that the step had not declared."""
    after_failed_read: tuple[Notice, ...] = ()
    """What the page says, if a request that followed the typing has failed."""
    change: Change | None = None
    """None where the page was not watched, or cannot be looked at."""
    writes: tuple[Entry, ...] = ()
    """The step's own, and any of earlier steps that came too late to be judged."""
    expectation: Expectation | None = None
    learned: Learned | None = None
    start: str = ""
    data: tuple[str, ...] = ()
    """The run's own values, which the page and the server may quote."""


@frozen(kw_only=True)
class Verdict:
    outcome: Literal["done", "retry", "failed", "unknown"]
    """`retry`: nothing happened and nothing left the browser, so the step may go on with another control."""
    reason: str
    """The proof, or the cause."""
    code: str | None = None
    patience: float = 0.0
    """For this many more seconds of a settled page, new evidence may change it."""
    is_as_learned: bool = False
    """All that a verified run saw has followed, so there is no need to watch for more."""
    is_unfinished: bool = False
    """Nothing is wrong but that the learned write has not been sent."""
    approvable: str | None = None
    """A question for a person, whose yes would set `may_send_less`."""
    writes: tuple[Entry, ...] = ()
    """With their final roles, and what the page has added to their answers."""
    effect: Effect | None = None
    open_question: str | None = None
    """The page asks this, and a later step must answer it."""
