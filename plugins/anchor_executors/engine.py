"""ANCHOR itself, and the same engine with one thing or another switched off."""

from __future__ import annotations

from urllib.parse import urlsplit

from attrs import frozen
from playwright.sync_api import Page

import anchor


@frozen
class Anchor:
    """Has only the plan's words, and what an earlier run of its own has saved."""

    name: str
    heal: bool = True
    without: tuple[str, ...] = ()
    runs: int = 1
    uses_model: bool = False

    def execute(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        return self._run(
            brief, page, model=brief.model if self.uses_model else None, heal=self.heal, without=self.without
        )

    def _run(
        self, brief: anchor.Brief, page: Page, *, model: str | None, heal: bool, without: tuple[str, ...]
    ) -> anchor.Claim:
        origin = "{0.scheme}://{0.netloc}".format(urlsplit(brief.url))
        table = {"format": 1, "secrets": list(brief.secrets), "origins": [origin], "steps": list(brief.plan)}
        automation = anchor.parse_automation(table, "the plan")
        lock = brief.workdir / "plan.lock.json"
        result = anchor.run(
            automation, page=page, params=brief.params, lock=lock, model=model, heal=heal, without=without
        )
        return anchor.Claim(
            done=result.status == "done",
            error=result.error,
            steps=result.to_dict()["steps"],
            model_calls=result.model_calls,
            attempts=result.attempts,
            recoveries=result.recoveries,
        )


@frozen
class LearningAnchor(Anchor):
    """Has also run once on the original page, as a saved automation has."""

    def learn(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        return self._run(brief, page, model=None, heal=True, without=())


@anchor.hookimpl
def anchor_executors() -> list[Anchor]:
    switched_off = ("reground", "dismiss", "reveal", "guard", "elimination")
    return [
        LearningAnchor("anchor", runs=2, uses_model=True),
        Anchor("anchor-cold", runs=2, uses_model=True),
        LearningAnchor("no-recovery", heal=False),
        *(LearningAnchor(f"no-{mechanism}", without=(mechanism,)) for mechanism in switched_off),
    ]
