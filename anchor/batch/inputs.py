"""Where each parameter of a batch comes from, and whether a row's values are fit to be entered."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from attrs import evolve, frozen

from anchor.automation.bundle import Bundle
from anchor.automation.params import (
    as_text,
    check_spelling,
    fill_in,
    parameter_uses,
    parameters,
    placeholders,
    resolve_params,
    secret_variable,
    source_of,
    step_placeholders,
)
from anchor.automation.steps import Automation, Step
from anchor.automation.text_files import shortened
from anchor.batch.cells import damage, fold_name, read_cell
from anchor.batch.grids import Grid
from anchor.batch.headers import may_mean
from anchor.batch.lines import Line
from anchor.batch.sheet import Sheet, find_sheet
from anchor.core.errors import AnchorError
from anchor.core.redaction import Redactor, address_passwords

_PASSWORD = re.compile(r"pass(?:word|wd|phrase)|(?<![a-z])(?:senha|pwd)(?![a-z])", re.IGNORECASE)
# Takes the place of a secret while a row is checked, since on a cluster only the workers have it.
_ANY_SECRET = "secret"


@frozen
class Inputs:
    automation: Automation
    sheet: Sheet
    fixed: Mapping[str, str]
    """The parameters that are the same for every row."""
    columns: Mapping[str, int]
    """The parameters that each row gives, and their positions."""
    secrets: frozenset[str]
    """The declared secrets, and parameters that are plainly passwords."""

    def values(self, cells: Sequence[str]) -> dict[str, str]:
        # A password may begin or end with a space.
        return {name: cells[at] if name in self.secrets else read_cell(cells[at]) for name, at in self.columns.items()}

    def secret_positions(self) -> set[int]:
        """The columns that are written to no file, whether or not the automation uses them."""
        names = {fold_name(name) for name in self.secrets}
        return {at for at, name in enumerate(self.sheet.header) if fold_name(name) in names or _PASSWORD.search(name)}

    def problem(self, line: Line) -> str | None:
        """Why the row must not be run as it is."""
        values = self.values(line.cells)
        params = {**dict.fromkeys(self.automation.secrets, _ANY_SECRET), **self.fixed, **values}
        for name, value in values.items():
            cell = self.sheet.cell_name(line.number, self.columns[name])
            if not value.strip() and not _may_be_empty(self.automation, name, params):
                return f"{cell} is empty; fill it in, or say what that means with if_empty or defaults"
            if name not in self.secrets and (harm := damage(value)):
                return f"{cell} {harm}"
        try:
            resolve_params(self.automation, params)
        except AnchorError as error:
            message = str(error).removeprefix(f"{source_of(self.automation)}: ")
            hidden = (value for name, value in values.items() if name in self.secrets)
            return Redactor([*hidden, *address_passwords(params.values(), bare=True)]).text(shortened(message))
        return None

    def defaulted(self) -> list[str]:
        """The parameters for which every row gets the default."""
        given = (*self.fixed, *self.columns)
        return [name for name in parameters(self.automation) if name in self.automation.defaults and name not in given]

    def warnings(self) -> list[str]:
        """No rule can tell that the column "CEP" was meant for {zip}, but the person who reads this can."""
        if not (names := self.defaulted()) or not (unused := self.sheet.unused_headers()):
            return []
        return [f"every row gets the default for {', '.join(names)}; not used: {shortened(', '.join(unused), 200)}"]


def match_inputs(
    bundle: Bundle,
    path: Path,
    grids: Sequence[Grid],
    params: Mapping[str, object],
    keys: Collection[str],
    *,
    remote: bool,
) -> Inputs:
    """Match the parameters to the file's columns. With `remote`, secrets are left to the workers."""
    automation, setup = bundle.automation, bundle.setup
    if not automation.url and automation.steps[0].action != "goto":
        raise AnchorError(f"{source_of(automation)}: a batch needs a url, so that every row starts on the same page")
    fixed = {name: as_text(value) for name, value in params.items() if value is not None}
    check_spelling(fixed, automation, setup)
    used = parameters(automation)
    if all(name in fixed for name in used) and not keys:
        raise AnchorError(f"{source_of(automation)}: no {{parameter}} is left for the rows of {path} to fill")
    at_hand = [name for name in automation.secrets if remote or os.environ.get(secret_variable(name))]
    required = [name for name in used if name not in (*fixed, *automation.defaults, *automation.secrets)]
    optional = [name for name in used if name not in (*fixed, *required)]
    sheet = find_sheet(path, grids, list(dict.fromkeys([*required, *keys])), optional)
    columns = {name: at for name, at in sheet.columns.items() if name in used}
    for name in used:
        if name in fixed and fold_name(name) in map(fold_name, sheet.header):
            raise AnchorError(f"{path}: {name!r} is both a column and a --param; leave one of them out")
        if name in automation.secrets and name not in (*fixed, *columns, *at_hand):
            raise AnchorError(f"{source_of(automation)}: the secret {name!r} is missing; set {secret_variable(name)}")
    declared = {*automation.secrets, *(setup.secrets if setup else ())}
    if remote and (given := sorted(declared.intersection([*fixed, *columns]))):
        raise AnchorError(f"secrets are not sent to a cluster; set {secret_variable(given[0])} on each worker instead")
    inputs = Inputs(automation, sheet, fixed, columns, frozenset(declared | _passwords(automation)))
    _check_fixed(inputs, setup, remote)
    _check_defaults(inputs)
    return inputs


