"""Reads the page's address, and takes from what was read the part that a `pattern` asks for."""

from __future__ import annotations

import re

from attrs import evolve

from anchor.automation.text_files import shortened
from anchor.browser.failures import Stop
from anchor.engine.state import Acted, Turn

_LONGEST_QUOTE = 200


async def read_address(turn: Turn) -> Acted:
    if not await turn.tab.settle():
        raise Stop("extract_failed", f"the page was still busy after {turn.tab.timeout:g} s")
    return Acted(read_back="the address was read", outputs={turn.step.output or "url": turn.tab.page.url})


def narrowed(turn: Turn, acted: Acted) -> Acted:
    if (pattern := turn.step.pattern) is None:
        return acted

    def part(text: str) -> str:
        if not ((match := re.search(pattern, text)) and match[1]):
            said = shortened(turn.redactor.text(text), _LONGEST_QUOTE)
            raise Stop("extract_failed", f"the pattern '{pattern}' finds nothing in \"{said}\"")
        return match[1]

    read = acted.outputs.items()
    return evolve(acted, outputs={name: part(x) if isinstance(x, str) else list(map(part, x)) for name, x in read})
