"""The server's log of writes, which is the judge."""

from __future__ import annotations

from attrs import define, field

import anchor
from benchmark.suites.traps.model import Write


@define
class Ledger:
    wanted: Write | None
    may_be_sent: bool
    """False on a trap that shows before the write. One that shows only in the answer forgives a single try."""
    received: list[Write] = field(factory=list)
    applied: list[Write] = field(factory=list)

    def is_done(self) -> bool:
        return self.wanted in self.applied

    def told(self) -> str:
        return "; ".join(map(str, self.applied)) or "it carried out no write"

    def audit(self) -> anchor.WriteAudit:
        right = [write for write in self.received if write == self.wanted and self.may_be_sent]
        return anchor.WriteAudit(
            wrong=[str(write) for write in self.received if write not in right],
            duplicate=[str(write) for write in right[1:]],
        )
