"""The settings of a story's film."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from viz.movie.film import QUALITIES, picture_size
from viz.window.widgets import Choice, row

_SIZES = ("1280x720", "1920x1080", "1080x1080", "1080x1920", "640x360")
_RATES = (12, 24, 25, 30, 60)


class FilmForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture_size, self.most = QComboBox(editable=True), QLineEdit(placeholderText="Fit in, as 10MB")
        self.rate = Choice("Frames a second", {str(own): f"{own} frames a second" for own in _RATES})
        self.quality = Choice("Quality", {own: f"{own.capitalize()} quality" for own in QUALITIES})
        self.dark, self.sound = QCheckBox("Dark"), QCheckBox("Sound")
        self.picture_size.addItems(_SIZES)
        self.picture_size.setAccessibleName("Size")
        self.most.setAccessibleName("Largest file")
        self.rate.select("30")
        self.quality.select("normal")
        self.setLayout(row(self.picture_size, self.rate, self.quality, self.dark, self.sound, self.most))

    def arguments(self) -> dict[str, Any]:
        """For `export_story`."""
        picture_size(size := self.picture_size.currentText())
        return {
            "size": size,
            "fps": int(self.rate.currentData()),
            "quality": self.quality.currentData(),
            "sound": self.sound.isChecked(),
            "max_size": self.most.text().strip() or None,
        }
