"""The named cameras. Each gives the shot for one pose, in the side view or in 3D."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from physics.recording.path import Contact
from physics.units import Floats
from scenes.cameras.shot import Box, Shot, ease
from scenes.geometry.mesh import rotation
from scenes.viewing import Pose, Viewing

_SIDE = Shot((0, 0, 0), 1)
OVERVIEW = Shot((0, 0, 0), 1, azimuth=15, elevation=12, lens=32)
_ORBIT_SPEED = 9.0  # degrees a second of film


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
        points = np.vstack([self.subjects, [(x, -viewing.half - 1.4, -below) for x in (-2, 2)]])
        return _framing(direction, points.round(3).tobytes(), self.aspect, self.margins, self.inset)

    @cached_property
    def row(self) -> Floats:
        """Points round every robot of a line-up, for as long as it stays near its start."""
        points = []
        for own in (self.viewing, *self.viewing.beside):
            path, size = own.trajectory.robot.position.clip(-1, 1), own.robot_size / 2
            for x, y, _ in (path.min(axis=0) - size, path.max(axis=0) + size):
                points += [own.home + np.array([x, y, z]) for z in (-0.1, own.robot_height)]
        return np.round(points, 3)

    @cached_property
    def climax(self) -> float:
        """The middle of the largest slip on the schedule, or failing that the time of the largest drift."""
        trajectory = self.viewing.trajectory
        first, last = np.minimum(
            np.searchsorted(trajectory.time, [self.schedule.start, self.schedule.end]),
            len(trajectory.time) - 1,
        )
        travelled = trajectory.robot.signals["slip_distance"].values
        slips = [
            (max(start - 1, first), min(end - 1, last))
            for contact, start, end in trajectory.robot.episodes()
            if contact is not Contact.GRIPPING and start <= last and end > first
        ]
        if slips:
            start, end = max(slips, key=lambda slip: travelled[slip[1]] - travelled[slip[0]])
            return float(trajectory.time[start] + trajectory.time[end]) / 2
        return float(trajectory.time[first + np.hypot(*trajectory.roof_drift[first : last + 1].T).argmax()])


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
        for share in np.linspace(0, 1, 5):
            box = (left, bottom, right + (far_right - right) * share, top + (far_top - top) * share)
            shot = direction.fitted(points, aspect, box)
            if not (shot.project(points, aspect) > inset[:2]).all(axis=1).any():
                break
        shots.append(shot)
    return min(shots, key=lambda shot: shot.extent)


def _overview(finder: Viewfinder, _pose: Pose, flat: bool) -> Shot:
    return finder.framing(_SIDE if flat else OVERVIEW)


def _front(finder: Viewfinder, _pose: Pose, _flat: bool) -> Shot:
    return finder.framing(replace(OVERVIEW, azimuth=0, elevation=7, lens=24))


def _top(finder: Viewfinder, _pose: Pose, _flat: bool) -> Shot:
    return finder.framing(replace(OVERVIEW, azimuth=0, elevation=89, lens=14))


def near_robot(viewing: Viewing, pose: Pose, aspect: float, flat: bool, room: float) -> Shot:
    """Rides with the floor, so that the robot is seen to slide on it, and follows once the robot strays far."""
    size, height = viewing.robot_size, viewing.robot_height
    leash = 0.35 * size
    # The lean of a rocking robot is followed gently, and a toppled one is kept whole in the picture.
    up = pose.robot_turn[:, 2] * (1, 1, 0) * (viewing.presenter.corners() is not None)
    middle = pose.foot + 0.5 * viewing.robot_height * up * (up @ up)
    slip = (middle - pose.home) @ viewing.surface
    aim = (
        middle
        - viewing.surface @ (leash * np.tanh(slip / leash) * (1, 1, 0))
        + (0, 0, max(0.36 * height, 0.5 * height - 0.12))
    )
    extent = room * max(min(1.55 * height, 1.15 * height + 0.3), 2.2 * size / aspect, 0.8 * size)
    if flat:
        return Shot(tuple(aim), extent)
    elevation = 16 if viewing.presenter.shows_forces else 24
    return Shot(tuple(aim), 1.1 * extent, azimuth=-16 if viewing.on_slope else 30, elevation=elevation, lens=34)


def _follow(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    if finder.viewing.trajectory.rescue:
        return _chase(finder, pose, flat)
    if finder.viewing.beside:
        return _whole_row(finder, pose, flat)
    return near_robot(finder.viewing, pose, finder.aspect, flat, finder.viewing.presenter.room)


def _whole_row(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    """Rides with the floor of a line-up, and leaves its top left to the table."""
    viewing, (left, bottom, right, top) = finder.viewing, finder.margins
    direction = _SIDE if flat else replace(OVERVIEW, azimuth=8, elevation=24)
    shot = _framing(direction, finder.row.tobytes(), finder.aspect, (left + 0.1, bottom, right, top - 0.25), None)
    return replace(shot, aim=tuple(shot.aim + pose.home - viewing.home))


def _chase(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    """Looks ahead of a robot on a rescue. It turns with one that is driven by hand, so that left stays left."""
    viewing = finder.viewing
    extent = viewing.robot_size * max(3.1, 4.6 / finder.aspect)
    by_hand = viewing.trajectory.scenario.mission.inputs is not None and not flat
    yaw = np.degrees(np.arctan2(pose.robot_turn[1, 0], pose.robot_turn[0, 0])) if by_hand else 0.0
    aim = pose.robot - 0.6 * pose.ground + rotation(2, yaw) @ (0.2 * extent, 0, 0.17 * extent)
    if flat:
        return Shot(tuple(aim), extent)
    if by_hand:
        return Shot(tuple(aim), extent, azimuth=yaw - 84, elevation=19, lens=42)
    arriving = ease(1 - pose.instant.signals["to_go"] / 3.5)  # from the side, the robot does not hide the survivor
    return Shot(tuple(aim), extent, azimuth=-54 + 40 * arriving, elevation=14, lens=42)


def _rubble(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    """Loose rubble, or failing that the whole site."""
    viewing = finder.viewing
    if not viewing.trajectory.debris:
        return _overview(finder, pose, flat)
    points = viewing.site_corners * (1, 0.6, 1) - (0, 0, 0.03 * viewing.site[1, 0] * flat)
    points = np.vstack([points, viewing.site_corners[1::2] * (1, 0, 1)])
    direction = _SIDE if flat else replace(OVERVIEW, azimuth=-24, elevation=17)
    return _framing(direction, points.round(3).tobytes(), finder.aspect, finder.margins, finder.inset)


def _eye(finder: Viewfinder, pose: Pose, _flat: bool) -> Shot:
    viewing = finder.viewing
    signals, turn = (
        pose.instant.signals,
        np.eye(3) if viewing.presenter.pivot else pose.robot_turn,
    )  # rolling, it would reel
    lens = pose.foot + turn @ viewing.presenter.eye(signals)
    x, y, z = turn @ rotation(1, 10 + signals.get("camera_x", 0))[:, 0]
    shot = Shot(
        (0, 0, 0),
        min(5.0, 6 * viewing.robot_size),
        np.degrees(np.arctan2(y, x)) - 90,
        -np.degrees(np.arcsin(np.clip(z, -1, 1))),
        lens=62,
    )
    return replace(shot, aim=tuple(lens - shot.distance * shot.axes[2]))


def _orbit(finder: Viewfinder, pose: Pose, _flat: bool) -> Shot:
    schedule = finder.schedule
    sweep = _ORBIT_SPEED * (schedule.end - schedule.start) / schedule.speed
    first = OVERVIEW.azimuth - min(sweep / 3, 30)
    # Framed from all round at once, so that the picture does not breathe as the camera circles.
    around = [finder.framing(replace(OVERVIEW, azimuth=azimuth)) for azimuth in range(0, 360, 45)]
    aim = np.mean([shot.aim for shot in around], axis=0)
    extent = max(shot.extent + abs((shot.aim - aim) @ shot.axes[0]) / finder.aspect for shot in around)
    azimuth = first + _ORBIT_SPEED * (pose.instant.time - schedule.start) / schedule.speed
    return replace(OVERVIEW, aim=tuple(aim), extent=extent, azimuth=azimuth)


def _cinematic(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    """Opens wide, closes in on the robot for its largest slip, and pulls back."""
    start, end, time = finder.schedule.start, finder.schedule.end, pose.instant.time
    span = end - start
    climax = min(max(finder.climax, start + 0.12 * span), end - 0.12 * span)
    hold, move = min(0.12 * span, 2 * finder.schedule.speed), min(0.25 * span, 4 * finder.schedule.speed)
    arrive, leave = max(climax - hold, start + 0.1 * span), min(climax + hold, end - 0.1 * span)
    closeness = min(
        ease(1 + (time - arrive) / min(move, arrive - start)),
        ease(1 - (time - leave) / min(move, end - leave)),
    )
    shot = _overview(finder, pose, flat).blended(_follow(finder, pose, flat), closeness)
    return shot if flat else replace(shot, azimuth=shot.azimuth + 16 * ((time - start) / span - 0.5))


CAMERAS: dict[str, Callable[[Viewfinder, Pose, bool], Shot]] = {
    "overview": _overview,
    "front": _front,
    "top": _top,
    "follow": _follow,
    "rubble": _rubble,
    "eye": _eye,
    "orbit": _orbit,
    "cinematic": _cinematic,
}


def shot_for(finder: Viewfinder, pose: Pose) -> Shot:
    """The side view's shot, the 3D view's, or one on the way between them."""
    view = finder.viewing.view
    flat = CAMERAS[view.side_camera](finder, pose, True).adjusted(view.pan) if pose.perspective < 1 else None
    deep = CAMERAS[view.camera](finder, pose, False).adjusted(view.orbit) if pose.perspective > 0 else None
    return flat.blended(deep, pose.perspective) if flat and deep else flat or deep or _SIDE
