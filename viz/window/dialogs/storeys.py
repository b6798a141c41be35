"""A table of the storeys, with the roof at the top. Each edit takes effect at once."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from physics.building.parameters import PER_STOREY, Building
from physics.building.structure import storey_heights, storey_masses, storey_stiffnesses
from physics.errors import InputError
from viz.window.model.edits import typed_number
from viz.window.model.session import Session
from viz.window.widgets import STRETCH, button, column, label, row

# Each column's heading, and the size of its unit.
_COLUMNS = {
    "masses": ("Mass (t)", 1e3),
    "stiffnesses": ("Stiffness (MN/m)", 1e6),
    "strengths": ("Strength ÷ weight", 1.0),
    "heights": ("Height (m)", 1.0),
}


def _columns_of(building: Building) -> dict[str, list[float]]:
    strengths = building.strengths or [building.strength] * building.storeys if building.yields else []
    values = (storey_masses(building), storey_stiffnesses(building)[0], strengths, storey_heights(building))
    return {name: [float(value or 0) for value in own] for name, own in zip(PER_STOREY, values, strict=True)}


class StoreyTable(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.setWindowTitle("Storeys")
        self.table = QTableWidget(0, len(_COLUMNS))
        self.table.setAccessibleName("Storeys")
        self.table.setHorizontalHeaderLabels([heading for heading, _ in _COLUMNS.values()])
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.itemChanged.connect(self._edit)
        self._periods, self.problem = label(role="strong"), label(role="problem", wraps=True)
        hint = "Type into a cell; every selected cell of its column takes the value. No strength means elastic."
        buttons = row(button("Make the storeys equal", self._make_equal), STRETCH, button("Close", self.accept))
        for index in (0, 2):
            buttons.itemAt(index).widget().setAutoDefault(False)  # type: ignore[union-attr]
        self.setLayout(
            column(label(hint, "muted", wraps=True), self.table, self._periods, self.problem, buttons, margin=12)
        )
        self.resize(50 * self.fontInfo().pixelSize(), 32 * self.fontInfo().pixelSize())
        session.edited.connect(self._refresh)
        session.problem.connect(self.problem.setText)
        self._refresh()

    def _refresh(self) -> None:
        run = self._session.run
        storeys, columns = run.scenario.building.storeys, _columns_of(run.scenario.building)
        self.table.blockSignals(True)
        self.table.setRowCount(storeys)
        self.table.setVerticalHeaderLabels([f"Storey {storey}" for storey in range(storeys, 0, -1)])
        for place, (name, (_, unit)) in enumerate(_COLUMNS.items()):
            for line in range(storeys):
                if not (cell := self.table.item(line, place)):
                    self.table.setItem(line, place, cell := QTableWidgetItem())
                    cell.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                cell.setText(f"{columns[name][-1 - line] / unit:.5g}" if columns[name] else "")
        self.table.blockSignals(False)
        self._periods.setText(
            f"Periods: {', '.join(f'{period:.3g} s' for period in run.structure.natural_periods[:4])}"
        )
        self.problem.clear()

    def _edit(self, cell: QTableWidgetItem) -> None:
        name, text = PER_STOREY[cell.column()], typed_number(cell.text())
        if name == "strengths" and not text:
            return self._session.change({"building.strengths": None, "building.strength": None})
        try:
            value, columns = float(text) * _COLUMNS[name][1], _columns_of(self._session.scenario.building)
        except (ValueError, InputError):
            self._refresh()
            return self.problem.setText(f'"{text}" is not a number; type one such as 3.5, with no unit or separator.')
        values = columns[name] or [value] * self.table.rowCount()
        for other in (cell, *self.table.selectedItems()):
            if other.column() == cell.column():
                values[-1 - other.row()] = value
        # A heavier floor stands on the same columns, so it is the period that changes.
        same_columns = {"building.stiffnesses": columns["stiffnesses"]} if name == "masses" else {}
        return self._session.change(same_columns | {f"building.{name}": values})

    def _make_equal(self) -> None:
        building = self._session.run.scenario.building
        equal = {f"building.{name}": None for name in PER_STOREY}
        strength = building.strengths[0] if building.strengths else building.strength
        period = float(f"{storey_stiffnesses(building)[1]:.4g}")
        self._session.change(equal | {"building.period": period, "building.strength": strength})
