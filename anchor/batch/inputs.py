"""Where each parameter of a batch comes from, and whether a row's values are fit to be entered."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from attrs import evolve, field, frozen

from anchor.automation.bundle import Bundle
from anchor.automation.items import check_items, item_names
from anchor.automation.outline import walk
from anchor.automation.params import (
    ROWS,
    MissingSecret,
    as_text,
    check_spelling,
    fill_in,
    list_parameters,
    parameter_uses,
    parameters,
    placeholders,
    resolve_params,
    secret_variable,
    source_of,
    step_placeholders,
)
from anchor.automation.steps import Automation, Loop, Step
from anchor.automation.text_files import shortened
from anchor.batch.cells import damage, read_cell
from anchor.batch.grids import Grid
from anchor.batch.headers import may_mean
from anchor.batch.lines import Line
from anchor.batch.sheet import Sheet, find_sheet
from anchor.core.errors import AnchorError
from anchor.core.redaction import Redactor, address_passwords
from anchor.language.names import fold_name, names_a_password

# Takes the place of a secret while a row is checked, since on a cluster only the workers have it. It is a seed too.
_ANY_SECRET = "anysecretseedxyz"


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
    group_by: int | None = None
    """The position of the column whose rows with one value are one run."""
    item_columns: Mapping[str, int] = field(factory=dict)
    """What the loops over a group's rows use, such as `line qty`, and the positions."""

    def params(self, rows: Sequence[Sequence[str]]) -> dict[str, str]:
        """Of one run, given the cells of its row or rows."""
        params = {**self.fixed, **self.values(rows[0])}
        if self.group_by is not None:
            used = {self.sheet.header[at]: at for at in self.item_columns.values()}
            params[ROWS] = json.dumps([{header: read_cell(cells[at]) for header, at in used.items()} for cells in rows])
        return params

    def values(self, cells: Sequence[str]) -> dict[str, str]:
        # A password may begin or end with a space.
        return {name: cells[at] if name in self.secrets else read_cell(cells[at]) for name, at in self.columns.items()}

    def secret_positions(self) -> set[int]:
        """The columns that are written to no file, whether or not the automation uses them."""
        names = {fold_name(name) for name in self.secrets}
        return {at for at, name in enumerate(self.sheet.header) if fold_name(name) in names or names_a_password(name)}

    def problem(self, *lines: Line) -> str | None:
        """Why the row, or the group of rows, must not be run as it is."""
        values = self.values(lines[0].cells)
        params = dict.fromkeys(self.automation.secrets, _ANY_SECRET) | self.params([line.cells for line in lines])
        for line in lines:
            own = values | {name: read_cell(line.cells[at]) for name, at in self.item_columns.items()}
            for name, at in {**self.columns, **self.item_columns}.items():
                cell = self.sheet.cell_name(line.number, at)
                if not own[name].strip() and not _may_be_empty(self.automation, name, params | own):
                    return f"{cell} is empty; fill it in, or say what that means with if_empty or defaults"
                if name not in self.secrets and (harm := damage(own[name])):
                    return f"{cell} {harm}"
        try:
            check_items(self.automation, params, resolve_params(self.automation, params))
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
    group_by: str | None = None,
) -> Inputs:
    """Match the parameters to the file's columns. With `remote`, secrets are left to the workers."""
    automation, setup = bundle.automation, bundle.setup
    if not automation.url and not automation.begins_with_goto:
        raise AnchorError(f"{source_of(automation)}: a batch needs a url, so that every row starts on the same page")
    fixed = {name: _fixed_text(value) for name, value in params.items() if value is not None}
    check_spelling(fixed, automation, setup)
    used = [name for name in parameters(automation) if not (group_by and name == ROWS)]
    of_items = _item_columns(automation, fixed) if group_by else {}
    if all(name in fixed for name in used) and not keys:
        raise AnchorError(f"{source_of(automation)}: no {{parameter}} is left for the rows of {path} to fill")
    at_hand = [name for name in automation.secrets if remote or os.environ.get(secret_variable(name))]
    required = [name for name in used if name not in (*fixed, *automation.defaults, *automation.secrets)]
    optional = [name for name in used if name not in (*fixed, *required)]
    for name, column in of_items.items():
        (optional if name.replace(" ", ".", 1) in automation.defaults else required).append(column)
    if ROWS in required and ROWS in list_parameters(automation):
        raise AnchorError(f"{source_of(automation)}: for_each = {ROWS!r} needs --group-by COLUMN, to say which rows")
    sheet = find_sheet(path, grids, list(dict.fromkeys([*required, *keys])), optional)
    columns = {name: at for name, at in sheet.columns.items() if name in used}
    for name in used:
        if name in fixed and fold_name(name) in map(fold_name, sheet.header):
            raise AnchorError(f"{path}: {name!r} is both a column and a --param; leave one of them out")
        if name in automation.secrets and name not in (*fixed, *columns, *at_hand):
            message = f"{source_of(automation)}: the secret {name!r} is missing; set {secret_variable(name)}"
            raise MissingSecret(message, name)
    declared = {*automation.secrets, *(setup.secrets if setup else ())}
    if remote and (given := sorted(declared.intersection([*fixed, *columns]))):
        raise AnchorError(f"secrets are not sent to a cluster; set {secret_variable(given[0])} on each worker instead")
    inputs = Inputs(automation, sheet, fixed, columns, frozenset(declared | _passwords(automation)))
    if group_by:
        item_columns = {name: sheet.columns[column] for name, column in of_items.items() if column in sheet.columns}
        inputs = evolve(inputs, group_by=sheet.columns[group_by], item_columns=item_columns)
    _check_fixed(inputs, setup, remote)
    _check_defaults(inputs)
    return inputs


