"""From a trajectory to where things are drawn: the exaggeration, the layout of the site, and each instant's pose."""

import itertools
import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from physics.building.parameters import FLOOR_WIDTH
from physics.errors import InputError
from physics.recording.path import matrices_of
from physics.robots.rover.climbing import starting_place
from physics.rubble.parameters import SLOPE_LENGTH
from physics.scenario import robot_floor
from physics.trajectory import Instant, Trajectory
from physics.units import Floats
from scenes.geometry.mesh import rotation
from scenes.robots import presenter_of
from scenes.robots.presenter import Presenter
from scenes.subjects.line_up import places
from scenes.theme import THEMES, Theme
from scenes.view import View

HALF = FLOOR_WIDTH / 2  # buildings are modelled at this half width, and then widened
GANTRY_HEIGHT = 3.0  # m, from which a tuned mass hangs
MODE_CYCLE = 2.0  # s that a mode shape takes on screen, whatever its period
# The most that is drawn before the picture turns to nonsense.
_STOREY_LEAN, _BEARING_SHEAR, _PENDULUM_SWING = 0.25, 0.75, 1.1


@dataclass(frozen=True)
class Pose:
    """One instant as it is drawn, in metres and in fixed axes."""

    instant: Instant
    joints: Floats  # (levels + 1, 3): the drawn drift of the ground, which is none, and of each level
    home: Floats  # (3,) the place on its floor where the robot started
    robot: Floats  # (3,)
    robot_turn: Floats  # (3, 3)
    foot: Floats  # (3,) where the robot's height is measured from: under the middle of a body that rolls
    perspective: float  # 0 in the side view, 1 in the 3D view

    @property
    def ground(self) -> Floats:
        return self.instant.ground


