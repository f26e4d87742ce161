"""Real applications: each task is learned on the oldest release and replayed on the later ones."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import anchor
from benchmark.suite import Case
from benchmark.suites.apps import django_admin, flask_admin, jupyter, swagger, todomvc
from benchmark.suites.apps.family import Application, Family, build_task

FAMILIES: dict[str, Family[Any]] = {
    family.name: family
    for family in (django_admin.FAMILY, flask_admin.FAMILY, todomvc.FAMILY, swagger.FAMILY, jupyter.FAMILY)
}


class Apps:
    name = "apps"
    executors: tuple[str, ...] = ("script", "locator", "anchor")

    def __init__(self) -> None:
        self._running: dict[tuple[str, str], Application] = {}

    def cases(self) -> Sequence[Case]:
        return [
            Case(task=job.id, level=release, language="en", category=family.name)
            for family in FAMILIES.values()
            for release in family.releases
            for job in family.jobs
        ]

    def original(self, case: Case) -> Case:
        family = _family_of(case)
        return Case(task=case.task, level=family.releases[0], language=case.language, category=family.name)

    def prepare(self, case: Case) -> anchor.Task:
        family = _family_of(case)
        job = next(job for job in family.jobs if job.id == case.task)
        application = self.application(case)
        application.reset()
        return build_task(job, application, learning=case.level == family.releases[0])

    def application(self, case: Case) -> Application:
        """Give the case's running application, which is started on first use and again if it has died."""
        family = _family_of(case)
        if case.level is None or case.level not in family.releases:
            raise anchor.AnchorError(f"{family.name} has no release {case.level}; it has {', '.join(family.releases)}")
        key = (family.name, case.level)
        if key in self._running and not self._running[key].alive():
            self._running.pop(key).close()
        if key not in self._running:
            self._running[key] = family.start(case.level)
        return self._running[key]

    def close(self) -> None:
        with ExitStack() as stack:
            while self._running:
                stack.callback(self._running.popitem()[1].close)


def _family_of(case: Case) -> Family[Any]:
    for family in FAMILIES.values():
        if any(job.id == case.task for job in family.jobs):
            return family
    raise anchor.AnchorError(f"the apps suite has no task {case.task}")


def create(seed: int) -> Apps:
    """The releases are what they are, so the seed changes nothing."""
    return Apps()
