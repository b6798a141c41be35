"""A run with a view: what builders, cameras and overlays ask of the two together."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from physics.control.search.referee import account_of
from physics.errors import InputError
from physics.recording.fall import Fall
from physics.rotations import matrices_of
from physics.run.trajectory import Trajectory
from physics.units import Floats
from physics.world.body import Body
from physics.world.frame import Outline
from physics.world.world import World
from scenes.geometry.graph import matrices_from
from scenes.geometry.shot import ease
from scenes.plant import exhibits_of
from scenes.plant.exhibit import Exhibit
from scenes.robots.presenter import Presenter
from scenes.subjects.table import Subject, subject_of
from scenes.theme import THEMES, Theme
from scenes.view import INSIDE, View
from scenes.viewing.cuts import Cuts
from scenes.viewing.exaggeration import EASING, most_exaggeration
from scenes.viewing.note import note_on
from scenes.viewing.pose import Pose, pose_at

_CLOSING_IN = 2.5  # s


@dataclass(frozen=True)
class Viewing:
    run: Trajectory
    view: View
    exaggeration: float
    peers: tuple[Trajectory, ...] = ()  # shown with it, and so to its scales

    def of(self, peer: Trajectory) -> Self:
        return replace(self, run=peer, view=self.view.model_copy(update={"mode_shape": 0}), peers=())

    @property
    def world(self) -> World:
        return self.run.world

    @property
    def fall(self) -> Fall | None:
        return None if self.view.mode_shape else self.run.recording.fall

    @cached_property
    def breaking(self) -> tuple[tuple[str, float], ...]:
        """More joints, for what will break: each goes with a carrier until a time, and then has no size."""
        gone = ((self.world.body(name), time) for name, time in (self.fall.gone.items() if self.fall else ()))
        return tuple(dict.fromkeys((own.carrier, time) for body, time in gone for own in (body, body.span or body)))

    def joints_of(self, body: Body) -> tuple[int, int]:
        """Among a pose's matrices: that of its own end, and that of its other."""
        carriers, ends = self.run.recording.carriers, (body.carrier, (body.span or body).carrier)
        if self.fall and body.name in self.fall.gone:
            first, second = (len(carriers) + self.breaking.index((own, self.fall.gone[body.name])) for own in ends)
            return first, second
        return carriers.index(ends[0]), carriers.index(ends[1])

    def nearness_to_the_fall(self, time: float) -> float:
        """From 0 to 1, which it is at a collapse."""
        collapse = math.inf if self.view.mode_shape else self.run.response.collapse_time
        return ease(1 + (time - collapse) / min(EASING, collapse)) if collapse < math.inf else 0.0

    def exaggeration_at(self, time: float) -> float:
        return 1 + (self.exaggeration - 1) * (1 - self.nearness_to_the_fall(time))

    @property
    def theme(self) -> Theme:
        return THEMES[self.view.theme]

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self.run.scenario)

    @cached_property
    def presenters(self) -> tuple[Presenter, ...]:
        return tuple(self.subject.presenter(own.robot) for own in self.run.robots)

    @cached_property
    def exhibits(self) -> dict[str, Exhibit]:
        return exhibits_of(self.run)

    def place_of(self, name: str, pose: Pose) -> Floats:
        """(4, 4), as it is drawn, of a body that is fixed to its floor."""
        body = self.world.body(name)
        if self.fall and pose.instant.falling:
            matrix = self.run.recording.matrix_in_the_fall(body, pose.instant.time)
        else:
            matrix = pose.carrier_matrices[self.joints_of(body)[0]] @ matrices_from(
                matrices_of(body.pose[3:]), body.pose[:3]
            )
        return matrices_from(matrix[:3, :3], matrix[:3, 3] + pose.ground)

    @cached_property
    def marks(self) -> tuple[str, ...]:
        """The names of what is drawn over the world to explain it."""
        return () if self.view.mode_shape else self.subject.marks(self.run.scenario)

    @property
    def shows_a_search(self) -> bool:
        return "knowledge" in self.marks

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.run.structure)

    @cached_property
    def top(self) -> float:
        """The height of the highest thing on the building, with some room over its roof."""
        tops = [self.outline.elevations[-1] + 0.9, self.world.areas["building"].bounds[1, 2]]
        return float(
            max(*tops, *(own.station.home[2] + own.robot.height for own in self.run.robots if own.station.floor))
        )

    @cached_property
    def scale(self) -> float:
        """A length by which to size the surroundings; it moves in steps, so that they are seldom rebuilt."""
        return 12.0 * 1.5 ** max(0, math.ceil(math.log(self.outline.elevations[-1] / 12, 1.5)))

    @property
    def has_soil(self) -> bool:
        return self.run.scenario.soil.thickness > 0

    @property
    def section_depth(self) -> float:
        """How much earth the side view shows. A soil layer is not drawn to scale."""
        return self.scale * (0.27 if self.has_soil else 0.05)

    @property
    def shows_slope(self) -> bool:
        """Its layer cannot take it from under a robot."""
        return self.view.layers.rubble or any(own.slope_deg is not None for own in self.world.stations.values())

    def camera_at(self, perspective: float) -> str:
        return self.view.camera if perspective >= 0.5 else self.view.side_camera

    def insideness(self, perspective: float) -> float:
        """1 for a camera that rides a floor. It rises from 0 as the move from the side view to such a one ends."""
        return float(np.interp(perspective, (0.85, 1), (0, 1))) if self.view.camera in INSIDE else 0.0

    def closing_in(self, time: float) -> float:
        """From 0 to 1, as a robot sets out on its search; and back, if the building is about to fall."""
        account = account_of(self.run.recording)
        closeness = ease((time - account.set_out) / _CLOSING_IN + 0.4) if account and account.set_out else 1.0
        caught = self.run.sway.collapsed and not self.run.response.standing  # and not searching the ruin
        return min(closeness, ease((self.run.duration - time) / _CLOSING_IN)) if caught else closeness

    def is_near(self, perspective: float) -> bool:
        """Whether the camera comes so close that the rest of the world is out of sight."""
        return self.camera_at(perspective) in ("follow", "eye", "cinematic", "rubble", "plant")

    @cached_property
    def demand_scale(self) -> float:
        """In g: room for the largest demand on friction, and for its limit."""
        robots = [own for run in (self.run, *self.peers) for own in run.robots[:1]]
        demands = (np.hypot(*map(own.path.values, ("demand_x", "demand_y"))).max() for own in robots)
        return float(max(1e-3, *demands, *(1.2 * own.robot.friction for own in robots)))

    @cached_property
    def ground_reach(self) -> float:
        return float(np.abs(self.run.response.ground_displacement).max())

    def carried(self, pose: Pose) -> Floats:
        """How far labels move with the ground: not at all while it only trembles, so that they can be read."""
        return pose.ground if self.ground_reach > 0.04 * self.scale else np.zeros(3)

    @cached_property
    def note(self) -> str:
        return note_on(self)

    @property
    def cuts(self) -> Cuts:
        return Cuts(self)

    def pose(self, time: float, perspective: float) -> Pose:
        return pose_at(self, time, perspective)


def viewed(run: Trajectory, view: View, peers: tuple[Trajectory, ...] = ()) -> Viewing:
    modes = len(run.structure.natural_periods)
    if view.mode_shape and not run.response.is_modelled:
        raise InputError("Given floor motions have no modes to show; set view.mode_shape = 0.")
    if view.mode_shape > modes:
        raise InputError(f"view.mode_shape = {view.mode_shape} does not exist; this building has modes 1 to {modes}.")
    if (view.floor or 0) > (storeys := run.scenario.building.storeys):
        raise InputError(f"view.floor = {view.floor} does not exist; this building has floors 0 to {storeys}.")
    room = min(most_exaggeration(own) for own in (run, *peers))
    if room >= view.exaggeration:
        return Viewing(run, view, view.exaggeration, peers)
    return Viewing(run, view, max(1.0, math.floor(room * 2) / 2 if room < 10 else math.floor(room)), peers)
