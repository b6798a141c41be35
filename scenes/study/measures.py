"""The numbers of a run that a study can plot."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from physics.errors import InputError, suggestion
from physics.run.summary import Summary
from physics.scenario import Scenario
from scenes.subjects.table import subject_of

OF_THE_BUILDING = ("peak_roof_drift_m", "peak_floor_acceleration_g")
MEASURES = tuple(field.name for field in fields(Summary) if field.type in (float, float | None, int | None))
_TABLES = ("robot_figures", "energy_j")


def measure_named(name: str) -> str:
    word = name.strip().lower()
    if word not in MEASURES and not word.startswith(tuple(f"{table}." for table in _TABLES)):
        raise InputError(f"The summary has no single number {name}; {suggestion(word, MEASURES)}")
    return word


def measures_in(result: Mapping[str, Any]) -> dict[str, float]:
    """Those that this run has."""
    nested = {f"{table}.{name}": value for table in _TABLES for name, value in (result[table] or {}).items()}
    return {name: result[name] for name in MEASURES if result[name] is not None} | nested


def usual_measure(scenario: Scenario) -> str:
    return subject_of(scenario).measure(scenario)
