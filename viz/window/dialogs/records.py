"""Questions about a record: the unit or step that its file does not state, and its other components."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from physics.errors import InputError, sentence_for
from physics.ground.records.reading import read_quietly
from physics.ground.records.record import Record
from physics.ground.records.units import UNITS
from scenes.charts.grid import ChartGrid
from scenes.charts.records import record_charts
from scenes.theme import Theme
from viz.window.model.edits import typed_number
from viz.window.model.worker import Worker
from viz.window.widgets import Choice, column, image_of, label

_Button = QDialogButtonBox.StandardButton


def _buttons(dialog: QDialog) -> QDialogButtonBox:
    buttons = QDialogButtonBox(_Button.Open | _Button.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


class _Preview(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.record: Record | None = None
        self.setAccessibleName("Preview of the record")

    def minimumSizeHint(self) -> QSize:
        return QSize(50, 17) * self.fontInfo().pixelSize()

    def paintEvent(self, _event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.paper))
            if self.record:
                size = (round(self.width() * ratio), round(self.height() * ratio))
                charts = record_charts(self.record, integrals=False)[:3]
                chart_grid = ChartGrid(charts, self._theme, size, round(self.fontInfo().pixelSize() * ratio))
                painter.drawImage(0, 0, image_of(chart_grid.image(None), ratio))


class DetailsDialog(QDialog):
    """Nothing is filled in beforehand, since a default would be a guess."""

    def __init__(self, path: Path, needs: tuple[str, ...], theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._path, self._needs, self._worker = path, needs, Worker(self)
        self.setWindowTitle("About this record")
        self.units = Choice("Unit", {name: name.replace("^2", "²").replace("um", "µm") for name in UNITS})
        self.units.setItemText(self.units.findData("cm/s^2"), "cm/s² (gal)")
        self.units.setPlaceholderText("Choose…")
        self.units.setCurrentIndex(-1)
        self.step = QLineEdit(placeholderText="Seconds between samples")
        self.step.setAccessibleName("Time step")
        self.preview, self.message, buttons = _Preview(theme), label(wraps=True), _buttons(self)
        self.open_button = buttons.button(_Button.Open)
        form = QFormLayout()
        fields = {"units": ("Unit of acceleration", self.units), "dt": ("Time step (s)", self.step)}
        for need in needs:
            form.addRow(*fields[need])
        lacks = " or its ".join(fields[need][0].lower().removesuffix(" (s)") for need in needs)
        question = label(f"{path.name} does not state its {lacks}.", "strong", wraps=True)
        self.setLayout(column(question, form, self.preview, self.message, buttons, margin=12, gap=9))
        self.units.currentIndexChanged.connect(self._try)
        self.step.textChanged.connect(self._try)
        self._try()

    def changes(self) -> dict[str, object]:
        given = {"units": self.units.currentData(), "dt": typed_number(self.step.text(), "s")}
        return {"ground.file": str(self._path)} | {f"ground.{need}": given[need] for need in self._needs}

    def _try(self) -> None:
        self._worker.abandon()
        self._show(None, "The record appears here once you have answered.")
        given = self.changes()
        if all(given.values()):
            self._worker.submit(
                lambda: _read(self._path, given),
                lambda record: self._show(record, " ".join(record.cautions) or "Check its peak and its length."),
                lambda error: self._show(None, sentence_for(error)),
            )

    def _show(self, record: Record | None, message: str) -> None:
        self.preview.record = record
        self.preview.update()
        self.message.setText(message)
        self.open_button.setEnabled(record is not None)


def _read(path: Path, given: dict[str, object]) -> Record:
    units, step = given.get("ground.units"), given.get("ground.dt")
    try:
        dt = None if step is None else float(str(step))
    except ValueError:
        raise InputError(f"The step {step} is not a number; type one such as 0.01.") from None
    return read_quietly(path, units=None if units is None else str(units), dt=dt)


class SiblingsDialog(QDialog):
    def __init__(self, path: Path, files: dict[str, Path], parent: QWidget) -> None:
        super().__init__(parent)
        self._path, self._files = path, files
        self.setWindowTitle("Other components")
        axes = {"ground.file": "x", "ground.file_y": "y", "ground.file_z": "Vertical"}
        names = "\n".join(f"{axes[key]}: {file.name}" for key, file in files.items())
        self.together = QCheckBox("Shake with all of these together")
        self.together.setChecked(True)
        found = label(f"Other components of this record lie beside {path.name}.", "strong", wraps=True)
        self.setLayout(column(found, label(names), self.together, _buttons(self), margin=12, gap=9))

    def changes(self) -> dict[str, object]:
        files = self._files if self.together.isChecked() else {"ground.file": self._path}
        return {key: str(file) for key, file in files.items()}
