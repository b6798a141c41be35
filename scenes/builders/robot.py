"""The robot on stage, with its shadows and its label."""

from collections.abc import Hashable

import numpy as np

from physics.recording.path import Contact
from physics.units import Floats
from scenes.builders.builder import Builder
from scenes.builders.building import floor_colour
from scenes.overlays.stickers import Label
from scenes.shadows import Shadow
from scenes.solid import Order, Solid, lit
from scenes.text import words
from scenes.theme import rgb
from scenes.viewing import Pose

_OF_THE_FLOOR = ("demand", "friction", "load", "pressure", "slip")  # signals that move no part


class RobotBuilder(Builder):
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
        presenter = self.viewing.presenter
        return type(presenter), presenter.proportions if presenter.shows_forces else presenter.robot

    def build(self) -> None:
        self._shape = self.viewing.presenter.shape(self.viewing.theme)
        self._body.load(self._shape.mesh, outline=self.viewing.theme.outline)
        self._posed_for: object = None

    def show(self, pose: Pose) -> None:
        viewing = self.viewing
        moving = [value for name, value in pose.instant.signals.items() if not name.startswith(_OF_THE_FLOOR)]
        moving += [] if viewing.presenter.shows_forces else [pose.instant.time]  # a parked rover is never posed twice
        if moving != self._posed_for:
            self._posed_for, posed = moving, self._shape.posed(pose.instant.signals | {"time": pose.instant.time})
            self._body.reshape(posed.points, posed.normals)
        place, stretch = pose.robot + self._seating(pose), 1 if pose.perspective else max(1, 0.5 / viewing.robot_size)
        self._body.show(pose.perspective, place, pose.robot_turn, visible=not viewing.view.mode_shape, stretch=stretch)
        self._show_shadows(pose)

    def _seating(self, pose: Pose) -> Floats:
        """The physics touches with points, and the drawing with round tyres: this brings the one down on the other."""
        viewing = self.viewing
        if pose.instant.contact <= Contact.SLIPPING and not viewing.on_slope:
            return np.zeros(3)
        if (corners := viewing.presenter.corners()) is None:
            return np.zeros(3)
        rise, foot = viewing.surface[2, 0] / viewing.surface[0, 0], pose.ground[0] + viewing.ramp_foot

        def clearance(points: Floats) -> float:
            x, _, z = (pose.robot + points @ pose.robot_turn.T).T
            return float((z - rise * np.maximum(x - foot, 0)).min())

        return np.array([0, 0, clearance(corners) - clearance(self._shape.mesh.points)])

    def _show_shadows(self, pose: Pose) -> None:
        viewing, theme, on_the_ground = self.viewing, self.viewing.theme, pose.instant.contact is Contact.FALLEN
        self._on_floor.hide()
        self._on_ground.hide()
        if viewing.floor == 0 or on_the_ground:
            indoors = np.abs(pose.robot[:2] - pose.ground[:2]).max() < viewing.half
            self._on_ground.show(pose.perspective, rgb(theme.paving) * (0.8 if indoors else 1), pose.ground[2])
        if viewing.on_slope and not on_the_ground:
            rise = viewing.surface[2, 0] / viewing.surface[0, 0]
            side = viewing.trajectory.scenario.rubble.half_width
            slab = np.array([[viewing.ramp_foot, -side], [viewing.ramp_top[0] - 0.2, side]])
            colour = lit(rgb(theme.concrete)[None], viewing.surface[None, :, 2], 1)[0]
            self._on_floor.show(
                pose.perspective, colour, pose.home[2] - rise * pose.home[0] + 0.005, slab + pose.ground[:2], rise
            )
        elif viewing.floor and not on_the_ground:
            slab = viewing.floor_middle(pose)[:2] + np.array([[-viewing.half], [viewing.half]])
            self._on_floor.show(
                pose.perspective,
                floor_colour(viewing, viewing.floor),
                pose.home[2] + 0.002 * min(viewing.robot_size, 1),
                slab,
            )

    def labels(self, pose: Pose) -> list[Label]:
        viewing = self.viewing
        if viewing.view.mode_shape or viewing.in_line_up:
            return []
        word, colour = words.status(pose.instant, viewing.theme)
        text = "building collapsed" if pose.instant.collapsed else words.robot_is(word)
        if (
            len(viewing.elevations) > 3
            and not viewing.is_near(pose.perspective)
            and pose.instant.contact is not Contact.FALLEN
            and viewing.home[0] == 0
        ):
            # On a tall building it is a speck, so the label stands beside its floor and points at it.
            beside = viewing.home + np.array([viewing.envelope[:8, 0].max(), -viewing.half, 0.3])
            return [Label(f"◂ {text}", colour, beside, ((1, 0),), "◂ robot slide-rock")]
        behind = 0.5 * viewing.robot_size * (viewing.camera_at(pose.perspective) == "top")
        upright = max(pose.robot_turn[2, 2], 0.5) if viewing.presenter.corners() is not None else 1
        above = pose.foot + np.array([0, behind, viewing.robot_height * upright + 0.1 * min(viewing.robot_size, 0.8)])
        return [Label(text, colour, above, ((0, 1), (0.8, 1), (0, 3)), "robot slide-rock")]
