"""What to export. Whatever can be refused is refused here, with the dialog still open."""

import re
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, QSize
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
from scenes.view import CAMERA_NAMES, with_view
from viz.jobs import Job, film_of
from viz.movie.film import PARTS, QUALITIES, Film
from viz.movie.finish import finish_for
from viz.movie.frames import earlier_frames, film_path
from viz.window.dialogs.preview import Preview
from viz.window.model.comparison import names_of
from viz.window.model.completion import is_provisional
from viz.window.model.edits import typed_number
from viz.window.model.session import Session
from viz.window.widgets import Choice, ask, button, column, holding, label, row


@dataclass(frozen=True)
class _Format:
    text: str
    kind: str
    extension: str
    rows: tuple[str, ...]


_FRAME = ("Title", "View", "Camera", "Size", "Show", "Pinned run")
_FILM = (*_FRAME, "Frames a second", "Start (s)", "End (s)", "Speed", "Quality")
_VIDEO = (*_FILM, "Fit in", "Sound")
FORMATS = {
    "mp4": _Format("Movie, MP4", "movie", ".mp4", _VIDEO),
    "gif": _Format("Movie, GIF", "movie", ".gif", (*_FILM, "Fit in")),
    "webm": _Format("Movie, WebM", "movie", ".webm", _VIDEO),
    "frames": _Format("Numbered PNG frames", "movie", ".png", _FILM),
    "glb": _Format("Animated 3D model, glTF", "movie", ".glb", ("Frames a second", "Start (s)", "End (s)", "Speed")),
    "picture": _Format("Picture of this moment, PNG", "picture", ".png", (*_FRAME, "Background")),
    "graphs": _Format("Graphs, PNG", "graphs", ".png", ("Title", "Pinned run")),
    "svg": _Format("Graphs, SVG", "graphs", ".svg", ("Title", "Pinned run")),
    "pdf": _Format("Graphs, PDF", "graphs", ".pdf", ("Title", "Pinned run")),
    "html": _Format("Web page, HTML", "page", ".html", ("Title", "Start (s)", "End (s)", "Pinned run")),
    "csv": _Format("Time histories, CSV", "table", ".csv", ()),
}
_VIEWS = {"2d": "Side view", "3d": "3D", "both": "Both, side by side", "switch": "Side view, swinging into 3D"}
_COMPARISONS = {"beside": "Side by side", "ghost": "As a ghost", "": "Left out"}
_USUAL = {"movie": "mp4", "figure": "pdf"}  # until another format of that kind has been used
_PREVIEW = (40, 27)  # in text sizes
_SIZES = ("640x360", "1280x720", "1920x1080", "3840x2160", "1080x1080", "1080x1920")
_UNSEEN = {
    "movie": "A model has no frame to show: its viewer chooses the camera.",
    "page": "One file that plays this run in any browser, offline too. It opens on the view that the window has now.",
    "table": "A row for each instant, and a column for each quantity with its unit.",
}
_RATE = "Frames a second"
_NUMBERS = {_RATE: "fps", "Start (s)": "start", "End (s)": "end", "Speed": "speed"}


