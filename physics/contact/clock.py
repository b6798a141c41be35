"""The contact engine's time: short steps, and ticks of several, at which poses are recorded and commands are given."""

import math

import numpy as np

from physics.errors import InputError
from physics.units import Floats

STEP = 0.002  # s
STEPS_A_TICK = 10
TICK = STEPS_A_TICK * STEP
_MOST_POSES = 12_000_000


def tick_count(duration: float, loose: int) -> int:
    """How many cover `duration`. It refuses a run whose poses would not fit in memory."""
    ticks = max(math.ceil(duration / TICK - 1e-9), 1)
    if ticks * loose > _MOST_POSES:
        raise InputError(
            f"{loose} loose pieces can be followed for {int(_MOST_POSES / loose * TICK):,} s at most; "
            "lower duration or rubble.loose."
        )
    return ticks


def step_middles(first_tick: int, ticks: int) -> Floats:
    """(ticks, steps) s."""
    steps = np.arange(first_tick * STEPS_A_TICK, (first_tick + ticks) * STEPS_A_TICK)
    return ((steps + 0.5) * STEP).reshape(ticks, STEPS_A_TICK)