def _fixed_text(value: object) -> str:
    return json.dumps(value, default=str) if isinstance(value, list | tuple) else as_text(value)


def _item_columns(automation: Automation, fixed: Collection[str]) -> dict[str, str]:
    """The names by which loops use a group's rows, each with its column."""
    source = source_of(automation)
    if ROWS not in list_parameters(automation) or ROWS in fixed:
        advice = f'a step with for_each = "{ROWS}", and no --param {ROWS}'
        raise AnchorError(f"{source}: --group-by needs {advice}; or all but one row of each group would be left out")
    loops = (each.node for each in walk(automation.steps) if isinstance(each.node, Loop))
    columns = {name: name.partition(" ")[2] for loop in loops if loop.over == ROWS for name in item_names(loop)}
    if bare := [name for name, column in columns.items() if not column]:
        raise AnchorError(f"{source}: {{{bare[0]}}} is a whole row; name a column, as in {{{bare[0]}.amount}}")
    return columns


def _check_defaults(inputs: Inputs) -> None:
    """A default must not take the place of data that the file has under another header."""
    automation, sheet = inputs.automation, inputs.sheet
    for name in inputs.defaulted():
        steps = [use.step for use in parameter_uses(automation) if use.name == name and use.key == "value"]
        labels = [step.target for step in steps if step and step.target]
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
        use.name
        for use in parameter_uses(automation)
        if use.key == "value"
        and (step := use.step)
        and step.action == "fill"
        and names_a_password(f"{use.name} {step.target}")
    }


def _may_be_empty(automation: Automation, name: str, params: Mapping[str, str]) -> bool:
    """Whether every step that would act on the empty value says what to do with it."""
    if name in automation.defaults or name.replace(" ", ".", 1) in automation.defaults:
        return True
    if name in placeholders(automation.url or ""):
        return False
    explained = False
    for placed in walk(automation.steps):
        if (step := placed.step) is None:
            continue
        keys = {key if step is placed.node else "if" for key, used in step_placeholders(step) if used == name}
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
