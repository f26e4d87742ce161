"""A step that only leads on to the next one is held to less: that one will show whether it got there."""

from __future__ import annotations

from anchor.verdict.evidence import Change, Evidence


def only_leads_on(evidence: Evidence, change: Change) -> bool:
    """It has brought up the next step's page or form, whose own prose may say "cannot" or "is required"."""
    learned = evidence.learned
    has_written = any(each.step == evidence.step and each.role == "work" for each in evidence.writes)
    leads_on = change.effect.navigates or bool(learned and learned.only_opens)
    return leads_on and not (evidence.is_last or has_written or change.effect.storage)
