"""Graphs of a column's collapse."""

import numpy as np

from physics.rubble.collapse import LAWS, published_runout
from physics.run.trajectory import Trajectory
from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Plot, Scale, absent, reach
from scenes.charts.histories import clock

_NO_COLUMN = "no column collapses"


def runout(run: Trajectory) -> Chart:
    if (own := run.summary.runout_ratio) is None:
        return absent("Runout", _NO_COLUMN)
    aspect = run.recording.results["column.aspect"]
    aspects = np.linspace(0, max(6, 1.15 * aspect), 80)
    laws = {name: published_runout(law, aspects) for name, law in LAWS[run.scenario.rubble.column.setting].items()}
    first, *_, last = (*laws.values(), *laws.values())
    marks: tuple[Mark, ...] = (
        Band("muted", aspects, first, last),
        *(Curve("muted", aspects, values, name, 0.9, dashed=True) for name, values in laws.items()),
        Dot("robot", aspect, own, f"this run: {own:.2f}", main=True),
    )
    return Chart(
        "Runout, and the laws for dry grains",
        Scale("Aspect ratio", "", 0, aspects[-1], sets="rubble.column.aspect"),
        (Plot(Scale("Runout ÷ L₀", "", 0, reach(own, last, least=1)), marks),),
    )


def front(run: Trajectory) -> Chart:
    if "column.front" not in run.recording.signals:
        return absent("Front and energy", _NO_COLUMN)
    fronts, kinetic = (run.recording.signal(f"column.{name}").at(run.time) for name in ("front", "kinetic_energy"))
    gained = fronts - fronts[0]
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
    if "column.deposit" not in run.recording.profiles:
        return absent("Deposit", _NO_COLUMN)
    (x, heights), half = run.recording.profiles["column.deposit"], run.scenario.rubble.column.half_width
    top = run.recording.results["column.aspect"] * half
    marks = (
        Band("ground", x, 0, heights, opacity=0.3),
        Curve("muted", half * np.array([-1, -1, 1, 1]), top * np.array([0, 1, 1, 0]), "column", 0.8, dashed=True),
        Curve("ground", x, heights, f"toe {run.summary.toe_angle_deg:.0f}°", main=True),
    )
    return Chart("Deposit", Scale("x", "m", x[0], x[-1]), (Plot(Scale("Height", "m", 0, 1.2 * top), marks),))
