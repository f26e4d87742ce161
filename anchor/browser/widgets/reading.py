"""Reads an entered value back."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import field, frozen

from anchor.browser.failures import Stop
from anchor.grounding.control import Control
from anchor.language.lexicon import fold
from anchor.language.values import same_value

_OPTIONS_SHOWN = 12


@frozen
class Request:
    """What a step asks of a control."""

    values: Sequence[str]
    choosing: bool
    """The step is a `select`."""
    learned: Mapping[str, str]
    """The `value` once seen behind each option."""
    kind: Mapping[str, Any]
    """What the script's `kindOf` says of the control."""

    @property
    def value(self) -> str:
        return self.values[0]

    @property
    def widget(self) -> str:
        """The kind of a widget that holds one value, if one was given."""
        return str(self.kind["widget"]) if len(self.values) == 1 else ""


@frozen
class Entry:
    """A value that a control holds."""

    control: Control
    shown: str
    """What it read when the step ended; `yes` or `no` for a box."""
    sent: tuple[str, ...] = ()
    """The forms in which the value may travel in a write."""
    options: Mapping[str, str] = field(factory=dict)
    """The `value` behind each chosen label."""
    followed_value: bool = False
    """An option's label was gone, and its learned `value` was followed."""
    beside: tuple[str, ...] = ()
    """The chosen labels, where a widget shows them beside its own empty field."""
    language: str = ""
    """The page's, which says how its numbers are written."""
    is_exact: bool = False
    """Its spacing and case matter, as in code."""


def shown_value(control: Control, state: Mapping[str, Any]) -> str:
    if control.checked is not None:
        return "yes" if state.get("checked") else "no"
    return str(state["value"])


def pick_option(
    control: Control, wanted: str, labels: Sequence[str], values: Sequence[str], learned: str | None
) -> int:
    """The position of an option. Its label is data: "Order 12" is not "Order 120", however alike."""
    ways = (
        [label == wanted for label in labels],
        [same_value(wanted, label) for label in labels],
        [_is_respelt(wanted, label) for label in labels],
        [value == wanted and not value.isdigit() for value in values],
        [value == learned for value in values],
    )
    for fits in ways:
        found = [index for index, fit in enumerate(fits) if fit]
        if len(found) == 1 or (found and values[found[0]] and len({values[index] for index in found}) == 1):
            return found[0]
        if found:
            raise Stop("ambiguous_target", f'{control} has {len(found)} options that read "{wanted}"')
    listed = ", ".join(f'"{label}"' for label in labels[:_OPTIONS_SHOWN]) + (
        ", ..." if len(labels) > _OPTIONS_SHOWN else ""
    )
    raise Stop("option_not_found", f'{control} has no option "{wanted}"; it offers {listed or "none"}')


def _is_respelt(wanted: str, label: str) -> bool:
    """Accents and the punctuation of a sentence may differ. A sign, such as that of "B-", may not."""
    signs = [
        re.findall(r"[-−+#*%/&<>=]", text.strip(" -—–") if text[:1] in "-—–" else text) for text in (wanted, label)
    ]
    return fold(label) == fold(wanted) and signs[0] == signs[1] and not any(map(str.isdigit, label))
