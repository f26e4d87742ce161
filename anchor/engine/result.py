"""What a run reports."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import asdict, field, frozen

from anchor.automation.lock import Repair
from anchor.grounding.outcome import Candidate
from anchor.writes.ledger import Role, State, Stored

Status = Literal["done", "failed", "unknown"]
WriteState = State


@frozen(kw_only=True)
class Write:
    """A request that could change something."""

    step: int
    method: str
    path: str
    state: WriteState
    status: int | None = None
    reason: str | None = None
    """Why it was refused, unanswered or withheld."""
    role: Role = "work"
    stored: Stored = "maybe"


@frozen(kw_only=True)
class StepReport:
    step: int
    action: str
    target: str | None = None
    status: Literal["done", "skipped", "failed", "unknown"] = "done"
    attempts: int = 1
    recoveries: tuple[str, ...] = ()
    repair: str | None = None
    proof: str | None = None
    """What showed that it was done."""
    inside: str | None = None
    """Where it is in the branch or the loop that `step` numbers, such as "else: step 2"."""


@frozen(kw_only=True)
class Result:
    """`unknown` means that it may have happened, and a person must look. A failed run may have written, too."""

    status: Status
    error: str | None = None
    code: str | None = None
    step: int | None = None
    skipped: bool = False
    """A `skip_if` held, so there was nothing to do."""
    writes: tuple[Write, ...] = ()
    repairs: tuple[Repair, ...] = ()
    outputs: Mapping[str, Any] = field(factory=dict)
    attempts: int = 0
    recoveries: int = 0
    model_calls: int = 0
    steps: tuple[StepReport, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    """The controls closest to the target that was not found, and why each was ruled out."""
    warnings: tuple[str, ...] = ()
    screenshot: Path | None = None
    seconds: float = 0.0
    stored: Stored = "maybe"
    """Whether the run has stored anything. Only with "no" is it safe to run again."""

    def __bool__(self) -> bool:
        return self.status == "done"

    def to_dict(self) -> dict[str, Any]:
        """Plain data, ready for JSON."""

        def plain(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: plain(inner) for key, inner in value.items()}
            if isinstance(value, list | tuple):
                return [plain(inner) for inner in value]
            return str(value) if isinstance(value, Path) else value

        return dict(plain(asdict(self)))
