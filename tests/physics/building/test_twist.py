"""A plan of any size, a stiffness of its own each way, and floors that twist."""

from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import G, preset_run, run

import physics
from physics import InputError
from physics.building.plan import Plan
from physics.checks.check import run_on, steady_amplitude
from physics.parameters import has_effect
from physics.recording.path import Contact
from physics.world.world import DEVICES

QUAKE = {"kind": "random", "pga": 0.4}
PLAN = {"storeys": 3, "width": 18, "depth": 10}
ECCENTRIC = PLAN | {"eccentricity_x": -0.1, "eccentricity_y": 0.2, "stiffness_ratio": 1.5}
MODELS = {
    "elastic": {},
    "yielding": {"building.strength": 0.2, "building.hardening": 0.1, "building.p_delta": True},
    "dampers": {"building.viscous_dampers": 0.1},
    "lead-rubber": {"isolator.kind": "lead-rubber"},
    "friction pendulum": {"isolator.kind": "friction-pendulum", "tuned_mass.mass": 0.03},
}


def shaken(building, model="elastic", **changes):
    tables = {"duration": 8, "ground": QUAKE, "building": building, "robot": {"kind": "none"}}
    return physics.simulate(physics.load("resonant", tables | MODELS[model] | changes))


def assert_alike(first, second, within):
    assert np.abs(first - second).max() <= within * np.abs(second).max()


@given(st.floats(3, 100), st.floats(3, 100))
def test_columns_stand_in_bays_under_the_slab_and_leave_the_middle_free(width, depth):
    plan = Plan(width, depth)
    assert np.ptp(plan.columns, axis=1) == pytest.approx(np.full((len(plan.columns), 2), 0.35))
    assert (np.abs(plan.columns) < plan.half_sides).all()
    assert all(np.diff(lines[:, 0]).max() <= 6.5 + 1e-9 for lines in plan.lines)
    assert not plan.touches_a_column((0, 0), 0.5)


def test_each_column_has_a_bearing_under_it():
    trajectory = shaken(PLAN, "lead-rubber", duration=1)
    footings = next(body for body in trajectory.world.groups[DEVICES] if body.name == "footings")
    middles = np.array([shape.bounds.mean(axis=0)[:2] for shape in footings.shapes])
    assert middles == pytest.approx(trajectory.structure.plan.columns.mean(axis=1), abs=0.4)


@pytest.mark.parametrize("model", MODELS)
def test_a_vanishing_eccentricity_gives_the_building_that_does_not_twist(model):
    plain = shaken(PLAN | {"stiffness_ratio": 2}, model)
    nearly = shaken(PLAN | {"stiffness_ratio": 2, "eccentricity_x": 1e-9}, model)
    assert plain.response.turning("floor 1") is None and nearly.summary.peak_twist_deg < 1e-4
    ours, theirs = asdict(nearly.summary), asdict(plain.summary)
    for key in ("peak_corner_drift_m", "peak_storey_drifts_m", "peak_floor_velocities_m_s", "peak_base_shear_ratio"):
        assert ours[key] == pytest.approx(theirs[key], rel=2e-3), key
    assert (ours["storey_ductilities"] or 0) == pytest.approx(theirs["storey_ductilities"] or 0, rel=2e-3)
    assert ours["energy_j"] == pytest.approx(theirs["energy_j"], abs=1e-3 * theirs["energy_j"]["input"])


@pytest.mark.parametrize("model", ["elastic", "yielding", "dampers"])
def test_along_y_it_is_the_building_of_that_stiffness(model):
    push = 0.4 * G * np.sin(np.arange(800) * 0.11)
    tables = {"robot": {"kind": "none"}} | MODELS[model]
    turned = run_on(0.01, 0 * push, push, building=PLAN | {"period": 0.8, "stiffness_ratio": 4}, **tables)
    straight = run_on(0.01, push, building=PLAN | {"period": 0.4}, **tables)
    assert turned.summary.periods_y_s == pytest.approx(straight.summary.periods_s)
    assert_alike(turned.sway.acceleration[..., 1], straight.sway.acceleration[..., 0], 1e-9)
    assert turned.summary.energy_j == pytest.approx(straight.summary.energy_j)
    assert (turned.summary.storey_ductilities or 0) == pytest.approx(straight.summary.storey_ductilities or 0)


def test_stepping_agrees_with_the_exact_modes():
    exact, stepped = shaken(ECCENTRIC), shaken(ECCENTRIC | {"strength": 100})
    assert_alike(stepped.sway.drift, exact.sway.drift, 2e-3)
    assert_alike(stepped.sway.twist[2], exact.sway.twist[2], 5e-3)


