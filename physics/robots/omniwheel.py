"""Three omniwheels, 120° apart at a distance L. Each drives along its tangent t, and rolls freely across it.

Without slip a wheel's rim runs at t·v + LΩ. With λ = 3J/2r² for the wheels, and λᵣ for rollers that have inertia:

    (m + λ + λᵣ) v′ = (λ + λᵣ) Ω e_z×v + Στt/r − m a        (I + 3JL²/r²) Ω′ = (L/r) Στ

So it coasts in a circle while it spins. The contacts are solved as impulses, and a wheel slips past μ times a third of
the weight. The change from one roller to the next is left out.
"""

import math
from typing import Annotated, ClassVar

import numpy as np

from physics.compiling import checkpoint, kernel
from physics.parameters import Parameter
from physics.recording.path import BodyPath, Contact
from physics.robots.differential import Wheeled
from physics.robots.footing import Footing
from physics.robots.history import OWN, SLID, STATE, path_of
from physics.robots.robot import Kind
from physics.robots.sliding import friction_step
from physics.robots.stepping import Floor, blank_history, floor_of, gravity_at
from physics.rotations import facing
from physics.units import Floats

WHEEL_ANGLES = (0.0, 2 * math.pi / 3, 4 * math.pi / 3)
_STEP, _SWEEPS = 2e-4, 10
_GETTING_UP_TO_SPEED = 0.5  # s


class Omniwheel(Wheeled):
    words: ClassVar = {Contact.GRIPPING: "rolling", Contact.SLIPPING: "wheelspin"}
    kind: Kind = "omniwheel"
    speed: Annotated[float, Parameter("Speed", "While it drives.", "m/s", (0, 10), (0, 1.5), 0.05)] = 0.45
    heading: Annotated[
        float, Parameter("Direction", "Of its travel, from x. It faces x.", "°", (-360, 360), (-180, 180), 5)
    ] = -90.0
    spin: Annotated[float, Parameter("Spin", "That it takes on as it goes.", "rad/s", (-100, 100), (-10, 10), 0.25)] = (
        6.0
    )
    spins_at: Annotated[
        float, Parameter("Spins from", "Until then it does not turn.", "s", (0, 3600), (0, 10), 0.1)
    ] = 2.0
    coasts_at: Annotated[float, Parameter("Coasts from", "Then its wheels are free.", "s", (0, 3600), (0, 20), 0.1)] = (
        3.0
    )
    roller_mass: Annotated[
        float,
        Parameter(
            "Rollers' inertia",
            "A roller's inertia over its radius squared; 0 leaves it out.",
            "kg",
            (0, 10),
            (0, 1),
            0.01,
        ),
    ] = 0.0

    @property
    def curving(self) -> float:
        """The share of its spin at which its velocity turns as it coasts."""
        added = 1.5 * (self.wheel_inertia / self.wheel_radius**2 + self.roller_mass)
        return added / (self.mass + added)


def ride(robot: Omniwheel, footing: Footing) -> BodyPath:
    time, heading = footing.time, math.radians(robot.heading)
    speed, spin = (np.clip((time - start) / _GETTING_UP_TO_SPEED, 0, 1) for start in (0, robot.spins_at))
    commands = np.column_stack(
        [
            np.outer(robot.speed * speed, (math.cos(heading), math.sin(heading))),
            robot.spin * spin,
            robot.torque / robot.wheel_radius * (time <= robot.coasts_at),
        ]
    )
    base = (robot.mass, robot.inertia, robot.wheel_inertia / robot.wheel_radius**2, robot.roller_mass, robot.half_track)
    floor = floor_of(footing, _STEP)
    history = blank_history(floor, OWN + 8)
    _glide(history, floor, base, robot.friction, commands, np.zeros((3, 3)), *np.zeros((2, 3, 2)))
    yaw, vx, vy, turning, energy, *wheels = history.T[OWN:]
    signals = {"speed_x": ("m_s", vx), "speed_y": ("m_s", vy), "spin": ("rad_s", turning), "energy": ("j", energy)}
    signals |= {f"wheel_{index + 1}": ("m", travel) for index, travel in enumerate(wheels)}
    results = {"coasting_radius_m": abs(robot.speed / (robot.spin * robot.curving))} if robot.spin else {}
    return path_of(robot, footing, history, signals, hull=robot.hull, orientation=facing(yaw), results=results)


