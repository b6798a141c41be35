import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from support import near_colour, wave, write_table

import physics
from physics.study.plan import plan_study
from physics.study.running import carry_out
from scenes.charts.cells import RUINED, borders
from scenes.charts.chart import Band, Curve, Dot, Note
from scenes.charts.flat_map import FlatMap
from scenes.charts.page import save_page
from scenes.charts.painter import Painter
from scenes.charts.surface import Surface
from scenes.study.maps import maps, reading_at
from scenes.study.report import Report
from scenes.study.results import Results
from scenes.theme import THEMES


def charts_of(source, vary, measures=(), records=(), **changes):
    study = plan_study(physics.load(source), vary, records, changes)
    report = Report(study, measures, 0.01)
    report.check_it_can_be_drawn()
    carry_out(study, report.add, None, 1, None, lambda *_: None)
    return report.charts()


def marks(chart, kind):
    return [mark for mark in chart.plots[0].marks if isinstance(mark, kind)]


def test_the_simulated_resonance_curve_is_the_closed_form():
    drift, *_ = charts_of("resonant", {"ground.frequency": [2.5, 0.4, 1.25]}, duration=200)
    (curve,), natural = marks(drift, Curve), 2 * np.pi / 0.8
    ratio = curve.x / 1.25
    assert list(curve.x) == [0.4, 1.25, 2.5]
    steady = 0.1 * 9.80665 / natural**2 / np.hypot(1 - ratio**2, 2 * 0.05 * ratio)
    assert curve.y[:2] == pytest.approx(steady[:2], rel=0.02)


def test_a_map_parts_gripping_from_slipping_where_friction_meets_the_floor():
    vary = {"ground.pga": "0.5:0.1:5", "robot.friction": "0.05:0.55:6"}
    (chart,) = charts_of("resonant", vary, **{"robot.floor": 0, "duration": 8})
    slips = np.linspace(0.05, 0.55, 6)[:, None] < np.linspace(0.1, 0.5, 5)
    assert np.array_equal(chart.cells.values > 0, slips)
    assert np.array_equal(chart.cells.regions == chart.cells.regions[0, 0], slips)
    assert {note.label: note.y < note.x for note in marks(chart, Note)} == {"slipped": True, "gripped": False}
    corners = np.stack(np.meshgrid(chart.cells.x, chart.cells.y), axis=-1)
    line = borders(chart.cells.regions, corners)
    assert np.nanmax(np.abs(line[:, 0] - line[:, 1])) == pytest.approx(0.05)
    box = (0, 0, 700, 500)
    for drawing in (FlatMap(chart, box, 12), Surface(chart, box, 12, -150, 80)):
        inner = [(row, column) for row in range(1, 5) for column in range(1, 4)]
        assert [drawing.cell_at(*drawing.place_of(*cell)) for cell in inner] == inner
        assert drawing.cell_at(2, 2) is None


def test_records_scaled_in_intensity_give_fragility_curves():
    records = [write_table(f"{step}.csv", wave()[1], dt=step) for step in (0.005, 0.01, 0.02, 0.04, 0.06)]
    vary = {"ground.pga": "0.1:1.5:8:log", "robot.floor": [0, 1]}
    slip, toppling = charts_of("resonant", vary, records=records)
    assert "Slips over 1.0 cm" in slip.title and "Topples" in toppling.title
    assert len(marks(slip, Band)) == 2 and {dot.y % 20 for dot in marks(slip, Dot)} == {0}
    for curve, band in zip(marks(slip, Curve), marks(slip, Band), strict=True):
        assert "median" in curve.label and (np.diff(curve.y) >= 0).all()
        assert ((band.low <= curve.y + 1e-9) & (curve.y <= band.high + 1e-9)).all()


@pytest.mark.filterwarnings("ignore::physics.InputWarning")
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("vary", "measures", "panels"),
    [
        ({"robot.friction": [0.3]}, [], 1),
        ({"ground.kind": "pulse,sweep"}, [], 3),
        ({"ground.kind": ["random"], "ground.seed": "1:3:3"}, ["peak_slip_m"], 1),
        ({"robot.friction": "0.1,0.5", "robot.rocking": "true,false"}, ["energy_j.input", "climbed_m"], 2),
        ({"robot.friction": "0.1,0.5", "ground.pga": "0,0.5", "isolator.kind": "none,lead-rubber"}, [], 2),
        ({"building.storeys": "1,2", "robot.floor": "1,2"}, [], 1),
        ({"ground.pga": "0,0.1", "ground.kind": ["random"], "ground.seed": "1,2"}, [], 2),
        ({"title": "$x^$,$y", "building.strength": "none,0.1"}, ["peak_roof_drift_m"], 1),
        ({"robot.kind": "rover,capsule", "ground.pga": "0.1,0.5"}, ["peak_slip_m"], 1),
    ],
)
def test_any_shape_of_study_can_be_drawn(vary, measures, panels, tmp_path):
    charts = charts_of("pulse", vary, measures, duration=3)
    save_page(tmp_path / "study.svg", charts, THEMES["light"], "A study")
    assert len(charts) == panels and "nan" not in (tmp_path / "study.svg").read_text().replace("ominant", "")


