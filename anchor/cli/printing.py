"""What the terminal shows of a run and of a batch."""

from __future__ import annotations

import json
import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anchor.batch.results import BatchResult
    from anchor.engine.result import Result

EXIT_STATUS = {"done": 0, "failed": 1, "unknown": 3}
_STORED = {
    "no": "it is safe to run again",
    "yes": "a second run would repeat the writes that were accepted",
    "maybe": "look in the application before you run it again",
}


def printable(text: str) -> str:
    """A page's text may hold control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def say(text: str) -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_result(result: Result, *, show_outputs: bool) -> None:
    for warning in result.warnings:
        warn(f"warning: {warning}")
    for repair in result.repairs:
        say(f"repaired: {repair}")
    if show_outputs:
        for name, value in result.outputs.items():
            say(f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}")
    if result.status == "done":
        say("skipped: there was nothing to do" if result.skipped else f"done in {result.seconds:.1f} s")
    else:
        print_failure(result)
        # For an unknown run the advice has just been given.
        warn(f"stored: {result.stored}" + (f" ({_STORED[result.stored]})" if result.status == "failed" else ""))


def print_failure(result: Result) -> None:
    warn(f"{result.status}: {result.error}")
    if result.candidates:
        warn("closest candidates:")
    for candidate in result.candidates:
        warn(f"  {candidate.control}: {candidate.reason}")
    if result.writes:
        warn("writes:")
    for write in result.writes:
        answer = f" ({write.status})" if write.status else ""
        warn(f"  step {write.step}: {write.method} {write.path}: {write.state}{answer}")
    if result.screenshot:
        warn(f"screenshot: {result.screenshot}")
    if result.status == "unknown":
        warn("It may have happened. Look in the application before you run it again.")


def print_batch(batch: BatchResult, automation: Path, *, dry_run: bool, retried: bool, unit: str = "row") -> None:
    for warning in batch.warnings:
        warn(f"warning: {warning}")
    for problem in batch.problems:
        warn(f"line {problem.line}: {problem.status}: {problem.error}")
    if batch.stopped:
        warn(f"stopped: {batch.stopped}. The same command carries on from here.")
    names = {"pending": "would run" if dry_run else "not run"}
    counts = ", ".join(f"{count:,} {names.get(status, status)}" for status, count in batch.counts.items() if count)
    this_run = "dry run" if dry_run else f"{batch.ran:,} run now"
    say(f"{plural(sum(batch.counts.values()), unit)}: {counts} ({this_run})")
    if batch.changed:
        warn(f"{plural(batch.changed, unit)} changed after being entered; the application does not have the changes")
    command = shlex.quote(str(automation))
    if batch.repairs:
        say(f"{plural(batch.repairs, 'repair')}; to review: anchor repairs {command}")
    if batch.results:
        say(f"results: {batch.results}")
    if batch.attention:
        say(f"rows that need attention: {batch.attention}")
    if not retried and batch.counts["failed"] + batch.counts["unknown"] > batch.unsettled:
        say("A row that failed with nothing written runs again once it is corrected, or with --retry-failed.")
    if batch.unsettled_elsewhere:
        warn(f"{plural(batch.unsettled_elsewhere, 'row')} of earlier files may have been entered.")
    if batch.unsettled or batch.unsettled_elsewhere:
        warn(
            "Rows that may have been entered are not run again. Look in the application, then use: "
            f"anchor settle {command} --journal {shlex.quote(str(batch.journal))}"
        )
