"""The permit stage: checks that an action may go ahead, and tells the guard what it may then let through."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from attrs import evolve

from anchor.automation.params import placeholders, step_placeholders
from anchor.automation.steps import ON_TABS
from anchor.browser import pointer
from anchor.browser.failures import Stale, Stop
from anchor.browser.watch import Watch, watch
from anchor.engine import entered, rounds
from anchor.engine.expectations import held_before
from anchor.engine.state import Bound, Clearance, Progress, Turn
from anchor.grounding.cold import may_submit
from anchor.grounding.control import Control
from anchor.grounding.memory import is_of_one_thing
from anchor.grounding.outcome import Choice
from anchor.language.likeness import consequences
from anchor.writes.addresses import origin
from anchor.writes.policy import Permit
from anchor.writes.surroundings import Entered, Surroundings

_STEPS_TO_CONFIRM = 3
_SHORTEST_RECORD = 3
_SETS = ("address", "page", "shown", "figures", "uuids", "boxes", "visible", "editable")


async def permit(turn: Turn, choice: Choice | None, *, vets: bool = True) -> Clearance:
    """Without `vets`, the control is one that the caller's own code has chosen, and is not questioned."""
    action, control = turn.step.action, choice.control if choice else None
    if action in ("expect", "extract", *ON_TABS):
        return Clearance()
    if turn.options.bounds:
        turn.options.bounds.check_step(turn.step, turn.tab.page.url)
    turn.tab.dialogs.clear()  # An earlier step's alert says nothing of this one.
    commits = _commits(turn, control)
    if vets:
        await _check(turn, choice, commits=commits)
    is_needless = await _is_so_already(turn, control)
    expect_held = action not in ("goto", "fill") and await held_before(turn, control)
    values = await _values_to_enter(turn, control)
    only_types = action == "fill" and control is not None and control.role == "textbox"
    watched = None
    if action != "goto" and (not only_types or turn.has_learned_writes):
        shapes = turn.learned.writes if turn.learned else ()
        figures = turn.learned is None or any(
            s.kind == "shown" or s.place == "nowhere" for each in shapes for s in (each.fields or {}).values()
        )
        watched = await _watch(turn, control, _submitted(turn.progress) * commits, figures=figures)
    seen = watched.surroundings if watched else {}
    memory = turn.learned.memory if turn.learned else None
    if seen.get("lone_card") and memory and memory.scope and memory.scope.record:
        seen = {**seen, "row": seen["lone_card"]}
    if turn.search.drop:
        seen = turn.search.drop.added_to(seen)
    for password in seen.get("passwords", ()):
        turn.redactor.add(password)
    granted = permit_for(turn, turn.progress, choice, seen, values, turn.tab.start)
    if is_needless:
        # A page may report a choice although it has not changed.
        again = [evolve(shape, optional=True) for shape in granted.learned or () if action == "select"]
        granted = evolve(granted, learned=() if turn.learned else None, optional=(*granted.optional, *again))
    opens_tab = seen.get("opens_tab") or (turn.learned and turn.learned.effect and turn.learned.effect.opens_tab)
    await turn.tab.hold(popups=bool(opens_tab))
    turn.guard.open(granted)
    turn.events.emit(turn.number, "permit", _terms(granted, is_strict=turn.guard.in_doubt))
    return Clearance(
        permit=granted,
        watch=watched,
        seen=seen,
        commits=commits,
        is_needless=is_needless,
        expect_held_before=expect_held,
        failed_reads=turn.tab.network.failed_reads,
    )


async def _watch(turn: Turn, control: Control | None, values: tuple[str, ...], *, figures: bool) -> Watch:
    if control is None:
        # A key goes to the field that was filled last.
        with suppress(Stale):
            for focused in [each.entry.control for each in turn.progress.pending if each.entry][-1:]:
                return await watch(turn.tab, focused.key, values, figures=figures)
    return await watch(turn.tab, control.key if control else None, values, figures=figures)


