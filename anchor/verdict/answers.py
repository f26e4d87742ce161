"""Weighs a write's answer against the page that followed it, and against the learned answer."""

from __future__ import annotations

import json

from attrs import evolve

from anchor.language import lexicon
from anchor.language.likeness import consequences
from anchor.verdict.evidence import Change, Evidence
from anchor.verdict.page import Said, quote
from anchor.writes.answer import Reply, is_login, is_login_form
from anchor.writes.drift import travels_otherwise
from anchor.writes.ledger import Entry
from anchor.writes.outline import Answer, affirms, answer_of, departure, has_no_result

_MOST_QUOTED = 200


def expect_is_proof(evidence: Evidence, said: Said) -> bool:
    held = evidence.expectation
    if held is None or held.problem or not held.is_new or evidence.should_be_rejected:
        return False
    return not (held.was_fleeting and said.errors)


def learned_answer(evidence: Evidence, entry: Entry) -> Answer | None:
    """Also for a write that has taken the place of the step's only one."""
    required = [shape for shape in (evidence.learned.writes if evidence.learned else ()) if not shape.optional]
    shape = entry.matched or (required[0] if len(required) == 1 else None)
    return shape.answer if shape and not travels_otherwise(shape, entry.sent) else None


def with_what_the_page_shows(entry: Entry, evidence: Evidence, change: Change, said: Said) -> Entry:
    """Mark a refusal that the answer alone does not show, and a form that was sent only to be drawn anew."""
    reply = entry.reply
    if reply is None or entry.state != "accepted":
        return entry
    learned = learned_answer(evidence, entry)
    is_a_page = entry.sent.kind == "document" and reply.location is None
    form_is_back = is_a_page and bool(change.field_names & entry.sent.fields.keys())
    if is_logged_out(change, said, entry) and not lexicon.mentions(entry.around.label, "logout"):
        if said.errors or not _login_was_meant(evidence, said, learned, reply):
            expired = "it led to the login page, so the login has expired or was not accepted"
            return evolve(entry, refused_by_page=quote(said.errors) if said.errors else expired)
        return entry
    if said.errors and (is_a_page or not _errors_are_excused(entry, evidence, change, said)):
        is_a_form = entry.sent.kind == "document"
        if is_a_form or evidence.should_be_rejected:
            reason = f"the form came back, and {quote(said.errors)}" if form_is_back else quote(said.errors)
            return evolve(entry, refused_by_page=reason, is_in_doubt=not form_is_back or bool(said.thanks))
    if is_a_page and change.filled_fields & entry.sent.fields.keys() and not said.thanks:
        if not evidence.needs_effect:
            return evolve(entry, only_redrew=True)
        if evidence.should_be_rejected or (learned and learned.redirect):
            return evolve(entry, refused_by_page="the form came back unsaved")
    if entry.matched and learned and learned.is_json and reply.body.lstrip().startswith("<"):
        return evolve(entry, refused_by_page="it was answered with a web page instead of data", is_in_doubt=True)
    if entry.matched and learned and has_no_result(learned, reply):
        return evolve(entry, refused_by_page=f"its answer has no result: {reply.body[:_MOST_QUOTED]}", is_in_doubt=True)
    return entry


def is_logged_out(change: Change, said: Said, entry: Entry) -> bool:
    """An expired login answers with a redirect, as success does."""
    reply = entry.reply
    if reply is None:
        return False
    # An application's own settings for single sign-on have such an address too.
    is_inside = (change.offers_logout or bool(said.thanks)) and entry.sent.kind == "document"
    if is_login(reply.location) and (change.newly_asks_password or not is_inside):
        return True
    sent_a_password = any("pass" in each.field for each in entry.around.entered)
    if entry.sent.kind != "document" and not sent_a_password and is_login_form(reply.body):
        return True
    brought_a_page = reply.location is not None or "html" in reply.content_type
    # A page that confirms the work and offers to set a password is not a login form.
    return change.newly_asks_password and brought_a_page and not sent_a_password and not is_inside


def _login_was_meant(evidence: Evidence, said: Said, learned: Answer | None, reply: Reply) -> bool:
    """Signing up or changing a password rightly ends on the login page."""
    if learned is None:
        return expect_is_proof(evidence, said)
    return learned.redirect is not None and departure(learned, answer_of(reply, evidence.start)) is None


def _errors_are_excused(entry: Entry, evidence: Evidence, change: Change, said: Said) -> bool:
    """An error is about something else if the server's own page thanks too, or if another request has failed."""
    assert entry.reply is not None
    is_explained = change.failed_reads > 0 and bool(said.thanks) and affirms(entry.reply, evidence.data)
    return is_explained or bool(said.thanks and entry.reply.location) or expect_is_proof(evidence, said)


def worry(entry: Entry, evidence: Evidence, change: Change, said: Said) -> str | None:
    """What keeps an accepted write from being proof, if nothing else vouches for it."""
    reply = entry.reply
    assert reply is not None
    if said.errors and not _errors_are_excused(entry, evidence, change, said):
        return quote(said.errors)
    if expect_is_proof(evidence, said) or not (evidence.commits or entry.carries_data):
        return None
    learned = None if entry.approved else learned_answer(evidence, entry)
    answer = answer_of(reply, evidence.start, evidence.data)
    # Pages also show "Saved" when the server has only queued the work, so then the message is no proof.
    if learned and answer.is_pending and not learned.is_pending:
        return departure(learned, answer)
    # A script may thank for any answer. Only thanks that come from the server count.
    is_a_page = entry.sent.kind == "document" or reply.location is not None
    is_served = is_a_page or change.is_a_new_document
    if any(is_served or _is_in(reply.body, text) for text in said.thanks) or affirms(reply, evidence.data):
        return None
    odd = _odd_page(entry, evidence, change, said)
    if odd is None and learned is not None and (entry.matched or not is_a_page):
        odd = departure(learned, answer)
    # A page that is there to review the values shows them too.
    may_be_a_review = change.question and any("confirm" in consequences(each) for each in change.question.buttons)
    return None if change.shows_record and not may_be_a_review else odd


def _is_in(body: str, text: str) -> bool:
    return text in body or json.dumps(text)[1:-1] in body


def _odd_page(entry: Entry, evidence: Evidence, change: Change, said: Said) -> str | None:
    learned = evidence.learned
    effect = learned.effect if learned else None
    if said.thanks or not evidence.needs_effect:
        return None
    if effect and effect.announces and (said.warnings or said.alerts):
        return f"in place of its thanks {quote([*said.warnings, *said.alerts])}"
    knows_the_page = effect is not None and learned is not None and not learned.is_partial
    form_is_back = bool(change.field_names & entry.sent.fields.keys())
    # A list's own form is there again after any write, beside a note of what was done.
    only_informs = all(each.tone == "info" for each in change.notices if each.text in said.alerts)
    is_led_on = only_informs and entry.reply is not None and entry.reply.location is not None
    if said.alerts and (knows_the_page or change.holds_values or (form_is_back and not is_led_on)):
        return quote(said.alerts)
    is_still_filled = entry.sent.kind == "document" and change.holds_values and form_is_back
    if is_still_filled and effect and knows_the_page and not effect.keeps_form:
        return "the form has come back with its values"
    return None
