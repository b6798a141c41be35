import itertools
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.mathtext import MathTextParser
from support import near_colour, preset_run, rover_presets, run

from physics.storage import preset_files
from scenes.charts.chart import TIME, Band, Chart, Curve, Dot, Plot, Scale
from scenes.charts.grid import ChartGrid
from scenes.charts.panel import Panel
from scenes.subjects.findings import findings
from scenes.subjects.graphs import GRAPHS, charts_of
from scenes.subjects.science import science_of
from scenes.text.lettering import overlap
from scenes.text.prose import Equation
from scenes.theme import LIGHT
from scenes.view import view_of


def main_mark(chart, kind=Curve, plot=0):
    return next(mark for mark in chart.plots[plot].marks if isinstance(mark, kind) and mark.main)


def share_drawn(pixels, field, curve):
    """Of its length inside the axes, what has its colour. Dots cover all of a very short one."""
    trace = np.array([field.x.pixels(curve.x), field.y.pixels(curve.y)])
    trace = trace[:, np.isfinite(trace).all(axis=0)]
    way = np.append(0, np.hypot(*np.diff(trace)).cumsum())
    if way[-1] < 80:
        return np.nan
    x, y = (np.interp(np.linspace(0, way[-1], 200), way, own) for own in trace)
    inside = (field.x.start <= x) & (x <= field.x.end) & (field.y.start <= y) & (y <= field.y.end)
    around = [pixels[y[inside].astype(int) + up, x[inside].astype(int)] for up in (-1, 0, 1)]
    return near_colour(around, getattr(LIGHT, curve.colour), 45).any(axis=0).mean()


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
    drift = chart_grid.panels[0].fields[0]
    plain = chart_grid.image(None).copy()
    for time in (0.2 * trajectory.duration, 0.7 * trajectory.duration):
        cursor = (chart_grid.image(time) != plain).any(axis=-1)[:260, :300]
        assert cursor.sum(axis=0).argmax() == pytest.approx(drift.x.pixels(time), abs=1.5)
    for field in (field for panel in chart_grid.panels for field in panel.fields):
        assert not any(overlap(*pair) for pair in itertools.combinations(field.labels, 2))


@pytest.mark.parametrize("name", preset_files())
def test_every_preset_has_graphs_that_mean_something_and_science_that_can_be_typeset(name):
    trajectory = preset_run(name)
    charts = charts_of(trajectory, view_of(trajectory.scenario).graphs)
    assert all(any(isinstance(mark, Curve | Band) for mark in chart.plots[0].marks) for chart in charts)
    chart_grid = ChartGrid(charts_of(trajectory, GRAPHS), LIGHT, (2500, 1300), 17, 5)
    pixels = chart_grid.image(None)[::-1]
    shares = []
    for panel in chart_grid.panels:
        for field, plot in zip(panel.fields, panel.chart.plots, strict=True):
            for curve in [mark for mark in plot.marks if isinstance(mark, Curve) and mark.main][-1:]:
                shares.append(share_drawn(pixels, field, curve))
    assert np.isfinite(shares).sum() >= 3 and np.nanmin(shares) > 0.6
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


class Letters:
    """A painter that keeps only where the vertical axes' numbers go, from the top down."""

    def __init__(self, panel):
        self.numbers = []
        panel.draw_axes(self)
        self.numbers.sort(reverse=True)

    def text(self, _x, y, text, *_style, align=0.0, **_more):
        if align == 1:
            self.numbers.append((y, float(text.replace("−", "-"))))

    line = hairline = plate = lambda *_: None


def assert_each_axis_has_a_scale(panel):
    numbers = Letters(panel).numbers
    for field in panel.fields:
        own = {value: y for y, value in numbers if field.y.start - 0.5 <= y <= field.y.end + 0.5}
        assert len(own) >= 2
        assert field.y.pixels(np.array([*own]) / field.y.unit[1]) == pytest.approx([*own.values()], abs=0.01)
    assert -np.diff([y for y, _ in numbers]).max() > 8  # figures are 7 pixels tall


@pytest.mark.parametrize("size", [(180, 139), (160, 110)], ids=["720x480", "640x360"])
@pytest.mark.parametrize("name", rover_presets())
def test_in_a_small_film_both_stacked_axes_have_a_scale(name, size):
    for pinned in (None, preset_run("resonant")):
        assert_each_axis_has_a_scale(Panel(*charts_of(preset_run(name), ["grip"], pinned), (0, 0, *size), 11))


@given(st.floats(-3, 3), st.floats(-3, 3), st.booleans(), st.integers(110, 220))
def test_stacked_axes_have_a_scale_whatever_their_ranges(first, second, signed, height):
    upper, lower = Scale("A", "g", -(10**first) if signed else 0, 10**first), Scale("B", "m", 0, 10**second)
    chart = Chart("Two", Scale("Time", "s", 0, 1, sets=TIME), (Plot(upper, (), share=2.1), Plot(lower, ())))
    assert_each_axis_has_a_scale(Panel(chart, (0, 0, 180, height), 11))
