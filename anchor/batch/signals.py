"""Lets a request to end, from a keyboard or a scheduler, be answered in an orderly way."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

ENDING = ("SIGTERM", "SIGHUP", "SIGBREAK")
"""From a scheduler, a closed terminal and Windows' Ctrl-Break."""


@contextmanager
def on_signals(names: tuple[str, ...], action: Callable[[], None]) -> Iterator[None]:
    """Call `action` for each of these signals that this system has, unless the program handles or ignores it."""
    with ExitStack() as stack:
        for name in names if threading.current_thread() is threading.main_thread() else ():
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                stack.callback(signal.signal, number, signal.signal(number, lambda *_: action()))
        yield


def as_ctrl_c() -> None:
    """Do whatever Ctrl-C would do now."""
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, None)
