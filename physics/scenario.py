"""A scenario: everything that decides a run, as one immutable value."""

import warnings
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from physics.building.parameters import Building, Isolator
from physics.building.structure import Attachment
from physics.building.table import STOREY_KEYS, read_storeys
from physics.building.tuned_mass import TunedMass
from physics.conflicts import Conflict, conflicts_in
from physics.control.parameters import Mission
from physics.errors import InputError, InputWarning, listing
from physics.ground.parameters import BY_HAND, INTENSITIES, SYNTHETIC_DURATION, Ground
from physics.ground.records.catalogue import PREFIX
from physics.ground.soil import Soil
from physics.interior.items import items_from, with_item_keys
from physics.interior.parameters import Contents, Item
from physics.keys import (
    FILE_KEYS,
    FLOOR_MOTION_KEYS,
    FLOORS_KEY,
    PATH_KEYS,
    PLAN_KEY,
    ROBOT_KEY,
    TABLE_KEY,
    TERRAIN_KEY,
)
from physics.parameters import Declaration, Parameter, Table, declarations, flatten, has_effect, validated, value_of
from physics.plant.fan import Fan
from physics.plant.generator import Generator
from physics.plant.machine_tool import MachineTool
from physics.plant.tank import Tank
from physics.plant.unit import Machine, Unit
from physics.robots.kinds import TABLES, robot_from
from physics.robots.robot import Ability, NoRobot, Robot
from physics.robots.rover.parameters import Rover
from physics.rubble.parameters import Rubble

INTENSITY_KEYS = tuple(f"ground.{key}" for key in INTENSITIES)
_NOT_FOR_A_RECORD = ("title", "description", "duration", *INTENSITY_KEYS)
_NOT_FOR_A_HAND = ("title", "description", *INTENSITY_KEYS)
_OF_ONE_RECORD = (*FILE_KEYS, *(f"ground.{key}" for key in ("channels", "sheet", "units", "dt", "start", "end")))
_OF_ANY_ROBOT = ("robot.floor", "robot.x", "robot.y")

AnyRobot = Annotated[SerializeAsAny[Robot], BeforeValidator(robot_from)]


def _of_an_item(kind: str) -> Parameter:
    return Parameter(kind, "", within=lambda scenario: any(item.kind == kind for item in scenario.items))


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
    tank: Tank = Field(default_factory=Tank)
    generator: Annotated[Generator, _of_an_item(Generator.name)] = Field(default_factory=Generator)
    fan: Annotated[Fan, _of_an_item(Fan.name)] = Field(default_factory=Fan)
    machine_tool: Annotated[MachineTool, _of_an_item(MachineTool.name)] = Field(default_factory=MachineTool)
    contents: Contents = Field(default_factory=Contents)
    items: Annotated[tuple[Item, ...], BeforeValidator(items_from)] = ()
    robot: AnyRobot = Field(default_factory=Rover)
    rubble: Rubble = Field(default_factory=Rubble)
    mission: Mission = Field(default_factory=Mission)
    beside: tuple[AnyRobot, ...] = ()  # more robots, each run by itself on the same floor
    view: dict[str, Any] = Field(default_factory=dict)  # carried along for `scenes`

    @property
    def robots(self) -> tuple[Robot, ...]:
        return tuple(robot for robot in (self.robot, *self.beside) if not isinstance(robot, NoRobot))

    @property
    def machines(self) -> list[tuple[Item, Machine]]:
        tables = (self.generator, self.fan, self.machine_tool)
        return [(item, own) for item in self.items for own in tables if item.kind == own.name]

    @property
    def attached_machines(self) -> tuple[Attachment, ...]:
        return tuple(own for item, machine in self.machines for own in machine.attachments(self.floor_of(item)))

    @property
    def plant(self) -> dict[str, Unit]:
        """By the name of each one's body."""
        machines: dict[str, Unit] = {item.name: own for item, own in self.machines}
        return machines | ({Tank.name: self.tank} if self.tank.is_fitted else {})

    @property
    def is_driven(self) -> bool:
        """Whether its robot is in the contact engine throughout, and takes actions."""
        return self.mission.is_on or self.mission.actions is not None or self.robot.kind == "file"

    @property
    def has_slope(self) -> bool:
        """The fallen slab is there for a robot that can be measured against it."""
        return (
            self.rubble.kind == "slab"
            and not self.is_driven
            and Ability.CLIMB in self.robot.abilities
            and (self.robot.on_slope or not self.building.has_rooms)
        )

    @property
    def furnished_floors(self) -> tuple[int, ...]:
        return self.contents.furnished_floors(self.building.storeys) if self.building.has_rooms else ()

    def floor_of(self, item: Item) -> int:
        return max(self.furnished_floors, default=self.building.storeys) if item.floor is None else item.floor

    @property
    def robot_floor(self) -> int:
        """The rubble lies on the ground, which is floor 0."""
        if self.robot.on_slope or self.mission.is_on:
            return 0
        return self.building.storeys if self.robot.floor is None else self.robot.floor

    @property
    def robot_is_indoors(self) -> bool:
        """Between walls."""
        outside = self.robot.on_slope or self.mission.is_on or not self.robots
        return self.building.has_rooms and not outside and self.robot_floor < self.building.storeys

    @property
    def robot_has_company(self) -> bool:
        return self.robot_is_indoors or any(self.floor_of(item) == self.robot_floor for item in self.items)

    @model_validator(mode="after")
    def _free_of_conflicts(self) -> Self:
        for conflict in conflicts_in(self):
            raise conflict
        return self


