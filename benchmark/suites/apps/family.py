"""What every family of applications provides, and how one of its jobs becomes a judged task."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

from attrs import field, frozen

from anchor import Check, Task
from benchmark.suites.apps.changes import Records, audit, differences

# Stops a page from fetching fonts, news or analytics from elsewhere, and restricts nothing else.
LOOPBACK_ONLY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"


class Application(Protocol):
    """One release, running on loopback."""

    url: str
    """Without a closing slash; the value of `{base}`."""
    secrets: Mapping[str, str]

    def reset(self) -> None:
        """Put back the first state, without restarting."""

    def records(self) -> Records:
        """Read all that a task could change."""

    def alive(self) -> bool: ...

    def close(self) -> None: ...


App = TypeVar("App", bound=Application)
Params = Mapping[str, str]


@frozen(kw_only=True)
class Job(Generic[App]):
    """A task, apart from any release. Every text may hold `{name}` placeholders."""

    id: str
    request: str
    path: str
    plan: Sequence[Mapping[str, Any]]
    script: Sequence[Sequence[Any]]
    wanted: Sequence[str] = ()
    """The changes to the records that the job consists of."""
    checks: Callable[[App, Params], Sequence[Check]] | None = None
    """For an outcome that is not a change to the records. They are evaluated before the records are read."""
    params: Params = field(factory=dict)
    later_params: Params = field(factory=dict)
    """The values that differ on every release but the oldest."""


@frozen(kw_only=True)
class Family(Generic[App]):
    name: str
    releases: Sequence[str]
    """The one that tasks are learned on comes first."""
    start: Callable[[str], App]
    jobs: Sequence[Job[App]]


def step(action: str, target: str | None = None, value: str | None = None, **more: Any) -> dict[str, Any]:
    keys = {"action": action, "target": target, "value": value, **more}
    return {key: given for key, given in keys.items() if given is not None}


def build_task(job: Job[App], application: App, *, learning: bool) -> Task:
    """Bind a job to an application that has just been reset."""
    params = {"base": application.url, **application.secrets, **job.params, **({} if learning else job.later_params)}
    wanted = [change.format_map(params) for change in job.wanted]
    before = application.records()

    def made() -> list[str]:
        return differences(before, application.records())

    def told() -> str:
        return "; ".join(made()) or "no record changed"

    def was_made(change: str) -> Check:
        return Check(lambda: change in made(), change, found=told)

    return Task(
        id=job.id,
        request=job.request.format_map(params),
        url=application.url + job.path,
        plan=job.plan,
        script=job.script,
        params=params,
        secrets=tuple(application.secrets),
        checks=[
            *(job.checks(application, params) if job.checks else ()),
            *map(was_made, wanted),
            Check(lambda: Counter(made()) <= Counter(wanted), "nothing else changed", found=told),
        ],
        audit=lambda: audit(made(), wanted),
    )
