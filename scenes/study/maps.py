"""A measure over two keys, with the boundaries between the outcomes."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from physics.run.outcomes import OUTCOMES
from physics.units import Floats
from scenes.charts.axis import Axis
from scenes.charts.chart import Cells, Chart, Mark, Note, Plot, Scale
from scenes.study.axes import VariedKey
from scenes.study.measures import COUNTS, is_an_outcome, outcome_beside
from scenes.study.results import COLLAPSED, UNKNOWN, Results, labels_of, title_of
from scenes.text.words import name_and_unit

_LEAST_NAMED = 0.02  # the share of the map from which a second region of one outcome has its name too
_BARELY = 0.02  # of the fastest speed


def maps(results: Results, measure: str, x: VariedKey, y: VariedKey, panels: Sequence[VariedKey] = ()) -> list[Chart]:
    """On one scale of colours. Over several earthquakes, a cell has their median and their commonest outcome."""
    from scipy import ndimage

    numbers, (name, unit) = results.numbers(panels, [y], [x]), name_and_unit(measure)
    (outcomes, names), values = _outcomes_for(results, measure), results.medians(measure, numbers)
    outcomes = outcomes[numbers]
    collapses = results.ended(COLLAPSED)[numbers]
    collapsed = collapses.mean(axis=-1)
    regions = np.argmax([(outcomes == place).sum(axis=-1) for place in range(UNKNOWN, len(names))], axis=0) + UNKNOWN
    if collapses.any():
        regions[collapsed >= 0.5] = names.index(COLLAPSED)
    scale, guessed = _colour_scale(name, unit, values[~np.isnan(values)]), regions == UNKNOWN
    if is_an_outcome(measure):
        scale = Scale(name, "", 0, len(OUTCOMES) - 1, names=OUTCOMES)
    elif measure in COUNTS:
        scale = Scale(name, "", 0, max(scale.high, 1), whole=True)
    if measure == "mean_speed_m_s" and scale.low < 0:  # for a crawler, the way that it goes is the outcome
        crawls = np.isin(regions, [place for place, own in enumerate(names) if own in ("gripped", "slipped")])
        way = np.sign(np.nan_to_num(values)) * (np.abs(values) > _BARELY * scale.high)
        regions = np.where(crawls, len(names) + 1 + way.astype(int), regions)
        names = [*names, "backwards", "barely moves", "forwards"]
    if guessed.any() and not guessed.all():
        nearest = tuple(ndimage.distance_transform_edt(guessed, return_distances=False, return_indices=True))
        values, regions, collapsed = values[nearest], regions[nearest], collapsed[nearest]
    title, charts = title_of(name, numbers.shape[-1]), []
    for panel, label in enumerate(labels_of(panels)):
        cells = Cells(x.edges, y.edges, values[panel], scale, regions[panel], guessed[panel], collapsed[panel])
        marks: tuple[Mark, ...] = (cells, *_region_names(regions[panel], names, x, y))
        key = "; ╱ some collapsed" if ((collapsed[panel] > 0) & (collapsed[panel] < 0.5)).any() else ""
        charts.append(Chart((label.capitalize() or title) + key, x.scale, (Plot(y.scale, marks),)))
    return charts


def _outcomes_for(results: Results, measure: str) -> tuple[NDArray[np.integer], list[str]]:
    """By run, as places among some names: those of whatever is measured, unless the run failed or collapsed."""
    if outcome := outcome_beside(measure):
        own, names = results.values(outcome), list(OUTCOMES)
    elif measure in COUNTS:
        own, names = np.sign(results.values(measure)), [f"{some} {measure.split('_')[1]}" for some in ("none", "some")]
    else:
        return results.outcomes, results.outcome_names
    places = np.where(np.isnan(own), results.outcomes, len(results.outcome_names) + own)
    return places.astype(int), [*results.outcome_names, *names]


def reading_at(results: Results, measure: str, row: int, column: int) -> str:
    """Of a study over just two keys."""
    x, y = results.axes
    (number,), (name, unit) = results.numbers([y], [x])[row, column], name_and_unit(measure)
    lines = [f"{axis.parameter.label}: {axis.name_at(place)}" for axis, place in ((x, column), (y, row))]
    if not np.isnan(value := results.values(measure)[number]) and not is_an_outcome(measure):
        lines.append(f"{name}: {Axis(Scale(name, unit, 0, abs(value)), 0, 1).text(value)}")
    elif results.ended(COLLAPSED)[number]:
        lines.append(f"{name}: cut short by the collapse")
    outcomes, names = _outcomes_for(results, measure)
    return "\n".join([*lines, "not yet run" if outcomes[number] == UNKNOWN else names[outcomes[number]]])


def _colour_scale(name: str, unit: str, values: Floats) -> Scale:
    top = float(np.abs(values).max(initial=0)) or 1.0
    if values.min(initial=0) < -0.01 * top:
        return Scale(name, unit, -top, top)
    some = values[values > 0]
    if len(some) and np.median(some) < top / 12 and unit != "°":  # a few large values would leave the rest one colour
        return Scale(name, unit, max(float(some.min()), top / 1000), top, log=True)
    return Scale(name, unit, 0, top)


def _region_names(regions: NDArray[np.integer], names: Sequence[str], x: VariedKey, y: VariedKey) -> Iterator[Note]:
    """Each lies as deep inside its region as it can."""
    from scipy import ndimage

    for place, name in enumerate(names):
        parts, _ = ndimage.label(regions == place)
        sizes = np.bincount(parts.ravel())[1:]
        for rank, part in enumerate(np.argsort(-sizes)[:3]):
            if rank == 0 or sizes[part] >= _LEAST_NAMED * regions.size:
                inside = np.pad(parts == part + 1, 1)
                depth = ndimage.distance_transform_edt(inside, (2 / len(y), 1 / len(x)))  # a word is wide and low
                deepest = np.argwhere(depth == depth.max()) - 1
                row, column = deepest[len(deepest) // 2]
                yield Note("ink", x.places[column], y.places[row], name)
