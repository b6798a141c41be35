"""A pile comes to rest, and is shaken."""

import numpy as np

from physics.errors import InputError
from physics.motion import Motion
from physics.progress import Progress
from physics.rubble.engine import DOWN, STEP, World
from physics.rubble.heap import heap
from physics.rubble.parameters import Rubble
from physics.rubble.pieces import Debris, Pile
from physics.units import Floats

STEPS_A_TICK = 10
TICK = STEPS_A_TICK * STEP  # s between the pieces' recorded places, and between a driver's commands
_CALMED_TICKS, _MOST_SETTLING_TICKS, _CALMING = 22, 200, 0.8
_TREMOR = 0.8  # m/s²
_AT_REST = 0.005  # m/s and rad/s
_MOST_POSES = 12_000_000


def settled(pile: Pile, friction: float, progress: Progress) -> Pile:
    """At first the pieces sink as through water, so that none bounces far. A tremor frees those that barely hold."""
    world, still = World(pile, friction), np.tile(DOWN, (STEPS_A_TICK, 1))
    for tick in range(_MOST_SETTLING_TICKS):
        progress(0, 1)
        world.step(still + _TREMOR * (tick < 2 * _CALMED_TICKS) * np.array([np.cos(tick / 3), np.sin(tick / 3), 0]))
        if tick < _CALMED_TICKS:
            world.data.qvel *= _CALMING
        elif tick > 2 * _CALMED_TICKS and np.abs(world.data.qvel).max(initial=0) < _AT_REST:
            break
    return pile.moved(world.pieces)


def gravities_of(ground: Motion, loose: int) -> Floats:
    """(ticks, steps, 3): gravity less the ground's acceleration, at the middle of each step."""
    ticks = max(int(np.ceil(ground.duration / TICK - 1e-9)), 1)
    if ticks * loose > _MOST_POSES:
        raise InputError(
            f"{loose} loose pieces can be followed for {int(_MOST_POSES / loose * TICK):,} s at most; "
            "lower duration or rubble.loose."
        )
    samples = (np.arange(ticks * STEPS_A_TICK) + 0.5) * STEP / ground.dt
    columns = [np.interp(samples, np.arange(len(axis)), axis) for axis in ground.acceleration.T]
    return DOWN - np.column_stack(columns).reshape(ticks, STEPS_A_TICK, 3)


def shaken_pile(rubble: Rubble, ground: Motion, progress: Progress) -> Debris:
    gravities = gravities_of(ground, rubble.loose)
    pile = settled(heap(rubble), rubble.friction, progress)
    world, poses = World(pile, rubble.friction), np.zeros((len(gravities) + 1, pile.loose, 7), np.float32)
    poses[0] = world.pieces
    for tick, gravity in enumerate(gravities, 1):
        world.step(gravity)
        poses[tick] = world.pieces
        progress(tick, len(gravities))
    return Debris(pile, rubble.foot[0], np.arange(len(poses)) * TICK, poses)
