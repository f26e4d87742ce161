"""`anchor.Steps` and `anchor.AsyncSteps`: single steps on the caller's page, among their own Playwright calls."""

from __future__ import annotations

import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeVar, Unpack

from attrs import evolve
from playwright import async_api, sync_api

from anchor.api.awaiting import uncut
from anchor.api.interrupts import Interrupted, deferred_interrupts
from anchor.api.literal import Param, StepOptions, Text, literal_step
from anchor.api.screenshots import screenshot
from anchor.api.sharing import SharedSession
from anchor.automation.codes import generator
from anchor.automation.lock import read_lock
from anchor.automation.params import bind_step
from anchor.browser.driver import complete
from anchor.browser.launch import require_async_page, require_sync_page
from anchor.core.errors import AnchorError
from anchor.engine.events import Event
from anchor.engine.options import DEFAULT_TIMEOUT, Approve, Choose, options_from
from anchor.engine.result import Result

if TYPE_CHECKING:
    from anchor.models.model import Model

# pytest then points at the caller's line, and does not print these frames' arguments, which may be secrets.
__tracebackhide__ = True

AnyPage = TypeVar("AnyPage", sync_api.Page, async_api.Page)
Done = TypeVar("Done")
Saved = TypeVar("Saved")
Work = Callable[[threading.Event], Coroutine[Any, Any, Any]]


