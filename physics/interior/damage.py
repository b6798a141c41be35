"""When walls, panes, ceilings and columns are damaged: as their demand first reaches FEMA P-58's median for a state.

A state is counted from 0, which is sound, and never heals. Damage does not act back on the building.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.building.response import Response
from physics.interior.floor_plan import FloorPlan
from physics.units import GRAVITY, Floats
from physics.world.frame import Outline

_WITHIN_A_STEP = np.linspace(0, 1, 17)


@dataclass(frozen=True)
class Fragility:
    medians: tuple[float, ...]  # drift ratios, or g
    states: tuple[str, ...]  # in words, from the first past sound


WALLS = Fragility((0.005, 0.01, 0.021), ("cracked", "badly cracked", "torn"))
GLASS = Fragility((0.034, 0.038), ("cracked", "fallen"))
CEILINGS = Fragility((1.17, 1.58, 1.82), ("5% down", "30% down", "50% down"))
FRAME = Fragility((0.02, 0.0275, 0.05), ("cracked", "spalled", "crushed"))
FRAGILITIES = {"walls": WALLS, "glass": GLASS, "ceilings": CEILINGS, "frame": FRAME}
TILES_DOWN = (0.05, 0.3, 0.5)  # in each of a ceiling's states


@dataclass(frozen=True, eq=False)
class Damage:
    """Each array is (storeys, parts, states): the time in s at which that state is reached, or infinity."""

    plan: FloorPlan
    walls: Floats  # of the plan's walls
    glass: Floats  # of the panes in each of those walls
    ceilings: Floats  # of its rooms
    frame: Floats  # of its columns

    def by_storey(self, until: float) -> tuple[dict[str, Any], ...]:
        """The worst state of each kind of part, and when the storey was first damaged."""
        onsets = {kind: getattr(self, kind).min(axis=1) for kind in FRAGILITIES}
        first = np.hstack(list(onsets.values())).min(axis=1).tolist()
        return tuple(
            {"storey": storey + 1}
            | {kind: int(states_at(own[storey], until)) for kind, own in onsets.items()}
            | {"first_at_s": round(time, 3) if time <= until else None}
            for storey, time in enumerate(first)
        )


def states_at(onsets: Floats, time: float) -> NDArray[np.int64]:
    return np.asarray((np.isfinite(onsets) & (onsets <= time)).sum(axis=-1))


def damage_in(plan: FloorPlan, response: Response) -> Damage:
    storeys = [_Storey(storey, response).judged(plan) for storey in range(len(response.structure.heights))]
    return Damage(plan, *map(np.array, zip(*storeys, strict=True)))


class _Storey:
    def __init__(self, storey: int, response: Response) -> None:
        structure, sway = response.structure, response.sway
        level, self._dt = structure.floors.start + storey, response.ground.dt
        height, self._response = structure.heights[storey], response
        self._above = Outline.of(structure).carriers[storey + 1]
        self._drift, self._rate = sway.link_drift(level) / height, sway.link_velocity(level) / height
        self._turn: Floats | None = None  # and its rate
        if sway.twist is not None:
            self._turn = (sway.twist[:2, level] - (sway.twist[:2, level - 1] if level else 0)) / height

    def judged(self, plan: FloorPlan) -> tuple[Floats, Floats, Floats, Floats]:
        twists, racked, shaken = self._turn is not None, cache(self._racked), cache(self._shaken)

        def in_plane(across: int, place: float) -> Floats:
            return racked(across, place if twists else 0.0)

        walls, glass, _ = _by_kind(np.array([in_plane(wall.across, wall.middle) for wall in plan.walls]))
        glass[[not any(own.kind == "window" for own in wall.openings) for wall in plan.walls]] = np.inf
        columns = [np.minimum(in_plane(0, x), in_plane(1, y)) for x, y in plan.plan.columns.mean(axis=1).tolist()]
        middles = [room.inside.mean(axis=0).tolist() if twists else (0.0, 0.0) for room in plan.rooms]
        ceilings = np.array([shaken(*middle) for middle in middles])
        ceilings[[room.is_stair for room in plan.rooms]] = np.inf  # it has none
        return walls, glass, ceilings, _by_kind(np.array(columns))[2]

    def _racked(self, across: int, place: float) -> Floats:
        """The onsets of the walls', the glass's and the frame's states, in the upright plane at that place."""
        drift, rate = self._drift[:, 1 - across], self._rate[:, 1 - across]
        if self._turn is not None:
            arm = -place if across else place
            drift, rate = drift + arm * self._turn[0], rate + arm * self._turn[1]
        bulges = -np.diff(rate) * (self._dt / 8)
        return first_times(drift[None], bulges[None], self._dt, (*WALLS.medians, *GLASS.medians, *FRAME.medians))

    def _shaken(self, x: float, y: float) -> Floats:
        motion = self._response.motion(self._above, (x, y))
        if motion.horizontal_peak < GRAVITY * CEILINGS.medians[0]:
            return np.full(len(CEILINGS.medians), np.inf)
        acceleration, velocity = (np.ascontiguousarray(own[:, :2].T) for own in (motion.acceleration, motion.velocity))
        bulges = 1.5 * (np.diff(velocity) / self._dt - (acceleration[:, 1:] + acceleration[:, :-1]) / 2)
        return first_times(acceleration, bulges, self._dt, tuple(GRAVITY * own for own in CEILINGS.medians))


def _by_kind(onsets: Floats) -> list[Floats]:
    return np.split(onsets, np.cumsum([len(WALLS.medians), len(GLASS.medians)]), axis=1)


def first_times(values: Floats, bulges: Floats, dt: float, limits: tuple[float, ...]) -> Floats:
    """When the magnitude of `values`, (axes, samples), first reaches each limit.

    Within each step they follow a parabola, whose middle lies `bulges` from the straight line.
    """
    times, sizes = np.full(len(limits), np.inf), np.sqrt((values * values).sum(axis=0))
    at_most = np.maximum(sizes[1:], sizes[:-1]) + np.abs(bulges).sum(axis=0)
    for index in np.flatnonzero(np.array(limits) <= at_most.max(initial=0)):
        limit = limits[index]
        certain = int(np.argmax(sizes >= limit)) or len(sizes)
        steps, share = np.flatnonzero(at_most[:certain] >= limit), _WITHIN_A_STEP
        start, end, bulge = values[:, steps, None], values[:, steps + 1, None], bulges[:, steps, None]
        fine = np.sqrt(((start + share * (end - start + 4 * bulge * (1 - share))) ** 2).sum(axis=0))
        for row, part in np.argwhere(fine >= limit)[:1]:
            around = slice(max(part - 1, 0), part + 1)
            times[index] = dt * (steps[row] + np.interp(limit, fine[row, around], share[around]))
    return times
