"""What a worker is given, and what it does. A batch holds all that its runs need, so a worker reads no file."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib import metadata
from time import monotonic
from typing import Any

from physics.errors import sentence_for
from physics.ground.recorded import Records
from physics.ground.shaking import shake
from physics.scenario import Scenario, changed
from physics.simulation import simulate_at
from physics.site import site_plan, site_under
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


def _pass_on_an_interrupt(error: BaseException | None) -> None:
    """Ctrl-C during an import, or in a call from C, can come out as the cause of another error."""
    while isinstance(error, Exception):
        error = error.__cause__
    if isinstance(error, KeyboardInterrupt):
        raise error from None


def run_batch(batch: Batch) -> list[Result]:
    """The results of its first runs: at least one, and as many more as there is time for."""
    if batch.version != _version():
        raise RuntimeError(f"a worker has quakerescue {_version()}, not {batch.version}")
    results, deadline = [], monotonic() + _LONGEST
    latest: dict[str, tuple[Hashable, Any]] = {}

    def shared(stage: str, plan: Hashable, make: Callable[..., Any], *arguments: Any) -> Any:
        if stage not in latest or latest[stage][0] != plan:
            latest[stage] = plan, make(*arguments)
        return latest[stage][1]

    for changes, records in batch.runs:
        try:
            scenario = changed(batch.scenario, changes)
            shaking = (scenario.ground, scenario.duration)
            rock = shared("rock", shaking, shake, *shaking, records)
            site = shared("site", (shaking, site_plan(scenario)), site_under, rock, scenario)
            results.append(vars(simulate_at(site, scenario).summary) | {"error": None})
        except Exception as error:  # whatever one run does, the others go on
            _pass_on_an_interrupt(error)
            results.append(failure(sentence_for(error) or type(error).__name__))
        if monotonic() > deadline:
            break
    return results
