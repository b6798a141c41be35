"""What to export. Whatever can be refused is refused here, with the dialog still open."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from physics.errors import InputError
from physics.files import as_path, output_path
from physics.scenario import changed
from scenes.view import with_view
from viz.jobs import Job
from viz.movie.film import PARTS, QUALITIES, plan_film
from viz.movie.frames import earlier_frames, film_path
from viz.window.model.edits import typed_number
from viz.window.model.session import Session
from viz.window.view_bar import CAMERA_NAMES
from viz.window.widgets import Choice, ask, button, column, holding, label, row


@dataclass(frozen=True)
class _Format:
    text: str
    kind: str
    extension: str
    rows: tuple[str, ...]


_FRAME = ("Title", "View", "Camera", "Size", "Show", "Compare")
_FILM = (*_FRAME, "Frames a second", "Start (s)", "End (s)", "Speed", "Quality")
FORMATS = {
    "mp4": _Format("Movie, MP4", "movie", ".mp4", _FILM),
    "gif": _Format("Movie, GIF", "movie", ".gif", _FILM),
    "webm": _Format("Movie, WebM", "movie", ".webm", _FILM),
    "frames": _Format("Numbered PNG frames", "movie", ".png", _FILM),
    "glb": _Format("Animated 3D model, glTF", "movie", ".glb", ("Frames a second", "Start (s)", "End (s)", "Speed")),
    "picture": _Format("Picture of this moment, PNG", "picture", ".png", (*_FRAME, "Background")),
    "graphs": _Format("Graphs, PNG", "graphs", ".png", ("Title", "Compare")),
    "svg": _Format("Graphs, SVG", "graphs", ".svg", ("Title", "Compare")),
    "pdf": _Format("Graphs, PDF", "graphs", ".pdf", ("Title", "Compare")),
    "csv": _Format("Time histories, CSV", "table", ".csv", ()),
}
_VIEWS = {"2d": "Side view", "3d": "3D", "both": "Both, side by side", "switch": "Side view, swinging into 3D"}
_SIZES = ("640x360", "1280x720", "1920x1080", "3840x2160", "1080x1080", "1080x1920")
_NUMBERS = {"Frames a second": "fps", "Start (s)": "start", "End (s)": "end", "Speed": "speed"}


class ExportDialog(QDialog):
    job: Job

    def __init__(self, session: Session, time: float, folder: Path, chosen: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._run, self._pinned, self._view, self._time = session.run, session.pinned, session.view, time
        self._folder, self._opened = folder, (session.origin.scenario, session.origin.path, session.scenario)
        self.setWindowTitle("Export")
        self.format = Choice("Format", {name: kind.text for name, kind in FORMATS.items()})
        stem = re.sub(r"\W+", "-", self._run.title.lower()).strip("-")[:60] or "quake"
        self.file, self.title = QLineEdit(str(folder / f"{stem}.mp4")), QLineEdit(self._run.title)
        self.view, self.camera = Choice("View", _VIEWS), Choice("Camera", {"": "As in the window"} | CAMERA_NAMES)
        self.picture_size = QComboBox(editable=True)
        self.picture_size.addItems(_SIZES)
        self.picture_size.setCurrentText("1280x720")
        defaults = ("30", "0", f"{self._run.duration:.10g}", f"{session.view.speed:g}")
        self.numbers = {name: QLineEdit(text) for name, text in zip(_NUMBERS, defaults, strict=True)}
        self.quality = Choice("Quality", {name: name.capitalize() for name in QUALITIES})
        self.parts = {name: QCheckBox(name.capitalize()) for name in PARTS}
        self.versus, self.transparent = QCheckBox("With the pinned run"), QCheckBox("Transparent")
        self.problem = label(role="problem", wraps=True)
        self._lay_out()
        self.view.select(session.view.mode)
        self.quality.select("normal")
        self.versus.setChecked(self._pinned is not None)
        self.format.select(chosen)
        self.format.currentIndexChanged.connect(self._fit_the_format)
        self.file.textEdited.connect(self._follow_the_extension)
        self._fit_the_format()

    def _lay_out(self) -> None:
        parts = QGridLayout()
        parts.setContentsMargins(0, 0, 0, 0)
        for index, box in enumerate(self.parts.values()):
            box.setChecked(True)
            parts.addWidget(box, *divmod(index, 3))
        browse = button("Browse…", self._browse)
        browse.setAutoDefault(False)
        self.file.setAccessibleName("File")
        self._rows: dict[str, QWidget] = {
            "Title": self.title,
            "View": self.view,
            "Camera": self.camera,
            "Size": self.picture_size,
            **self.numbers,
            "Quality": self.quality,
            "Show": holding(parts),
            "Compare": self.versus,
            "Background": self.transparent,
        }
        self._form = QFormLayout()
        for name, widget in ({"Format": self.format, "File": holding(row(self.file, browse))} | self._rows).items():
            widget.setAccessibleName(name)
            self._form.addRow(name, widget)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.export_button = buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._export)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self._form, self.problem, None, buttons, margin=12))
        self.export_button.setDefault(True)
        self.setMinimumWidth(42 * self.fontInfo().pixelSize())

    @property
    def _format(self) -> _Format:
        return FORMATS[self.format.currentData()]

    def _fit_the_format(self) -> None:
        for name, widget in self._rows.items():
            self._form.setRowVisible(widget, name in self._format.rows and (name != "Compare" or bool(self._pinned)))
        if not self.file.text().lower().endswith(self._format.extension):
            self.file.setText(re.sub(r"\.\w*$", "", self.file.text()) + self._format.extension)
        self.adjustSize()

    def _follow_the_extension(self) -> None:
        extension = Path(self.file.text().strip()).suffix.lower()
        matching = [name for name, kind in FORMATS.items() if kind.extension == extension]
        if matching and self.format.currentData() not in matching:
            self.format.select(next((name for name in matching if name != "frames"), None))

    def _browse(self) -> None:
        pattern = f"{self._format.text} (*{self._format.extension})"
        options = QFileDialog.Option.DontConfirmOverwrite  # it is asked once, on export
        if name := QFileDialog.getSaveFileName(self, "Export to", self.file.text(), pattern, options=options)[0]:
            self.file.setText(name)
            self._follow_the_extension()

    def _export(self) -> None:
        try:
            self.job = self._job()
        except InputError as error:
            self.problem.setText(str(error))
            return
        path, answers = Path(self.job.path), QMessageBox.StandardButton
        if self.job.kind == "movie":
            path = min(earlier_frames(path), default=path)
        if not path.exists() or ask(self, f"{path.name} exists. Replace it?", answers.Yes | answers.No) == answers.Yes:
            self.accept()

    def _job(self) -> Job:
        chosen, name = self._format, self.file.text().strip()
        path = self._folder / as_path(name if Path(name).suffix else name + chosen.extension, "The file")
        other = self._pinned if self.versus.isChecked() and "Compare" in chosen.rows else None
        film = self._film() if chosen.kind in ("movie", "picture") else {}
        plan_film(self._run, versus=other, **film)
        scenario = with_view(changed(self._run.scenario, {"title": self.title.text()}), self._view)
        inputs = [scenario, self._pinned and self._pinned.scenario, *self._opened]
        target = output_path(path, (chosen.extension,), inputs=inputs)
        return Job(
            chosen.kind,
            str(film_path(target, inputs) if chosen.kind == "movie" else target),
            scenario.model_dump(),
            other.scenario.model_dump() if other else None,
            film,
            self._time,
            self.transparent.isChecked(),
        )

    def _film(self) -> dict[str, Any]:
        rows = self._format.rows
        film: dict[str, Any] = {key: self._number(name) for name, key in _NUMBERS.items() if name in rows}
        if "View" not in rows:
            return film
        return film | {
            "view": self.view.currentData(),
            "camera": self.camera.currentData() or None,
            "size": self.picture_size.currentText(),
            "quality": self.quality.currentData() if "Quality" in rows else "high",
            "without": [name for name, box in self.parts.items() if not box.isChecked()],
        }

    def _number(self, name: str) -> float:
        try:
            return float(typed_number(self.numbers[name].text()))
        except ValueError:
            raise InputError(f"{name} is not a number; type one such as 2.5.") from None