def _check_defaults(inputs: Inputs) -> None:
    """A default must not take the place of data that the file has under another header."""
    automation, sheet = inputs.automation, inputs.sheet
    for name in inputs.defaulted():
        numbers = [number for number, key, used in parameter_uses(automation) if used == name and key == "value"]
        labels = [target for number in numbers if (target := automation.steps[number - 1].target)]
        if header := next((each for each in sheet.unused_headers() if may_mean(each, name, labels)), None):
            raise AnchorError(
                f"{sheet.path}: line {sheet.header_line}: there is no column {name!r}, but there is {header!r}; "
                f"rename it to {name!r}, or give --param {name}=VALUE if it is not that"
            )


def _check_fixed(inputs: Inputs, setup: Automation | None, remote: bool) -> None:
    """A fault that every row would share is the command's, not the rows'."""
    automation = inputs.automation
    if not any(name in inputs.columns for name in placeholders(automation.url or "")):
        resolve_params(evolve(automation, steps=()), inputs.fixed)
    if setup is None:
        return
    if shared := [name for name in parameters(setup) if name in inputs.columns]:
        raise AnchorError(f"{source_of(setup)}: the setup runs once for many rows, so {shared[0]!r} cannot be a column")
    on_workers = dict.fromkeys(setup.secrets if remote else (), _ANY_SECRET)
    resolve_params(setup, {**automation.defaults, **on_workers, **inputs.fixed})


def _passwords(automation: Automation) -> set[str]:
    return {
        name
        for number, key, name in parameter_uses(automation)
        if key == "value"
        and (step := automation.steps[number - 1]).action == "fill"
        and _PASSWORD.search(f"{name} {step.target}")
    }


def _may_be_empty(automation: Automation, name: str, params: Mapping[str, str]) -> bool:
    """Whether every step that would act on the empty value says what to do with it."""
    if name in automation.defaults:
        return True
    if name in placeholders(automation.url or ""):
        return False
    explained = False
    for step in automation.steps:
        keys = {key for key, used in step_placeholders(step) if used == name}
        if keys and step.if_empty in ("skip", "clear") and _value_is_empty(step, params):
            explained = True
            keys -= {"value", "target", "within", "selector"} if step.if_empty == "skip" else {"value"}
        if keys - {"expect"}:
            return False
    return explained


def _value_is_empty(step: Step, params: Mapping[str, str]) -> bool:
    if not isinstance(step.value, str) or any(name not in params for name in placeholders(step.value)):
        return False
    return not fill_in(step.value, params).strip()
