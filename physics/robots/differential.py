"""Two driven wheels that follow a course. Each stands on a Kelvin–Voigt patch of radius ε.

In a patch the pressure is p = max(0, κδ + νδ′), for the local indentation δ, and the shear is −μp·u/√(u² + u₀²), for
the local slip u. Its force and its torques are integrals of those. The small u₀ means that it never truly sticks:
braked and pushed, it creeps at less than a millimetre a second. Each wheel bears half of the weight.
"""

import math
from typing import Annotated, ClassVar, Literal

import numpy as np

from physics.compiling import checkpoint, helper, kernel
from physics.parameters import Parameter, advanced
from physics.recording.path import BodyPath, Contact
from physics.robots.footing import Footing
from physics.robots.history import OWN, SLID, STATE, box, path_of
from physics.robots.robot import Kind, Robot
from physics.robots.sliding import friction_step
from physics.robots.stepping import Floor, blank_history, floor_of, gravity_at
from physics.rotations import facing
from physics.units import GRAVITY, Floats

CREEP = 1e-3  # u₀ in m/s
_SKIDDING = 0.02  # m/s
_GAINS = (3.0, 12.0, 6.0)  # on the error ahead, to the side, and in heading


class Wheeled(Robot):
    """A base on driven wheels."""

    torque: Annotated[
        float,
        Parameter("Motors' torque", "The most, for each wheel; at 0 they are free.", "N·m", (0, 100), (0, 6), 0.05),
    ] = 2.5
    mass: Annotated[float, advanced("Mass", "With its wheels.", "kg", (0.5, 500), (3, 40))] = 10.0
    inertia: Annotated[float, advanced("Inertia", "About the vertical.", "kg·m²", (0.005, 100), (0.05, 1))] = 0.2
    wheel_inertia: Annotated[
        float, advanced("Wheel's inertia", "About its axle.", "kg·m²", (1e-4, 1), (0.001, 0.02))
    ] = 0.0025
    wheel_radius: Annotated[float, advanced("Wheel's radius", "r.", "m", (0.02, 0.3), (0.03, 0.1))] = 0.05
    half_track: Annotated[float, advanced("Half-track", "From its middle to a wheel.", "m", (0.05, 1), (0.12, 0.4))] = (
        0.2
    )

    @property
    def size(self) -> float:
        return 2 * self.half_track + self.wheel_radius

    @property
    def height(self) -> float:
        return 2.3 * self.wheel_radius + 0.55 * self.half_track

    @property
    def sample_step(self) -> float:
        return 0.005

    @property
    def hull(self) -> Floats:
        return box(2 * self.half_track, 2 * self.half_track, 4 * self.wheel_radius)


