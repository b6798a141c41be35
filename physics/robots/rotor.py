"""A body with a mass that circles inside it, at r(cos ωt, −sin ωt) in x and z. With Γ = mrω²/(M + m)g:

    x″ = Γg cos ωt − aₓ − μ± n sgn x′        n = g + a_z + Γg sin ωt

The mass lightens the body during one half of its push and presses it down during the other, so it creeps. μ₊ holds
towards +x, and μ₋ towards −x. Where n < 0 it hops.
"""

import math
from typing import Annotated

import numpy as np

from physics.compiling import checkpoint, kernel
from physics.parameters import Parameter
from physics.recording.path import BodyPath, Contact
from physics.robots.footing import Footing, still
from physics.robots.history import OWN, SLID, STATE, box, path_of
from physics.robots.robot import Friction, Kind, Robot
from physics.robots.stepping import Floor, blank_history, contact_step, floor_of, gravity_at, moved
from physics.units import GRAVITY, Floats


class Rotor(Robot):
    kind: Kind = "rotor"
    friction: Friction = 0.3
    backward_friction: Annotated[
        float | None,
        Parameter("Friction backwards", "While it slides towards −x.", "", (0, 10), (0.02, 1.5), 0.01, "the same"),
    ] = None
    spin: Annotated[
        float,
        Parameter("Rotor's speed", "Clockwise in the side view, if positive.", "rad/s", (-500, 500), (-60, 60), 0.2),
    ] = 39.62
    mass: Annotated[
        float, Parameter("Body's mass", "Without the inner mass.", "kg", (0.001, 100), (0.2, 3), advanced=True)
    ] = 0.9
    inner_mass: Annotated[
        float, Parameter("Inner mass", "At the rotor's tip.", "kg", (0.001, 100), (0.02, 0.5), advanced=True)
    ] = 0.1
    radius: Annotated[float, Parameter("Rotor's arm", "Its length.", "m", (0.002, 1), (0.02, 0.1), advanced=True)] = (
        0.05
    )

    @property
    def size(self) -> float:
        return 4 * self.radius

    @property
    def height(self) -> float:
        return 3.3 * self.radius

    @property
    def cycle(self) -> float:
        return 2 * math.pi / abs(self.spin) if self.spin else 0.0

    @property
    def strength(self) -> float:
        """Γ: the rotor's force over the whole weight."""
        return self.inner_mass * self.radius * self.spin**2 / ((self.mass + self.inner_mass) * GRAVITY)


def ride(robot: Rotor, footing: Footing) -> BodyPath:
    history = _history(robot, footing, 4000)
    angle, late = robot.spin * footing.time, history[len(history) // 2 :, STATE]
    signals = {"speed": ("m_s", history[:, OWN]), "rotor": ("rad", angle)}
    results = {"strength": robot.strength, "share_at_rest": np.mean(late == Contact.GRIPPING)}
    return path_of(robot, footing, history, signals, hull=robot.radius * box(4, 2.2, 3.3), results=results)


def steady_speed(robot: Rotor) -> float:
    """On a still floor, quickly: over the last 10 of 40 turns."""
    if not robot.cycle:
        return 0.0
    x = _history(robot, still(10 * robot.cycle, 4), 400)[:, 0]
    return float(x[-1] - x[-2]) / (10 * robot.cycle)


def _history(robot: Rotor, footing: Footing, steps_a_turn: int) -> Floats:
    backward = robot.friction if robot.backward_friction is None else robot.backward_friction
    floor = floor_of(footing, min(robot.cycle or 1, 1) / steps_a_turn)
    history = blank_history(floor, OWN + 1)
    _whirl(history, floor, robot.friction, backward, robot.strength * GRAVITY, robot.spin)
    return history


@kernel()
def _whirl(history: Floats, floor: Floor, forward: float, backward: float, push: float, spin: float) -> None:
    parts, h = floor[3], floor[2] / floor[3]
    place, velocity, slid = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 0.0
    for sample in range(1, len(history)):
        state = 0
        checkpoint(sample, len(history), 50 * parts)
        for part in range(parts):
            x, y, z = gravity_at(floor, sample, (part + 0.5) / parts)
            angle = spin * ((sample - 1) * parts + part + 0.5) * h
            x, z = x + push * np.cos(angle), z - push * np.sin(angle)
            free = velocity[0] + h * x, velocity[1] + h * y, velocity[2] + h * z
            after, contact = contact_step(
                free, place[2], forward if free[0] > 0 else backward, (forward + backward) / 2, h
            )
            place, velocity = moved(place, velocity, after, h), after
            slid += h * np.hypot(after[0], after[1]) * (contact is Contact.SLIPPING)
            state = max(state, contact.value)
        row = history[sample]
        row[0], row[1], row[2], row[STATE], row[SLID], row[OWN] = place[0], place[1], place[2], state, slid, velocity[0]
