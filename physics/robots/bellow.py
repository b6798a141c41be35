"""A pneumatic bellow, fixed to the floor, that pushes a load along a guide.

    M x″ + B x′ + (K₀ + K₁P) x = S P + d        d = −M aₓ + friction

Open loop, the pressure P is what this model would need if d were zero. The sliding-mode controller steers
s = e′ + λe to zero, for the error e, and cancels d as an observer estimates it from the load's momentum.
"""

import math
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from physics.compiling import checkpoint, helper, kernel
from physics.parameters import Parameter
from physics.recording.path import BodyPath, Contact
from physics.robots.footing import Footing
from physics.robots.history import OWN, SLID, STATE, box, path_of
from physics.robots.robot import Friction, Kind, Robot
from physics.robots.sliding import friction_step
from physics.robots.stepping import Floor, blank_history, floor_of, gravity_at
from physics.units import Floats

SQUASHED, STRETCHED = -0.04, 0.16  # m: its two stops
_CONTROLS = ("constant", "open-loop", "sliding-mode")
_SLOPE, _REACHING, _LAYER = 40.0, 6.0, 0.03  # λ in 1/s; m/s² towards s = 0; m/s within which that is eased
_HIGHEST_PRESSURE = 400e3  # Pa
_RISE = 0.5  # s over which the target leaves zero


def _aimed(label: str, help: str, unit: str, *ranges: Any) -> Parameter:
    return replace(Parameter(label, help, unit, *ranges), when=lambda robot: robot.control != "constant")


class Bellow(Robot):
    words: ClassVar = {Contact.GRIPPING: "holding", Contact.SLIPPING: "moving"}
    kind: Kind = "bellow"
    friction: Friction = 0.3
    control: Annotated[
        Literal["sliding-mode", "open-loop", "constant"],
        Parameter("Control", "With feedback and an observer; by the model alone; or one steady pressure."),
    ] = "sliding-mode"
    pressure: Annotated[
        float,
        Parameter(
            "Pressure",
            "The steady one.",
            "Pa",
            (0, _HIGHEST_PRESSURE),
            (0, 1e5),
            500,
            when=lambda robot: robot.control == "constant",
        ),
    ] = 50e3
    target: Annotated[float, _aimed("Target", "Where the load should be.", "m", (0, 0.1), (0, 0.08), 0.001)] = 0.05
    swing: Annotated[float, _aimed("Target's swing", "To each side.", "m", (0, 0.05), (0, 0.04), 0.001)] = 0.02
    frequency: Annotated[float, _aimed("Target's frequency", "Of that swing.", "Hz", (0, 10), (0, 2), 0.05)] = 0.4
    observer: Annotated[
        float,
        Parameter(
            "Observer's rate",
            "How fast it learns the disturbance; 0 leaves it out.",
            "1/s",
            (0, 2000),
            (0, 500),
            5,
            when=lambda robot: robot.control == "sliding-mode",
        ),
    ] = 250.0
    mass: Annotated[float, Parameter("Load", "Its mass.", "kg", (0.05, 100), (0.2, 5), advanced=True)] = 1.0
    stiffness: Annotated[
        float, Parameter("Stiffness", "K₀, without pressure.", "N/m", (1, 1e5), (100, 1500), advanced=True)
    ] = 400.0
    stiffening: Annotated[
        float, Parameter("Stiffening", "K₁, with pressure.", "N/(m·Pa)", (0, 0.01), (0, 0.003), 0.0001, advanced=True)
    ] = 0.002
    area: Annotated[
        float, Parameter("Area", "S, on which the pressure pushes.", "m²", (1e-5, 0.1), (3e-4, 2e-3), advanced=True)
    ] = 5e-4
    damping: Annotated[float, Parameter("Damping", "B.", "N·s/m", (0, 1e4), (0, 80), 1, advanced=True)] = 10.0

    @property
    def size(self) -> float:
        return 0.24

    @property
    def height(self) -> float:
        return 0.085


