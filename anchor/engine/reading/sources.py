"""Finds the table, list or labelled value that an `extract` names, also after a redesign."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from anchor.automation.lock import Extracted
from anchor.automation.steps import Step
from anchor.browser import grids
from anchor.browser.failures import Stop
from anchor.browser.tab import Tab
from anchor.engine.looking import look
from anchor.engine.state import Turn
from anchor.grounding.control import Control, Snapshot
from anchor.grounding.exact import readings_of
from anchor.grounding.outcome import Choice, Wanted
from anchor.language.lexicon import any_of, fold
from anchor.language.likeness import SAME_MEANING, are_opposed, likeness, numbers_differ, same_label
from anchor.verdict.evidence import PATIENCE_SECONDS
from anchor.verdict.page import digest

MOST_OTHERS = 60


@frozen(kw_only=True)
class Source:
    frame: int
    node: int
    name: str
    id: str = ""
    columns: Sequence[str] = ()
    value: str = ""
    heading: bool = False
    under: str = ""
    """The subheading that stands between its name and it."""
    is_picked: bool = False
    each: str = ""
    """The selector that picks its items."""

    @property
    def key(self) -> tuple[int, int]:
        return self.frame, self.node


async def list_sources(tab: Tab, kind: str, within: str | None) -> list[Source]:
    frames = await tab.ask_frames("listSources", kind, within)
    return [Source(frame=probe.serial, **each) for probe, found in frames for each in found]


async def picked_sources(tab: Tab, step: Step) -> list[Source]:
    frames = await tab.ask_frames("pickedSources", step.selector, step.read, step.within)
    return [Source(frame=probe.serial, is_picked=True, **each) for probe, found in frames for each in found]


async def settle_for_reading(tab: Tab) -> None:
    if not await tab.settle():
        raise Stop("extract_failed", f"the page was still busy after {tab.timeout:g} s")


async def find(turn: Turn, wanted: Wanted) -> Choice | None:
    """None leaves the step to be located as any other: its target is a control, or is out of sight."""
    await settle_for_reading(turn.tab)
    step = turn.step
    kind = step.read or "text"
    if (kind == "text" and (step.selector or step.attribute or step.role)) or (step.selector and step.nth):
        return None
    if wanted.memory and wanted.memory.target.role != "text" and not step.selector:
        return None
    names = [reading.name for reading in readings_of(wanted) if reading.name and not reading.item]
    names += [_without_kind(name) for name in names if kind != "text"]
    names += [wanted.memory.target.name] if wanted.memory and wanted.memory.target.name and step.target else []
    learned = turn.learned.extracted if turn.learned else None
    sources: list[Source] = []

    async def named() -> list[Source]:
        sources[:] = await list_sources(turn.tab, kind, step.within)
        return [each for each in sources if not step.target or any(same_label(each.name, name) for name in names)]

    fitting = await named()
    if step.selector:
        if picked := await _picked(turn, wanted, fitting if step.target else []):
            return _chosen(turn, _only_one(picked, learned, f'the selector "{step.selector}"'), sources, ())
        if not step.target:
            return None
    if not fitting and kind == "text" and step.within and turn.may_recover("reveal"):
        async for _ in grids.views(turn.tab, [step.within]):
            if fitting := await named():
                turn.search.recover("reveal", "scrolled the grid")
                break
    if not fitting:
        seen = (await look(turn.tab, wanted))[0] if step.target else None
        if isinstance(seen, Choice) and (seen.control.hidden or (kind == "text" and not learned)):
            return None
        fitting = await turn.tab.until(named, PATIENCE_SECONDS)
    evidence: tuple[str, ...] = ()
    if not fitting and turn.options.uses("reground") and not set(turn.data) - {step.within}:
        evidence, fitting = _healed(names, learned, sources)
    if not fitting:
        if step.target:
            return None
        raise Stop("target_not_found", f"the page has no {kind}" + (f' within "{step.within}"' if step.within else ""))
    if step.nth:
        if abs(step.nth) > len(fitting):
            raise Stop("target_not_found", f"nothing fits {wanted}: there are only {len(fitting)}")
        fitting = [fitting[step.nth - (step.nth > 0)]]
    # On a day when the wanted table is left out, its heading names the next section's.
    if not (own := [each for each in fitting if not (learned and each.under and _was_another(each.under, learned))]):
        raise Stop("extract_failed", f'{wanted} has no {kind} of its own; the next one is "{fitting[0].under}"')
    source = _only_one(own, learned, str(wanted) if step.target else f"the {kind}")
    return _chosen(turn, source, sources, evidence)


async def _picked(turn: Turn, wanted: Wanted, named: list[Source]) -> list[Source]:
    """What the selector picks. A selector drifts, so what also had the step's name is later found by that name."""
    picked = await turn.tab.until(lambda: picked_sources(turn.tab, turn.step), 0 if named else PATIENCE_SECONDS)
    names = {each.key: each.name for each in named}
    had_name = bool(wanted.memory and any(same_label(wanted.memory.target.name, name) for name in names.values()))
    return [evolve(each, name=names.get(each.key, "")) for each in picked if each.key in names or not had_name]


