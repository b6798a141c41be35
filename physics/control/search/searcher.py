"""The robot searches by itself: it listens, chooses where to go, drives there, and frees itself when it is stuck."""

import math
from collections.abc import Callable

import numpy as np

from physics.contact.clock import TICK
from physics.control.controller import Observation
from physics.control.hearing import LISTENING
from physics.control.search.atlas import Atlas
from physics.control.search.choices import aim_of, choose, up_the_flight
from physics.control.search.knowledge import Plan
from physics.control.search.ways import Ways
from physics.robots.rover.parameters import Rover
from physics.robots.tracked.parameters import Tracked
from physics.rotations import matrices_of
from physics.units import Floats

Speeds = tuple[float, float]  # m/s, of the left side and the right
WAITING = "waiting"
LISTENS = "listening"
DRIVING = "driving"
CLIMBING = "climbing"
PUSHING = "pushing"
BACKING = "backing up"
_REPLAN, _REPLAN_AT_LEAST = 1.5, 0.3  # s
_LOOK_AHEAD, _NEAR_AHEAD, _FAR_AHEAD = 0.45, 0.25, 0.8  # m
_NO_ROOM_TO_TURN = 0.45  # m from a step
_LEAST_BETWEEN, _BETWEEN_BEARINGS, _OTHER_LEVEL = 1.2, 5.5, 0.9  # m along, and up or down
_LEVEL, _STEEP, _TOO_STEEP_TO_TURN, _RIDING_UP, _REARED = np.sin(np.radians([4, 15, 24, 36, 52]))
_CLIMBING_SPEED, _BACKING_SPEED = 0.45, 0.35  # m/s
_PATIENCE, _BACKING_UP, _SHOVING = 2.2, 1.0, 5.0  # s
_MOST_SETBACKS, _MOST_SHOVES, _TRIES = 14, 8, 3
_SECOND_LOOKS = 4  # times that it backs off, or waits for its map to catch up, before it says that there is no route
_SAME_PLACE, _A_SHOVE, _A_STEP = 0.7, 1.4, 0.1  # m


