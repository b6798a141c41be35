"""The props, and the cast that holds them all."""

from collections.abc import Iterator

from PIL import Image
from vtkmodules.vtkRenderingCore import vtkActor

from scenes.props.building import BuildingProp
from scenes.props.devices import DevicesProp
from scenes.props.drift_marks import DriftMarks
from scenes.props.earth import EarthProp
from scenes.props.force_marks import ForceMarks
from scenes.props.ghost import GhostProp
from scenes.props.landscape import LandscapeProp
from scenes.props.line_up import LineUpProp
from scenes.props.mission import MissionProp
from scenes.props.pile import PileProp
from scenes.props.prop import Prop
from scenes.props.robot import RobotProp
from scenes.props.slab import SlabProp
from scenes.props.trail import TrailProp
from scenes.props.yard import YardProp
from scenes.solid import Order
from scenes.staging import Pose, Staging
from scenes.stickers import Label

# Nearest first, so that a software renderer skips what is hidden.
_DRAWING_ORDER = {order: rank for rank, order in enumerate(reversed(Order))}


class Cast:
    def __init__(self) -> None:
        self.building, self.ghost, self.landscape = BuildingProp(), GhostProp(), LandscapeProp()
        self.robot, self.pile, devices, slab = RobotProp(), PileProp(), DevicesProp(), SlabProp()
        yard = YardProp(
            tall=[self.building.frame, self.building.storeys, devices.solid], low=[slab.pile, self.pile.solid]
        )
        # In the order of their labels' importance.
        self.props: tuple[Prop, ...] = (
            DriftMarks(),
            self.robot,
            LineUpProp(),
            MissionProp(),
            self.pile,
            slab,
            EarthProp(),
            self.building,
            devices,
            ForceMarks(),
            TrailProp(),
            self.landscape,
            yard,
        )
        self._haunted = False

    def actors(self, in_closeup: bool) -> Iterator[vtkActor]:
        props = [prop for prop in (*self.props, self.ghost) if prop.in_closeup or not in_closeup]
        parts = [part for prop in props for part in prop.parts if not (in_closeup and part in prop.distant)]
        for part in sorted(parts, key=lambda part: _DRAWING_ORDER[part.order]):
            yield from part.actors

    def load(self, staging: Staging, pinned: Staging | None) -> None:
        for prop in self.props:
            prop.load(staging)
        self._haunted = pinned is not None and not staging.view.mode_shape
        if pinned is not None:
            self.ghost.load(pinned)

    def show(self, pose: Pose, *, surroundings: bool, scenery: bool = True) -> None:
        for prop in self.props:
            prop.show(pose)
        if not surroundings:
            self.landscape.hide()
        for part in () if scenery else self.landscape.distant:
            part.hide()
        if self._haunted:
            self.ghost.show(self.ghost.staging.pose(pose.instant.time, pose.depth))
        else:
            self.ghost.hide()

    def labels(self, pose: Pose, with_status: bool, of_the_site: bool) -> list[Label]:
        """`of_the_site` is false for a near camera, which would show those labels through the floor."""
        props = [
            prop for prop in self.props if (with_status if prop is self.robot else of_the_site or prop.labelled_near)
        ]
        return [label for prop in props for label in prop.labels(pose)]

    def legend(self, em: int) -> Image.Image | None:
        return next(filter(None, (prop.legend(em) for prop in self.props)), None)

    def set_pen(self, pixels: float) -> None:
        for prop in (*self.props, self.ghost):
            for solid in prop.solids:
                solid.set_pen(pixels)
