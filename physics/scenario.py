"""A scenario: everything that decides a run, as one immutable value."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from physics.building.parameters import Building, Isolator, TunedMass
from physics.errors import InputError
from physics.ground.parameters import SYNTHETIC_DURATION, Ground
from physics.ground.records.catalogue import PREFIX
from physics.ground.soil import Soil
from physics.parameters import Parameter, Table, flatten, validated
from physics.robots.rover import Rover
from physics.rubble.climbing import Rubble

FILE_KEYS = ("ground.file", "ground.file_y", "ground.file_z")
_NOT_FOR_A_RECORD = ("title", "description", "duration", "ground.pga")
_OF_ONE_RECORD = (*FILE_KEYS, "ground.units", "ground.dt", "ground.start", "ground.end")


class Scenario(Table):
    """The parameters of a run, in tables such as `scenario.building.damping`. Get one from `physics.load`."""

    title: Annotated[str | None, Parameter("Title", "Shown in the window and in films.", unset="the motion's name")] = (
        None
    )
    description: Annotated[str | None, Parameter("Description", "A line on what the scenario shows.")] = None
    duration: Annotated[
        float | None,
        Parameter(
            "Duration",
            "The length of the run.",
            "s",
            valid=(0.01, 3600),
            slider=(2, 120),
            step=0.5,
            unset=f"{SYNTHETIC_DURATION:g} s, or the whole record",
            advanced=True,
        ),
    ] = None
    ground: Ground = Field(default_factory=Ground)
    soil: Soil = Field(default_factory=Soil)
    isolator: Isolator = Field(default_factory=Isolator)
    building: Building = Field(default_factory=Building)
    tuned_mass: TunedMass = Field(default_factory=TunedMass)
    robot: Rover = Field(default_factory=Rover)
    rubble: Rubble = Field(default_factory=Rubble)
    view: dict[str, Any] = Field(default_factory=dict)  # carried along for `scenes`

    @model_validator(mode="after")
    def _robot_has_a_floor(self) -> Self:
        if robot_floor(self) > self.building.storeys:
            raise InputError(
                f"robot.floor = {self.robot.floor} does not exist; choose 0 (the ground) to {self.building.storeys}."
            )
        return self


def robot_floor(scenario: Scenario) -> int:
    """The rubble lies on the ground, which is floor 0."""
    if scenario.robot.place == "slope":
        return 0
    return scenario.building.storeys if scenario.robot.floor is None else scenario.robot.floor


def values_of(scenario: Scenario) -> dict[str, Any]:
    """Every value that is set, by its dotted key."""
    return flatten(scenario.model_dump(exclude_none=True))


def changed(scenario: Scenario, changes: Mapping[str, Any], folder: Path = Path()) -> Scenario:
    """`scenario` with other values, by dotted key or nested. Paths among them are relative to `folder`."""
    new = flatten(changes)
    for key in FILE_KEYS:
        if new.get(key) is not None:
            new[key] = _located(str(new[key]), folder)
    old = values_of(scenario)
    if new.get("ground.file"):
        old = {key: value for key, value in old.items() if key not in _OF_ONE_RECORD} | {"ground.kind": "record"}
    kind = str(new.get("ground.kind", old["ground.kind"])).strip().lower()
    if kind == "record" and (new.get("ground.file") or scenario.ground.kind != "record"):
        # A preset's values must never rescale, cut or misname a record.
        old = {key: value for key, value in old.items() if key not in _NOT_FOR_A_RECORD}
    if new.get("building.stiffnesses"):
        old.pop("building.period", None)
    if new.get("building.strength"):
        old.pop("building.strengths", None)
    return validated(Scenario, old | new)


def _located(reference: str, folder: Path) -> str | None:
    if reference.strip().lower() in ("", "none"):
        return None
    if reference.lower().startswith(PREFIX):
        return reference
    if "\0" in reference:
        raise InputError("A record's path holds a null character; write its backslashes as forward slashes.")
    return str((folder / Path(reference).expanduser()).resolve())
