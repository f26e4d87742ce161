"""`pytest --anchor-heal`: each test's `page` is wrapped in `anchor.healing`, and the heals are reported."""

from __future__ import annotations

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest
from attrs import asdict
from playwright import async_api, sync_api

from anchor.api.healing.block import Healing
from anchor.api.healing.review import Edit, Heal, patch_of, shown
from anchor.browser.chromium import other_browser
from anchor.browser.driver import complete

__tracebackhide__ = True

_HEALING = pytest.StashKey[Healing]()
_HAS_NOT_PASSED = pytest.StashKey[bool]()
_WARNING = pytest.StashKey[str]()
_OF_THE_MARKER = ("lock", "frozen", "model", "approve", "on_event")


class HealingPlugin:
    def __init__(self, config: pytest.Config, lock_of: Callable[[pytest.Item], Path]) -> None:
        self._config, self._lock_of = config, lock_of

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> Generator[None, Any, Any]:
        """As soon as the page is there, so that fixtures which log in on it are healed too."""
        value = yield
        if request.fixturename == "page" and isinstance(request.node, pytest.Item):
            self._start(request.node, value, request.addfinalizer)
        return value

    def _start(self, item: pytest.Item, page: object, at_the_end: Callable[[Callable[[], None]], None]) -> None:
        marked = {
            name: value for each in list(item.iter_markers("anchor"))[::-1] for name, value in each.kwargs.items()
        }
        # The `anchored` fixture heals its own steps, and has the test's lock.
        if _HEALING in item.stash or "anchored" in getattr(item, "fixturenames", ()) or marked.get("heal") is False:
            return
        if isinstance(page, async_api.Page):
            item.stash[_WARNING] = "not healed: its page is async; use `async with anchor.healing(page, lock=...)`"
        elif isinstance(page, sync_api.Page) and (browser := other_browser(page)):
            item.stash[_WARNING] = f"not healed: {browser} is not supported, since the write guard needs Chromium"
        elif isinstance(page, sync_api.Page):
            options: dict[str, Any] = {"lock": self._lock_of(item), "model": self._config.getoption("anchor_model")}
            options |= {name: value for name, value in marked.items() if name in _OF_THE_MARKER}
            options["frozen"] = options.get("frozen") or self._config.getoption("anchor_frozen")
            healing = item.stash[_HEALING] = Healing(page, **options).start()
            at_the_end(lambda: _end(healing))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        """A withheld write fails the test here, and not as an error of its teardown."""
        # A page that several tests share was set up for none of them.
        self._start(item, getattr(item, "funcargs", {}).get("page"), item.addfinalizer)
        if (healing := item.stash.get(_HEALING, None)) is None:
            return (yield)
        try:
            yield
        except BaseException as error:
            complete(healing.finish(error))
            raise
        complete(healing.finish())
        if self._config.getoption("anchor_fail_on_repair") and healing.heals:
            lines = ["a locator was healed (--anchor-fail-on-repair):", *map(str, healing.heals)]
            pytest.fail("\n".join(lines), pytrace=False)
        return None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        has_failed = item.stash[_HAS_NOT_PASSED] = not report.passed or (
            report.when != "setup" and item.stash.get(_HAS_NOT_PASSED, False)
        )
        if report.when != "teardown":
            return report
        heals: tuple[Heal, ...] = ()
        warnings = [item.stash[_WARNING]] if _WARNING in item.stash else []
        if healing := item.stash.get(_HEALING, None):
            del item.stash[_HEALING]
            if not has_failed:
                healing.save(drops_unused=True)
            warnings += healing.result.warnings
            heals = healing.heals
            # Plain data on a report reaches the terminal from an xdist worker too.
            is_trusted = not has_failed or (self._config.getoption("anchor_fail_on_repair") and bool(healing.result))
            vars(report)["anchor_edits"] = [asdict(heal.edit) for heal in healing.heals if heal.edit and is_trusted]
        notes = [line for heal in dict.fromkeys(map(str, heals)) for line in heal.splitlines()]
        if notes or warnings:
            vars(report)["anchor_notes"] = [*notes, *(f"warning: {text}" for text in warnings)]
        report.user_properties += [("anchor_heal", str(heal)) for heal in heals]
        report.user_properties += [("anchor_warning", text) for text in warnings]
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        reports = [report for group in terminalreporter.stats.values() for report in group]
        edits = [Edit(**edit) for report in reports for edit in getattr(report, "anchor_edits", ())]
        folder = self._config.invocation_params.dir
        if not (patch := patch_of(edits, folder)):
            return
        path = folder / self._config.getoption("anchor_patch")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(patch.encode())
        except OSError as error:
            terminalreporter.line(f"warning: the patch could not be written: {error}")
        else:
            terminalreporter.line(f"To mend the source: git apply {shown(str(path), folder)}")


def _end(healing: Healing) -> None:
    """Another fixture may have used the page to clean up."""
    try:
        complete(healing.finish())
    finally:
        complete(healing.close())
