"""The four tools, on one page. Each gives plain data, or raises `AnchorError` for bad input."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve
from playwright.sync_api import Error, Page

from anchor.api.job import Job
from anchor.api.run import checked
from anchor.api.sharing import SharedSession
from anchor.authoring.placeholders import literal
from anchor.automation.file import load_automation, parse_step
from anchor.automation.items import rehearse
from anchor.automation.lock import lock_path
from anchor.automation.params import (
    bind_step,
    check_secrets,
    fill_address,
    parameters,
    secret_variable,
    step_placeholders,
)
from anchor.automation.soundness import check_flow
from anchor.automation.steps import FORMAT, Automation, Step
from anchor.automation.text_files import require_writable
from anchor.browser.driver import complete
from anchor.browser.failures import Stale, Stop
from anchor.core.errors import AnchorError
from anchor.core.redaction import Redactor
from anchor.engine.options import Options
from anchor.engine.result import Result
from anchor.mcp.bounds import CODE, Bounds
from anchor.mcp.fence import Blocked, Fence
from anchor.mcp.saving import write_up
from anchor.mcp.view import view
from anchor.writes.addresses import origin
from anchor.writes.ledger import stored_by

Answer = dict[str, Any]
_SECRET_PREFIX = secret_variable("")
_BLANK = ("", "about:blank")


def secrets_in_environment() -> dict[str, str]:
    named = ((name, value) for name, value in os.environ.items() if name.startswith(_SECRET_PREFIX) and value)
    return {name.removeprefix(_SECRET_PREFIX).lower(): value for name, value in named}


class Tools:
    """The steps of one task are kept until another task begins."""

    def __init__(self, page: Page, bounds: Bounds, timeout: float, redactor: Redactor) -> None:
        if page.context.browser is None:
            raise AnchorError("this browser cannot be kept to its origins; start the server without --profile")
        self.page = page
        self.interrupt = threading.Event()
        self._bounds, self._redactor = bounds, redactor
        self._fence = Fence(page.context.browser, bounds.allows)
        # The agent has seen the controls' names, so a step never goes on to a control that it did not name.
        self._options = Options(timeout=timeout, without=frozenset({"reground"}), bounds=bounds)
        self._session: SharedSession | None = None
        self._secret_origins: list[str] = []
        self._is_saved = False
        self._blocked: list[Blocked] = []

    def call(self, name: str, arguments: Mapping[str, Any]) -> Answer:
        self._blocked = []
        try:
            self._mind_the_fence()
            answer: Answer = getattr(self, name)(**arguments)
        finally:
            self._mind_the_fence()
            self._bounds.settle(self.page.url)
            for secret in self._session.redactor.values if self._session else ():
                self._redactor.add(secret)
        blocked = list(dict.fromkeys(each.origin for each in self._blocked))
        return answer | ({"blocked": blocked} if blocked else {})

    def look(self, url: str | None = None, within: str | None = None, skip: int = 0, restart: bool = False) -> Answer:
        if restart:
            self._end_task()
        if url is not None:
            opened = self._take(Step(action="goto", value=literal(url)))
            if opened["status"] != "done":
                return {key: opened[key] for key in ("status", "error", "code")} | self._nothing_seen()
        session = self._current()
        try:
            seen = complete(view(session.tab, session.redactor, within, skip))
        except Stop as stop:
            return {"status": "failed", "error": stop.message, "code": stop.code} | self._nothing_seen()
        except (Stale, Error, TimeoutError):
            error = "the page went away or does not answer"
            return {"status": "failed", "error": error, "code": "page_unresponsive"} | self._nothing_seen()
        secrets = list(secrets_in_environment())
        return seen | ({"secrets": secrets} if secrets else {})

    def do(self, /, **keys: Any) -> Answer:
        for key in ("expect", "skip_if"):
            listed = keys[key] if isinstance(keys.get(key), list) else [keys[key]] if keys.get(key) else []
            keys[key] = [{"text": each} if isinstance(each, str) else each for each in listed]
        return self._take(parse_step(keys))

    def save(
        self, path: str, params: Mapping[str, object] | None = None, setup: str | None = None, overwrite: bool = False
    ) -> Answer:
        file = self._automation_file(path)
        require_writable(file)
        if not overwrite and (file.exists() or lock_path(file).exists()):
            raise AnchorError(f"{path}: the file or its lock exists; choose another name, or give overwrite = true")
        if file.exists():
            load_automation(file)  # Only an automation is replaced, and never a project's other TOML files.
        if setup is not None:
            login = self._automation_file(setup)
            if login == file:
                raise AnchorError(f"{path} cannot be its own setup")
            load_automation(login)
            setup = Path(os.path.relpath(login, file.parent)).as_posix()
        if (session := self._session) is None:
            raise AnchorError("no step has been done yet, so there is nothing to save")
        complete(session.end_turns())
        if session.stop is not None:
            return self._outcome(session)
        draft = write_up(session, file, params or {}, self._secret_origins, setup)
        automation, self._is_saved = draft.automation, True
        return {
            "path": str(file),
            "lock": str(lock_path(file)),
            "steps": len(automation.steps),
            "params": [name for name in parameters(automation) if name not in automation.secrets],
            "secrets": list(automation.secrets),
            "warnings": list(map(str, draft.notes)),
        }

    def run(self, path: str, params: Mapping[str, object] | None = None) -> Answer:
        automation = load_automation(self._automation_file(path))
        secrets = set(automation.secrets)
        if automation.setup and automation.path:
            secrets |= set(load_automation(self._automation_file(automation.path.parent / automation.setup)).secrets)
        if given := sorted(secrets.intersection(params or ())):
            raise AnchorError(
                f"params: {given[0]!r} is a secret, so leave it out; it is read from {secret_variable(given[0])}"
            )
        has_page = self.page.url not in _BLANK
        order = checked(
            automation, has_page=has_page, params=params, timeout=self._options.timeout, bounds=self._bounds
        )
        for job in filter(None, (order.job, order.login)):
            self._admit(job)
        self._end_task()
        self._mind_the_fence()
        earlier = len(self._blocked)
        result = complete(order.carry_out(self.page, self.interrupt))
        self._mind_the_fence()
        return self._held_to_the_fence(result, self._blocked[earlier:]).to_dict()

    def _admit(self, job: Job) -> None:
        """Refuse what can be told now, before an earlier step has acted. The engine asks again at each step."""
        automation = job.automation
        start = fill_address(automation.url, job.params) if automation.url else self.page.url
        if automation.url:
            self._bounds.admit(start)
        for placed, values in rehearse(automation, job.params, job.lists):
            if isinstance(step := placed.node, Step) and all(name in values for _, name in step_placeholders(step)):
                self._bounds.admit_step(bind_step(step, values), start)

    def _automation_file(self, given: str | Path) -> Path:
        file = self._bounds.path(given)
        if file.suffix != ".toml":
            raise AnchorError(f"{given}: an automation's name ends in .toml")
        for each in (file, self._bounds.folder / given):
            self._bounds.path(lock_path(each))
        return file

    def _take(self, step: Step) -> Answer:
        if step.action == "goto" and not any(step_placeholders(step)):
            plain = bind_step(step, {})
            self._bounds.admit_step(plain, self.page.url)
            taken = self._session.progress.steps if self._session else ()
            if self._is_saved or all(each.bound.step.action == "goto" for each in taken):
                self._end_task()
        elif self.page.url in _BLANK:
            raise AnchorError("no page is open yet; call look with a url")
        session = self._current(is_opening=step.action == "goto")
        secrets = self._secrets_of(step, session)
        session.give(secrets, secrets)
        # The fence has vetted every document, so a secret may be typed on any origin that it lets in.
        session.progress = evolve(session.progress, origins=frozenset(self._bounds.origins), warnings=())
        earlier, self._is_saved = len(self._blocked), False
        complete(session.take_turn(step))
        self._mind_the_fence()
        self._note_secret_origin(session, is_secret=bool(secrets))
        answer = self._outcome(session, self._blocked[earlier:])
        if step.action == "goto" and answer["status"] != "done" and len(session.progress.steps) == 1:
            self._end_task()  # An address that did not open is not where the task starts.
        return answer

    def _secrets_of(self, step: Step, session: SharedSession) -> dict[str, str]:
        outputs, secrets = session.progress.outputs, {}
        for name in (name for _, name in step_placeholders(step) if name not in outputs):
            if not (value := os.environ.get(secret_variable(name))):
                raise AnchorError(
                    f"{{{name}}} is neither a secret nor an earlier step's output. For a secret, the server's user "
                    f"sets {secret_variable(name)}. Write any other value out, and {{{{ and }}}} for braces"
                )
            secrets[name] = value
        if step.output and os.environ.get(secret_variable(step.output)):
            raise AnchorError(f"output: {step.output!r} is the name of a secret; choose another")
        alone = Automation(format=FORMAT, secrets=tuple(secrets), steps=(step,))
        check_secrets(alone, "do")
        check_flow(alone)
        return secrets

    def _note_secret_origin(self, session: SharedSession, *, is_secret: bool) -> None:
        choice = session.progress.steps[-1].choice
        if session.stop is None and choice and (is_secret or choice.control.type == "password"):
            site = session.tab.page.url
            with suppress(Stale, Stop, Error, TimeoutError):
                site = complete(session.tab.on(choice.control.key, "originOf"))
            self._secret_origins.append(origin(site))

    def _outcome(self, session: SharedSession, blocked: list[Blocked] | None = None) -> Answer:
        """The session's result, cut down to its last step."""
        record, whole = session.progress.steps[-1], session.result()
        number = record.bound.number
        unseen = whole.status == "unknown" or record.acted_unseen
        result = evolve(
            whole,
            writes=tuple(each for each in whole.writes if each.step == number),
            stored=stored_by(session.guard.entries(number), acted_unseen=unseen),
        )
        result = self._held_to_the_fence(result, blocked or [])
        if not result:
            session.mark_last(result.status)
        plain, output = result.to_dict(), record.bound.step.output
        extras = {
            "proof": result and result.steps[-1].proof,
            "skipped": record.status == "skipped",
            "question": result and record.open_question,
            "outputs": {output: plain["outputs"][output]} if result and output in result.outputs else None,
            "candidates": plain["candidates"],
            "warnings": plain["warnings"],
        }
        answer = {key: plain[key] for key in ("status", "error", "code", "stored", "writes")}
        return answer | {"url": session.tab.page.url} | {key: value for key, value in extras.items() if value}

    def _held_to_the_fence(self, result: Result, blocked: list[Blocked]) -> Result:
        """What only led out of bounds is not done. What has stored something keeps its own verdict."""
        if (site := next((each.origin for each in blocked if each.is_a_tab), None)) is None:
            return result
        refusal = self._bounds.refusal(site)
        if result.stored != "no":
            return evolve(result, warnings=(*result.warnings, refusal))
        step = result.step or len(result.steps)
        return evolve(result, status="failed", code=CODE, step=step, error=f"step {step}: {CODE}: {refusal}")

    def _mind_the_fence(self) -> None:
        """Close the pop-ups that it left empty, and leave any page that came without a request for it to stop."""
        blocked = self._fence.take_blocked()
        for page in self.page.context.pages:
            if page.url in _BLANK and not any(each.is_a_tab for each in blocked):
                continue
            if not self._bounds.allows(page.url.removeprefix("blob:")):
                if page.url.startswith(("http", "file")):
                    blocked.append(Blocked(origin(page.url), is_a_tab=True))
                with suppress(Error):
                    if page is not self.page:
                        page.close()
                    elif page.url not in _BLANK:
                        page.goto("about:blank")
        self._blocked += blocked

    def _nothing_seen(self) -> Answer:
        return {"url": self.page.url, "controls": []}

    def _current(self, *, is_opening: bool = False) -> SharedSession:
        if self._session is None:
            if self.page.url in _BLANK and not is_opening:
                raise AnchorError("no page is open yet; call look with a url")
            self._session = SharedSession(self.page, self._options, {}, ())
            for secret in self._redactor.values:
                self._session.redactor.add(secret)
            self._session.when_interrupted(lambda: self.interrupt.is_set())
            self._session.tab.start = "" if is_opening else self.page.url
        return self._session

    def _end_task(self) -> None:
        session, self._session = self._session, None
        self._secret_origins, self._is_saved = [], False
        if session is not None:
            for secret in session.redactor.values:
                self._redactor.add(secret)
            complete(session.close())
        for page in [each for each in self.page.context.pages if each is not self.page]:
            with suppress(Error):
                page.close()
