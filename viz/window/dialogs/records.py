"""Questions about a record: what its file leaves open, and its other components."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from physics.errors import InputError, listing, sentence_for
from physics.ground.records.reading import is_impossible, read_quietly
from physics.ground.records.record import NO_CHANNEL, MissingDetail, Record
from physics.ground.records.sheets import CURE, SheetProblem
from physics.ground.records.siblings import with_siblings
from physics.ground.records.units import UNITS
from scenes.charts.grid import ChartGrid
from scenes.charts.records import record_charts
from scenes.theme import Theme
from viz.window.model.edits import typed_number
from viz.window.model.worker import Worker
from viz.window.widgets import Choice, column, image_of, label

_Button = QDialogButtonBox.StandardButton
_UNCLEAR = {
    "sheet": "which sheet to read",
    "units": "its unit of acceleration",
    "dt": "its time step",
    "channels": "which channel shakes which axis",
}
_WAITING = "The record appears here once you have answered."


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


class Unsettled(Exception):
    """A record that is not to be opened before the user has been asked about these `ground.*` keys."""

    def __init__(self, needs: tuple[str, ...]) -> None:
        self.needs = needs


def examine(path: Path) -> dict[str, Path]:
    """The files of its components, as `with_siblings` gives them, unless there is something to ask first."""
    try:
        needs = _open_questions(read_quietly(path))
    except MissingDetail as missing:
        needs = missing.needs
    except SheetProblem:
        needs = ("sheet",)
    if needs:
        raise Unsettled(needs)
    return with_siblings(path)


def _open_questions(record: Record) -> tuple[str, ...]:
    doubts = {
        "sheet": len(record.sheets) > 1,
        "units": is_impossible(record),
        "channels": record.unheaded or record.guess(),
    }
    return tuple(key for key, doubt in doubts.items() if doubt)


class DetailsDialog(QDialog):
    """A unit or a step is not filled in beforehand, since a default would be a guess. One answer may raise another."""

    def __init__(self, path: Path, needs: tuple[str, ...], theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._path, self._worker = path, Worker(self)
        self._needs: set[str] = set()
        self._record: Record | None = None
        self._offered: dict[str, str] = {}
        self.setWindowTitle("About this record")
        self.sheet = Choice("Sheet", {})
        self.units = Choice("Unit", {name: name.replace("^2", "²").replace("um", "µm") for name in UNITS})
        self.units.setItemText(self.units.findData("cm/s^2"), "cm/s² (gal)")
        self.units.setPlaceholderText("Choose…")
        self.units.setCurrentIndex(-1)
        self.step = QLineEdit(placeholderText="Seconds between samples")
        self.step.setAccessibleName("Time step")
        self.axes = [Choice(f"Channel for {axis}", {}) for axis in "xyz"]
        self.preview, self.message, buttons = _Preview(theme), label(wraps=True), _buttons(self)
        self.open_button, self._question = buttons.button(_Button.Open), label(role="strong", wraps=True)
        self._rows: dict[str, dict[str, QWidget]] = {
            "sheet": {"Sheet": self.sheet},
            "units": {"Unit of acceleration": self.units},
            "dt": {"Time step (s)": self.step},
            "channels": dict(zip(("Along x", "Along y", "Vertical"), self.axes, strict=True)),
        }
        self._form = QFormLayout()
        for rows in self._rows.values():
            for name, field in rows.items():
                self._form.addRow(name, field)
        self.setLayout(column(self._question, self._form, self.preview, self.message, buttons, margin=12, gap=9))
        self.sheet.activated.connect(self._try)
        self.units.currentIndexChanged.connect(self._try)
        self.step.textChanged.connect(self._try)
        for choice in self.axes:
            choice.activated.connect(self._show_the_choice)
        self._ask(needs)
        self._try()

    def changes(self) -> dict[str, object]:
        given = self._given() | {"channels": self._choices() if "channels" in self._needs else None}
        return {"ground.file": str(self._path)} | {f"ground.{key}": own for key, own in given.items() if own}

    def _given(self) -> dict[str, Any]:
        step = typed_number(self.step.text(), "s") or None
        return {"sheet": self.sheet.currentData(), "units": self.units.currentData(), "dt": step}

    def _choices(self) -> list[str]:
        return [choice.currentData() or NO_CHANNEL for choice in self.axes]

    def _ask(self, needs: tuple[str, ...]) -> None:
        self._needs.update(needs)
        for need, rows in self._rows.items():
            for field in rows.values():
                self._form.setRowVisible(field, need in self._needs)
        unclear = listing((words for need, words in _UNCLEAR.items() if need in self._needs), "and")
        self._question.setText(f"{self._path.name} leaves open {unclear}.")

    def _try(self) -> None:
        self._worker.abandon()
        self._record = None
        self._show(None, _WAITING)
        given = self._given()
        self._worker.submit(lambda: _read(self._path, given), self._take, self._refuse)

    def _take(self, record: Record) -> None:
        self._record = record
        self._needs.discard("channels")  # another sheet may need no choice
        self._ask(_open_questions(record) or ("channels",) * (not self._needs))
        self._offer_sheets(record.sheets)
        options = {str(number): own.name for number, own in zip(record.numbers, record.channels, strict=True)}
        if options != self._offered:
            self._offered = options
            usual = [] if record.unheaded else record.choices_for(record.components())
            for choice, number in zip(self.axes, [*usual, *[NO_CHANNEL] * 3], strict=False):
                choice.offer({NO_CHANNEL: "None"} | {key: f"{key}: {name}" for key, name in options.items()})
                choice.select(str(number))
        self._show_the_choice()

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, SheetProblem):
            self._offer_sheets(error.sheets)
        if isinstance(error, MissingDetail):
            self._ask(error.needs)
        self._show(None, _WAITING if isinstance(error, MissingDetail) else sentence_for(error))

    def _offer_sheets(self, sheets: tuple[str, ...]) -> None:
        if len(sheets) > 1 and not self.sheet.count():
            self.sheet.offer({name: name for name in sheets})

    def _show_the_choice(self) -> None:
        if (record := self._record) is None:
            return
        channels = record.components(self._choices())
        shown = [replace(own, name=f"{own.name}, as {axis}") for axis, own in zip("xyz", channels, strict=True) if own]
        if not shown:
            self._show(None, "Choose a channel for at least one axis.")
            return
        cautions = [caution for caution in (*record.cautions, *record.doubts(channels)) if CURE not in caution]
        self._show(replace(record, channels=tuple(shown)), " ".join(cautions) or "Check its peak and its length.")

    def _show(self, record: Record | None, message: str) -> None:
        self.preview.record = record
        self.preview.update()
        self.message.setText(message)
        self.open_button.setEnabled(record is not None)


def _read(path: Path, given: dict[str, Any]) -> Record:
    try:
        dt = None if given["dt"] is None else float(given["dt"])
    except ValueError:
        raise InputError(f"The step {given['dt']} is not a number; type one such as 0.01.") from None
    return read_quietly(path, units=given["units"], dt=dt, sheet=given["sheet"])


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
