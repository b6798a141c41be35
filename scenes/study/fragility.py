"""Fragility curves: over a set of earthquakes, how likely the robot or an item is to slip too far, or to topple."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from physics.run.outcomes import OUTCOMES
from physics.scenario import Scenario
from physics.study.batches import FAILED
from physics.study.columns import item_column
from physics.study.fragility import CONFIDENCE, Fit, fit_lognormal
from physics.units import Floats
from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Plot, Scale
from scenes.study.axes import VariedKey
from scenes.study.curves import SERIES
from scenes.study.measures import outcome_beside
from scenes.study.results import COLLAPSED, Results, labels_of
from scenes.text import words

SLIP = "peak_slip_m"
_LOST = ("toppled", "tipped over", "fell", "fell off", COLLAPSED)
_MOST_ITEMS = 3  # unless they are asked for
_Events = dict[str, NDArray[np.bool_]]


@dataclass(frozen=True)
class Fragility:
    label: str
    shares: Floats  # (intensities,) of the earthquakes in which it happened
    fit: Fit | None

    @property
    def verdict(self) -> str:
        if self.fit:
            return f"median {words.significant(self.fit.median)} g, β {self.fit.dispersion:.2f}"
        if not np.nansum(self.shares):
            return "never"
        return "always" if np.nanmin(self.shares) == 1 else "too few runs to fit"


def usual_concerns(scenario: Scenario) -> list[str]:
    """Measures, each of which stands for the fragility of what it measures."""
    items = [item_column(item.name, "outcome") for item in scenario.items]
    furniture = ["items_toppled", "items_fell"] if scenario.building.has_rooms or items[_MOST_ITEMS:] else []
    return [*items[:_MOST_ITEMS], *furniture, *([SLIP] if scenario.robots else [])]


def _events_of(concern: str, results: Results, slip_limit: float, alone: bool) -> _Events:
    """What is lost counts as past the limit of slip too."""
    if outcome := outcome_beside(concern):
        name = f"{words.name_and_unit(outcome)[0].rpartition(':')[0]} "
        lost, slip = results.values(outcome) >= OUTCOMES.index("toppled"), outcome.removesuffix("outcome") + SLIP
    elif concern == SLIP:
        name, lost, slip = "" if alone else "Robot ", results.ended(*_LOST), SLIP
    else:
        return {"Anything topples" if concern == "items_toppled" else "Anything falls": results.values(concern) > 0}
    return {
        f"{name}slips over {words.length(slip_limit)}".capitalize(): lost | (results.values(slip) > slip_limit),
        f"{name}topples or falls".capitalize(): lost,
    }


def fragilities(
    results: Results, concerns: Sequence[str], x: VariedKey, series: Sequence[VariedKey], slip_limit: float
) -> dict[str, list[Fragility]]:
    """By event. A collapse loses all that is in the building."""
    numbers, events = results.numbers(series, [x]), _Events()
    for concern in concerns:
        events |= _events_of(concern, results, slip_limit, alone=len(concerns) == 1)
    if (collapsed := results.ended(COLLAPSED)).any() or not events:
        events = {f"{event}, or collapse": own | collapsed for event, own in events.items()} | {"Collapse": collapsed}
    found = {}
    for event, happened in events.items():
        runs = np.where(results.ended(FAILED), np.nan, happened)[numbers]
        shares = np.ma.masked_invalid(runs).mean(axis=-1).filled(np.nan)
        fits = (fit_lognormal(x.places, own.T) for own in runs)
        found[event] = [Fragility(*own) for own in zip(labels_of(series), shares, fits, strict=True)]
    return found


def fragility_chart(event: str, group: Sequence[Fragility], x: VariedKey) -> Chart:
    fine = (np.geomspace if x.log else np.linspace)(x.edges[0] * x.log or 1e-3 * x.edges[-1], x.edges[-1], 200)
    marks: list[Mark] = []
    for colour, own in zip(SERIES, group, strict=False):
        label = ": ".join(filter(None, (own.label, own.verdict)))
        if own.fit:
            marks.append(Band(colour, fine, *(100 * own.fit.band(fine))))
            marks.append(Curve(colour, fine, 100 * own.fit.probability(fine), label, weight=1.2))
        else:
            marks.append(Curve(colour, x.places, 100 * own.shares, label, weight=0.7, dashed=True))
        marks += [Dot(colour, at, 100 * share) for at, share in zip(x.places, own.shares, strict=True) if share >= 0]
    plot = Plot(Scale("Probability", "%", -3, 103), tuple(marks))
    across = x.scale if x.log else replace(x.scale, low=0)
    return Chart(f"{event}, with {CONFIDENCE:.0%} bands", across, (plot,), crowded=True)