class StepError(Exception):
    """A step was not done. If `result.status` is "unknown" it may have happened, so do not simply repeat it."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        result = self.result
        lines = [str(result.error), *(f"  {each.control}: {each.reason}" for each in result.candidates)]
        if result.status == "unknown":
            lines.append("  It may have happened; look before running it again.")
        if result.screenshot:
            lines.append(f"  screenshot: {result.screenshot}")
        return "\n".join(lines)


class _Steps(Generic[AnyPage, Done, Saved]):
    """The steps are written once. `_run` gives their result on a sync page, and an awaitable on an async one."""

    def __init__(
        self,
        page: AnyPage,
        *,
        lock: str | Path | None = None,
        frozen: bool = False,
        heal: bool = True,
        model: str | Model | None = None,
        guard: str = "auto",
        approve: Approve | None = None,
        choose: Choose | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        screenshots: str | Path | None = None,
        origins: Iterable[str] = (),
        on_event: Callable[[Event], object] | None = None,
    ) -> None:
        self._require(page)
        options = options_from(
            heal=heal, model=model, guard=guard, approve=approve, choose=choose, timeout=timeout,
            screenshots=screenshots, on_event=on_event,
        )  # fmt: skip
        learned = read_lock(Path(lock)) if lock else {}
        self._lock = Path(lock).absolute() if lock and not frozen else None
        self._session = SharedSession(page, options, learned, [origins] if isinstance(origins, str) else origins)
        self._failure: Result | None = None
        self._is_closed = False

    def _require(self, page: object) -> None:
        raise NotImplementedError

    def _run(self, work: Work) -> Any:
        raise NotImplementedError

    @property
    def page(self) -> AnyPage:
        """The page that the next step acts on: a pop-up that a step has opened, for as long as it is open."""
        return self._session.tab.page  # type: ignore[no-any-return]

    @property
    def result(self) -> Result:
        """The steps so far, with the status of the last one that was not done."""
        result, failure = self._session.result(), self._failure
        if failure is None:
            return result
        ending = ("status", "error", "code", "step", "candidates", "screenshot")
        stored = failure.stored if result.stored == "no" else result.stored
        return evolve(result, stored=stored, **{name: getattr(failure, name) for name in ending})

    def goto(self, url: Text, **options: Unpack[StepOptions]) -> Done:
        return self._do("goto", options, value=url)

    def click(self, target: Text | None = None, **options: Unpack[StepOptions]) -> Done:
        return self._do("click", options, target=target)

    def double_click(self, target: Text | None = None, **options: Unpack[StepOptions]) -> Done:
        return self._do("double_click", options, target=target)

    def right_click(self, target: Text | None = None, **options: Unpack[StepOptions]) -> Done:
        return self._do("right_click", options, target=target)

    def drag(self, target: Text, onto: Text, **options: Unpack[StepOptions]) -> Done:
        return self._do("drag", options, target=target, value=onto)

    def hover(self, target: Text | None = None, **options: Unpack[StepOptions]) -> Done:
        return self._do("hover", options, target=target)

    def fill(
        self, target: Text, value: object, *, secret: bool = False, totp: bool = False, **options: Unpack[StepOptions]
    ) -> Done:
        """With `secret`, the value is never stored, printed or sent to a model. A password field implies it.

        With `totp`, the value is a secret seed, and the current one-time code is typed.
        """
        if totp:
            generator(str(value))
        if (secret or totp) and value is not None:
            value = Param(f"secret_{len(self._session.progress.steps) + 1}", value)
            self._session.give({value.name: value.value}, [value.name])
        return self._do("fill", options, target=target, value=value, totp=totp)

    def select(self, target: Text, option: Text | Sequence[Text], **options: Unpack[StepOptions]) -> Done:
        return self._do("select", options, target=target, value=option)

    def check(self, target: Text | None = None, **options: Unpack[StepOptions]) -> Done:
        return self._do("check", options, target=target)

    def uncheck(self, target: Text | None = None, **options: Unpack[StepOptions]) -> Done:
        return self._do("uncheck", options, target=target)

    def press(self, key: str, target: Text | None = None, **options: Unpack[StepOptions]) -> Done:
        return self._do("press", options, target=target, value=key)

    def upload(self, target: Text, files: str | Path | Sequence[str | Path], **options: Unpack[StepOptions]) -> Done:
        return self._do("upload", options, target=target, value=files)

    def download(
        self, target: Text, to: str | Path | None = None, *, overwrite: bool = False, **options: Unpack[StepOptions]
    ) -> Saved:
        """Save into the file or folder `to`, and give the file's path."""
        saved: Saved = self._get("download", options, "download", Path, target=target, value=to, overwrite=overwrite)
        return saved

    def expect(self, text: Text | None = None, **conditions: object) -> Done:
        """Wait until the conditions hold: `no_text`, `visible`, `url` and the others of an automation file."""
        return self._do("expect", {"expect": {"text": text, **conditions}})

    def extract(
        self,
        target: Text | None = None,
        *,
        read: Literal["text", "list", "table", "url"] | None = None,
        attribute: str | None = None,
        pattern: str | None = None,
        **options: Unpack[StepOptions],
    ) -> Any:
        """Give a text, a list of texts, or a table as a list of rows keyed by heading."""
        name = target.name if isinstance(target, Param) else target or read or "text"
        keys = {"target": target, "read": read, "attribute": attribute, "pattern": pattern}
        return self._get("extract", options, name, lambda value: value, **keys)

    def finish(self) -> Done:
        """Leave a field that was filled last, since it may save by itself, and raise `StepError` if that fails."""
        done: Done = self._run(self._finish)
        return done

    def save(self) -> None:
        """Write the lock, unless a step was not done. One that cannot be written is named in `result.warnings`."""
        if self._lock and self._failure is None and self._session.progress.steps:
            try:
                self._session.save(self._lock)
            except (OSError, AnchorError) as error:
                self._session.warn(f"the steps are done, but {self._lock} could not be written: {error}")

    def close(self) -> Done:
        """Leave the page with nothing of ours."""
        done: Done = self._run(self._close)
        return done

    async def _finish(self, _: threading.Event) -> None:
        if not self._is_closed:
            await self._session.end_turns()
            await self._raise_if_stopped()

    async def _close(self, _: threading.Event) -> None:
        if not self._is_closed:
            self._is_closed = True
            await self._session.close()

    async def _exit(self, interrupt: threading.Event, *, has_failed: bool) -> None:
        try:
            if not has_failed:
                await self._finish(interrupt)
                self.save()
        finally:
            await self._close(interrupt)

    def _do(self, action: str, options: Mapping[str, object], **keys: object) -> Done:
        done: Done = self._get(action, options, None, lambda _: None, **keys)
        return done

    def _get(
        self,
        action: str,
        options: Mapping[str, object],
        output: str | None,
        convert: Callable[[Any], Any],
        **keys: object,
    ) -> Any:
        if self._is_closed:
            raise AnchorError(f"{action}: these steps have been closed; make a new anchor.{type(self).__name__}")
        step, params = literal_step(action, options, keys, output)
        bind_step(step, params)

        async def work(interrupt: threading.Event) -> Any:
            session = self._session
            session.give(params)
            session.when_interrupted(interrupt.is_set)
            try:
                await session.take_turn(step)
            except BaseException as error:
                # One of the caller's callbacks raised, or Ctrl-C was pressed twice.
                self._failure = Result(status="unknown", code="interrupted", error=f"{action}: {error!r}")
                raise
            finally:
                session.when_interrupted(lambda: False)
            if interrupt.is_set():
                self._failure = session.result() if session.stop else self._failure
                return None
            await self._raise_if_stopped()
            return convert(session.progress.outputs.get(output or ""))

        return self._run(work)

    async def _raise_if_stopped(self) -> None:
        if self._session.stop is not None:
            picture = await screenshot(self._session, "steps")
            self._failure = evolve(self._session.result(), screenshot=picture)
            self._session.mark_last(self._failure.status)
            raise StepError(self._failure)


class Steps(_Steps[sync_api.Page, None, Path]):
    """Each method is one step, healed, guarded and verified; it raises `StepError` unless it was done.

    Leaving the `with` block without an exception writes the lock, provided that every step was done.
    """

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._run(lambda interrupt: self._exit(interrupt, has_failed=kind is not None))

    def _require(self, page: object) -> None:
        require_sync_page(page)

    def _run(self, work: Work) -> Any:
        with deferred_interrupts() as interrupt:
            value = complete(work(interrupt))
        if interrupt.is_set():
            raise Interrupted(self.result)
        return value


class AsyncSteps(_Steps[async_api.Page, Awaitable[None], Awaitable[Path]]):
    """`Steps` for an async page: use `async with`, and await each step."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        await self._run(lambda interrupt: self._exit(interrupt, has_failed=kind is not None))

    def _require(self, page: object) -> None:
        require_async_page(page)

    async def _run(self, work: Work) -> Any:
        interrupt = threading.Event()
        return await uncut(work(interrupt), interrupt, lambda _: self.result)
