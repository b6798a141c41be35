"""The builders that a run needs, and the one scene graph that they make."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image

from physics.units import Floats
from physics.world.world import (
    COLUMN,
    CONTENTS,
    DEVICES,
    FACADE,
    FRAME,
    PARTITIONS,
    PEOPLE,
    ROBOTS,
    RUBBLE,
    RUIN,
    SLOPE,
)
from scenes.builders.bodies import Bodies
from scenes.builders.builder import Builder
from scenes.builders.building import Devices, Frame
from scenes.builders.centres import Centres
from scenes.builders.damage import Wreckage
from scenes.builders.dressing.bench import Bench
from scenes.builders.dressing.dust import Dust
from scenes.builders.drift_marks import DriftMarks
from scenes.builders.earth import Earth
from scenes.builders.force_marks import ForceMarks
from scenes.builders.ghost import Ghost
from scenes.builders.knowledge import KnowledgeMarks
from scenes.builders.line_up import LineUp
from scenes.builders.people import People
from scenes.builders.plant import Plant
from scenes.builders.robots import Robots
from scenes.builders.rooms import CLOSED, ClosedFacade, Contents, Facade, Walls, bare_floors
from scenes.builders.route import RouteMarks
from scenes.builders.rubble import Column, Pile
from scenes.builders.ruin import Ruin
from scenes.builders.slope import Slope
from scenes.builders.soft_light import Bakery
from scenes.builders.street.street import Street
from scenes.builders.trail import FloorGrid, Footprint, Trail
from scenes.geometry.graph import SceneGraph, Setting
from scenes.geometry.light import LIGHTINGS
from scenes.subjects.ending import ending_at
from scenes.subjects.status import searches_the_ruin
from scenes.text.labels import Label
from scenes.view import INSIDE
from scenes.viewing import Pose, Viewing

# Each is wanted where the world has a group of bodies, or the subject a mark, of its name. Any other group is drawn by
# `Bodies`. They stand in the order of their labels' importance.
BUILDERS: dict[str, Callable[[], Builder]] = {
    "drift": DriftMarks,
    ROBOTS: Robots,
    "line-up": LineUp,
    PEOPLE: partial(People, PEOPLE),
    "route": RouteMarks,
    "knowledge": KnowledgeMarks,
    RUBBLE: partial(Pile, RUBBLE),
    COLUMN: partial(Column, COLUMN),
    SLOPE: partial(Slope, SLOPE),
    "centres": Centres,
    "earth": Earth,
    FRAME: partial(Frame, FRAME),
    DEVICES: partial(Devices, DEVICES),
    "plant": Plant,
    "damage": Wreckage,
    "forces": ForceMarks,
    "footprint": Footprint,
    "trail": Trail,
    "floor grid": FloorGrid,
    "bench": Bench,
    "dust": Dust,
    "street": Street,
    "ghost": Ghost,
}
# Of the groups whose names begin so.
_FAMILIES: dict[str, Callable[[str], Builder]] = {
    FACADE: Facade,
    CLOSED + FACADE: ClosedFacade,
    PARTITIONS: Walls,
    CONTENTS: Contents,
    RUIN: Ruin,
}
_ALWAYS = ("drift", "centres", "earth", "street", "dust")
_FROM_OUTSIDE = {"drift", "centres", "forces", "ghost"}  # they would show through the walls of a room
_OF_ROOMS = (PARTITIONS, CONTENTS, "damage", "plant")
_OF_THE_STANDING = ("drift", "centres", "line-up", "forces", "footprint", "trail", "floor grid", "bench")


def _builder_of(name: str) -> Builder:
    return BUILDERS[name]() if name in BUILDERS else _FAMILIES.get(name.partition(":")[0], Bodies)(name)


class SceneBuilder:
    def __init__(self) -> None:
        self.builders: dict[str, Builder] = {}
        self.graph = SceneGraph()
        self.bakery = Bakery()

    def load(self, viewing: Viewing, pinned: Viewing | None = None) -> None:
        """A builder that is still wanted is kept, with its meshes."""
        ghost = {"ghost": pinned} if pinned and not viewing.view.mode_shape else {}
        closed = [CLOSED + own for own in viewing.world.groups if own.startswith(FACADE) and bare_floors(viewing)]
        damage = ("damage",) if viewing.run.recording.damage else ()
        ruin = viewing.fall.groups if viewing.fall else ()
        names = (
            *_ALWAYS,
            *viewing.world.groups,
            *closed,
            *ruin,
            *damage,
            *["plant"] * bool(viewing.exhibits),
            *viewing.marks,
        )
        wanted = dict.fromkeys(names, viewing) | ghost
        self.builders = {
            name: self.builders.get(name) or _builder_of(name)
            for name in dict.fromkeys([*BUILDERS, *wanted])
            if name in wanted
        }
        for name, builder in self.builders.items():
            builder.load(wanted[name])
        nodes = tuple(node for builder in self.builders.values() for node in builder.nodes)
        self.graph, self._viewing = SceneGraph(nodes), viewing

    def setting(self, pose: Pose, *, patient: bool = True, close_up: bool = False) -> Setting:
        """Unless it is `patient`, it goes without the soft light until that has been baked in the background."""
        setting = self.setting_before_baking(pose, close_up)
        if not pose.perspective:
            return setting
        self.bakery.load(self.graph.nodes, self._viewing)
        return replace(setting, soft_light=self.bakery.grids(patient=patient, fallen=bool(pose.broken)))

    def setting_before_baking(self, pose: Pose, close_up: bool) -> Setting:
        viewing, outline = self._viewing, self._viewing.outline
        robots = [
            (*own.foot + np.array([0, 0, own.run.robot.height / 2]), own.run.robot.size / 2) for own in pose.robots
        ]
        cut = viewing.cuts.height(pose.perspective, pose)
        setting = Setting(
            lighting=LIGHTINGS[viewing.theme.name],
            haze=viewing.theme.horizon,
            scale=viewing.scale,
            ground=pose.ground,
            elevations=np.array(outline.elevations),
            floors=pose.carrier_matrices[[viewing.run.recording.carriers.index(own) for own in outline.carriers]],
            half_sides=outline.plan.half_sides,
            rooms_top=outline.elevations[-1] if viewing.world.furnished else 0.0,
            broken=pose.broken,
            cut_height=None if cut is None else cut + pose.ground[2],
            robots=np.reshape(robots if close_up else [], (-1, 4)),
        )
        for builder in self.builders.values():
            setting = builder.set_in(setting, pose)
        return setting

    def show(self, pose: Pose, *, surroundings: bool, scenery: bool = True) -> None:
        self.show_only(self.builders, pose)
        street = self.builders["street"]
        assert isinstance(street, Street)
        if not surroundings:
            street.hide()
        for item in () if scenery else street.scenery:
            item.hide()

    def show_only(self, names: Iterable[str], pose: Pose) -> None:
        cut, inside = self._viewing.cuts.section(pose), self._viewing.insideness(pose.perspective)
        for name in names:
            builder = self.builders[name]
            builder.hide() if pose.broken and name in _OF_THE_STANDING else builder.show(pose)
            for node in builder.nodes:
                node.ruined = builder.share_of_the_ruin(pose)
                node.cut_before = cut if name.startswith(_OF_ROOMS) else None
            if inside and name in _FROM_OUTSIDE:
                builder.hide()

    def look_from(self, eye: Floats) -> None:
        for builder in self.builders.values():
            builder.look_from(eye)

    def labels(self, pose: Pose, with_status: bool, from_afar: bool, names: Iterable[str] = ()) -> list[Label]:
        """Of the builders named, or else of all. A near camera would show some through the floor. A fall needs none."""
        viewing = self._viewing
        hushed = not viewing.view.layers.labels or viewing.camera_at(pose.perspective) in ("eye", *INSIDE)
        hushed = hushed or bool(pose.known and ending_at(viewing.run, pose.instant.time))  # its card says it all
        if (
            hushed
            or 0 < pose.perspective < 1
            or (pose.broken and not searches_the_ruin(viewing.run, pose.instant.time))
        ):
            return []
        gone = {*_OF_THE_STANDING, *viewing.world.groups} - {ROBOTS, PEOPLE} if pose.broken else set()
        labels = [
            label
            for name in names or self.builders
            if name not in gone and (with_status if name == ROBOTS else from_afar or self.builders[name].labelled_near)
            for label in self.builders[name].labels(pose)
        ]
        cut = viewing.cuts.height(pose.perspective, pose) if labels else None
        return [own for own in labels if own.anchor[2] < (cut or np.inf) + 0.5]

    def legend(self, em: int) -> Image.Image | None:
        return next(filter(None, (builder.legend(em) for builder in self.builders.values())), None)
