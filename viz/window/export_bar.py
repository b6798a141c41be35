"""An export in progress: its child process, the time left, and Cancel."""

import json
import subprocess
import threading
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from time import monotonic
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from physics.children import start_module
from viz.jobs import Job
from viz.window.widgets import Line, button, row

_TIDYING_UP = 10  # s that closing the window gives the child


class ExportBar(QWidget):
    problem = Signal(str)
    notice = Signal(str)
    _reported = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._child: subprocess.Popen[str] | None = None
        self.caption, self.bar = Line(), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Export progress")
        self.cancel_button = button("Cancel", self.cancel, name="Cancel the export")
        layout = row(self.caption, self.bar, self.cancel_button, margin=5)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self._reported.connect(self._hear)
        self.hide()

    @property
    def running(self) -> bool:
        return self._child is not None

    def start(self, job: Job) -> None:
        self._name, self._cancelled = Path(job.path).name, False
        self._in_frames = job.kind != "page"
        self._heard: dict[str, Any] = {}
        self._warnings: list[str] = []
        self._first_frame: float | None = None
        self._child = child = start_module("viz.jobs", text=True)
        print(json.dumps(asdict(job)), file=child.stdin, flush=True)
        threading.Thread(target=self._listen, args=(child,), daemon=True).start()
        self.bar.setRange(0, 100)  # a bar that moves by itself would have the whole window composed again and again
        self.bar.setValue(0)
        self.caption.say(f"Preparing {self._name}…")
        self.show()

    def cancel(self) -> None:
        if self._child and self._child.stdin:
            self._cancelled = True
            self._child.stdin.close()
            self.caption.say("Cancelling…")

    def cancel_and_wait(self) -> None:
        self.cancel()
        with suppress(subprocess.TimeoutExpired):
            if self._child:
                self._child.wait(_TIDYING_UP)

    def _listen(self, child: subprocess.Popen[str]) -> None:
        assert child.stdout and child.stdin
        with suppress(RuntimeError), child.stdout:  # the window may be gone
            for line in child.stdout:
                if line.startswith("{"):
                    self._reported.emit(json.loads(line))
            child.wait()
            child.stdin.close()
            self._reported.emit(None)

    def _hear(self, report: dict[str, Any] | None) -> None:
        if report is None:
            return self._finish()
        self._heard |= report
        if "warning" in report:
            self._warnings.append(report["warning"])
        if report.get("simulated") and not self._cancelled:
            self._simulate(report["simulated"])
        if report.get("done") and not self._cancelled:
            self._advance(report["done"], report["total"])
        return None

    def _simulate(self, share: float) -> None:
        self.bar.setValue(round(100 * share))
        self.caption.say(f"{'Simulating for' if share < 1 else 'Preparing'} {self._name}…")

    def _advance(self, done: int, total: int) -> None:
        self._first_frame = self._first_frame or monotonic()
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        minutes, seconds = divmod(round((monotonic() - self._first_frame) * (total - done) / max(done - 1, 1)), 60)
        step = f"{'frame' if self._in_frames else 'step'} {done} of {total}"
        self.caption.say(f"{minutes}:{seconds:02d} left · " * (done > 3) + f"{step} · {self._name}")

    def _finish(self) -> None:
        self._child = None
        self.hide()
        if "written" in self._heard:
            self.notice.emit(" ".join([f"Wrote {self._name}.", *self._warnings]))
        elif self._cancelled:
            self.notice.emit("The export was cancelled; no file was changed.")
        else:
            stopped = "The export stopped before it was done, perhaps for lack of memory; try a smaller size."
            self.problem.emit(self._heard.get("problem", stopped))