class Searcher:
    """A `Controller`. It keeps what it has learnt in the atlas, so it can take over at any moment, in any place."""

    def __init__(self, atlas: Atlas, robot: Rover | Tracked, speed: float, explain: Callable[[str], object]) -> None:
        """`explain` is told why, if it gives up."""
        self._atlas, self._robot, self._speed = atlas, robot, speed
        self.doing, self._explain = WAITING, explain
        self._shunned: list[Floats] = []
        self._spent: list[Floats] = []
        self._shoved: list[Floats] = []
        self._dead_ends: list[Floats] = []
        self._called, self._until, self._too_high = -math.inf, -math.inf, ""

    def __call__(self, seen: Observation) -> Speeds | None:
        time, self._place, self._turn = seen["time"], seen["pose"][:3], matrices_of(seen["pose"][3:])
        self._time, self._yaw_rate = time, float(seen["velocity"][5])
        if time > self._called + 1.5 * TICK:
            self._begin(WAITING, 0.0)
        self._called = time
        if not self._atlas.trail:  # it has not been switched on
            return 0.0, 0.0
        if time < self._until and (action := self._carry_on()):
            return action
        self._until = time
        if self._should_listen():
            self._begin(LISTENS, LISTENING + 1.5)
            return 0.0, 0.0
        if self.doing not in (DRIVING, CLIMBING):
            self._begin(DRIVING, 0.0)
        if self._is_stuck():
            return self._recover()
        if self._is_time_to_plan() and not self._plan():
            return None
        return self._follow()

    def _begin(self, doing: str, seconds: float) -> None:
        self.doing, self._began, self._until = doing, self._time, self._time + seconds
        self._planned, self._gained, self._points = -math.inf, (self._time, self._place, self._turn), self._place[None]

    def _carry_on(self) -> Speeds | None:
        """With a manoeuvre, unless it is over."""
        if self.doing == LISTENS:
            return None if self._atlas.listened and self._atlas.listened[-1].time > self._began else (0.0, 0.0)
        if self.doing in (BACKING, WAITING):
            return self._backwards, self._backwards
        start = self._shoved[-1][:2]
        gone = (self._place[:2] - start) @ self._shove
        if self._turn[2, 0] > _RIDING_UP or abs(self._turn[2, 1]) > _STEEP or gone > _A_SHOVE:
            return None
        error = self._off_course(start + (gone + _LOOK_AHEAD) * self._shove)
        return self._wheels(0.0 if abs(error) > 0.3 else _CLIMBING_SPEED, error)

    def _should_listen(self) -> bool:
        atlas = self._atlas
        if atlas.knowledge.sightings or self.doing == LISTENS or math.hypot(*self._turn[2, :2]) > _LEVEL:
            return False
        if not atlas.listened:
            return True
        if atlas.is_between_floors(self._place[2]):
            return False
        last, plans = atlas.listened[-1], atlas.knowledge.plans
        gone = atlas.travelled - last.travelled
        if abs(last.place[2] - self._place[2]) > _OTHER_LEVEL or gone > _BETWEEN_BEARINGS:
            return True
        if gone < _LEAST_BETWEEN or not plans or (aim := plans[-1].aim) is None:
            return False
        towards = (aim - self._place)[:2]
        passed = math.hypot(*towards) < 0.6 or (math.hypot(*towards) < 1.5 and towards @ self._turn[:2, 0] < 0)
        lost_it = last.bearing is None and any(own.bearing for own in atlas.listened[-3:])  # perhaps among echoes
        return passed or lost_it

    def _is_stuck(self) -> bool:
        since, place, turn = self._gained
        if math.dist(place, self._place) > 0.15 or turn[:, 0] @ self._turn[:, 0] < math.cos(0.6):
            self._gained = self._time, self._place, self._turn
        return self._time - since > _PATIENCE * max(1, 0.2 / self._speed) or self._turn[2, 0] > _REARED

    def _recover(self) -> Speeds | None:
        """It backs off, and shuns the place. After some tries it leaves that goal alone."""
        ahead = self._place + 0.3 * np.append(self._turn[:2, 0], 0)
        tries = 1 + sum(math.dist(ahead, own) < _SAME_PLACE for own in self._shunned)
        self._shunned.append(ahead)
        rises = np.diff(self._points[:15, 2])
        rises = rises[rises > _A_STEP]
        at_a_stair = len(rises) >= 2 and np.ptp(self._points[:15, 2]) > 0.3
        if len(rises) and tries > 1:
            self._too_high = _too_high(self._robot, float(np.median(rises)), at_a_stair)
        if len(rises) and tries > _TRIES:
            return self._give_up("stuck", self._too_high)
        if len(self._shunned) > _MOST_SETBACKS:
            return self._give_up("stuck", f"It was stuck {len(self._shunned)} times, and gave up.")
        if tries >= _TRIES and not len(rises):
            self._spent.append(self._points[-1])
        # If backing up did not free it the last time, it tries forwards.
        pinned = len(self._shunned) > 1 and math.dist(self._shunned[-2], ahead) < 0.08 and tries % 2 == 0
        self._backwards = _BACKING_SPEED if pinned and self._turn[2, 0] < _STEEP else -_BACKING_SPEED
        self._begin(BACKING, _BACKING_UP)
        return self._backwards, self._backwards

    def _give_up(self, outcome: str, why: str) -> Speeds | None:
        self.doing = outcome
        self._explain(why)
        return None

    def _is_time_to_plan(self) -> bool:
        nearly_there = math.dist(self._points[-1, :2], self._place[:2]) < 0.45
        return self._time >= self._planned + (_REPLAN_AT_LEAST if nearly_there else _REPLAN)

    def _plan(self) -> bool:
        atlas, plans = self._atlas, self._atlas.knowledge.plans
        ways, aim = Ways(atlas, self._place, self._robot.half_width, self._shunned), aim_of(atlas, self._place)
        goal = plans[-1].points[-1] if plans else None
        rising = self._turn[2, 0] > _STEEP and goal is not None and goal[2] > self._place[2] - 0.1
        onward = up_the_flight(ways, self._turn[:2, 0] / np.hypot(*self._turn[:2, 0])) if rising else None
        choice = onward or choose(atlas, ways, aim, goal, self._spent)
        if choice is None or (choice.shove is not None and len(self._shoved) == _MOST_SHOVES):
            self._dead_ends.append(self._place)
            looks = sum(math.dist(self._place, own) < 2 * _SAME_PLACE for own in self._dead_ends)
            if looks > _SECOND_LOOKS:
                self._give_up("no route", self._why_not(ways))
                return False
            self._backwards = -_BACKING_SPEED if looks % 2 else 0.0
            self._begin(BACKING if self._backwards else WAITING, _BACKING_UP)
            return True
        # On a flight it steers straight for the treads ahead. The cheapest way there may lead down and up again.
        self._points = np.linspace(self._place, ways.places[choice.spot], 8) if onward else ways.to(choice.spot)
        self._planned = self._time
        plans.append(Plan(self._time, self._points, aim))
        if math.dist(self._points[-1, :2], self._place[:2]) < 0.25 and not onward:
            self._arrive(self._points[-1], choice.shove)
        return True

    def _arrive(self, goal: Floats, shove: Floats | None) -> None:
        """It does not come here again, unless for a second push."""
        if shove is None or any(math.dist(goal, own) < _SAME_PLACE for own in self._shoved):
            self._spent.append(goal)
        if shove is not None:
            self._shove = shove
            self._shoved.append(goal)
            self._begin(PUSHING, _SHOVING)

    def _why_not(self, ways: Ways) -> str:
        atlas = self._atlas
        if atlas.knowledge.sightings:
            return "It saw the survivor, but found no way past what lies between."
        if self._too_high:
            return f"{self._too_high} It found no other way."
        if not atlas.has_entered:
            return "It found no way into the building."
        heard = "heard the phone, but" if atlas.knowledge.bearings else "never heard the phone, and"
        return f"It {heard} searched all that it could reach without finding them."

    def _follow(self) -> Speeds:
        """It steers at a point some way along the plan, and on a slope never turns round."""
        if self._time < self._until:  # a manoeuvre begins
            return 0.0, 0.0
        points = self._points = self._points[int(((self._points[:15] - self._place) ** 2).sum(axis=1).argmin()) :]
        steep, uneven = math.hypot(*self._turn[2, :2]) > _STEEP, np.ptp(points[:10, 2]) > 0.08
        distances = np.hypot(*(points[:, :2] - self._place[:2]).T)
        at_a_step = not steep and (distances[points[:, 2] > self._place[2] + 0.1] < _NO_ROOM_TO_TURN).any()
        careful = uneven and not steep  # it has to meet a step squarely
        beyond = np.flatnonzero(distances > (_FAR_AHEAD if at_a_step else _NEAR_AHEAD if careful else _LOOK_AHEAD))
        error = self._off_course(points[beyond[0] if len(beyond) else -1, :2])
        self.doing = CLIMBING if steep else DRIVING
        speed = min(self._speed, _CLIMBING_SPEED) if steep or uneven else self._speed
        if steep and (abs(error) < 0.5 or math.hypot(*self._turn[2, :2]) > _TOO_STEEP_TO_TURN):
            backwards = abs(error) > 2.0
            error = math.remainder(error - math.pi, math.tau) if backwards else error
            return self._wheels(-speed if backwards else speed, float(np.clip(error, -0.3, 0.3)))
        return self._wheels(speed * float(np.interp(abs(error), (0.1, 0.4) if careful else (0.2, 0.7), (1, 0))), error)

    def _off_course(self, point: Floats) -> float:
        x, y = point - self._place[:2]
        return math.remainder(math.atan2(y, x) - math.atan2(self._turn[1, 0], self._turn[0, 0]), math.tau)

    def _wheels(self, forward: float, error: float) -> Speeds:
        """It has to skid to turn, so it pushes the harder the less it does."""
        wanted = max(-1.6, min(1.6, 3.0 * error))
        turn = self._robot.track * (0.8 * wanted + 0.4 * (wanted - self._yaw_rate))
        return forward - turn, forward + turn


def _too_high(robot: Rover | Tracked, step: float, of_a_stair: bool) -> str:
    what = "the stairs, whose steps are" if of_a_stair else "what lay in its way, which was"
    sentence = f"It could not climb {what} {100 * step:.0f} cm high."
    if isinstance(robot, Tracked):
        reach = robot.highest_step
        return sentence + (f" Its flippers reach only {100 * reach:.0f} cm." if step > 0.9 * reach else "")
    if step < robot.wheel_radius:
        return sentence
    return (
        f"{sentence} To a wheel of {100 * robot.wheel_radius:.0f} cm radius that is a wall; tracks make a ramp of it."
    )
