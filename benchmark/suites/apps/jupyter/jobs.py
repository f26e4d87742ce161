"""File-browser tasks, written against Jupyter Notebook 6.4."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, removed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.apps.jupyter.server import FILES, Jupyter

_LOGIN_PLAN = (step("fill", "Password or token", "{password}"), step("click", "Log in", within="Password or token:"))
_LOGIN_SCRIPT = (("fill", "#password_input", "{password}"), ("click", "#login_submit", None))
_CONFIRM = ".modal-footer > button"


def _checkbox(position: int) -> str:
    # The list's first child is its header.
    return f"#notebook_list > div:nth-child({position + 1}) input[type=checkbox]"


_NEW_FOLDER: Job[Jupyter] = Job(
    id="jupyter-new-folder",
    request="Log in and make a new folder, leaving it the name that Jupyter gives it.",
    path="/tree",
    plan=(*_LOGIN_PLAN, step("click", "New"), step("click", "Folder", expect={"text": "Untitled Folder"})),
    script=(
        *_LOGIN_SCRIPT,
        ("click", "#new-dropdown-button", None),
        ("click", "#new-folder > a", None),
        ("expect_text", "body", "Untitled Folder"),
    ),
    wanted=(added("folder", "Untitled Folder"),),
)

_RENAME: Job[Jupyter] = Job(
    id="jupyter-rename-file",
    request="Log in and rename the file draft.txt to {name}.",
    path="/tree",
    params={"name": "report.txt"},
    later_params={"name": "summary.txt"},
    plan=(
        *_LOGIN_PLAN,
        step("check", "checkbox", within="draft.txt"),
        step("click", "Rename"),
        step("fill", "Enter a new file name", "{name}"),
        step("click", "Rename", within="Rename file", expect={"text": "{name}"}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("check", _checkbox(3), None),
        ("click", "button.rename-button", None),
        ("fill", ".modal-body input", "{name}"),
        ("click", f"{_CONFIRM}.btn-primary", None),
        ("expect_text", "body", "{name}"),
    ),
    wanted=(removed("file", "draft.txt"), added("file", "{name}", text=FILES["draft.txt"])),
)

_DELETE: Job[Jupyter] = Job(
    id="jupyter-delete-file",
    request="Log in and delete the file old-notes.txt.",
    path="/tree",
    plan=(
        *_LOGIN_PLAN,
        step("check", "checkbox", within="old-notes.txt"),
        step("click", "Delete selected"),
        step("click", "Delete", role="button", expect={"no_text": "old-notes.txt"}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("check", _checkbox(6), None),
        ("click", "button.delete-button", None),
        ("click", f"{_CONFIRM}.btn-danger", None),
        ("expect_no_text", "body", "old-notes.txt"),
    ),
    wanted=(removed("file", "old-notes.txt"),),
)

JOBS = (_NEW_FOLDER, _RENAME, _DELETE)
