"""Turns what the observing script reports into controls and scopes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from anchor.browser.failures import Stop
from anchor.grounding.control import Control, Scope, Snapshot
from anchor.writes.addresses import portable

MOST_CONTROLS = 100_000


def controls_of(serial: int, described: Iterable[Mapping[str, Any]], start: str, first_scope: int = 0) -> list[Control]:
    controls = []
    for given in described:
        each = dict(given)
        for key in ("href", "form"):
            if key in each:
                each[key] = portable(each[key], start)
        for key in ("options", "aliases"):
            each[key] = tuple(each.get(key, ()))
        if "scopes" in each:
            each["scopes"] = tuple(first_scope + index for index in each["scopes"])
        controls.append(Control(frame=serial, **each))
    return controls


def snapshot_of(documents: Iterable[tuple[int, Mapping[str, Any]]], start: str) -> Snapshot:
    controls: list[Control] = []
    scopes: list[Scope] = []
    for serial, seen in documents:
        if "too_many" in seen:
            raise Stop("page_too_large", f"the page has {seen['too_many']:,} controls; the limit is {seen['limit']:,}")
        controls += controls_of(serial, seen["controls"], start, len(scopes))
        scopes += [Scope(**scope | {"columns": tuple(scope["columns"])}) for scope in seen["scopes"]]
    return Snapshot(tuple(controls), tuple(scopes))
