"""Which charts suit a study."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np

from physics.errors import InputError
from physics.study.columns import item_columns
from physics.study.plan import RECORD, Study
from scenes.charts.chart import Chart
from scenes.study.curves import SERIES, curves
from scenes.study.fragility import SLIP, Fragility, fragilities, fragility_chart, usual_concerns
from scenes.study.maps import maps
from scenes.study.measures import OF_THE_BUILDING, is_an_outcome, measure_named, outcome_beside, usual_measure
from scenes.study.results import Results

_MOST_PANELS = 12
_INTENSITY = "ground.pga"


class Report:
    """It takes the rows in order. Asking for a number gives curves or maps where fragility would be usual."""

    def __init__(self, study: Study, measures: Sequence[str], slip_limit: float) -> None:
        if not 0 <= slip_limit < math.inf:
            raise InputError(f"The slip limit {slip_limit:g} is out of range; give one from 0 m up.")
        self.example = study.example()
        self._asked = [measure_named(name, self.example) for name in measures]
        self._usual, self._concerns = usual_measure(self.example), self._asked or usual_concerns(self.example)
        kept = {*self._concerns, self._usual, SLIP, *OF_THE_BUILDING}
        for outcome in filter(None, [*map(outcome_beside, kept)]):
            kept |= {outcome, outcome.removesuffix("outcome") + SLIP}
        self._results = Results(study, self.example.robot.kind, kept, item_columns(self.example))
        self._slip_limit, self.outcomes = slip_limit, Counter[str]()
        self.item_outcomes = {column: Counter[str]() for column in self._concerns if is_an_outcome(column)}
        varied = [axis for axis in self._results.axes if len(axis) > 1] or self._results.axes[:1]
        self._axes = [axis for axis in varied if not axis.by_chance] or varied[:1]
        self._axes.sort(key=lambda axis: not axis.numeric)
        intensity = [axis for axis in self._axes if axis.key == _INTENSITY and axis.numeric]
        self._fragile = bool(intensity) and len(self._axes) < len(varied) and all(map(is_an_outcome, self._asked))
        if self._fragile:
            self._axes.sort(key=lambda axis: axis.key != _INTENSITY)

    def add(self, row: Mapping[str, Any]) -> None:
        self._results.add(self.outcomes.total(), row)
        self.outcomes[row["outcome"]] += 1
        for column, counts in self.item_outcomes.items():
            counts[row[column] or row["outcome"]] += 1

    @property
    def title(self) -> str:
        study, file = self._results.study, self.example.ground.file
        records = len(study.axes.get(RECORD, [file]))
        name = f"{records} records" if records > 1 else self.example.title or PurePath(file or "A study").name
        return f"{name}: {len(study):,} run{'s' * (len(study) > 1)}"

    @property
    def _combinations(self) -> int:
        return math.prod(map(len, self._axes[1:]))

    @property
    def _as_curves(self) -> bool:
        return self._combinations <= len(SERIES) and not any(axis.numeric for axis in self._axes[1:])

    def check_it_can_be_drawn(self) -> None:
        if self._fragile and self._combinations > len(SERIES):
            raise InputError(
                f"The plot would have {self._combinations} fragility curves, past the limit of {len(SERIES)}; "
                "give the other keys fewer values, or leave the plot out."
            )
        panels = max(len(self._asked), 1) * (1 if self._as_curves else math.prod(map(len, self._axes[2:])))
        if self._fragile and 2 * len(self._asked) > _MOST_PANELS:
            raise InputError(f"The plot has room for the fragility of {_MOST_PANELS // 2} items; measure fewer.")
        if panels > _MOST_PANELS and not self._fragile:
            raise InputError(
                f"The plot would have {panels} panels, past the limit of {_MOST_PANELS}; "
                "give the keys after the second fewer values, or leave the plot out."
            )

    @cached_property
    def fragilities(self) -> dict[str, list[Fragility]]:
        x, *others = self._axes
        return fragilities(self._results, self._concerns, x, others, self._slip_limit) if self._fragile else {}

    def charts(self) -> list[Chart]:
        x, *others = self._axes
        if self._fragile:
            return [fragility_chart(event, group, x) for event, group in self.fragilities.items()]
        if self._as_curves:
            measures = self._asked or list(dict.fromkeys([*filter(self._varies, OF_THE_BUILDING), self._usual]))
            return [curves(self._results, measure, x, others) for measure in measures]
        measures = self._asked or [next(filter(self._varies, (self._usual, *OF_THE_BUILDING)), self._usual)]
        return [chart for measure in measures for chart in maps(self._results, measure, x, others[0], others[1:])]

    def _varies(self, measure: str) -> bool:
        values = self._results.values(measure)
        return len(np.unique(values[~np.isnan(values)].round(9))) > 1
