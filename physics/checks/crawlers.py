"""Checks of the robots that move by what is inside them: the capsules, the rotor, the bellow and the legged one.

An expected value that is written as a number comes from an independent numerical solution.
"""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from physics.checks.check import Check, ridden, threshold
from physics.motion import Motion
from physics.recording.path import Contact
from physics.robots import bellow, capsule
from physics.robots.bellow import Bellow
from physics.robots.capsule import Capsule, VibroImpact
from physics.robots.footing import still
from physics.robots.legged import Legged
from physics.robots.robot import Robot
from physics.robots.rotor import Rotor
from physics.units import GRAVITY


@cache
def _speed(robot: Robot, first: int = 200, last: int = 300) -> float:
    """The mean between two cycles, from rest."""
    x = ridden(robot, robot.cycle, last * robot.cycle).position[:, 0]
    return float(x[last] - x[first]) / ((last - first) * robot.cycle)


def _capsule(period: float, duty: float = 0.3) -> float:
    return _speed(Capsule(period=period, duty=duty))


def _slips_late(robot: Robot, cycles: int) -> bool:
    return bool(ridden(robot, robot.cycle, cycles * robot.cycle).contact[-3:].any())


def _stuck_state_ends() -> tuple[float, float]:
    omega, weight = 2 * np.pi / 0.04, 0.1 * GRAVITY
    expected = 0.2 * weight * np.hypot(250 - 0.02 * omega**2, 0.1 * omega) / (0.02 * omega**2)
    return expected, threshold(
        lambda force: _slips_late(VibroImpact(period=0.04, force=force, gap=1), 100), 0.09, 0.1, 8
    )


def _mean_friction() -> tuple[float, float]:
    return 0, float(ridden(VibroImpact(), 0.05, 15).values("friction_x")[-100:].mean())


def _one_impact() -> tuple[float, float]:
    loose = VibroImpact(force=0, stiffness=0, damping=0, restitution=0.5)
    speed = 1.5 * 0.02 / 0.1
    return 0.08 * speed**2 / (2 * 0.2 * 0.1 * GRAVITY), capsule.ride(loose, still(0.01, 30), 1.0).final_slip[0]


def _rotor(strength: float, **values: Any) -> Rotor:
    return Rotor(spin=np.sign(strength) * np.sqrt(abs(strength) * GRAVITY / 0.005), **values)


def _rotor_onset(backward: float) -> tuple[float, float]:
    found = threshold(lambda strength: _slips_late(_rotor(strength, backward_friction=backward), 3), 0.1, 0.4, 16)
    return backward / np.hypot(1, backward), found


def _rotor_reversed() -> tuple[float, float]:
    mirrored = _rotor(-0.8, friction=0.5, backward_friction=0.3), _rotor(0.8, friction=0.3, backward_friction=0.5)
    # Mirrored in x, the rotor also starts half a turn on; a steady motion has forgotten that.
    return -_speed(mirrored[1], 30, 40), _speed(mirrored[0], 30, 40)


def _rotor_on_ice(ratio: float) -> tuple[float, float]:
    def too_fast(w: float) -> bool:
        turn = 2 * np.arcsin(w) + 2 * 0.8 * np.sqrt(1 - w * w)
        return bool(np.pi + turn > ratio * (np.pi - turn))

    robot = _rotor(0.8, friction=0.005, backward_friction=0.005 * ratio)
    return threshold(too_fast, -0.75, 0.75), _speed(robot, 380, 400) / (0.005 * robot.spin)


def _stroke(**values: Any) -> np.ndarray:
    return ridden(Bellow(control="constant", **values), 1e-4, 3).position[:, 0]


def _overshoot() -> tuple[float, float]:
    zeta = 10 / (2 * np.sqrt(500))
    return np.exp(-np.pi * zeta / np.sqrt(1 - zeta**2)), _stroke(friction=0).max() / 0.05 - 1


def _breakaway() -> tuple[float, float]:
    def moves(pressure: float) -> bool:
        return ridden(Bellow(control="constant", pressure=pressure), 0.01, 0.02).slip_distance > 0

    return 0.3 * GRAVITY / 5e-4, threshold(moves, 0, 1e4)


def _parked_onset() -> tuple[float, float]:
    def moves(push: float) -> bool:
        footing = replace(still(0.01, 2), motion=Motion.from_acceleration(0.01, np.tile([-push, 0, 0], (3, 1))))
        return bellow.ride(Bellow(control="constant"), footing, start=0.046).slip_distance > 0

    return 0.3 * GRAVITY - (25 - 500 * 0.046), threshold(moves, 0, 3)


def _tracking() -> tuple[float, float]:
    results = ridden(Bellow(), 0.002, 5, lambda time: 0.6 * GRAVITY * np.sin(9 * time)).results
    return 0, results["rms_error_m"] / results["open_loop_rms_error_m"]


def _sag() -> tuple[float, float]:
    soft, stiff = 2e-5 * (2 * np.pi * np.array([300, 900])) ** 2
    return 3e-4 * GRAVITY * (0.25 / soft + 0.75 / stiff), ridden(Legged(piezo=0), 1e-3, 1).results["sag_m"]


