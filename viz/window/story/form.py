"""The words and times of one shot, to be typed over."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from physics.errors import InputError
from viz.story.script import Shot, seconds_of
from viz.window.model.edits import typed_number

_TEXTS = {"card": "Title card", "caption": "Caption"}
_NUMBERS = {
    "start": "Start (s)",
    "end": "End (s)",
    "speed": "Speed",
    "hold": "Hold (s)",
    "fade": "Fade in (s)",
    "smoothing": "Smoothing (s)",
}
_BETWEEN = " | "  # captions
_LENGTH = ("start", "end", "speed", "hold")
_HEADING = ("title", "clock", "status")


class ShotForm(QWidget):
    def __init__(self, edited: Callable[[str], None]) -> None:
        """`edited` is told which key."""
        super().__init__()
        self.entries = {key: QLineEdit() for key in _TEXTS | _NUMBERS}
        self.boxes = {
            "graphs": QCheckBox("Show the window's graphs"),
            "without": QCheckBox("Show the title, the clock and the status"),
            "camera": QCheckBox("Move here from the last camera"),
        }
        self.entries["caption"].setPlaceholderText("A | between two shows them in turn")
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        for key, name in (_TEXTS | _NUMBERS).items():
            self.entries[key].setAccessibleName(name)
            self.entries[key].textEdited.connect(lambda _text, key=key: edited(key))
            self._form.addRow(name, self.entries[key])
        for key, box in self.boxes.items():
            box.clicked.connect(lambda _on, key=key: edited(key))
            self._form.addRow(box)

    def show_shot(self, shot: Shot, before: Shot | None) -> None:
        for key, entry in self.entries.items():
            entry.setText(_text_of(getattr(shot, key)))
            wanted = shot.flight if key == "smoothing" else shot.scenario or key not in ("start", "end", "speed")
            self._form.setRowVisible(entry, bool(wanted))
        self.boxes["graphs"].setChecked(bool(shot.graphs))
        self.boxes["camera"].setChecked(len(shot.camera) > 1)
        self.boxes["without"].setChecked(not {*_HEADING} <= {*shot.without})
        self._form.setRowVisible(self.boxes["without"], bool(shot.scenario and not shot.card))
        self._form.setRowVisible(self.boxes["graphs"], bool(shot.scenario))
        self._form.setRowVisible(
            self.boxes["camera"], bool(shot.camera and before and (before.camera or before.flight))
        )

    def applied(self, key: str, shot: Shot, before: Shot | None, graphs: tuple[str, ...]) -> Shot:
        value: Any
        if key == "graphs":
            value = graphs if self.boxes[key].isChecked() else ()
        elif key == "without":
            others = tuple(own for own in shot.without if own not in _HEADING)
            value = others if self.boxes[key].isChecked() else (*others, *_HEADING)
        elif key == "camera":
            last = (before.camera or before.flight)[-1:] if before and self.boxes[key].isChecked() else ()
            value = (
                *({name: own for name, own in station.items() if name != "at"} for station in last),
                shot.camera[-1],
            )
        elif key in _TEXTS:
            text = self.entries[key].text()
            value = text if key == "card" else tuple(filter(None, map(str.strip, text.split(_BETWEEN.strip()))))
        else:
            value = self._number(key)
        shot = replace(shot, **{key: value})
        return _with_its_flight_retimed(shot) if key in _LENGTH else shot

    def _number(self, key: str) -> float | None:
        if not (text := self.entries[key].text().strip()):
            return None if key in ("end", "speed") else 0.0
        try:
            return float(typed_number(text))
        except ValueError:
            raise InputError(f"{_NUMBERS[key]} is not a number; type one such as 2.5.") from None


def _text_of(value: tuple[str, ...] | str | float | None) -> str:
    if isinstance(value, tuple):
        return _BETWEEN.join(value)
    return f"{value:g}" if isinstance(value, int | float) else value or ""


def _with_its_flight_retimed(shot: Shot) -> Shot:
    """To fill the shot, however long that now is."""
    seconds, last = seconds_of(shot), shot.flight[-1].get("at") if shot.flight else None
    if not (seconds and seconds > 0 and last):
        return shot
    return replace(shot, flight=tuple(own | {"at": own["at"] * seconds / last} for own in shot.flight))
