import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import G, at2_text, run, wave, write_table

import physics
from physics.ground.measures import measure
from physics.motion import integrate


@given(
    st.sampled_from(["harmonic", "sweep", "pulse", "random"]),
    st.floats(0.01, 2),
    st.floats(0.3, 10),
    st.floats(-180, 180),
)
def test_synthetic_motion_reaches_its_peak_starts_gently_and_returns(kind, pga, frequency, direction):
    trajectory = run(ground={"kind": kind, "pga": pga, "frequency": frequency, "direction": direction})
    ground = trajectory.ground
    velocity, displacement = integrate(ground.acceleration, ground.dt)
    assert trajectory.summary.peak_ground_acceleration_g == pytest.approx(pga, rel=1e-6)
    assert np.abs(ground.acceleration[0]).max() < 1e-3 * pga * G
    assert np.abs(displacement[-1]).max() < 1e-3 * np.abs(displacement).max()
    assert np.abs(velocity[-1]).max() < 1e-3 * np.abs(velocity).max()


def test_random_motion_has_three_components_and_follows_its_seed():
    first, again, other = (run("random", ground={"seed": seed}).ground.acceleration for seed in (4, 4, 5))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)
    assert np.abs(first).max(axis=0).min() > 0.1 * G
    assert abs(np.corrcoef(first.T)[0, 1]) < 0.4


def test_direction_turns_the_response_without_changing_its_size():
    straight, turned = (run("slippery", ground={"direction": angle}).summary for angle in (0, 60))
    assert turned.slip_distance_m == pytest.approx(straight.slip_distance_m, rel=1e-4)
    expected = straight.final_slip_m[0] * np.array([0.5, 0.75**0.5])
    assert turned.final_slip_m == pytest.approx(expected, rel=1e-3)


def test_a_preset_never_rescales_or_cuts_a_record():
    values = wave(1500)[1]
    summary = run("pulse", ground={"file": write_table("long.csv", values)}).summary
    assert (summary.peak_ground_acceleration_g, summary.duration_s) == pytest.approx((np.abs(values).max(), 29.98))


def test_components_of_unequal_length_are_padded_and_scaled_together(tmp_path):
    x, y, z = wave(240)[1], 0.5 * wave(300)[1], 0.25 * wave(200)[1]
    for name, values in (("x", x), ("y", y), ("z", z)):
        (tmp_path / f"{name}.AT2").write_text(at2_text(values))
    shaking = run("x.AT2", ground={"file_y": "y.AT2", "file_z": "z.AT2", "pga": 1.0}).response.rock.acceleration / G
    expected = np.column_stack([np.pad(values, (0, 300 - len(values))) for values in (x, y, z)])
    np.testing.assert_allclose(shaking, expected / np.hypot(*expected[:, :2].T).max(), atol=1e-6)


def test_trimming_keeps_the_asked_window():
    values = wave()[1]
    shaking = run(write_table("a.csv", values), ground={"start": 1, "end": 3}).response.rock.acceleration[:, 0] / G
    np.testing.assert_allclose(shaking, values[50:151], atol=1e-9)


def test_filters_and_baseline_remove_only_what_they_name():
    time = np.arange(4000) * 0.01
    wanted, hum = (0.2 * np.sin(2 * np.pi * frequency * time) for frequency in (2, 30))
    path = write_table("a.csv", wanted + hum + 0.05 + 0.002 * time, 0.01)
    cleaned = run(path, ground={"baseline": True, "highpass": 0.2, "lowpass": 10}).response.rock.acceleration[:, 0] / G
    np.testing.assert_allclose(cleaned[1000:3000], wanted[1000:3000], atol=5e-4)


def test_drawn_ground_does_not_wander_under_an_offset_record():
    trajectory = run(write_table("a.csv", wave(3000)[1] + 0.003))
    assert abs(integrate(trajectory.ground.acceleration, trajectory.ground.dt)[1][-1, 0]) > 40
    assert np.abs(trajectory.response.ground_displacement).max() < 0.15


def test_measures_of_a_steady_wave():
    time = np.arange(20001) * 0.001
    found = measure(physics.read_record(write_table("a.csv", 0.2 * np.cos(2 * np.pi * time), 0.001)).channels[0])
    peak, omega = 0.2 * G, 2 * np.pi
    assert (found.pgv_m_s, found.pgd_m) == pytest.approx((peak / omega, 2 * peak / omega**2), rel=1e-4)
    assert found.arias_m_s == pytest.approx(np.pi / (2 * G) * peak**2 * 10, rel=1e-6)
    assert found.significant_duration_s == pytest.approx(18, rel=1e-3)


def test_spectrum_tends_to_the_ground_at_both_ends():
    record = physics.read_record(write_table("a.csv", wave()[1]))
    spectrum, found = physics.response_spectrum(record, [0, 0.002, 1000]), measure(record.channels[0])
    assert spectrum.psa_g[:2] == pytest.approx(found.pga_g, rel=2e-3)
    assert spectrum.sd_m[2] == pytest.approx(found.pgd_m, rel=5e-3)


@example(float(np.geomspace(0.03, 5, 40)[2]), 0, 24)  # two samples a cycle
@example(0.6171875, 0.15625, 0)  # the ground reverses within the peak's step
@given(st.floats(0.03, 5), st.floats(0, 0.3), st.integers(0, 99))
def test_spectrum_is_the_frames_own_peak_drift(period, damping, seed):
    path = write_table(f"{seed}.csv", np.random.default_rng(seed).normal(0, 0.1, 200))
    drift = run(path, building={"period": period, "damping": damping}).summary.peak_roof_drift_m
    assert physics.response_spectrum(physics.read_record(path), [period], damping).sd_m[0] == pytest.approx(drift, 1e-3)
