"""`anchor.Steps`: single steps on the caller's page, among their own Playwright calls."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from attrs import evolve
from playwright.sync_api import Page

from anchor.automation.lock import read_lock
from anchor.automation.params import bind_step
from anchor.browser.failures import NOTHING_TO_SEE
from anchor.browser.launch import require_sync_page
from anchor.core.errors import AnchorError
from anchor.engine import evidence
from anchor.engine.interrupts import Interrupted, deferred_interrupts
from anchor.engine.literal import Param, StepOptions, Text, literal_step
from anchor.engine.options import DEFAULT_TIMEOUT, Approve, Choose, options_from
from anchor.engine.result import Result
from anchor.engine.sharing import SharedSession

if TYPE_CHECKING:
    from anchor.models.model import Model

# pytest then points at the caller's line, and does not print these frames' arguments, which may be secrets.
__tracebackhide__ = True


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


class Steps:
    """Each method is one step, healed, guarded and verified; it raises `StepError` unless it was done.

    Leaving the `with` block without an exception writes the lock, provided that every step was done.
    """

    def __init__(
        self,
        page: Page,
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
    ) -> None:
        require_sync_page(page)
        options = options_from(
            heal=heal, model=model, guard=guard, approve=approve, choose=choose, timeout=timeout,
            screenshots=screenshots,
        )  # fmt: skip
        learned = read_lock(Path(lock)) if lock else {}
        self._lock = Path(lock).absolute() if lock and not frozen else None
        self._session = SharedSession(page, options, learned, [origins] if isinstance(origins, str) else origins)
        self._failure: Result | None = None
        self._is_closed = False

    @property
    def page(self) -> Page:
        """The page that the next step acts on: a pop-up that a step has opened, for as long as it is open."""
        return self._session.run.tab.page

    @property
    def result(self) -> Result:
        """The steps so far, with the status of the last one that was not done."""
        result, failure = self._session.result(), self._failure
        if failure is None:
            return result
        ending = ("status", "error", "code", "step", "candidates", "screenshot")
        return evolve(result, **{name: getattr(failure, name) for name in ending})

    def goto(self, url: Text, **options: Unpack[StepOptions]) -> None:
        self._do("goto", options, value=url)

    def click(self, target: Text | None = None, **options: Unpack[StepOptions]) -> None:
        self._do("click", options, target=target)

    def double_click(self, target: Text | None = None, **options: Unpack[StepOptions]) -> None:
        self._do("double_click", options, target=target)

    def hover(self, target: Text | None = None, **options: Unpack[StepOptions]) -> None:
        self._do("hover", options, target=target)

    def fill(self, target: Text, value: object, *, secret: bool = False, **options: Unpack[StepOptions]) -> None:
        """With `secret`, the value is never stored, printed or sent to a model. A password field implies it."""
        run = self._session.run
        if secret and value is not None:
            value = Param(f"secret_{len(run.steps) + 1}", value)
            run.secrets |= {value.name}
            run.redactor.add(value.value)
        self._do("fill", options, target=target, value=value)

    def select(self, target: Text, option: Text | Sequence[Text], **options: Unpack[StepOptions]) -> None:
        self._do("select", options, target=target, value=option)

    def check(self, target: Text | None = None, **options: Unpack[StepOptions]) -> None:
        self._do("check", options, target=target)

    def uncheck(self, target: Text | None = None, **options: Unpack[StepOptions]) -> None:
        self._do("uncheck", options, target=target)

    def press(self, key: str, target: Text | None = None, **options: Unpack[StepOptions]) -> None:
        self._do("press", options, target=target, value=key)

    def upload(self, target: Text, files: str | Path | Sequence[str | Path], **options: Unpack[StepOptions]) -> None:
        self._do("upload", options, target=target, value=files)

    def download(
        self, target: Text, to: str | Path | None = None, *, overwrite: bool = False, **options: Unpack[StepOptions]
    ) -> Path:
        """Save into the file or folder `to`, and give the file's path."""
        self._do("download", options, "download", target=target, value=to, overwrite=overwrite)
        return Path(self._session.run.outputs["download"])

    def expect(self, text: Text | None = None, **conditions: object) -> None:
        """Wait until the conditions hold: `no_text`, `visible`, `url` and the others of an automation file."""
        self._do("expect", {"expect": {"text": text, **conditions}})

    def extract(
        self,
        target: Text | None = None,
        *,
        read: Literal["text", "list", "table"] | None = None,
        attribute: str | None = None,
        **options: Unpack[StepOptions],
    ) -> Any:
        """Give a text, a list of texts, or a table as a list of rows keyed by heading."""
        name = target.name if isinstance(target, Param) else target or read or "text"
        self._do("extract", options, name, target=target, read=read, attribute=attribute)
        return self._session.run.outputs[name]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                self.finish()
                self.save()
        finally:
            self.close()

    def finish(self) -> None:
        """Leave a field that was filled last, since it may save by itself, and raise `StepError` if that fails."""
        if not self._is_closed:
            self._session.end_turns()
            self._raise_if_stopped()

    def save(self) -> None:
        """Write the lock, unless a step was not done. One that cannot be written is named in `result.warnings`."""
        if self._lock and self._failure is None and self._session.run.steps:
            try:
                self._session.save(self._lock)
            except (OSError, AnchorError) as error:
                self._session.run.warnings.append(f"the steps are done, but {self._lock} could not be written: {error}")

    def close(self) -> None:
        """Leave the page with nothing of ours."""
        if not self._is_closed:
            self._is_closed = True
            self._session.close()

    def _do(self, action: str, options: Mapping[str, object], output: str | None = None, **keys: object) -> None:
        if self._is_closed:
            raise AnchorError(f"{action}: these steps have been closed; make a new anchor.Steps")
        step, params = literal_step(action, options, keys, output)
        bind_step(step, params)
        self._session.run.params |= params
        with deferred_interrupts() as interrupt:
            self._session.when_interrupted(interrupt.is_set)
            try:
                self._session.take_turn(step)
            except BaseException as error:
                # One of the caller's callbacks raised, or Ctrl-C was pressed twice.
                self._failure = Result(status="unknown", code="interrupted", error=f"{action}: {error!r}")
                raise
            finally:
                self._session.when_interrupted(lambda: False)
        if interrupt.is_set():
            self._failure = self._session.result() if self._session.stop else self._failure
            raise Interrupted(self.result)
        self._raise_if_stopped()

    def _raise_if_stopped(self) -> None:
        run, stop = self._session.run, self._session.stop
        if stop is None:
            return
        can_be_seen = stop.code not in NOTHING_TO_SEE
        folder = run.options.screenshots
        picture = evidence.screenshot(run, folder, "steps") if folder and can_be_seen else None
        self._failure = evolve(self._session.result(), screenshot=picture)
        run.steps[-1].status = self._failure.status
        raise StepError(self._failure)
