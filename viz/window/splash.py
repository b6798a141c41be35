"""A card that says why the window is slow to open. It shows the line that it reads, until its input ends.

It has a process of its own, since the display is still on trial then, and Qt ends any process in which it fails.
"""

import os
import sys
import threading

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QProgressBar, QVBoxLayout, QWidget

TITLE = "Getting ready"


def main() -> None:
    application = QApplication(["quakerescue"])
    application.setStyle("Fusion")
    card, bar = QWidget(), QProgressBar(minimum=0, maximum=0, textVisible=False)
    card.setWindowTitle(TITLE)
    card.setWindowFlag(Qt.WindowType.Dialog)
    layout = QVBoxLayout(card)
    layout.setContentsMargins(28, 24, 28, 24)
    layout.setSpacing(14)
    for part in (QLabel("<b>Earthquake Robot Rescue</b>"), QLabel(sys.stdin.readline().strip()), bar):
        layout.addWidget(part)
    card.show()
    threading.Thread(target=lambda: (os.read(sys.stdin.fileno(), 1), os._exit(0)), daemon=True).start()
    application.exec()


if __name__ == "__main__":
    main()
