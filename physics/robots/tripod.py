"""A body on three feet, launched sliding and spinning. It is the rover's rigid body on other points, so it can stick,
and it tips when a foot's load would turn negative."""

from typing import Annotated, ClassVar

import numpy as np

from physics.parameters import Parameter
from physics.recording.path import BodyPath, Contact
from physics.robots.footing import Footing
from physics.robots.history import OWN, SLID, STATE, path_of
from physics.robots.robot import Friction, Kind, Robot
from physics.robots.rover import history as columns
from physics.robots.rover.body import Body
from physics.robots.rover.solver import step_body
from physics.robots.rover.state import FAR, Driving, State, Surfaces
from physics.rotations import matrices_of
from physics.units import Floats

_ANGLES = np.radians([0, 120, 240])


class Tripod(Robot):
    words: ClassVar = {Contact.SLIPPING: "sliding"}
    kind: Kind = "tripod"
    friction: Friction = 0.3
    speed: Annotated[float, Parameter("Thrown at", "Along x, at the start.", "m/s", (-20, 20), (0, 3), 0.05)] = 1.0
    spin: Annotated[
        float, Parameter("Spin", "Anticlockwise from above, at the start.", "rad/s", (-100, 100), (-30, 30), 0.5)
    ] = 10.0
    com_height: Annotated[
        float, Parameter("Centre of mass", "Its height above the floor.", "m", (0.005, 1), (0.02, 0.25), 0.005)
    ] = 0.05
    radius: Annotated[
        float,
        Parameter("Feet's circle", "Its radius. One foot starts on +x.", "m", (0.02, 1), (0.05, 0.3), advanced=True),
    ] = 0.1
    inertia: Annotated[
        float, Parameter("Inertia", "About the vertical, over mρ².", "", (0.05, 4), (0.1, 1.5), 0.05, advanced=True)
    ] = 0.5

    @property
    def size(self) -> float:
        return 2 * max(self.radius, self.com_height)

    @property
    def height(self) -> float:
        return 2 * self.com_height

    @property
    def sample_step(self) -> float:
        return 0.002

    @property
    def feet(self) -> Floats:
        return self.radius * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def ride(robot: Tripod, footing: Footing) -> BodyPath:
    height, motion, none = robot.com_height, footing.motion, np.zeros(0)
    # The solver has room for four feet and four top corners; the spare ones lie inside the body.
    points = np.array(
        [(x, y, z) for level in (-height, height) for x, y, z in (*np.insert(robot.feet, 2, level, 1), (0, 0, 0))]
    )
    about_z = robot.inertia * robot.radius**2
    tipping = about_z / 2 + height**2 / 3
    body = Body(points, np.diag([1, 1, 1, tipping, tipping, about_z]), none, none, np.zeros((2, 0)), True)
    surfaces = Surfaces(np.array([[0.0, 0, 1, 0]]), np.array([[1.0, 0, 0, FAR]]), robot.friction, robot.friction)
    travel, spin = np.array([robot.speed, 0, 0]), np.array([0, 0, 0, 0, 0, robot.spin])
    state = State(np.array([0, 0, height]), np.array([1.0, 0, 0, 0]), travel, spin, none)
    parked = Driving(np.zeros(len(motion.velocity)), (True, True), FAR, FAR, 1.0)
    rows, states, *_ = step_body(body, surfaces, parked, state, motion)

    orientation = rows[:, columns.ORIENTATION : columns.TRAVELLED]
    turns, history = matrices_of(orientation), np.zeros((len(rows), OWN))
    history[:, :STATE] = rows[:, : columns.ORIENTATION] - height * turns[:, :, 2]
    history[:, STATE], history[:, SLID] = states, rows[:, columns.TRAVELLED]
    yaw = np.unwrap(np.arctan2(turns[:, 1, 0], turns[:, 0, 0]))
    speed = np.append(abs(robot.speed), np.hypot(*np.diff(rows[:, :2], axis=0).T) / motion.dt)
    spins = np.append(robot.spin, np.diff(yaw) / motion.dt)
    signals = {"speed": ("m_s", speed), "spin": ("rad_s", spins)}
    signals |= {
        f"tilt_{axis}": ("deg", np.degrees(turns[:, index, 2]) * (states > Contact.SLIPPING))
        for index, axis in enumerate("xy")
    }
    # Three loads follow from their sum and their two moments.
    totals = rows[:, [columns.FORCE + 2, columns.PRESSURE, columns.PRESSURE + 1]]
    loads = np.linalg.solve(np.vstack([np.ones(3), robot.feet.T]), np.vstack([totals[1], totals[1:]]).T)
    signals |= {f"foot_{foot + 1}": ("g", values) for foot, values in enumerate(loads)}
    stopped = {"slide_stops_s": speed < 1e-4, "spin_stops_s": np.abs(spins) * robot.radius < 1e-4}
    results = {name: footing.time[when.argmax()] for name, when in stopped.items() if when.any() and not when[0]}
    return path_of(
        robot,
        footing,
        history,
        signals,
        hull=points + np.array([0, 0, height]),
        orientation=orientation,
        results=results,
    )
