"""A step that only leads on to the next one is held to less: that one will show whether it got there."""

from __future__ import annotations

from anchor.verdict.evidence import Change, Evidence
from anchor.verdict.page import Said
from anchor.writes.ledger import Entry
from anchor.writes.resources import deeds_in


def only_leads_on(evidence: Evidence, change: Change) -> bool:
    """It has brought up the next step's page or form, whose own prose may say "cannot" or "is required"."""
    learned = evidence.learned
    has_written = any(each.step == evidence.step and each.role == "work" for each in evidence.writes)
    leads_on = change.effect.navigates or bool(learned and learned.only_opens)
    return leads_on and not (evidence.is_last or has_written or change.effect.storage)


def may_stay_unsent(entry: Entry, evidence: Evidence, change: Change, said: Said) -> bool:
    """A click that opens something may now also save the view or count the visit. The task can do without that."""
    learned, sent = evidence.learned, entry.sent
    if learned is None or learned.effect is None or evidence.is_last or evidence.is_guess or evidence.commits:
        return False
    only_led_on = (learned.only_opens or learned.effect.navigates) and all(shape.optional for shape in learned.writes)
    does_a_deed = sent.kind == "document" or deeds_in(" ".join([sent.method, sent.path, *sent.operations]))
    has_led_on = change.effect.changes_content and not said.errors
    return only_led_on and has_led_on and not does_a_deed and not entry.around.has_typed_value(sent)
