"""How a run behaves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from attrs import frozen

from anchor.core.errors import AnchorError
from anchor.engine.events import Event

if TYPE_CHECKING:
    from anchor.automation.steps import Step
    from anchor.models.model import Model
    from anchor.writes.request import Sent

Approve = Callable[[str], bool]
Choose = Callable[[str, Sequence[str]], int | None]

RECOVERIES = frozenset({"reground", "dismiss", "reveal"})
MECHANISMS = RECOVERIES | {"guard", "elimination"}
DEFAULT_TIMEOUT = 10.0


class Bounds(Protocol):
    """Where a run may go, and which files it may touch."""

    def check_step(self, step: Step, here: str) -> None:
        """Raise `Stop` if the step, which has its values, may not be taken from the address `here`."""

    def objection(self, sent: Sent) -> str | None:
        """Why a write may not leave, whatever the step has learned."""


@frozen(kw_only=True)
class Options:
    heal: bool = True
    guard: str = "auto"
    model: Model | None = None
    approve: Approve | None = None
    choose: Choose | None = None
    timeout: float = DEFAULT_TIMEOUT
    screenshots: Path | None = None
    on_event: Callable[[Event], object] | None = None
    bounds: Bounds | None = None
    is_a_login: bool = False
    """A login form that is not shown is not needed, and is not looked for on other pages."""
    without: frozenset[str] = frozenset()
    """Mechanisms switched off, to measure what each is worth."""

    def __attrs_post_init__(self) -> None:
        if self.guard not in ("auto", "always"):
            raise AnchorError(f'guard must be "auto" or "always", not {self.guard!r}')
        if unknown := self.without - MECHANISMS:
            raise AnchorError(
                f"without: there is no mechanism {min(unknown)!r}; there are {', '.join(sorted(MECHANISMS))}"
            )
        if not 0 < self.timeout < float("inf"):
            raise AnchorError(f"timeout must be a positive number of seconds, not {self.timeout}")
        for name in ("approve", "choose", "on_event"):
            if getattr(self, name) is not None and not callable(getattr(self, name)):
                raise AnchorError(f"{name} must be a function")

    def uses(self, mechanism: str) -> bool:
        return mechanism not in self.without and (self.heal or mechanism not in RECOVERIES)


def options_from(
    *, model: str | Model | None = None, screenshots: str | Path | None = None, without: Iterable[str] = (), **rest: Any
) -> Options:
    """Options from what a caller may pass."""
    if isinstance(model, str):
        from anchor.models.clients import open_model  # The HTTP client is loaded only for those who ask for a model.

        model = open_model(model)
    return Options(
        model=model, screenshots=Path(screenshots) if screenshots else None, without=frozenset(without), **rest
    )
