"""Loose bodies come to rest before a run begins."""

from collections.abc import Sequence

import numpy as np

from physics.contact.clock import FINE
from physics.contact.engine import Engine
from physics.progress import Progress
from physics.units import Floats
from physics.world.body import Body, Mover

_CALMED_TICKS, _MOST_TICKS, _CALMING = 22, 200, 0.8
_TREMOR = 0.8  # m/s²
_AT_REST = 0.005  # m/s and rad/s


def resting_poses(bodies: Sequence[Body], progress: Progress) -> Floats:
    """(loose, 7). At first they sink as through water, so that none bounces. A tremor frees those that barely hold."""
    engine = Engine(bodies)
    for tick in range(_MOST_TICKS):
        progress(0, 1)
        tremor = -_TREMOR if tick < 2 * _CALMED_TICKS else 0.0
        engine.step(
            np.tile(
                tremor * np.array([np.cos(tick / 3), np.sin(tick / 3), 0, 0, 0]),
                (FINE.steps_a_tick, len(engine.carriers), 1),
            )
        )
        if tick < _CALMED_TICKS:
            engine.slow_down(_CALMING)
        elif tick > 2 * _CALMED_TICKS and engine.fastest < _AT_REST:
            break
    return engine.pose_reader([body.name for body in bodies if body.mover is Mover.CONTACT])()
