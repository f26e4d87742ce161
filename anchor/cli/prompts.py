"""Questions for the person at the terminal."""

from __future__ import annotations

import sys
import threading
from collections.abc import Sequence
from getpass import getpass

from anchor.cli.printing import printable
from anchor.language import lexicon

# The workers of a batch ask one at a time.
_turn = threading.Lock()


def at_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def approve(question: str) -> bool:
    return _agrees(f"{question}\nApprove? [y/N] ")


def confirm(step: str) -> bool:
    return _agrees(f"Next: {step}. This may change something. Go on? [y/N] ")


def approve_all(question: str) -> bool:
    print(printable(f"{question}\nApproved by --approve."), file=sys.stderr)
    return True


def choose(question: str, choices: Sequence[str]) -> int | None:
    """The position of the choice, from 0. Anything but one of the numbers shown is no choice."""
    numbers = {str(position + 1): position for position in range(len(choices))}
    listed = "".join(f"\n  {number}. {choices[position]}" for number, position in numbers.items())
    return numbers.get(_ask(f"{question}{listed}\nNumber, or Enter to stop: "))


def secret(name: str) -> str:
    """Typed with no echo. Empty if the person gives none."""
    try:
        return getpass(f"The secret {printable(name)}: ", stream=sys.stderr)
    except EOFError:
        return ""


def _agrees(prompt: str) -> bool:
    return _ask(prompt).casefold() in lexicon.phrases("consent")


def _ask(prompt: str) -> str:
    with _turn:
        print(f"\n{printable(prompt)}", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip()
