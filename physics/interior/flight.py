"""Small things in free flight, from a floor that moves to the surface under it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from physics.building.response import Response
from physics.building.structure import GROUND
from physics.rotations import matrices_of
from physics.units import GRAVITY, Floats

_KEYS = np.linspace(0, 1, 21)  # shares of a flight at which it is recorded


@dataclass(frozen=True, eq=False)
class Falls:
    """A track in which each piece has times of its own, since it moves for a second of the whole run."""

    kinds: NDArray[np.str_]  # (pieces,): tile, shard or chip
    corners: Floats  # (pieces, 2, 4, 3) m: two rings about its middle, as it starts
    carriers: NDArray[np.int64]  # (pieces, 2): among the recording's, that which it leaves and that which it lands on
    times: Floats  # (pieces, 2) s: its release, and its landing
    poses: Floats  # (pieces, keys, 7), evenly between those times, as if both carriers stood still

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if not parts:
            pairs = np.zeros((0, 2), np.int64)
            return cls(np.zeros(0, str), np.zeros((0, 2, 4, 3)), pairs, pairs * 1.0, np.zeros((0, len(_KEYS), 7)))
        return cls(*(np.concatenate([getattr(part, own.name) for part in parts]) for own in fields(cls)))

    def at(self, time: float) -> tuple[Floats, Floats]:
        """Their poses, (pieces, 7); and how far each has passed from going with its first carrier to its second."""
        release, landing = self.times.T
        flown = np.clip((time - release) / (landing - release), 0, 1)
        place = flown * (len(_KEYS) - 1)
        key, pieces = np.minimum(place.astype(int), len(_KEYS) - 2), np.arange(len(flown))
        before, after = self.poses[pieces, key], self.poses[pieces, key + 1]
        poses = before + (place - key)[:, None] * (after - before)
        poses[:, 3:] /= np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
        return poses, flown**2


@dataclass(frozen=True, eq=False)
class Release:
    """Pieces that come loose from one carrier. How they tumble is illustration."""

    kind: str
    carriers: tuple[str, str]
    corners: Floats  # (pieces, 2, 4, 3) m, where they start
    times: Floats  # (pieces,) s
    surface: float  # m: the height that they land at
    bounds: Floats  # (pieces, 2, 2): the walls that stop each, as a rectangle. It may start just outside
    axes: Floats  # (pieces, 2): level, and of unit length
    tips: Floats  # (pieces,) rad about those axes, as they come to lie
    flutters: Floats  # (pieces,) rad more, halfway down
    yaws: Floats  # (pieces,) rad, as they come to lie
    pushes: Floats | float = 0.0  # (pieces, 2) m/s, over their carrier's own velocity

    def only(self, pieces: NDArray[np.int64]) -> Self:
        arrays = {name: own[pieces] for name, own in vars(self).items() if isinstance(own, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]


def fall(release: Release, response: Response, keys: Floats = _KEYS) -> Falls:
    """Each keeps the velocity that its spot had, and comes to rest where it lands. Fewer keys make a quick sketch."""
    starts, (first, second) = release.corners.mean(axis=(1, 2)), release.carriers
    corners, orientations = release.corners - starts[:, None, None], _tumbled(release, keys)
    turned = corners.reshape(len(starts), 8, 3) @ matrices_of(orientations).reshape(len(starts), -1, 3).swapaxes(1, 2)
    low, high = (own.reshape(len(starts), -1, 3) for own in (turned.min(axis=1), turned.max(axis=1)))
    step, when = response.ground.dt, release.times[:, None]
    before, left, after = np.moveaxis(_moved(response, first, starts, when + np.array([-step, 0, step])), 1, 0)
    velocity = (after - before) / (2 * step)
    velocity[:, :2] += release.pushes
    drop, rise = starts[:, 2] + low[:, -1, 2] - release.surface, np.zeros(len(starts))
    for _ in range(4):  # the surface rises and falls meanwhile
        lasts = (velocity[:, 2] + np.sqrt(velocity[:, 2] ** 2 + 2 * GRAVITY * np.maximum(drop - rise, 0.01))) / GRAVITY
        rise = _moved(response, GROUND, starts, when + lasts[:, None])[:, 0, 2] - left[:, 2]
    flown = lasts[:, None] * keys
    places = (starts + left)[:, None] + velocity[:, None] * flown[..., None]
    places[..., 2] -= GRAVITY / 2 * flown**2
    origin, target = (_moved(response, own, starts, when + flown) for own in (first, second))
    places -= origin + keys[:, None] ** 2 * (target - origin)
    least, most = release.bounds[:, None, 0] - low[..., :2], release.bounds[:, None, 1] - high[..., :2]
    early = np.maximum(1 - 3 * keys, 0)[:, None]
    least -= early * np.maximum(least[:, :1] - places[:, :1, :2], 0)
    most += early * np.maximum(places[:, :1, :2] - most[:, :1], 0)
    places[..., :2] = places[..., :2].clip(least, most)
    places[..., 2] = np.maximum(places[..., 2], release.surface - low[..., 2])
    places[:, -1, 2] = release.surface - low[:, -1, 2]
    joints = [(GROUND, *response.structure.level_names).index(own) for own in release.carriers]
    return Falls(
        np.full(len(starts), release.kind),
        corners,
        np.tile(joints, (len(starts), 1)),
        np.column_stack([release.times, release.times + lasts]),
        np.concatenate([places, orientations], axis=2),
    )


def _tumbled(release: Release, keys: Floats) -> Floats:
    """(pieces, keys, 4): tipped about their level axes, and then turned about the upright."""
    tip = (release.tips[:, None] * keys + release.flutters[:, None] * np.sin(np.pi * keys**2)) / 2
    yaw, (x, y) = release.yaws[:, None] * keys**2 / 2, release.axes.T[..., None]
    cos, sin = np.cos(yaw), np.sin(yaw)
    return np.stack(
        [cos * np.cos(tip), (cos * x - sin * y) * np.sin(tip), (cos * y + sin * x) * np.sin(tip), sin * np.cos(tip)], -1
    )


def _moved(response: Response, carrier: str, spots: Floats, times: Floats) -> Floats:
    """(pieces, times, 3) m: how far each spot of a carrier is from where it began, in fixed axes."""
    ground = response.ground_displacement
    place = np.clip(times / response.ground.dt, 0, len(ground) - 1.000001)
    step, share = place.astype(int), place % 1

    def of(values: Floats) -> Floats:
        return np.asarray(values[step] + (values[step + 1] - values[step]) * share[..., None])

    moved = of(ground)
    if carrier != GROUND:
        moved[..., :2] += of(response.drift(carrier))
    if turning := response.turning(carrier):
        moved[..., :2] += of(turning.angle[:, None]) * (spots[:, None, 1::-1] * (-1, 1))
    return moved
