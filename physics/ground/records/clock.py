"""From a column of times to an even step."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from physics.ground.records import headings
from physics.ground.records.grid import Grid
from physics.ground.records.source import Source
from physics.ground.records.units import MAX_STEP, MIN_STEP
from physics.units import Floats

_ROUNDING = 0.3  # of a step: times printed with few decimals stray this far from an even clock
_LONGEST_UNEVEN_STEP = 10  # typical steps
_TIME_OF_DAY = re.compile(r"(?<![\d:.])(\d\d?):(\d\d):(\d\d)[.,:](\d+)").search
_DAY = 86_400  # s


def times_of_day(grid: Grid) -> dict[str, Floats]:
    """A clock in seconds, if every row has a time such as 14:03:22.125 beside its numbers."""
    seconds = []
    for line in grid.lines:
        if not (match := grid.text and _TIME_OF_DAY(grid.text[line - 1])):
            return {}
        seconds.append(3600 * int(match[1]) + 60 * int(match[2]) + float(f"{match[3]}.{match[4]}"))
    return {"time (s)": np.unwrap(seconds, period=_DAY)}


def in_seconds(source: Source, clocks: Mapping[str, Floats]) -> Floats:
    """The first of those columns, by heading, whose step is possible. Loggers add one in unstated nanoseconds."""
    steps = []
    for heading, column in clocks.items():
        size = headings.seconds_per_unit(heading)
        time = column * (size or 1)
        rises = np.diff(time)[np.diff(time) > 0]
        steps.append(float(np.median(rises)) if rises.size else MIN_STEP)
        if MIN_STEP <= float(f"{steps[-1]:.6g}") <= MAX_STEP:
            if size is None:
                source.caution(f"has its times under '{heading}', which are taken as seconds; if not, convert them.")
            return time
    unit = "ms" if steps[0] < 500 else "us" if steps[0] < 500_000 else "ns"
    hint = f", or if its times are in {unit}, head their column 'time ({unit})'" if steps[0] > MAX_STEP else ""
    raise source.wrong_step(steps[0], hint)


def evenly_spaced(source: Source, time: Floats, values: Floats, lines: NDArray[np.int64]) -> tuple[float, Floats]:
    """The step, and the (rows, channels) values at that step: resampled if their own steps are uneven."""
    steps = np.diff(time)
    if (wrong := steps <= 0).any():
        row = wrong.argmax() + 1
        fault = "repeats" if steps[row - 1] == 0 else "runs backwards"
        raise source.problem(
            f"has a time that {fault} on line {lines[row]}; sort the rows, and save times with all their decimals."
        )
    typical = float(np.median(steps))
    # On a regular clock, a step twice as long is a lost row. A phone's clock jitters, and skips a beat at times.
    regular = np.mean(np.abs(steps - typical) < 1e-5 * typical) > 0.7
    if step := _even_step(time):
        return step, values
    if (gaps := steps > typical * (1.5 if regular else _LONGEST_UNEVEN_STEP)).any():
        row = gaps.argmax() + 1
        raise source.problem(
            f"has a gap of {steps[row - 1]:.3g} s before line {lines[row]}, where its step is {typical:.3g} s; "
            "fill the gap, or keep only the rows on one side of it."
        )
    return _resampled(source, time, values, typical)


def loosely_spaced(source: Source, time: Floats, values: Floats) -> tuple[float, Floats]:
    """The same for times that were digitised from film or logged by a phone, which skip, stall and repeat."""
    latest = np.maximum.accumulate(time)
    if (wrong := np.abs(np.diff(time)) > MAX_STEP).any() or time[-1] <= time[0]:
        raise source.problem(
            f"has a time that stops or jumps at {time[wrong.argmax()]:g} s; keep only the rows on one side of that."
        )
    if step := _even_step(time):
        return step, values
    kept = np.diff(latest, prepend=-np.inf) > 0
    steps = np.diff(time[kept])
    return _resampled(source, time[kept], values[kept], float(f"{max(np.median(steps), steps.mean() / 2):.6g}"))


def _even_step(time: Floats) -> float | None:
    mean = (time[-1] - time[0]) / (len(time) - 1)
    even = np.abs(time - time[0] - mean * np.arange(len(time))).max() < _ROUNDING * mean
    return float(f"{mean:.12g}") if even else None


def _resampled(source: Source, time: Floats, values: Floats, typical: float) -> tuple[float, Floats]:
    source.check_size((time[-1] - time[0]) / typical)
    source.caution(f"has uneven time steps, and is resampled at {typical:.4g} s.")
    even = np.arange(time[0], time[-1] + typical / 1000, typical)
    return typical, np.column_stack([np.interp(even, time, column) for column in values.T])