@dataclass(frozen=True)
class Viewing:
    trajectory: Trajectory
    view: View
    exaggeration: float
    place: tuple[float, ...] | None = None  # on its floor, of a robot that stands beside the run's own

    @property
    def theme(self) -> Theme:
        return THEMES[self.view.theme]

    @cached_property
    def elevations(self) -> Floats:
        return self.trajectory.structure.elevations

    @cached_property
    def half(self) -> float:
        """Half of the floors' width."""
        return self.trajectory.structure.floor_width / 2

    @property
    def widening(self) -> float:
        return self.half / HALF

    @property
    def floor(self) -> int:
        return robot_floor(self.trajectory.scenario)

    @cached_property
    def presenter(self) -> Presenter:
        return presenter_of(self.trajectory.scenario)

    @property
    def robot_size(self) -> float:
        return self.presenter.size

    @property
    def robot_height(self) -> float:
        return self.presenter.height

    @property
    def on_slope(self) -> bool:
        return self.trajectory.scenario.robot.on_slope

    @property
    def shows_slab(self) -> bool:
        """It is there for a rover to be measured against."""
        wanted = self.view.layers.rubble and self.presenter.shows_forces and not self.in_line_up
        return self.on_slope or (wanted and not self.trajectory.debris)

    @cached_property
    def site(self) -> Floats:
        """(2, 3): the low and high corners round loose rubble and its rescue, from the rubble's middle."""
        debris, rescue = self.trajectory.debris, self.trajectory.rescue
        if debris is None:
            return np.zeros((2, 3))
        corners = debris.pile.placed()
        wide, top = np.abs(corners[..., 1]).max(), corners[..., 2].max()
        if self.trajectory.collapse and self.trajectory.scenario.rubble.column.setting == "open":
            wide = debris.reach
        low, high = np.array([-debris.reach, -wide, 0]), np.array([debris.reach, wide, top])
        if rescue:
            low[0], high[0] = rescue.start[0] - 0.6 * self.robot_size, max(high[0], rescue.survivor[0] + 0.6)
            high[2] = max(top, rescue.terrain.heights.max() + max(self.robot_height, 1.0))
        return np.array([low, high])

    @cached_property
    def pile(self) -> Floats:
        """The middle of loose rubble. It lies before the building, so that a robot crosses it towards the building."""
        return np.array([-(self.half + 0.9 + self.site[1, 0]), 0, 0])

    @cached_property
    def yard(self) -> Floats:
        """(2, 2): its low and high corners."""
        corners = np.array([[-HALF - 4.4, -HALF - 2.2], [HALF + 7.6, HALF + 2.2]]) * self.widening
        if self.trajectory.debris:
            corners[0, 0] = min(corners[0, 0], math.floor(self.pile[0] + self.site[0, 0] - 2.5))
        return corners

    @cached_property
    def surface(self) -> Floats:
        """Columns: the axes of what the robot stands on."""
        return rotation(1, -self.trajectory.scenario.rubble.slope * self.on_slope)

    @cached_property
    def home(self) -> Floats:
        """The robot starts mid-floor. On the ground under a base slab there is no room, so it stands beside."""
        if self.trajectory.rescue:
            return self.pile + self.trajectory.rescue.start
        if self.on_slope:
            return np.array([self.ramp_foot, 0, 0]) + self.surface[:, 0] * self.way_up
        if self.floor == 0:
            outside = self.half + (3.5 if self.in_line_up else 1.2 + self.robot_size)
            return self._place + np.array([-outside * self.trajectory.structure.isolated, 0, 0])
        return self._place + np.array([0, 0, self.elevations[self.floor]])

    @cached_property
    def _place(self) -> Floats:
        return places(self.trajectory)[0] if self.place is None else np.array(self.place)

    def floor_middle(self, pose: Pose) -> Floats:
        return pose.home - self._place

    @property
    def in_line_up(self) -> bool:
        return bool(self.trajectory.beside or self.place)

    @cached_property
    def beside(self) -> list["Viewing"]:
        others = zip(self.trajectory.beside, places(self.trajectory)[1:], strict=True)
        return [replace(self, trajectory=run, place=tuple(place)) for run, place in others]

    @property
    def shows_forces(self) -> bool:
        return self.presenter.shows_forces and not (self.in_line_up or self.view.mode_shape)

    @property
    def top(self) -> float:
        """The height of the highest thing drawn."""
        gantry = GANTRY_HEIGHT * self.trajectory.structure.has_tuned_mass
        return float(
            max(
                self.elevations[-1] + max(gantry, 0.9), self.home[2] * (not self.on_slope) + max(self.robot_height, 0.9)
            )
        )

    @property
    def size(self) -> float:
        """A length by which to scale the surroundings; it moves in steps, so that they are seldom rebuilt."""
        return 12.0 * 1.5 ** max(0, math.ceil(math.log(self.elevations[-1] / 12, 1.5)))

    @property
    def has_soil(self) -> bool:
        return self.trajectory.scenario.soil.thickness > 0

    @property
    def section_depth(self) -> float:
        """How much earth the side view shows. A soil layer is not drawn to scale."""
        return self.size * (0.27 if self.has_soil else 0.05)

    @property
    def yard_depth(self) -> float:
        """From the building's middle to the yard's front edge, where the ground is shown in section."""
        return self.half + 2.2 * self.widening

    def camera_at(self, perspective: float) -> str:
        return self.view.camera if perspective >= 0.5 else self.view.side_camera

    def is_near(self, perspective: float) -> bool:
        """Whether the camera comes so close to the robot that the rest of the site is out of sight."""
        return self.camera_at(perspective) in ("follow", "eye", "cinematic", "rubble")

    @property
    def ramp_foot(self) -> float:
        return self.half + 1.3

    @property
    def ramp_scale(self) -> float:
        """The rubble is modelled at its usual length, and then scaled."""
        return self.trajectory.scenario.rubble.length / SLOPE_LENGTH

    @property
    def way_up(self) -> float:
        """m from the slope's foot to where a robot on it starts."""
        return starting_place(self.trajectory.rover, self.trajectory.scenario.rubble.length)

    @property
    def ramp_top(self) -> Floats:
        slope = np.radians(self.trajectory.scenario.rubble.slope)
        return np.array(
            [
                self.ramp_foot + self.ramp_scale * SLOPE_LENGTH * np.cos(slope),
                0,
                self.ramp_scale * SLOPE_LENGTH * np.sin(slope),
            ]
        )

    @cached_property
    def peak_demand(self) -> float:
        """In g, on friction."""
        return max(float(np.hypot(*map(self.trajectory.robot.values, ("demand_x", "demand_y"))).max()), 1e-3)

    @cached_property
    def ground_reach(self) -> float:
        return float(np.abs(self.trajectory.ground_displacement).max())

    def carried(self, pose: Pose) -> Floats:
        """How far labels move with the ground: not at all while it only trembles, so that they can be read."""
        return pose.ground * (self.ground_reach > 0.04 * self.size)

    @cached_property
    def envelope(self) -> Floats:
        """Points that a camera must keep in sight during the whole run. They move in steps as a slider moves."""
        trajectory = self.trajectory
        reach = self.exaggeration * trajectory.summary.peak_roof_drift_m + self.ground_reach
        side = self.half + 1.2 * 1.5 ** max(0, math.ceil(math.log(max(reach, 1e-9) / 1.2, 1.5)))
        front = self.half + 0.3
        points = [(x, y, z) for x in (-side, side) for y in (-front, front) for z in (0, self.top)]
        sweep = max(0, math.ceil(self.ground_reach - 0.5))  # of everything that stands on the ground
        if self.on_slope:
            points.append((*self.ramp_top[:2], math.ceil(2 * (self.ramp_top[2] + self.robot_height)) / 2))
        if self.shows_slab:
            far, high = (
                self.ramp_foot + self.ramp_scale * (SLOPE_LENGTH + 1.3) + sweep,
                max(2.4, math.ceil(self.ramp_top[2] * 2) / 2 + 0.5),
            )
            points += [
                (far, -2 * self.ramp_scale, 0),
                (far, 2 * self.ramp_scale, 0),
                (far - 1, 1, high),
                (self.ramp_foot + 1, 0, high),
            ]
        if trajectory.debris:
            points += map(tuple, self.site_corners)
        path, room = self.home + trajectory.robot.position, self.robot_size + sweep
        low, high_corner = path.min(axis=0) - room, path.max(axis=0) + room
        points += [(x, y, 0) for x in (min(low[0], 0), max(high_corner[0], 0)) for y in (low[1], high_corner[1])]
        return np.array(points, dtype=float)

    @cached_property
    def site_corners(self) -> Floats:
        return self.pile + np.array(list(itertools.product(*self.site.T)))

    @cached_property
    def note(self) -> str:
        """What every picture says about its own truth."""
        if mode := self.view.mode_shape:
            period = self.trajectory.structure.periods[mode - 1]
            return f"Mode {mode}, period {period:.3g} s: its shape only, not to scale in size or time"
        lowered = f", lowered from ×{self.view.exaggeration:g}" if self.exaggeration < self.view.exaggeration else ""
        shaken = self.trajectory.ground.acceleration.any()
        drift = f"Drift drawn ×{self.exaggeration:g}{lowered}" if shaken else "The ground is still"
        return drift + "".join({own.presenter.note for own in (self, *self.beside)})

    def pose(self, time: float, perspective: float) -> Pose:
        instant = self._mode_instant(time) if self.view.mode_shape else self.trajectory.at(time)
        joints = np.zeros((len(instant.drifts) + 1, 3))
        joints[1:, :2] = instant.drifts * self.exaggeration
        level = self.trajectory.structure.floors.start + self.floor if self.floor else 0
        home = instant.ground + self.home + joints[level]
        # A falling robot leaves the exaggerated part of its floor's drift behind as it drops.
        dropped = min(1.0, max(0.0, -instant.position[2] / (0.8 * self.home[2]))) if self.floor else 0.0
        robot = home + instant.position - dropped * joints[level] * (1 - 1 / self.exaggeration)
        return Pose(
            instant,
            joints,
            home,
            robot,
            matrices_of(instant.orientation),
            robot - (0, 0, self.presenter.pivot),
            perspective,
        )

    def _mode_instant(self, time: float) -> Instant:
        structure = self.trajectory.structure
        shape = structure.mode_shapes[:, self.view.mode_shape - 1]
        links = np.abs(np.diff(shape, prepend=0))
        size = min(0.7 * float(np.min(_link_room(self.trajectory) / np.maximum(links, 1e-9))), 0.08 * self.size)
        drifts = np.outer(shape * size * np.sin(2 * np.pi * time / MODE_CYCLE), [1, 0]) / self.exaggeration
        return replace(self.trajectory.at(0), time=time, drifts=drifts)


