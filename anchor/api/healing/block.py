"""`anchor.healing`."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from attrs import evolve
from playwright import async_api, sync_api

from anchor.api.healing import hooks
from anchor.api.healing.healer import Healer
from anchor.api.healing.review import Heal, patch_of
from anchor.automation.lock import read_lock
from anchor.browser.chromium import other_browser
from anchor.browser.driver import AnyPage, complete
from anchor.browser.failures import Stop
from anchor.core.errors import AnchorError
from anchor.engine.events import Event
from anchor.engine.options import Approve, options_from
from anchor.engine.reporting import report
from anchor.engine.result import Result
from anchor.writes.ledger import Entry

if TYPE_CHECKING:
    from anchor.models.model import Model

__tracebackhide__ = True


def healing(
    page: AnyPage,
    *,
    lock: str | Path,
    frozen: bool = False,
    model: str | Model | None = None,
    approve: Approve | None = None,
    on_event: Callable[[Event], object] | None = None,
) -> Healing:
    """Inside this `with` block, or `async with` on an async page, the page's own locators are healed.

    An action's locator is learned while it works; the lock is written when the block ends without an exception.
    """
    return Healing(page, lock=lock, frozen=frozen, model=model, approve=approve, on_event=on_event)


class Healing:
    def __init__(self, page: AnyPage, *, lock: str | Path, frozen: bool = False, **options: object) -> None:
        if not isinstance(page, sync_api.Page | async_api.Page):
            raise AnchorError(f"healing: page must be a Playwright page, not {type(page).__name__}")
        if not isinstance(lock, str | Path) or not str(lock):
            raise AnchorError("healing: lock must be the path of a file, in which what is learned is kept")
        if browser := other_browser(page):
            raise AnchorError(
                f"healing is not supported in {browser}: the guard on a healed action's writes is built and tested "
                "for Chromium, Chrome and Edge only"
            )
        self._page, self._lock = page, None if frozen else Path(lock).absolute()
        self._healer = Healer(page, options_from(**options), read_lock(Path(lock)))  # type: ignore[arg-type]
        self._failure: Stop | None = None
        self._warnings: list[str] = []
        self._began = self._ended = 0.0

    @property
    def heals(self) -> tuple[Heal, ...]:
        """Every action that was healed, also where an earlier run has made the repair."""
        return self._healer.lessons.heals

    def patch(self, root: str | Path = ".") -> str:
        """A diff for `git apply` in the folder `root`, which mends the healed locators that are literals."""
        return patch_of((heal.edit for heal in self.heals if heal.edit), Path(root))

    @property
    def result(self) -> Result:
        healer = self._healer
        result = report(healer.progress, self._writes, self._failure, healer.redactor)
        errors = healer.watcher.guard.approval_errors if healer.watcher else []
        return evolve(
            result,
            repairs=tuple(healer.lessons.repairs()),
            # An action that needs neither learning nor guarding is not watched.
            stored="yes" if result.stored == "yes" else "maybe",
            warnings=tuple(map(healer.redactor.text, [*self._warnings, *errors])),
            seconds=round((self._ended or time.monotonic()) - self._began, 3),
        )

    @property
    def _writes(self) -> list[Entry]:
        return self._healer.watcher.guard.entries() if self._healer.watcher else []

    def __enter__(self) -> Self:
        if not isinstance(self._page, sync_api.Page):
            raise AnchorError("healing: this page is async; use `async with`")
        return self.start()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        complete(self._exit(error))

    async def __aenter__(self) -> Self:
        if not isinstance(self._page, async_api.Page):
            raise AnchorError("healing: this page is sync; use `with`")
        return self.start()

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        await self._exit(error)

    def start(self) -> Self:
        if self._began:
            raise AnchorError("healing: this block has been used; call anchor.healing again")
        self._began = time.monotonic()
        self._page.on("popup", self._healer.follow)
        hooks.attach(self._healer)
        return self

    async def finish(self, error: BaseException | None = None) -> None:
        """Raises Playwright's `Error` if a write was withheld. If the code has failed already, `error` says so too."""
        healer = self._healer
        healer.is_busy = True
        try:
            if error is None:
                await healer.finish()
            elif isinstance(error, Exception):
                await healer.stand_by()
        except sync_api.Error as withheld:
            if error is None:
                error = withheld
                raise
            error.add_note(withheld.message)
        finally:
            healer.is_busy = False
            if error is not None:
                is_ours = healer.stop is not None and "ANCHOR" in str(error)
                own = Stop("action_error", f"the code raised {type(error).__name__}")
                self._failure = healer.stop if is_ours else own

    async def close(self) -> None:
        """Leave the page with nothing of ours."""
        hooks.detach(self._healer)
        self._ended = time.monotonic()
        await self._healer.close()

    def save(self, *, drops_unused: bool = False) -> None:
        if self._lock and self._failure is None:
            try:
                self._healer.lessons.save(self._lock, self._healer.progress, self._writes, drops_unused=drops_unused)
            except (OSError, AnchorError) as error:
                self._warnings.append(f"{self._lock} could not be written: {error}")

    async def _exit(self, error: BaseException | None) -> None:
        try:
            await self.finish(error)
        finally:
            await self.close()
        self.save()
