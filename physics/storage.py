"""Scenarios by name and in files."""

import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import tomli_w

from physics.building.table import STOREY_KEYS
from physics.errors import InputError, InputWarning, suggestion, wrong_kind
from physics.files import PathLike, as_path, output_path, read_toml, replacing
from physics.ground.records import catalogue
from physics.ground.records.reading import read_quietly
from physics.ground.records.record import Record
from physics.keys import PATH_KEYS, PLAN_KEY, TABLE_KEY
from physics.parameters import flatten, nest
from physics.scenario import Scenario, changed, ignored, names_a_plan, values_of


class Run(Protocol):
    @property
    def scenario(self) -> Scenario: ...


Loadable = PathLike | Scenario | Record | Mapping[str, Any] | Run
FORMAT = 1
DEFAULT_PRESET = "resonant"
_PRESET_FOLDER = Path(__file__).with_name("presets")


def preset_files() -> dict[str, Path]:
    """By name, in teaching order: each file's name opens with its rank."""
    return {path.stem.partition("-")[2]: path for path in sorted(_PRESET_FOLDER.glob("*.toml"))}


def load(source: Loadable = DEFAULT_PRESET, changes: Mapping[str, Any] | None = None) -> Scenario:
    """A scenario, with `changes` such as {"robot.friction": 0.3}.

    `source` is a preset's name, a TOML file, a record or its file, a dict of keys, a scenario, or a run for its own.
    """
    scenario, changes = _scenario_of(source), by_key("The changes", changes, '{"robot.friction": 0.3}')
    scenario = changed(scenario, changes) if changes else scenario
    # A preset's values, or a finished scenario's, are not this caller's doing.
    spelt_out = isinstance(source, Mapping) or (isinstance(source, str | os.PathLike) and _is_toml(source))
    for sentence in ignored(scenario, None if spelt_out else flatten(changes)):
        warnings.warn(sentence, InputWarning, stacklevel=2)
    return scenario


def load_from(source: str, folder: Path, also: Iterable[str] = ()) -> Scenario:
    """As a file in that folder names it. The caller's own names are `also` suggested for a misspelt one."""
    if source.lower() in preset_files() or source.lower().startswith(catalogue.PREFIX):
        return load(source)
    path = folder / as_path(source, "The scenario")
    if not (path.suffix or os.path.exists(path)):  # noqa: PTH110 - never raises
        raise InputError(f"There is no scenario {source}; {suggestion(source, [*also, *preset_files()])}")
    return load(path)


def _is_toml(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".toml"


def by_key(name: str, given: Mapping[str, Any] | None, example: str) -> Mapping[str, Any]:
    """What a caller passed as a mapping from a scenario's keys."""
    if isinstance(given, Mapping):
        return given
    if given is None or (isinstance(given, list | tuple | str) and not given):
        return {}
    raise wrong_kind(name, given, f"give a dict such as {example}")


def _scenario_of(source: object) -> Scenario:
    if isinstance(source, Scenario):
        return source
    if isinstance(source, Record):
        return _shaken_by(source)
    if isinstance(source, Mapping):
        return changed(Scenario(), source)
    if isinstance(source, str | bytes | os.PathLike):
        return _opened(os.fsdecode(source))
    if isinstance(carried := getattr(source, "scenario", None), Scenario):  # a run's
        return carried
    raise wrong_kind("The scenario", source, "give a preset's name, a file's path, a Record or a Scenario")


def _shaken_by(record: Record) -> Scenario:
    """A scenario names its record's file, so that it can be saved and sent. That file must still hold the record."""
    if record.origin:
        how = {key: value for key, value in record.origin.items() if key != "file"}
        if _samples(read_quietly(record.origin["file"], **how)) == _samples(record):
            return changed(Scenario(), {"ground": record.origin})
    raise InputError(
        f'The record "{record.title}" is not as any file holds it, and a scenario names a file; '
        "write its times and accelerations to a CSV file, and load that."
    )


def _samples(record: Record) -> list[object]:
    return [(own.name, own.dt, own.vertical, np.asarray(own.acceleration).tobytes()) for own in record.channels]


def _opened(name: str) -> Scenario:
    path = preset_files().get(name.lower(), Path(os.path.expanduser(name)))  # noqa: PTH111 - never raises
    if path.suffix.lower() == ".toml":
        tables = read_toml(path, FORMAT)
        if isinstance(tables.get("rooms"), list):
            raise InputError(f"{path.name} is a floor plan, not a scenario; name it in a scenario's building.rooms.")
        if "shot" in tables:
            raise InputError(f"{path.name} is a story, not a scenario; film it with `quakerescue story`.")
        if "question" in tables:
            raise InputError(f"{path.name} is a lesson, not a scenario; drop it on the window, or make a page of it.")
        return changed(Scenario(), tables, path.parent)
    if os.path.exists(path) or catalogue.entry_for(name):  # noqa: PTH110
        return changed(Scenario(), {"ground.file": name})
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"The file {name} does not exist; check its name and folder.")
    known = [*preset_files(), *(catalogue.PREFIX + entry for entry in catalogue.entries())]
    if name.lower() in catalogue.entries():
        name = catalogue.PREFIX + name
    raise InputError(f"There is no preset or file {path}; {suggestion(name, known)}")


def save(scenario: Loadable, path: PathLike) -> None:
    """Write a TOML file that `load` reads back. Records and plans are named relative to it."""
    scenario = load(scenario)
    target = output_path(path, (".toml",), inputs=scenario)
    with replacing(target) as temporary:
        temporary.write_text(tomli_w.dumps({"format": FORMAT} | tables_of(scenario, target.parent)), encoding="utf-8")


def tables_of(scenario: Scenario, folder: Path | None) -> dict[str, Any]:
    """As a file in that folder holds it."""
    values = values_of(scenario)
    if folder and TABLE_KEY in values:  # a saved scenario follows its table; any other stands by itself
        values = {key: own for key, own in values.items() if key not in STOREY_KEYS}
    elif TABLE_KEY in values:
        del values[TABLE_KEY]
    for key in (*PATH_KEYS, *([PLAN_KEY] if names_a_plan(values[PLAN_KEY]) else [])):
        if folder and key in values and not catalogue.entry_for(values[key]):
            with suppress(ValueError):  # on another drive, the path stays absolute
                values[key] = Path(os.path.relpath(values[key], folder.resolve())).as_posix()
    return nest(values)