def permit_for(
    bound: Bound,
    progress: Progress,
    choice: Choice | None,
    seen: Mapping[str, Any],
    values: tuple[str, ...] | None,
    start: str,
) -> Permit:
    """`seen` is what the page says is around the control; `values` are those that the step is about to enter."""
    row, row_only, entries = progress.row, progress.row_only, progress.entered
    control = choice.control if choice else None
    is_of_a_row = control is not None and control.series and control.role != "link" and not control.submit
    # A control that a parameter names is its own row.
    own = frozenset(seen.get("own", ()) if bound.data and not bound.step.within else ())
    # A line of a form that is being filled in is not a record that has been chosen.
    is_of_a_row = is_of_a_row and not (bound.step.nth and bound.step.action in ("fill", "select"))
    # Blocks of links look like rows, but a link that always leads to one page chooses no record.
    is_a_section = control is not None and is_of_one_thing(control.href) and control.href.startswith("/")
    is_scoped = choice is not None and choice.scope is not None and not is_a_section
    if choice and (is_scoped or bound.data or is_of_a_row or seen.get("is_dropped")) and (seen.get("row") or own):
        if progress.row_is_spent:
            row = row_only = frozenset()
        row, row_only = (
            row | own | frozenset(seen["row"]),
            row_only | frozenset(seen["row_only"] if seen["row"] else own),
        )
    if choice and values is not None:
        is_tick = bound.step.action == "check"
        new = Entered(bound.reference, choice.control.field, values, bound.is_sure_of(choice), is_tick)
        new = evolve(new, number=bound.number, in_loop=bound.in_loop)
        entries = entered.with_entry(entries, new, rounds.earlier_lines(bound, progress))
    unsent = (bound, *(each.bound for each in progress.steps[progress.written_at :]))
    sets: dict[str, Any] = {name: frozenset(seen.get(name, ())) for name in _SETS}
    around = Surroundings(
        start=start,
        entered=entries,
        params=progress.used_params,
        past_items=tuple(progress.past_items),
        lines=rounds.unsent_lines(progress),
        is_reordered=any(each.step.action == "drag" for each in unsent),
        varies=bool(progress.used_params or progress.past_items),
        only_values_vary=not progress.past_items and _only_values_vary(bound, progress),
        row=row,
        row_only=row_only,
        submitter=seen.get("submitter", ""),
        link=_link_that_acted(bound),
        opens_a_page=control is not None and control.href.startswith(("/", "#/")) and not may_submit(control.label),
        label=seen.get("label", ""),
        has_failed_read=seen.get("has_failed_read", False),
        **sets,
    )
    bounds = (*(record.bound for record in progress.steps), bound)
    every = {each.key: each.learned for each in bounds if each.learned}.values()
    return Permit(
        step=bound.number,
        around=around,
        learned=tuple(shape for shape in bound.learned.writes if not shape.optional) if bound.learned else None,
        optional=tuple(shape for learned in every for shape in learned.writes if shape.optional),
        has_acted=bound.step.action != "goto",
        only_types=bound.step.action in ("fill", "hover"),
        forbids_writes=bool(choice and choice.trial),
        downloads=bound.step.action == "download",
    )


def _link_that_acted(bound: Bound) -> str:
    """A link that only led to the next step's page, such as a confirmation, has never done the deed."""
    learned = bound.learned
    if not (learned and learned.memory and (effect := learned.effect)):
        return ""
    has_acted = effect.navigates and (effect.announces or learned.leads_to is None)
    return learned.memory.target.href if has_acted or (effect.reads and effect.announces) else ""


def _only_values_vary(bound: Bound, progress: Progress) -> bool:
    typed = {each.bound.number for each in progress.pending if each.bound.step.action == "fill" and not each.bound.data}
    others = (each for each in (*(record.bound for record in progress.steps), bound) if each.number not in typed)
    uses = (use for each in others for use in step_placeholders(each.written))
    return not any(name in progress.used_params for where, name in uses if where not in ("expect", "skip_if"))


def _terms(granted: Permit, *, is_strict: bool) -> str:
    if granted.learned is None:
        return "no write has been learned to compare with"
    learned = "; ".join(map(str, granted.learned)) or "no write"
    return f"a write must {'agree with' if is_strict else 'not contradict'} the learned one: {learned}"


