"""Brings a target into view: a tab, a menu, "show more", a scrolled list, a later page."""

from __future__ import annotations

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress

from anchor.browser import pointer
from anchor.browser.failures import Stale, Unreachable
from anchor.browser.watch import watch
from anchor.engine.actions.navigating import go_to
from anchor.engine.looking import is_usable
from anchor.engine.recovery import context_menu, follow_through, obstacles, offscreen, reground
from anchor.engine.state import Turn
from anchor.grounding.control import Control
from anchor.grounding.description import family
from anchor.grounding.exact import readings_of
from anchor.grounding.memory import clues_of
from anchor.grounding.openers import (
    expanders,
    is_expander,
    is_harmless,
    is_of_another_row,
    next_page,
    only_shows,
    says_more,
    unnamed_icons,
)
from anchor.grounding.outcome import Choice, Miss, Wanted
from anchor.language.likeness import covers, same_label
from anchor.verdict.evidence import PATIENCE_SECONDS

MOST_OPENERS = 8
MOST_PAGES = 25
MOST_SCREENS = 200
_MOST_ICONS = 4
_DEEPEST_NESTING = 5
_NEARBY_EXPANDERS = 3

Way = AsyncIterator[None]


async def attempt(turn: Turn, wanted: Wanted, best: Choice | Miss, *, thorough: bool = True) -> Choice | None:
    """Try ways to show the target until one does. The whole search is one recovery."""
    lacks_a_field = isinstance(best, Miss) and wanted.action in ("fill", "select") and not wanted.within
    is_unlocked = thorough and lacks_a_field and await follow_through.press_early(turn, None)
    if is_unlocked and is_usable(best := await reground.best_now(turn, wanted)):
        return best
    return await _Search(turn, wanted, best).go(thorough=thorough) if turn.may_recover("reveal") else None


