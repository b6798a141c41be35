"""A microrobot on six elastic legs that move as one. Its body M is at x, and its feet m are at y.

    M x″ = Q + M g*        m y″ = −Q + m g* + contact        Q = K(y − x) + C(y′ − x′) − P(t)

A leg has two modes, along e₁ = (cos β, sin β) and across it, so K = Σ m ωⱼ² eⱼeⱼᵀ; sideways it is as stiff as the
second. The piezo force P acts along e₁. The feet land without a bounce, slide with friction, and are held by an
adhesion while they touch. It may stand on its own plate, which vibrates vertically.
"""

import math
from typing import Annotated, ClassVar

import numpy as np

from physics.compiling import checkpoint, helper, kernel
from physics.parameters import Parameter
from physics.recording.path import BodyPath, Contact
from physics.robots.footing import Footing, still
from physics.robots.history import OWN, SLID, STATE, box, path_of
from physics.robots.robot import Friction, Kind, Robot
from physics.robots.stepping import Floor, blank_history, contact_step, floor_of, gravity_at, moved
from physics.units import GRAVITY, Floats
from physics.vectors import Vector

_RAMP = 100  # cycles over which the plate's vibration grows


class Legged(Robot):
    words: ClassVar = {Contact.AIRBORNE: "hopping"}
    kind: Kind = "legged"
    friction: Friction = 0.5
    frequency: Annotated[
        float, Parameter("Frequency", "Of the piezo and of the plate.", "Hz", (5, 2000), (40, 400))
    ] = 100.0
    piezo: Annotated[
        float, Parameter("Piezo force", "Its peak, of all the legs.", "N", (0, 0.1), (0, 0.01), 0.0001)
    ] = 0.002
    plate: Annotated[
        float, Parameter("Plate's vibration", "Vertical, on top of the floor's motion.", "g", (0, 10), (0, 2), 0.02)
    ] = 0.0
    leg_angle: Annotated[
        float, Parameter("Leg angle", "Of the legs' soft direction, above the level.", "°", (-89, 89), (-60, 60), 1)
    ] = 30.0
    adhesion: Annotated[
        float,
        Parameter("Adhesion", "Holds the feet to the floor, over the robot's weight.", "", (0, 100), (0, 3), 0.05),
    ] = 0.0
    mass: Annotated[float, Parameter("Body's mass", "M.", "kg", (1e-5, 0.01), (1e-4, 1e-3), advanced=True)] = 3e-4
    foot_mass: Annotated[
        float, Parameter("Feet's mass", "Of all six.", "kg", (1e-6, 0.001), (1e-5, 1e-4), advanced=True)
    ] = 2e-5
    soft_mode: Annotated[
        float, Parameter("Soft mode", "Of a free leg, along that angle.", "Hz", (20, 5000), (100, 600), advanced=True)
    ] = 300.0
    stiff_mode: Annotated[
        float, Parameter("Stiff mode", "Across it.", "Hz", (20, 5000), (400, 2000), advanced=True)
    ] = 900.0
    damping: Annotated[float, Parameter("Damping", "Of each mode.", "", (0, 1), (0.01, 0.3), 0.01, advanced=True)] = (
        0.05
    )

    @property
    def size(self) -> float:
        return 0.014

    @property
    def height(self) -> float:
        return 0.0055

    @property
    def cycle(self) -> float:
        return 1 / self.frequency


