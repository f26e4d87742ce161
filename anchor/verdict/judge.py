"""Done needs proof. The checks are in order of weight: the writes first, then the page, then the `expect`."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve, frozen

from anchor.automation.lock import Effect
from anchor.language import lexicon
from anchor.language.likeness import consequences
from anchor.verdict import answers, leading
from anchor.verdict.evidence import LONG_PATIENCE_SECONDS, PATIENCE_SECONDS, Change, Evidence, Verdict
from anchor.verdict.page import Said, asks_to_confirm, has_all_of, lacks, quote, read_notices
from anchor.verdict.roles import with_final_roles
from anchor.writes.compare import misfit
from anchor.writes.contradiction import lost_value
from anchor.writes.ledger import Entry
from anchor.writes.policy import contradiction, takes_the_place_of, unsent
from anchor.writes.request import FRAME
from anchor.writes.resources import MILD
from anchor.writes.shape import Shape

_NOT_ABOUT_THE_INPUT = (404, 405, 408, 429)
_APPROVE = "(--approve, or approve= in Python)"


@frozen
class _Case:
    evidence: Evidence
    change: Change
    said: Said
    writes: tuple[Entry, ...]

    @property
    def own(self) -> list[Entry]:
        """The step's work."""
        return [e for e in self.writes if e.step == self.evidence.step and e.role == "work" and not e.is_repeated]

    @property
    def sent(self) -> list[Entry]:
        return [each for each in self.own if each.left]

    @property
    def required(self) -> list[Shape]:
        learned = self.evidence.learned
        return [shape for shape in learned.writes if not shape.optional] if learned else []


def judge(evidence: Evidence) -> Verdict:
    change, effect = evidence.change or Change(), evidence.learned.effect if evidence.learned else None
    known = effect.warnings if effect and not evidence.should_be_rejected else ()
    notices = [each for each in change.notices if not (each.is_gone and _only_draws(evidence))]
    if leading.only_leads_on(evidence, change):
        notices = [each for each in notices if each.tone == "error" or each.is_alert or each.is_banner]
    said = read_notices(notices, evidence.data, known)
    writes = with_final_roles(evidence, is_thanked=bool(said.thanks))
    if evidence.change is not None:
        shown = evolve(said, thanks=()) if evidence.should_be_rejected else said
        writes = [
            answers.with_what_the_page_shows(each, evidence, change, shown)
            if each.step == evidence.step and each.role == "work"
            else each
            for each in writes
        ]
    case = _Case(evidence, change, said, tuple(writes))
    checks = _REJECTION_CHECKS if evidence.should_be_rejected else _CHECKS
    verdict = next(filter(None, (check(case) for check in checks)), None) or _done(case)
    if verdict.outcome == "unknown":
        writes = [
            evolve(each, is_in_doubt=True) if each in case.sent and each.state == "accepted" else each
            for each in writes
        ]
    return evolve(verdict, writes=tuple(writes), effect=_effect(case) if evidence.change else None)


def _only_draws(evidence: Evidence) -> bool:
    """The step asks a server for a view over a socket. Such a page may complain while it is only half there."""
    own = [each for each in evidence.writes if each.step == evidence.step and each.role == "work"]
    is_bare = all(each.sent.kind == "socket" and not each.carries_data for each in own)
    return bool(own) and is_bare and not evidence.commits


def _failed(code: str, reason: str, patience: float = 0.0) -> Verdict:
    return Verdict(outcome="failed", code=code, reason=reason, patience=patience)


def _unknown(code: str, reason: str, patience: float = 0.0) -> Verdict:
    return Verdict(outcome="unknown", code=code, reason=reason, patience=patience)


def _unanswered(case: _Case) -> Verdict | None:
    for each in case.writes:
        if each.matters and each.state == "unanswered" and not _needs_no_answer(case, each):
            reason = f"{each} was sent, and {each.fate[1]}. Look before running this again"
            return _unknown("write_unanswered", reason, LONG_PATIENCE_SECONDS * each.is_pending)
    return None


def _needs_no_answer(case: _Case, entry: Entry) -> bool:
    """Many frames get none: those that only report a click, and those of a server that never answers."""
    if entry.sent.kind != "socket" or entry.lost:
        return False
    evidence = case.evidence
    does_the_deed = entry.role == "work" and entry.step == evidence.step and (evidence.commits or entry.carries_data)
    had_none = entry.matched is not None and entry.matched.answer is None
    is_answered_by_the_page = _only_asks(case, entry) or answers.expect_is_proof(evidence, case.said)
    return not does_the_deed or not evidence.needs_effect or had_none or is_answered_by_the_page


