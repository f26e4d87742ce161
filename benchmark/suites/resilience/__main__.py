"""Writes a seed's pages and tasks to a folder, or rewrites the committed set."""

import argparse
from pathlib import Path

from benchmark.suite import DEFAULT_SEED, PAGES
from benchmark.suites.resilience.generator import generate
from benchmark.suites.resilience.suite import TASKS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.suites.resilience", description=__doc__)
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED)
    parser.add_argument("--out", type=Path, help="a folder for pages/ and data/tasks.jsonl")
    options = parser.parse_args()
    if options.out is None and options.seed != DEFAULT_SEED:
        parser.error(f"only seed {DEFAULT_SEED} is committed; give --out for seed {options.seed}")
    pages, tasks = (options.out / "pages", options.out / "data" / "tasks.jsonl") if options.out else (PAGES, TASKS)
    try:
        generate(options.seed).write(pages, tasks)
    except OSError as error:
        parser.error(f"{error.filename} cannot be written: {error.strerror}")
    print(f"wrote {pages} and {tasks}")


if __name__ == "__main__":
    main()
