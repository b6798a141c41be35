"""A study from its plan to its rows."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from physics.errors import InputError, InputWarning
from physics.files import PathLike, output_path
from physics.progress import Progress, unwatched
from physics.scenario import Scenario
from physics.storage import load
from physics.study.batches import RESULT_KEYS, Result
from physics.study.cluster import Cluster
from physics.study.journal import Journal, journal_for, open_journal
from physics.study.plan import Study, plan_study
from physics.study.processes import Processes, core_count
from physics.study.table import write_rows
from physics.study.workers import ThisProcess, Workers

Row = dict[str, Any]
MOST_JOBS = 1024


def run_study(
    scenario: Scenario | PathLike,
    vary: Mapping[str, Any] | None = None,
    *,
    records: Iterable[PathLike] = (),
    changes: Mapping[str, Any] | None = None,
    output: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[dict[str, Any]]:
    """Run a scenario for every combination of the values in `vary`, such as {"building.period": [0.5, 1.0]}.

    Returns a dict a run: the varied keys, the summary's keys, and "error", which is None unless that run failed.
    `records` are files to shake it with in turn. `changes` are made in every run, so they can scale or cut those.
    With `output`, the rows are also written as CSV, and a study that was interrupted resumes.
    It runs in `jobs` processes, by default one a core, or on the dask.distributed `scheduler` at that address.
    `progress` is called with the runs done and their total; an exception raised in it interrupts the study.
    """
    rows: list[Row] = []
    study = plan_study(load(scenario), vary or {}, records, changes)
    carry_out(study, rows.append, output, jobs, scheduler, progress or unwatched)
    return rows


def carry_out(
    study: Study,
    take: Callable[[Row], object],
    output: PathLike | None,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> None:
    """Hands the rows to `take` in order, and holds none of them."""
    if jobs is not None and not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"{jobs} jobs are out of range; give from 1 to {MOST_JOBS}.")
    if jobs is not None and scheduler is not None:
        raise InputError("A cluster has its own number of workers; give the jobs or the scheduler, not both.")
    table = None if output is None else output_path(output, (".csv",))
    with (
        _workers(len(study), jobs, scheduler) as workers,
        open_journal(table and journal_for(table), study.fingerprint) as journal,
    ):
        rows = _rows(_in_order(journal, study, workers, progress), study, take)
        write_rows(table, [*study.axes, *RESULT_KEYS], rows) if table else list(rows)


def _workers(runs: int, jobs: int | None, scheduler: str | None) -> Workers:
    if scheduler is not None:
        return Cluster(scheduler)
    return ThisProcess() if jobs == 1 else Processes(min(jobs or core_count(), runs))


def _in_order(journal: Journal, study: Study, workers: Workers, progress: Progress) -> Iterator[Result]:
    """Each result as soon as all before it are there, so that the table grows while the workers work."""
    kept = bytearray(len(study) + 1)
    for number in journal.numbers():
        kept[number] = True
    done, first = sum(kept), 0
    progress(done, len(study))
    left = (number for number in study.working_order() if not kept[number])
    for results in workers.finished(study, left, len(study) - done):
        journal.add(results)
        for number in results:
            kept[number] = True
        progress(done := done + len(results), len(study))
        yield from journal.results(first, first := kept.index(False, first))
    yield from journal.results(first, len(study))


def _rows(results: Iterable[Result], study: Study, take: Callable[[Row], object]) -> Iterator[Row]:
    failures, reason = 0, None
    for number, result in enumerate(results):
        failures, reason = failures + bool(result["error"]), reason or result["error"]
        take(row := study.values_at(number) | result)
        yield row
    if failures:
        warnings.warn(f"{failures:,} of {len(study):,} runs failed. The first: {reason}", InputWarning, stacklevel=4)
