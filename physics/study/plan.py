"""A study as a value: a grid of runs, each of which has a number. What can be refused is refused here."""

import hashlib
import itertools
import json
import math
import os
import random
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import metadata
from typing import Any

from physics.errors import InputError, InputWarning
from physics.files import PathLike
from physics.ground.recorded import Records, records_of
from physics.parameters import flatten, has_effect, value_of
from physics.scenario import FILE_KEYS, Scenario, changed
from physics.study.values import values_from

MOST_RUNS = 1_000_000
RECORD = FILE_KEYS[0]
_CHOOSE_THE_RECORDS = (*FILE_KEYS, "ground.kind", "ground.units", "ground.dt")
_MOST_TRIALS = 400  # runs in which one value is tried, before it counts as wrong in all


@dataclass(frozen=True)
class Study:
    scenario: Scenario
    axes: Mapping[str, tuple[Any, ...]]  # each varied key's values
    changes: Mapping[str, Any] = field(default_factory=dict)  # made in every run, together with the varied ones

    def __len__(self) -> int:
        return math.prod(map(len, self.axes.values()))

    @cached_property
    def strides(self) -> dict[str, int]:
        """The last key changes fastest. Records change slowest."""
        keys = sorted(self.axes, key=lambda key: key not in FILE_KEYS)
        return {key: math.prod(len(self.axes[later]) for later in keys[place + 1 :]) for place, key in enumerate(keys)}

    def place_of(self, number: int, key: str) -> int:
        return number // self.strides[key] % len(self.axes[key])

    def working_order(self) -> Iterator[int]:
        """The ground changes slowest and the robot fastest, so that neighbours share their first stages."""
        ranks = {"ground": 1, "duration": 1, "robot": 3, "rubble": 3, "mission": 3}
        keys = sorted(self.axes, key=lambda key: key not in FILE_KEYS and ranks.get(key.partition(".")[0], 2))
        steps = (range(0, len(self.axes[key]) * self.strides[key], self.strides[key]) for key in keys)
        return map(sum, itertools.product(*steps))

    def values_at(self, number: int) -> dict[str, Any]:
        return {key: values[self.place_of(number, key)] for key, values in self.axes.items()}

    def changes_at(self, number: int) -> dict[str, Any]:
        return {**self.changes, **self.values_at(number)}

    def scenario_at(self, number: int) -> Scenario:
        return changed(self.scenario, self.changes_at(number))

    def example(self) -> Scenario:
        """One of its runs."""
        return _some_run(self, next(iter(self.axes)), 0)

    @cached_property
    def records(self) -> dict[tuple[Any, ...], Records]:
        """By the values that choose them. Each is read once, so a file that changes meanwhile changes no row."""
        fixed = {key: value for key, value in self.changes.items() if key in _CHOOSE_THE_RECORDS}
        keys = [key for key in _CHOOSE_THE_RECORDS if key in self.axes]
        return {
            values: records_of(changed(self.scenario, fixed | dict(zip(keys, values, strict=True))).ground)
            for values in itertools.product(*(self.axes[key] for key in keys))
        }

    def records_at(self, number: int) -> Records:
        return self.records[
            tuple(self.axes[key][self.place_of(number, key)] for key in _CHOOSE_THE_RECORDS if key in self.axes)
        ]

    @cached_property
    def fingerprint(self) -> str:
        """Of everything that decides a row, the records' samples included."""
        plan = [metadata.version("quakerescue"), self.scenario.model_dump(exclude={"view"}), self.axes, self.changes]
        digest = hashlib.sha256(json.dumps(plan, default=str).encode())
        for records in self.records.values():
            for channel in (channel for record in records.values() for channel in record.channels):
                digest.update(repr((channel.name, channel.dt, channel.vertical)).encode())
                digest.update(channel.acceleration.tobytes())
        return digest.hexdigest()


def plan_study(
    scenario: Scenario,
    vary: Mapping[str, Any] | Iterable[tuple[str, Any]],
    records: Iterable[PathLike] | PathLike = (),
    changes: Mapping[str, Any] | None = None,
) -> Study:
    """Each value as its key takes it. A value that only some runs can take stays, and the other runs fail."""
    files = [os.fspath(file) for file in ([records] if isinstance(records, str | os.PathLike) else records)]
    axes: dict[str, tuple[Any, ...]] = {}
    for name, given in [
        *(flatten(vary).items() if isinstance(vary, Mapping) else vary),
        *[(RECORD, files)] * bool(files),
    ]:
        key = name.strip().lower()
        if key in axes:
            raise InputError(f"{key} is varied twice; give all its values at once.")
        if key.partition(".")[0] in ("view", "beside"):
            raise InputError(f"{key} changes no number of the summary; vary another key.")
        axes[key] = values_from(key, given)
    if not axes:
        raise InputError("A study needs something to vary; add one such as --vary building.period=0.2:2:10.")
    if (runs := math.prod(map(len, axes.values()))) > MOST_RUNS:
        raise InputError(f"The study has {runs:,} runs, past the limit of {MOST_RUNS:,}; give fewer values.")
    typed = Study(scenario, axes, flatten(changes or {}))
    study = replace(typed, axes={key: _accepted(typed, key) for key in axes})
    for caution in dict.fromkeys(_cautions(study)):
        warnings.warn(caution, InputWarning, stacklevel=3)
    return study


def _accepted(study: Study, key: str) -> tuple[Any, ...]:
    values: dict[Any, None] = {}
    for place, given in enumerate(study.axes[key]):
        value = value_of(_some_run(study, key, place), key)
        if key in FILE_KEYS:
            value = value and str(given)  # the table names a record as the user did
        if value in values:
            raise InputError(f"{key} has the value {given} twice; give each once, and write decimal points.")
        values[value] = None
    return tuple(values)


def _trials(study: Study) -> Iterator[int]:
    yield from (0, len(study) - 1)
    yield from random.Random(0).sample(range(len(study)), min(len(study), _MOST_TRIALS))


def _some_run(study: Study, key: str, place: int) -> Scenario:
    """With that value of the key, and any of the others."""
    for number in _trials(study):
        try:
            return study.scenario_at(number + (place - study.place_of(number, key)) * study.strides[key])
        except InputError as error:
            refusal = error
    raise refusal


def _cautions(study: Study) -> Iterator[str]:
    for records in study.records.values():
        yield from (caution for record in records.values() for caution in record.cautions)
    idle = {key for key, values in study.axes.items() if len(values) > 1}
    for number in _trials(study):
        try:
            scenario = study.scenario_at(number)
        except InputError:
            continue
        if not (idle := {key for key in idle if not has_effect(scenario, key)}):
            return
    yield from (f"{key} has no effect in this scenario, so its values give equal rows." for key in sorted(idle))
