"""What a worker is given, and what it does. A batch holds all that its runs need, so a worker reads no file."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib import metadata
from time import monotonic
from typing import Any

from physics.errors import sentence_for
from physics.ground.recorded import Records
from physics.ground.shaking import shake
from physics.scenario import Scenario, changed
from physics.simulation import simulate_on
from physics.study.plan import Study
from physics.summary import Summary

Result = dict[str, Any]
FAILED = "failed"
RESULT_KEYS = (*(field.name for field in fields(Summary)), "error")
_LONGEST = 0.25  # s, after which a worker hands in what it has


@dataclass(frozen=True)
class Batch:
    version: str
    scenario: Scenario
    runs: list[tuple[dict[str, Any], Records]]  # each one's changes and records


@cache
def _version() -> str:
    return metadata.version("quakerescue")


def batch_of(study: Study, numbers: Sequence[int]) -> Batch:
    return Batch(_version(), study.scenario, [(study.changes_at(n), study.records_at(n)) for n in numbers])


def failure(reason: str) -> Result:
    return dict.fromkeys(RESULT_KEYS) | {"outcome": FAILED, "error": reason}


def run_batch(batch: Batch) -> list[Result]:
    """The results of its first runs: at least one, and as many more as there is time for."""
    if batch.version != _version():
        raise RuntimeError(f"a worker has quakerescue {_version()}, not {batch.version}")
    results, deadline = [], monotonic() + _LONGEST
    shaken_by, rock = None, None
    for changes, records in batch.runs:
        try:
            scenario = changed(batch.scenario, changes)
            if rock is None or shaken_by != (scenario.ground, scenario.duration):
                rock = shake(scenario.ground, scenario.duration, records)
                shaken_by = (scenario.ground, scenario.duration)
            results.append(vars(simulate_on(rock, scenario).summary) | {"error": None})
        except Exception as error:  # whatever one run does, the others go on
            results.append(failure(sentence_for(error) or type(error).__name__))
        if monotonic() > deadline:
            break
    return results
