"""A measure against one key."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Plot, absent, spanning
from scenes.study.axes import VariedKey
from scenes.study.results import Results, labels_of, medians
from scenes.text.words import name_and_unit

SERIES = ("roof", "robot", "limit", "danger", "ghost", "ground")
_MOST_DOTS, _MOST_DRAWS = 30, 40


def curves(results: Results, measure: str, x: VariedKey, series: Sequence[VariedKey]) -> Chart:
    """Over several earthquakes, the median stands before each one's own curve, or before their range."""
    values, (name, unit) = results.values(measure)[results.numbers(series, [x])], name_and_unit(measure)
    if np.isnan(values).all():
        return absent(name, "no run has it")
    draws, marks = values.shape[-1], list[Mark]()
    colours = SERIES if series else ["roof" if measure.startswith(("peak_roof", "peak_floor")) else "robot"]
    for colour, label, own in zip(colours, labels_of(series), values, strict=False):
        middle, known = medians(own), ~np.isnan(own).all(axis=1)
        if 1 < draws <= _MOST_DRAWS and x.numeric:
            marks += [Curve(colour, x.places, draw, weight=0.5, opacity=0.3) for draw in own.T]
        elif draws > 1 and known.any():
            marks.append(Band(colour, x.places[known], np.nanmin(own[known], axis=1), np.nanmax(own[known], axis=1)))
        joined = x.numeric and not x.by_chance
        if joined:
            marks.append(Curve(colour, x.places, middle, label, weight=1.2))
        if len(x) <= _MOST_DOTS or not joined:
            points = enumerate(zip(x.places[known], middle[known], strict=True))
            marks += [Dot(colour, *point, label * (not joined and not index)) for index, point in points]
    known_values = values[~np.isnan(values)]
    y = spanning(name, unit, 0, known_values)
    title = name + f", median of {draws}" * (draws > 1)
    return Chart(title, x.scale, (Plot(replace(y, low=0) if known_values.min() >= 0 else y, tuple(marks)),))