@pytest.mark.parametrize("model", MODELS)
def test_the_mirrored_building_twists_the_other_way(model):
    push, tables = 0.4 * G * np.sin(np.arange(500) * 0.08), {"robot": {"kind": "none"}} | MODELS[model]
    left, right = (run_on(0.01, push, building=PLAN | {"eccentricity_y": e}, **tables) for e in (0.2, -0.2))
    assert left.summary.peak_twist_deg > 0.01
    assert_alike(left.sway.twist[0], -right.sway.twist[0], 1e-6)
    assert_alike(left.sway.drift[..., 0], right.sway.drift[..., 0], 1e-6)


@settings(max_examples=15, deadline=None)
@given(st.floats(-0.3, 0.3), st.floats(0.01, 0.3), st.floats(0.8, 2), st.floats(0.5, 2), st.sampled_from(list(MODELS)))
def test_energy_balances_in_any_building_that_twists(ex, ey, torsion, ratio, model):
    building = {"eccentricity_x": ex, "eccentricity_y": ey, "torsion_ratio": torsion, "stiffness_ratio": ratio}
    trajectory = shaken(PLAN | building, model, duration=4)
    assert trajectory.response.energy.imbalance < 2e-3
    assert trajectory.summary.peak_corner_drift_m >= trajectory.summary.peak_roof_drift_m


def test_the_soft_edge_yields_while_the_stiff_one_does_not():
    ramp = 0.36 * G * np.sin(np.pi / 2 * np.minimum(np.arange(3500) / 3000, 1)) ** 2
    building = {"width": 18, "depth": 10, "eccentricity_y": 0.2, "strength": 0.4, "hardening": 0.1, "damping": 0.7}
    trajectory = run_on(0.01, ramp, building=building, robot={"kind": "none"})
    structure, stiffness = trajectory.structure, 30e3 * (2 * np.pi / 0.8) ** 2
    (front, on_front), (back, on_back) = (trajectory.sway.frame_loop(structure.coupled, 0, 0, side) for side in (0, 1))
    shares = 2 * structure.coupled.shares[0, ::2, 0]
    assert -front[-1] > structure.yield_drifts[0] > -back[-1]
    assert on_back[-1] == pytest.approx(shares[1] * stiffness * back[-1])
    assert -on_front.min() == pytest.approx(shares[0] * (0.9 * 0.4 * structure.weight - 0.1 * stiffness * front.min()))
    assert on_front[-1] + on_back[-1] == pytest.approx(-0.36 * structure.weight, rel=1e-4)
    assert trajectory.sway.link_force(structure, 0)[-1, 0] == pytest.approx(-0.36 * structure.weight, rel=1e-4)


def test_p_delta_brings_a_twisting_building_down():
    trajectory = shaken(ECCENTRIC | {"strength": 0.03, "p_delta": True}, duration=20, **{"ground.pga": 1.0})
    assert trajectory.summary.outcome == "collapsed" and trajectory.duration < 20
    assert trajectory.sway.twist.shape[2] == len(trajectory.time) == len(trajectory.table()["roof_twist_deg"])
    assert trajectory.summary.peak_corner_drift_ratio < 0.3


@pytest.mark.parametrize(
    ("building", "cure"),
    [({"torsion_ratio": 0.3, "eccentricity_x": 0.2}, "torsion_ratio"), ({"stiffness_ratio": 0.1}, "stiffness_ratio")],
)
def test_a_storey_that_cannot_stand_is_refused_with_its_cure(building, cure):
    with pytest.raises(InputError, match=f"storey 1 .* raise building.{cure}"):
        shaken(building | {"period": 1.6, "p_delta": True})


@pytest.mark.parametrize("changes", [{}, {"tuned_mass.mass": 0.03, "building.viscous_dampers": 0.05}])
@pytest.mark.parametrize("building", [ECCENTRIC, PLAN | {"stiffness_ratio": 2}])
def test_the_resonance_curve_gives_a_corners_steady_drift(building, changes):
    ground = {"kind": "harmonic", "pga": 0.05, "frequency": 1.4, "direction": 30}
    trajectory = shaken(building, duration=40, ground=ground, **changes)
    drift = np.hypot(*trajectory.response.drift("floor 3", (9, -5)).T)
    (gain,) = trajectory.structure.resonance(np.array([1.4]), (np.sqrt(0.75), 0.5), (9, -5))
    assert steady_amplitude(trajectory, drift) == pytest.approx(gain * 0.05 * G / (2 * np.pi * 1.4) ** 2, rel=3e-3)


