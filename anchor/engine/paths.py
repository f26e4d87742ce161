"""The paths that steps send and save: checked before the run where they can be, and kept inside their folders."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from anchor.automation.items import Lists, rehearse
from anchor.automation.params import fill_in, placeholders, source_of
from anchor.automation.steps import Automation, Step
from anchor.core.errors import AnchorError


def check_paths(automation: Automation, params: Mapping[str, str], lists: Lists) -> None:
    """Refuse a bad path, or an item that a step cannot take, before an earlier step has acted."""
    may_be_downloaded = False
    for placed, values in rehearse(automation, params, lists):
        if not isinstance(step := placed.node, Step):
            continue
        is_known = all(name in values for each in _templates(step) for name in placeholders(each))
        if step.action in ("upload", "download") and is_known:
            try:
                paths = paths_of(step, values)
                if step.action == "upload" and not may_be_downloaded and (any(paths) or step.if_empty != "skip"):
                    require_files(paths)
            except AnchorError as error:
                raise AnchorError(f"{source_of(automation)}: {placed.position}: {error}") from None
        may_be_downloaded |= step.action == "download"


def require_files(paths: list[str]) -> None:
    for path in filter(None, paths):
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
            raise AnchorError(f"there is no file {path} to upload (the working folder is {Path.cwd()})")
        if not os.access(path, os.R_OK):
            raise AnchorError(f"{path} may not be read")


def paths_of(step: Step, params: Mapping[str, str], from_page: Collection[str] = ()) -> list[str]:
    """A parameter that begins a path may name any folder or file. Any other, and a page's text, stays in its folder."""
    paths = []
    for template in _templates(step):
        path, names = fill_in(template, params), placeholders(template)
        leads = names and template.partition("/")[0] == f"{{{names[0]}}}" and names[0] not in from_page
        if confined := names[1:] if leads else names:
            before = fill_in(template[: template.index(f"{{{confined[0]}}}")], params)
            folder = Path(os.path.abspath(os.path.dirname(before)))  # noqa: PTH100, PTH120 - links are not followed.
            if not Path(os.path.abspath(path)).is_relative_to(folder):  # noqa: PTH100
                raise AnchorError(f"{template} would be {path}, which is outside {folder}")
        if "\0" in path:
            raise AnchorError(f"{path!r} is not a path")
        paths.append(path)
    return paths


def _templates(step: Step) -> tuple[str, ...]:
    return step.value if isinstance(step.value, tuple) else (step.value or "",)