class _Search:
    def __init__(self, turn: Turn, wanted: Wanted, found: Choice | Miss) -> None:
        self.turn, self.tab, self.wanted, self.found = turn, turn.tab, wanted, found
        # Pressing again what the step before has pressed would close what it has opened.
        before = [each.choice for each in turn.progress.steps[-1:] if each.bound.step.action == "click"]
        is_open = all(each.bound.learned and each.bound.learned.only_opens for each in turn.progress.steps[-1:])
        is_missing = isinstance(found, Miss) or not found.control.hidden
        self.tried = {
            each.control.key for each in before if each and is_open and is_missing and not self._is_shut(each)
        }
        self.hovered: set[tuple[int, int]] = set()
        self.done: list[str] = []
        self._shown_at_start = {control.key for control in self._controls if not control.hidden}

    def _is_shut(self, opener: Choice) -> bool:
        return any(each.key == opener.control.key and each.collapsed for each in self._controls)

    async def go(self, *, thorough: bool) -> Choice | None:
        ways = [self._remembered_opener(), self._what_hides_it(guessing=thorough)]
        row_menu = context_menu.opened(self.turn, self.wanted, self.done)
        if context_menu.is_remembered(self.turn):
            ways.insert(0, row_menu)
        if thorough:
            # Another row is looked for by going through the list; another control, by opening things.
            lists = [self._scrolling(), self._paging()] if self._lacks_row() else []
            ways.append(self._grids())
            ways += (
                [*lists, self._expanders(), row_menu]
                if lists
                else [self._expanders(), row_menu, self._hover_menus(), self._scrolling(), self._icons()]
            )
        for way in ways:
            with suppress(Stale):
                async for _ in way:
                    self.found = await reground.best_now(self.turn, self.wanted)
                    if (
                        isinstance(self.found, Choice)
                        and not self.found.control.hidden
                        and not (self.found.weak and self._had_weak)
                    ):
                        self.turn.search.recover("reveal", ", then ".join(list(dict.fromkeys(self.done))[-3:]))
                        return self.found
        return None

    @property
    def _had_weak(self) -> bool:
        """A weak candidate that was in view all along is not something that the search revealed."""
        return isinstance(self.found, Choice) and self.found.control.key in self._shown_at_start

    @property
    def _controls(self) -> tuple[Control, ...]:
        return self.turn.search.snapshot.controls if self.turn.search.snapshot else ()

    def _lacks_row(self) -> bool:
        snapshot, memory = self.turn.search.snapshot, self.wanted.memory
        if (memory and memory.is_data) or (self.wanted.data and not self.wanted.within):
            return True
        about_a_row = self.wanted.within or (memory and memory.scope)
        return bool(
            about_a_row
            and snapshot
            and not any(scope.record and not scope.hidden and scope.match == 0 for scope in snapshot.scopes)
        )

    async def _press(self, control: Control, *, is_a_guess: bool = False) -> bool:
        self.tried.add(control.key)
        if self._is_a_lookalike(control) or (control.covered and self._is_at_work_in_front()):
            return False
        for _ in range(3):
            try:
                with self.turn.guard.no_writes(self.turn.number, opens_a_page=control.role == "tab"):
                    await watch(self.tab, control.key)
                    await pointer.click(self.tab, control.key)
                    await self.tab.settle()
            except Unreachable as unreachable:
                if unreachable.overlay is None:
                    await self.tab.settle()
                elif is_a_guess:
                    return False  # Failing to uncover it would end the step, and hide why the search began.
                elif self.done and (control.covered or not self.turn.search.can_recover("dismiss")):
                    return False  # The search itself opened this, and what it looks for may be inside.
                else:
                    await obstacles.dismiss(self.turn, control, unreachable.overlay)
            else:
                self.done.append(f"pressed {control}")
                self.turn.search.opener = clues_of(control)
                return True
        return False

    def _is_a_lookalike(self, control: Control) -> bool:
        """Beside a target "Show results", "Show results from the web" is another action and no expander."""
        names = [reading.name for reading in readings_of(self.wanted)] if self.wanted.action == "click" else []
        is_marked_as_opener = control.collapsed or control.role == "tab"
        return not is_marked_as_opener and any(covers(control.label, name) for name in names)

    def _is_at_work_in_front(self) -> bool:
        """A modal that holds a candidate or an entered value is not an overlay to be got rid of."""
        in_use = {field.key for field in self.wanted.entered}
        if isinstance(self.found, Choice):
            in_use.add(self.found.control.key)
        return any(each.key in in_use and not (each.covered or each.hidden) for each in self._controls)

    async def _hover(self, node: tuple[int, int]) -> bool:
        if node in self.hovered:
            return False
        self.hovered.add(node)
        with suppress(Unreachable), self.turn.guard.no_writes(self.turn.number):
            await watch(self.tab, node)
            await pointer.hover(self.tab, node)
            await self.tab.settle()
            self.done.append("hovered over what holds it")
            return True
        return False

    async def _hover_any(self, nodes: list[tuple[int, int]]) -> bool:
        for node in nodes:
            if node[1] and await self._hover(node):
                return True
        return False

    async def _hover_menus(self) -> Way:
        """Their entries may not exist until the pointer comes."""
        menus = self._not_of_other_rows([each for each in self._controls if each.collapsed and not each.hidden])
        for control in menus[:MOST_OPENERS]:
            if family(control.role) == "pressed" and await self._hover(control.key):
                yield

    async def _remembered_opener(self) -> Way:
        opener = self.turn.learned and self.turn.learned.opener
        for control in self._controls if opener else ():
            if opener and same_label(control.label, opener.label) and is_harmless(control) and not control.selected:
                if await self._press(control):
                    yield
                return

    async def _what_hides_it(self, *, guessing: bool) -> Way:
        for _ in range(_DEEPEST_NESTING):
            if not isinstance(self.found, Choice) or not self.found.control.hidden:
                return
            target = self.found.control
            around = await self.tab.on(target.key, "openersOf")
            tied, beside = (self.tab.controls(target.frame, around[key]) for key in ("tied", "beside"))
            beside = [control for control in beside if not is_of_another_row(control, target)]
            openers = [control for control in tied if only_shows(control, target, tied)]
            openers += [control for control in beside if is_expander(control)]
            openers += [control for control in self._nearest_first(target) if says_more(control)][:_NEARBY_EXPANDERS]
            openers += [control for control in beside if guessing and is_harmless(control)]
            opener = next((control for control in openers if control.key not in self.tried), None)
            # A menu may open under the pointer, beside a link that must not be pressed.
            hovered = [*(control.key for control in beside), (target.frame, around["parent"])]
            if not (await self._press(opener) if opener else await self._hover_any(hovered)):
                return
            yield

    def _nearest_first(self, target: Control) -> list[Control]:
        """ "Show more" comes after what it hides."""
        position = next((index for index, control in enumerate(self._controls) if control.key == target.key), 0)
        return [*self._controls[position:], *reversed(self._controls[:position])]

    def _not_of_other_rows(self, openers: list[Control]) -> list[Control]:
        """The chosen row's own menu may hold the target, and comes first. What other rows' menus hold is theirs."""
        labels = Counter(control.label for control in self._controls if control.in_list)
        usable = [each for each in openers if each.scopes or not each.in_list or labels[each.label] == 1]
        return sorted(usable, key=lambda control: not control.scopes)

    async def _expanders(self) -> Way:
        for _ in range(MOST_OPENERS):
            untried = [
                each for each in self._not_of_other_rows(expanders(self._controls)) if each.key not in self.tried
            ]
            if not untried:
                return
            if await self._press(untried[0]):
                yield
                async for _ in self._what_hides_it(guessing=False):
                    yield

    async def _icons(self) -> Way:
        """Only where the guard can withhold whatever an unknown icon does."""
        if not follow_through.works_by_requests(self.turn) or self.turn.progress.pending:
            return
        for control in self._not_of_other_rows(unnamed_icons(self._controls))[:_MOST_ICONS]:
            address = self.tab.page.url
            if control.key not in self.tried and await self._press(control, is_a_guess=True):
                if self.tab.page.url != address:
                    await go_to(self.tab, address)
                    return
                yield

    async def _scrolling(self) -> Way:
        before, is_growing = await self._texts(), False
        for screen in range(MOST_SCREENS):
            moved = any(answer for _, answer in await self.tab.ask_frames("scrollLists", screen == 0))
            if not moved and screen:
                break
            self.done.append("scrolled")
            if (await self.tab.waiter.pulse()).busy:
                await self.tab.settle()
            if before != (now := await self._texts()):
                before, is_growing = now, True
                yield
            elif screen == 2 and not is_growing:
                # A list that is all in the page brings nothing new by scrolling, except perhaps at its end.
                await self.tab.ask("scrollToEnds")
        await self.tab.settle()
        yield

    async def _grids(self) -> Way:
        async for _ in offscreen.views(self.turn, self.wanted):
            self.done.append("scrolled the grid")
            yield

    async def _texts(self) -> list[int]:
        return [digest for _, digest in await self.tab.ask_frames("textDigest")]

    async def _paging(self) -> Way:
        for _ in range(MOST_PAGES):
            forward = next_page(self._controls)
            # Leaving the page would lose what earlier steps have entered or ticked.
            if forward is None or (forward.href and not forward.href.startswith("#") and self.turn.progress.pending):
                return
            if not await self._turn_page(forward):
                return
            self.turn.search.opener = None
            yield
            async for _ in self._grids():
                yield

    async def _turn_page(self, forward: Control) -> bool:
        before = await self.tab.ask("textDigest")

        async def has_turned() -> bool:
            return bool(await self.tab.ask("textDigest") != before)

        return await self._press(forward) and await self.tab.until(has_turned, PATIENCE_SECONDS)