class ExportDialog(QDialog):
    job: Job

    def __init__(
        self, session: Session, time: float, folder: Path, chosen: str, settings: QSettings, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._run, self._pinned, self._view, self._time = session.run, session.pinned, session.view, time
        self._folder, self._opened = folder, (session.origin.scenario, session.origin.path, session.scenario)
        self._settings = settings
        title, self._pinned_title = names_of(self._run, self._pinned) if self._pinned else (self._run.title, "")
        self.setWindowTitle("Export")
        self.format = Choice("Format", {name: kind.text for name, kind in FORMATS.items()})
        stem = re.sub(r"\W+", "-", self._run.title.lower()).strip("-")[:60] or "quake"
        self.file = QLineEdit(str(folder / f"{stem}.mp4"))
        self.title = QLineEdit(title if session.peers else self._run.title)
        self.view, self.camera = Choice("View", _VIEWS), Choice("Camera", {"": "As in the window"} | CAMERA_NAMES)
        self.picture_size = QComboBox(editable=True)
        self.picture_size.addItems(_SIZES)
        defaults = ("30", "0", f"{self._run.end:.10g}", f"{session.view.speed:g}")
        self.numbers = {name: QLineEdit(text) for name, text in zip(_NUMBERS, defaults, strict=True)}
        self.quality = Choice("Quality", {name: name.capitalize() for name in QUALITIES})
        self.parts = {name: QCheckBox(name.capitalize()) for name in PARTS}
        self.versus, self.transparent = Choice("Pinned run", _COMPARISONS), QCheckBox("Transparent")
        self.most, self.sound = QLineEdit(placeholderText="Any size, or as 10MB"), QCheckBox("Rumble and knocks")
        self.problem = label(role="problem", wraps=True)
        self.preview = Preview((self._run, self._pinned), QSize(*_PREVIEW) * parent.fontInfo().pixelSize())
        self._lay_out()
        self.view.select(session.view.mode)
        self.quality.select("normal")
        self.versus.select("beside" if session.peers else "ghost")
        self._recall(chosen)
        self.format.currentIndexChanged.connect(self._fit_the_format)
        self.file.textEdited.connect(self._follow_the_extension)
        self._fit_the_format()
        self._follow_the_choices()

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
            "Fit in": self.most,
            "Sound": self.sound,
            "Show": holding(parts),
            "Pinned run": self.versus,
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
        self.setLayout(column(row(column(self._form, None), self.preview, gap=14), self.problem, buttons, margin=12))
        self.export_button.setDefault(True)
        self.file.setMinimumWidth(round(0.5 * self.preview.width()))

    @property
    def _format(self) -> _Format:
        return FORMATS[self.format.currentData()]

    def _recall(self, chosen: str) -> None:
        """What belongs to the file is remembered. The title, camera and times belong to the scene on show."""
        settings = self._settings
        if chosen in _USUAL:
            last = str(settings.value(f"export/{FORMATS[_USUAL[chosen]].kind}"))
            chosen = last if last in FORMATS else _USUAL[chosen]
        self.format.select(chosen)
        self.picture_size.setCurrentText(str(settings.value("export/size", "1280x720")))
        self.numbers[_RATE].setText(str(settings.value("export/fps", "30")))
        if (quality := settings.value("export/quality")) in QUALITIES:
            self.quality.select(quality)
        if (view := settings.value("export/view")) in ("both", "switch"):
            self.view.select(view)
        for name, box in self._boxes.items():
            box.setChecked(bool(settings.value(f"export/{name}", box.isChecked(), bool)))

    def _remember(self) -> None:
        rows = self._format.rows
        choices: dict[str, object] = {self._format.kind: self.format.currentData()}
        if "View" in rows:
            choices |= {"size": self.picture_size.currentText(), "view": self.view.currentData()}
            choices |= {name: box.isChecked() for name, box in self._boxes.items()}
        if _RATE in rows:
            choices |= {"fps": self.numbers[_RATE].text(), "quality": self.quality.currentData()}
        for name, value in choices.items():
            self._settings.setValue(f"export/{name}", value)

    @property
    def _boxes(self) -> dict[str, QCheckBox]:
        return {f"with-{name}": box for name, box in self.parts.items()} | {"transparent": self.transparent}

    def _follow_the_choices(self) -> None:
        changes = [choice.currentTextChanged for choice in self.findChildren(QComboBox)]
        changes += [entry.textChanged for entry in (self.title, *self.numbers.values())]
        for change in (*changes, *(box.toggled for box in self._boxes.values())):
            change.connect(lambda _value: self._preview())
        self.finished.connect(lambda: self.preview.stop())
        self._preview()

    def _preview(self) -> None:
        if self._format.kind in _UNSEEN and "View" not in self._format.rows:
            return self.preview.show_words(_UNSEEN[self._format.kind])
        other = self._pinned if self.versus.currentData() else None
        try:
            with warnings.catch_warnings(action="ignore"):  # the preview tells them
                job = self._job("")
                film = self._planned(job)
        except InputError as error:
            return self.preview.show_words(str(error), "problem")
        time, words = min(max(self._time, film.schedule.start), film.schedule.end), ""
        if job.kind == "movie":
            words = f"The frame at {time:.2f} s, one of {film.frames:,} in a film of {film.seconds:.3g} s."
        if any(is_provisional(run) for run in (self._run, other) if run):
            words += " The furniture is not worked out yet, but will be in the export."
        return self.preview.show_job(replace(job, time=time), words)

    def _fit_the_format(self) -> None:
        for name, widget in self._rows.items():
            self._form.setRowVisible(widget, name in self._format.rows and (name != "Pinned run" or bool(self._pinned)))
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
            self.job = self._job(self._target())
            self._planned(self.job)
            finish_for(Path(self.job.path), audio=None, **self.job.finish)
        except InputError as error:
            self.problem.setText(str(error))
            return
        path, answers = Path(self.job.path), QMessageBox.StandardButton
        if self.job.kind == "movie":
            path = min(earlier_frames(path), default=path)
        if not path.exists() or ask(self, f"{path.name} exists. Replace it?", answers.Yes | answers.No) == answers.Yes:
            self._remember()
            self.accept()

    def _planned(self, job: Job) -> Film:
        """As the window looks at it, since that is what may be refused."""
        run = replace(self._run, scenario=with_view(self._run.scenario, self._view))
        return film_of(job, run, self._pinned if job.other else None, patient=False)

    def _target(self) -> str:
        chosen, name = self._format, self.file.text().strip()
        path = self._folder / as_path(name if Path(name).suffix else name + chosen.extension, "The file")
        inputs = [self._run.scenario, self._pinned and self._pinned.scenario, *self._opened]
        target = output_path(path, (chosen.extension,), inputs=inputs)
        return str(film_path(target, inputs) if chosen.kind == "movie" else target)

    def _job(self, path: str) -> Job:
        chosen = self._format
        other = self._pinned if self.versus.currentData() and "Pinned run" in chosen.rows else None
        return Job(
            chosen.kind,
            path,
            with_view(changed(self._run.scenario, {"title": self.title.text()}), self._view).model_dump(),
            changed(other.scenario, {"title": self._pinned_title}).model_dump() if other else None,
            self._film() if chosen.kind in ("movie", "picture", "page") else {},
            self._time,
            self.transparent.isChecked() and "Background" in chosen.rows,
            self.versus.currentData() == "ghost",
            {
                "sound": self.sound.isChecked() and "Sound" in chosen.rows,
                "max_size": self.most.text().strip() or None if "Fit in" in chosen.rows else None,
            },
        )

    def _film(self) -> dict[str, Any]:
        rows = self._format.rows
        film: dict[str, Any] = {key: self._number(name) for name, key in _NUMBERS.items() if name in rows}
        if film.get("end") == float(f"{self._run.end:.10g}"):  # to the very end, of a fall that is yet to come too
            film["end"] = None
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
