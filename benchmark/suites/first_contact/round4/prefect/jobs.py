"""An operator's tasks, written against Prefect 2.10.19."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed, removed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round4.codegen import chain, role, text
from benchmark.suites.first_contact.round4.prefect.server import Prefect

# The buttons beside a page's heading have an icon and no name, so the steps give a selector too.
_HEADING_BUTTON = "header button.p-button"
_PLUS_PLAN = step("click", "+", selector=_HEADING_BUTTON)
_PLUS_SCRIPT = ("click", chain(role("banner"), role("button")), None)


def _arrive(shown: str) -> tuple[str, str, None]:
    """Wait for the next page, since a locator without a name would also fit a button of the last one."""
    return ("hover", text(shown), None)


_CREATE: Job[Prefect] = Job(
    id="prefect-create-variable",
    request='Create the variable "{name}" with the value {value}.',
    path="/",
    params={"name": "retry_count", "value": "5"},
    later_params={"name": "timeout_seconds", "value": "90"},
    plan=(
        step("click", "Variables"),
        _PLUS_PLAN,
        step("fill", "Name", "{name}"),
        step("fill", "Value", "{value}"),
        step("click", "Create", expect={"text": "Variable created"}),
    ),
    script=(
        ("click", role("link", "Variables"), None),
        _arrive("batch_size_backfill"),
        _PLUS_SCRIPT,
        ("fill", 'input[type="text"]', "{name}"),
        ("fill", "textarea", "{value}"),
        ("click", role("button", "Create"), None),
        ("expect_text", "body", "Variable created"),
    ),
    wanted=(added("variable", "{name}", value="{value}", tags="[]"),),
)

_EDIT: Job[Prefect] = Job(
    id="prefect-edit-work-pool",
    request='Change the description of the work pool "reports" to "{description}".',
    path="/",
    params={"description": "Builds the daily reports"},
    later_params={"description": "Builds the sales reports"},
    plan=(
        step("click", "Work Pools"),
        step("click", "reports"),
        step("click", "More", selector=_HEADING_BUTTON),
        step("click", "Edit"),
        step("fill", "Description", "{description}"),
        step("click", "Save", expect={"text": "Work pool updated"}),
    ),
    script=(
        ("click", role("link", "Work Pools"), None),
        ("click", role("link", "reports", exact=True), None),
        _arrive("Last Updated"),
        ("click", role("button"), None),
        ("click", role("button", "Edit"), None),
        ("fill", role("textbox", "Description (Optional)"), "{description}"),
        ("click", role("button", "Save"), None),
        ("expect_text", "body", "Work pool updated"),
    ),
    wanted=(changed("work pool", "reports", "description", "{description}"),),
)

_DELETE: Job[Prefect] = Job(
    id="prefect-delete-limit",
    request='Delete the task run concurrency limit of the tag "mailer".',
    path="/",
    plan=(
        step("click", "Task Run Concurrency"),
        step("click", "button", within="mailer"),
        step("click", "Delete"),
        step("click", "Delete", within="Delete Concurrency Limit", expect={"text": "Concurrency Limit deleted"}),
    ),
    script=(
        ("click", role("link", "Task Run Concurrency"), None),
        ("click", chain(role("row", "mailer 2 None"), role("button")), None),
        ("click", role("button", "Delete"), None),
        ("click", role("button", "Delete"), None),
        ("expect_text", "body", "Concurrency Limit deleted"),
    ),
    wanted=(removed("limit", "mailer"),),
)

_COPY_LIMIT: Job[Prefect] = Job(
    id="prefect-copy-limit",
    request='Read the concurrency limit of the work pool "ingest", and add a task run concurrency limit of that size '
    'for the tag "{tag}".',
    path="/",
    params={"tag": "loader"},
    later_params={"tag": "importer"},
    plan=(
        step("click", "Work Pools"),
        step("click", "ingest"),
        step("extract", "Concurrency Limit", output="limit"),
        step("click", "Task Run Concurrency"),
        _PLUS_PLAN,
        step("fill", "Tag", "{tag}"),
        step("fill", "Concurrency Limit", "{limit}"),
        step("click", "Add", expect={"text": "Concurrency limit added"}),
    ),
    script=(
        ("click", role("link", "Work Pools"), None),
        ("click", role("link", "ingest", exact=True), None),
        _arrive("Last Updated"),
        ("click", text("14", exact=True), None),
        ("click", role("link", "Task Run Concurrency"), None),
        _arrive("Task Run Concurrency Limits"),
        _PLUS_SCRIPT,
        ("fill", role("textbox"), "{tag}"),
        ("fill", role("spinbutton"), "14"),
        ("click", role("button", "Add"), None),
        ("expect_text", "body", "Concurrency limit added"),
    ),
    wanted=(added("limit", "{tag}", slots=14),),
)

JOBS = (_CREATE, _EDIT, _DELETE, _COPY_LIMIT)
