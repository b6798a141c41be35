"""What a camera has to keep in sight, and how to fit that into a picture."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from physics.recording.path import Contact
from physics.rotations import matrices_of
from physics.run.robot_run import RobotRun
from physics.units import Floats
from scenes.geometry.shot import Box, Shot
from scenes.robots.presenter import Presenter
from scenes.viewing import Pose, Viewing

SIDE = Shot((0, 0, 0), 1)
OVERVIEW = Shot((0, 0, 0), 1, azimuth=15, elevation=9, lens=30, level=1)
# Round a robot of unit size and height.
_DRUM = np.array(
    [
        (out * np.cos(turn), out * np.sin(turn), z)
        for turn in np.arange(8) * np.pi / 4
        for out, z in ((0.5, 0), (0.5, 0.5), (0.2, 1))
    ]
)


def following(robot: RobotRun, presenter: Presenter) -> Shot:
    """The direction from which a robot is seen close up."""
    return Shot((0, 0, 0), 1, 30 if robot.station.slope_deg is None else -16, presenter.elevation, lens=34)


def sway_room(viewing: Viewing) -> float:
    """From the building's middle to the farthest that it is drawn. It moves in steps as a slider moves."""
    reach = viewing.exaggeration * viewing.run.summary.peak_corner_drift_m + viewing.ground_reach
    return viewing.outline.half_width + 1.2 * 1.5 ** max(0, math.ceil(math.log(max(reach, 1e-9) / 1.2, 1.5)))


def envelope(viewing: Viewing) -> Floats:
    """Points that an overview must keep in sight during the whole run."""
    side, front, areas = sway_room(viewing), viewing.outline.half_depth + 0.3, viewing.world.areas
    sweep = max(0, math.ceil(viewing.ground_reach - 0.5))  # of everything that stands on the ground
    foot = side if viewing.run.structure.isolated else min(side, viewing.outline.half_width + 0.5 + sweep)
    points = [(x, y, z) for wide, z in ((foot, 0), (side, viewing.top)) for x in (-wide, wide) for y in (-front, front)]
    if "slope" in areas and viewing.shows_slope:
        foot, (_, (_, wide, rise)) = areas["slope"].middle[0], areas["slope"].bounds
        far, high = foot + 1.38 * viewing.run.scenario.rubble.length + sweep, max(2.4, math.ceil(rise * 2) / 2 + 0.5)
        points += [(far, 0, 0), (far - 0.45, -wide, 0), (far - 0.45, wide, 0), (far - 1, 1, high), (foot + 1, 0, high)]
    if viewing.fall:
        points += map(tuple, viewing.fall.outline_from(viewing.fall.start))
    if "rubble" in areas:
        points += map(tuple, areas["rubble"].corners)
    for own in viewing.run.robots:
        path, room = own.station.home + own.path.position, own.robot.size + sweep
        low, high_corner = path.min(axis=0) - room, path.max(axis=0) + room
        points += [(x, y, 0) for x in (min(low[0], 0), max(high_corner[0], 0)) for y in (low[1], high_corner[1])]
        if own.station.slope_deg is not None:
            x, _, z = own.station.home + own.station.edges[1, 0] * own.station.surface[:, 0]
            points.append((x, 0, math.ceil(2 * (z + own.robot.height)) / 2))
    return np.array(points, dtype=float)


def _corners(low: Floats, high: Floats) -> Floats:
    return np.array(list(product(*zip(low, high, strict=True))))


def subjects_in_sight(viewing: Viewing, pose: Pose, from_afar: bool) -> list[Floats]:
    """Points round each thing that no label may cover. The building's hold its whole sway, so labels keep still."""
    things = [own.foot + _DRUM * (own.run.robot.size, own.run.robot.size, own.run.robot.height) for own in pose.robots]
    if from_afar:
        outline, ground = viewing.outline, viewing.carried(pose)
        sway = viewing.exaggeration * viewing.run.summary.peak_corner_drift_m
        roof = np.append(outline.plan.half_sides + np.array([sway, 0]), outline.elevations[-1])
        foot = _corners(-outline.plan.half_sides, outline.plan.half_sides)
        building = np.vstack([_corners(-roof, roof)[1::2], np.pad(foot, ((0, 0), (0, 1)))])
        things.append(ground + building.clip(max=(np.inf, np.inf, viewing.cuts.height(1) or np.inf)))
    return things


