import itertools
from functools import cache

import numpy as np
import pytest
from matplotlib.mathtext import MathTextParser
from support import differing, preset_run, rover_presets, run

from physics.storage import preset_files
from scenes.charts.chart import TIME, Band, Curve, Dot
from scenes.charts.grid import ChartGrid
from scenes.subjects.findings import findings
from scenes.subjects.graphs import GRAPHS, charts_of
from scenes.subjects.science import science_of
from scenes.text.lettering import overlap
from scenes.text.prose import Equation
from scenes.theme import LIGHT
from scenes.view import view_of


def main_mark(chart, kind=Curve, plot=0):
    return next(mark for mark in chart.plots[plot].marks if isinstance(mark, kind) and mark.main)


@pytest.mark.parametrize("name", rover_presets())
def test_graphs_agree_with_the_summary_and_their_labels_do_not_overlap(name):
    trajectory = preset_run(name)
    charts, summary = dict(zip(GRAPHS, charts_of(trajectory, GRAPHS), strict=True)), trajectory.summary
    assert np.abs(main_mark(charts["drift"]).y).max() == pytest.approx(summary.peak_roof_drift_m, rel=0.005)
    if trajectory.scenario.robot.place == "floor":
        assert np.abs(main_mark(charts["grip"]).y).max() == pytest.approx(summary.peak_floor_acceleration_g, rel=0.01)
    assert np.abs(main_mark(charts["tilt"]).y).max() == pytest.approx(summary.peak_tilt_deg)
    assert main_mark(charts["grip"], plot=1).y[-1] == summary.slip_distance_m
    assert main_mark(charts["slope"], Dot).y == summary.climb_limit_deg
    chart_grid = ChartGrid(list(charts.values()), LIGHT, (1500, 800), 12, columns=5)
    assert differing(chart_grid.image(1).copy(), chart_grid.image(5)) > 0.001
    for field in (field for panel in chart_grid.panels for field in panel.fields):
        assert not any(overlap(*pair) for pair in itertools.combinations(field.labels, 2))


@pytest.mark.parametrize("name", preset_files())
def test_every_preset_has_graphs_that_mean_something_and_science_that_can_be_typeset(name):
    trajectory = preset_run(name)
    charts = charts_of(trajectory, view_of(trajectory.scenario).graphs)
    assert all(any(isinstance(mark, Curve | Band) for mark in chart.plots[0].marks) for chart in charts)
    assert ChartGrid(charts_of(trajectory, GRAPHS), LIGHT, (1500, 800), 12, 5).image(0.1).std() > 5
    equations = [block.tex for block in science_of(trajectory) if isinstance(block, Equation)]
    assert all(_typeset(tex).width > 0 for tex in equations) and findings(trajectory)["Outcome"]


@cache
def _typeset(tex):
    return MathTextParser("path").parse(f"${tex}$")


def test_the_resonance_curve_is_the_closed_form():
    curve = main_mark(charts_of(run(building={"damping": 0.01}), ["resonance"])[0])
    ratio = curve.x * 0.8
    np.testing.assert_allclose(curve.y, ratio**2 / np.hypot(1 - ratio**2, 0.02 * ratio))
    assert curve.y.max() == pytest.approx(50, rel=1e-3)


def test_a_tuned_mass_splits_the_first_peak():
    curve = main_mark(charts_of(preset_run("tuned-mass"), ["resonance"])[0])
    peaks = curve.x[1:-1][(np.diff(curve.y)[:-1] > 0) & (np.diff(curve.y)[1:] < 0)]
    assert peaks[0] < 1.25 < peaks[1] < 1.6


def test_under_a_pulse_the_second_graph_is_the_spectrum_with_the_period_marked():
    trajectory = preset_run("pulse")
    dot = main_mark(charts_of(trajectory, ["resonance"])[0], Dot)
    pseudo = (2 * np.pi / 0.8) ** 2 * trajectory.summary.peak_roof_drift_m / 9.80665
    assert (dot.x, dot.y) == pytest.approx((0.8, pseudo), rel=1e-3)


def test_a_pointer_reads_the_value_under_it():
    chart_grid = ChartGrid(charts_of(preset_run("resonant"), ["drift", "resonance"]), LIGHT, (600, 200), 12)
    for panel, value, sets in zip(chart_grid.panels, (7.5, 1.25), (TIME, "ground.frequency"), strict=True):
        x = float(panel.fields[0].x.pixels(value))
        probe = chart_grid.probe(chart_grid.panel_at(x, 100), x, 100)
        assert (probe.sets, probe.value) == (sets, pytest.approx(value))
    assert probe.reading == "Frequency: 1.25 Hz\nDrift ÷ ground: 10"