def reconciled(scenario: Scenario, changes: Mapping[str, Any], cures: Mapping[str, Any] | None = None) -> Scenario:
    """As `changed`, but whatever conflicts with the new values gives way, where it can."""
    cures = cures or {}
    try:
        return changed(scenario, {**cures, **changes})
    except Conflict as conflict:
        for cure in conflict.cures:
            if not cure.keys() & {*changes, *cures}:
                return reconciled(scenario, changes, {**cures, **cure})
        raise


@cache
def parameters_of(kind: str) -> dict[str, Declaration]:
    """Every key of a scenario whose robot is of that kind."""
    own = declarations(TABLES[kind], "robot.")
    others = (declared for declared in declarations(Scenario) if not declared.key.startswith("robot."))
    return {declared.key: declared for declared in (*others, *own)}


def ignored(scenario: Scenario, keys: Collection[str] | None = None) -> Iterator[str]:
    """A sentence on those of `keys`, by default all, that have left their defaults and yet count for nothing."""
    if keys is not None and not keys:
        return
    idle = [
        key
        for key, declared in parameters_of(scenario.robot.kind).items()
        if (keys is None or key in keys)
        and value_of(scenario, key) != declared.default
        and not has_effect(scenario, key)
    ]
    if (keys is None or "beside" in keys) and any(
        own.floor not in (None, scenario.robot_floor) for own in scenario.beside
    ):
        idle.append("the floor of a robot beside the first")
    if idle:
        verb, them = ("has", "it") if len(idle) == 1 else ("have", "them")
        keys = listing(idle, "and")
        yield f"In this scenario {keys} {verb} no effect; leave {them} out, or switch on what uses {them}."


def survivor_floor(scenario: Scenario) -> int:
    return max(scenario.furnished_floors) if scenario.mission.floor is None else scenario.mission.floor


def files_of(scenario: Scenario) -> list[str]:
    """All that it names itself."""
    values = values_of(scenario)
    return [values[key] for key in PATH_KEYS if key in values] + [values[PLAN_KEY]] * names_a_plan(values[PLAN_KEY])


def values_of(scenario: Scenario) -> dict[str, Any]:
    """Every value that is set, by its dotted key."""
    return flatten(
        scenario.model_dump(
            exclude_none=True, exclude={key for key in ("beside", "items") if not getattr(scenario, key)}
        )
    )


