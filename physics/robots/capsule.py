"""Capsules that move by shaking a mass inside them. The housing M slides, and the inner mass m runs along x at s.

    m y″ = Q − m aₓ        M x″ = −Q − M aₓ + f        Q = F(t) − ks − cs′ − k₂·max(s − G, 0)

Friction f is up to μ times the whole weight, but acts on the housing alone. `capsule` pulses F and has no stop;
`vibro-impact` drives with a cosine, against a stop at the gap G.
"""

import math
from typing import Annotated

import numpy as np

from physics.compiling import checkpoint, helper, kernel
from physics.parameters import Parameter
from physics.recording.path import BodyPath, Contact
from physics.robots.footing import Footing, still
from physics.robots.history import OWN, SLID, STATE, box, path_of
from physics.robots.robot import Friction, Kind, Robot
from physics.robots.stepping import Floor, blank_history, contact_step, floor_of, gravity_at, moved
from physics.units import Floats

_STEPS_A_CYCLE = 8000
_NO_STOP = 1e30


class _Housing(Robot):
    friction: Friction = 0.2
    period: Annotated[float, Parameter("Period", "Of the inner force.", "s", (0.005, 2), (0.02, 0.12), 0.0005)] = 0.05
    force: Annotated[float, Parameter("Force", "The inner force's peak.", "N", (0, 100), (0, 2), 0.01)] = 0.8
    mass: Annotated[
        float, Parameter("Housing's mass", "Without the inner mass.", "kg", (0.001, 100), (0.02, 0.3), advanced=True)
    ] = 0.08
    inner_mass: Annotated[
        float, Parameter("Inner mass", "It runs along x.", "kg", (0.001, 100), (0.005, 0.1), advanced=True)
    ] = 0.02
    stiffness: Annotated[
        float, Parameter("Spring", "Between the two masses.", "N/m", (0, 1e5), (50, 1000), advanced=True)
    ] = 250.0
    damping: Annotated[
        float, Parameter("Damper", "Beside the spring.", "N·s/m", (0, 100), (0, 2), 0.01, advanced=True)
    ] = 0.1

    @property
    def size(self) -> float:
        return 0.116

    @property
    def height(self) -> float:
        return 0.036

    @property
    def cycle(self) -> float:
        return self.period


class Capsule(_Housing):
    kind: Kind = "capsule"
    duty: Annotated[
        float, Parameter("Duty cycle", "The share of each period for which the force is on.", "", (0, 1), (0, 1), 0.01)
    ] = 0.3


class VibroImpact(_Housing):
    kind: Kind = "vibro-impact"
    gap: Annotated[
        float, Parameter("Gap", "From the inner mass at rest to its stop.", "m", (0, 1), (0, 0.01), 0.0001)
    ] = 0.002
    stop: Annotated[
        float, Parameter("Stop's stiffness", "Of the wall that it strikes.", "N/m", (0, 1e7), (500, 5e4), advanced=True)
    ] = 5000.0
    restitution: Annotated[
        float | None,
        Parameter(
            "Rigid stop's restitution",
            "Makes the stop rigid: the share of its speed with which the inner mass rebounds.",
            valid=(0, 1),
            slider=(0, 1),
            step=0.01,
            unset="an elastic stop",
            advanced=True,
        ),
    ] = None