def _only_asks(case: _Case, entry: Entry) -> bool:
    """A frame reports the click, and the server puts up a dialog. The deed is a later step's."""
    question = case.change.question
    is_bare = entry.sent.kind == "socket" and not entry.around.has_typed_value(entry.sent)
    return (
        is_bare and question is not None and question.is_dialog and len(question.buttons) > 1 and not case.said.errors
    )


def _undeclared_question(case: _Case) -> Verdict | None:
    if (text := case.evidence.dismissed) is None:
        return None
    advice = 'A step with dialog = "accept" accepts one such question'
    return _failed("unexpected_dialog", f'the page asked "{text}", which was dismissed. {advice}')


def _refused(case: _Case) -> Verdict | None:
    """A refused write outranks whatever the page says."""
    refused = next((each for each in case.writes if each.matters and each.state == "refused"), None)
    return _failed("write_failed", f"{refused} was refused: {refused.fate[1]}") if refused else None


def _withheld(case: _Case) -> Verdict | None:
    for each in case.writes:
        is_a_copy = any(other.left and other.sent == each.sent and other.step == each.step for other in case.writes)
        if each.matters and not each.left and not is_a_copy and (each in case.own or each.carries_data):
            reason = f"{each} was withheld: {each.objection}. If the application changed, approve it {_APPROVE}"
            came_to_nothing = each in case.own and not case.sent and not case.change.effect.storage
            return Verdict(outcome="retry" if came_to_nothing else "failed", code="write_blocked", reason=reason)
    return None


def _wrong_write(case: _Case) -> Verdict | None:
    """A write that could not be held, or that is seen to be wrong only now that no other has followed it."""
    others = [each for each in case.sent if not (each.matched or each.approved)]
    if case.evidence.learned is None or not others or not (case.required or case.evidence.needs_effect):
        return None
    missing, first, sents = unsent(case.required, case.sent), others[0], [each.sent for each in case.sent]
    if wrong := next(filter(None, (contradiction(each, case.required, case.sent) for each in others)), None):
        return _unknown("verify_failed", _both(first, wrong, case))
    once = [each.sent for each in case.sent if each.matched or each.carries_data]
    if any(each.sent.method == "POST" and each.sent in once and sents.count(each.sent) > 1 for each in others):
        return _unknown("verify_failed", f"the page sent {first} twice for one action")
    lost = lost_value(missing[0], sents, first.around) if len(missing) == 1 and first.sent.kind != "socket" else None
    return _unknown("verify_failed", _both(first, lost, case), PATIENCE_SECONDS) if lost else None


def _both(entry: Entry, wrong: str, case: _Case) -> str:
    learned = "; ".join(map(str, case.required)) or "no write"
    return f"{entry} was accepted, but {wrong}. Learned: {learned}. Sent: {entry.shape}"


def _unconfirmed(case: _Case) -> Verdict | None:
    for each in case.sent if case.evidence.change else ():
        if each.reply is None or _only_asks(case, each):
            continue
        if odd := answers.worry(each, case.evidence, case.change, case.said):
            reason = f"{each} was accepted, but {odd}, and nothing confirms it. An `expect` would settle this"
            patience = PATIENCE_SECONDS if case.evidence.expectation or not case.said.errors else 0.0
            return _unknown("write_unconfirmed", reason, PATIENCE_SECONDS if _only_draws(case.evidence) else patience)
    return None


def _page_objects(case: _Case) -> Verdict | None:
    """Pages check their fields for reasons of their own; it matters only when it has stopped a submit."""
    evidence, change = case.evidence, case.change
    if case.sent or not evidence.commits:
        return None
    stayed = not change.effect.navigates
    did_nothing = stayed and not (change.signalled or case.said.thanks or change.question or change.shows_record)
    errors = [*change.invalid * stayed, *case.said.errors, *change.marked * did_nothing]
    if not errors or (evidence.expectation and (evidence.expectation.problem or evidence.expectation.is_new)):
        return None
    # A test of a form's validation may expect a message that was shown as soon as the field was left.
    if evidence.expectation and any(text in error for text in evidence.expectation.texts for error in errors):
        return None
    return _failed("verify_failed", f"after {evidence.subject} {quote(dict.fromkeys(errors))}")


def _lookup_failed(case: _Case) -> Verdict | None:
    """A filter whose search has failed leaves the wrong rows on the page."""
    errors = read_notices(case.evidence.after_failed_read, case.evidence.data).errors
    if not errors or case.evidence.expectation:
        return None
    return _failed("verify_failed", f"after {case.evidence.subject} a request failed, and {quote(errors)}")


