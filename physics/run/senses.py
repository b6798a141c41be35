"""What a robot's sensors tell a user's controller. Reading them changes nothing in the simulation."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from physics.contact.clock import TICK
from physics.control.hearing import Acoustics
from physics.control.search.instruments import RANGE
from physics.errors import InputError, listing, suggestion
from physics.rotations import matrices_of
from physics.run.stepper import Stepper
from physics.units import GRAVITY, Floats

USUAL_SENSES = ("imu", "odometry", "joints", "scan", "bearing")
SENSES = (*USUAL_SENSES, "depth", "colour", "pose")
RAYS, LENS = 72, 70.0  # of a scan; degrees across an image
# Standard deviations of one reading.
NOISE = {
    "accelerometer": 0.03,
    "gyroscope": 0.002,
    "odometry": 0.02,
    "joints": 0.001,
    "scan": 0.01,
    "bearing": math.radians(2),
}
_TICKS_A_BEARING = 10
_SKY, _LOOKING_DOWN = np.array([0.7, 0.8, 0.9]), math.radians(8)
_AROUND = np.array([(math.cos(own), math.sin(own), 0) for own in np.arange(RAYS) * math.tau / RAYS])
_UP = np.array([0, 0, GRAVITY])

Readings = dict[str, Any]


class _Observation(Readings):
    def __missing__(self, name: str) -> Any:
        raise KeyError(f"{name} is not among {listing(self, 'and')}; for more, give senses, such as ['imu', 'depth']")


class Senses:
    def __init__(
        self,
        stepper: Stepper,
        names: Sequence[str],
        height: float,
        acoustics: Acoustics | None,
        noise: float,
        seed: int,
        image: tuple[int, int],
    ) -> None:
        """`height` is the robot's. `acoustics` carry the survivor's phone, if there is one."""
        for name in (name for name in names if name not in SENSES):
            raise InputError(f"There is no sense {name}; {suggestion(str(name), SENSES)}")
        self._stepper, self._height, self._acoustics = stepper, height, acoustics
        self._noise, self._image = noise, image
        self._readers: list[Callable[[Senses], Readings]] = [
            getattr(Senses, f"_{name}") for name in dict.fromkeys(names)
        ]
        self._dice = {name: np.random.default_rng([seed, at]) for at, name in enumerate(NOISE)}
        self._floor, seen = stepper.engine.floor_reader(stepper.robot_name), stepper.observe()
        self._before, self._now, self._reckoned = seen, seen, [0.0, 0.0, 0.0]
        self._rim_errors = (1 + self._error("odometry", 2)).tolist()  # no wheel has quite its nominal size
        self._heard: tuple[int, Floats] | None = None

    def follow(self) -> None:
        """After every tick."""
        self._before, self._now = self._now, self._stepper.observe()
        if track := self._stepper.rig.track:
            left, right = (
                (self._now["wheels"][side] - self._before["wheels"][side]) * self._rim_errors[side] for side in (0, 1)
            )
            (x, y, heading), way, turn = self._reckoned, (left + right) / 2, (right - left) / track
            self._reckoned = [
                x + way * math.cos(heading + turn / 2),
                y + way * math.sin(heading + turn / 2),
                heading + turn,
            ]

    def read(self) -> Readings:
        self._turn = matrices_of(self._now["pose"][3:])
        readings: Readings = _Observation(time=np.array(self._now["time"]))
        for reader in self._readers:
            readings |= reader(self)
        return readings

    def _error(self, name: str, count: int) -> Floats:
        return self._dice[name].normal(0, self._noise * NOISE[name], count)

    @property
    def _head(self) -> Floats:
        return np.asarray(self._now["pose"][:3] + 0.9 * self._height * self._turn[:, 2])

    def _imu(self) -> Readings:
        """At the middle of its footprint, and as its mean over the last tick."""
        felt = (self._now["velocity"][:3] - self._before["velocity"][:3]) / TICK + self._floor() + _UP
        spin = self._now["velocity"][3:] + self._stepper.floor_spin * self._turn[2]
        return {
            "accelerometer": felt @ self._turn + self._error("accelerometer", 3),
            "gyroscope": spin + self._error("gyroscope", 3),
        }

    def _odometry(self) -> Readings:
        return {"odometry": np.array(self._reckoned)} if self._stepper.rig.track else {}

    def _joints(self) -> Readings:
        places, speeds = self._stepper.rig.read_joints()
        return {
            "joint_positions": places + self._error("joints", len(places)),
            "joint_speeds": speeds + 10 * self._error("joints", len(speeds)),
        }

    def _scan(self) -> Readings:
        ranges = self._stepper.engine.cast(self._head, _AROUND @ self._turn.T, RANGE)[0]
        return {"scan": (ranges + self._error("scan", RAYS)).clip(0, RANGE)}

    def _bearing(self) -> Readings:
        """Of the loudest way by which the phone's tone arrives, which indoors is a doorway."""
        if not self._acoustics:
            return {}
        period = round(self._now["time"] / TICK) // _TICKS_A_BEARING
        if not self._heard or self._heard[0] != period:
            arrivals = self._acoustics.arrivals(self._head)[:1]
            self._heard = period, np.array([*arrivals[0].origin, arrivals[0].level] if arrivals else ())
        if not len(heard := self._heard[1]):
            return {"bearing": np.zeros(1), "loudness": np.zeros(1)}
        ahead, aside, _ = (heard[:3] - self._head) @ self._turn
        bearing = (math.atan2(aside, ahead) + self._error("bearing", 1) + math.pi) % math.tau - math.pi
        return {"bearing": bearing, "loudness": heard[3:].clip(0)}

    def _pose(self) -> Readings:
        return {"pose": self._now["pose"].copy()}

    def _view(self) -> tuple[Floats, Floats, Floats, Any]:
        """Each pixel's ray, its depth along the camera's axis, and the normal and the shape that it meets."""
        (width, height), half = self._image, math.tan(math.radians(LENS) / 2)
        left, up = np.meshgrid(*(half * (count - 1 - 2 * np.arange(count)) / width for count in (width, height)))
        cos, sin = math.cos(_LOOKING_DOWN), math.sin(_LOOKING_DOWN)
        rays = np.column_stack([cos + sin * up.ravel(), left.ravel(), cos * up.ravel() - sin]) @ self._turn.T
        lengths = np.linalg.norm(rays, axis=1)
        ranges, normals, shapes = self._stepper.engine.cast(self._head, rays / lengths[:, None], 10 * RANGE)
        return rays / lengths[:, None], ranges / lengths, normals, shapes

    def _depth(self) -> Readings:
        return {"depth": self._view()[1].clip(max=RANGE).reshape(self._image[::-1])}

    def _colour(self) -> Readings:
        """Plain colours, lit from above and by its own lamp."""
        rays, _, normals, shapes = self._view()
        light = 0.45 + 0.25 * normals[:, 2] + 0.4 * np.abs((normals * rays).sum(axis=1))
        colours = np.where(shapes[:, None] < 0, _SKY, self._stepper.engine.albedos(shapes) * light[:, None])
        return {"colour": (255 * colours.clip(0, 1)).astype(np.uint8).reshape(*self._image[::-1], 3)}
