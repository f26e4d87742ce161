"""`anchor.plan`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from attrs import evolve, frozen
from playwright.sync_api import Error, Page

from anchor.api.interrupts import Interrupted, deferred_interrupts
from anchor.authoring.drafts import check_destination
from anchor.authoring.planner.acting import Actor, Confirm, Leash
from anchor.authoring.planner.proposer import ModelProposer, Proposer
from anchor.authoring.planner.request import hide_passwords, read_request
from anchor.authoring.planner.tasks import read_tasks
from anchor.authoring.planner.view import literal
from anchor.authoring.planner.vocabulary import label_senses
from anchor.authoring.planner.walk import Walk
from anchor.authoring.planner.writing import in_words
from anchor.automation.file import save_automation, step_to_dict
from anchor.automation.lock import lock_path, read_lock
from anchor.automation.outline import actions
from anchor.automation.params import placeholders, resolve_params
from anchor.automation.steps import Automation, Step
from anchor.browser.driver import complete
from anchor.browser.failures import Stale, Stop
from anchor.browser.launch import BrowserOptions, given_or_new_page
from anchor.core.errors import AnchorError
from anchor.engine.options import DEFAULT_TIMEOUT, Options
from anchor.engine.result import Result, Status
from anchor.engine.session import Session
from anchor.models.clients import open_model
from anchor.models.model import Model

_UNDECIDED = ("request_not_covered", "target_not_found", "ambiguous_target")


@frozen(kw_only=True)
class Plan:
    """What came of a request. Planning acts on the page, so one that failed may have written: see `result.writes`."""

    automation: Automation
    """The steps that were carried out. They are the whole task only if the status is `done`.

    Its `path` is None unless it was saved.
    """
    result: Result
    model_calls: int = 0
    unused_words: tuple[str, ...] = ()
    """Words that were taken to be description, for a person to check."""

    @property
    def status(self) -> Status:
        return self.result.status

    @property
    def code(self) -> str | None:
        return self.result.code

    @property
    def error(self) -> str | None:
        return self.result.error

    @property
    def described_steps(self) -> list[str]:
        return [in_words(step) for step in actions(self.automation.steps)]

    def __bool__(self) -> bool:
        return self.status == "done"

    def to_dict(self) -> dict[str, Any]:
        return self.result.to_dict() | {
            "plan": [step_to_dict(step) for step in self.automation.steps],
            "model_calls": self.model_calls,
            "unused_words": list(self.unused_words),
        }


def plan(
    request: str,
    url: str | None = None,
    *,
    out: str | Path | None = None,
    page: Page | None = None,
    params: Mapping[str, object] | None = None,
    secrets: Iterable[str] = (),
    model: str | Model | None = None,
    yes: bool = False,
    confirm: Confirm | None = None,
    overwrite: bool = False,
    browser: BrowserOptions | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Plan:
    """Carry out a request in English or Portuguese. If it gets done, write it to `out` as an automation, with its lock.

    A step that may change something is taken only with `yes`, or if `confirm` agrees to its description.
    """
    if url is None and page is None:
        raise AnchorError("there is no page to plan on; give a url or a page")
    path = _checked_destination(Path(out), overwrite) if out else None
    request, passwords = hide_passwords(request.strip())
    secrets = [secrets] if isinstance(secrets, str) else list(secrets)
    wording = _with_password(request, [*secrets, *(params or {})])
    outline = _outline(wording, url, secrets)
    values = resolve_params(outline, {**(params or {}), **passwords})
    understood, tasks = read_tasks(read_request(wording, values, outline.secrets))
    asked = open_model(model) if model is not None else None
    calls_before = asked.calls if asked else 0
    # The planner has vetted one control for each step, so the engine may not go on to another.
    leash = Leash()
    options = Options(timeout=timeout, without=frozenset({"reground"}), bounds=leash)
    with deferred_interrupts() as interrupt, ExitStack() as stack:
        page = stack.enter_context(given_or_new_page(page, browser))
        outline = evolve(outline, name=request, url=url or literal(page.url), steps=())
        session = Session(page, outline, values, options, {})
        stack.callback(lambda: complete(session.close()))
        session.when_interrupted(interrupt.is_set)
        actor = Actor(session, leash, (lambda _: True) if yes else confirm)
        proposer = ModelProposer(asked, session.redactor) if asked else Proposer()
        walk = Walk(understood, tasks, actor, proposer)
        result = _walk(walk, actor, proposer, navigate=url is not None)
    automation = evolve(outline, steps=tuple(actor.steps))
    if result and path:
        try:
            save_automation(automation, path, overwrite)
            automation = evolve(automation, path=path)
            session.save(lock_path(path))
        except (OSError, AnchorError) as error:
            result = evolve(result, warnings=(*result.warnings, f"the task is done, but a file was not saved: {error}"))
    if interrupt.is_set():
        raise Interrupted(result)
    spare = sorted({each for task in tasks for each in task.words if understood.says(each)} - walk.used)
    return Plan(
        automation=automation,
        result=result,
        model_calls=asked.calls - calls_before if asked else 0,
        unused_words=tuple(understood.template(range(position, position + 1)) for position in spare),
    )


def _checked_destination(path: Path, overwrite: bool) -> Path:
    """Planning acts on the page, so whatever would keep its result from being saved is found first."""
    check_destination(path, overwrite=overwrite)
    read_lock(lock_path(path))
    return path


def _is_a_password(name: str) -> bool:
    return any("password" in sense.concepts for sense in label_senses(name.rstrip("0123456789")))


def _with_password(request: str, names: Iterable[str]) -> str:
    """ "Log in as ada" need not mention a password that is given as a parameter."""
    used = placeholders(request)
    spare = next((name for name in names if _is_a_password(name)), None)
    if spare is None or any(map(_is_a_password, used)):
        return request
    understood, tasks = read_tasks(read_request(request, {name: f"{{{name}}}" for name in used}))
    for login in (task for task in tasks if task.kind == "login"):
        end = max(understood.tokens[each].end for each in login.words if understood.tokens[each].kind != "mark")
        return f"{request[:end]}, {{{spare}}}{request[end:]}"
    return request


def _outline(request: str, url: str | None, secrets: Iterable[str]) -> Automation:
    """An automation that needs the same parameters as the one to be made."""
    names = placeholders(request)
    if strays := sorted(set(secrets) - set(names)):
        raise AnchorError(f"the secret {strays[0]!r} is not in the request; write {{{strays[0]}}} where it belongs")
    hidden = tuple(name for name in names if name in secrets or _is_a_password(name))
    typing = Step(action="fill", target="field", value=request)
    return Automation(name="the request", url=url, secrets=hidden, steps=(typing,))


def _walk(walk: Walk, actor: Actor, proposer: Proposer, *, navigate: bool) -> Result:
    session = actor.session
    if not complete(session.open(navigate=navigate)):
        return complete(session.finish())
    try:
        walk.carry_out()
    except Stop as stop:
        if stop is session.stop:
            return complete(session.finish())
        could_have_helped = proposer.failure and stop.code in _UNDECIDED
        session.stop = Stop("model_failed", str(proposer.failure)) if could_have_helped else stop
    except (Error, Stale, TimeoutError):
        session.stop = Stop("page_unresponsive", "the page went away or does not answer")
    if proposer.failure and session.stop is None:
        session.warn(f"the plan was made without the model: {proposer.failure}")
    result = complete(session.finish())
    if result or not (stop_between_steps := session.stop):
        return result
    # The engine lays a stop at the door of its last step, which here was carried out.
    steps = tuple(evolve(step, status="done") for step in result.steps[: len(actor.steps)])
    reason = session.redactor.text(f"{stop_between_steps.code}: {stop_between_steps.message}")
    return evolve(result, steps=steps, error=reason, step=None) if result.status == "failed" else result
