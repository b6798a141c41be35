"""A study over two sliders, which follows the scenario and fills in from coarse to fine."""

import queue
import threading
from contextlib import suppress
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from physics.children import core_count
from physics.errors import sentence_for
from physics.parameters import Declaration, flatten, has_effect
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario, parameters_of
from physics.study.batches import Result
from physics.study.plan import Study
from physics.study.processes import Processes
from scenes.study.results import UNKNOWN, Results
from scenes.subjects.table import subject_of
from viz.window.model.edits import slider_range
from viz.window.model.items import sliders_of_items
from viz.window.model.session import Session

COUNTS = (3, 5, 9, 17, 33, 65)  # of values along a side; each halves the steps of the one before
_POLL = 200  # ms
_Inbox = queue.SimpleQueue[dict[int, Result] | Exception]


def sliders_of(scenario: Scenario) -> dict[str, Declaration]:
    declared = parameters_of(scenario.robot.kind) | {own.key: own for own in sliders_of_items(scenario)}
    return {key: own for key, own in declared.items() if own.parameter.slider and has_effect(scenario, key)}


def _usual_keys(scenario: Scenario) -> list[str]:
    sliders = sliders_of(scenario)
    basic_first = sorted(sliders, key=lambda key: sliders[key].parameter.advanced)
    return [key for start in subject_of(scenario).map_keys(scenario) for key in basic_first if key.startswith(start)]


def _values_along(declared: Declaration, run: Trajectory, count: int) -> tuple[float, ...]:
    values = (np.linspace if declared.parameter.step else np.geomspace)(*slider_range(declared, run), count)
    low, high = declared.parameter.valid or (-np.inf, np.inf)
    rounded = (min(max(float(f"{value:.4g}"), low), high) for value in values)
    return tuple(dict.fromkeys(rounded if float in declared.types else map(round, rounded)))


def _coarse_to_fine(study: Study) -> list[int]:
    def coarseness(number: int) -> int:
        bits = int(np.bitwise_or.reduce([COUNTS[-1] - 1, *(study.place_of(number, key) for key in study.axes)]))
        return bits & -bits

    return sorted(range(len(study)), key=coarseness, reverse=True)


def _compute(study: Study, inbox: _Inbox, abandoned: threading.Event) -> None:
    try:
        with Processes(max(1, core_count() - 1)) as workers:  # the window keeps a core
            for results in workers.finished(study, _coarse_to_fine(study), len(study)):
                if abandoned.is_set():
                    return
                inbox.put(results)
    except Exception as error:
        inbox.put(error)


class Survey(QObject):
    began = Signal()
    grew = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.keys = ["", ""]
        self.chosen_count: int | None = None
        self.results: Results | None = None
        self._made_for: Any = None
        self._inbox, self._abandoned = _Inbox(), threading.Event()
        self._poll = QTimer(self, interval=_POLL)
        self._poll.timeout.connect(self._collect)
        session.opened.connect(self._forget_the_keys)

    @property
    def count(self) -> int:
        return self.chosen_count or subject_of(self._session.run.scenario).map_side

    @property
    def done(self) -> int:
        return int((self.results.outcomes != UNKNOWN).sum()) if self.results else 0

    def choose(self, place: int, key: str) -> None:
        """The other axis's key swaps the two."""
        if key in self.keys:
            self.keys[self.keys.index(key)] = self.keys[place]
        self.keys[place] = key
        self.follow()

    def follow(self) -> None:
        """Begins again if anything has changed but the two keys' own values."""
        run = self._session.run
        scenario, sliders = run.scenario.model_copy(update={"view": {}, "beside": ()}), sliders_of(run.scenario)
        if self._identity(scenario) == self._made_for:
            return
        spare = (key for key in (*_usual_keys(scenario), *sliders) if key not in self.keys)
        for place, key in enumerate(self.keys):
            self.keys[place] = key if key in sliders else next(spare)
        self.stop()
        study = Study(scenario, {key: _values_along(sliders[key], run, self.count) for key in self.keys})
        self.results, self._made_for = Results(study, scenario.robot.kind), self._identity(scenario)
        self._inbox, self._abandoned = _Inbox(), threading.Event()
        threading.Thread(target=_compute, args=(study, self._inbox, self._abandoned), daemon=True).start()
        self._poll.start()
        self.began.emit()

    def stop(self) -> None:
        """A finished map is kept."""
        if self._poll.isActive():
            self._made_for = None
        self._abandoned.set()
        self._poll.stop()

    def _identity(self, scenario: Scenario) -> object:
        tables = scenario.model_dump() | {"items": {item.name: item.model_dump() for item in scenario.items}}
        others = {key: value for key, value in flatten(tables).items() if key not in self.keys}
        return others, *self.keys, self.count

    def _forget_the_keys(self) -> None:
        self.keys = ["", ""]

    def _collect(self) -> None:
        assert self.results
        before = self.done
        with suppress(queue.Empty):
            while not isinstance(results := self._inbox.get_nowait(), Exception):
                for number, result in results.items():
                    self.results.add(number, result)
            self.stop()
            self._session.problem.emit(sentence_for(results))
        if self.done == len(self.results.study):
            self._poll.stop()
        if self.done > before:
            self.grew.emit()
