"""Several runs on one reel, to one scale, with all that a page shows of them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from physics.run.trajectory import Trajectory
from physics.units import Floats
from scenes.builders.scene_builder import SceneBuilder
from scenes.cameras.framing import envelope
from scenes.charts.chart import Chart, Scale
from scenes.reel.graphs import graphs_of
from scenes.reel.samples import Sampler
from scenes.reel.store import Key, Store
from scenes.reel.takes import Takes, exaggerations, step_for
from scenes.reel.tracks import Recorder
from scenes.reel.viewpoints import viewpoints_of
from scenes.reel.words import readings_of, science
from scenes.subjects.findings import findings
from scenes.subjects.graphs import charts_of
from scenes.theme import THEMES
from scenes.view import View
from scenes.viewing import viewed

RATE, _LEAST_RATE = 30, 15  # frames to a second of playing
_FRAMES_AT_FULL_RATE = 1800
_FEW_RUNS = 4  # past which it has fewer viewpoints


def frame_count(seconds: float) -> int:
    """For that long a playing. A long run has fewer to the second, and the player glides between them."""
    return 1 + max(1, round(np.clip(_FRAMES_AT_FULL_RATE, _LEAST_RATE * seconds, RATE * seconds)))


class Reel:
    def __init__(self, runs: Sequence[Trajectory], view: View, stretch: tuple[float, float]) -> None:
        """`stretch` is in seconds, and ends sooner for a shorter run."""
        self.store, self._runs, self._stretch = Store(), runs, stretch
        self._view = view.model_copy(update={"theme": "light"})
        self._viewing = viewed(runs[0], self._view, tuple(runs[1:]))
        self.viewpoints = viewpoints_of(self._viewing, few=len(runs) > _FEW_RUNS)
        self._subjects = np.unique(np.vstack([envelope(replace(self._viewing, run=run)) for run in runs]), axis=0)
        self._sampler, self._builders = Sampler(self.store), {theme: SceneBuilder() for theme in THEMES}
        self._scales = _shared_scales([charts_of(run, view.graphs) for run in runs]) if len(runs) > 2 else {}

    def record(self, run: Trajectory, beside: Trajectory | None = None) -> Key:
        """The store's key for it. The graphs show the run `beside` it as a ghost."""
        peers = tuple(other for other in self._runs if other is not run)
        viewing, times = replace(self._viewing, run=run, peers=peers), self._times(run)
        store, sampler, recorder = self.store, self._sampler, Recorder(self.store, len(times), step_for(viewing))
        takes = Takes(store, sampler, recorder, self._builders, times, self._subjects)
        charts = charts_of(run, self._view.graphs, beside, beside.title if beside else "")
        charts = [_on_scales(chart, self._scales.get((index, chart.quantities))) for index, chart in enumerate(charts)]
        described = {
            "title": run.title,
            "start": times[0],
            "end": times[-1],
            "frames": len(times),
            "exaggerations": exaggerations(viewing),
            "takes": [takes.from_(own, viewing) for own in self.viewpoints],
            "graphs": graphs_of(charts, times, store, sampler, recorder),
            **readings_of(viewing, times, sampler, recorder),
            "findings": list(findings(run).items()),
            "cautions": run.cautions,
            "science": science(viewing, store),
        }
        sampler.forget([node for own in self._builders.values() for node in own.graph.nodes])
        return store.keep(described)

    def _times(self, run: Trajectory) -> Floats:
        start, end = min(self._stretch[0], math.nextafter(run.end, 0)), min(self._stretch[1], run.end)
        return np.linspace(start, end, frame_count((end - start) / self._view.speed))


def _scales_of(chart: Chart) -> list[Scale]:
    return [chart.x, *(plot.y for plot in chart.plots)]


def _shared_scales(of_runs: Sequence[Sequence[Chart]]) -> dict[object, list[Scale]]:
    """So that a slider changes the curves, and not their axes."""
    alike: dict[object, list[list[Scale]]] = {}
    for charts in of_runs:
        for index, chart in enumerate(charts):
            alike.setdefault((index, chart.quantities), []).append(_scales_of(chart))
    return {key: [reduce(Scale.including, own) for own in zip(*scales, strict=True)] for key, scales in alike.items()}


def _on_scales(chart: Chart, scales: list[Scale] | None) -> Chart:
    if scales is None:
        return chart
    x, *ys = (own.including(shared) for own, shared in zip(_scales_of(chart), scales, strict=True))
    return replace(chart, x=x, plots=tuple(replace(plot, y=y) for plot, y in zip(chart.plots, ys, strict=True)))
