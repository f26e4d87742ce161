"""Finds executors through the entry point group `anchor`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import pluggy
from attrs import frozen

from anchor.core.errors import AnchorError
from anchor.core.executor import Executor

GROUP = "anchor"
hookimpl = pluggy.HookimplMarker(GROUP)
_hookspec = pluggy.HookspecMarker(GROUP)


class _Hooks:
    @_hookspec
    def anchor_executors(self) -> None:
        """Return a list of the executors that this plugin offers."""


@frozen
class Registry:
    executors: Mapping[str, Executor]
    problems: Mapping[str, str]
    """Why each plugin that failed to load did so, by the name of its entry point."""

    def get(self, name: str) -> Executor:
        if name in self.executors:
            return self.executors[name]
        if name in self.problems:
            raise AnchorError(self.problems[name])
        raise AnchorError(f"there is no executor named {name!r}; there are: {', '.join(sorted(self.executors))}")


def load_executors() -> Registry:
    """Load every installed plugin. One that fails is listed in `problems`, and the rest work."""
    return registry_of(entry_points(group=GROUP))


def registry_of(points: Iterable[EntryPoint]) -> Registry:
    executors: dict[str, Executor] = {}
    problems = {}
    # Built-in plugins come first, so that no other can take a baseline's name.
    for point in sorted(points, key=lambda point: not point.module.startswith("anchor_executors.")):
        try:
            offered = _offered_by(point)
            names = [*executors, *(executor.name for executor in offered)]
            if taken := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"the executor name {taken[0]!r} is already taken")
            executors |= {executor.name: executor for executor in offered}
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            problems[point.name] = f"the plugin {point.name!r} ({point.value}) failed to load: {cause}"
    return Registry(executors, problems)


def _offered_by(point: EntryPoint) -> list[Executor]:
    # A manager for each plugin, since one hook that raises would end a call shared by all.
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(_Hooks)
    plugin = point.load()
    manager.register(plugin() if isinstance(plugin, type) else plugin, name=point.name)
    manager.check_pending()
    if not manager.hook.anchor_executors.get_hookimpls():
        raise ValueError("it has no `anchor_executors` function marked with @anchor.hookimpl")
    offered: list[Any] = [executor for answer in manager.hook.anchor_executors() for executor in answer]
    for executor in offered:
        named = isinstance(getattr(executor, "name", None), str)
        if isinstance(executor, type) or not named or not callable(getattr(executor, "execute", None)):
            raise TypeError(f"{executor!r} must be an object with a `name` and an `execute(brief, page)` method")
    return offered
