"""An executor that follows the plan by labels and visible text."""

from playwright.sync_api import Error, Page

import anchor

PATIENCE_MS = 2_000


class ByText:
    name = "by-text"

    def execute(self, brief: anchor.Brief, page: Page) -> anchor.Claim:
        page.set_default_timeout(PATIENCE_MS)
        for number, step in enumerate(brief.plan, 1):
            target, value = (anchor.fill_in(str(step.get(key, "")), brief.params) for key in ("target", "value"))
            try:
                match step["action"]:
                    case "fill":
                        page.get_by_label(target).fill(value)
                    case "select":
                        page.get_by_label(target).select_option(label=value)
                    case "check":
                        page.get_by_label(target).check()
                    case "click":
                        page.get_by_text(target, exact=True).click()
                    case other:
                        return anchor.Claim(done=False, error=f"step {number}: by-text cannot {other}")
            except Error as error:
                return anchor.Claim(done=False, error=f"step {number}: {error.message}")
        return anchor.Claim(done=True, model_calls=0)


@anchor.hookimpl
def anchor_executors() -> list[anchor.Executor]:
    return [ByText()]
