"""Runs the rows of `resilience` on which models are compared, since the whole suite takes hours on a small CPU.

python -m benchmark.model_sample --out DIR --executors llm anchor-plan anchor-cold --model NAME

Every argument goes to `benchmark.run`. Rows that DIR already has are kept.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from itertools import cycle

from benchmark import run
from benchmark.suites.resilience.catalogue import source_tasks

LEVELS = ("L1", "L2", "L3", "L4", "L5")
SAMPLE = tuple(zip(sorted(task.id for task in source_tasks()), cycle(LEVELS)))
"""Every task once: in the order of their ids, they are dealt to the levels in turn."""


def main(arguments: Sequence[str]) -> int:
    # One worker, so that the model is loaded once and has the processor to itself.
    return run.main(["--suite", "resilience", "--workers", "1", "--resume", *arguments], rows=SAMPLE)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
