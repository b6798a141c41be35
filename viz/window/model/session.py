"""The scenario being edited, the run being shown, and the way back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from physics.errors import InputError, sentence_for
from physics.parameters import flatten, value_of
from physics.progress import Progress
from physics.run.driving import Drive
from physics.run.simulate import begin_drive, simulate_quietly
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario, ignored
from physics.storage import save
from scenes.view import View, adjusted, suited_view, view_of, with_view
from viz.window.model.edits import edited
from viz.window.model.worker import Worker

_PATIENCE = 0.04  # s for which the window waits, so that a quick run is in the very next picture
_OF_ONE_SCENARIO = {"exaggeration", "colouring", "mode_shape", "pan", "orbit"}
_MOST_UNDO = 500


@dataclass(eq=False)
class Origin:
    """What was opened. Every edit that follows it shares it."""

    scenario: Scenario  # as it was opened, or last saved
    path: Path | None = None
    view: dict[str, Any] = field(default_factory=dict)  # taken up once, when its run is first shown


@dataclass(frozen=True)
class _State:
    scenario: Scenario
    origin: Origin


class Session(QObject):
    """`scenario` is what the controls ask for. `run` is the last that succeeded, and follows it."""

    edited = Signal()
    run_changed = Signal(bool)  # true while a drag goes on
    view_changed = Signal()
    opened = Signal()
    drive_began = Signal()
    run_grew = Signal()  # during a drive by hand
    problem = Signal(str)
    notice = Signal(str)

    def __init__(self, run: Trajectory, path: Path | None = None) -> None:
        super().__init__()
        self.run, self.view = run, view_of(run.scenario)
        self.pinned: Trajectory | None = None
        scenario = _without_view(run.scenario)
        self._wanted = self._shown = self._settled = _State(scenario, Origin(scenario, path))
        self._past: list[_State] = []
        self._future: list[_State] = []
        self._worker = Worker(self)
        self.live: Drive | None = None  # a drive by hand, while it goes on
        self.share_done = 0.0  # of a long run
        self._watched: object = None

    @property
    def scenario(self) -> Scenario:
        return self._wanted.scenario

    @property
    def origin(self) -> Origin:
        return self._wanted.origin

    @property
    def modified(self) -> bool:
        return self.scenario != self.origin.scenario or bool(self.live and self.live.inputs)

    @property
    def known_run(self) -> Trajectory:
        """Of a drive by hand, only what has happened."""
        return self.live.finish() if self.live else self.run

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def can_undo(self) -> bool:
        return bool(self._past) or self._wanted != self._settled

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def value(self, key: str) -> Any:
        return value_of(self if key.startswith("view.") else self.scenario, key)

    def set(self, key: str, value: Any, *, live: bool = False) -> None:
        if key.startswith("view."):
            self.look({key.removeprefix("view."): value})
        else:
            self.change({key: value}, live=live)

    def change(self, changes: Mapping[str, Any], *, live: bool = False) -> None:
        """`live` changes are part of a drag, which is one step to undo once a plain change has ended it."""
        self.end_drive()
        try:
            scenario = edited(self.scenario, changes)
        except InputError as error:
            self._refuse(error) if live else self._refuse_and_settle(error)
        else:
            self._ask(_State(scenario, self.origin), live)

    def open(self, scenario: Scenario, path: Path | None = None) -> None:
        """The mode, theme and layers stay, unless the scenario has its own."""
        self.end_drive()
        view = flatten(View().model_dump(include=_OF_ONE_SCENARIO)) | suited_view(scenario) | flatten(scenario.view)
        try:
            adjusted(self.view, view)
        except InputError as error:
            self._refuse(error)
        else:
            self._ask(_State(_without_view(scenario), Origin(_without_view(scenario), path, view)))

    def begin_drive(self) -> None:
        scenario, progress = edited(self.scenario, {"mission.inputs": (), "mission.end": None}), self._watcher()
        self._worker.submit(lambda: begin_drive(scenario, progress), self._drive, self._give_up)
        self.edited.emit()

    def _drive(self, live: Drive) -> None:
        self.live, self._before_the_drive, self.run = live, self.run, live.live
        self.run_changed.emit(False)
        self.drive_began.emit()
        self.edited.emit()

    def drive_on(self, until: float) -> None:
        assert self.live
        try:
            self.live.advance(until)
        except InputError as error:
            self.live = None
            self._show(self._shown, self._before_the_drive, False)
            self._refuse(error)
        if self.live and self.live.simulation.done:
            self.end_drive()

    def end_drive(self) -> None:
        """The keys that were pressed join the scenario, as one step to undo."""
        live, self.live = self.live, None
        if live and not live.inputs:
            self._show(self._shown, self._before_the_drive, False)
        elif live:
            run = live.finish()
            self._wanted = _State(run.scenario, self.origin)
            self._show(self._wanted, run, False)

    def cancel(self) -> None:
        """Gives up a long run, and goes back to the one on show."""
        self._ask(self._shown)

    def save(self, path: Path) -> None:
        self.end_drive()
        save(with_view(self.scenario, self.view), path)
        self.origin.scenario, self.origin.path = self.scenario, path
        self.edited.emit()

    def look(self, changes: Mapping[str, Any]) -> None:
        try:
            view = _possible(adjusted(self.view, changes), self.run)
        except InputError as error:
            self._refuse(error)
        else:
            self.view = view
            self.view_changed.emit()

    def pin(self, run: Trajectory | None) -> None:
        self.pinned = self.live.finish() if self.live and run else run
        self.run_changed.emit(False)

    def undo(self) -> None:
        self.end_drive()
        if self._wanted == self._settled and self._past:
            self._future.append(self._settled)
            self._settled = self._past.pop()
        self._ask(self._settled)

    def redo(self) -> None:
        self.end_drive()
        if self._future:
            self._past.append(self._settled)
            self._settled = self._future.pop()
            self._ask(self._settled)

    def close(self) -> None:
        self._watcher()
        self._worker.abandon()

    def _watcher(self) -> Progress:
        """Each new one stops the long run that reports to the one before."""

        def report(done: int, total: int) -> None:
            if self._watched is not report:
                raise InterruptedError
            self.share_done = done / total

        self._watched, self.share_done = report, 0.0
        return report

    def _ask(self, state: _State, live: bool = False) -> None:
        self._wanted, progress = state, self._watcher()
        if state.scenario == self._shown.scenario:
            self._worker.abandon()
            self._show(state, self.run, live)
            return
        self._worker.submit(
            lambda: _finished(state.scenario, progress),
            lambda run: self._show(state, run, live),
            self._give_up,
            _PATIENCE,
        )
        if self.busy:
            self.edited.emit()

    def _show(self, state: _State, run: Trajectory, live: bool) -> None:
        before, cautions, view = self._shown, self.run.cautions, self.view
        self._shown, self.run = state, run
        suited, earlier = suited_view(state.scenario), suited_view(before.scenario)
        changes = {key: value for key, value in suited.items() if value != earlier[key]} | state.origin.view
        self.view = _possible(adjusted(view, changes) if changes else view, run)
        state.origin.view = {}
        if not live and state is self._wanted and state != self._settled:
            self._past, self._future = [*self._past[-_MOST_UNDO:], self._settled], []
            self._settled = state
        if state.origin is not before.origin or state.scenario.ground.file != before.scenario.ground.file:
            self.opened.emit()
        self.run_changed.emit(live or self.busy)
        if self.view != view:
            self.view_changed.emit()
        self.edited.emit()
        notes = list(run.cautions) if run.cautions != cautions else []
        if state.origin is not before.origin and state.origin.path:
            notes += ignored(state.scenario)
        if notes:
            self.notice.emit(" ".join(notes))

    def _give_up(self, error: Exception) -> None:
        self._wanted = self._shown
        self._refuse_and_settle(error)

    def _refuse_and_settle(self, error: Exception) -> None:
        """A drag that ends on a value that cannot be stays at its last good one."""
        if self._wanted != self._settled:
            self._ask(self._wanted)
        self._refuse(error)

    def _refuse(self, error: Exception) -> None:
        self.edited.emit()
        self.problem.emit(sentence_for(error))


def _finished(scenario: Scenario, progress: Progress) -> Trajectory:
    """With the parts that are computed on demand, so that the window's thread has only to draw."""
    run = simulate_quietly(scenario, progress)
    _ = run.summary, run.cautions, run.response.rock_displacement, run.response.ground_displacement
    _ = [own.off_course for own in run.robots if len(run.robots) > 1]
    return run


def _without_view(scenario: Scenario) -> Scenario:
    return scenario.model_copy(update={"view": {}})


def _possible(view: View, run: Trajectory) -> View:
    modes = len(run.structure.natural_periods)
    return view if view.mode_shape <= modes else view.model_copy(update={"mode_shape": modes})
