"""The rover as a rigid body: on a floor, on the slope, and with its mast."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import G, preset_run, run

from physics import InputError
from physics.checks.check import released, run_on
from physics.motion import integrate
from physics.recording.path import Contact
from physics.robots.rover import history as columns
from physics.robots.rover.body import body_of
from physics.robots.rover.parameters import Rover

BASES, HEIGHTS = st.floats(0.25, 0.8), st.floats(0.5, 1.2)


def steady_push(size, sideways, **robot):
    push = np.full(100, size * G)
    return run_on(0.01, push * (not sideways), push * sideways, robot=robot | {"floor": 0}).summary


@given(BASES, BASES, HEIGHTS, st.booleans())
def test_it_lifts_just_above_b_over_2h_or_with_less_friction_slides(wheelbase, track, height, sideways):
    onset = (track if sideways else wheelbase) / 2 / height
    shape = {"wheelbase": wheelbase, "track": track, "com_height": height}
    assert steady_push(0.999 * onset, sideways, friction=2 * onset, **shape).outcome == "gripped"
    assert steady_push(1.002 * onset, sideways, friction=2 * onset, **shape).peak_tilt_deg > 0.01
    sliding = steady_push(1.5 * onset, sideways, friction=0.99 * onset, **shape)
    assert (sliding.outcome, sliding.peak_tilt_deg) == ("slipped", 0)


@given(st.floats(-180, 180), st.integers(0, 99), st.integers(0, 3))
def test_turning_the_shaking_turns_a_blocks_slip_and_nothing_else(angle, seed, floor):
    tables = {"building": {"storeys": 3}, "robot": {"friction": 0.2, "floor": floor, "rocking": False}, "duration": 8}
    first, turned = (run("random", ground={"seed": seed, "direction": to}, **tables).summary for to in (0, angle))
    expected = complex(*first.final_slip_m) * np.exp(1j * np.radians(angle))
    assert complex(*turned.final_slip_m) == pytest.approx(expected, abs=1e-3 * first.slip_distance_m)
    for name in ("slip_distance_m", "peak_slip_m", "peak_roof_drift_m", "peak_floor_acceleration_g"):
        assert getattr(turned, name) == pytest.approx(getattr(first, name), rel=1e-3)


@given(BASES, BASES, st.floats(0.15, 1), st.floats(0, 1.2), st.floats(0, 0.5), st.integers(0, 999))
def test_contact_never_adds_energy_and_nothing_sinks_in(wheelbase, track, height, friction, pitch, seed):
    rover = Rover(wheelbase=wheelbase, track=track, com_height=height, friction=friction)
    kick = np.random.default_rng(seed).normal(0, (1, 1, 0.5, 2, 2, 2))
    history = released(rover, 0.001, 3, pitch=pitch, kick=kick)
    energy = history[:, columns.ENERGY]
    assert np.diff(energy).max() < 1e-6 * energy[0]
    w, x, y, z = history[:, columns.ORIENTATION : columns.TRAVELLED].T
    up = np.column_stack([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)])
    assert (history[:, 2:3] + up @ body_of(rover).points.T).min() > -5e-5


def test_a_squat_robot_gives_the_same_numbers_either_way():
    for name in ("resonant", "random", "slippery"):
        assert run(name, robot={"rocking": False}).summary == preset_run(name).summary


def test_the_rigid_body_slides_as_the_block_does():
    """A token mast makes it a rigid body throughout."""
    mast = {"length": 0.05, "payload": 0, "density": 0.001}
    block, body = preset_run("random").summary, run("random", robot={"mast": mast}).summary
    assert body.slip_distance_m == pytest.approx(block.slip_distance_m, rel=0.005)
    assert body.final_slip_m == pytest.approx(block.final_slip_m, abs=0.002)


def test_rocking_sideways_is_rocking_forwards_turned():
    forwards = run("rocking").summary
    sideways = run("rocking", ground={"direction": 90}, robot={"wheelbase": 0.5, "track": 0.4}).summary
    assert sideways.peak_tilt_deg == pytest.approx(forwards.peak_tilt_deg, rel=1e-3)


def test_a_rocked_robot_settles_and_a_toppled_one_lies_on_its_side():
    rocked, toppled = run("rocking", duration=20), preset_run("toppling")
    assert (rocked.summary.outcome, rocked.robot.contact[-1], rocked.summary.slip_distance_m) == ("rocked", 0, 0)
    assert (toppled.summary.outcome, abs(toppled.robot.values("tilt_x")[-1])) == (
        "toppled",
        pytest.approx(90, abs=0.05),
    )
    assert np.ptp(toppled.robot.position[-200:], axis=0).max() < 1e-6


def test_it_flies_when_the_floor_drops_faster_than_it_can_fall():
    time = np.arange(1001) * 0.001
    trajectory = run_on(0.001, 0 * time, z=np.where(time < 0.2, -1.5 * G, 0), robot={"floor": 0})
    assert (trajectory.summary.outcome, trajectory.robot.at(0.15).contact) == ("lifted", Contact.AIRBORNE)
    assert trajectory.robot.at(0.15).position[2] == pytest.approx(0.25 * G * 0.15**2, rel=1e-3)


def test_one_sine_leaves_the_ground_at_rest_but_displaced():
    ground = run(ground={"kind": "one-sine", "pga": 0.3, "frequency": 1.7}).ground
    velocity, displacement = integrate(ground.acceleration[:, 0], ground.dt)
    assert (velocity[-1], displacement[-1]) == pytest.approx((0, 0.3 * G / (2 * np.pi * 1.7**2)), rel=1e-4, abs=1e-12)


@pytest.mark.parametrize(
    ("robot", "outcome"),
    [
        ({}, "reached the top"),
        ({"drive": {"speed": 0}}, "held"),
        ({"drive": {"speed": 0.3, "motor": 0.3}}, "stalled"),
        ({"drive": {"speed": 0.3, "wheels": "front"}}, "slid back"),
        ({"com_height": 0.75}, "tipped over"),
    ],
)
def test_how_a_climb_on_still_ground_ends(robot, outcome):
    summary = run(ground={"pga": 0}, robot={"place": "slope", "drive": {"speed": 0.3}} | robot).summary
    assert summary.climb_outcome == outcome
    if summary.time_to_top_s:
        assert summary.time_to_top_s == pytest.approx(1 + summary.climbed_m / 0.3 + 0.3 / 0.5, abs=0.01)


@given(st.integers(0, 99), st.floats(0.4, 0.9))
def test_the_shaken_limit_is_where_a_parked_robot_begins_to_slip(seed, friction):
    def parked(slope):
        robot = {"place": "slope", "friction": friction, "rocking": False}
        return run(
            "random", ground={"seed": seed, "pga": 0.2}, duration=5, robot=robot, rubble={"slope": slope}
        ).summary

    limit = parked(10).climb_limit_shaken_deg
    assert (parked(limit - 0.01).outcome, parked(limit + 0.01).outcome) == ("gripped", "slipped")


def test_the_mast_resonates_at_its_own_frequency():
    robot = {"floor": 0, "mast": {"length": 1.0, "payload": 0.5}}
    frequency = run(duration=1, robot=robot).summary.mast_frequency_hz
    swings = [
        run(ground={"frequency": f, "pga": 0.02}, duration=8, robot=robot).summary.peak_mast_deflection_m
        for f in (0.5, frequency)
    ]
    assert frequency == pytest.approx(6, abs=0.1)
    assert swings[1] / swings[0] == pytest.approx(1 / (2 * 0.02), rel=0.03)


@pytest.mark.parametrize(
    ("robot", "cause"),
    [
        ({"mast": {"length": 3, "payload": 10}}, "would buckle"),
        ({"rocking": False, "drive": {"speed": 1, "wheels": "rear"}}, "no axles"),
    ],
)
def test_an_impossible_robot_is_refused(robot, cause):
    with pytest.raises(InputError, match=cause):
        run(robot=robot)
