"""A scale laid along a stretch of pixels: where values fall, and which get a tick."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from physics.units import Floats
from scenes.charts.chart import Scale
from scenes.text import words

_OFF_THE_PAGE = 1e5  # pixels
_ENERGY_UNITS = (("GJ", 1e-9), ("MJ", 1e-6), ("kJ", 1e-3))


@dataclass(frozen=True)
class Axis:
    scale: Scale
    start: float
    end: float

    @cached_property
    def unit(self) -> tuple[str, float]:
        """The unit shown, and how many of it make the scale's own."""
        size = max(abs(self.scale.low), abs(self.scale.high), self.scale.sized)
        if self.scale.unit == "m":
            return words.length_unit(size / 1.1)
        if self.scale.unit == "m/s":
            unit, factor = words.length_unit(size / 1.1)
            return f"{unit}/s", factor
        if self.scale.unit == "J":
            return next((unit for unit in _ENERGY_UNITS if size * unit[1] >= 2), ("J", 1.0))
        return self.scale.unit, 1.0

    @property
    def titles(self) -> tuple[str, ...]:
        """From the fullest to the shortest."""
        name, unit = self.scale.name, self.unit[0]
        return (
            (f"{name} ({unit})", f"{name.replace('Acceleration', 'Accel.')} ({unit})", unit)
            if unit
            else (name, "ratio" if "÷" in name else "")
        )

    def _straightened(self, values: ArrayLike) -> Floats:
        return np.log(np.maximum(values, 1e-300)) if self.scale.log else np.asarray(values, dtype=float)

    @cached_property
    def _ends(self) -> tuple[float, float]:
        low, high = self._straightened([self.scale.low, self.scale.high])
        return low, high

    def pixels(self, values: ArrayLike) -> Floats:
        low, high = self._ends
        places = self.start + (self._straightened(values) - low) * ((self.end - self.start) / (high - low))
        return np.clip(places, -_OFF_THE_PAGE, _OFF_THE_PAGE)

    def value(self, pixel: float) -> float:
        """The value at a pixel, or at the nearer end."""
        value = float(np.interp(pixel, (self.start, self.end), self._ends))
        return math.exp(value) if self.scale.log else round(value) if self.scale.whole else value

    def text(self, value: float) -> str:
        unit, factor = self.unit
        if self.scale.names:
            return self.scale.names[min(max(round(value), 0), len(self.scale.names) - 1)]
        number = f"{value:g}" if self.scale.whole else words.significant(value * factor)
        return f"{number}{'' if unit in '°%' else ' '}{unit}"

    def ticks(self, spacing: float) -> list[tuple[float, str]]:
        """Round values at least `spacing` pixels apart: each one's pixel and text."""
        factor = self.unit[1]
        low, high = self.scale.low * factor, self.scale.high * factor
        most = max((self.end - self.start) / spacing, 1e-3)
        if names := self.scale.names:
            return [(float(self.pixels(at)), names[at]) for at in range(0, len(names), math.ceil(len(names) / most))]
        values = _log_ticks(low, high, most) if self.scale.log else _ticks(low, high, most, self.scale.whole)
        return self._labelled(values[values <= self.scale.ticked_to * factor])

    def two_ticks(self, spacing: float) -> list[tuple[float, str]]:
        """For a short one: the roundest values near its ends that are `spacing` pixels apart, or else the farthest."""
        low, high = (end * self.unit[1] for end in (self.scale.low, self.scale.high))
        decade = 10 ** math.floor(math.log10(high - low))
        for step in decade * np.array([1, 0.5, 0.2, 0.1]):
            ends = np.array([math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)]) * step
            if np.ptp(self.pixels(ends / self.unit[1])) >= spacing:
                break
        return self._labelled(ends)

    def _labelled(self, values: Floats) -> list[tuple[float, str]]:
        return [(float(self.pixels(value / self.unit[1])), f"{value:z.6g}".replace("-", "−")) for value in values]


def _ticks(low: float, high: float, most: float, whole: bool) -> Floats:
    finest = max((high - low) / most, whole)
    decade = 10 ** math.floor(math.log10(finest))
    step = next(decade * size for size in (1, 2, 5, 10) if decade * size >= finest)
    return np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1.0) * step


def _log_ticks(low: float, high: float, most: float) -> Floats:
    decades_apart = math.log10(high / low) / most
    sizes = (1, 2, 5) if decades_apart <= 0.3 else (1, 3) if decades_apart <= 0.47 else (1,)
    powers = np.arange(math.floor(math.log10(low)), math.log10(high) + 1, math.ceil(decades_apart))
    values = np.outer(10.0**powers, sizes).ravel().astype(float)
    return values[(values >= low * (1 - 1e-9)) & (values <= high * (1 + 1e-9))]
