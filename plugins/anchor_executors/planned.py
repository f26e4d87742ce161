"""ANCHOR planning from the request alone: it sees neither the reference plan nor the original page."""

from __future__ import annotations

from playwright.sync_api import Page

import anchor


class Planned:
    name = "anchor-plan"
    uses_model = True

    def execute(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        # A suite's requests are plain text, in which a brace is only a brace.
        request = brief.request.replace("{", "{{").replace("}", "}}")
        secrets = {name: brief.params[name] for name in brief.secrets}
        # The task's own address says where a secret may be typed; the page may have been redirected.
        url = brief.url if secrets else None
        plan = anchor.plan(request, url, page=page, params=secrets, model=brief.model, yes=True)
        return anchor.Claim(
            done=plan.status == "done",
            error=plan.error,
            steps=plan.result.to_dict()["steps"],
            model_calls=plan.model_calls,
            attempts=plan.result.attempts,
            recoveries=plan.result.recoveries,
        )


@anchor.hookimpl
def anchor_executors() -> list[Planned]:
    return [Planned()]
