"""The guard's policy: what a write is for, and whether it may leave."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from anchor.language.lexicon import identifier_words
from anchor.language.likeness import consequences, likeness
from anchor.writes.compare import difference
from anchor.writes.contradiction import HARMS, lost_value, other_deed, other_record, stands_in_for, unloaded_values
from anchor.writes.drift import disagreement, does_what_the_link_did
from anchor.writes.ledger import Entry, Role
from anchor.writes.request import Sent
from anchor.writes.resources import same_resource
from anchor.writes.shape import Shape, shape_of
from anchor.writes.surroundings import Surroundings


@frozen(kw_only=True)
class Permit:
    """What the guard may let through during one step."""

    step: int
    around: Surroundings
    learned: tuple[Shape, ...] | None = None
    """The step's required writes. None on a first run, which has nothing to compare."""
    optional: tuple[Shape, ...] = ()
    """What this and earlier steps have been seen to send beside their work."""
    has_acted: bool = False
    only_types: bool = False
    is_strict: bool = False
    """A write must agree with the learned one. Otherwise it is enough that it does not contradict it."""
    forbids_writes: bool = False
    """The click is made only to dismiss or to reveal something."""
    downloads: bool = False
    is_off: bool = False


def unsent(learned: Sequence[Shape] | None, entries: Sequence[Entry]) -> list[Shape]:
    """The learned writes that have not left yet, or only to be refused."""
    taken = [each.matched for each in entries if each.left and not each.is_repeated]
    return [shape for shape in learned or () if not any(shape is other for other in taken)]


def takes_the_place_of(shape: Shape, entry: Entry) -> bool:
    """Whether a request that has left is the learned write in a new shape. One address alone does not show that."""
    is_free = entry.matched is None and entry.sent.kind != "socket"
    return is_free and disagreement(shape, entry.sent, evolve(entry.around, is_as_named=True)) is None


def with_deed_marked(sent: Sent, permit: Permit) -> Sent:
    """Where a learned call named its deed in its address, a GET that names a deed in the same place is a write too."""
    if sent.method != "GET" or sent.kind not in ("xhr", "fetch") or not permit.has_acted:
        return sent
    for shape in permit.learned or ():
        deeds = [
            sent.fields[name]
            for name, slot in (shape.fields or {}).items()
            if slot.kind == "constant" and name in sent.fields and consequences(identifier_words(slot.values[0]))
        ]
        # A page may fetch its question from that address too, but gets markup for it.
        is_a_call = shape.answer is not None and shape.answer.is_json
        names_a_deed = any(consequences(identifier_words(values[0])) for values in deeds)
        if is_a_call and names_a_deed and same_resource(shape, shape_of(sent, permit.around)):
            return evolve(sent, does_a_deed=True)
    return sent


def filed(serial: int, sent: Sent, permit: Permit, history: Sequence[Entry], cause: str = "") -> Entry:
    """A new write with its role, and the learned write that it matches. `history` holds the run's earlier writes.

    `cause` is "action" or "background" where the page has said what started it.
    """
    is_routine = any(not each.by_action and _is_of_a_kind(each.sent, sent) for each in history)
    if is_routine and not (cause or permit.around.has_typed_value(sent) or permit.around.names_the_chosen_row(sent)):
        cause = "background"
    by_action = permit.has_acted and (cause != "background" or sent.kind == "document")
    entry = Entry(serial=serial, step=permit.step, sent=sent, around=permit.around, role="work", by_action=by_action)
    own = [each for each in history if each.step == permit.step]
    if first_try := retried(entry, own):
        return evolve(entry, role=first_try.role, matched=first_try.matched, has_drifted=first_try.has_drifted)
    required = unsent(permit.learned, own) if permit.has_acted and not permit.forbids_writes else []
    # Telemetry is remembered by its address alone, which must not vouch for a real write to that address.
    role = _role(entry, permit, history, is_routine=is_routine)
    optional = [each for each in permit.optional if each.fields is not None or role != "work" or sent.body is None]
    for compare in (difference, disagreement):
        for shape in [*required, *optional]:
            if compare(shape, sent, permit.around) is None and (role == "work" or by_action or compare is difference):
                beside: Role = "companion" if role == "work" else role
                has_drifted = compare is disagreement
                return evolve(entry, role=beside if shape.optional else "work", matched=shape, has_drifted=has_drifted)
    may_write = role == "read" and required and _has_grown(entry, history)
    return evolve(entry, role="work" if may_write else role)


