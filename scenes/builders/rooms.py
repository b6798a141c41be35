"""Walls, and what stands between them. The building opens towards the camera, as a doll's house does."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import cycle, filterfalse

import numpy as np
from numpy.typing import NDArray

from physics.interior.floor_plan import FloorPlan
from physics.interior.walls import is_a_door
from physics.units import Floats
from physics.world.body import Body
from physics.world.materials import GLASS
from scenes.builders.bodies import Bodies, Building
from scenes.builders.builder import keep_out_of_the_closeup
from scenes.builders.damage import Marks, final_states, marks_on_walls, time_of
from scenes.builders.looks import section_colour
from scenes.builders.seats import OVER_THE_COVERING, Seats
from scenes.geometry.graph import Rule
from scenes.geometry.mesh import Indices, Mesh
from scenes.text.labels import Label
from scenes.theme import mix
from scenes.viewing import Pose, Viewing

OUTWARD = {"front": (0, -1), "back": (0, 1), "left": (-1, 0), "right": (1, 0)}
CLOSED = "closed "  # before the name of a facade's group
_STAIR_SIDE = 0.55  # of its colour, so that its steps show against the wall in the side view
_FADING = (0.34, 0.45)  # the sines of the angles between which a facade fades, as the eye comes round to face it
_TINTS, _PASSAGE = ((0.87, 0.95, 0.95), (1, 1, 1), (0.88, 0.92, 1), (1, 0.94, 0.82)), (0.84, 0.76, 0.68)


def opacity_of(side: str, viewing: Viewing, eye: Floats) -> float:
    """A facade fades as it comes between the rooms and the eye, which is given from the building's foot."""
    wall = viewing.outline.plan.half_sides * OUTWARD[side]
    beyond = np.clip((eye[:2] - wall) @ OUTWARD[side] / np.hypot(*wall), 0, 0.5)
    way = eye[:2] - (1 - beyond) * wall  # from nearer the middle, so that two fade together from a corner
    return float(np.interp(way @ OUTWARD[side] / max(np.hypot(*way), 1e-9), _FADING, (1, 0)))


def fading(side: str, viewing: Viewing, least: float) -> Rule:
    """As `opacity_of`, but never under `least`."""
    return Rule("facade", (*OUTWARD[side], *viewing.outline.plan.half_sides, least), shapes=False)


@lru_cache(maxsize=10)
def _with_open_doors(walls: tuple[Body, ...]) -> tuple[Body, ...]:
    return tuple(replace(own, shapes=tuple(filterfalse(is_a_door, own.shapes))) for own in walls)


def bare_floors(viewing: Viewing) -> set[int]:
    """Of a building with rooms: those with no furniture and no robot."""
    world = viewing.world
    used = {*world.furnished, *world.contents, *(own.station.floor for own in viewing.run.robots)}
    return set(range(len(viewing.outline.elevations) - 1)) - used if world.furnished else set()


def _paint(shape: Mesh, plan: FloorPlan) -> Floats:
    """(points, 3), the tint of the room that each upright face looks into. A face of a wall has four points."""
    before = (shape.points.reshape(-1, 4, 3).mean(axis=1) + 0.1 * shape.normals[::4])[:, :2]
    tints = np.ones((len(before), 3))
    for room, tint in zip(plan.rooms, cycle(_TINTS), strict=False):
        facing_it = ((room.inside[0] < before) & (before < room.inside[1])).all(axis=1) & (shape.normals[::4, 2] == 0)
        tints[facing_it] = tint if room.wishes else _PASSAGE
    return tints.repeat(4, axis=0)


