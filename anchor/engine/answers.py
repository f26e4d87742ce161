"""Judges the writes that left: a failed write outranks whatever the page says."""

from __future__ import annotations

import time

from anchor.automation.lock import Learned
from anchor.browser.failures import Stop
from anchor.browser.tab import ANSWER_SECONDS
from anchor.engine.effects import Seen, digest
from anchor.engine.expectations import unmet
from anchor.engine.state import PATIENCE_SECONDS, Run, StepRun
from anchor.engine.watched import Watched
from anchor.language import lexicon
from anchor.language.likeness import consequences, covers
from anchor.writes.answer import Answer, Reply, answer_of, departure, has_no_result, is_login, is_login_form
from anchor.writes.compare import lost_values
from anchor.writes.shape import Shape

_POLL_SECONDS = 0.003
_MOST_ERRORS_QUOTED = 3
_MOST_QUOTED = 200
_HARMS = frozenset({"pay", "delete", "reverse"})


def await_answers(run: Run) -> None:
    """A write that has left is never sent again, so all that can be done is to wait for its answer."""
    for each in run.guard.watched:
        exchange = each.exchange
        while exchange.pending and each.matters:
            if time.monotonic() - exchange.began > ANSWER_SECONDS and not exchange.reading:
                exchange.lost = f"no answer came within {ANSWER_SECONDS:.0f} s"
            run.tab.pause(_POLL_SECONDS)


def own_writes(run: Run, current: StepRun, *, commits: bool) -> list[Watched]:
    """The writes that do the step's work."""
    watched = [each for each in run.guard.of_step(current.number) if each.left or not each.judged]
    if commits and not current.learned and all(each.incidental for each in watched):
        # What looks like an autosave is the work when a submit sends nothing else.
        for each in watched:
            each.incidental = not (each.sent.is_aside and each.left and each.around is run.guard.around)
        await_answers(run)
    own = [each for each in watched if not each.incidental]
    if any(each.carries_the_work for each in own):
        # Beside the write that carries the form, a bare POST may be a counter or a log by another name.
        for each in own:
            is_a_copy = any(other.matched and other.sent == each.sent for other in own)
            is_a_new_harm = current.learned and _unmeant_harms(current.learned, each, beside_others=True)
            if not (each.carries_the_work or is_a_copy or is_a_new_harm) and each.state == "accepted":
                each.incidental = each.accompanies = True
    return [each for each in own if not each.incidental]


def check_replies(run: Run, current: StepRun, seen: Seen | None, sent: list[Watched]) -> None:
    for each in sent:
        each.judged = True
        if seen is not None:
            note_refusal(run, current, seen, each)
        _raise_unless_accepted(each)
        if seen is not None:
            _check_what_was_sent(run, current, each)
            _check_answer(run, current, seen, each)
    check_earlier(run, current)


def check_earlier(run: Run, current: StepRun | None) -> None:
    """A write can come after its step seemed done."""
    if current is not None and current.step.outcome == "rejected":
        return
    for each in run.guard.watched:
        if each.matters and each.left and not (each.judged or each.exchange.pending):
            _raise_unless_accepted(each)


def _raise_unless_accepted(each: Watched) -> None:
    state, reason = each.fate
    if state == "unanswered":
        raise Stop("write_unanswered", f"{each} was sent, and {reason}. Look before running this again", unknown=True)
    if state == "refused":
        raise Stop("write_failed", f"{each} was refused: {reason}")


def _learned_shape(current: StepRun, each: Watched) -> Shape | None:
    required = [shape for shape in (current.learned.writes if current.learned else ()) if not shape.optional]
    return each.matched or (required[0] if len(required) == 1 else None)


def _expect_holds(run: Run, current: StepRun) -> bool:
    """Only what is shown can vouch for a write: an absence is true of an error page too."""
    expects = [expect for expect in current.step.expect if expect.text or expect.url or expect.visible or expect.cell]
    if not expects or current.step.outcome:
        return False
    return run.tab.until(lambda: unmet(run.tab, expects, current.step) is None, PATIENCE_SECONDS)


def is_logged_out(seen: Seen, each: Watched) -> bool:
    """An expired login answers with a redirect, as success does."""
    reply = each.exchange.reply
    if reply is None:
        return False
    if is_login(reply.location):
        return True
    sent_a_password = any("pass" in entry.field for entry in each.around.entered)
    if each.sent.kind != "document" and not sent_a_password and is_login_form(reply.body):
        return True
    brought_a_page = reply.location is not None or "html" in reply.content_type
    # A page that confirms the work and offers to set a password is not a login form.
    return seen.newly_asks_password and brought_a_page and not sent_a_password and not seen.successes


def note_refusal(run: Run, current: StepRun, seen: Seen, each: Watched) -> None:
    """Mark a refusal that the status code does not show."""
    reply = each.exchange.reply
    if reply is not None and each.state == "accepted":
        each.refused = _hidden_refusal(run, current, seen, each, reply)


