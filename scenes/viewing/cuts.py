"""Where a building is cut open, so that its rooms can be seen."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from physics.units import Floats
from scenes.view import INSIDE
from scenes.viewing.pose import Pose

if TYPE_CHECKING:
    from scenes.viewing.viewing import Viewing

_OVER_A_SEARCH = ("follow", "cinematic", "top")  # the cameras for which the cut follows the robot
_INTO_A_ROOM = 0.15  # m, which is more than its wall drifts
_CUT = 2.1  # m over a floor: above its furniture, and below the heads of its doors and windows
_CHEST, _BUMP = 1.15, 0.35  # m over a searching robot; m that it climbs without that rising


class Cuts:
    def __init__(self, viewing: Viewing) -> None:
        self._viewing, self._run, self._view, self._outline = viewing, viewing.run, viewing.view, viewing.outline

    @property
    def for_a_plan(self) -> float | None:
        """Where rooms are cut for a look from above: on the robot's floor, or else on the highest that is furnished."""
        if not self._viewing.world.furnished:
            return None
        floor = (
            self._run.robots[0].station.floor
            if self._run.scenario.robot_is_indoors
            else self._viewing.world.furnished[-1]
        )
        return self._outline.elevations[floor] + 2.15

    def height(self, perspective: float, pose: Pose | None = None) -> float | None:
        """m over the moving ground, above which nothing is drawn. Where only one view is cut, it rises on the way.

        Given a `pose`, it follows a robot that searches the building.
        """
        flat, deep = self._chosen_for(self._view.side_camera), self._chosen_for(self._view.camera)
        if pose and pose.robots and self._run.scenario.mission.is_a_search and self._view.camera in _OVER_A_SEARCH:
            deep = self._over_the_robot(pose) if deep is None else deep
        if perspective in (0, 1) or flat == deep:
            return deep if perspective else flat
        return float(
            np.interp(perspective, (0, 1), [self._viewing.top + 1 if own is None else own for own in (flat, deep)])
        )

    def section(self, pose: Pose) -> float | None:
        """The y of the side view's section, where a search has taken that further back than the front rooms."""
        front = self._section_at(pose)
        if front is None or front < 1 - self._outline.half_depth:
            return None
        robot = pose.robots[0]
        return float(front + _INTO_A_ROOM + (robot.position - robot.run.station.home - robot.state.position)[1])

    def is_off_the_section(self, place: Floats, pose: Pose) -> bool:
        """Whether a search's side view shows other rooms than the one with that place."""
        front = self._section_at(pose)
        return front is not None and abs(self._front_of(place) - front) > 1

    def _section_at(self, pose: Pose) -> float | None:
        """It passes through the room that the robot is in, once that has set out."""
        if not (self._run.scenario.mission.is_a_search and pose.robots) or pose.perspective or pose.broken:
            return None
        robot, has_set_out = pose.robots[0], self._viewing.closing_in(pose.instant.time) > 0.5
        return (
            self._front_of(robot.run.station.home + robot.state.position) if has_set_out else -self._outline.half_depth
        )

    def _front_of(self, place: Floats) -> float:
        assert self._run.recording.damage
        rooms = self._run.recording.damage.plan.rooms
        return float(min(rooms, key=lambda own: math.dist(place[:2], place[:2].clip(*own.bounds))).inside[0, 1])

    def before_the_walls(self, perspective: float) -> Floats:
        """The shift that keeps a searching robot and its survivor in sight in the side view."""
        searching = self._run.scenario.mission.is_a_search and not perspective
        return np.array([0, -2 * self._outline.half_depth - 1 if searching else 0.0, 0])

    def _over_the_robot(self, pose: Pose) -> float | None:
        """It stays level while the robot climbs over things, and rises with it on a stair."""
        levels, closeness = np.array(self._outline.elevations), self._viewing.closing_in(pose.instant.time)
        bumps = (levels[:, None] + (0, _BUMP)).ravel()
        ground = np.interp(pose.robots[0].state.position[2], bumps, levels.repeat(2))
        cut, robot = ground + _CHEST, pose.robots[0]
        if pose.broken and levels[min(pose.broken) - 1] < ground + _BUMP:  # a fallen floor may be just over it
            cut = robot.state.position[2] + robot.run.robot.height + 0.03
        return round(float(np.interp(closeness, (0, 1), (self._viewing.top, cut))), 2) if closeness else None

    def can_lift_over(self, floor: int, camera: str) -> bool:
        """Not the roof; nor from inside, nor from under a robot that the camera follows."""
        followed = self._run.robots[:1] if camera in ("follow", "cinematic") else ()
        if followed and self._run.scenario.mission.is_a_search:
            return False
        outside = camera not in ("eye", *INSIDE)
        return (
            outside
            and floor < len(self._outline.elevations) - 1
            and all(own.station.floor <= floor for own in followed)
        )

    def _chosen_for(self, camera: str) -> float | None:
        if (floor := self._view.floor) is None or not self.can_lift_over(floor, camera):
            return None
        foot, head = self._outline.elevations[floor : floor + 2]
        return foot + min(_CUT, 0.7 * (head - foot))
