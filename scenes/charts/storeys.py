"""Graphs of the storeys: profiles over the height, and one link's force against its drift."""

import numpy as np

from physics.robots.sliding import friction_needed
from physics.run.trajectory import Trajectory
from physics.scenario import robot_floor
from physics.units import Floats
from scenes.charts.chart import EVERYWHERE, Band, Chart, Curve, Dot, Mark, Plot, Scale, reach, upright


def _sample(run: Trajectory, time: float) -> int:
    return min(max(round(time / run.ground.dt), 0), len(run.time) - 1)


def grip_profile(run: Trajectory) -> Chart:
    """Vertical shaking changes the grip, so then the demand is shown as the friction that it takes."""
    friction, levels = run.scenario.robot.friction, run.sway.acceleration[run.structure.floors]
    upward = run.ground.acceleration[:, 2]
    if upward.any():
        peaks = np.array([friction_needed(level, upward).max() for level in (run.ground.acceleration, *levels)])
    else:
        peaks = np.array([run.summary.peak_ground_acceleration_g, *run.summary.peak_floor_accelerations_g])
    floors = np.arange(len(peaks), dtype=float)
    right = reach(peaks.clip(max=10), 1.1 * friction, least=0.01, room=1.15)

    def now(time: float) -> tuple[Mark, ...]:
        sample = _sample(run, time)
        present = np.vstack([run.ground.acceleration[sample, :2], levels[:, sample]])
        return (Curve("ink", friction_needed(present, upward[sample]), floors, weight=0.7),)

    own = robot_floor(run.scenario)
    marks = (
        Band("limit", np.array([0, friction]), -np.inf, np.inf),
        upright("limit", friction, "friction limit"),
        Curve("roof", peaks, floors, "peak", 1.3, main=True),
        Dot("robot", peaks[own], own, "robot", main=True),
    )
    margin = 0.06 * floors[-1]
    name, unit = ("Friction needed", "") if upward.any() else ("Acceleration", "g")
    return Chart(
        "Grip on each floor",
        Scale(name, unit, 0, right),
        (Plot(Scale("Floor", "", -margin, floors[-1] + margin, whole=True, sets="robot.floor"), marks, now),),
    )


def drift_profile(run: Trajectory) -> Chart:
    structure = run.structure
    edges = np.repeat(np.arange(len(structure.heights) + 1) + 0.5, 2)[1:-1]

    def percent(drifts: Floats) -> Floats:
        """As steps: one value holds over a whole storey."""
        return np.repeat(100 * drifts / structure.heights, 2)

    def at(sample: int) -> Floats:
        return percent(np.hypot(*np.diff(run.sway.drift[:, sample], axis=0, prepend=0)[structure.floors].T))

    peaks = percent(np.array(run.summary.peak_storey_drifts_m))
    marks: list[Mark] = [Curve("roof", peaks, edges, "peak", 1.3, main=True)]
    if run.summary.storey_ductilities:
        yields = percent(structure.yield_drifts[structure.floors])
        marks.append(Curve("limit", yields, edges, "yield", 0.8, dashed=True))
        marks.append(Curve("danger", at(-1), edges, "at the end", 0.9))
    plot = Plot(
        Scale("Storey", "", 0.5, edges[-1], whole=True),
        tuple(marks),
        lambda time: (Curve("ink", at(_sample(run, time)), edges, weight=0.7),),
    )
    return Chart("Drift of each storey", Scale("Drift ÷ height", "%", 0, reach(peaks, least=1e-3)), (plot,))


def hysteresis(run: Trajectory) -> Chart:
    """Of the bearings, or else of the storey that yields most, in the axis where it moves most."""
    structure = run.structure
    link = 0 if structure.isolated else int(np.argmax(run.summary.storey_ductilities or [0]))
    drifts = run.sway.link_drift(link)
    axis = int(np.abs(drifts).max(axis=0).argmax())
    drift, force = drifts[:, axis], run.sway.link_force(structure, link)[:, axis] / structure.weight
    wide, high = reach(drift, least=1e-5), reach(force, least=1e-3, room=1.2)

    def now(time: float) -> tuple[Mark, ...]:
        return (Dot("ink", drift[_sample(run, time)], force[_sample(run, time)]),)

    marks = (
        Curve("rule", np.zeros(2), EVERYWHERE, weight=0.6),
        Curve("roof", drift, force, weight=0.7, main=True),
    )
    name = "the bearings" if structure.isolated else f"storey {link + 1}"
    return Chart(
        f"Hysteresis of {name}" + ", along y" * axis,
        Scale("Drift", "m", -wide, wide),
        (Plot(Scale("Force ÷ weight", "", -high, high), marks, now),),
    )