def _without_kind(name: str) -> str:
    """ "the members table" names the heading "Members"."""
    article, kind, out_of = map(any_of, ("articles", "collections", "out_of"))
    return re.sub(rf"^(?:{article}|{kind})\s+(?:{out_of}\s+)?|\s+{kind}$", "", name, flags=re.IGNORECASE)


def _healed(names: list[str], learned: Extracted | None, sources: list[Source]) -> tuple[tuple[str, ...], list[Source]]:
    """What was on the page before, under its own name, is never taken for what is gone."""
    new = [
        each for each in sources if not any(are_opposed(n, each.name) or numbers_differ(n, each.name) for n in names)
    ]
    clues: dict[str, Callable[[Source], bool]] = {
        "name": lambda each: any(likeness(name, each.name) >= SAME_MEANING for name in names)
    }
    if learned:
        known = {each.key for each in sources if _was_another(each.name, learned)}
        new = [each for each in new if each.key not in known and _has_digits(each.value) >= learned.has_digits]
        clues["id"] = lambda each: each.id == learned.id != ""
        clues["columns"] = lambda each: len(learned.columns) > 1 and learned.is_alone and _has_columns(each, learned)
    for clue, fits in clues.items():
        if fitting := list(filter(fits, new)):
            return (clue,), fitting
    return (), []


def _was_another(name: str, learned: Extracted) -> bool:
    return digest(fold(name)) in learned.others


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _has_columns(source: Source, learned: Extracted) -> bool:
    return set(map(fold, learned.columns)) <= set(map(fold, source.columns))


def _only_one(fitting: list[Source], learned: Extracted | None, wanted: str) -> Source:
    preferences: list[Callable[[Source], bool]] = [lambda each: not each.heading]
    if learned:
        preferences += [lambda each: _has_columns(each, learned), lambda each: each.id == learned.id != ""]
    for prefers in preferences:
        fitting = list(filter(prefers, fitting)) or fitting
    # The same figure may be shown twice.
    if len(different := {each.value or each.key for each in fitting}) > 1:
        raise Stop("ambiguous_target", f"{len(different)} things fit {wanted}. Add `within` or a more exact target")
    return fitting[0]


def _chosen(turn: Turn, source: Source, sources: list[Source], evidence: tuple[str, ...]) -> Choice:
    control = Control(role="text", name=source.name, frame=source.frame, node=source.node)
    turn.search.source = source
    turn.search.snapshot = Snapshot((control,))
    if evidence:
        turn.search.recover("reground", f'"{turn.step.target}" is now "{source.name}"')
    others = [each for each in sources if each.key != source.key]
    seen = Extracted(
        id="" if _has_digits(source.id) else source.id,
        columns=tuple(source.columns),
        has_digits=_has_digits(source.value),
        others=tuple(
            sorted({digest(fold(each.name)) for each in others[:MOST_OTHERS] if each.name not in ("", source.under)})
        ),
        is_alone=not any(each.columns == source.columns for each in others),
    )
    learned = turn.learned and turn.learned.extracted
    # The other labels may be data, which would change the lock on every run.
    turn.search.extracted = evolve(learned, columns=seen.columns) if learned and not evidence else seen
    return Choice(control=control, repaired=bool(evidence), doubtful=bool(evidence), evidence=evidence)
