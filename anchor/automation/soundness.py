"""Mistakes that show only when the steps are read together: a name used where it has no value, or the wrong format."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from anchor.automation.outline import COLUMN_OF_ITEM, Placed, Position, as_written, outputs_of, with_plain_names
from anchor.automation.params import did_you_mean, parameter_uses, step_placeholders, step_texts
from anchor.automation.steps import ON_TABS, Automation, Branch, Loop, Node, Step
from anchor.core.errors import AnchorError

Kind = Literal["text", "list", "unsure"]


def first_use_of_format_2(nodes: Sequence[Node]) -> str | None:
    """Such as "step 3: nth"."""
    for number, node in enumerate(nodes, 1):
        if not isinstance(node, Step):
            return f"step {number}: {'if' if isinstance(node, Branch) else 'for_each'}"
        used = [key for key in ("nth", "modifiers", "pattern", "totp") if getattr(node, key)]
        used += [node.action] * (node.action in ("drag", "right_click", *ON_TABS)) + ['read = "url"'] * (
            node.read == "url"
        )
        if used:
            return f"step {number}: {used[0]}"
    return None


def check_flow(automation: Automation) -> None:
    if automation.format < 2:
        if use := first_use_of_format_2(automation.steps):
            raise AnchorError(f"{use} needs format = 2 at the top of the file")
        return
    texts = {use.name for use in parameter_uses(automation) if use.key != "for_each"}
    taken = {*texts, *automation.secrets, *outputs_of(automation.steps)}
    for placed in as_written(automation.steps):
        if problem := _loop_problem(placed, automation, texts, taken) or _step_problem(placed, automation):
            raise AnchorError(f"{placed.position}: {problem}")
    _check_outputs(with_plain_names(automation.steps), {}, automation.defaults)


def _loop_problem(placed: Placed, automation: Automation, texts: set[str], taken: set[str]) -> str | None:
    loop, items = placed.node, [each.item for each in placed.loops]
    if not isinstance(loop, Loop):
        return None
    if loop.item in items or loop.item == loop.over:
        return f"as: {loop.item!r} is in use already; give the item another name"
    if loop.item in taken:
        return f"as: {loop.item!r} is also used outside this loop, as a parameter or an output; rename one of them"
    if loop.over in texts or loop.over in automation.secrets:
        return f"for_each: {loop.over!r} is a list here, and a text elsewhere in the file"
    if "." in loop.over and loop.over.partition(".")[0] not in items:
        return f"for_each: {loop.over!r} is not a column of an outer loop's item"
    return None


def _step_problem(placed: Placed, automation: Automation) -> str | None:
    if (step := placed.step) is None:
        return None
    items = [loop.item for loop in placed.loops]
    for match in (match for _, text in step_texts(step) for match in COLUMN_OF_ITEM.finditer(text)):
        if match["item"] and match["item"] not in items:
            advice = did_you_mean(match["item"], items) or "; write {{ and }} for literal braces"
            return f"{match[0]} is not inside a for_each with as = {match['item']!r}{advice}"
    for _, name in step_placeholders(step):
        if " " in name and placed.loop_of(name):
            return f"write {{{name.replace(' ', '.', 1)}}} for the item's column, or give {{{name}}} another name"
    if step.skip_if and items:
        return "skip_if would end the whole run, and leave out the loop's other items; use if"
    if step.totp and step.value not in [f"{{{name}}}" for name in automation.secrets]:
        return 'totp needs a value that is one of `secrets`, such as value = "{seed}" with secrets = ["seed"]'
    return None


def _check_outputs(
    nodes: Sequence[Node],
    known: Mapping[str, Kind],
    defaults: Mapping[str, str],
    around: Position | None = None,
    part: str = "",
) -> dict[str, Kind]:
    """Follow what has been read on each way through the steps, and give what has been at their end."""
    kinds = dict(known)
    for number, node in enumerate(nodes, 1):
        position = around.into(part, number) if around else Position(number)
        step = Placed(node, position).step
        needed = {node.over: "list"} if isinstance(node, Loop) else {}
        for name, kind in (needed | {name: "text" for _, name in (step_placeholders(step) if step else ())}).items():
            if kinds.get(name) == "unsure":
                advice = "read it on both, or give it a default"
                raise AnchorError(f"{position}: {name!r} is read on only one way through an earlier if; {advice}")
            if kinds.get(name, kind) != kind:
                raise AnchorError(f"{position}: the output {name!r} is a {kinds[name]}, and a {kind} is needed here")
        if isinstance(node, Branch):
            one = _check_outputs(node.then, kinds, defaults, position, "then")
            other = _check_outputs(node.otherwise, kinds, defaults, position, "else")
            for name in one | other:
                unread = "text" if name in defaults else None
                kinds[name] = (one | other)[name] if one.get(name, unread) == other.get(name, unread) else "unsure"
        elif isinstance(node, Loop):
            _check_outputs(node.steps, kinds, defaults, position, "for_each")
            kinds |= dict.fromkeys(outputs_of(node.steps), "list")
        elif node.output:
            kinds[node.output] = "list" if node.read in ("list", "table") else "text"
    return kinds