def _commits(turn: Turn, control: Control | None) -> bool:
    if turn.keystroke and turn.keystroke.casefold().endswith("enter"):
        return True
    if control is None or not turn.clicks(control):
        return False
    is_pressed = control.role in ("button", "link", "clickable", "menuitem")
    return control.submit or (is_pressed and bool(consequences(control.label) or may_submit(control.label)))


def _submitted(progress: Progress) -> tuple[str, ...]:
    """The typed texts by which a record can be known on the page."""
    entries = (each.entry for each in progress.pending if each.entry and each.bound.step.action == "fill")
    return tuple(e.shown for e in entries if len(e.shown) >= _SHORTEST_RECORD and e.control.type != "password")


async def _check(turn: Turn, choice: Choice | None, *, commits: bool) -> None:
    if choice and turn.step.action in ("fill", "select"):
        await _guard_secret(turn, choice)
        await rounds.refuse_to_overwrite(turn, choice.control)
    if choice and turn.clicks(choice.control):
        await _refuse_other_record(turn, choice)
    # A click in a language that we do not know may submit too, and leaving a field may start a timer.
    if turn.progress.pending and (commits or (turn.has_learned_writes and choice and turn.clicks(choice.control))):
        if choice:
            await pointer.reachable(turn.tab, choice.control.key)
        await entered.recheck(turn.tab, turn.progress.pending, leave=turn.keystroke is None)


async def _is_so_already(turn: Turn, control: Control | None) -> bool:
    if turn.search.drop:
        return turn.search.drop.is_needless
    if control is None:
        return False
    if (wanted := entered.wanted_state(turn.step, control)) is None:
        if turn.step.action != "select" or not turn.has_learned_writes:
            return False
        return bool((await turn.tab.on(control.key, "readValue")).get("value") == turn.step.value)
    return bool((await turn.tab.on(control.key, "readValue")).get("checked") == wanted)


async def _values_to_enter(turn: Turn, control: Control | None) -> tuple[str, ...] | None:
    """Typing, choosing or ticking may write at once, before the value has been read back."""
    step = turn.step
    if control is None or step.action not in ("fill", "select", "check", "uncheck", "upload"):
        return None
    if (wanted := entered.wanted_state(step, control)) is not None:
        return (control.value or "on",) * wanted
    values = step.value if isinstance(step.value, tuple) else (step.value or "",)
    if step.action == "upload":
        return tuple(value.replace("\\", "/").rpartition("/")[2] for value in values)
    options = [] if control.role == "textbox" else (await turn.tab.on(control.key, "listOptions"))["options"]
    return (*values, *(option["value"] for option in options if option["label"] in values))


async def _refuse_other_record(turn: Turn, choice: Choice) -> None:
    """A row's menu or confirmation is used a step or two after the row was chosen."""
    control = choice.control
    if turn.data and choice.scope:
        return
    for earlier in reversed(turn.progress.steps[-_STEPS_TO_CONFIRM:]):
        chosen, number = earlier.choice, earlier.bound.number
        if earlier.bound.step.action not in ("click", "right_click", "hover") or chosen is None:
            return
        has_written = any(each.role == "work" for each in turn.guard.entries(number))
        if has_written or chosen.control.frame != control.frame or (earlier.effect and earlier.effect.storage):
            return
        if chosen.scope and chosen.scope.record:
            if other := await turn.tab.on(control.key, "otherRecord", chosen.control.node):
                said = f'{earlier.bound.at} chose "{chosen.scope.text}"'
                raise Stop("verify_failed", f'{said}, and {control} is now about "{other}"; it was not clicked')
            return


async def _guard_secret(turn: Turn, choice: Choice) -> None:
    control = choice.control
    names = placeholders(turn.written.value) if isinstance(turn.written.value, str) else []
    if control.type == "password":
        turn.redactor.add(str(turn.step.value))
    elif not turn.progress.secrets.intersection(names):
        return
    here = origin(await turn.tab.on(control.key, "originOf"))
    if here not in turn.progress.origins:
        raise Stop("secret_blocked", f"a secret would be typed on {here}; if that is right, add it to `origins`")
    memory = turn.learned.memory if turn.learned else None
    was_hidden = memory is None or memory.target.type == "password"
    if control.type != "password" and was_hidden and choice.repaired:
        raise Stop("secret_blocked", f"{control} is only a guess, and would show the secret that is typed")
