"""Real applications: each task is learned on the oldest release and replayed on the later ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from attrs import evolve

import anchor
from benchmark.suite import Case
from benchmark.suites.apps import django_admin, flask_admin, jupyter, swagger, todomvc
from benchmark.suites.apps.family import Application, Family, build_task

FAMILIES: dict[str, Family[Any]] = {
    family.name: family
    for family in (django_admin.FAMILY, flask_admin.FAMILY, todomvc.FAMILY, swagger.FAMILY, jupyter.FAMILY)
}


class Apps:
    """`families` are keyed by the category that their rows get."""

    executors: tuple[str, ...] = ("script", "locator", "anchor")

    def __init__(self, name: str = "apps", families: Mapping[str, Family[Any]] = FAMILIES) -> None:
        self.name = name
        self._families = families
        self._running: dict[tuple[str, str], Application] = {}

    def cases(self) -> Sequence[Case]:
        return [
            Case(task=job.id, level=release, language="en", category=category)
            for category, family in self._families.items()
            for release in family.releases
            for job in family.jobs
        ]

    def original(self, case: Case) -> Case:
        return evolve(case, level=self._family_of(case).releases[0])

    def prepare(self, case: Case) -> anchor.Task:
        family = self._family_of(case)
        job = next(job for job in family.jobs if job.id == case.task)
        application = self.application(case)
        application.reset()
        return build_task(job, application, learning=case.level == family.releases[0])

    def application(self, case: Case) -> Application:
        """Give the case's running application, which is started on first use and again if it has died."""
        family = self._family_of(case)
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

    def _family_of(self, case: Case) -> Family[Any]:
        for family in self._families.values():
            if any(job.id == case.task for job in family.jobs):
                return family
        raise anchor.AnchorError(f"the {self.name} suite has no task {case.task}")


def create(seed: int) -> Apps:
    """The releases are what they are, so the seed changes nothing."""
    return Apps()
