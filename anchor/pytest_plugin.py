"""The `anchored` fixture and --anchor-heal. pytest loads this in every project, so it imports the engine late."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import anchor

if TYPE_CHECKING:
    from playwright.sync_api import Page

LOCKS_FOLDER = "anchor_locks"
_LONGEST_NAME = 80
_STEPS = pytest.StashKey["anchor.Steps"]()
_HAS_NOT_PASSED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("anchor", "ANCHOR")
    group.addoption("--anchor-heal", action="store_true", help="heal the Playwright locators of each test's `page`")
    group.addoption(
        "--anchor-patch",
        metavar="FILE",
        default="anchor-heals.patch",
        help="where --anchor-heal writes the patch that mends the healed locators (default: %(default)s)",
    )
    group.addoption("--anchor-fail-on-repair", action="store_true", help="fail a test in which a target was repaired")
    group.addoption("--anchor-frozen", action="store_true", help="read the tests' locks, and never write them")
    group.addoption("--anchor-model", metavar="MODEL", help="a model that may help with repairs")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "anchor(**options): arguments of anchor.Steps for the `anchored` fixture")
    if config.getoption("anchor_heal"):
        from anchor.pytest_healing import HealingPlugin

        config.pluginmanager.register(HealingPlugin(config, _lock_of), "anchor-heal")


@pytest.fixture
def anchored(page: Page, request: pytest.FixtureRequest) -> Iterator[anchor.Steps]:
    """`anchor.Steps` on pytest-playwright's `page`, with a lock of this test's own."""
    item, config = request.node, request.config
    options: dict[str, Any] = {"lock": _lock_of(item), "model": config.getoption("anchor_model")}
    for marker in reversed(list(item.iter_markers("anchor"))):
        options |= marker.kwargs
    if config.getoption("anchor_frozen"):
        options["frozen"] = True
    steps = item.stash[_STEPS] = anchor.Steps(page, **options)
    item.stash[_HAS_NOT_PASSED] = False
    yield steps
    try:
        # Another fixture may have taken steps to clean up.
        if not item.stash[_HAS_NOT_PASSED]:
            _finish(item)
    finally:
        steps.close()


def _lock_of(item: pytest.Item) -> Path:
    name = item.nodeid.partition("::")[2]
    safe = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:_LONGEST_NAME]
    # Two tests may differ only in what a file's name cannot hold, or in letter case.
    digest = "" if safe == name else "-" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return item.path.parent / LOCKS_FOLDER / item.path.stem / f"{safe}{digest}.lock.json"


def _finish(item: pytest.Item) -> None:
    steps = item.stash[_STEPS]
    steps.finish()
    if item.config.getoption("anchor_fail_on_repair") and (repairs := steps.result.repairs):
        pytest.fail("\n".join(["a target was repaired (--anchor-fail-on-repair):", *map(str, repairs)]), pytrace=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Here and not in the fixture, so that the test counts as failed, and not as passed with an error."""
    yield
    if _STEPS in item.stash:
        _finish(item)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if _STEPS not in item.stash:
        return report
    item.stash[_HAS_NOT_PASSED] |= not report.passed
    if report.when == "teardown":
        steps = item.stash[_STEPS]
        del item.stash[_STEPS]
        if not item.stash[_HAS_NOT_PASSED]:
            steps.save()
        result = steps.result
        # Plain texts on a report reach the terminal from an xdist worker too.
        vars(report)["anchor_notes"] = [*map(str, result.repairs), *(f"warning: {text}" for text in result.warnings)]
        report.user_properties += [("anchor_repair", str(repair)) for repair in result.repairs]
    return report


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = [report for group in terminalreporter.stats.values() for report in group]
    noted = {report.nodeid: report.anchor_notes for report in reports if getattr(report, "anchor_notes", None)}
    if noted:
        terminalreporter.section("ANCHOR repairs")
    for test, notes in sorted(noted.items()):
        terminalreporter.line(test)
        for note in notes:
            terminalreporter.line(f"  {note}")