class Differential(Wheeled):
    words: ClassVar = {Contact.GRIPPING: "driving", Contact.SLIPPING: "wheelspin"}
    kind: Kind = "differential"
    course: Annotated[Literal["eight", "circle", "line"], Parameter("Course", "The path that it follows.")] = "eight"
    speed: Annotated[
        float, Parameter("Speed", "Along the course; at 0 it holds its place.", "m/s", (0, 20), (0, 2), 0.05)
    ] = 0.8
    turning_radius: Annotated[
        float,
        Parameter(
            "Course's radius",
            "Of its circles.",
            "m",
            (0.1, 100),
            (0.3, 1.3),
            0.05,
            when=lambda robot: robot.course != "line",
        ),
    ] = 0.7
    feedback: Annotated[
        bool, Parameter("Steers back to its course", "Off, its wheels only keep their planned speeds.")
    ] = True
    offset: Annotated[float, advanced("Centre of mass", "Ahead of the axle.", "m", (-0.5, 0.5), (-0.1, 0.1), 0.005)] = (
        0.0
    )
    patch: Annotated[float, advanced("Patch's radius", "ε.", "m", (0.001, 0.02), (0.002, 0.015))] = 0.005
    retardation: Annotated[
        float, advanced("Tyre's lag", "ν/κ, which gives it rolling resistance.", "s", (0, 0.1), (0, 0.005), 0.0001)
    ] = 0.001

    def course_at(self, time: Floats) -> Floats:
        """(times, 5): x, y, the heading, the speed and the rate of turn."""
        way, radius, speeds = self.speed * time, self.turning_radius, np.full(len(time), self.speed)
        if self.course == "line":
            return np.column_stack([way, 0 * way, 0 * way, speeds, 0 * way])
        side = 1 - 2 * (way / radius // (2 * np.pi) % 2) * (self.course == "eight")
        angle = way / radius
        return np.column_stack(
            [radius * np.sin(angle), side * radius * (1 - np.cos(angle)), side * angle, speeds, side * speeds / radius]
        )


def patch_nodes(rings: int, spokes: int) -> Floats:
    """(nodes, 3): places in the unit disk, and their shares of its area."""
    squares, weights = np.polynomial.legendre.leggauss(rings)
    radii, angles = np.sqrt((squares + 1) / 2), 2 * np.pi * (np.arange(spokes) + 0.5) / spokes
    columns = (
        np.outer(radii, np.cos(angles)),
        np.outer(radii, np.sin(angles)),
        np.repeat(weights / (2 * spokes), spokes),
    )
    return np.column_stack([column.ravel() for column in columns])


@helper()
def patch_loads(
    nodes: Floats, radius: float, lag: float, rolling: float, slip: tuple[float, float], spin: float, creep: float
) -> tuple[float, float, float, float, float]:
    """For μ = 1, over the load πκRδ₀² at rest: the load, the forces in x and y, the torque in spin, and the moment
    against rolling. `lag` is ν/κ, and `rolling` the speed at which the patch travels along x."""
    load = x = y = torque = moment = 0.0
    for node in range(len(nodes)):
        along, aside = radius * nodes[node, 0], radius * nodes[node, 1]
        pressure = 2 * nodes[node, 2] * max(1 - (along**2 + aside**2 - 2 * lag * rolling * along) / radius**2, 0.0)
        u, v = slip[0] - spin * aside, slip[1] + spin * along
        shear = pressure / np.sqrt(u * u + v * v + creep**2)
        load, x, y = load + pressure, x - shear * u, y - shear * v
        torque, moment = torque - shear * (along * v - aside * u), moment + pressure * along
    return load, x, y, torque, moment


def ride(robot: Differential, footing: Footing) -> BodyPath:
    course, r = robot.course_at(footing.time), robot.wheel_radius
    heaviest = GRAVITY + max(footing.motion.acceleration[:, 2].max(), 0)
    mobility = r**2 / robot.wheel_inertia + 2 / robot.mass + 2 * (robot.half_track**2 + robot.offset**2) / robot.inertia
    floor = floor_of(footing, min(1e-4, 3 * CREEP / (robot.friction * robot.mass * heaviest * mobility + 1e-9)))
    base = (robot.mass, robot.inertia, robot.wheel_inertia, r, robot.half_track, robot.offset)
    tyres = (robot.friction, robot.patch, robot.retardation)
    history = blank_history(floor, OWN + 6)
    _drive(history, floor, base, tyres, patch_nodes(2, 6), course, robot.torque, robot.feedback, *np.zeros((2, 2)))
    yaw, speed, left_speed, right_speed, left, right = history.T[OWN:]
    error = np.hypot(*(history[:, :2] - course[:, :2]).T)
    signals = {"speed": ("m_s", speed), "left_rim": ("m_s", left_speed), "right_rim": ("m_s", right_speed)}
    signals |= {"left_wheel": ("m", left), "right_wheel": ("m", right), "error": ("m", error)}
    results = {"rms_error_m": np.sqrt(np.mean(error**2))}
    return path_of(robot, footing, history, signals, hull=robot.hull, orientation=facing(yaw), results=results)


@kernel()
def _drive(
    history: Floats,
    floor: Floor,
    base: tuple[float, ...],
    tyres: tuple[float, ...],
    nodes: Floats,
    course: Floats,
    torque: float,
    feedback: bool,
    rims: Floats,
    travels: Floats,
) -> None:
    """x and y are the axle's middle. The velocity, in its own axes, is the centre of mass's.

    `rims` and `travels` hold the left wheel's speed and way, and the right one's.
    """
    (mass, inertia, wheel_inertia, r, half_track, offset), (friction, patch, lag) = base, tyres
    parts, h = floor[3], floor[2] / floor[3]
    x = y = yaw = forward = sideways = turning = slid = 0.0
    for sample in range(1, len(history)):
        speed, turn = _steer(course[sample - 1], x, y, yaw, feedback)
        skidded = False
        for part in range(parts):
            checkpoint((sample - 1) * parts + part, len(history) * parts, 200)
            gx, gy, gz = gravity_at(floor, sample, (part + 0.5) / parts)
            cos, sin = np.cos(yaw), np.sin(yaw)
            push, aside, twist = gx * cos + gy * sin + turning * sideways, gy * cos - gx * sin - turning * forward, 0.0
            for wheel in range(2):
                lever = half_track * (2 * wheel - 1)
                slip = forward + lever * turning - rims[wheel], sideways - offset * turning
                load, fx, fy, spin, rolling = patch_loads(nodes, patch, lag, rims[wheel], slip, turning, CREEP)
                weight = mass * max(-gz, 0.0) / 2 / load
                grip = friction * weight
                push, aside = push + grip * fx / mass, aside + grip * fy / mass
                twist += grip * (lever * fx - offset * fy + spin)
                wanted = speed + lever * turn
                free = rims[wheel] - h * r * (r * grip * fx + weight * rolling) / wheel_inertia
                rims[wheel] = wanted + friction_step(free - wanted, 0.0, h * r * torque / wheel_inertia)[0]
                travels[wheel] += h * rims[wheel]
                if np.hypot(slip[0], slip[1]) > _SKIDDING:
                    slid, skidded = slid + h / 2 * np.hypot(slip[0], slip[1]), True
            forward, sideways, turning = forward + h * push, sideways + h * aside, turning + h * twist / inertia
            across = sideways - offset * turning
            x = x + h * (forward * cos - across * sin)
            y = y + h * (forward * sin + across * cos)
            yaw = yaw + h * turning
        row = history[sample]
        row[0], row[1], row[STATE], row[SLID], row[OWN], row[OWN + 1] = x, y, skidded, slid, yaw, forward
        row[OWN + 2], row[OWN + 3], row[OWN + 4], row[OWN + 5] = rims[0], rims[1], travels[0], travels[1]


@helper()
def _steer(goal: Floats, x: float, y: float, yaw: float, feedback: bool) -> tuple[float, float]:
    """Kanayama's rule: the speed and the rate of turn that bring it back to a point that runs along the course."""
    if not feedback:
        return goal[3], goal[4]
    ahead = (goal[0] - x) * math.cos(yaw) + (goal[1] - y) * math.sin(yaw)
    aside = (goal[1] - y) * math.cos(yaw) - (goal[0] - x) * math.sin(yaw)
    astray = goal[2] - yaw
    turn = goal[4] + goal[3] * (_GAINS[1] * min(max(aside, -0.3), 0.3) + _GAINS[2] * math.sin(astray))
    return goal[3] * math.cos(astray) + _GAINS[0] * min(max(ahead, -0.1), 0.1), turn
