"""Graphs of a column's collapse."""

import numpy as np

from physics.rubble.collapse import LAWS, published_runout
from physics.trajectory import Trajectory
from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Plot, Scale, absent, reach
from scenes.charts.histories import clock

_NO_COLUMN = "no column collapses"


def runout(run: Trajectory) -> Chart:
    if not (collapse := run.collapse):
        return absent("Runout", _NO_COLUMN)
    aspects, own = np.linspace(0, max(6, 1.15 * collapse.aspect), 80), collapse.runout / collapse.half_width
    laws = {name: published_runout(law, aspects) for name, law in LAWS[run.scenario.rubble.column.setting].items()}
    first, *_, last = (*laws.values(), *laws.values())
    marks: tuple[Mark, ...] = (
        Band("muted", aspects, first, last),
        *(Curve("muted", aspects, values, name, 0.9, dashed=True) for name, values in laws.items()),
        Dot("robot", collapse.aspect, own, f"this run: {own:.2f}", main=True),
    )
    return Chart(
        "Runout, and the laws for dry grains",
        Scale("Aspect ratio", "", 0, aspects[-1], sets="rubble.column.aspect"),
        (Plot(Scale("Runout ÷ L₀", "", 0, reach(own, last, least=1)), marks),),
    )


def front(run: Trajectory) -> Chart:
    if not (run.collapse and run.debris) or run.rescue:
        return absent("Front and energy", _NO_COLUMN)
    gained, kinetic = (
        np.interp(run.time, run.debris.times, values)
        for values in (run.collapse.fronts - run.collapse.fronts[0], run.collapse.kinetic)
    )
    plots = (
        Plot(
            Scale("Runout", "m", 0, reach(gained, least=0.01)), (Curve("robot", run.time, gained, "front", main=True),)
        ),
        Plot(
            Scale("Energy", "J", 0, reach(kinetic, least=1e-3)),
            (Curve("roof", run.time, kinetic, "kinetic energy", main=True),),
        ),
    )
    return Chart("Front and energy", clock(run), plots)


def deposit(run: Trajectory) -> Chart:
    """In section through the middle."""
    debris, collapse = run.debris, run.collapse
    if not (debris and collapse):
        return absent("Deposit", _NO_COLUMN)
    size = run.scenario.rubble.column.diameter
    x, across = np.arange(-debris.reach, debris.reach, size / 2), size * np.linspace(-1.5, 1.5, 7)
    heights = debris.pile.moved(debris.poses[-1]).heights(x, across).max(axis=1)
    half, top = collapse.half_width, collapse.aspect * collapse.half_width
    marks = (
        Band("ground", x, 0, heights, opacity=0.3),
        Curve("muted", half * np.array([-1, -1, 1, 1]), top * np.array([0, 1, 1, 0]), "column", 0.8, dashed=True),
        Curve("ground", x, heights, f"toe {collapse.toe_deg:.0f}°", main=True),
    )
    return Chart("Deposit", Scale("x", "m", x[0], x[-1]), (Plot(Scale("Height", "m", 0, 1.2 * top), marks),))
