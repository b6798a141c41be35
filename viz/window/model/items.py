"""What the items' editor needs: a slider for each key, and a name and a free spot for a new item."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from physics.building.structure import assemble
from physics.errors import InputError
from physics.interior.furniture import Piece, pieces
from physics.interior.items import PREFIX
from physics.interior.parameters import Item
from physics.parameters import Declaration, declarations, flatten
from physics.run.placing import interior_of
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario, changed
from physics.units import Floats
from physics.world.body import Body
from physics.world.frame import BEAM, Outline
from physics.world.world import contents_group

_SLIDERS: dict[str, tuple[tuple[float, float], float | None]] = {
    "floor": ((0, 1), 1),
    "x": ((-1, 1), 0.05),
    "y": ((-1, 1), 0.05),
    "heading": ((-180, 180), 5),
    "width": ((0.05, 3), 0.01),
    "depth": ((0.05, 3), 0.01),
    "height": ((0.05, 3), 0.01),
    "mass": ((0.1, 2000), None),
    "com_height": ((0.01, 1), 0.01),
    "friction": ((0, 1.5), 0.01),
}
_GRID = 0.2  # m
_GAPS = ((0.4, 1.1), (0.05, 1.1), (0.05, 0.1))  # m from other things and from the robot, the roomiest first
_HIDDEN = 3.0  # m further that it goes, so as not to stand before the robot or an item in the side view
_MOST_TRIES = 12


def item_named(scenario: Scenario, name: str) -> Item | None:
    return next((item for item in scenario.items if item.name.lower() == name.lower()), None)


def keys_of(item: Item) -> dict[str, Declaration]:
    """By their last parts."""
    found = {own.key.rpartition(".")[2]: own for own in declarations(Item, f"{PREFIX}{item.name.lower()}.")}
    for name, (slider, step) in _SLIDERS.items():
        found[name] = replace(found[name], parameter=replace(found[name].parameter, slider=slider, step=step))
    return found


def sliders_of_items(scenario: Scenario) -> Iterator[Declaration]:
    """Each that applies, with its range."""
    for item in scenario.items:
        keys = keys_of(item)
        for name, slider in ranges_of(item, scenario).items():
            if applies(item, name):
                yield replace(keys[name], parameter=replace(keys[name].parameter, slider=slider))


def values_of_items(scenario: Scenario) -> dict[str, Any]:
    """In force, by their whole keys."""
    return flatten({own.name: own.model_dump() | values_in_force(own, scenario) for own in scenario.items}, PREFIX)


def applies(item: Item, name: str) -> bool:
    if name in ("mass", "com_height", "friction"):
        return getattr(item, name) is not None or not (item.anchored or pieces()[item.kind].hangs)
    return True


def values_in_force(item: Item, scenario: Scenario) -> dict[str, float]:
    """Of the keys that may be left unset."""
    piece = item.placed(scenario.contents).piece
    values = dict(zip(("width", "depth", "height"), piece.size, strict=True)) | {"floor": scenario.floor_of(item)}
    return values | {"mass": piece.mass, "com_height": piece.com_height, "friction": piece.friction}


def ranges_of(item: Item, scenario: Scenario) -> dict[str, tuple[float, float]]:
    """Of the sliders: each ends about where the item would no longer fit."""
    placed = item.placed(scenario.contents)
    room = scenario.building.plan.half_sides - np.ptp(placed.footprint, axis=0) / 2
    x, y = np.maximum(np.floor(room * 20 + 1e-6) / 20, 0.05).tolist()
    return {name: slider for name, (slider, _) in _SLIDERS.items()} | {
        "floor": (0, scenario.building.storeys),
        "x": (-x, x),
        "y": (-y, y),
        "com_height": (0.01, max(0.02, round(placed.piece.size[2] - 0.01, 2))),
    }


def new_item(kind: str, scenario: Scenario, run: Trajectory) -> tuple[str, dict[str, Any]]:
    """Its name, and the changes that add it. The run shows where other things stand."""
    piece, outline = pieces()[kind], Outline.of(assemble(scenario.building, scenario.isolator))
    names = (kind.replace("-", " ") + (f" {number}" if number > 1 else "") for number in count(1))
    taken = {
        own.lower() for own in (*(body.name for body in run.world.bodies), *(item.name for item in scenario.items))
    }
    name = next(name for name in names if name not in taken)
    usual = scenario.floor_of(Item())
    floor = min(usual, scenario.building.storeys - 1) if piece.hangs else usual
    for _, (x, y) in zip(range(_MOST_TRIES), _free_spots(piece, floor, run, outline), strict=False):
        values = {"kind": kind, "x": x, "y": y} | ({} if floor == usual else {"floor": floor})
        changes = {f"{PREFIX}{name}.{key}": value for key, value in values.items()}
        with_it = changed(scenario, changes)
        with suppress(InputError):  # such as in the stairwell, where nothing stands
            interior_of(with_it, outline)
            return name, changes
    raise InputError(
        f"Floor {floor} has no room for a {kind.replace('-', ' ')}; remove an item, or enlarge the building."
    )


def _free_spots(piece: Piece, floor: int, run: Trajectory, outline: Outline) -> Iterator[tuple[float, float]]:
    """First where they are seen: in rooms near the front, and in the open behind the robot, so as not to hide it."""
    half, level = np.array(piece.size[:2]) / 2, outline.elevations[floor]
    heights = (level + 0.05, level + piece.size[2])
    if piece.hangs:
        heights = (outline.elevations[floor + 1] - BEAM - piece.size[2], outline.elevations[floor + 1] - BEAM - 0.01)
    names = {item.name for item in run.scenario.items}
    standing = (own for own in run.robots if own.station.floor == floor)
    robots = np.reshape([own.station.home[:2] + np.outer((-1, 1), own.robot.size / 2) for own in standing], (-1, 2, 2))
    items = _rectangles([body for body in run.world.bodies if body.name in names], *heights)
    others = {contents_group(own) for own in range(len(outline.elevations)) if own != floor}
    things = _rectangles([body for body in run.world.bodies if body.group not in others], *heights)
    along = (np.arange(-steps, steps + 1) * _GRID for steps in (outline.plan.half_sides - half - 0.3) // _GRID)
    spots = np.stack(np.meshgrid(*along), axis=-1).reshape(-1, 2).round(6)
    hidden = _near(spots[:, :1], half[:1], np.concatenate([robots, items])[..., :1])
    best = (0, outline.plan.depth / (-6 if floor in run.world.furnished else 6))
    spots = spots[np.argsort(np.hypot(*(spots - best).T) + _HIDDEN * hidden, kind="stable")]
    for gap, elbow_room in _GAPS:
        free = spots[~(_near(spots, half + gap, things) | _near(spots, half + elbow_room, robots))]
        yield from ((x + 0.0, y + 0.0) for x, y in free[:: max(1, len(free) // 4)][:4].tolist())


def _rectangles(bodies: list[Body], low: float, high: float) -> Floats:
    """(shapes, 2, 2): the corners in plan of all that reaches between those heights."""
    prisms = (rings.reshape(-1, 3) for body in bodies for rings in body.rings_at(body.pose))
    boxes = np.reshape([(own.min(axis=0), own.max(axis=0)) for own in prisms], (-1, 2, 3))
    return boxes[(boxes[:, 0, 2] < high) & (boxes[:, 1, 2] > low), :, :2]


def _near(spots: Floats, reach: Floats, rectangles: Floats) -> Any:
    near = np.zeros(len(spots), dtype=bool)
    for low, high in rectangles:
        near |= ((spots > low - reach) & (spots < high + reach)).all(axis=1)
    return near
