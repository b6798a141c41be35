import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal
from support import G, run, write_table

from physics import InputError
from physics.building.links import link_matrix


@given(st.integers(1, 6), st.floats(0.05, 3), st.floats(0, 0.2), st.sampled_from([0, 0.1]), st.integers(0, 99))
def test_elastic_frame_agrees_with_a_state_space_solution(storeys, period, damping, dampers, seed):
    ground = np.random.default_rng(seed).normal(0, 0.1, 100)
    building = {"storeys": storeys, "period": period, "damping": damping, "viscous_dampers": dampers}
    trajectory = run(write_table(f"{seed}.csv", ground), building=building)
    frame, none, one = trajectory.structure, np.zeros((storeys, storeys)), np.eye(storeys)
    per_mass = 1 / frame.masses[:, None]
    system = np.block([[none, one], [-per_mass * link_matrix(frame.stiffness), -per_mass * frame.damping]])
    push, roof = np.repeat([0.0, -1.0], storeys)[:, None], np.eye(2 * storeys)[storeys - 1]
    expected = signal.lsim((system, push, roof, 0), trajectory.ground.acceleration[:, 0], trajectory.time)[1]
    within = 2e-3 if dampers else 1e-8  # stepped, or solved exactly
    np.testing.assert_allclose(trajectory.roof_drift[:, 0], expected, atol=within * np.abs(expected).max())


@given(
    st.integers(1, 8),
    st.floats(0.05, 0.6),
    st.floats(0, 0.2),
    st.sampled_from(["none", "lead-rubber", "friction-pendulum"]),
    st.sampled_from([0, 0.03]),
    st.booleans(),
    st.integers(0, 99),
)
def test_energy_balance_closes_within_half_a_percent(storeys, strength, hardening, bearings, mass, p_delta, seed):
    building = {"storeys": storeys, "strength": strength, "hardening": hardening, "p_delta": p_delta}
    tables = {"ground": {"seed": seed}, "isolator": {"kind": bearings}, "tuned_mass": {"mass": mass}}
    energy = run("random", building=building, duration=8, **tables).response.energy
    stored = energy.kinetic + energy.strain + energy.damped + energy.hysteretic
    assert np.abs(energy.input - stored).max() < 0.005 * energy.input.max()


def test_every_mode_has_the_asked_damping():
    frame = run("soft-storey", building={"damping": 0.07}).structure
    modal = frame.modes.shapes.T @ frame.damping @ frame.modes.shapes
    np.testing.assert_allclose(modal, np.diag(2 * 0.07 * frame.modes.omegas), atol=1e-9)


def test_a_storey_without_hardening_carries_its_strength_and_no_more():
    trajectory = run("pulse", building={"storeys": 3, "strength": 0.15})
    force = trajectory.sway.link_force(trajectory.structure, 0)
    assert np.abs(force).max() == pytest.approx(0.15 * 3 * 30_000 * G)
    assert trajectory.summary.final_roof_drift_m > 0.005


def test_a_frame_too_strong_to_yield_is_the_elastic_frame():
    elastic, strong = (run("random", building={"storeys": 4, "strength": s}).summary for s in (None, 50))
    assert strong.peak_storey_drifts_m == pytest.approx(elastic.peak_storey_drifts_m, rel=2e-3)
    assert strong.slip_distance_m == pytest.approx(elastic.slip_distance_m, rel=5e-3)


def test_collapse_is_an_outcome_with_finite_numbers():
    building = {"period": 1.5, "strength": 0.04, "p_delta": True}
    collapsed, standing = run("random", building=building), run("random", building=building | {"p_delta": False})
    assert (collapsed.summary.outcome, standing.summary.outcome) == ("collapsed", "gripped")
    assert collapsed.duration < standing.duration
    assert json.loads(json.dumps(asdict(collapsed.summary), allow_nan=False))["peak_roof_drift_m"] > 0.1


def test_the_robot_feels_the_floor_it_stands_on():
    summaries = [run("second-mode", robot={"floor": floor}).summary for floor in (0, 4, 12)]
    floors = (summaries[0].peak_ground_acceleration_g, *summaries[0].peak_floor_accelerations_g)
    assert [summary.peak_floor_acceleration_g for summary in summaries] == pytest.approx(
        floors[:13:4][:2] + floors[-1:]
    )


@pytest.mark.parametrize(
    ("tables", "named"),
    [
        ({"building": {"storeys": 3, "masses": [1e4, 1e4]}}, "building.masses has 2 values"),
        ({"building": {"storeys": 3}, "robot": {"floor": 4}}, "robot.floor = 4 does not exist"),
        ({"building": {"period": 5, "p_delta": True}}, "storey 1 cannot stand under its own weight"),
        ({"building": {"storeys": 61}}, "building.storeys = 61 is out of range"),
        ({"building": {"storeys": 2, "stiffnesses": [30, 30]}}, "give them in N/m"),
    ],
)
def test_an_impossible_building_is_refused_by_name(tables, named):
    with pytest.raises(InputError, match=named):
        run(**tables)
