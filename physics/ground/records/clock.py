"""From a column of times to an even step."""

import numpy as np
from numpy.typing import NDArray

from physics.ground.records.source import Source
from physics.units import Floats

_ROUNDING = 0.3  # of a step: times printed with few decimals stray this far from an even clock
_LONGEST_UNEVEN_STEP = 10  # typical steps


def evenly_spaced(source: Source, time: Floats, values: Floats, lines: NDArray[np.int64]) -> tuple[float, Floats]:
    """The step, and the (rows, channels) values at that step: resampled if their own steps are uneven."""
    steps = np.diff(time)
    if (wrong := steps <= 0).any():
        row = wrong.argmax() + 1
        fault = "repeats" if steps[row - 1] == 0 else "runs backwards"
        raise source.problem(
            f"has a time that {fault} on line {lines[row]}; sort the rows, and save times with all their decimals."
        )
    mean = (time[-1] - time[0]) / len(steps)
    typical = float(np.median(steps))
    # On a regular clock, a step twice as long is a lost row. A phone's clock jitters, and skips a beat at times.
    regular = np.mean(np.abs(steps - typical) < 1e-5 * typical) > 0.7
    if np.abs(time - time[0] - mean * np.arange(len(time))).max() < _ROUNDING * mean:
        return float(f"{mean:.12g}"), values
    if (gaps := steps > typical * (1.5 if regular else _LONGEST_UNEVEN_STEP)).any():
        row = gaps.argmax() + 1
        raise source.problem(
            f"has a gap of {steps[row - 1]:.3g} s before line {lines[row]}, where its step is {typical:.3g} s; "
            "fill the gap, or keep only the rows on one side of it."
        )
    source.check_size((time[-1] - time[0]) / typical)
    source.caution(f"has uneven time steps, and is resampled at {typical:.4g} s.")
    even = np.arange(time[0], time[-1] + typical / 1000, typical)
    return typical, np.column_stack([np.interp(even, time, column) for column in values.T])