def _hidden_refusal(run: Run, current: StepRun, seen: Seen, each: Watched, reply: Reply) -> str | None:
    shape = _learned_shape(current, each)
    learned, answer = shape.answer if shape else None, answer_of(reply, run.tab.start)
    errors = _new_errors(current, seen)
    said = f'the page says "{" / ".join(errors[:_MOST_ERRORS_QUOTED])}"'
    if is_logged_out(seen, each) and not lexicon.mentions(each.around.label, "logout"):
        if errors:
            return said
        if _login_was_meant(run, current, learned, answer):
            return None
        return "it led to the login page, so the login has expired or was not accepted"
    answered_with_a_page = each.sent.kind == "document" and reply.location is None
    if errors and answered_with_a_page:
        return f"the form came back, and {said}"
    if errors and not (seen.successes and reply.location) and not _expect_holds(run, current):
        return said
    should_have_moved_on = current.step.outcome or (learned and learned.redirect)
    still_holds_the_values = seen.filled_fields & set(each.sent.fields)
    if answered_with_a_page and should_have_moved_on and still_holds_the_values and not seen.successes:
        return "the form came back unsaved"
    if each.matched and learned and learned.is_json and reply.body.lstrip().startswith("<"):
        return "it was answered with a web page instead of data"
    if each.matched and learned and has_no_result(learned, reply):
        return f"its answer has no result: {reply.body[:_MOST_QUOTED]}"
    return None


def _new_errors(current: StepRun, seen: Seen) -> list[str]:
    effect = current.learned.effect if current.learned and not current.step.outcome else None
    return [error for error in seen.errors if effect is None or digest(error) not in effect.warnings]


def _login_was_meant(run: Run, current: StepRun, learned: Answer | None, answer: Answer) -> bool:
    """Signing up or changing a password rightly ends on the login page."""
    if learned is None:
        return _expect_holds(run, current)
    return learned.redirect is not None and departure(learned, answer) is None


def _check_what_was_sent(run: Run, current: StepRun, each: Watched) -> None:
    """A write that was only watched may differ as an API does, but not by losing a value or by doing harm."""
    if current.learned is None or each.matched or each.approved:
        return
    others = [other for other in run.guard.of_step(current.number) if other is not each and not other.incidental]
    if each.sent.method == "POST" and any(other.left and other.sent == each.sent for other in others):
        raise Stop("verify_failed", f"the page sent {each} twice for one action", unknown=True)
    learned, missing = [shape for shape in current.learned.writes if not shape.optional], run.guard.missing()
    if not learned and current.step.action in ("check", "uncheck", "select"):
        return  # When it was learned, the control may have had that value already.
    both = f"Learned: {'; '.join(map(str, learned)) or 'no write'}. Sent: {each.shape}"
    harms = _unmeant_harms(current.learned, each, beside_others=bool(others))
    # Where several writes have changed, a value may have moved from one to another.
    takes_its_place = len(missing) == 1 and all(other.matched for other in others)
    lost = lost_values(missing[0], each.sent, each.around) if takes_its_place else None
    if wrong := lost or (harms and f"it may {harms[0]} something"):
        raise Stop("verify_failed", f"{each} was accepted, but {wrong}. {both}", unknown=True)
    run.warnings.append(f"step {current.number} sent another write than it had learned. {both}")


def _unmeant_harms(learned: Learned, each: Watched, *, beside_others: bool) -> list[str]:
    """The harms that a write names, and neither the learned writes nor the control's label do."""
    if beside_others and each.sent.tidies_up:
        return []
    required = [shape for shape in learned.writes if not shape.optional]
    meant = " ".join([*(word for shape in required for word in _harms(shape)), each.around.label])
    # A form that has begun to save as it goes may keep a page called "payment".
    only_keeps = not required and each.sent.method in ("PUT", "PATCH")
    harms = (word for word in _harms(each.shape) if not (only_keeps and consequences(word) == {"pay"}))
    return [word for word in harms if not _is_meant(word, meant)]


def _is_meant(word: str, meant: str) -> bool:
    """One delete is like another, but to cancel is not to archive."""
    return covers(meant, word) or bool(consequences(word) & consequences(meant) - {"reverse"})


def _check_answer(run: Run, current: StepRun, seen: Seen, each: Watched) -> None:
    learned, reply = each.matched.answer if each.matched and not each.approved else None, each.exchange.reply
    if learned is None or reply is None:
        return
    answer, effect = answer_of(reply, run.tab.start), current.learned and current.learned.effect
    odd = departure(learned, answer)
    if effect and effect.announces and not seen.successes:
        warnings = (warning for warning in seen.warnings if digest(warning) not in effect.warnings)
        odd = odd or next((f'in place of its thanks the page says "{warning}"' for warning in warnings), None)
    # A page thanks for a promise as readily as for the deed.
    is_confirmed = seen.successes and not answer.is_pending
    if odd and not is_confirmed and not _expect_holds(run, current):
        message = f"{each} was sent, but {odd}, and nothing confirms it. An `expect` would settle this"
        raise Stop("write_unconfirmed", message, unknown=True)


def _harms(shape: Shape) -> list[str]:
    """The words of a write that name a harm."""
    constants = [value for slot in (shape.fields or {}).values() if slot.kind == "constant" for value in slot.values]
    words = [shape.method, *(part for part in shape.path[-1:] if isinstance(part, str)), *constants]
    return [word for word in lexicon.identifier_words(" ".join(words)).split() if consequences(word) & _HARMS]
