"""The robot drives itself."""

import math
from collections.abc import Callable

import numpy as np

from physics.control.controller import Observation
from physics.control.route import Route, Terrain, plan
from physics.units import Floats

_SHARP = (0.7, 1.4)  # rad
_LOOK_AHEAD = 0.6  # m
_STEERING = 4.5  # of full lock, for each radian off course
_PATIENCE = 1.6  # s without a gain, after which it is stuck
_BACKING_UP = 1.7  # s
_MOST_PLANS = 5


class Planner:
    """Follows a route by steering at a point ahead on it. Stuck, it backs up and plans around that place."""

    def __init__(
        self, look: Callable[[], Terrain], goal: Floats, near: float, speed: float, planned: Callable[[Route], object]
    ) -> None:
        """`look` surveys the ground as it is now, and `planned` is told of each route."""
        self._look, self._goal, self._near, self._speed, self._planned = look, goal, near, speed, planned
        self.routes: list[Route] = []
        self.doing = "driving"
        self._shunned: list[Floats] = []
        self._backs_until, self._passed = 0.0, 0

    def __call__(self, seen: Observation) -> tuple[float, float] | None:
        time, place, (w, x, y, z) = seen["time"], seen["pose"][:2], seen["pose"][3:].tolist()
        yaw = math.atan2(2 * (x * y + w * z), 1 - 2 * (y * y + z * z))
        if time < self._backs_until:
            return -0.8 * self._speed, -0.8 * self._speed
        if self.doing != "driving" or not self.routes:
            self._plan(time, place, yaw)
        points = self.routes[-1].points[:, :2]
        nearest = self._passed + int(np.hypot(*(points[self._passed : self._passed + 12] - place).T).argmin())
        self._passed = nearest
        beyond = np.flatnonzero(np.hypot(*(points[nearest:] - place).T) > _LOOK_AHEAD)
        x, y = (points[nearest + beyond[0]] if len(beyond) else self._goal) - place
        error = (np.arctan2(y, x) - yaw + np.pi) % (2 * np.pi) - np.pi
        if self._is_stuck(time, error):
            if len(self.routes) == _MOST_PLANS:
                self.doing = "stuck" if self.routes[0].safe else "no route"
                return None
            self._shunned.append(place + 0.25 * np.array([np.cos(yaw), np.sin(yaw)]))
            self._backs_until, self.doing = time + _BACKING_UP, "backing up"
        # On a slope it needs the inner wheels' pull too, so it turns on the spot only when it is far off course.
        sharp = np.interp(abs(error), _SHARP, (0, 1))
        forward = self._speed * (1 - sharp)
        turn = self._speed * np.clip(_STEERING * error, -1, 1) * (0.65 + sharp)
        return forward - turn, forward + turn

    def _plan(self, time: float, place: Floats, yaw: float) -> None:
        self.routes.append(plan(self._look(), place, yaw, self._goal, self._near, np.array(self._shunned)))
        self._planned(self.routes[-1])
        self.doing, self._passed, self._gained = "driving", 0, (time, 0, np.pi)

    def _is_stuck(self, time: float, error: float) -> bool:
        """It gains by getting on along its route, or by turning towards it."""
        since, passed, off_course = self._gained
        if self._passed > passed or abs(error) < off_course - 0.3:
            self._gained = (time, self._passed, abs(error))
        on_last_stretch = self._passed == len(self.routes[-1].points) - 1
        return time - since > _PATIENCE * max(1, 0.3 / self._speed) * (1 + on_last_stretch)
