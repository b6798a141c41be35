"""The builders, and the cast that holds them all."""

from collections.abc import Iterator

from PIL import Image
from vtkmodules.vtkRenderingCore import vtkActor

from scenes.builders.builder import Builder
from scenes.builders.building import BuildingBuilder
from scenes.builders.devices import DevicesBuilder
from scenes.builders.drift_marks import DriftMarks
from scenes.builders.earth import EarthBuilder
from scenes.builders.force_marks import ForceMarks
from scenes.builders.ghost import GhostBuilder
from scenes.builders.landscape import LandscapeBuilder
from scenes.builders.line_up import LineUpBuilder
from scenes.builders.mission import MissionBuilder
from scenes.builders.pile import PileBuilder
from scenes.builders.robot import RobotBuilder
from scenes.builders.slab import SlabBuilder
from scenes.builders.trail import TrailBuilder
from scenes.builders.yard import YardBuilder
from scenes.overlays.stickers import Label
from scenes.solid import Order
from scenes.viewing import Pose, Viewing

# Nearest first, so that a software renderer skips what is hidden.
_DRAWING_ORDER = {order: rank for rank, order in enumerate(reversed(Order))}


class Cast:
    def __init__(self) -> None:
        self.building, self.ghost, self.landscape = BuildingBuilder(), GhostBuilder(), LandscapeBuilder()
        self.robot, self.pile, devices, slab = RobotBuilder(), PileBuilder(), DevicesBuilder(), SlabBuilder()
        yard = YardBuilder(
            tall=[self.building.frame, self.building.storeys, devices.solid], low=[slab.pile, self.pile.solid]
        )
        # In the order of their labels' importance.
        self.builders: tuple[Builder, ...] = (
            DriftMarks(),
            self.robot,
            LineUpBuilder(),
            MissionBuilder(),
            self.pile,
            slab,
            EarthBuilder(),
            self.building,
            devices,
            ForceMarks(),
            TrailBuilder(),
            self.landscape,
            yard,
        )
        self._haunted = False

    def actors(self, in_closeup: bool) -> Iterator[vtkActor]:
        builders = [builder for builder in (*self.builders, self.ghost) if builder.in_closeup or not in_closeup]
        parts = [part for builder in builders for part in builder.parts if not (in_closeup and part in builder.distant)]
        for part in sorted(parts, key=lambda part: _DRAWING_ORDER[part.order]):
            yield from part.actors

    def load(self, viewing: Viewing, pinned: Viewing | None) -> None:
        for builder in self.builders:
            builder.load(viewing)
        self._haunted = pinned is not None and not viewing.view.mode_shape
        if pinned is not None:
            self.ghost.load(pinned)

    def show(self, pose: Pose, *, surroundings: bool, scenery: bool = True) -> None:
        for builder in self.builders:
            builder.show(pose)
        if not surroundings:
            self.landscape.hide()
        for part in () if scenery else self.landscape.distant:
            part.hide()
        if self._haunted:
            self.ghost.show(self.ghost.viewing.pose(pose.instant.time, pose.perspective))
        else:
            self.ghost.hide()

    def labels(self, pose: Pose, with_status: bool, of_the_site: bool) -> list[Label]:
        """`of_the_site` is false for a near camera, which would show those labels through the floor."""
        builders = [
            builder
            for builder in self.builders
            if (with_status if builder is self.robot else of_the_site or builder.labelled_near)
        ]
        return [label for builder in builders for label in builder.labels(pose)]

    def legend(self, em: int) -> Image.Image | None:
        return next(filter(None, (builder.legend(em) for builder in self.builders)), None)

    def set_pen(self, pixels: float) -> None:
        for builder in (*self.builders, self.ghost):
            for solid in builder.solids:
                solid.set_pen(pixels)
