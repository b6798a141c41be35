"""The export dialog's preview. A child process draws it, since a second renderer would freeze the window's."""

import pickle
import subprocess
import tempfile
import threading
from contextlib import suppress

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from physics.children import start_module
from physics.run.trajectory import Trajectory
from viz.jobs import Job
from viz.window.model.worker import Worker
from viz.window.widgets import STRETCH, column, label

_PAUSE = 250  # ms without a change before it is drawn


class _Artist:
    """The child. It is asked from other threads, one at a time."""

    def __init__(self, runs: tuple[Trajectory, Trajectory | None]) -> None:
        self._unsent: list[object] = [runs]
        self._turn, self._scratch = threading.Lock(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # It is killed where it stands, so its files go in a folder of ours.
        self._child: subprocess.Popen[bytes] = start_module("viz.previews", env={"TMPDIR": self._scratch.name})

    def draw(self, job: Job, room: tuple[int, int]) -> tuple[bytes, str]:
        assert self._child.stdin and self._child.stdout
        with self._turn:
            messages, self._unsent = [*self._unsent, (job, room)], []
            for message in messages:
                self._child.stdin.write(pickle.dumps(message))
            self._child.stdin.flush()
            png, remarks = pickle.load(self._child.stdout)
        return png, remarks

    def dismiss(self) -> None:
        self._child.kill()
        with self._turn, self._scratch, suppress(BrokenPipeError), self._child:
            pass


class Preview(QWidget):
    def __init__(self, runs: tuple[Trajectory, Trajectory | None], size: QSize) -> None:
        super().__init__()
        self._runs, self._worker = runs, Worker(self)
        self._artist: _Artist | None = None
        self._wanted: Job | None = None
        self._words = ""
        self.picture, self.caption = label(role="preview"), label(role="muted", wraps=True)
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setAccessibleName("Preview")
        self.picture.setFixedSize(size)
        self.setFixedWidth(size.width())
        self.setMinimumHeight(size.height() + 3 * self.fontMetrics().height())
        self.setLayout(column(self.picture, self.caption, STRETCH))
        self._soon = QTimer(self, singleShot=True, interval=_PAUSE)
        self._soon.timeout.connect(self._ask)

    def show_job(self, job: Job, words: str) -> None:
        """The last picture stays, greyed, until this one is ready."""
        self._words = words
        if job != self._wanted:
            self._wanted = job
            self._worker.abandon()
            self.picture.setEnabled(False)
            self.picture.show()
            self._say("Drawing the preview…")
            self._soon.start()
        elif self.picture.isEnabled():
            self.caption.setText(f"{words} {self._remarks}".strip())

    def show_words(self, words: str, role: str = "muted") -> None:
        """In place of a picture."""
        self._wanted = None
        self._soon.stop()
        self._worker.abandon()
        self.picture.clear()
        self.picture.hide()
        self._say(words, role)

    def _say(self, words: str, role: str = "muted") -> None:
        self.caption.setText(words)
        self.caption.setProperty("role", role)
        self.style().polish(self.caption)

    def stop(self) -> None:
        self.show_words("")
        artist, self._artist = self._artist, None
        if artist:
            artist.dismiss()

    def _ask(self) -> None:
        artist = self._artist = self._artist or _Artist(self._runs)
        job, room = self._wanted, self.picture.contentsRect().size() * self.devicePixelRatioF()
        assert job
        self._worker.submit(lambda: artist.draw(job, (room.width(), room.height())), self._show, self._fail)

    def _show(self, answer: tuple[bytes, str]) -> None:
        (png, self._remarks), picture = answer, QPixmap()
        if not picture.loadFromData(png):
            return self.show_words(self._remarks, "problem")
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.picture.setPixmap(picture)
        self.picture.setEnabled(True)
        return self.caption.setText(f"{self._words} {self._remarks}".strip())

    def _fail(self, _error: Exception) -> None:
        self.stop()
        self.caption.setText("The preview stopped, perhaps for lack of memory; try a smaller size.")