def ride(robot: Bellow, footing: Footing, start: float = 0.0) -> BodyPath:
    rate = math.sqrt((robot.stiffness + robot.stiffening * _HIGHEST_PRESSURE) / robot.mass) + robot.damping / robot.mass
    floor = floor_of(footing, min(1e-4, 0.02 / rate))
    plant = (robot.mass, robot.damping, robot.stiffness, robot.stiffening, robot.area, robot.friction)
    aim = (robot.target, robot.swing, 2 * math.pi * robot.frequency, robot.pressure, robot.observer)
    history, blind = blank_history(floor, OWN + 4), blank_history(floor, OWN + 4)
    _push(history, floor, plant, aim, _CONTROLS.index(robot.control), start)
    _push(blind, floor, plant, aim, _CONTROLS.index("open-loop"), start)
    pressure, target, disturbance, estimate = history.T[OWN:]
    signals = {"stroke": ("m", history[:, 0]), "pressure": ("pa", pressure), "disturbance": ("n", disturbance)}
    results = {}
    if robot.control != "constant":
        signals |= {"target": ("m", target), "open_loop": ("m", blind[:, 0]), "estimate": ("n", estimate)}
        errors = (np.sqrt(np.mean((run[:, 0] - target) ** 2)) for run in (history, blind))
        results = dict(zip(("rms_error_m", "open_loop_rms_error_m"), errors, strict=True))
    return path_of(robot, footing, history, signals, hull=box(0.05, 0.056, 0.06), results=results)


@helper()
def _target(time: float, middle: float, swing: float, omega: float) -> float:
    rise = min(time / _RISE, 1.0)
    return rise**3 * (10 + rise * (6 * rise - 15)) * (middle + swing * np.sin(omega * time))


@kernel()
def _push(
    history: Floats, floor: Floor, plant: tuple[float, ...], aim: tuple[float, ...], control: int, x: float
) -> None:
    (mass, damping, stiffness, stiffening, area, friction), (middle, swing, omega, pressure, observer) = plant, aim
    parts, h = floor[3], floor[2] / floor[3]
    history[0, 0], v, slid, estimate, disturbance, target = x, 0.0, 0.0, 0.0, 0.0, 0.0
    for sample in range(1, len(history)):
        before = slid
        for part in range(parts):
            checkpoint((sample - 1) * parts + part, len(history) * parts, 100)
            gravity = gravity_at(floor, sample, (part + 0.5) / parts)
            time = ((sample - 1) * parts + part + 0.5) * h
            x += h / 2 * v
            early, target = _target(time - h, middle, swing, omega), _target(time, middle, swing, omega)
            late = _target(time + h, middle, swing, omega)
            speed, acceleration = (late - early) / (2 * h), (late - 2 * target + early) / h**2
            if control:
                at, wanted = target, mass * acceleration + damping * speed + stiffness * target
                if control == 2:
                    off = (v - speed + _SLOPE * (x - target)) / _LAYER
                    acceleration -= _SLOPE * (v - speed) + _REACHING * min(max(off, -1.0), 1.0)
                    at, wanted = x, mass * acceleration + damping * v + stiffness * x - estimate
                pressure = min(max(wanted / max(area - stiffening * at, 0.1 * area), 0.0), _HIGHEST_PRESSURE)
            known = area * pressure - (stiffness + stiffening * pressure) * x
            # The damper acts on the step's mean velocity.
            drag = 1 + h * damping / mass / 2
            free = (v * (2 - drag) + h * (known / mass + gravity[0])) / drag
            after, _ = friction_step(free, 0.0, h * friction * max(-gravity[2], 0.0) / drag)
            after = 0.0 if (x <= SQUASHED and after < 0) or (x >= STRETCHED and after > 0) else after
            disturbance = mass * (after - v) / h - known + damping * (v + after) / 2
            estimate += h * observer * (disturbance - estimate)
            x, v, slid = x + h / 2 * after, after, slid + h * abs(after)
        row = history[sample]
        row[0], row[STATE], row[SLID] = x, slid > before, slid
        row[OWN], row[OWN + 1], row[OWN + 2], row[OWN + 3] = pressure, target, disturbance, estimate
