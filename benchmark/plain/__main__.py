"""Runs each plain suite on its oldest release to learn, and then on every later one without and with healing."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from benchmark.suites.apps import FAMILIES

_SUITES = Path(__file__).with_name("suites")
_FAMILIES = ("django", "flask", "todomvc")
_MODES = {"learning": ["--anchor-heal"], "plain": [], "healed": ["--anchor-heal", "--anchor-frozen"]}

Row = dict[str, Any]


def run(out: Path, family: str, release: str, mode: str) -> list[Row]:
    """One pytest run. Its JUnit file, its output and its patch stay in `out`."""
    name = f"{family}-{release}-{mode}"
    command = [sys.executable, "-m", "pytest", f"suites/test_{family}.py", "--tb=short", *_MODES[mode]]
    command += [f"--junitxml={name}.xml", f"--anchor-patch={name}.patch"]
    path = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
    with (out / f"{name}.log").open("w") as log:
        environment = {**os.environ, "PLAIN_RELEASE": release, "PYTHONPATH": path}
        subprocess.run(command, cwd=out, env=environment, stdout=log, stderr=subprocess.STDOUT, check=False)
    rows = []
    for case in ElementTree.parse(out / f"{name}.xml").iter("testcase"):
        noted = [each.get("name") for each in case.iter("property")]
        rows.append(
            {
                "family": family,
                "release": release,
                "mode": mode,
                "test": case.get("name", "").partition("[")[0],
                "passed": not any(each.tag in ("failure", "error", "skipped") for each in case),
                "as_wanted": "missing" not in noted and "wrong" not in noted,
                "wrong_writes": noted.count("wrong"),
                "heals": noted.count("anchor_heal"),
                "seconds": float(case.get("time", 0)),
            }
        )
    return rows


def summary(rows: list[Row]) -> str:
    lines = [
        "| family | mode | passed | heals | false passes | tests with a wrong write |",
        "|---|---|---|---|---|---|",
    ]
    for family, mode in dict.fromkeys((row["family"], row["mode"]) for row in rows):
        own = [row for row in rows if (row["family"], row["mode"]) == (family, mode)]
        figures = (
            f"{sum(row['passed'] and row['as_wanted'] for row in own)}/{len(own)}",
            sum(row["heals"] for row in own),
            sum(row["passed"] and not row["as_wanted"] for row in own),
            sum(row["wrong_writes"] > 0 for row in own),
        )
        lines.append(f"| {family} | {mode} | {' | '.join(map(str, figures))} |")
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmark.plain", description=__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where runs.jsonl and the logs go")
    parser.add_argument("--family", nargs="+", choices=_FAMILIES, default=_FAMILIES)
    parser.add_argument("--release", nargs="+", help="only these later releases")
    args = parser.parse_args()
    shutil.copytree(_SUITES, args.out / "suites", dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    rows: list[Row] = []
    for family in args.family:
        oldest, *later = FAMILIES[family].releases
        shutil.rmtree(args.out / "suites" / "anchor_locks" / f"test_{family}", ignore_errors=True)
        runs = [(each, mode) for each in later if each in (args.release or later) for mode in ("plain", "healed")]
        for release, mode in [(oldest, "learning"), *runs]:
            own = run(args.out, family, release, mode)
            passed = sum(row["passed"] and row["as_wanted"] for row in own)
            print(f"{family} {release} {mode}: {passed}/{len(own)}", file=sys.stderr)
            rows += own
            (args.out / "runs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
            if mode == "learning" and passed < len(own):
                parser.exit(1, f"the suite fails on its own release; see {args.out}/{family}-{release}-{mode}.log\n")
    print(summary(rows))
    return 0


if __name__ == "__main__":
    sys.exit(main())