@dataclass(frozen=True)
class Schedule:
    """The stretch of a run that is being shown, and how fast. Moving cameras pace themselves by it."""

    start: float
    end: float
    speed: float = 1.0


@dataclass(frozen=True)
class Viewfinder:
    """What the cameras of one picture have to go by."""

    viewing: Viewing
    subjects: Floats  # points to keep in sight
    aspect: float
    margins: Box  # the part of the picture that they may fill
    inset: Box | None  # a part that they must stay out of
    schedule: Schedule

    def framing(self, direction: Shot) -> Shot:
        viewing = self.viewing
        below = viewing.section_depth if viewing.has_soil or not direction.lens else 0
        points = np.vstack([self.subjects, [(x, -viewing.outline.half_depth - 1.4, -below) for x in (-2, 2)]])
        points[:, 2] = points[:, 2].clip(max=viewing.cuts.height(float(direction.lens > 0)) or np.inf)
        return self.fitted(direction, points, self.margins, self.inset)

    def fitted(self, direction: Shot, points: Floats, margins: Box, inset: Box | None) -> Shot:
        return _framing(direction, points.round(3).tobytes(), self.aspect, margins, inset)

    @cached_property
    def row(self) -> Floats:
        """Points round every robot of a line-up, for as long as it stays near its start."""
        points = []
        for own in self.viewing.run.robots:
            path, size = own.path.position.clip(-1, 1), own.robot.size / 2
            for x, y, _ in (path.min(axis=0) - size, path.max(axis=0) + size):
                points += [own.station.home + np.array([x, y, z]) for z in (-0.1, own.robot.height)]
        return np.round(points, 3)

    @cached_property
    def robot_sizes(self) -> Floats:
        """(moments, 2): the width and the height that the first robot shows the camera that follows it."""
        own, presenter = self.viewing.run.robots[0], self.viewing.presenters[0]
        points, axes = presenter.shape(self.viewing.theme).points_at_rest, following(own, presenter).axes[:2]
        turns = (matrices_of(own.at(time).orientation) for time in np.linspace(0, self.viewing.run.duration, 13))
        return np.array([np.ptp(axes @ turn @ points.T, axis=1) for turn in turns])

    @cached_property
    def climax(self) -> float:
        """The middle of the largest slip on the schedule, or failing that the time of the largest drift."""
        run = self.viewing.run
        first, last = np.minimum(
            np.searchsorted(run.time, [self.schedule.start, self.schedule.end]),
            len(run.time) - 1,
        )
        slips = [
            (max(start - 1, first), min(end - 1, last))
            for own in run.robots[:1]
            for contact, start, end in own.path.episodes()
            if contact is not Contact.GRIPPING and start <= last and end > first
        ]
        if slips:
            travelled = run.robot.values("slip_distance")
            start, end = max(slips, key=lambda slip: travelled[slip[1]] - travelled[slip[0]])
            return float(run.time[start] + run.time[end]) / 2
        return float(run.time[first + np.hypot(*run.roof_drift[first : last + 1].T).argmax()])


@lru_cache(maxsize=64)
def _framing(direction: Shot, packed_points: bytes, aspect: float, margins: Box, inset: Box | None) -> Shot:
    points = np.frombuffer(packed_points).reshape(-1, 3)
    if inset is None:
        return direction.fitted(points, aspect, margins)
    left, bottom, right, top = margins
    # Give way to the inset sideways or downwards, whichever leaves the subject larger.
    beside, under = min(right, inset[0] - 0.02), min(top, max(inset[1] - 0.02, bottom + 0.2))
    shots = []
    for far_right, far_top in ((beside, top), (right, under)):
        for share in np.linspace(0, 1, 9):
            box = (left, bottom, right + (far_right - right) * share, top + (far_top - top) * share)
            shot = direction.fitted(points, aspect, box)
            if not (shot.project(points, aspect) > inset[:2]).all(axis=1).any():
                break
        shots.append(shot)
    return min(shots, key=lambda shot: shot.extent)
