"""Who drives: the robot's own planner, or a person's keys. Each gives the speeds of the left and right wheels."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

import numpy as np

from physics.rescue.route import Route, Terrain, plan
from physics.units import Floats

_SHARP = (0.7, 1.4)  # rad
_LOOK_AHEAD = 0.6  # m
_STEERING = 4.5  # of full lock, for each radian off course
_PATIENCE = 1.6  # s without a gain, after which it is stuck
_BACKING_UP = 1.7  # s
_MOST_PLANS = 5


class Planner:
    """Follows a route by steering at a point ahead on it. Stuck, it backs up and plans around that place."""

    def __init__(self, look: Callable[[], Terrain], terrain: Terrain, goal: Floats, near: float, speed: float) -> None:
        self._look, self._terrain, self._goal, self._near, self._speed = look, terrain, goal, near, speed
        self.routes: list[Route] = []
        self.doing = "driving"
        self._shunned: list[Floats] = []
        self._backs_until, self._passed = 0.0, 0

    def command(self, time: float, place: Floats, yaw: float) -> tuple[float, float] | None:
        """None once it has given up."""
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
                return None
            self._shunned.append(place + 0.25 * np.array([np.cos(yaw), np.sin(yaw)]))
            self._backs_until, self.doing = time + _BACKING_UP, "backing up"
        # On a slope it needs the inner wheels' pull too, so it turns on the spot only when it is far off course.
        sharp = np.interp(abs(error), _SHARP, (0, 1))
        forward = self._speed * (1 - sharp)
        turn = self._speed * np.clip(_STEERING * error, -1, 1) * (0.65 + sharp)
        return forward - turn, forward + turn

    def _plan(self, time: float, place: Floats, yaw: float) -> None:
        terrain = self._look() if self.routes else self._terrain
        self.routes.append(plan(terrain, time, place, yaw, self._goal, self._near, np.array(self._shunned)))
        self.doing, self._passed, self._gained = "driving", 0, (time, 0, np.pi)

    def _is_stuck(self, time: float, error: float) -> bool:
        """It gains by getting on along its route, or by turning towards it."""
        since, passed, off_course = self._gained
        if self._passed > passed or abs(error) < off_course - 0.3:
            self._gained = (time, self._passed, abs(error))
        on_last_stretch = self._passed == len(self.routes[-1].points) - 1
        return time - since > _PATIENCE * max(1, 0.3 / self._speed) * (1 + on_last_stretch)


class Keys:
    """W and S drive forwards and backwards; A and D turn left and right."""

    def __init__(self, inputs: Sequence[str], speed: float) -> None:
        self.inputs, self._speed = list(inputs), speed
        self.routes: list[Route] = []
        self.doing = "waiting"

    def command(self, time: float, _place: Floats, _yaw: float) -> tuple[float, float]:
        count = bisect_right(self.inputs, time + 1e-6, key=lambda text: float(text.split()[0]))
        held = self.inputs[count - 1].split()[1] if count else ""
        forward, turn = (("w" in held) - ("s" in held)) * self._speed, (("a" in held) - ("d" in held)) * self._speed
        self.doing = "driving" if forward > 0 else "backing up" if forward else "turning" if turn else "waiting"
        return forward - 1.6 * turn, forward + 1.6 * turn
