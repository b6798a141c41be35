"""A study from its plan to its rows."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from physics.children import core_count
from physics.errors import InputError, InputWarning, as_number, as_switch, wrong_kind
from physics.files import PathLike, as_path, keep_apart, output_path
from physics.ground.records.record import Record
from physics.progress import Progress, watcher
from physics.storage import Loadable, by_key, load
from physics.study.batches import SUMMARY_KEYS, Result
from physics.study.cluster import Cluster
from physics.study.columns import SHAKING, ItemColumns, item_cells, item_columns, storey_cells, storey_columns
from physics.study.fingerprint import fingerprints
from physics.study.journal import Journal, journal_files, journal_for, open_journal
from physics.study.plan import Study, plan_study
from physics.study.processes import AsNeeded, Processes
from physics.study.table import write_rows
from physics.study.workers import ThisProcess, Workers

Row = dict[str, Any]
MOST_JOBS = 1024
_MOST_CAUTIONS = 5


def run_study(
    scenario: Loadable,
    vary: Mapping[str, Any] | None = None,
    *,
    records: Iterable[PathLike | Record] | PathLike | Record = (),
    together: bool = False,
    changes: Mapping[str, Any] | None = None,
    output: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[dict[str, Any]]:
    """Run a scenario for every combination of the values in `vary`, such as {"building.period": [0.5, 1.0]}.

    Returns a dict a run: the varied keys, the summary's keys, "items.NAME.FIELD" for each of the scenario's items,
    "shaking.FIELD", "storeys.N.FIELD" and "floors.N.FIELD", and "error", which is None unless that run failed.
    `records` are files to shake it with in turn. `changes` are made in every run, so they can scale or cut those.
    With `together`, the files that hold one earthquake's components are one record.
    With `output`, the rows are also written as CSV, and a study that was interrupted resumes.
    It runs in `jobs` processes, or on the dask.distributed `scheduler` at that address. By default a small study
    stays in this process, and a larger one takes a process a core.
    `progress` is called with the runs done and their total; an exception raised in it interrupts the study.
    """
    rows: list[Row] = []
    base, files, progress = load(scenario), _files_of(records), watcher(progress)
    changes = by_key("The changes", changes, '{"robot.friction": 0.3}')
    together = as_switch("together", together)
    if output is not None:
        check_outputs(output_path(output, (".csv",)), inputs=(base, files, changes))
    study = plan_study(base, _varied(vary), files, changes, together=together)
    carry_out(study, rows.append, output, jobs, scheduler, progress)
    return rows


def _varied(vary: Any) -> Mapping[str, Any] | list[tuple[str, Any]]:
    pairs = list(vary) if isinstance(vary, Iterable) and not isinstance(vary, Mapping) else []
    if pairs and all(isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[0], str) for pair in pairs):
        return pairs
    return by_key("What is varied", vary, '{"building.period": [0.5, 1.0]}')


def _files_of(records: object) -> list[str]:
    if isinstance(records, Iterable) and not isinstance(records, str | bytes):
        return [_file_of(record) for record in records]
    return [] if records is None else [_file_of(records)]


def _file_of(record: Any) -> str:
    if not isinstance(record, Record):
        as_path(record, "A record")
        return os.fsdecode(record)  # the table names it as the user did
    file = str(load(record).ground.file)
    for key in record.origin.keys() - {"file"}:
        raise InputError(f'{file} was read with its own {key}; give its path, and "ground.{key}" among the changes.')
    return file


def check_outputs(table: Path, *others: Path | None, inputs: object) -> None:
    """The table, its journal and whatever else a study writes must be apart from each other and from its inputs."""
    keep_apart([table, *journal_files(table), *filter(None, others)], inputs)


def carry_out(
    study: Study,
    take: Callable[[Row], object],
    output: PathLike | None,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> None:
    """Hands the rows to `take` in order, and holds none of them."""
    jobs = None if jobs is None else _job_count(jobs)
    if not isinstance(scheduler, str | None):
        raise wrong_kind("The scheduler", scheduler, "give its address, as in tcp://HOST:8786")
    if jobs is not None and scheduler is not None:
        raise InputError("A cluster has its own number of workers; give the jobs or the scheduler, not both.")
    table = None if output is None else output_path(output, (".csv",))
    if table:
        check_outputs(table, inputs=study)
    with (
        _workers(len(study), jobs, scheduler) as workers,
        open_journal(table and journal_for(table), fingerprints(study)) as journal,
    ):
        of_items = item_columns(study.example())
        rows = _rows(_in_order(journal, study, workers, progress), study, of_items, take)
        write_rows(
            table, [*study.axes, *SUMMARY_KEYS, *of_items, *SHAKING, *storey_columns(study.most_storeys), "error"], rows
        ) if table else list(rows)


def _job_count(given: object) -> int:
    if not ((jobs := as_number("The number of jobs", given)).is_integer() and 1 <= jobs <= MOST_JOBS):
        raise InputError(f"{given} jobs are out of range; give from 1 to {MOST_JOBS}.")
    return int(jobs)


def _workers(runs: int, jobs: int | None, scheduler: str | None) -> Workers:
    if scheduler is not None:
        return Cluster(scheduler)
    if jobs is None:
        return AsNeeded(core_count())
    return ThisProcess() if jobs == 1 else Processes(min(jobs, runs))


def _in_order(journal: Journal, study: Study, workers: Workers, progress: Progress) -> Iterator[Result]:
    """Each result as soon as all before it are there, so that the table grows while the workers work."""
    kept = bytearray(len(study) + 1)
    for number in journal.numbers():
        kept[number] = True
    whole, first = sum(kept), 0
    progress(done := whole + len(journal.begun), len(study))
    left = (number for number in study.working_order() if not kept[number])
    planned = replace(study, begun=journal.begun) if journal.begun else study
    for results in workers.finished(planned, left, len(study) - whole):
        journal.add(results)
        for number in results:
            kept[number] = True
        progress(done := done + len(results.keys() - journal.begun), len(study))
        yield from journal.results(first, first := kept.index(False, first))
    yield from journal.results(first, len(study))


def _rows(results: Iterable[Result], study: Study, items: ItemColumns, take: Callable[[Row], object]) -> Iterator[Row]:
    failures, reason = 0, None
    cautioned, firsts = Counter[str](), dict[str, str]()
    for number, result in enumerate(results):
        values, error, cautions = study.values_at(number), result.pop("error"), result.pop("cautions")
        failures, reason = failures + bool(error), reason or error
        for kind, caution in {_without_numbers(own): own for own in cautions}.items():
            cautioned[kind] += 1
            firsts.setdefault(kind, f"The first, row {number + 1}: {caution}")
        cells = item_cells(items, result["items"]) | storey_cells(study.most_storeys, result)
        take(row := values | result | cells | {"error": error})
        yield row
    for kind, count in cautioned.most_common(_MOST_CAUTIONS):
        warnings.warn(f"{count:,} of {len(study):,} runs are doubtful. {firsts[kind]}", InputWarning, stacklevel=4)
    if failures:
        warnings.warn(f"{failures:,} of {len(study):,} runs failed. The first: {reason}", InputWarning, stacklevel=4)


def _without_numbers(caution: str) -> str:
    return re.sub(r"[\d.,]+", "", caution)
