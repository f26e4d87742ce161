"""Decides an `if` or a `skip_if`. A wrong answer enters a record twice or not at all, so doubt stops the run."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve

from anchor.automation.params import placeholders
from anchor.automation.steps import Expect
from anchor.browser.failures import Stale, Stop
from anchor.engine.expectations import unmet
from anchor.engine.state import Turn

_MOST_TRIES = 3


async def holds(turn: Turn, key: str, written: Sequence[Expect], filled: Sequence[Expect]) -> bool:
    """`written` are the conditions under `key` as the file has them, and `filled` the same with their values."""
    tab = turn.tab
    for selector in filter(None, (each.selector for each in filled)):
        if not await tab.ask("isSelector", selector):
            raise Stop("action_error", f"{selector!r} is not a CSS selector")
    for _ in range(_MOST_TRIES):
        if not await tab.settle():
            raise Stop("verify_failed", f"the page was still busy after {tab.timeout:g} s, so {key} cannot be decided")
        navigations = tab.network.navigations
        with suppress(Stale):
            answer = all([await _holds(turn, *pair) for pair in zip(written, filled, strict=True)])
            if tab.network.navigations == navigations:
                if key == "if" and answer == all(map(_denies, filled)):
                    await _require_a_whole_page(turn)
                return answer
    raise Stop("verify_failed", f"the page kept changing, so {key} cannot be decided")


def _denies(expect: Expect) -> bool:
    """Whether it is true of a page that shows nothing."""
    return not (expect.text or expect.visible or expect.cell or expect.url or expect.value or expect.count)


async def _holds(turn: Turn, written: Expect, filled: Expect) -> bool:
    """A text with a parameter in it names a record, and a longer name is another record's."""

    async def is_named(text: str | None) -> bool:
        return any(shown for _, shown in await turn.tab.ask_frames("showsText", text, filled.within, True))

    if placeholders(written.no_text or ""):
        if await is_named(filled.no_text):
            return False
        filled = evolve(filled, no_text=None)
    if await unmet(turn.tab, [filled], turn.step):
        return False
    return not placeholders(written.text or "") or await is_named(filled.text)


async def _require_a_whole_page(turn: Turn) -> None:
    """A list that has failed to load lacks every record."""
    tab = turn.tab
    status = tab.network.document_status
    failure = f"the page answered HTTP {status}" if status >= 500 else await tab.ask("failedLoad")
    if failure:
        raise Stop("verify_failed", f"{failure}, so what the page lacks may only have failed to load")
