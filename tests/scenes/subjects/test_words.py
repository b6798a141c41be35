import numpy as np
from support import preset_run, run

from physics.recording.path import Contact
from scenes.robots import presenter_of
from scenes.subjects.status import status_of
from scenes.text import words
from scenes.theme import LIGHT
from scenes.view import View
from scenes.viewing import viewed


def test_a_collapse_is_the_buildings_state():
    fallen = run("soft-storey", ground={"pga": 1.5}, building={"p_delta": True, "hardening": 0})
    assert [status_of(fallen, time, LIGHT)[:2] for time in (0, fallen.duration)] == [
        ("Robot", "GRIPPING"),
        ("Building", "COLLAPSED"),
    ]


def test_a_way_that_led_back_says_that_it_is_a_sum():
    assert words.slid(preset_run("resonant").robot.at(20)) == "slid 4.13 m in all"
    assert words.slid(run(ground={"pga": 0}, robot={"kind": "tripod", "spin": 0}).robot.at(9)) == "slid 16.9 cm"


def test_a_slide_below_the_limit_is_explained():
    trajectory = preset_run("slippery")
    presenter, states = presenter_of(trajectory.rover), [trajectory.robot.at(time) for time in np.arange(5, 6, 0.02)]
    gauges = [(state.contact is Contact.SLIPPING, presenter.gauge(state, 1)) for state in states]
    assert {gauge.remark for slips, gauge in gauges if slips and gauge.value < gauge.limit} == {"catching up"}
    assert {gauge.remark for _, gauge in gauges if gauge.value > gauge.limit} == {""}


def test_runs_that_are_shown_together_share_their_gauges_scale():
    calm, wild = preset_run("off-resonance"), preset_run("resonant")
    shared = viewed(calm, View(), (wild,)).demand_scale
    assert shared == viewed(wild, View(), (calm,)).demand_scale > viewed(calm, View()).demand_scale