FRAIL = {"building.p_delta": True, "building.strength": 0.08, "building.hardening": 0, "building.period": 1.5}
DRIFT = "peak_roof_drift_m"


def frail_study(vary, measures=(DRIFT,)):
    """Its charts and results, and each run's own drift and whether it collapsed, by the varied keys."""
    study, rows = plan_study(physics.load("random"), vary, (), FRAIL | {"duration": 12}), []
    carry_out(study, rows.append, None, 1, None, lambda *_: None)
    report, results = Report(study, measures, 0.1), Results(study, "rover")
    for number, row in enumerate(rows):
        report.add(row)
        results.add(number, row)
    numbers = results.numbers(*([axis] for axis in results.axes))[..., 0]
    drifts, fell = np.array([row[DRIFT] for row in rows]), np.array([row["outcome"] == "collapsed" for row in rows])
    assert fell.any() and not fell.all()
    return report.charts(), results, drifts[numbers], fell[numbers]


def test_a_curve_ends_at_collapse_and_crosses_above_its_scale_take_over():
    (chart,), _, drifts, fell = frail_study({"ground.pga": "0.1:1:5"})
    (curve,), scale = marks(chart, Curve), chart.plots[0].y
    crosses = [dot for dot in marks(chart, Dot) if dot.crossed]
    np.testing.assert_array_equal(curve.y, np.where(fell, np.nan, drifts))
    assert sorted(dot.x for dot in crosses) == list(curve.x[fell]) and crosses[0].label == "collapsed"
    assert drifts[~fell].max() < scale.ticked_to < crosses[0].y < scale.high < drifts[fell].min()


def test_a_median_is_of_those_that_stood_until_half_have_collapsed():
    (chart,), _, drifts, fell = frail_study({"ground.pga": [0.1, 0.37, 1], "ground.seed": "1:5:5"})
    assert list(fell.sum(axis=1)) == [0, 2, 5]
    np.testing.assert_allclose(marks(chart, Curve)[-1].y, [*map(np.median, (drifts[0], drifts[1, ~fell[1]])), np.nan])
    assert {dot.x: dot.label for dot in marks(chart, Dot) if dot.crossed} == {0.37: "2 of 5", 1: "collapsed"}


def test_fragility_counts_a_collapse_as_a_loss_and_shows_it_apart():
    charts, _, _, fell = frail_study({"ground.pga": [0.1, 0.37, 1], "ground.seed": "1:5:5"}, ())
    assert ["ollapse" in chart.title for chart in charts] == [True] * 3
    for chart in charts:  # the robot itself grips throughout
        assert [dot.y for dot in marks(chart, Dot)] == pytest.approx(100 * fell.mean(axis=1))


def test_on_a_map_a_collapse_is_dark_off_the_scale_and_read_out_as_one():
    _, results, drifts, fell = frail_study({"ground.pga": "0.1:2:5", "building.strength": "0.02:0.3:5"})
    (chart,), fell, box = maps(results, DRIFT, *results.axes), fell.T, (0, 0, 700, 500)
    assert chart.cells.scale.high == drifts.T[~fell].max()
    renderer, flat, surface = RendererAgg(700, 500, 72), FlatMap(chart, box, 12), Surface(chart, box, 12, 0, 0)
    flat.draw(Painter(renderer, THEMES["light"], 12))
    dark = near_colour(np.array(renderer.buffer_rgba())[::-1], RUINED, 2)
    heights = np.zeros(fell.shape)
    for cell in np.ndindex(fell.shape):
        x, y = flat.place_of(*cell).astype(int)
        assert dark[y + 28, x] == fell[cell]
        assert ("cut short by the collapse" in reading_at(results, DRIFT, *cell)) == fell[cell]
        heights[cell] = surface.place_of(*cell)[1]
    assert heights[fell].min() > heights[~fell].max()
