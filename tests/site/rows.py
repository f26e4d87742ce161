"""Made-up rows for the report's tests. None of them is a measurement."""

import json
import random

import attrs

from anchor.core.record import Row


def row(**fields):
    success = fields.setdefault("success", True)
    claimed = fields.setdefault("claimed_success", success)
    usual = {"suite": "resilience", "executor": "anchor", "task": "login", "level": "L1"}
    return Row(**usual | {"false_success": claimed and not success, "clean": success} | fields)


def save(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        file.writelines(json.dumps(attrs.asdict(one, recurse=False)) + "\n" for one in rows)
    return path


def every_suite(tasks=4):
    """Rows of the shape that each suite writes, with random outcomes."""
    chance = random.Random(0)
    steps = [
        {"step": 1, "action": "fill", "target": "Email", "status": "done", "attempts": 1, "recoveries": []},
        {"step": 2, "action": "click", "target": "Save", "status": "failed", "attempts": 3}
        | {"recoveries": ["dismissed the banner", "looked again"], "repair": "Save is now Keep changes"},
    ]

    def run(suite, task, executor, skill, **fields):
        success = fields.get("original") or chance.random() < skill
        claimed = success or chance.random() < 0.8 - skill
        return row(
            suite=suite,
            task=task,
            executor=executor,
            success=success,
            claimed_success=claimed,
            request="Change the delivery address of order 1042 to 12 Harbour Road and save it",
            error=None if claimed else 'step 2: target_not_found: no button "Save"; the page has "Cancel" and "Help"',
            failed_checks=[] if success else ["order 1042 goes to 12 Harbour Road"],
            unrequested=['button "Save as draft"'] if claimed and not success else [],
            steps=steps,
            attempts=chance.randint(3, 8),
            recoveries=chance.randint(0, 2),
            model_calls=4 if fields.get("model") else 0,
            seconds=chance.uniform(0.3, 1.5) / skill,
            rerun=f"python -m benchmark.run --suite {suite} --executors {executor} --task {task} --out out",
            version="0.1.0",
            commit="abc1234",
            browser="Chromium 1",
            seed=1,
            machine="made up",
            **fields,
        )

    skills = [("anchor", 1, 0.95), ("anchor", 2, 0.95), ("anchor-cold", 1, 0.85)]
    skills += [("scrapling", 1, 0.55), ("locator", 1, 0.6), ("script", 1, 0.45)]
    releases = ["2.2.28", "3.2.25", "4.2.30", "5.2.20", "5.2 grappelli", "5.2 jazzmin", "5.2 unfold", "5.2 pt-br"]
    for number in range(tasks):
        for level in range(7):
            page = {"level": f"L{level}", "original": level == 0, "language": ("en", "pt")[number % 2]}
            for executor, nth, skill in skills:
                yield run("resilience", f"orders-{number}", executor, skill, run=nth, **page)
            if number % 4 == 0:
                yield run("resilience", f"orders-{number}", "llm", 0.3, model="small-model:1.7b", **page)
        for level in ("trap", "twin"):
            for executor, skill in (("anchor", 0.95), ("no-guard", 0.7), ("no-elimination", 0.8), ("script", 0.4)):
                yield run("traps", f"gone-{number}", executor, skill, level=level)
        category = ("adversarial", "forms", "widgets")[number % 3]
        for executor in ("anchor", "no-reground", "no-dismiss", "no-reveal", "no-recovery"):
            skill = {"anchor": 1, "no-recovery": 0.6}.get(executor, 0.85)
            yield run("recovery", f"{category}_{number}", executor, skill, level=None, category=category)
        if number % 3 == 0:
            family = ("admin", "notebook")[number % 2]
            for release in releases if family == "admin" else releases[:4]:
                page = {"level": release, "category": family, "original": release == releases[0]}
                for executor, nth, skill in skills:
                    yield run("apps", f"{family}-edit-record-{number}", executor, skill, run=nth, **page)
            for release in releases[:3]:
                page = {
                    "level": release,
                    "category": f"round {number % 2 + 1}: wiki",
                    "original": release == releases[0],
                }
                for executor, skill in (("anchor", 0.75), ("script", 0.45)):
                    yield run("first-contact", f"wiki-edit-{number}", executor, skill, **page)