def _owed(case: _Case) -> list[Shape]:
    """The learned writes that nothing accounts for. Another write in their place is a change of API."""
    missing = unsent(case.required, case.sent)
    work = [each for each in case.sent if each.matched or each.carries_data] or case.sent
    if any(each.matched is None for each in work):
        return []
    missing = [shape for shape in missing if not any(takes_the_place_of(shape, each) for each in case.sent)]
    missing = [shape for shape in missing if not any(_adds_nothing(case, shape, each) for each in work)]
    # How many times one write is sent may follow the data.
    return [shape for shape in missing if case.evidence.is_strict or shape not in [each.matched for each in work]]


def _adds_nothing(case: _Case, shape: Shape, entry: Entry) -> bool:
    """A learned frame that said nothing which `entry` does not say: it announced the call, or was an empty update.

    On a socket, the frame that reports a submit may be just as bare, so there it is still owed.
    """
    if shape.method != FRAME or not shape.fields or (entry.sent.kind == "socket" and case.evidence.commits):
        return False
    return all(
        name in entry.sent.fields
        and slot.kind in ("optional", "free", "constant")
        and misfit(slot, entry.sent.fields[name], entry.around) is None
        for name, slot in shape.fields.items()
    )


def _write_is_missing(case: _Case) -> Verdict | None:
    evidence, change = case.evidence, case.change
    if not (owed := _owed(case)) or (case.sent and evidence.may_send_less):
        return None
    lack = f"the write {owed[0]} was not sent"
    if case.sent:
        advice = f"If the application no longer needs it, approve that {_APPROVE}"
        verdict = _failed("verify_failed", f"after {evidence.subject}, {lack}. {advice}", LONG_PATIENCE_SECONDS)
        return evolve(verdict, approvable=f"Step {evidence.step} did only part of what it used to: {lack}.")
    if owed[0].method == FRAME and (case.said.thanks or answers.expect_is_proof(evidence, case.said)):
        # A page can keep a way to its socket that cannot be watched.
        return _unknown(
            "write_unconfirmed", f"the page says that it is done, but {owed[0]} was not seen", PATIENCE_SECONDS
        )
    if change.question and change.question.is_dialog:
        verdict = _came_short(case, f'{lack}; the page now asks "{change.question.text}", which needs a step', 0.0)
    else:
        verdict = _came_short(case, lack, LONG_PATIENCE_SECONDS if change.anything else PATIENCE_SECONDS)
    return evolve(verdict, is_unfinished=not (case.said.errors or case.said.thanks or change.effect.storage))


def _link_has_not_acted(case: _Case) -> Verdict | None:
    """A link may do its work by a GET, so no write was learned. A click that reaches no server has not done that."""
    evidence, change = case.evidence, case.change
    learned = evidence.learned.effect if evidence.learned else None
    if not (learned and evidence.commits and evidence.needs_effect) or case.required:
        return None
    # A dialog in place of a page that only asked is for the next step to answer.
    ends_there = learned.navigates and evidence.is_last and change.question is None
    did_the_work = ends_there or (learned.announces and (learned.navigates or learned.reads))
    has_acted = case.sent or change.signalled or change.effect.navigates or change.effect.opens_tab or case.said.thanks
    is_harmful = bool(consequences(evidence.label) - MILD)
    if not (did_the_work and is_harmful) or has_acted or answers.expect_is_proof(evidence, case.said):
        return None
    verdict = _came_short(case, "the page asked nothing of its server, as it used to", PATIENCE_SECONDS)
    return evolve(verdict, is_unfinished=not case.said.errors)


def _effect_is_missing(case: _Case) -> Verdict | None:
    evidence, change = case.evidence, case.change
    if not evidence.needs_effect or evidence.is_there_already or any(each.reply for each in case.sent):
        return None
    learned = evidence.learned.effect if evidence.learned else None
    lack = lacks(change, learned, strictly=evidence.is_guess and not evidence.expectation) if learned else None
    is_enough = evidence.may_change_nothing or (change.restyled and evidence.may_only_restyle)
    if lack is None and not (case.sent or change.anything or is_enough):
        lack = "nothing happened"
    return _came_short(case, lack, PATIENCE_SECONDS) if lack else None


def _came_short(case: _Case, lack: str, patience: float) -> Verdict:
    errors = [*case.change.invalid, *case.said.errors]
    reason = f"after {case.evidence.subject}, {lack}" + (f"; {quote(errors[:1])}" if errors else "")
    outcome = "failed" if case.sent or case.change.anything else "retry"
    return Verdict(outcome=outcome, code="verify_failed", reason=reason, patience=0.0 if errors else patience)  # type: ignore[arg-type]


