import math
import re
from functools import cache

import numpy as np
import pytest
from matplotlib.mathtext import MathTextParser

import physics
from physics.run.simulate import simulate_quietly
from scenes.charts.chart import TIME, Band, Curve, Dot, Note
from scenes.charts.grid import ChartGrid
from scenes.subjects.graphs import charts_of
from scenes.subjects.science import science_of
from scenes.text.prose import Equation, Heading
from scenes.theme import DARK, LIGHT
from scenes.view import view_of

SLENDER = {"width": 0.1, "depth": 0.1, "height": 1.0, "friction": 0.9}


@cache
def tower(storeys, pga=0.3):
    """A slender box on each floor, and a squat one on the roof."""
    items = [SLENDER | {"floor": floor} for floor in range(storeys + 1)] + [
        {"x": 2, "y": 2, "height": 0.2, "friction": 3}
    ]
    keys = {"building.storeys": storeys, "building.period": 0.1, "ground.frequency": 0.5, "ground.pga": pga}
    return physics.simulate(physics.load("resonant", keys | {"items": items, "robot.kind": "none", "duration": 5}))


def marks(chart, kind):
    return [mark for mark in chart.plots[0].marks if isinstance(mark, kind)]


@pytest.mark.parametrize(("storeys", "top"), [(1, "floor 1"), (9, "floors 8–9")])
def test_the_graphs_count_what_the_summary_does(storeys, top):
    run = tower(storeys)
    fallen, profile, shaking = charts_of(run, ["fallen", "fallen-profile", "shaking-profile"])
    downs, (total,) = np.array([item["down_at_s"] or np.inf for item in run.summary.items]), marks(fallen, Curve)
    assert fallen.title == f"What has fallen: {storeys + 1} of {storeys + 2}" and marks(fallen, Band)[0].label == top
    for time in np.linspace(0, 5, 78) + 1e-5:
        assert np.interp(time, total.x, total.y) == (downs <= time).sum()
        assert sum(bar.x[1] for bar in profile.plots[0].cursor(time)) == (downs <= time).sum()
    assert np.array_equal(sum(band.high - band.low for band in marks(fallen, Band)), total.y)
    assert [(dot.x, dot.y) for dot in marks(profile, Dot)] == [(1, floor) for floor in range(storeys + 1)]
    (peaks,) = marks(shaking, Curve)
    seen = np.max([shaking.plots[0].cursor(time)[0].x for time in run.time[::3]], axis=0)
    assert seen == pytest.approx(peaks.x, rel=0.01)


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=lambda theme: theme.name)
def test_a_click_sets_the_time_and_a_pinned_run_stands_behind(theme):
    (chart,) = charts_of(tower(1, 0.01), ["fallen"], tower(1))
    assert "none of 3" in chart.title and chart.plots[0].y.high > 2
    assert {curve.colour: curve.y[-1] for curve in marks(chart, Curve)} == {"ink": 0, "ghost": 2}
    grid = ChartGrid([chart], theme, (300, 200), 12)
    probe = grid.probe(grid.panels[0], float(grid.panels[0].fields[0].x.pixels(4.9)), 80)
    assert (probe.sets, probe.value) == (TIME, pytest.approx(4.9)) and "pinned: 2" in probe.reading
    assert (grid.image(1).copy() != grid.image(4)).any()


def test_without_a_count_the_graphs_say_why():
    rooms = physics.load("resonant", {"building.rooms": "office", "duration": 0.77, "ground.pga": 0.9})
    pending, bare = simulate_quietly(rooms, patient=False), physics.simulate("pulse")
    for run, reason in ((pending, "being worked out"), (bare, "no furniture or items")):
        charts = charts_of(run, ["fallen", "fallen-profile"], tower(1))
        assert [note.label for chart in charts for note in marks(chart, Note)] == [reason] * 2
    assert Heading("Slide, rock or topple") in science_of(pending)


@pytest.mark.parametrize("robot", ["none", "rover"])
@pytest.mark.parametrize("things", [{"items.box.kind": "box"}, {"building.rooms": "home"}, {}])
def test_it_is_the_first_graph_wherever_something_can_fall(things, robot):
    assert (view_of(physics.load("pulse", things | {"robot.kind": robot})).graphs[0] == "fallen") == bool(things)


def test_the_science_speaks_of_what_is_there_with_its_values():
    lamp = {"kind": "lamp", "floor": 0, "height": 1.0}
    items = [SLENDER | {"name": "$post"}, lamp, {"x": 2, "anchored": True}]
    run = physics.simulate(physics.load("pulse", {"items": items, "building.storeys": 2, "robot.kind": "none"}))
    blocks, bare = science_of(run), science_of(physics.simulate("second-mode"))
    for title in ("Slide, rock or topple", "Anchors", "Why height matters", "A lamp is a pendulum"):
        assert Heading(title) in blocks and Heading(title) not in bare
    equations = [block.tex for block in blocks if isinstance(block, Equation)]
    assert all(MathTextParser("path").parse(f"${tex}$").width for tex in equations)
    assert equations[0] == r"b/h = 0.1\ <\ \mu = 0.9" and "So by itself it rocks first, from 0.10 g." in blocks
    # The period that it states is the one with which the lamp goes on swinging.
    stated = float(re.search(r"L/g} = ([\d.]+)", " ".join(equations))[1])
    times = np.arange(run.duration / 2, run.duration, 0.01)
    swing = np.array([run.recording.poses(["item 2"], time)[0, 5] for time in times])
    crossings = times[1:][np.diff(np.sign(swing)) != 0]
    assert math.isclose(2 * np.diff(crossings).mean(), stated, rel_tol=0.05)
