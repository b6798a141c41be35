"""Graphs of the furniture and the items, and of the shaking that they feel."""

from dataclasses import replace

import numpy as np

from physics.run.trajectory import Trajectory
from physics.units import GRAVITY, Floats
from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Plot, Scale, absent, reach
from scenes.charts.histories import clock

_FROM_THE_TOP = ("danger", "robot", "limit", "roof", "muted")
_MOST_LABELLED = 5  # floors


def _times_of_falls(run: Trajectory) -> dict[int, Floats]:
    """Of what toppled or fell, on each floor that holds anything, from the lowest up."""
    times: dict[int, list[float | None]] = {}
    for item in run.summary.items or ():
        times.setdefault(item["floor"], []).append(item["down_at_s"])
    return {floor: np.sort([time for time in own if time is not None]) for floor, own in times.items()}


def _without_falls(run: Trajectory, title: str) -> Chart:
    return absent(title, "being worked out" if run.summary.items is None else "no furniture or items")


def _counts(most: int) -> Scale:
    return Scale("Things", "", 0, reach(most, least=2, room=1.15), whole=True)


def fallen(run: Trajectory) -> Chart:
    """Stacked as the floors are. Where there are more floors than colours, neighbours share one."""
    if not (falls := _times_of_falls(run)):
        return _without_falls(run, "What has fallen")
    steps = np.unique(np.concatenate([[0.0], *falls.values()]))
    times = np.append(np.repeat(steps, 2)[1:], max(run.end, steps[-1]))
    groups = np.array_split(list(falls), min(len(falls), len(_FROM_THE_TOP)))
    bands, below = [], np.zeros(len(times))
    for floors, colour in zip(groups, reversed(_FROM_THE_TOP[: len(groups)]), strict=True):
        counts = np.repeat(sum(np.searchsorted(falls[floor], steps, side="right") for floor in floors), 2)
        name = f"floor {floors[0]}" if len(floors) == 1 else f"floors {floors[0]}–{floors[-1]}"
        bands.append(Band(colour, times, below, below + counts, name, opacity=0.6))
        below = below + counts
    down = round(below[-1])
    marks: tuple[Mark, ...] = (Curve("ink", times, below, weight=0.8, main=True), *reversed(bands))
    title = f"What has fallen: {down or 'none'} of {len(run.summary.items or ())}"
    return Chart(title, replace(clock(run), high=run.end), (Plot(_counts(down), marks),))


def fallen_profile(run: Trajectory) -> Chart:
    """A bar for each floor that holds anything, which fills as the run plays."""
    if not (falls := _times_of_falls(run)):
        return _without_falls(run, "Fallen on each floor")
    marks: list[Mark] = []
    for floor, times in falls.items():
        marks.append(Band("danger", np.array([0.0, len(times)]), floor - 0.3, floor + 0.3, opacity=0.3))
        label = str(len(times)) if len(falls) <= _MOST_LABELLED else ""
        marks.append(Dot("danger", len(times), floor, label, main=True))

    def now(time: float) -> tuple[Mark, ...]:
        so_far = {floor: np.searchsorted(times, time, side="right") for floor, times in falls.items()}
        return tuple(
            Curve("ink", np.array([0, count]), np.full(2, floor), weight=1.5) for floor, count in so_far.items()
        )

    floors = Scale("Floor", "", -0.6, max(falls) + 0.6, whole=True)
    return Chart("Fallen on each floor", _counts(max(map(len, falls.values()))), (Plot(floors, tuple(marks), now),))


def shaking_profile(run: Trajectory) -> Chart:
    """At the middle of each floor."""
    peaks = np.array([run.summary.peak_ground_acceleration_g, *run.summary.peak_floor_accelerations_g])
    floors = np.arange(len(peaks), dtype=float)

    def now(time: float) -> tuple[Mark, ...]:
        sample = min(max(round(time / run.ground.dt), 0), len(run.time) - 1)
        present = np.vstack([run.ground.acceleration[sample, :2], run.sway.acceleration[run.structure.floors, sample]])
        return (Curve("ink", np.hypot(*present.T) / GRAVITY, floors, weight=0.7),)

    margin, marks = 0.06 * floors[-1], (Curve("roof", peaks, floors, "peak", 1.3, main=True),)
    return Chart(
        "Shaking of each floor",
        Scale("Acceleration", "g", 0, reach(peaks, least=0.01, room=1.15)),
        (Plot(Scale("Floor", "", -margin, floors[-1] + margin, whole=True), marks, now),),
    )
