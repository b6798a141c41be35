"""From a scenario to an open window, and out again."""

import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from physics.files import PathLike
from physics.precompiling import compiling_the_rest
from physics.progress import Progress, unwatched
from physics.run.growing import growing
from physics.run.simulation import Controller, drive_under
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario
from physics.storage import load
from scenes.view import view_of
from scenes.viewing import viewed
from viz.machine import trying_the_display
from viz.movie.film import one_of
from viz.window.first_run import first_run
from viz.window.memory import hand_back_freed_memory

if TYPE_CHECKING:
    from viz.window.main_window import MainWindow


def run_window(
    source: Scenario | PathLike,
    scenario: Scenario | None = None,
    *,
    view: str | None = None,
    progress: Progress = unwatched,
    ends_process: bool = False,
    controller: Controller | None = None,
) -> None:
    """`scenario` is `source`, already loaded and changed."""
    scenario = load(scenario or source, {"view.mode": one_of("view", view, ("2d", "3d"))} if view else None)
    view_of(scenario)
    with trying_the_display():
        run = growing(drive_under(controller, scenario)) if controller else first_run(scenario, progress)
        viewed(run, view_of(scenario))
        os.environ.setdefault("QT_API", "pyside6")
        from PySide6.QtCore import QEventLoop
        from PySide6.QtWidgets import QApplication

        import viz.window.main_window  # noqa: F401 - the slow imports overlap with the trial

    application = QApplication.instance() or QApplication(["quakerescue"])
    named = not isinstance(source, Scenario) and Path(source).suffix.lower() == ".toml"
    window = open_window(run, Path(str(source)).expanduser().resolve() if named else None)
    loop = QEventLoop(application)
    window.closed.connect(loop.quit)
    with _closed_by_interrupt(window) as interrupts, compiling_the_rest():
        loop.exec()
    if ends_process:
        # An abandoned run may still be computing, and Qt and VTK do not always take each other down cleanly.
        sys.stdout.flush()
        os._exit(130 if interrupts else 0)
    window.deleteLater()
    if interrupts:
        raise KeyboardInterrupt


def open_window(run: Trajectory, path: Path | None = None) -> "MainWindow":
    """Shown and playing. It needs a `QApplication`."""
    from PySide6.QtCore import QSettings, Qt
    from PySide6.QtWidgets import QApplication

    from scenes.theme import THEMES
    from viz.window.main_window import MainWindow
    from viz.window.model.session import Session

    QApplication.setStyle("Fusion")
    settings = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "quakerescue", "window")
    session = Session(run, path)
    if "theme" not in run.scenario.view and settings.value("theme") in tuple(THEMES):
        session.look({"theme": settings.value("theme")})
    window = MainWindow(session, settings)
    if path:
        window.documents.remember(path)
    if run.cautions:
        session.notice.emit(" ".join(run.cautions))
    session.opened.connect(hand_back_freed_memory)
    window.viewport.painted.connect(window.playback.play, Qt.ConnectionType.SingleShotConnection)
    window.show()
    return window


@contextmanager
def _closed_by_interrupt(window: "MainWindow") -> Iterator[list[int]]:
    """Qt's loop runs no Python while it is idle, so a signal has to wake it through a socket."""
    from PySide6.QtCore import QSocketNotifier, QTimer

    interrupts: list[int] = []

    def close(number: int, _frame: object) -> None:
        interrupts.append(number)
        QTimer.singleShot(0, window.shut_down)

    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        earlier_socket = signal.set_wakeup_fd(writer.fileno())
        earlier = {number: signal.signal(number, close) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield interrupts
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(earlier_socket)
            for number, handler in earlier.items():
                signal.signal(number, handler)
