"""Where everything is drawn at one instant."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from physics.building.links import stretches
from physics.building.turning import swept
from physics.recording.fall import Fall
from physics.recording.path import BodyState
from physics.recording.recording import Instant
from physics.rotations import matrices_of
from physics.run.robot_run import RobotRun
from physics.units import Floats
from physics.world.body import shares_by_height
from scenes.geometry.graph import matrices_from
from scenes.geometry.shot import ease
from scenes.robots.presenter import Presenter
from scenes.subjects.known import Known, known_at
from scenes.viewing.exaggeration import link_room

if TYPE_CHECKING:
    from scenes.viewing.viewing import Viewing

MODE_CYCLE = 2.0  # s that a mode shape takes on screen, whatever its period
_SPREADING = 1.6  # s from a last landing, until the pieces are nearly where they will lie


@dataclass(frozen=True)
class RobotPose:
    run: RobotRun
    presenter: Presenter
    state: BodyState
    home: Floats  # (3,) the place on its floor where it started
    position: Floats  # (3,)
    turn: Floats  # (3, 3)
    surface: Floats  # (3, 3): its station's, turned with the floor

    @property
    def foot(self) -> Floats:
        """Where its height is measured from: under the middle of a body that rolls."""
        return self.position - np.array([0, 0, self.run.robot.pivot])


@dataclass(frozen=True)
class Pose:
    """One instant as it is drawn, in metres and in fixed axes."""

    instant: Instant
    # (joints, 4, 4): the drawn turn and drift of the ground, which are none, and each level; then `Viewing.breaking`
    carrier_matrices: Floats
    robots: tuple[RobotPose, ...]  # none while a mode shape is shown
    perspective: float  # 0 in the side view, 1 in the 3D view
    broken: tuple[int, ...] = ()  # the storeys that have failed, from 1
    known: Known | None = None  # by the robot of a search
    ruined: float = 0.0  # from 0 to 1, as the building comes down

    @property
    def ground(self) -> Floats:
        return self.instant.ground

    @property
    def joints(self) -> Floats:
        """(carriers, 3): the drawn drift of each one's middle."""
        return self.carrier_matrices[:, :3, 3]


def pose_at(viewing: Viewing, time: float, perspective: float) -> Pose:
    instant = _mode_instant(viewing, time) if viewing.view.mode_shape else viewing.run.recording.at(time)
    exaggeration, recording = viewing.exaggeration_at(time), viewing.run.recording
    drifts, twists = np.zeros((len(instant.drifts) + 1, 3)), np.append(0, instant.twists) * exaggeration
    drifts[1:, :2] = instant.drifts * exaggeration
    matrices = matrices_from(_turns(twists), drifts)
    robots = () if viewing.view.mode_shape else zip(viewing.run.robots, viewing.presenters, strict=True)
    posed = tuple(_robot_pose(viewing, *own, instant, matrices) for own in robots)
    known = known_at(viewing.run, time) if viewing.shows_a_search else None
    if not (fall := viewing.fall):
        return Pose(instant, matrices, posed, perspective, known=known)
    if instant.falling:
        matrices, posed = recording.carriers_in_the_fall(time), tuple(_fallen(own, fall, instant) for own in posed)
    more = matrices[[recording.carriers.index(carrier) for carrier, _ in viewing.breaking]]
    more[[instant.falling and until <= time for _, until in viewing.breaking], :3] = 0
    broken = tuple(storey for storey, at in fall.failures.items() if instant.falling and at <= time)
    ruined = ease((time - fall.start) / (fall.landed + _SPREADING - fall.start)) ** 2 if broken else 0.0
    return Pose(instant, np.concatenate([matrices, more]), posed, perspective, broken, known, ruined)


def _robot_pose(viewing: Viewing, own: RobotRun, presenter: Presenter, instant: Instant, matrices: Floats) -> RobotPose:
    state, station = own.at(instant.time), own.station
    floor = matrices[viewing.run.recording.carriers.index(viewing.world.body(own.name).carrier)]
    if station.takes_the_stairs:
        levels = viewing.outline.levels
        shares = shares_by_height(state.position[2], np.array(list(levels.values())))
        floor = np.tensordot(shares, matrices[[viewing.run.recording.carriers.index(name) for name in levels]], 1)
    turn = floor[:3, :3]
    drift = floor[:3, 3] + (turn @ station.home - station.home)
    home, surface = instant.ground + station.home + drift, turn @ station.surface
    # A falling robot leaves its floor's turn, and the exaggerated part of its drift, behind as it drops.
    dropped = float(np.clip(-state.position[2] / (0.6 * station.home[2]), 0, 1)) if station.floor else 0.0
    if dropped:
        turn = _turns(np.arctan2(turn[1, 0], turn[0, 0]) * (1 - dropped))
    position = home + turn @ state.position - dropped * drift * (1 - 1 / viewing.exaggeration_at(instant.time))
    return RobotPose(own, presenter, state, home, position, turn @ matrices_of(state.orientation), surface)


def _mode_instant(viewing: Viewing, time: float) -> Instant:
    structure = viewing.run.structure
    drifts, twists = structure.mode_shape(viewing.view.mode_shape - 1)
    corners = np.array([drifts + swept(twists, corner) for corner in structure.plan.corners])
    links = np.linalg.norm(stretches(structure.supports) @ corners, axis=2).max(axis=0)
    size = min(0.7 * float(np.min(link_room(viewing.run) / np.maximum(links, 1e-9))), 0.08 * viewing.scale)
    now = size * np.sin(2 * np.pi * time / MODE_CYCLE) / viewing.exaggeration
    return replace(viewing.run.recording.at(0), time=time, drifts=now * drifts, twists=now * twists)


def _fallen(robot: RobotPose, fall: Fall, instant: Instant) -> RobotPose:
    """One that is clear of the building stays as it was."""
    if robot.run.name not in fall.index:
        return robot
    pose = fall.pose(robot.run.name, instant.time)
    position = instant.ground + pose[:3]
    return replace(robot, home=position - robot.state.position, position=position, turn=matrices_of(pose[3:]))


def _turns(angles: Floats) -> Floats:
    """(..., 3, 3), anticlockwise about the upright."""
    turns = np.zeros((*np.shape(angles), 3, 3))
    turns[..., 0, 0], turns[..., 1, 0], turns[..., 2, 2] = np.cos(angles), np.sin(angles), 1
    turns[..., 0, 1], turns[..., 1, 1] = -turns[..., 1, 0], turns[..., 0, 0]
    return turns
