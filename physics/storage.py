"""Scenarios by name and in files."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from physics.errors import InputError, suggestion
from physics.files import PathLike, output_path, read_toml, replacing
from physics.ground.records import catalogue
from physics.ground.records.record import Record
from physics.parameters import nest
from physics.scenario import FILE_KEYS, Scenario, changed, values_of

Loadable = PathLike | Scenario | Record
FORMAT = 1
DEFAULT_PRESET = "resonant"
_PRESET_FOLDER = Path(__file__).with_name("presets")


def preset_files() -> dict[str, Path]:
    """By name, in teaching order: each file's name opens with its rank."""
    return {path.stem.partition("-")[2]: path for path in sorted(_PRESET_FOLDER.glob("*.toml"))}


def load(source: Loadable = DEFAULT_PRESET, changes: Mapping[str, Any] | None = None) -> Scenario:
    """A preset by name, a TOML file, a record file or a scenario, with `changes` such as {"robot.friction": 0.3}."""
    scenario = source if isinstance(source, Scenario) else _opened(os.fspath(source))  # type: ignore[arg-type]
    return changed(scenario, changes) if changes else scenario


def _opened(name: str) -> Scenario:
    path = preset_files().get(name.lower(), Path(os.path.expanduser(name)))  # noqa: PTH111 - never raises
    if path.suffix.lower() == ".toml":
        return changed(Scenario(), read_toml(path, FORMAT), path.parent)
    if os.path.exists(path) or catalogue.entry_for(name):  # noqa: PTH110
        return changed(Scenario(), {"ground.file": name})
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"The file {name} does not exist; check its name and folder.")
    known = [*preset_files(), *(catalogue.PREFIX + entry for entry in catalogue.entries())]
    if name.lower() in catalogue.entries():
        name = catalogue.PREFIX + name
    raise InputError(f"There is no preset or file {path}; {suggestion(name, known)}")


def save(scenario: Scenario, path: PathLike) -> None:
    """Write a TOML file that `load` reads back. Records are named relative to it."""
    target = output_path(path, (".toml",))
    values = values_of(scenario)
    for key in FILE_KEYS:
        if key in values and not catalogue.entry_for(values[key]):
            with suppress(ValueError):  # on another drive, the path stays absolute
                values[key] = Path(os.path.relpath(values[key], target.parent.resolve())).as_posix()
    with replacing(target) as temporary:
        temporary.write_text(tomli_w.dumps({"format": FORMAT} | nest(values)), encoding="utf-8")
