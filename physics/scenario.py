"""A scenario: everything that decides a run, as one immutable value."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from physics.building.parameters import Building, Isolator, TunedMass
from physics.errors import InputError
from physics.ground.parameters import SYNTHETIC_DURATION, Ground
from physics.ground.records.catalogue import PREFIX
from physics.ground.soil import Soil
from physics.parameters import Declaration, Parameter, Table, declarations, flatten, validated
from physics.rescue.parameters import Mission
from physics.robots.kinds import KINDS, robot_from
from physics.robots.robot import Robot
from physics.robots.rover.parameters import Rover
from physics.rubble.parameters import Rubble

FILE_KEYS = ("ground.file", "ground.file_y", "ground.file_z")
_NOT_FOR_A_RECORD = ("title", "description", "duration", "ground.pga")
_OF_ONE_RECORD = (*FILE_KEYS, *(f"ground.{key}" for key in ("channels", "sheet", "units", "dt", "start", "end")))
_OF_A_MISSION = {
    "robot.place": "floor",
    "robot.rocking": True,
    "robot.kinetic_friction": None,
    "robot.mast.length": 0,
    "robot.drive.speed": 0,
}
MOST_BESIDE = 15

AnyRobot = Annotated[SerializeAsAny[Robot], BeforeValidator(robot_from)]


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
    robot: AnyRobot = Field(default_factory=Rover)
    rubble: Rubble = Field(default_factory=Rubble)
    mission: Mission = Field(default_factory=Mission)
    beside: tuple[AnyRobot, ...] = ()  # more robots, each run by itself on the same floor
    view: dict[str, Any] = Field(default_factory=dict)  # carried along for `scenes`

    @model_validator(mode="after")
    def _robot_has_a_floor(self) -> Self:
        if robot_floor(self) > self.building.storeys:
            raise InputError(
                f"robot.floor = {self.robot.floor} does not exist; choose 0 (the ground) to {self.building.storeys}."
            )
        return self

    @model_validator(mode="after")
    def _rubble_suits_the_robot(self) -> Self:
        if self.robot.on_slope and self.rubble.kind != "slab":
            raise InputError(
                f"robot.place = slope needs one slab, not a {self.rubble.kind}; set rubble.kind = slab, or "
                "mission.survivor to drive over it."
            )
        for key, value in mission_needs(self).items():
            raise InputError(f"A rescue cannot run with this {key}; set it to {str(value).lower()}.")
        return self

    @model_validator(mode="after")
    def _line_up_has_a_floor(self) -> Self:
        if len(self.beside) > MOST_BESIDE:
            raise InputError(f"{len(self.beside)} robots beside one are past the limit of {MOST_BESIDE}; take fewer.")
        if self.beside and (self.mission.survivor != "none" or any(r.on_slope for r in (self.robot, *self.beside))):
            raise InputError("A line-up stands on a floor; leave out the robot that is on the slope or on a rescue.")
        return self


def parameters_of(kind: str) -> dict[str, Declaration]:
    """Every key of a scenario whose robot is of that kind."""
    own = declarations(KINDS[kind][0], "robot.")
    others = (declared for declared in declarations(Scenario) if not declared.key.startswith("robot."))
    return {declared.key: declared for declared in (*others, *own)}


def mission_needs(scenario: Scenario) -> dict[str, Any]:
    """The changes without which a rescue would quietly ignore part of the scenario."""
    if scenario.mission.survivor == "none":
        return {}
    if scenario.robot.kind != "rover":
        return {"robot.kind": "rover"}
    values = values_of(scenario)
    needs = {key: value for key, value in _OF_A_MISSION.items() if values.get(key) != value}
    if scenario.rubble.kind == "column" and scenario.rubble.column.setting != "open":
        needs["rubble.column.setting"] = "open"
    return needs | ({"rubble.kind": "pile"} if scenario.rubble.kind == "slab" else {})


def robot_floor(scenario: Scenario) -> int:
    """The rubble lies on the ground, which is floor 0."""
    if scenario.robot.on_slope or scenario.mission.survivor != "none":
        return 0
    return scenario.building.storeys if scenario.robot.floor is None else scenario.robot.floor


def values_of(scenario: Scenario) -> dict[str, Any]:
    """Every value that is set, by its dotted key."""
    return flatten(scenario.model_dump(exclude_none=True, exclude=set() if scenario.beside else {"beside"}))


def changed(scenario: Scenario, changes: Mapping[str, Any], folder: Path = Path()) -> Scenario:
    """`scenario` with other values, by dotted key or nested. Paths among them are relative to `folder`."""
    new = flatten(changes)
    for key in FILE_KEYS:
        if new.get(key) is not None:
            new[key] = _located(str(new[key]), folder)
    # Tables that stay as they are need no second validation.
    touched = {key.partition(".")[0] for key in new}
    old = {name: table for name, table in scenario if name not in touched}
    old |= flatten(scenario.model_dump(include=touched, exclude_none=True))
    if new.get("ground.file"):
        old = {key: value for key, value in old.items() if key not in _OF_ONE_RECORD} | {"ground.kind": "record"}
    kind = str(new.get("ground.kind", old.get("ground.kind", scenario.ground.kind))).strip().lower()
    if kind == "record" and (new.get("ground.file") or scenario.ground.kind != "record"):
        # A preset's values must never rescale, cut or misname a record.
        old = {key: value for key, value in old.items() if key not in _NOT_FOR_A_RECORD}
    if str(new.get("robot.kind", scenario.robot.kind)).strip().lower() != scenario.robot.kind:
        old = {key: value for key, value in old.items() if not key.startswith("robot.") or key == "robot.floor"}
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
