"""From a kind's own history to the path that every robot has."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from physics.recording.path import BodyPath, Contact, Signal
from physics.robots.falling import fall
from physics.robots.footing import Footing
from physics.robots.robot import Robot
from physics.rotations import facing
from physics.units import GRAVITY, Floats

# The columns with which a kind's history begins. The state is the gravest during the step that ends there.
STATE, SLID, OWN = 3, 4, 5


def box(length: float, width: float, height: float) -> Floats:
    """Its corners, from the middle of its base."""
    return np.array(list(product((-length / 2, length / 2), (-width / 2, width / 2), (0, height))))


def floor_signals(robot: Robot, acceleration: Floats) -> dict[str, Signal]:
    demand = acceleration.T / GRAVITY
    signals = {f"demand_{axis}": Signal("g", values) for axis, values in zip("xyz", demand, strict=True)}
    return signals | {"friction_limit": Signal("g", robot.friction * np.maximum(1 + demand[2], 0))}


def path_of(
    robot: Robot,
    footing: Footing,
    history: Floats,
    signals: Mapping[str, tuple[str, Floats]],
    *,
    hull: Floats,
    orientation: Floats | None = None,
    results: Mapping[str, float] | None = None,
) -> BodyPath:
    """`signals` are units and values by name. A body that falls off the floor lands on the points of its `hull`."""
    position, contact = history[:, :STATE].copy(), history[:, STATE].astype(np.int8)
    orientation = facing(np.zeros(len(history))) if orientation is None else orientation.copy()
    beyond = footing.overhang(position).max(axis=1) > 0
    end = int(beyond.argmax()) if beyond.any() else len(history)
    last = np.minimum(np.arange(len(history)), end)
    own = {name: Signal(unit, values[last]) for name, (unit, values) in signals.items()}
    own |= {"slip_distance": Signal("m", history[last, SLID])} | floor_signals(robot, footing.motion.acceleration)
    farthest, (x, y) = np.hypot(*position[: end + 1, :2].T).max(), position[last[-1], :2]
    if end < len(history):
        edge, dt = position[end].copy(), footing.motion.dt
        on_floor = edge[:2] + footing.start
        axis = int(footing.overhang(edge).argmax())
        outward, speed = np.eye(3)[axis] * np.sign(on_floor[axis]), abs(edge[axis] - position[end - 1, axis]) / dt
        time = np.arange(len(history) - end) * dt
        position[end:], orientation[end:], dropped = fall(
            time, edge, orientation[end].copy(), outward, speed, hull, -footing.elevation
        )
        position[end:, :2] -= dropped[:, None] * footing.drift[end:]
        contact[end:] = Contact.FALLEN
    slid, found = float(history[last[-1], SLID]), {name: float(value) for name, value in (results or {}).items()}
    return BodyPath(
        footing.motion.dt,
        position,
        orientation,
        contact,
        own,
        slid,
        float(farthest),
        (float(x), float(y)),
        results=found,
    )
