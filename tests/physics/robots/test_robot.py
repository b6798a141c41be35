import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import G, preset_run, run, write_table

from physics.checks.check import run_on


@given(st.floats(1.0001, 2), st.integers(0, 99))
def test_a_robot_that_friction_can_hold_never_creeps(margin, seed):
    ground = {"kind": "random", "seed": seed}
    needed = np.hypot(*(floor := run(ground=ground).floor.acceleration)[:, :2].T) / (G + floor[:, 2])
    summary = run(ground=ground, robot={"friction": 1.01 * margin * needed.max()}).summary
    assert (summary.outcome, summary.slip_distance_m, summary.final_slip_m) == ("gripped", 0, (0, 0))


def test_without_friction_the_robot_stays_where_it_is_in_space():
    trajectory = run("pulse", robot={"friction": 0})
    floor = trajectory.response.ground_displacement[:, 0] + trajectory.roof_drift[:, 0]
    np.testing.assert_allclose(trajectory.robot.position[:, 0], -floor, atol=1e-4 * np.abs(floor).max())


@given(st.floats(0.08, 1.5), st.floats(0.05, 0.25), st.integers(0, 99))
def test_slip_does_not_depend_on_the_records_step(period, friction, seed):
    coarse = np.random.default_rng(seed).normal(0, 0.25, 150)
    fine = np.interp(np.arange(149 * 20 + 1) / 20, np.arange(150), coarse)
    tables = {"building": {"period": period}, "robot": {"friction": friction}}
    first = run(write_table(f"coarse{seed}.csv", coarse), **tables).summary
    second = run(write_table(f"fine{seed}.csv", fine, 0.001), **tables).summary
    assert first.slip_distance_m == pytest.approx(second.slip_distance_m, rel=0.005, abs=1e-6)
    assert first.peak_floor_acceleration_g == pytest.approx(second.peak_floor_acceleration_g, rel=0.005)


def test_a_slide_goes_on_after_the_push_has_ended():
    time = np.arange(3001) * 0.001
    trajectory = run_on(0.001, np.where(time < 0.5, 0.6 * G, 0), robot={"floor": 0, "friction": 0.2})
    sliding = np.flatnonzero(trajectory.robot.contact)
    assert trajectory.time[sliding[-1]] == pytest.approx(0.5 * 0.6 / 0.2, abs=0.005)


def test_a_robot_that_slides_over_the_edge_fell():
    trajectory = run("pulse", ground={"pga": 3, "frequency": 0.3}, robot={"friction": 0.02})
    assert trajectory.summary.outcome == "fell"
    assert abs(trajectory.summary.final_slip_m[0]) == pytest.approx(3, abs=0.02)
    assert trajectory.robot.position[-1, 2] == pytest.approx(-3.6 + 0.3)  # on its nose


def test_a_tower_has_wider_floors():
    assert [run(building={"storeys": count}, duration=1).structure.plan.width for count in (1, 12, 60)] == [6, 6, 30]


@given(st.floats(0.02, 1.5), st.floats(0.2, 1.5), st.floats(0.1, 1.2), st.floats(0, 60))
def test_climb_limit_is_the_smaller_angle(friction, wheelbase, height, slope):
    robot = {"friction": friction, "wheelbase": wheelbase, "com_height": height}
    summary = run(duration=1, robot=robot, rubble={"slope": slope}).summary
    limit = np.degrees(np.arctan(min(friction, wheelbase / 2 / height)))
    assert summary.climb_limit_deg == pytest.approx(limit)
    assert summary.climb_limited_by == ("friction" if friction <= wheelbase / 2 / height else "tipping")
    assert summary.can_climb == (slope <= limit)


def test_presets_show_their_lessons_within_seconds():
    resonant, off, tall = (preset_run(name).summary for name in ("resonant", "off-resonance", "tall-robot"))
    assert resonant.peak_ground_acceleration_g == pytest.approx(off.peak_ground_acceleration_g)
    assert resonant.peak_roof_drift_m > 5 * off.peak_roof_drift_m
    assert (off.outcome, tall.climb_limited_by, tall.can_climb) == ("gripped", "tipping", False)
    for name in ("resonant", "slippery", "pulse"):
        assert preset_run(name).robot.at(6).signals["slip_distance"] > 0.01
