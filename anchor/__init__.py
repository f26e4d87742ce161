"""Web automation that survives page changes and never claims a success that it did not have."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anchor.api.awaiting import run_async as run_async
    from anchor.api.describing import DescribedControl as DescribedControl
    from anchor.api.describing import PageDescription as PageDescription
    from anchor.api.describing import describe_page as describe_page
    from anchor.api.healing.block import healing as healing
    from anchor.api.interrupts import Interrupted as Interrupted
    from anchor.api.literal import Param as Param
    from anchor.api.run import run as run
    from anchor.api.steps import AsyncSteps as AsyncSteps
    from anchor.api.steps import StepError as StepError
    from anchor.api.steps import Steps as Steps
    from anchor.authoring.importers.importing import import_script as import_script
    from anchor.authoring.planner.run import Plan as Plan
    from anchor.authoring.planner.run import plan as plan
    from anchor.authoring.recorder.recording import record as record
    from anchor.automation.file import load_automation as load_automation
    from anchor.automation.file import parse_automation as parse_automation
    from anchor.automation.params import fill_in as fill_in
    from anchor.automation.steps import Automation as Automation
    from anchor.automation.steps import Expect as Expect
    from anchor.automation.steps import Step as Step
    from anchor.batch.outputs import write_outputs as write_outputs
    from anchor.batch.results import BatchResult as BatchResult
    from anchor.batch.run import run_batch as run_batch
    from anchor.batch.settle import settle_rows as settle_rows
    from anchor.browser.launch import BrowserOptions as BrowserOptions
    from anchor.browser.launch import open_page as open_page
    from anchor.core.errors import AnchorError as AnchorError
    from anchor.core.executor import Brief as Brief
    from anchor.core.executor import Claim as Claim
    from anchor.core.executor import Executor as Executor
    from anchor.core.judging import judge as judge
    from anchor.core.record import Row as Row
    from anchor.core.registry import hookimpl as hookimpl
    from anchor.core.registry import load_executors as load_executors
    from anchor.core.task import Check as Check
    from anchor.core.task import Task as Task
    from anchor.core.task import WriteAudit as WriteAudit
    from anchor.engine.events import Event as Event
    from anchor.engine.result import Result as Result
    from anchor.models.clients import open_model as open_model
    from anchor.models.model import Model as Model

# Names load on first use, so that `import anchor` does not pay for Playwright.
_HOMES = {
    "AnchorError": "core.errors",
    "AsyncSteps": "api.steps",
    "Automation": "automation.steps",
    "BatchResult": "batch.results",
    "Brief": "core.executor",
    "BrowserOptions": "browser.launch",
    "Check": "core.task",
    "Claim": "core.executor",
    "DescribedControl": "api.describing",
    "Event": "engine.events",
    "Executor": "core.executor",
    "Expect": "automation.steps",
    "Interrupted": "api.interrupts",
    "Model": "models.model",
    "PageDescription": "api.describing",
    "Param": "api.literal",
    "Plan": "authoring.planner.run",
    "Result": "engine.result",
    "Row": "core.record",
    "Step": "automation.steps",
    "StepError": "api.steps",
    "Steps": "api.steps",
    "Task": "core.task",
    "WriteAudit": "core.task",
    "describe_page": "api.describing",
    "fill_in": "automation.params",
    "healing": "api.healing.block",
    "hookimpl": "core.registry",
    "import_script": "authoring.importers.importing",
    "judge": "core.judging",
    "load_automation": "automation.file",
    "load_executors": "core.registry",
    "open_model": "models.clients",
    "open_page": "browser.launch",
    "parse_automation": "automation.file",
    "plan": "authoring.planner.run",
    "record": "authoring.recorder.recording",
    "run": "api.run",
    "run_async": "api.awaiting",
    "run_batch": "batch.run",
    "settle_rows": "batch.settle",
    "write_outputs": "batch.outputs",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'anchor' has no attribute {name!r}")
        return getattr(import_module(f"anchor.{_HOMES[name]}"), name)
