"""A floor plan as its file gives it: rectangular rooms, their doors, and what stands in them."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from physics.errors import InputError
from physics.files import read_toml
from physics.interior.furniture import nearest_kinds, pieces
from physics.parameters import Parameter, Table, flatten, validated

FORMAT = 1
MOST_ROOMS = 100
Side = Literal["front", "back", "left", "right"]
_FOLDER = Path(__file__).with_name("plans")
Name = Annotated[str, BeforeValidator(lambda name: " ".join(str(name).lower().split()))]


class Wish(Table):
    """Furniture that a room is to have: at a place, against a wall, or wherever there is room."""

    kind: Name
    count: Annotated[int, Parameter("Count", "", valid=(1, 100))] = 1
    wall: Annotated[Side | None, BeforeValidator(lambda side: side and str(side).strip().lower())] = None
    x: float | None = None
    y: float | None = None
    heading: float = 0.0


class RoomEntry(Table):
    name: Name
    x: tuple[float, float]
    y: tuple[float, float]
    floor: Annotated[Literal["boards", "carpet", "vinyl", "tiles"], Parameter("Floor", "")] = "vinyl"
    doors: tuple[Name, ...] = ()
    stair: bool = False
    furniture: tuple[Wish, ...] = ()


class PlanFile(Table):
    """Places are in metres from its front left corner."""

    width: Annotated[float, Parameter("Width", "", "m", valid=(3, 100))]
    depth: Annotated[float, Parameter("Depth", "", "m", valid=(3, 100))]
    robot: tuple[float, float] | None = None
    rooms: tuple[RoomEntry, ...] = Field(default=())


def read_plan(source: str) -> PlanFile:
    """One of ours by name, or a file."""
    path = Path(source) if source.lower().endswith(".toml") else _FOLDER / f"{source}.toml"
    try:
        changed_at = path.stat().st_mtime_ns
    except OSError:
        changed_at = 0  # reading it will say why
    return _read(path, changed_at)


@lru_cache(maxsize=8)
def _read(path: Path, _changed_at: int) -> PlanFile:
    tables = read_toml(path, FORMAT)
    try:
        listed = tables.pop("rooms", None)
        if not (isinstance(listed, list) and listed and all(isinstance(room, dict) for room in listed)):
            raise InputError("it has no rooms; give each under a line [[rooms]].")
        if len(listed) > MOST_ROOMS:
            raise InputError(f"its {len(listed)} rooms are past the limit of {MOST_ROOMS}; join some.")
        return validated(PlanFile, flatten(tables) | {"rooms": tuple(map(_room, listed))})
    except InputError as error:
        raise InputError(f"In the plan {path.name}: {error}") from None


def _room(table: dict[str, Any]) -> RoomEntry:
    values = {key.strip().lower(): value for key, value in table.items()}
    prefix = f"{values.get('name', 'rooms')}."
    for key in ("name", "x", "y"):
        if key not in values:
            raise InputError(f"{prefix}{key} is missing; a room needs a name, and x and y as in [0, 4.5].")
    for key in ("x", "y"):
        if not (isinstance(values[key], list) and len(values[key]) == 2):
            raise InputError(f"{prefix}{key} is not two numbers; write where it begins and ends, as in [0, 4.5].")
    doors, furniture = (
        own if isinstance(own := values.get(key, []), list) else [own] for key in ("doors", "furniture")
    )
    wishes = tuple(_wish(own, f"{prefix}furniture.") for own in furniture)
    return validated(RoomEntry, values | {"doors": doors, "furniture": wishes}, prefix)


def _wish(given: object, prefix: str) -> Wish:
    wish = validated(Wish, flatten(given) if isinstance(given, dict) else {"kind": given}, prefix)
    kind = wish.kind.replace(" ", "-").replace("_", "-")
    if kind not in pieces():
        raise InputError(f"{prefix[:-1]} holds {wish.kind}, which is not known; {nearest_kinds(kind)}")
    if (wish.x is None) != (wish.y is None) or (wish.x is not None and (wish.wall or wish.count > 1)):
        raise InputError(
            f"{prefix[:-1]} places its {kind} in two ways, or by half; give x and y, or a wall and a count."
        )
    return wish.model_copy(update={"kind": kind})
