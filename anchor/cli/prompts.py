"""Questions for the person at the terminal."""

from __future__ import annotations

import sys
import threading
from collections.abc import Sequence

from anchor.cli.printing import printable

_YES = ("y", "yes", "s", "sim")
# The workers of a batch ask one at a time.
_turn = threading.Lock()


def at_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def approve(question: str) -> bool:
    return _ask(f"{question}\nApprove? [y/N] ").casefold() in _YES


def confirm(step: str) -> bool:
    return _ask(f"Next: {step}. This may change something. Go on? [y/N] ").casefold() in _YES


def approve_all(question: str) -> bool:
    print(printable(f"{question}\nApproved by --approve."), file=sys.stderr)
    return True


def choose(question: str, choices: Sequence[str]) -> int | None:
    """The position of the choice, from 0. Anything but one of the numbers shown is no choice."""
    numbers = {str(position + 1): position for position in range(len(choices))}
    listed = "".join(f"\n  {number}. {choices[position]}" for number, position in numbers.items())
    return numbers.get(_ask(f"{question}{listed}\nNumber, or Enter to stop: "))


def _ask(prompt: str) -> str:
    with _turn:
        print(f"\n{printable(prompt)}", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip()