def ride(robot: Capsule | VibroImpact, footing: Footing, inner_speed: float = 0.0) -> BodyPath:
    history = _history(robot, footing, _STEPS_A_CYCLE, inner_speed)
    inner, force, speed, friction = history.T[OWN:]
    signals = {"inner": ("m", inner), "force": ("n", force), "speed": ("m_s", speed), "friction_x": ("n", friction)}
    results = {"inner_travel_m": float(np.ptp(inner[len(inner) // 2 :]))}
    return path_of(robot, footing, history, signals, hull=box(0.116, 0.036, 0.036), results=results)


def steady_speed(robot: Capsule | VibroImpact) -> float:
    """On a still floor, quickly: over the last 20 of 80 cycles."""
    x = _history(robot, still(20 * robot.period, 4), 300, 0.0)[:, 0]
    return float(x[-1] - x[-2]) / (20 * robot.period)


def _history(robot: Capsule | VibroImpact, footing: Footing, steps_a_cycle: int, inner_speed: float) -> Floats:
    if isinstance(robot, Capsule):
        duty, gap, stop, restitution = robot.duty, _NO_STOP, 0.0, -1.0
    else:
        rigid = robot.restitution is not None
        duty = -1.0
        gap = robot.gap
        stop = robot.stop * (not rigid)
        restitution = -1.0 if not rigid else robot.restitution or 0.0
    lighter = 1 / (1 / robot.mass + 1 / robot.inner_mass)
    rate = math.sqrt((robot.stiffness + stop) / lighter) + robot.damping / lighter + 1e-9
    floor = floor_of(footing, min(robot.period / steps_a_cycle, 60 / steps_a_cycle / rate))
    masses, drive = (robot.mass, robot.inner_mass), (robot.force, robot.period, duty)
    springs = (robot.stiffness, robot.damping, gap, stop, restitution)
    history = blank_history(floor, OWN + 4)
    _shake(history, floor, robot.friction, masses, drive, springs, inner_speed)
    return history


@kernel()
def _shake(
    history: Floats,
    floor: Floor,
    friction: float,
    masses: tuple[float, float],
    drive: tuple[float, float, float],
    springs: tuple[float, float, float, float, float],
    inner_speed: float,
) -> None:
    """A negative duty means a cosine, and a negative restitution an elastic stop."""
    (housing, inner), (peak, period, duty), (stiffness, damping, gap, stop, restitution) = masses, drive, springs
    parts, h = floor[3], floor[2] / floor[3]
    place, velocity, s, slid, force = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 0.0, 0.0, 0.0
    for sample in range(1, len(history)):
        state, rubbed = 0, 0.0
        checkpoint(sample, len(history), 40 * parts)
        for part in range(parts):
            gravity = gravity_at(floor, sample, (part + 0.5) / parts)
            phase = ((sample - 1) * parts + part + 0.5) * h / period
            if duty < 0:
                force = peak * np.cos(2 * np.pi * phase)
            else:  # its mean over the step, so that the pulse's edges may fall anywhere
                force = peak * (_on(phase + h / period / 2, duty) - _on(phase - h / period / 2, duty)) * period / h
            closing = inner_speed - velocity[0]
            s += h / 2 * closing
            impulse = h * (force - stiffness * s - damping * closing - stop * max(s - gap, 0.0))
            if restitution >= 0 and s >= gap and closing > 0:
                impulse -= (1 + restitution) * housing * inner / (housing + inner) * closing
            inner_speed += impulse / inner + h * gravity[0]
            free = (
                velocity[0] + h * gravity[0] - impulse / housing,
                velocity[1] + h * gravity[1],
                velocity[2] + h * gravity[2],
            )
            after, contact = contact_step(free, place[2], friction * (1 + inner / housing), friction, h)
            s += h / 2 * (inner_speed - after[0])
            place, velocity = moved(place, velocity, after, h), after
            slid += h * np.hypot(after[0], after[1]) * (contact is Contact.SLIPPING)
            state, rubbed = max(state, contact.value), rubbed + housing * (after[0] - free[0])
        row = history[sample]
        row[0], row[1], row[2], row[STATE], row[SLID] = place[0], place[1], place[2], state, slid
        row[OWN], row[OWN + 1], row[OWN + 2], row[OWN + 3] = s, force, velocity[0], rubbed / floor[2]


@helper()
def _on(cycles: float, duty: float) -> float:
    """For how many cycles in all the force has been on."""
    whole = np.floor(cycles)
    return whole * duty + min(cycles - whole, duty)
