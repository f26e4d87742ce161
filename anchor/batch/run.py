"""`anchor.run_batch`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from attrs import evolve
from tqdm import tqdm

from anchor.api.interrupts import Interrupted
from anchor.automation.bundle import Bundle, load_bundle
from anchor.automation.file import load_automation
from anchor.automation.steps import Automation
from anchor.batch.dispatch import INTERRUPTED, Dispatcher
from anchor.batch.grids import open_grids
from anchor.batch.identity import agree_identity
from anchor.batch.inputs import match_inputs
from anchor.batch.journal import journal_path, open_journal
from anchor.batch.options import RunOptions
from anchor.batch.outcome import Outcome
from anchor.batch.results import BatchResult, results_paths, summarise, write_results
from anchor.batch.runner import PageRunner, Runner
from anchor.batch.signals import ENDING, on_signals
from anchor.batch.worklist import Row, Worklist
from anchor.core.errors import AnchorError
from anchor.engine.options import options_from
from anchor.engine.result import Result
from anchor.language.names import fold_name

# A few bad rows happen; this many together mean that the application or the login has gone wrong.
STOP_AFTER = 5
_ENGINE_OPTIONS = ("model", "guard", "approve", "choose", "timeout")


class BatchInterrupted(Interrupted):
    """Raised once the results are written, so that a loop over files does not go on to the next."""

    def __init__(self, batch: BatchResult) -> None:
        super().__init__(Result(status=batch.status, code="interrupted", error="the batch was interrupted"))
        self.batch = batch


def run_batch(
    automation: str | Path | Automation,
    rows: str | Path,
    *,
    params: Mapping[str, object] | None = None,
    key: str | Sequence[str] = (),
    group_by: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    dry_run: bool = False,
    retry_failed: bool = False,
    same_batch: bool = False,
    stop_after: int = STOP_AFTER,
    journal: str | Path | None = None,
    results: str | Path | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: bool = False,
    **options: Unpack[RunOptions],
) -> BatchResult:
    """Run the automation once for each row of a CSV or .xlsx file that its journal has not dealt with.

    With `group_by`, rows that have one value in that column are one run, and `rows` lists them.
    Columns give the parameters that `params` does not. `options` are those of `anchor.run` but `page`, `trace` and
    `without`. A file that cannot be read without guessing raises `AnchorError` before any row runs.
    """
    automation = automation if isinstance(automation, Automation) else load_automation(automation)
    rows, keys = Path(rows), [key] if isinstance(key, str) else list(key or ())
    _check_options(options, workers, stop_after)
    if group_by is not None:
        if not fold_name(group_by) or {*map(fold_name, keys)} - {fold_name(group_by)}:
            raise AnchorError("--group-by needs a column's name, and that column is the key; leave out --key")
        keys = [group_by]
    bundle = load_bundle(automation, options.get("lock"))
    journal = journal_path(automation.path, journal)
    results, attention = results_paths(rows, results, keep=(rows, journal, automation.path, bundle.lock_file))
    with ExitStack() as stack:
        with open_grids(rows, delimiter, sheet, encoding) as grids:
            inputs = match_inputs(bundle, rows, grids, params or {}, keys, remote=bool(cluster), group_by=group_by)
            opened = stack.enter_context(open_journal(journal, copy=dry_run))
            identity = agree_identity(inputs, keys, opened, same_batch=same_batch)
            worklist = stack.enter_context(closing(Worklist(inputs, identity, opened)))
            due = worklist.load(retry_failed=retry_failed, same_batch=same_batch)
        if dry_run:
            return summarise(worklist, dry_run=True)
        # A place that cannot be written is found now, not after the last row.
        write_results(worklist, results, attention)
        if cluster and due:
            runners = stack.enter_context(_on_cluster(cluster, bundle, options, inputs.secrets, workers))
        else:
            runners = [PageRunner(automation, options, inputs.secrets) for _ in range(min(workers or 1, due))]
        bar = stack.enter_context(tqdm(total=due, unit="row", disable=not (progress and due)))
        dispatcher = Dispatcher(worklist, stop_after, _counter(bar))
        # In force until the results are written.
        stack.enter_context(on_signals(("SIGINT", *ENDING), dispatcher.interrupt))
        dispatcher.run(runners, partial(_try_writing, worklist, results, attention))
        batch = evolve(
            summarise(worklist, dry_run=False),
            ran=dispatcher.ran,
            repairs=dispatcher.repairs,
            stopped=dispatcher.stopped,
        )
        try:
            needs_attention = write_results(worklist, results, attention)
        except AnchorError as error:
            # Rows have run, so this is not bad input. A spreadsheet that has the file open is the usual cause.
            batch = evolve(batch, stopped=f"{error}; the journal has every row")
        else:
            batch = evolve(batch, results=results, attention=attention if needs_attention else None)
    if dispatcher.stopped == INTERRUPTED:
        raise BatchInterrupted(batch)
    return batch


def _check_options(options: Mapping[str, Any], workers: int | None, stop_after: int) -> None:
    if unknown := [name for name in options if name not in RunOptions.__annotations__]:
        raise AnchorError(f"a batch takes no option {unknown[0]!r}")
    options_from(**{name: value for name, value in options.items() if name in _ENGINE_OPTIONS and value is not None})
    if workers is not None and workers < 1:
        raise AnchorError(f"workers must be at least 1, not {workers}")
    if stop_after < 0:
        raise AnchorError(f"stop_after must be 0 (never) or more, not {stop_after}")
    browser = options.get("browser")
    if browser and browser.profile and (workers or 1) > 1:
        raise AnchorError("only one browser can use a profile; use one worker, a storage state or a setup")


def _on_cluster(
    address: str, bundle: Bundle, options: RunOptions, secrets: frozenset[str], workers: int | None
) -> AbstractContextManager[Sequence[Runner]]:
    try:
        from anchor.batch.cluster import cluster_runners
    except ImportError as error:
        raise AnchorError("to use a cluster, run `pip install 'anchor-web[cluster]'`") from error
    return cluster_runners(address, bundle, options, secrets, workers)


def _try_writing(worklist: Worklist, results: Path, attention: Path) -> None:
    # A failure is reported when they are written again at the end.
    with suppress(AnchorError):
        write_results(worklist, results, attention)


def _counter(bar: tqdm[Any]) -> Callable[[Row, Outcome], None]:
    not_done = 0

    def on_row(_: Row, outcome: Outcome) -> None:
        nonlocal not_done
        if outcome.error:
            not_done += 1
            bar.set_postfix_str(f"{not_done} not done", refresh=False)
        bar.update()

    return on_row
