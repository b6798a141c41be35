"""The named cameras. Each gives the shot for one pose, in the side view or in 3D."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np

from physics.rotations import matrices_of, rotation
from scenes.cameras import inside
from scenes.cameras.fall import through_the_fall
from scenes.cameras.framing import OVERVIEW, SIDE, Viewfinder, following
from scenes.cameras.indoors import indoors
from scenes.geometry.shot import Shot, ease
from scenes.view import FARTHEST_PAN, INSIDE, ZOOMS, Orbit, Pan
from scenes.viewing import Pose, RobotPose, Viewing

Camera = Callable[[Viewfinder, Pose, bool], Shot]
ELEVATIONS = (1.0, 89.5)  # degrees: never under the ground, and never past the vertical
_CLOSE_STRAY = 0.15  # of its size: how far a robot that fills the picture strays from the middle
_INTO_A_FLOOR = 40.0  # degrees of elevation, at which the rooms of an uncovered floor are seen over their walls
_ORBIT_SPEED = 9.0  # degrees a second of film


def _overview(finder: Viewfinder, _pose: Pose, flat: bool) -> Shot:
    viewing = finder.viewing
    # A twist shows in the roof's outline, and so from higher up; rooms are still looked into from the street.
    from_above = viewing.run.structure.torsion and not viewing.world.furnished
    return finder.framing(
        SIDE if flat else replace(OVERVIEW, elevation=30) if from_above else _from_the_street(viewing)
    )


def _from_the_street(viewing: Viewing) -> Shot:
    """From over the roof of a low building. The taller it is, the more of it stands against the sky."""
    height, heights = viewing.outline.elevations[-1], (4, 10, 20)
    elevation, lens = np.interp(height, heights, (19, 6, 1)), np.interp(height, heights, (40, 34, 34))
    lowest = 12 if viewing.world.furnished else 0  # or the top floor would be seen edge on
    return replace(OVERVIEW, elevation=max(round(float(elevation)), lowest), lens=round(float(lens)))


def _front(finder: Viewfinder, _pose: Pose, _flat: bool) -> Shot:
    return finder.framing(replace(OVERVIEW, azimuth=0, elevation=7, lens=24))


def _top(finder: Viewfinder, _pose: Pose, _flat: bool) -> Shot:
    return finder.framing(replace(OVERVIEW, azimuth=0, elevation=89, lens=14))


def near_robot(robot: RobotPose, aspect: float, flat: bool, room: float, stray: float = 0.35) -> Shot:
    """Rides with the floor, so that the robot is seen to slide on it, and follows once the robot strays far.

    `stray` is how far, as a share of its size.
    """
    size, height, station = robot.run.robot.size, robot.run.robot.height, robot.run.station
    # The lean of a rocking robot is followed gently, and a toppled one is kept whole in the picture.
    up = np.zeros(3) if robot.presenter.corners() is None else robot.turn[:, 2] * (1, 1, 0)
    middle, leash = robot.foot + 0.5 * height * up * (up @ up), stray * size
    slip = (middle - robot.home) @ station.surface
    aim = middle - station.surface @ (leash * np.tanh(slip / leash) * (1, 1, 0))
    aim[2] += max(0.36 * height, 0.5 * height - 0.12)
    extent = room * max(min(1.55 * height, 1.15 * height + 0.3), 2.2 * size / aspect, 0.8 * size)
    if flat:
        return Shot(tuple(aim), extent)
    return replace(following(robot.run, robot.presenter), aim=tuple(aim), extent=1.1 * extent)


def _near(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    robot = pose.robots[0]
    if flat:
        return near_robot(robot, finder.aspect, flat, robot.presenter.room)
    # As close as leaves room for its widest and its tallest moments, for its straying, and for its label.
    (widths, heights), stray = finder.robot_sizes.T, 2 * _CLOSE_STRAY * robot.run.robot.size
    extent = max(np.median(heights) / 0.54, heights.max() / 0.7, 1.2 * (widths.max() + stray) / finder.aspect)
    return replace(near_robot(robot, finder.aspect, flat, 1, _CLOSE_STRAY), extent=float(extent))


def _whole_row(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    """Rides with the floor of a line-up, and leaves its top left to the table."""
    robot, (left, bottom, right, top) = pose.robots[0], finder.margins
    direction = SIDE if flat else replace(OVERVIEW, azimuth=14, elevation=26, level=0)
    em, rows = left / 0.8, len(pose.robots) + 1  # as a share of the picture's width
    beside, under = min(left + 15 * em, 0.6), max(1 - (1.35 * rows + 1) * em * finder.aspect, bottom + 0.15)
    clear = ((beside, bottom, right, top), (left, bottom, right, under))
    shot = min((finder.fitted(direction, finder.row, own, None) for own in clear), key=lambda own: own.extent)
    return replace(shot, aim=tuple(shot.aim + robot.home - robot.run.station.home))


def _chase(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    """Looks ahead of a robot that drives itself. From the side, at the end, the robot does not hide the survivor."""
    robot = pose.robots[0]
    shot = _ahead(finder, pose, 0, 1 if flat else 0.74)
    arriving = ease(1 - robot.state.signals["to_go"] / 3.5)
    return shot if flat else replace(shot, azimuth=-54 + 40 * arriving, elevation=14, lens=42)


def _behind(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    """Turns with a robot that is driven by hand, so that left stays left."""
    yaw = 0.0 if flat else float(np.degrees(np.arctan2(*pose.robots[0].turn[1::-1, 0])))
    shot = _ahead(finder, pose, yaw)
    return shot if flat else replace(shot, azimuth=yaw - 84, elevation=19, lens=42)


def _ahead(finder: Viewfinder, pose: Pose, yaw: float, room: float = 1.0) -> Shot:
    robot = pose.robots[0]
    extent = robot.run.robot.size * max(3.1 * room * robot.presenter.overhang, 4.6 * room**2.6 / finder.aspect)
    ahead = extent * np.array([0.2 * room * min(finder.aspect**2, 1), 0, 0.17 * room**2])
    return Shot(tuple(robot.position - 0.6 * pose.ground + rotation(2, yaw) @ ahead), extent)


_WAYS_TO_FOLLOW: dict[str, Camera] = {
    "near": _near,
    "row": _whole_row,
    "chase": _chase,
    "behind": _behind,
    "indoors": indoors,
}


def _follow(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    return (_WAYS_TO_FOLLOW[finder.viewing.subject.follow] if pose.robots else _overview)(finder, pose, flat)


def _rubble(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    """Loose rubble, or failing that everything."""
    if (area := finder.viewing.world.areas.get("rubble")) is None:
        return _overview(finder, pose, flat)
    below = 0.03 * area.bounds[1, 0] if flat else 0.0
    points = np.vstack([area.corners * (1, 0.6, 1) - (0, 0, below), area.corners[1::2] * (1, 0, 1)])
    direction = SIDE if flat else replace(OVERVIEW, azimuth=-24, elevation=17)
    return finder.fitted(direction, points, finder.margins, finder.inset)


def _plant(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    """Rides with the first tank or machine, or failing that shows everything."""
    viewing = finder.viewing
    for name, exhibit in viewing.exhibits.items():
        body, (azimuth, elevation) = viewing.world.body(name), exhibit.seen_from
        turn = matrices_of(body.pose[3:])
        heading = float(np.degrees(np.arctan2(turn[1, 0], turn[0, 0])))
        direction = SIDE if flat else replace(OVERVIEW, azimuth=azimuth + heading, elevation=elevation, level=0)
        corners = (
            np.array([*product(*(body.box if flat or exhibit.heart is None else np.array(exhibit.heart)).T)]) @ turn.T
        )
        shot = finder.fitted(direction, corners, finder.margins, None)
        return replace(shot, aim=tuple(shot.aim + viewing.place_of(name, pose)[:3, 3]))
    return _overview(finder, pose, flat)


def _eye(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    if not pose.robots:
        return _overview(finder, pose, flat)
    robot = pose.robots[0]
    turn = np.eye(3) if robot.run.robot.pivot else robot.turn  # rolling, it would reel
    place, dip = robot.presenter.eye(robot.state.signals)
    x, y, z = turn @ rotation(1, dip)[:, 0]
    azimuth, elevation = np.degrees([np.arctan2(y, x), -np.arcsin(np.clip(z, -1, 1))])
    shot = Shot((0, 0, 0), min(5.0, 6 * robot.run.robot.size), azimuth - 90, elevation, lens=62)
    return replace(shot, aim=tuple(robot.foot + turn @ place - shot.distance * shot.axes[2]))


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
    """Opens wide, closes in on the robot for its largest slip, and pulls back. A search is followed throughout."""
    if finder.viewing.subject.follow == "indoors":
        return _follow(finder, pose, flat)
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


CAMERAS: dict[str, Camera] = {
    "overview": _overview,
    "front": _front,
    "top": _top,
    "follow": _follow,
    "rubble": _rubble,
    "plant": _plant,
    "eye": _eye,
    "orbit": _orbit,
    "cinematic": _cinematic,
    "room": inside.room,
    "walk": inside.walk,
}


def adjusted_shot(shot: Shot, by: Pan) -> Shot:
    if not isinstance(by, Orbit):
        return replace(shot, aim=tuple(np.add(shot.aim, (by.x, 0, by.z))), extent=shot.extent / by.zoom)
    aim = np.add(shot.aim, (by.x, by.y, by.z))
    aim[2] = max(aim[2], min(shot.aim[2], 0.1))
    elevation = min(max(shot.elevation + by.tilt, min(shot.elevation, ELEVATIONS[0])), ELEVATIONS[1])
    return replace(
        shot, aim=tuple(aim), extent=shot.extent / by.zoom, azimuth=shot.azimuth + by.turn, elevation=elevation
    )


def adjustment(own: Shot, wanted: Shot) -> Pan:
    """What `adjusted_shot` needs to turn the one into the other."""
    x, y, z = np.subtract(wanted.aim, own.aim).clip(-FARTHEST_PAN, FARTHEST_PAN).round(4).tolist()
    zoom = round(float(np.clip(own.extent / wanted.extent, *ZOOMS)), 4)
    if not own.lens:
        return Pan(zoom=zoom, x=x, z=z)
    turn, tilt = (wanted.azimuth - own.azimuth + 180) % 360 - 180, np.clip(wanted.elevation - own.elevation, -90, 90)
    return Orbit(zoom=zoom, x=x, y=y, z=z, turn=round(float(turn), 2), tilt=round(float(tilt), 2))


def own_shot(finder: Viewfinder, pose: Pose, flat: bool) -> Shot:
    """As the view's camera frames it, before any pan or orbit."""
    viewing = finder.viewing
    name = viewing.view.side_camera if flat else viewing.view.camera
    shot = CAMERAS[name](finder, pose, flat)
    if not flat and name == "overview" and viewing.cuts.height(1) is not None:
        shot = finder.framing(replace(shot, aim=(0, 0, 0), extent=1, elevation=_INTO_A_FLOOR))
    return through_the_fall(shot, name, finder, pose, flat)


def shot_for(finder: Viewfinder, pose: Pose) -> Shot:
    """The side view's shot, the 3D view's, or one on the way between them."""
    view = finder.viewing.view
    flat = adjusted_shot(own_shot(finder, pose, True), view.pan) if pose.perspective < 1 else None
    deep = own_shot(finder, pose, False) if pose.perspective > 0 else None
    if deep and view.camera not in INSIDE:
        deep = adjusted_shot(deep, view.orbit)
    return flat.blended(deep, pose.perspective) if flat and deep else flat or deep or SIDE