def _expect_is_unmet(case: _Case) -> Verdict | None:
    expectation = case.evidence.expectation
    if expectation is None or expectation.problem is None:
        return None
    said_by_the_browser = (
        text.casefold() in each.casefold() for text in expectation.texts for each in case.change.invalid
    )
    if case.evidence.should_be_rejected and any(said_by_the_browser):
        return None
    return _failed("verify_failed", expectation.problem, LONG_PATIENCE_SECONDS)


def _not_rejected(case: _Case) -> Verdict | None:
    """The application must have looked at the input and said no. A crash or an expired login is not that."""
    for each in case.own:
        reply = each.reply
        if not each.left:
            return _failed("write_blocked", f"{each} was withheld: {each.objection}")
        if each.state == "unanswered":
            return _unknown("write_failed", f"{each} was not rejected, but failed: {each.fate[1]}")
        if reply and (reply.status >= 500 or reply.status in _NOT_ABOUT_THE_INPUT or _needs_a_login(case, each)):
            return _failed("write_failed", f"{each} was not rejected, but failed: {each.fate[1]}")
        if each.state == "accepted":
            return _failed("verify_failed", f"{each} was accepted, and should have been rejected", PATIENCE_SECONDS)
    return None


def _needs_a_login(case: _Case, entry: Entry) -> bool:
    """A 401 is about the input only where that is a password or a code."""
    is_unauthorised = entry.reply is not None and entry.reply.status == 401
    has_credentials = any(
        lexicon.mentions(lexicon.identifier_words(name), "credential_fields") for name in entry.sent.fields
    )
    return answers.is_logged_out(case.change, Said(), entry) or (is_unauthorised and not has_credentials)


_Check = Callable[[_Case], Verdict | None]
_CHECKS: tuple[_Check, ...] = (
    _unanswered, _undeclared_question, _refused, _withheld, _wrong_write, _unconfirmed, _page_objects,
    _lookup_failed, _write_is_missing, _link_has_not_acted, _effect_is_missing, _expect_is_unmet,
)  # fmt: skip
_REJECTION_CHECKS: tuple[_Check, ...] = (_undeclared_question, _not_rejected, _expect_is_unmet)


def _done(case: _Case) -> Verdict:
    evidence, change = case.evidence, case.change
    learned = evidence.learned.effect if evidence.learned else None
    is_as_learned = (
        learned is not None
        and not evidence.should_be_rejected
        and not unsent(case.required, case.sent)
        and has_all_of(change, learned)
        # After a doubt, only the learned write itself shows that nothing else is to come.
        and (not evidence.is_strict or bool(case.sent and all(each.matched for each in case.sent)))
    )
    # A refusal may still come for a frame that needs no answer.
    is_early = any(each.is_pending and evidence.commits and not each.matched for each in case.sent)
    is_open = _asks(case) and not (learned and learned.asks) and not answers.expect_is_proof(evidence, case.said)
    return Verdict(
        outcome="done",
        reason=_proof(case),
        is_as_learned=is_as_learned or evidence.change is None,
        patience=PATIENCE_SECONDS * is_early,
        open_question=change.question.text if is_open and change.question else None,
    )


def _asks(case: _Case) -> bool:
    has_written = any(not _only_asks(case, each) for each in case.sent) or bool(case.change.effect.storage)
    is_asked = asks_to_confirm(case.change.question, case.evidence.label, has_written=has_written)
    return is_asked and case.evidence.commits and not case.said.thanks


def _proof(case: _Case) -> str:
    evidence, change, effect = case.evidence, case.change, case.change.effect
    proofs = [evidence.read_back] if evidence.read_back else []
    for each in case.sent:
        status = f" with HTTP {each.reply.status}" if each.reply and each.sent.kind != "socket" else ""
        proofs.append(f"{each} was {each.state if each.reply else 'sent'}{status}")
    seen = {
        "the page showed a message of success": case.said.thanks,
        "the record is on the page": change.shows_record,
        "the page stored something": effect.storage,
    }
    proofs += [proof for proof, holds in seen.items() if holds]
    if evidence.expectation:
        proofs.append("the `expect` has become true" if evidence.expectation.is_new else "the `expect` holds")
    if evidence.needs_effect and not proofs:
        proofs.append("another page opened" if effect.navigates or effect.opens_tab else "the page changed")
    return "; ".join(proofs) or "the input was delivered"


def _effect(case: _Case) -> Effect:
    change = case.change
    keeps_form = change.holds_values and bool(change.field_names)
    return evolve(
        change.effect,
        announces=bool(case.said.thanks),
        warnings=case.said.digests,
        asks=_asks(case),
        keeps_form=keeps_form,
    )