class Walls(Building):
    """The partitions, with their cracks."""

    def __init__(self, group: str) -> None:
        super().__init__(group)
        self._side, self._marks = group.partition(": ")[2], Marks(f"damage to the {group}")
        self._marked_for: Hashable = None
        self.nodes += (self._marks.node,)

    def bodies(self) -> tuple[Body, ...]:
        return _with_open_doors(super().bodies()) if self.viewing.view.camera == "walk" else super().bodies()

    def load(self, viewing: Viewing) -> None:
        super().load(viewing)
        damage, design = viewing.run.recording.damage, (self._built_for, final_states(viewing, "walls", "glass"))
        assert damage
        if design != self._marked_for:
            marks = marks_on_walls(self._side or None, damage, viewing)
            self._marks.build((mark for mark in marks if self.draws(mark.level)), viewing)
            self._marked_for = design
        self._marks.time(damage)

    def draws(self, floor: int) -> bool:
        return True

    def show(self, pose: Pose) -> None:
        super().show(pose)
        self._marks.show(pose, time_of(self.viewing, pose))

    def painted(self, shape: Mesh, bodies: Sequence[Body], body_of: Indices) -> Mesh:
        """Each room has its own paint, so that a doorway shows. The ends of walls show a solid section."""
        if not bodies:
            return shape
        assert self.viewing.run.recording.damage
        colours = shape.colours * _paint(shape, self.viewing.run.recording.damage.plan)
        at_an_edge = (np.abs(shape.points[:, :2]) > self.viewing.outline.plan.half_sides - 1e-4) & (
            shape.points[:, :2] * shape.normals[:, :2] > 0
        )
        of_a_stair = np.array([body.name.startswith("stair") for body in bodies])[body_of]
        colours[of_a_stair & (np.abs(shape.normals[:, 1]) > 0.9)] *= _STAIR_SIDE
        colours[self.cut(at_an_edge)] = section_colour(self.viewing.theme)
        return replace(shape, colours=colours).without_edges()

    def cut(self, at_an_edge: NDArray[np.bool_]) -> Indices:
        """Of the points that lie in the building's outer faces, (points, 2) across x and y."""
        return np.flatnonzero(at_an_edge.any(axis=1))


class Facade(Walls):
    """That of the storeys with something to see in them."""

    def __init__(self, group: str) -> None:
        super().__init__(group)
        if self._side in ("front", "right"):  # the close-up is taken from there
            keep_out_of_the_closeup(*self.nodes)

    def draws(self, floor: int) -> bool:
        return floor not in self._bare

    def bodies(self) -> tuple[Body, ...]:
        drawn = {carrier for floor, carrier in enumerate(self.viewing.outline.carriers) if self.draws(floor)}
        return tuple(body for body in super().bodies() if body.carrier in drawn)

    def load(self, viewing: Viewing) -> None:
        damage = viewing.run.recording.damage
        assert damage
        self._bare = bare_floors(viewing)
        onsets = damage.glass[:, [wall.side == self._side for wall in damage.plan.walls], -1].min(axis=1)
        # A facade's panes lie in one plane, so those of a storey fall together.
        self._falls_at = {
            carrier: time for carrier, time in zip(viewing.outline.carriers, onsets, strict=False) if time < np.inf
        }
        super().load(viewing)

    def design(self) -> Hashable:
        return super().design(), tuple(self._falls_at)

    def is_loose(self, body: Body) -> bool:
        return body.carrier in self._falls_at and body.drawn[0].material is GLASS

    def loose_matrices(self, pose: Pose) -> Floats:
        matrices, time = super().loose_matrices(pose), time_of(self.viewing, pose)
        matrices[[self._falls_at[body.carrier] <= time for body in self.loose_bodies], :3, :3] = 0
        return matrices

    def cut(self, at_an_edge: NDArray[np.bool_]) -> Indices:
        return np.flatnonzero(at_an_edge[:, int(self._side in ("left", "right"))])

    def show(self, pose: Pose) -> None:
        super().show(pose)
        self._least = self.least_opacity(pose.perspective)
        self._ground, self._shown = pose.ground, [node for node in self.nodes if node.visible]
        rule = fading(self._side, self.viewing, self._least)
        for node in self._shown:
            node.rule = rule

    def least_opacity(self, perspective: float) -> float:
        through_the_robot = self.viewing.shows_a_search and self.viewing.camera_at(perspective) == "eye"
        return 1.0 if through_the_robot else self.viewing.insideness(perspective)

    def look_from(self, eye: Floats) -> None:
        opacity = max(opacity_of(self._side, self.viewing, eye - self._ground), self._least)
        for node in self._shown:
            node.visible, node.opacity = opacity > 0, opacity