@kernel()
def _glide(
    history: Floats,
    floor: Floor,
    base: tuple[float, ...],
    friction: float,
    commands: Floats,
    wheels: Floats,
    tangents: Floats,
    impulses: Floats,
) -> None:
    """`commands` holds the velocity, the spin and the motors' most pull. Wheels count as masses at their rims.

    The last three are room to work in, for each wheel: its speeds and its way, its direction, and its impulse.
    """
    mass, inertia, wheel, roller, arm = base
    parts, h = floor[3], floor[2] / floor[3]
    x = y = yaw = vx = vy = spin = slid = 0.0
    rims, rollers, travels = wheels[0], wheels[1], wheels[2]
    along, across = 1 / mass + arm**2 / inertia + 1 / wheel, 1 / mass + 1 / max(roller, 1e-30)
    for sample in range(1, len(history)):
        before, (want_x, want_y, want_spin, pull) = slid, commands[sample]
        for part in range(parts):
            checkpoint((sample - 1) * parts + part, len(history) * parts, 500)
            gx, gy, gz = gravity_at(floor, sample, (part + 0.5) / parts)
            vx, vy, grip = vx + h * gx, vy + h * gy, h * friction * mass * max(-gz, 0.0) / 3
            for i in range(3):
                tangents[i, 0], tangents[i, 1] = -np.sin(yaw + WHEEL_ANGLES[i]), np.cos(yaw + WHEEL_ANGLES[i])
                lag = tangents[i, 0] * want_x + tangents[i, 1] * want_y + arm * want_spin - rims[i]
                rims[i] += lag - friction_step(lag, 0.0, h * pull / wheel)[0]
            for sweep in range(_SWEEPS):
                for i in range(3):
                    tx, ty = tangents[i, 0], tangents[i, 1]
                    push, aside = impulses[i, 0], impulses[i, 1]  # the first sweep starts from the last step's
                    if sweep:
                        wanted = push - (tx * vx + ty * vy + arm * spin - rims[i]) / along
                        sideways = aside - (ty * vx - tx * vy - rollers[i]) / across
                        excess = friction_step(wanted, sideways, grip)
                        impulses[i, 0], impulses[i, 1] = wanted - excess[0], sideways - excess[1]
                        push, aside = impulses[i, 0] - push, impulses[i, 1] - aside
                    vx, vy = vx + (push * tx + aside * ty) / mass, vy + (push * ty - aside * tx) / mass
                    spin, rims[i] = spin + arm * push / inertia, rims[i] - push / wheel
                    rollers[i] -= aside / roller if roller else 0.0
            for i in range(3):
                slip = abs(tangents[i, 0] * vx + tangents[i, 1] * vy + arm * spin - rims[i])
                slid, travels[i] = slid + h * slip / 3 * (slip > 1e-3), travels[i] + h * rims[i]
            x, y, yaw = x + h * vx, y + h * vy, yaw + h * spin
        row = history[sample]
        row[0], row[1], row[STATE], row[SLID] = x, y, slid > before, slid
        row[OWN], row[OWN + 1], row[OWN + 2], row[OWN + 3] = yaw, vx, vy, spin
        row[OWN + 4] = (mass * (vx * vx + vy * vy) + inertia * spin**2) / 2
        for i in range(3):
            row[OWN + 4] += (wheel * rims[i] ** 2 + roller * rollers[i] ** 2) / 2
            row[OWN + 5 + i] = travels[i]
