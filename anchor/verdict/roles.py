"""Settles which writes did the work. Some of that shows only once all of a step's writes are known."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from attrs import evolve

from anchor.verdict.evidence import Evidence
from anchor.writes.ledger import Entry
from anchor.writes.policy import contradiction, retried, takes_the_place_of, unsent


def with_final_roles(evidence: Evidence, *, is_thanked: bool) -> list[Entry]:
    writes = list(evidence.writes)
    for position, entry in enumerate(writes):
        if entry.left and (
            first_try := retried(entry, [each for each in writes[:position] if each.step == entry.step])
        ):
            writes[writes.index(first_try)] = evolve(first_try, is_repeated=True)
    own = [each for each in writes if each.step == evidence.step]
    work = [each for each in own if each.role == "work"]
    if _only_led_on(evidence) and all(each.around.only_loads_a_page(each.sent) and not each.matched for each in work):
        return [evolve(each, role="companion") if each in work else each for each in writes]
    if not work and (evidence.commits or is_thanked) and evidence.needs_effect and not _has_learned_writes(evidence):
        promoted = {each.serial for each in own if _may_be_the_work(each, evidence)}
        return [evolve(each, role="work") if each.serial in promoted else each for each in writes]
    if any(each.matched or each.carries_data for each in work):
        demoted = {each.serial for each in work if _is_beside_the_work(each, own, evidence)}
        return [evolve(each, role="companion") if each.serial in demoted else each for each in writes]
    return writes


def _only_led_on(evidence: Evidence) -> bool:
    """The next step will show whether the page has come. Which calls fill it changes from release to release."""
    has_moved = evidence.change is not None and evidence.change.effect.navigates
    return has_moved and not (evidence.is_last or evidence.commits or _has_learned_writes(evidence))


def _has_learned_writes(evidence: Evidence) -> bool:
    return evidence.learned is not None and any(not shape.optional for shape in evidence.learned.writes)


def _may_be_the_work(entry: Entry, evidence: Evidence) -> bool:
    """What sounds like an autosave or a counter is the work when a submit does nothing else."""
    if not entry.left or entry.sent.sounds_like_telemetry or evidence.learned is not None:
        return False
    if entry.role == "draft":
        return True
    effect = evidence.change.effect if evidence.change else None
    did_something_else = effect is not None and (effect.navigates or bool(effect.storage))
    is_a_guess = entry.sent.may_be_telemetry and not did_something_else
    return entry.by_action and (entry.role == "read" or is_a_guess)


def _is_beside_the_work(entry: Entry, own: Sequence[Entry], evidence: Evidence) -> bool:
    """Beside the write that carries the form, a bare POST may be a counter or a log by another name."""
    if entry.matched or entry.carries_data or not entry.left:
        return False
    if entry.state != "accepted" and entry.sent.kind != "socket":
        return False
    required = [shape for shape in evidence.learned.writes if not shape.optional] if evidence.learned else None
    if any(takes_the_place_of(shape, entry) for shape in unsent(required, own)):
        return False
    is_a_copy = any(other.matched and other.sent == entry.sent for other in own)
    return not is_a_copy and (required is None or contradiction(entry, required, own) is None)


def with_closing_saves(writes: Sequence[Entry], fills: Collection[int], last: tuple[int, str]) -> list[Entry]:
    """Where no submit follows them, autosaves are the run's work: the latest of each value must be accepted.

    `fills` are the numbers of the steps that typed; `last` is the number and the target of the last step.
    """
    saved = {step for each in writes if each.role == "work" for step in each.around.steps_carried_by(each.sent)}
    promoted = []
    for entry in reversed(writes):
        if entry.role == "work" and entry.step not in fills:
            break
        carried = entry.around.steps_carried_by(entry.sent) - saved
        # A frame that only keeps the server's copy of a field in step gets no answer.
        if carried and entry.role == "draft" and (entry.sent.kind != "socket" or entry.reply):
            saved |= carried
            # The last step's save is learned as its write, so that later runs wait for it.
            is_the_last = entry.step == last[0] and last[1] in carried and entry.left
            promoted.append(evolve(entry, role="work" if is_the_last else "companion"))
    return promoted
