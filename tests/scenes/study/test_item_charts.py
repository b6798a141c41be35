import numpy as np
import pytest

import physics
from physics.run.outcomes import OUTCOMES
from physics.study.plan import plan_study
from physics.study.running import carry_out
from scenes.charts.chart import Curve, Dot, Note
from scenes.charts.page import save_page
from scenes.study.report import Report
from scenes.theme import DARK

BOX = {"items.box.kind": "box", "items.box.floor": 0, "items.box.width": 0.3, "robot.kind": "none", "duration": 4}
QUAKES = {"ground.pga": "0.2:1.6:5:log", "ground.seed": "1:5:5"}
pytestmark = pytest.mark.filterwarnings("ignore::physics.InputWarning")


def studied(source, vary, measures=(), **changes):
    study, rows = plan_study(physics.load(source), vary, (), BOX | changes), []
    carry_out(study, rows.append, None, 1, None, lambda *_: None)
    report = Report(study, measures, 0.01)
    for row in rows:
        report.add(row)
    return report.charts(), rows


def marks(chart, kind):
    return [mark for mark in chart.plots[0].marks if isinstance(mark, kind)]


def test_a_box_has_the_fragility_of_its_rows():
    (slip, toppling), rows = studied("random", QUAKES)
    assert slip.title.startswith("Box slips over 1.0 cm") and toppling.title.startswith("Box topples or falls")
    shares = 100 * np.reshape([row["items.box.outcome"] == "toppled" for row in rows], (5, 5)).mean(axis=1)
    assert [dot.y for dot in marks(toppling, Dot)] == pytest.approx(shares) and shares[0] == 0 < shares[-1]


def test_beside_a_robot_each_has_its_own_fragility_unless_one_is_asked_for():
    vary, robot = {"ground.pga": [0.05, 0.1], "ground.seed": [1, 2]}, {"robot.kind": "rover"}
    for measures, owners in (((), ["Box", "Box", "Robot", "Robot"]), (["items.Box.outcome"], ["Box", "Box"])):
        assert [chart.title.split()[0] for chart in studied("random", vary, measures, **robot)[0]] == owners


def test_on_a_map_of_an_item_the_regions_are_its_own_outcomes(tmp_path):
    vary = {"ground.pga": [0.1, 0.2], "items.box.friction": [0.05, 0.15, 0.25]}
    charts, _ = studied("resonant", vary, ["items.box.peak_slip_m", "items.box.outcome", "items_slid"])
    slid = np.array([[0.05], [0.15], [0.25]]) < [0.1, 0.2]
    for chart, names in zip(charts, [{"stood", "slid"}] * 2 + [{"none slid", "some slid"}], strict=True):
        assert np.array_equal(chart.cells.regions == chart.cells.regions[0, 0], slid)
        assert {note.label for note in marks(chart, Note)} == names
    assert (charts[0].title, charts[0].plots[0].y.name) == ("Box: peak slip", "Box: friction")
    save_page(tmp_path / "maps.png", charts, DARK, "Maps")


def test_an_outcome_against_one_key_has_words_for_its_scale():
    (chart,), rows = studied("resonant", {"items.box.friction": [0.05, 0.2]}, ["items.box.outcome"])
    assert [chart.plots[0].y.names[int(y)] for y in marks(chart, Curve)[0].y] == ["slid", "stood"]
    assert chart.plots[0].y.names == OUTCOMES and rows[0]["items.box.outcome"] == "slid"


def test_a_measure_of_no_item_is_refused_before_any_run():
    with pytest.raises(physics.InputError, match=r"did you mean items\.box\.outcome"):
        Report(plan_study(physics.load("pulse"), {"ground.pga": [0.1]}, (), BOX), ["items.bx.outcome"], 0.1)