def retried(entry: Entry, earlier: Sequence[Entry]) -> Entry | None:
    """The refused write that this one sends again, as a page does after renewing its token."""
    sent, around = entry.sent, entry.around
    for each in reversed(earlier):
        if (
            each.state == "refused"
            and each.stored == "no"
            and (each.sent.method, each.sent.url) == (sent.method, sent.url)
        ):
            before, now = around.fields_of(each.sent), around.fields_of(sent)
            if before == now or (before.keys() == now.keys() and difference(each.shape, sent, around) is None):
                return each
    return None


def _role(entry: Entry, permit: Permit, history: Sequence[Entry], *, is_routine: bool) -> Role:
    """By behaviour first: what started it, what it carries, and whether it also occurs without us."""
    sent, around = entry.sent, permit.around
    if sent.kind == "document":
        return "work" if permit.has_acted else "background"
    last = sent.last_segment
    # A record's own name, such as "draft.txt", says nothing of what a request is for.
    is_asked_for = last in around.row_only or bool(likeness(around.label, identifier_words(last)))
    has_values = around.has_typed_value(sent)
    if sent.sounds_like_telemetry and not is_asked_for:
        return "background"
    if sent.sounds_like_a_read:
        return "read"
    if _takes_leave(entry, history) and not (has_values or is_asked_for):
        return "background"
    if not entry.by_action:
        # A page may queue its writes, and send them from a timer of its own.
        is_harmful = bool(consequences(identifier_words(f"{sent.method} {sent.path}")) & HARMS) and not sent.tidies_up
        is_queued = permit.has_acted and not is_routine and (is_harmful or around.names_the_chosen_row(sent))
        return "work" if is_queued and not permit.only_types else "draft" if has_values else "background"
    if permit.only_types:
        return "draft"
    if sent.sounds_like_a_draft and not is_asked_for:
        return "draft"
    if has_values or around.names_the_chosen_row(sent) or is_asked_for:
        return "work"
    if (
        any(each.step == entry.step and each.reply and each.reply.status == 401 for each in history)
        and not entry.carries_data
    ):
        return "read"  # The page renews its login, to try again.
    # A page that keeps its layout on the server does so whatever was clicked.
    return "background" if sent.may_be_telemetry or (is_routine and sent.method == "PUT") else "work"


def _takes_leave(entry: Entry, history: Sequence[Entry]) -> bool:
    """A beacon after the form has left is the old page's last word, as when it gives back an editing lock."""
    sent = entry.sent
    has_submitted = any(each.step == entry.step and each.sent.kind == "document" and each.left for each in history)
    does_harm = consequences(identifier_words(" ".join([sent.path, *sent.operations]))) & HARMS
    return sent.kind == "ping" and has_submitted and not does_harm


def _is_of_a_kind(one: Sent, other: Sent) -> bool:
    return (one.method, one.path, one.operations) == (other.method, other.path, other.operations)


