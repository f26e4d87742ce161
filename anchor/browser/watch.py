"""Watches what follows an action on the page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from anchor.automation.lock import Effect
from anchor.browser.tab import Node, Tab
from anchor.grounding.memory import pattern
from anchor.verdict.evidence import Change, Notice, Question


@frozen(kw_only=True)
class Watch:
    """The page as it was just before an action."""

    tab: Tab
    page: Any
    url: str
    frames: Sequence[dict[str, Any]]
    values: tuple[str, ...]
    surroundings: dict[str, Any]
    counts: tuple[int, int, int, int]

    async def change(self) -> Change:
        tab = self.tab
        frames: list[dict[str, Any]] = [answer for _, answer in await tab.ask_frames("effects", self.values)]
        navigations, failed_reads, pages, downloads = self.counts
        is_same_page = tab.page is self.page
        old = {notice["text"] for frame in self.frames for notice in frame["notices"]}
        notices = [Notice(**notice) for frame in frames for notice in frame["notices"]]
        notices += [Notice(text=dialog.text) for dialog in tab.dialogs if dialog.kind == "alert"]
        storage = tuple(sorted({pattern(key) for frame in frames for key in frame["storage"]}))
        effect = Effect(
            navigates=is_same_page and (frames[0]["fresh"] or tab.page.url != self.url),
            opens_tab=len(tab.pages) > pages,
            changes_content=any(f["content"] or f["fresh"] for f in frames) or bool(tab.dialogs) or not is_same_page,
            reads=any(frame["reads"] for frame in frames),
            storage=storage,
            edits=tuple(sorted({edit for frame in frames for edit in frame["edits"]})),
        )
        question = next((frame["question"] for frame in frames if frame["question"]), None)
        return Change(
            effect=effect,
            restyled=any(frame["style"] for frame in frames),
            is_a_new_document=is_same_page and frames[0]["fresh"],
            signalled=bool(effect.reads or storage)
            or (tab.network.navigations, len(tab.downloads)) != (navigations, downloads),
            notices=tuple(
                each for each in notices if each.text not in old or (each.renewed and each.tone == "success")
            ),
            marked=tuple(each.text for each in notices if each.is_mark),
            invalid=tuple(message for frame in frames for message in frame["invalid"]),
            failed_reads=tab.network.failed_reads - failed_reads,
            newly_asks_password=frames[0]["asks_password"] and not self.frames[0]["asks_password"],
            offers_logout=frames[0]["offers_logout"],
            field_names=frozenset(name for frame in frames for name in frame["field_names"]),
            filled_fields=frozenset(each["name"] for f in frames if f["fresh"] for each in f["filled"] if each["name"]),
            holds_values=any(each["is_ours"] for frame in frames for each in frame["filled"]),
            shows_record=sum(frame["records"] for frame in frames) > sum(frame["records"] for frame in self.frames),
            question=question and Question(**question | {"buttons": tuple(question["buttons"])}),
        )


async def watch(tab: Tab, node: Node | None, values: Sequence[str] = (), *, figures: bool = False) -> Watch:
    """Call this just before acting on `node`. What comes up afterwards belongs to that node's row.

    `values` are those that the action may submit. `figures` asks for the numbers in the page's text.
    """
    wish = {"values": values, "figures": figures, "holds_frames": tab.network.gate is not None}
    if node is not None and len(tab.page.frames) == 1:
        frames = [own := await tab.on(node, "beginAction", wish)]
    else:
        frames = [answer for _, answer in await tab.ask_frames("beginEffects", wish)]
        own = await tab.on(node, "beginAction", wish) if node else {}
    tab.network.relay.is_online, tab.network.relay.languages = frames[0]["is_online"], frames[0]["languages"]
    tab.dialogs.clear()
    return Watch(
        tab=tab,
        page=tab.page,
        url=tab.page.url,
        frames=frames,
        values=tuple(values),
        surroundings=own.get("surroundings", {}),
        counts=(tab.network.navigations, tab.network.failed_reads, len(tab.pages), len(tab.downloads)),
    )
