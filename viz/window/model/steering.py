"""W, A, S and D. On a rescue, the first of them begins a drive by hand."""

from time import monotonic

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from scenes.subjects.table import subject_of
from viz.window.model.playback import Playback
from viz.window.model.session import Session

_KEYS = {Qt.Key.Key_W: "w", Qt.Key.Key_A: "a", Qt.Key.Key_S: "s", Qt.Key.Key_D: "d"}
_LONGEST_STRIDE = 0.2  # s stepped for one picture, so that a slow machine slows the drive and does not freeze
_GRAPHS_EVERY = 1.0  # s


class Steering(QObject):
    def __init__(self, session: Session, playback: Playback, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._playback, self._window = session, playback, window
        self._held: set[str] = set()
        self._tapped: set[str] = set()  # a key that comes up again between two pictures still counts
        self._graphed_at, self._listening = 0.0, False
        session.drive_began.connect(self._begin)
        session.edited.connect(self._listen)
        playback.reach = self._reach
        self._listen()

    def _listen(self) -> None:
        """A filter sees every event of the program, so it is there only for a rescue."""
        wanted, application = subject_of(self._session.scenario).drivable, QApplication.instance()
        if application and wanted != self._listening:
            self._listening = wanted
            application.installEventFilter(self) if wanted else application.removeEventFilter(self)

    def eventFilter(self, _target: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowDeactivate:
            self._held.clear()
        if not isinstance(event, QKeyEvent) or event.key() not in _KEYS or not self._window.isActiveWindow():
            return False
        key, session = _KEYS[Qt.Key(event.key())], self._session
        if event.type() == QEvent.Type.KeyRelease and not event.isAutoRepeat():
            self._held.discard(key)
        plain = not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        if event.type() != QEvent.Type.KeyPress or not plain or isinstance(QApplication.focusWidget(), QLineEdit):
            return False
        if not event.isAutoRepeat():
            self._held.add(key)
            self._tapped.add(key)
            if not (session.live or session.busy):
                session.begin_drive()
        return True

    def _begin(self) -> None:
        self._tapped.clear()
        if self._session.view.camera != "eye":
            self._session.look({"camera": "follow"})
        self._playback.seek(0)
        self._playback.play()

    def _reach(self, time: float) -> float:
        """Steps a live drive up to `time`, or as near as one picture allows."""
        live = self._session.live
        if live is None or time <= live.simulation.time:
            return time
        live.hold("".join(self._held | self._tapped))
        self._tapped.clear()
        self._session.drive_on(min(time, live.simulation.time + _LONGEST_STRIDE))
        if monotonic() - self._graphed_at > _GRAPHS_EVERY:
            self._graphed_at = monotonic()
            self._session.run_grew.emit()
        return min(time, live.simulation.time)
