"""Runs the rows of `resilience` on which models are compared, since the whole suite takes hours on a small CPU.

python -m benchmark.model_sample --out DIR --executors llm anchor-plan --model NAME

Every argument goes to `benchmark.run`. Rows that DIR already has are kept.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence

from benchmark import run

# Four tasks of each language, drawn with random.Random(1) before any model had run on the suite or the planner
# existed, and dealt to the levels in the order drawn.
SAMPLE = (
    ("p-jobs-03", "L0"),
    ("e-helpdesk-03", "L0"),
    ("p-register-02", "L1"),
    ("e-docs-02", "L2"),
    ("p-store-03", "L3"),
    ("e-orders-01", "L4"),
    ("p-jobs-02", "L5"),
    ("e-settings-03", "L6"),
)


def main(arguments: Sequence[str]) -> int:
    for task, level in SAMPLE:
        row = ["--suite", "resilience", "--task", task, "--level", level]
        if status := run.main([*row, "--workers", "1", "--resume", *arguments]):
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
