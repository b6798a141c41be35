"""The help sheet."""

from collections.abc import Sequence
from html import escape
from importlib import metadata

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QTextBrowser, QWidget

from scenes.text.words import DISCLAIMER
from viz.window.widgets import STRETCH, button, column, label, row

_OTHER_KEYS = {
    "Tab": "To the next control",
    "↑ ↓": "Move a slider",
    "Enter": "Press a button, or tick a box",
    "W A S D": "Walk, with Q and E to turn; or on a rescue or a search, take over from this moment",
    "L": "Let the planner drive again",
    "C": "While driving: from behind, or through its camera",
    "No key, while driving": "Brake. On a search, the robot then listens for the phone",
    "Esc": "End a drive, a drag, the selection, a walk, a long run or presenting",
}
_POINTER = {
    "Point, click": "Name a thing; select it, and see its numbers",
    "Drag the scene": "Pan the side view, orbit the 3D view, or look round from inside",
    "Drag what is selected": "Move the robot or a piece, pull the roof aside, or shake the ground",
    "Wheel or ↑ ↓, while dragging": "Turn the piece; change its floor, or in the side view its depth",
    "Right-click": "Add furniture there; turn, anchor or remove a piece",
    "Shift-drag, right-drag": "Pan the 3D view",
    "Wheel": "Zoom to the pointer",
    "Double-click": "Fly to a thing; on nothing, reframe",
    "Click or drag a graph": "Set the time, the frequency, the period, the friction or the robot's floor",
    "Hover over a graph": "Read its values",
    "Click the map": "Play that run; in 3D, a drag turns the surface",
    "Drop a file": "Open a record, a scenario, a plan, a lesson or a story",
}


def _table(title: str, rows: dict[str, str]) -> str:
    cells = "".join(
        f'<tr><td width="33%"><b>{escape(how)}</b></td><td>{escape(what)}</td></tr>' for how, what in rows.items()
    )
    return f'<h3>{title}</h3><table width="100%" cellpadding="1">{cells}</table>'


def _keys_in(menu: QMenu) -> str:
    keyed = [action for action in menu.actions() if not action.shortcut().isEmpty()]
    native = QKeySequence.SequenceFormat.NativeText
    keys = {action.shortcut().toString(native): action.iconText().rstrip("…") for action in keyed}
    return _table(menu.menuAction().iconText(), keys)


class HelpSheet(QDialog):
    def __init__(self, menus: Sequence[QMenu], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys and pointer")
        keys, em = [_keys_in(menu) for menu in menus], parent.fontInfo().pixelSize()
        half = len(keys) // 2
        columns = (
            (42, _table("Pointer", _POINTER) + _table("Other keys", _OTHER_KEYS)),
            (29, "".join(keys[half:])),
            (29, "".join(keys[:half])),
        )
        cells = "".join(f'<td width="{share}%">{tables}</td>' for share, tables in columns)
        self.sheet = QTextBrowser()
        self.sheet.setHtml(f'<table width="100%" cellpadding="4"><tr>{cells}</tr></table>')
        about = label(f"Earthquake Robot Rescue {metadata.version('quakerescue')}. {DISCLAIMER}", "muted")
        self.setLayout(column(self.sheet, row(about, STRETCH, button("Close", self.accept)), margin=12))
        self.resize(QSize(100 * em, 50 * em).boundedTo(parent.size() * 0.95))