def changed(scenario: Scenario, changes: Mapping[str, Any], folder: Path = Path()) -> Scenario:
    """`scenario` with other values, by dotted key or nested. Paths among them are relative to `folder`."""
    new = with_item_keys(scenario.items, flatten(changes))
    if names_a_plan(new.get(PLAN_KEY)):
        new[PLAN_KEY] = _located(str(new[PLAN_KEY]).strip(), folder)
    for key in PATH_KEYS:
        if new.get(key) is not None:
            new[key] = _located(str(new[key]), folder)
    new = _with_their_ground(scenario, _with_the_table(scenario, new))
    new = {key.replace(".file", ".kind"): "file" for key in (ROBOT_KEY, TERRAIN_KEY) if new.get(key)} | new
    # Tables that stay as they are need no second validation, and nor do defaults.
    touched = {key.partition(".")[0] for key in new}
    old = {name: table for name, table in scenario if name not in touched}
    old |= {"robot.kind": scenario.robot.kind} if "robot" in touched else {}
    old |= flatten(scenario.model_dump(include=touched, exclude_none=True, exclude_defaults=True))
    if new.get("ground.file"):
        old = {key: value for key, value in old.items() if key not in _OF_ONE_RECORD} | {"ground.kind": "record"}
    kind = str(new.get("ground.kind", old.get("ground.kind", scenario.ground.kind))).strip().lower()
    if kind == "record" and (new.get("ground.file") or scenario.ground.kind != "record"):
        # A preset's values must never rescale, cut or misname a record.
        old = {key: value for key, value in old.items() if key not in _NOT_FOR_A_RECORD}
    if kind in BY_HAND and kind != scenario.ground.kind:
        old = {key: value for key, value in old.items() if key not in _NOT_FOR_A_HAND}
    if any(_is_set(new.get(key)) for key in INTENSITY_KEYS):
        old = {key: value for key, value in old.items() if key not in INTENSITY_KEYS}
    if str(new.get("robot.kind", scenario.robot.kind)).strip().lower() != scenario.robot.kind:
        old = {key: value for key, value in old.items() if not key.startswith("robot.") or key in _OF_ANY_ROBOT}
    if new.get("building.stiffnesses"):
        old.pop("building.period", None)
    if new.get("building.strength"):
        old = {key: value for key, value in old.items() if not key.startswith("building.strengths")}
    return validated(Scenario, old | new)


def _with_the_table(scenario: Scenario, new: dict[str, Any]) -> dict[str, Any]:
    """A scenario holds its table's values, and names the table for as long as they are the table's."""
    if not new.get(TABLE_KEY):
        return (
            new | {TABLE_KEY: None}
            if scenario.building.table and new.keys() & {*STOREY_KEYS, "building.strength"}
            else new
        )
    values, cautions = read_storeys(Path(new[TABLE_KEY]))
    for caution in cautions:
        warnings.warn(caution, InputWarning, stacklevel=4)
    try:
        validated(Building, {key.removeprefix("building."): own for key, own in values.items()}, "building.")
    except InputError as error:
        raise InputError(f"From {Path(new[TABLE_KEY]).name}, {error}") from None
    return values | new | ({TABLE_KEY: None} if new.keys() & values.keys() else {})


def _with_their_ground(scenario: Scenario, new: dict[str, Any]) -> dict[str, Any]:
    """Floor motions bring their own, unless a record is named with them. They leave with that record."""
    if new.get(FLOORS_KEY):
        return dict.fromkeys(FLOOR_MOTION_KEYS) | {"ground.file": new[FLOORS_KEY]} | new
    if new.get("ground.file") and scenario.building.floor_motions and FLOORS_KEY not in new:
        sentence = f"{FLOORS_KEY} belongs to the last record, so under this one the building is modelled."
        warnings.warn(sentence, InputWarning, stacklevel=4)
        return dict.fromkeys(FLOOR_MOTION_KEYS) | new
    return new


def _is_set(value: object) -> bool:
    return str(value).strip().lower() not in ("", "none")


def names_a_plan(rooms: object) -> bool:
    return str(rooms).strip().lower().endswith(".toml")


def _located(reference: str, folder: Path) -> str | None:
    if not _is_set(reference):
        return None
    if reference.lower().startswith(PREFIX):
        return reference
    if "\0" in reference:
        raise InputError("A record's path holds a null character; write its backslashes as forward slashes.")
    return str((folder / Path(reference).expanduser()).resolve())