@pytest.mark.parametrize("building", [{}, {"strength": 0.3}, {"strength": 0.3, "stiffness_ratio": 2}, ECCENTRIC])
def test_an_undamped_resonance_is_huge_but_finite(building):
    structure = shaken(building | {"period": 0.1, "damping": 0}, duration=1).structure
    assert 1e6 < structure.resonance(1 / structure.natural_periods[:1])[0] < 1e10


def test_a_floors_peak_velocity_is_absolute():
    trajectory = run(duration=40, ground={"pga": 0.1, "frequency": 1}, building={"period": 0.02})
    assert trajectory.summary.peak_floor_velocities_m_s[0] == pytest.approx(0.1 * G / (2 * np.pi), rel=0.01)
    assert trajectory.summary.peak_drift_ratio == pytest.approx(trajectory.summary.peak_roof_drift_m / 3.6)


def test_a_turning_gives_its_rate_and_acceleration_between_the_samples():
    turning = preset_run("twisting").response.turning("floor 3")
    samples, times = np.arange(100, 900), np.random.default_rng(1).uniform(2, 15, (20, 3))
    assert turning.velocity_at((samples - 1e-9) * turning.dt) == pytest.approx(turning.velocity[samples], abs=1e-8)
    assert turning.acceleration_at(samples * turning.dt) == pytest.approx(turning.acceleration[samples], abs=1e-8)
    rates = (turning.velocity_at(times + 1e-7) - turning.velocity_at(times - 1e-7)) / 2e-7
    assert rates == pytest.approx(turning.acceleration_at(times), abs=1e-6)


def test_a_robot_feels_its_own_spot_and_is_carried_round_with_it():
    corner, middle = preset_run("twisting"), run("twisting", robot={"x": 0, "y": 0})
    assert (corner.summary.outcome, middle.summary.outcome) == ("slipped", "gripped")
    angle, _, spin = corner.sway.twist[:, -1]
    assert corner.robot.values("demand_x") * G == pytest.approx(middle.floor.acceleration[:, 0] + 4 * spin)
    assert corner.robot.values("demand_y") * G == pytest.approx(middle.floor.acceleration[:, 1] + 6 * spin)
    sample = np.abs(angle).argmax()
    pose = corner.recording.pose("robot", corner.time[sample])
    x, y = np.add(corner.robot.position[sample, :2], (6, -4))
    carried = corner.response.ground_displacement[sample, :2] + corner.response.drift("floor 3", (x, y))[sample]
    assert pose[:2] == pytest.approx(np.add(carried, (x, y)), abs=1e-3)
    assert 2 * pose[6] == pytest.approx(angle[sample], rel=1e-3)


@pytest.mark.parametrize("kind", ["rover", "ball"])
@pytest.mark.parametrize(("direction", "falls"), [(0, False), (90, True)])
def test_a_robot_falls_off_the_nearer_edge_of_a_long_floor(kind, direction, falls):
    ground = {"kind": "one-sine", "pga": 1, "frequency": 0.4, "direction": direction}
    building, robot = {"width": 60, "depth": 4, "period": 0.1}, {"kind": kind, "friction": 0.05}
    trajectory = run(duration=4, ground=ground, building=building, robot=robot)
    fallen = trajectory.robot.contact == Contact.FALLEN
    assert fallen.any() == falls
    assert not falls or abs(trajectory.robot.position[fallen.argmax(), 1]) == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(
    ("robot", "sentence"),
    [({"x": 7.5}, "off its floor; keep x within ±7.5 m"), ({"x": 2.4, "y": 0, "floor": 1}, "in a column")],
)
def test_a_robot_without_a_place_is_refused(robot, sentence):
    with pytest.raises(InputError, match=sentence):
        physics.load("twisting", {"robot": robot})


def test_the_torsion_ratio_counts_only_with_an_eccentricity():
    assert has_effect(physics.load("twisting"), "building.torsion_ratio")
    assert not has_effect(physics.load("resonant"), "building.torsion_ratio")


def test_a_study_varies_the_eccentricity_and_measures_the_twist():
    rows = physics.run_study("twisting", {"building.eccentricity_y": [0, 0.25]})
    assert [row["peak_twist_deg"] for row in rows] == [0, preset_run("twisting").summary.peak_twist_deg]