def viewed(trajectory: Trajectory, view: View, peers: tuple[Trajectory, ...] = ()) -> Viewing:
    """`peers` are runs that are shown with it, and so share its exaggeration."""
    modes = len(trajectory.structure.masses)
    if view.mode_shape > modes:
        raise InputError(f"view.mode_shape = {view.mode_shape} does not exist; this building has modes 1 to {modes}.")
    room = min(_most_exaggeration(run) for run in (trajectory, *peers))
    if room >= view.exaggeration:
        return Viewing(trajectory, view, view.exaggeration)
    return Viewing(trajectory, view, max(1.0, math.floor(room * 2) / 2 if room < 10 else math.floor(room)))


def _link_room(trajectory: Trajectory) -> Floats:
    structure = trajectory.structure
    bearing, pendulum = [_BEARING_SHEAR] * structure.isolated, [_PENDULUM_SWING] * structure.has_tuned_mass
    return np.array([*bearing, *(_STOREY_LEAN * structure.heights), *pendulum])


def _most_exaggeration(trajectory: Trajectory) -> float:
    summary = trajectory.summary
    links = (summary.peak_isolator_drift_m, *summary.peak_storey_drifts_m, summary.peak_tuned_mass_stroke_m)
    peaks = np.array([*(peak for peak in links if peak is not None), summary.peak_roof_drift_m])
    room = np.append(_link_room(trajectory), max(1.5, 0.12 * trajectory.structure.elevations[-1]))
    return float(np.min(room / np.maximum(peaks, 1e-12)))
