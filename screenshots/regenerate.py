"""Makes every picture in this folder: the gallery from the commands that its page shows, and the window.

Run it with `make screenshots`. Names given as arguments limit it to those files.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
WINDOWS = {
    "window.png": ("resonant", {}, 13.4, "experiments"),
    "window-3d.png": ("isolated", {"view.mode": "3d", "view.theme": "dark"}, 3.4, "science"),
}


def gallery(wanted):
    for line in re.findall(r"^    quakerescue (.*)", (ROOT / "docs/gallery.md").read_text(encoding="utf-8"), re.M):
        arguments = shlex.split(line)
        if wanted(arguments[arguments.index("-o") + 1]):
            subprocess.run([sys.executable, "-m", "viz", *arguments], cwd=ROOT / "screenshots", check=True)


def windows(wanted):
    from PySide6.QtCore import QSettings
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    import physics
    from viz.window.launch import open_window

    application = QApplication([])
    for name in filter(wanted, WINDOWS):
        preset, changes, time, page = WINDOWS[name]
        with tempfile.TemporaryDirectory() as folder:
            QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
            window = open_window(physics.simulate(physics.load(preset, changes)))
            window.resize(1366, 768)
            window.pages.tabs.setCurrentWidget(getattr(window.pages, page))
            while not window.playback.playing:
                QTest.qWait(10)
            window.playback.seek(time, hold=True)
            QTest.qWait(800)
            application.primaryScreen().grabWindow(window.winId()).save(str(ROOT / "screenshots" / name))
            window.shut_down()


if __name__ == "__main__":
    for make in (gallery, windows):
        make(lambda name: name in sys.argv[1:] or not sys.argv[1:])
