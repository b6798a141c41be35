"""The robot on stage, with its shadows and its label."""

from collections.abc import Hashable

import numpy as np

from physics.robots.path import Contact
from physics.units import Floats
from scenes import words
from scenes.props.building import floor_colour
from scenes.props.prop import Prop
from scenes.shadows import Shadow
from scenes.solid import Order, Solid, lit
from scenes.staging import Pose
from scenes.stickers import Label
from scenes.theme import rgb

_OF_THE_FLOOR = ("demand", "friction", "load", "pressure", "slip")  # signals that move no part


class RobotProp(Prop):
    labelled_near = True

    def __init__(self) -> None:
        self._body = Solid("robot", line_weight=0.7)
        self.solids = (self._body,)
        self._on_floor, self._on_ground = (
            Shadow(self._body, Order.OUTLINE, closed=False),
            Shadow(self._body, Order.PAVING_SHADOW, closed=False),
        )
        self.shadows = (self._on_floor, self._on_ground)

    def design(self) -> Hashable:
        """A mechanism's moves read its other parameters too."""
        figure = self.staging.figure
        return type(figure), figure.proportions if figure.shows_forces else figure.robot

    def build(self) -> None:
        self._shape = self.staging.figure.shape(self.staging.theme)
        self._body.load(self._shape.mesh, outline=self.staging.theme.outline)
        self._posed_for: object = None

    def show(self, pose: Pose) -> None:
        staging = self.staging
        moving = [value for name, value in pose.instant.signals.items() if not name.startswith(_OF_THE_FLOOR)]
        moving += [] if staging.figure.shows_forces else [pose.instant.time]  # a parked rover is never posed twice
        if moving != self._posed_for:
            self._posed_for, posed = moving, self._shape.posed(pose.instant.signals | {"time": pose.instant.time})
            self._body.reshape(posed.points, posed.normals)
        place, stretch = pose.robot + self._seating(pose), 1 if pose.depth else max(1, 0.5 / staging.robot_size)
        self._body.show(pose.depth, place, pose.robot_turn, visible=not staging.view.mode_shape, stretch=stretch)
        self._show_shadows(pose)

    def _seating(self, pose: Pose) -> Floats:
        """The physics touches with points, and the drawing with round tyres: this brings the one down on the other."""
        staging = self.staging
        if pose.instant.contact <= Contact.SLIPPING and not staging.on_slope:
            return np.zeros(3)
        if (corners := staging.figure.corners()) is None:
            return np.zeros(3)
        rise, foot = staging.surface[2, 0] / staging.surface[0, 0], pose.ground[0] + staging.ramp_foot

        def clearance(points: Floats) -> float:
            x, _, z = (pose.robot + points @ pose.robot_turn.T).T
            return float((z - rise * np.maximum(x - foot, 0)).min())

        return np.array([0, 0, clearance(corners) - clearance(self._shape.mesh.points)])

    def _show_shadows(self, pose: Pose) -> None:
        staging, theme, on_the_ground = self.staging, self.staging.theme, pose.instant.contact is Contact.FALLEN
        self._on_floor.hide()
        self._on_ground.hide()
        if staging.floor == 0 or on_the_ground:
            indoors = np.abs(pose.robot[:2] - pose.ground[:2]).max() < staging.half
            self._on_ground.show(pose.depth, rgb(theme.paving) * (0.8 if indoors else 1), pose.ground[2])
        if staging.on_slope and not on_the_ground:
            rise = staging.surface[2, 0] / staging.surface[0, 0]
            side = staging.trajectory.scenario.rubble.half_width
            slab = np.array([[staging.ramp_foot, -side], [staging.ramp_top[0] - 0.2, side]])
            colour = lit(rgb(theme.concrete)[None], staging.surface[None, :, 2], 1)[0]
            self._on_floor.show(
                pose.depth, colour, pose.home[2] - rise * pose.home[0] + 0.005, slab + pose.ground[:2], rise
            )
        elif staging.floor and not on_the_ground:
            slab = staging.floor_middle(pose)[:2] + np.array([[-staging.half], [staging.half]])
            self._on_floor.show(
                pose.depth,
                floor_colour(staging, staging.floor),
                pose.home[2] + 0.002 * min(staging.robot_size, 1),
                slab,
            )

    def labels(self, pose: Pose) -> list[Label]:
        staging = self.staging
        if staging.view.mode_shape or staging.in_line_up:
            return []
        word, colour = words.status(pose.instant, staging.theme)
        text = "building collapsed" if pose.instant.collapsed else words.robot_is(word)
        if (
            len(staging.elevations) > 3
            and not staging.is_near(pose.depth)
            and pose.instant.contact is not Contact.FALLEN
            and staging.home[0] == 0
        ):
            # On a tall building it is a speck, so the label stands beside its floor and points at it.
            beside = staging.home + np.array([staging.envelope[:8, 0].max(), -staging.half, 0.3])
            return [Label(f"◂ {text}", colour, beside, ((1, 0),), "◂ robot slide-rock")]
        behind = 0.5 * staging.robot_size * (staging.camera_at(pose.depth) == "top")
        upright = max(pose.robot_turn[2, 2], 0.5) if staging.figure.corners() is not None else 1
        above = pose.foot + np.array([0, behind, staging.robot_height * upright + 0.1 * min(staging.robot_size, 0.8)])
        return [Label(text, colour, above, ((0, 1), (0.8, 1), (0, 3)), "robot slide-rock")]