def ride(robot: Legged, footing: Footing) -> BodyPath:
    history = _history(robot, footing, 160)
    flex_x, flex_z, drive, speed = history.T[OWN:]
    signals = {"flex_x": ("m", flex_x), "flex_z": ("m", flex_z), "drive": ("ratio", drive), "speed": ("m_s", speed)}
    results = {"highest_hop_m": history[:, 2].max(), "sag_m": -flex_z[len(flex_z) // 2 :].mean()}
    return path_of(robot, footing, history, signals, hull=box(0.01, 0.009, 0.005), results=results)


def steady_speed(robot: Legged) -> float:
    """On a still floor, quickly: over the last 30 cycles, after the plate has come up to strength."""
    x = _history(robot, still(30 * robot.cycle, 5 if robot.plate else 2), 30)[:, 0]
    return float(x[-1] - x[-2]) / (30 * robot.cycle)


def _history(robot: Legged, footing: Footing, steps_a_mode: int) -> Floats:
    omegas = 2 * np.pi * np.array([robot.soft_mode, robot.stiff_mode])
    fastest = max(omegas.max() * math.sqrt(1 + robot.foot_mass / robot.mass), 2 * math.pi * robot.frequency)
    springs, dampers = tuple(robot.foot_mass * omegas**2), tuple(2 * robot.damping * robot.foot_mass * omegas)
    adhesion = robot.adhesion * (robot.mass + robot.foot_mass) * GRAVITY
    body = (robot.mass, robot.foot_mass, math.radians(robot.leg_angle), robot.friction, adhesion)
    drive = (robot.piezo, robot.plate * GRAVITY, robot.frequency)
    floor = floor_of(footing, 2 * math.pi / fastest / steps_a_mode)
    history = blank_history(floor, OWN + 4)
    _walk(history, floor, body, springs, dampers, drive)
    return history


@kernel()
def _walk(
    history: Floats,
    floor: Floor,
    body: tuple[float, ...],
    springs: tuple[float, ...],
    dampers: tuple[float, ...],
    drive: Vector,
) -> None:
    """The legs' flex, body less feet, is held along the soft direction, across it, and sideways."""
    (mass, foot, angle, friction, adhesion), (piezo, plate, frequency) = body, drive
    parts, h = floor[3], floor[2] / floor[3]
    cos, sin, slid, wave = np.cos(angle), np.sin(angle), 0.0, 0.0
    feet, stride, speed = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    flex = -mass * GRAVITY * sin / springs[0], -mass * GRAVITY * cos / springs[1], 0.0
    for sample in range(len(history)):
        state = 0
        checkpoint(sample, len(history), 60 * parts)
        for part in range(parts * (sample > 0)):
            gx, gy, gz = gravity_at(floor, sample, (part + 0.5) / parts)
            cycles = frequency * ((sample - 1) * parts + part + 0.5) * h
            wave = np.sin(2 * np.pi * cycles)
            gz -= plate * min(cycles / _RAMP, 1.0) * wave
            rate = _in_legs(speed, stride, cos, sin)
            flex = flex[0] + h / 2 * rate[0], flex[1] + h / 2 * rate[1], flex[2] + h / 2 * rate[2]
            soft = -springs[0] * flex[0] - dampers[0] * rate[0] - piezo * wave
            stiff, qy = -springs[1] * flex[1] - dampers[1] * rate[1], -springs[1] * flex[2] - dampers[1] * rate[2]
            qx, qz = soft * cos - stiff * sin, soft * sin + stiff * cos
            speed = speed[0] + h * (gx + qx / mass), speed[1] + h * (gy + qy / mass), speed[2] + h * (gz + qz / mass)
            qz += adhesion * (feet[2] < 1e-12)
            free = stride[0] + h * (gx - qx / foot), stride[1] + h * (gy - qy / foot), stride[2] + h * (gz - qz / foot)
            after, contact = contact_step(free, feet[2], friction, friction, h)
            feet, stride = moved(feet, stride, after, h), after
            rate = _in_legs(speed, stride, cos, sin)
            flex = flex[0] + h / 2 * rate[0], flex[1] + h / 2 * rate[1], flex[2] + h / 2 * rate[2]
            slid += h * np.hypot(after[0], after[1]) * (contact is Contact.SLIPPING)
            state = max(state, contact.value)
        row = history[sample]
        row[0], row[1], row[2], row[STATE], row[SLID] = feet[0], feet[1], feet[2], state, slid
        row[OWN], row[OWN + 1] = flex[0] * cos - flex[1] * sin, flex[0] * sin + flex[1] * cos
        row[OWN + 2], row[OWN + 3] = wave, speed[0]


@helper()
def _in_legs(body: Vector, feet: Vector, cos: float, sin: float) -> Vector:
    x, z = body[0] - feet[0], body[2] - feet[2]
    return x * cos + z * sin, z * cos - x * sin, body[1] - feet[1]
