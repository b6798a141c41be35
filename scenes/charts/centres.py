"""The roof from above: its centres of mass and of stiffness, and how it moves between them."""

import math

import numpy as np

from physics.building.plan import Plan
from physics.rotations import rotation
from physics.run.trajectory import Trajectory
from physics.units import Floats
from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Plot, Scale
from scenes.text import words

_SWING = 0.16  # of the plan's shorter side: the most that a corner is drawn to move
_MOST_EXAGGERATION = 500


def centres(run: Trajectory) -> Chart:
    structure, plan = run.structure, run.structure.plan
    room = _SWING * min(plan.width, plan.depth)
    factor = _round_factor(room / max(run.summary.peak_corner_drift_m, room / _MOST_EXAGGERATION))
    ring = np.vstack([plan.corners, plan.corners[:1]])

    def now(time: float) -> tuple[Mark, ...]:
        instant = run.recording.at(time)
        turn = rotation(2, math.degrees(factor * instant.twists[structure.roof]))[:2, :2]
        return (_line("roof", ring @ turn.T + factor * instant.drifts[structure.roof], 1.2),)

    marks = (*_columns(plan), _line("muted", ring, 0.7, dashed=True), *_frames(run), *_points(run))
    x, y = plan.half_sides + 1.5 * room
    return Chart(
        f"Centres, and the roof's drift ×{factor:g}",
        Scale("x", "m", -x, x),
        (Plot(Scale("y", "m", -y, y), marks, now),),
        true_to_scale=True,
    )


def _line(colour: str, points: Floats, weight: float, dashed: bool = False) -> Curve:
    return Curve(colour, points[:, 0], points[:, 1], weight=weight, dashed=dashed)


def _round_factor(most: float) -> float:
    decade = 10 ** math.floor(math.log10(max(most, 1)))
    return decade * max(step for step in (1, 2, 5) if step == 1 or step * decade <= most)


def _columns(plan: Plan) -> list[Mark]:
    return [Band("muted", x, y[0], y[1], opacity=0.6) for x, y in plan.columns.swapaxes(1, 2)]


def _frames(run: Trajectory) -> list[Mark]:
    """A heavy line along each side that is stiffer than the one opposite."""
    if not (coupled := run.structure.coupled):
        return []
    corners, shares = run.structure.plan.corners, coupled.shares[run.structure.roof]
    edges: list[Floats] = [corners[[side, (side + 1) % 4]] for side in range(4)]
    stiffness = [4 * float(shares[side, side % 2]) for side in range(4)]
    return [_line("limit", edge, 0.6 + 1.4 * own) for edge, own in zip(edges, stiffness, strict=True) if own > 1 + 1e-9]


def _points(run: Trajectory) -> list[Mark]:
    torsion, peaks = run.structure.torsion, run.response.roof_corner_peaks
    if not torsion:
        return [Dot("ink", 0, 0, "mass and stiffness", main=True)]
    x, y = run.structure.plan.corners.T
    worst, least = (
        Dot(colour, x[corner], y[corner], words.length(peaks[corner]))
        for colour, corner in (("danger", peaks.argmax()), ("muted", peaks.argmin()))
    )
    return [Dot("ink", 0, 0, "mass"), Dot("limit", *torsion.centre, "stiffness", main=True), worst, least]