def _lift_off(adhesion: float) -> tuple[float, float]:
    omega, mode = 2 * np.pi * 150, 2 * np.pi * 900
    leg = 2e-5 * (mode**2 + 2j * 0.05 * mode * omega)
    expected = 3.2e-4 * (1 + adhesion) / abs(2e-5 + 3e-4 * leg / (leg - 3e-4 * omega**2))

    def hops(plate: float) -> bool:
        robot = Legged(piezo=0, leg_angle=0, frequency=150, plate=plate, adhesion=adhesion)
        return bool((ridden(robot, 0.05, 1.2).contact[-3:] == Contact.AIRBORNE).any())

    return expected, threshold(hops, 0.5, 1.3, rounds=11)


def _on_a_plate(angle: float) -> float:
    return _speed(Legged(piezo=0, plate=0.8, leg_angle=angle), 150, 250)


def _is(name: str, subject: str, unit: str, expected: float, got: Any, **tolerance: Any) -> Check:
    return Check(name, subject, unit, lambda: (expected, got()), **tolerance)


_NO_DRIFT = 1e-4  # m/s: a few times μg and the step, which is what stepping leaves of a symmetric slide
CHECKS = (
    Check("Duty 1 − D mirrors duty D", "capsule", "m/s", lambda: (-_capsule(0.04), _capsule(0.04, 0.7)), relative=5e-3),
    _is("At half duty it goes nowhere", "capsule", "m/s", 0, partial(_capsule, 0.04, 0.5), absolute=_NO_DRIFT),
    *(
        _is(
            f"Speed at a period of {1000 * period:g} ms",
            "capsule",
            "m/s",
            speed,
            partial(_capsule, period),
            relative=0.01,
        )
        for period, speed in ((0.04, -7.148e-3), (0.055, 7.77e-3), (0.07, -9.64e-3))
    ),
    Check("The force at which it no longer stays stuck", "vibro-impact", "N", _stuck_state_ends, relative=2e-3),
    _is(
        "Without its stop it goes nowhere",
        "vibro-impact",
        "m/s",
        0,
        lambda: _speed(VibroImpact(gap=1)),
        absolute=_NO_DRIFT,
    ),
    Check("In steady motion friction averages to nothing", "vibro-impact", "N", _mean_friction, absolute=1e-9),
    Check("The slide after one rigid impact", "vibro-impact", "m", _one_impact, relative=1e-3),
    *(
        _is(
            f"Speed at a period of {1000 * period:g} ms, with impacts",
            "vibro-impact",
            "m/s",
            speed,
            partial(_speed, VibroImpact(period=period)),
            relative=0.01,
        )
        for period, speed in ((0.04, 12.69e-3), (0.05, 19.30e-3), (0.08, 10.98e-3))
    ),
    Check("It starts to move at Γ = μ/√(1 + μ²)", "rotor", "", partial(_rotor_onset, 0.3), relative=1e-4),
    Check("The same by the lesser of two frictions", "rotor", "", partial(_rotor_onset, 0.2), relative=1e-4),
    Check("Reversing the rotor and the frictions reverses it", "rotor", "m/s", _rotor_reversed, relative=1e-3),
    _is("Speed at Γ = 0.8", "rotor", "m/s", -52.62e-3, lambda: _speed(_rotor(0.8), 30, 40), relative=5e-3),
    Check("Speed in the limit of little friction", "rotor", "", partial(_rotor_on_ice, 1), relative=2e-3),
    Check("The same with twice the friction backwards", "rotor", "", partial(_rotor_on_ice, 2), relative=0.01),
    _is("A pressure step ends at SP/K", "bellow", "m", 0.05, lambda: _stroke(friction=0)[-1], relative=1e-5),
    Check("Its overshoot", "bellow", "", _overshoot, relative=1e-4),
    _is(
        "Overdamped, friction stops it short",
        "bellow",
        "m",
        (25 - 0.3 * GRAVITY) / 500,
        lambda: _stroke(damping=60)[-1],
        relative=1e-5,
    ),
    Check("The pressure at which it breaks away", "bellow", "Pa", _breakaway, relative=1e-6),
    Check("The shaking that moves a parked load", "bellow", "m/s²", _parked_onset, relative=1e-6),
    Check("Under shaking, the controller's error over the open loop's", "bellow", "", _tracking, absolute=0.02),
    Check("The legs' sag under its weight", "legged", "m", _sag, relative=1e-4),
    Check("The plate's vibration at which it lifts off", "legged", "g", partial(_lift_off, 0), relative=3e-3),
    Check("The same with an adhesion of its weight", "legged", "g", partial(_lift_off, 1), relative=3e-3),
    Check(
        "Mirrored legs walk the other way", "legged", "m/s", lambda: (-_on_a_plate(30), _on_a_plate(-30)), relative=1e-6
    ),
    _is("Upright legs go nowhere", "legged", "m/s", 0, partial(_on_a_plate, 0), absolute=1e-9),
    _is("Speed on a plate at 0.8 g", "legged", "m/s", -23.8e-3, partial(_on_a_plate, 30), relative=0.03),
)