class ClosedFacade(Facade):
    """That of the bare storeys. In 3D it stays, for opening it would show nothing."""

    def __init__(self, name: str) -> None:
        super().__init__(name.removeprefix(CLOSED))
        for node in self.nodes:
            node.name = CLOSED + node.name

    def draws(self, floor: int) -> bool:
        return floor in self._bare

    def least_opacity(self, perspective: float) -> float:
        return max(super().least_opacity(perspective), perspective)


class Contents(Bodies):
    """One floor's. While the contact engine is still at work on them, they are pale."""

    line_weight = 0.45

    def __init__(self, group: str) -> None:
        super().__init__(group)
        self._floor = int(group.split()[-1])
        self._seats = Seats(group)
        self.nodes += (self._seats.node,)

    def build(self) -> None:
        super().build()
        self._seats.build(np.reshape([body.box for body in self.loose_bodies], (-1, 2, 3)))

    def load(self, viewing: Viewing) -> None:
        super().load(viewing)
        pending = np.isin([body.name for body in self.loose_bodies], viewing.run.recording.pending)
        pale = np.where(
            pending[self.loose_body_of, None],
            mix(self.loose.mesh.colours, viewing.theme.paper, 0.6),
            self.loose.mesh.colours,
        )
        self._colours = pale if pending.any() else None
        down = [item for item in viewing.run.summary.items or () if item["down_at_s"] is not None]
        self._down_on, self._down_at = (np.array([item[key] for item in down]) for key in ("floor", "down_at_s"))

    def share_of_the_ruin(self, pose: Pose) -> float:
        indoors = self._floor + 1 not in (*pose.broken, len(self.viewing.outline.elevations))
        return 0.0 if indoors and self.viewing.world.furnished else pose.ruined

    def labels(self, pose: Pose) -> list[Label]:
        viewing, outline = self.viewing, self.viewing.outline
        counted = self._floor in viewing.world.furnished and not (
            viewing.run.recording.pending or viewing.view.mode_shape
        )
        if not counted or viewing.camera_at(pose.perspective) == "top":
            return []
        down = self._down_at <= pose.instant.time
        # In 3D the highest floor speaks for all, unless one floor is looked at or every label is wanted.
        few = pose.perspective > 0 and not viewing.view.layers.all_labels
        in_all = few and viewing.cuts.height(1) is None
        if few and self._floor != (viewing.world.furnished[-1] if in_all else viewing.view.floor):
            return []
        fallen = int((down if in_all else down & (self._down_on == self._floor)).sum())
        words = "fallen in all" if in_all and len(viewing.world.furnished) > 1 else "fallen"
        beside = np.array([outline.half_width + 0.5, -outline.half_depth, outline.elevations[self._floor] + 2.4])
        return [
            Label(
                f"{fallen} {words}",
                viewing.theme.danger if fallen else viewing.theme.limit,
                beside,
                ((1, 0),),
                f"00 {words}",
                telling=2,
            )
        ]

    def show(self, pose: Pose) -> None:
        super().show(pose)
        outline, self.loose.colours = self.viewing.outline, self._colours
        if pose.broken:
            return self._seats.node.hide()
        floor = pose.carrier_matrices[self.viewing.run.recording.carriers.index(outline.carriers[self._floor])].copy()
        floor[2, 3] += outline.elevations[self._floor] + OVER_THE_COVERING
        on_the_floor = np.linalg.inv(floor) @ self.loose.part_matrices
        floor[:3, 3] += pose.ground
        return self._seats.show(on_the_floor, pose.perspective, floor, outline.plan.half_sides * [[-1], [1]])
