"""Judges the writes that left: a failed write outranks whatever the page says."""

from __future__ import annotations

import time

from anchor.browser.failures import Stop
from anchor.browser.tab import ANSWER_SECONDS
from anchor.engine.effects import Seen, digest
from anchor.engine.expectations import unmet
from anchor.engine.guard import Watched
from anchor.engine.state import PATIENCE_SECONDS, Run, StepRun
from anchor.grounding import lexicon
from anchor.grounding.likeness import consequences
from anchor.writes.answer import answer_of, departure, leads_to_login
from anchor.writes.compare import lost_values
from anchor.writes.shape import Shape


def await_answers(run: Run) -> None:
    """A write that has left is never sent again, so all that can be done is to wait for its answer."""
    for each in run.guard.watched:
        exchange = each.exchange
        while exchange.pending and not each.incidental:
            if time.monotonic() - exchange.began > ANSWER_SECONDS and not exchange.reading:
                exchange.lost = f"no answer came within {ANSWER_SECONDS:.0f} s"
            run.tab.pause(0.003)


def own_writes(run: Run, current: StepRun, *, commits: bool) -> list[Watched]:
    """The writes that do the step's work."""
    watched = [each for each in run.guard.of_step(current.number) if each.left or not each.judged]
    if commits and not current.learned and all(each.incidental for each in watched):
        for each in watched:
            each.incidental = not (each.exchange.sent.is_aside and each.left and each.around is run.guard.around)
        await_answers(run)
    own = [each for each in watched if not each.incidental]
    if any(_carries_the_work(each) for each in own):
        # Beside the write that carries the form, a bare POST is a counter or a log by another name.
        for each in own:
            each.incidental = not _carries_the_work(each) and each.left and each.fate[0] == "accepted"
    return [each for each in own if not each.incidental]


def _carries_the_work(each: Watched) -> bool:
    sent = each.exchange.sent
    return (
        bool(each.matched)
        or sent.kind == "document"
        or sent.method != "POST"
        or each.around.has_typed_value(sent)
        or any(map(str.isdigit, sent.path))
    )


def check_replies(run: Run, current: StepRun, seen: Seen | None, sent: list[Watched]) -> None:
    for each in sent:
        each.judged = True
        if seen is not None:
            note_refusal(run, current, seen, each)
        _raise_unless_accepted(each)
        if seen is not None:
            _check_against_learned(run, current, seen, each)
    check_earlier(run, current)


def check_earlier(run: Run, current: StepRun | None) -> None:
    """A write can come after its step seemed done."""
    if current is not None and current.step.outcome == "rejected":
        return
    for each in run.guard.watched:
        if not (each.judged or each.incidental or each.exchange.pending) and each.left:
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
    expects = [expect for expect in current.step.expect if expect.text or expect.url or expect.visible or expect.cell]
    if not expects or current.step.outcome:
        return False
    return run.tab.until(lambda: unmet(run.tab, expects, current.step) is None, PATIENCE_SECONDS)


def is_logged_out(seen: Seen, each: Watched) -> bool:
    """An expired login answers with a redirect, as success does."""
    reply = each.exchange.reply
    if reply is None or (
        any(entry.field and "pass" in entry.field for entry in each.around.entered) and not leads_to_login(reply)
    ):
        return False
    return leads_to_login(reply) or (
        seen.newly_asks_password and (reply.location is not None or "html" in reply.content_type)
    )


def note_refusal(run: Run, current: StepRun, seen: Seen, each: Watched) -> None:
    """Mark a refusal that the status code does not show."""
    reply = each.exchange.reply
    if reply is None or each.fate[0] != "accepted":
        return
    shape = _learned_shape(current, each)
    learned = shape.answer if shape else None
    answer = answer_of(reply, run.tab.start)
    as_learned = learned is not None and departure(learned, answer) is None
    known = (
        current.learned.effect.warnings
        if current.learned and current.learned.effect and not current.step.outcome
        else ()
    )
    errors = [error for error in seen.errors if digest(error) not in known]
    is_form = each.exchange.sent.kind == "document" and reply.location is None
    said = f'the page says "{" / ".join(errors[:3])}"'
    if is_logged_out(seen, each) and not lexicon.mentions(each.around.label, "logout"):
        meant = (as_learned and learned is not None and learned.redirect is not None) or (
            learned is None and _expect_holds(run, current)
        )
        if not meant or errors:
            each.refused = said if errors else "it led to the login page, so the login has expired or was not accepted"
    elif errors and (is_form or not ((seen.successes and reply.location) or _expect_holds(run, current))):
        each.refused = f"the form came back, and {said}" if is_form else said
    elif (
        is_form
        and (current.step.outcome or (learned and learned.redirect))
        and not seen.successes
        and _came_back(seen, each)
    ):
        each.refused = "the form came back unsaved"
    elif learned and learned.is_json and "html" in reply.content_type and not answer.is_json:
        each.refused = "it was answered with a web page instead of data"


def _came_back(seen: Seen, each: Watched) -> bool:
    return bool(seen.filled_fields & set(each.exchange.sent.fields))


def _check_against_learned(run: Run, current: StepRun, seen: Seen, each: Watched) -> None:
    shape, reply = _learned_shape(current, each), each.exchange.reply
    if shape is None or reply is None:
        return
    if (
        each.matched is None
        and len([other for other in run.guard.of_step(current.number) if not other.incidental]) == 1
    ):
        harm = _harms(each.shape) - _harms(shape)
        wrong = lost_values(shape, each.exchange.sent, each.around) or (harm and f"it may {min(harm)} something")
        if wrong:
            raise Stop(
                "verify_failed", f"{each} was accepted, but {wrong}. Learned: {shape}. Sent: {each.shape}", unknown=True
            )
    odd = shape.answer and each.matched and departure(shape.answer, answer_of(reply, run.tab.start))
    if odd and not seen.successes and not _expect_holds(run, current):
        raise Stop(
            "write_unconfirmed",
            f"{each} was sent, but {odd}, and nothing confirms it. An `expect` would settle this",
            unknown=True,
        )


def _harms(shape: Shape) -> frozenset[str]:
    constants = [value for slot in (shape.fields or {}).values() if slot.kind == "constant" for value in slot.values]
    words = [shape.method, *(part for part in shape.path[-1:] if isinstance(part, str)), *constants]
    return frozenset(kind for word in words for kind in consequences(lexicon.identifier_words(word))) & {
        "pay",
        "delete",
        "reverse",
    }
