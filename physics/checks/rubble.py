"""Checks of the contact engine and of the collapsing column."""

from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from physics.checks.check import Check, threshold
from physics.checks.rover import steady_slip
from physics.progress import unwatched
from physics.robots.rover.parameters import Rover
from physics.rubble.collapse import LAWS, Collapse, collapse, published_runout
from physics.rubble.parameters import Column, Rubble
from physics.rubble.pieces import Pile, broken
from physics.units import GRAVITY, Floats

if TYPE_CHECKING:
    from physics.rubble.engine import World


def _world(rover: Rover | None, friction: float) -> "World":
    """With a robot, or else with one flat block."""
    from physics.rubble.engine import World

    count = int(rover is None)
    corners = broken(np.tile([0.6, 0.6, 0.08], (count, 1)), np.random.RandomState(0))
    poses = np.tile([0, 0, 0.04, 1, 0, 0, 0], (count, 1))
    return World(Pile(corners, np.zeros(count, np.int8), poses[:, :3], poses[:, 3:], count), friction, rover)


def _history(world: "World", gravities: Floats, speed: float | None = None) -> Floats:
    """The pose of its one body, every 20 ms."""
    poses = []
    for tick in gravities.reshape(-1, 10, 3):
        if speed is not None:
            world.drive(speed, speed)
        world.step(tick)
        poses.append(world.data.qpos[:7].copy())
    return np.array(poses)


def _slip(rover: Rover | None) -> tuple[float, float]:
    time = (np.arange(3000) + 0.5) * 0.002
    gravities = np.outer(0.6 * np.sin(2 * np.pi * time), (-GRAVITY, 0, 0)) - (0, 0, GRAVITY)
    return steady_slip(0.6), float(np.ptp(_history(_world(rover, 0.3), gravities, 0.0 if rover else None)[-51:, 0]))


def _on_a_slope(rover: Rover | None, slope_deg: float, seconds: float, speed: float | None) -> Floats:
    """The slope is raised smoothly over the first second."""
    angle = np.radians(slope_deg) * np.sin(np.pi / 2 * np.minimum(np.arange(round(500 * seconds)) / 500, 1)) ** 2
    gravities = -GRAVITY * np.column_stack([np.sin(angle), 0 * angle, np.cos(angle)])
    return _history(_world(rover, 0.6), gravities, speed)


def _grip_limit() -> tuple[float, float]:
    def loses_way(slope: float) -> bool:
        x = _on_a_slope(Rover(), slope, 4, 0.05)[:, 0]
        return bool(x[-1] < x[-10])

    return np.degrees(np.arctan(0.6)), threshold(loses_way, 28, 34, rounds=6)


def _tipping_limit() -> tuple[float, float]:
    tall = Rover(wheelbase=0.4, com_height=0.6)

    def tips(slope: float) -> bool:
        return bool(abs(_on_a_slope(tall, slope, 4, 0.0)[-1, 5]) > 0.1)

    return np.degrees(np.arctan(0.4 / 1.2)), threshold(tips, 15, 21, rounds=6)


def _creep(rover: Rover | None) -> tuple[float, float]:
    x = _on_a_slope(rover, 20, 5, 0.0 if rover else None)[:, 0]
    return 0, (x[-1] - x[-101]) / 2


@cache
def _channel(aspect: float, grains: int, bond: float = 0.0) -> Collapse:
    column = Column(setting="channel", aspect=aspect, grains=grains, bond=bond)
    return collapse(Rubble(kind="column", friction=0.5, column=column), None, unwatched)[1]


def _laws(aspect: float) -> tuple[float, float]:
    """The middle of the published laws' range widened by a quarter, and half of that range."""
    low, high = sorted(float(published_runout(law, aspect)) for law in LAWS["channel"].values())
    return (1.25 * high + 0.75 * low) / 2, (1.25 * high - 0.75 * low) / 2


def _runout(aspect: float, grains: int) -> Check:
    def measure() -> tuple[float, float]:
        return _laws(aspect)[0], _channel(aspect, grains).runout / Column().half_width

    name = f"Runout in a channel at aspect {aspect:g}, within the published laws"
    return Check(name, "rubble", "", measure, absolute=_laws(aspect)[1], slow=aspect != 2)


def _cohesion() -> tuple[float, float]:
    """Anything from none to nine tenths of the dry runout passes."""
    return 0.45, _channel(2, 5, bond=3).runout / _channel(2, 5).runout


_LOW = Rover(friction=0.3, com_height=0.2)
CHECKS = (
    Check("Contact engine: steady slip of a block at 0.6 g", "rubble", "m", partial(_slip, None), relative=0.02),
    Check("Contact engine: steady slip of the wheeled robot", "rubble", "m", partial(_slip, _LOW), relative=0.05),
    Check("Contact engine: slope limit by grip", "rubble", "°", _grip_limit, absolute=0.5),
    Check("Contact engine: slope limit by tipping", "rubble", "°", _tipping_limit, absolute=0.5),
    Check("Contact engine: a block does not creep on 20°", "rubble", "m/s", partial(_creep, None), absolute=1e-6),
    Check("Contact engine: the robot does not creep on 20°", "rubble", "m/s", partial(_creep, Rover()), absolute=1e-6),
    *(_runout(aspect, grains) for aspect, grains in ((0.5, 14), (1, 8), (2, 5), (4, 5), (7, 4))),
    Check("Cohesion shortens the runout, as a share of the dry one", "rubble", "", _cohesion, absolute=0.45),
)
