"""The order of a run: steps one after another, branches and loops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from anchor.automation.items import Known, Lists, as_list, item_label, item_names, values_of
from anchor.automation.lock import on_route, step_keys
from anchor.automation.outline import Position, as_written, may_lead_elsewhere, outputs_of, with_plain_names
from anchor.automation.steps import Branch, Loop, Node, Step
from anchor.browser.failures import Stop
from anchor.core.errors import AnchorError
from anchor.engine.session import Session
from anchor.engine.state import Planned
from anchor.language.names import names_a_password

_LONGEST_QUOTE = 60


async def follow(session: Session, lists: Lists) -> None:
    """Carry out the session's automation, until it ends, stops or is skipped. `lists` are its list parameters."""
    nodes = _distinct(with_plain_names(session.automation.steps))
    await _Flow(session, nodes, lists).run(nodes)


def _distinct(nodes: Sequence[Node]) -> tuple[Node, ...]:
    """A caller may put one `Step` object in two places, and each place has its own lock entry."""

    def copy(node: Node) -> Node:
        if isinstance(node, Branch):
            return evolve(node, then=_distinct(node.then), otherwise=_distinct(node.otherwise))
        return evolve(node, steps=_distinct(node.steps)) if isinstance(node, Loop) else evolve(node)

    return tuple(map(copy, nodes))


class _Flow:
    def __init__(self, session: Session, nodes: Sequence[Node], lists: Lists) -> None:
        self._session, self._lists = session, dict(lists)
        steps = (each.node for each in as_written(nodes) if isinstance(each.node, Step))
        self._keys = dict(zip(map(id, steps), step_keys(session.automation.steps), strict=True))
        self._route: tuple[str, ...] = ()
        self._depth = 0

    async def run(
        self, nodes: Sequence[Node], around: Position | None = None, part: str = "", after: Node | None = None
    ) -> bool:
        """False if the run cannot go on. `after` is what follows the last of `nodes`."""
        for number, (node, following) in enumerate(zip(nodes, [*nodes[1:], after], strict=False), 1):
            position = around.into(part, number) if around else Position(number)
            if isinstance(node, Branch):
                goes_on = await self._branch(node, position, following)
            elif isinstance(node, Loop):
                goes_on = await self._loop(node, position)
            else:
                ahead = self._planned(following, position) if isinstance(following, Step) else None
                goes_on = await self._session.take(self._planned(node, position), ahead)
            if not goes_on:
                return False
        return True

    def _planned(self, step: Step, position: Position) -> Planned:
        return Planned(step, on_route(self._keys[id(step)], self._route), position, in_loop=self._depth > 0)

    async def _branch(self, branch: Branch, position: Position, after: Node | None) -> bool:
        holds = await self._session.decide(branch.question, position)
        if holds is None:
            return False
        part = "then" if holds else "else"
        if may_lead_elsewhere(branch):
            self._route += (part,)
        return await self.run(branch.then if holds else branch.otherwise, position, part, after)

    async def _loop(self, loop: Loop, position: Position) -> bool:
        session, route, names = self._session, self._route, item_names(loop)
        try:
            rounds = self._rounds(loop, names)
        except AnchorError as error:
            session.halt(position, Stop("action_error", str(error)))
            return False
        read: dict[str, list[Any]] = {name: [] for name in outputs_of(loop.steps)}
        progress, goes_on = session.progress, True
        is_read = loop.over in progress.outputs or loop.over in progress.read_items
        others = progress.read_items - names.keys()
        session.progress = evolve(progress, read_items=others.union(names) if is_read else others)
        self._depth += 1
        for number, (texts, lists) in enumerate(rounds, 1):
            self._lists |= lists
            session.progress = evolve(session.progress, params={**session.progress.params, **texts})
            goes_on = await self.run(loop.steps, position, _label(loop, number, texts))
            self._end_round(texts, read)
            self._route = route
            if not goes_on:
                break
        self._depth -= 1
        session.progress = evolve(session.progress, outputs={**session.progress.outputs, **read})
        return goes_on

    def _rounds(self, loop: Loop, names: dict[str, bool]) -> list[Known]:
        """Every item is checked before the first is acted on."""
        items = self._session.progress.outputs.get(loop.over, self._lists.get(loop.over))
        rounds = []
        for number, item in enumerate(as_list(items), 1):
            try:
                rounds.append(values_of(item, names, self._session.automation.defaults))
            except AnchorError as error:
                raise AnchorError(f"{item_label(loop, number)}: {error}") from None
        return rounds

    def _end_round(self, texts: dict[str, str], read: dict[str, list[Any]]) -> None:
        """The round's names lose their values, which stay the run's data. What it has read joins the loop's lists."""
        progress = self._session.progress
        own = {*texts, *read}
        for name, values in read.items():
            values += [progress.outputs[name]] if name in progress.outputs else []
        self._session.progress = evolve(
            progress,
            params={name: value for name, value in progress.params.items() if name not in own},
            used_params={name: value for name, value in progress.used_params.items() if name not in own},
            outputs={name: value for name, value in progress.outputs.items() if name not in own},
            # The next round may pass over a step, and its write then owes nothing of this one's.
            entered=tuple(each for each in progress.entered if not each.in_loop or each.number > progress.written_at),
            past_items=progress.past_items | {progress.params[name] for name in own & progress.params.keys()},
        )


def _label(loop: Loop, number: int, texts: dict[str, str]) -> str:
    shown = next((text for name, text in texts.items() if text.strip() and not names_a_password(name)), None)
    return item_label(loop, number) + (f' ("{shown}")' if shown and len(shown) <= _LONGEST_QUOTE else "")