def objection(entry: Entry, permit: Permit, history: Sequence[Entry]) -> tuple[str | None, bool]:
    """Why a write may not leave, or None; and whether a person may overrule that."""
    sent = entry.sent
    own = [each for each in history if each.step == entry.step and each.left]
    is_suspect = permit.forbids_writes or (entry.by_action and permit.is_strict)
    is_harmless = entry.role == "read" or (entry.role == "background" and not is_suspect)
    if permit.is_off or is_harmless:
        return None, False
    if permit.forbids_writes and _loads_as_others_did(entry, history):
        return None, False
    if permit.forbids_writes:
        return "a click made to dismiss or reveal may not write", False
    if entry.matched and (blanked := unloaded_values(entry.matched, sent, permit.around)):
        return blanked, True
    if entry.matched or not permit.has_acted:
        return None, False
    if entry.role == "work" and sent.sounds_like_a_read and _has_grown(entry, history):
        return f"a read has gained the chosen record and a value for it. Tried: {entry.shape}", True
    if entry.role == "work" and is_a_copy(entry, permit, own):
        return "the same write has left already", False
    if permit.learned is None:
        return None, False
    # A bare request is a change of API once the learned write has left, or where the very control never had one.
    says_nothing = not entry.carries_data and not consequences(
        identifier_words(" ".join([sent.path, *sent.operations]))
    )
    is_the_right_control = any(each.matched and each.role == "work" for each in own) and entry.role == "work"
    is_cleared = says_nothing and (is_the_right_control or (permit.around.is_as_named and not permit.learned))
    is_cleared |= not permit.learned and permit.around.only_loads_a_page(sent) and permit.around.is_as_named
    is_strict = permit.is_strict and sent.kind != "socket" and not is_cleared
    wrong = contradiction(entry, permit.learned, own) if entry.role == "work" else None
    is_a_strict_frame = permit.is_strict and sent.kind == "socket" and entry.role == "work"
    if wrong is None and not is_strict and not (is_a_strict_frame and _changes_a_constant(entry, permit)):
        return None, False
    if not permit.learned and wrong is None and not own and does_what_the_link_did(sent, permit.around):
        return None, False
    if not permit.learned:
        return f"{wrong or 'the step has never written'}. Learned: no write. Tried: {entry.shape}", entry.role == "work"
    closest = next((shape for shape in permit.learned if shape.path == entry.shape.path), permit.learned[0])
    how = wrong or disagreement(closest, sent, permit.around) or "the learned write has left already"
    return f"{how}. Learned: {closest}. Tried: {entry.shape}", entry.role == "work"


def _has_grown(entry: Entry, history: Sequence[Entry]) -> bool:
    """The list's own query comes again with more than it takes to look the chosen record up."""
    sent = entry.sent
    earlier = [each.sent.fields for each in history if each.step < entry.step and _is_of_a_kind(each.sent, sent)]
    if not (entry.by_action and earlier and earlier[-1].items() <= sent.fields.items()):
        return False
    gained = {value for name, values in sent.fields.items() if name not in earlier[-1] for value in values}
    return bool(gained & entry.around.row_only and gained - entry.around.row_only)


def _loads_as_others_did(entry: Entry, history: Sequence[Entry]) -> bool:
    """An application that has filled a page from /members/filter fills the next from /teams/filter."""

    def call(each: Entry) -> tuple[object, ...]:
        return each.sent.method, each.sent.last_segment, each.sent.operations

    loads = (each for each in history if each.left and (not each.by_action or each.around.only_loads_a_page(each.sent)))
    is_bare = entry.around.only_loads_a_page(entry.sent) and not entry.carries_data
    return is_bare and call(entry) in map(call, loads)


def is_a_copy(entry: Entry, permit: Permit, own: Sequence[Entry]) -> bool:
    """On a first run a page may mean to send one thing twice, but not after an answer that was lost."""
    same = [each for each in own if each.sent == entry.sent and each.stored != "no" and each.role == "work"]
    if permit.learned is None:
        return any(each.state != "accepted" and not each.is_pending for each in same)
    is_idempotent = entry.sent.method in ("PUT", "DELETE") and not permit.is_strict
    return not is_idempotent and any(each.matched or each.carries_data for each in same)


def contradiction(entry: Entry, learned: Sequence[Shape], own: Sequence[Entry]) -> str | None:
    """`own` are the step's other writes."""
    sent, around = entry.sent, entry.around
    others = [each for each in own if each.left and each.role == "work" and each.serial != entry.serial]
    beside_others = any(each.matched or each.carries_data for each in others)
    if wrong := other_deed(learned, sent, around, beside_others=beside_others):
        return wrong
    for shape in unsent(learned, others) or learned:
        if wrong := other_record(shape, sent, around):
            return wrong
    missing = unsent(learned, others)
    in_place = [shape for shape in missing if stands_in_for(shape, sent, around)]
    problems = [lost_value(shape, [sent, *(each.sent for each in others)], around) for shape in in_place]
    return problems[0] if problems and all(problems) else None


def _changes_a_constant(entry: Entry, permit: Permit) -> bool:
    """Frames vary too much to be held to a whole shape, so after a doubt only their fixed words must stay."""
    constants = [
        {name: slot for name, slot in (shape.fields or {}).items() if slot.kind == "constant"}
        for shape in permit.learned or ()
    ]
    tried = entry.shape.fields or {}
    if not constants:
        return bool(consequences(entry.around.label))
    return all(any(name in tried and tried[name] != slot for name, slot in each.items()) for each in constants)
