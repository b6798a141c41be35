"""Makes every picture in this folder: each by the command that the manual shows under it, and the window.

Run it with `make screenshots`. Names given as arguments limit it to those files.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from time import sleep

ROOT = Path(__file__).parents[1]
WINDOWS = {
    "window.png": ("resonant", {}, 13.4, "experiments"),
    "window-3d.png": ("isolated", {"view.mode": "3d", "view.theme": "dark"}, 3.4, "science"),
    "window-map.png": ("random", {"view.mode": "3d"}, 4.5, "map"),
}


def gallery(wanted):
    pages = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md")).replace(" \\\n", " ")
    for name, line in re.findall(r"screenshots/(\S+)\)\n\n    quakerescue (.*)", pages):
        if wanted(name) and name not in WINDOWS:
            with tempfile.TemporaryDirectory() as folder:
                subprocess.run([sys.executable, "-m", "viz", *shlex.split(line)], cwd=folder, check=True)
                shutil.move(Path(folder, name), ROOT / "screenshots" / name)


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
            window.setGeometry(0, 0, 1366, 768)
            while not window.playback.playing:
                QTest.qWait(10)
            window.playback.seek(time, hold=True)
            if page == "map":
                window.toggle_map()
                while window.map.survey.done < len(window.map.survey.results.study):
                    application.processEvents()
                    sleep(0.05)
            else:
                window.pages.tabs.setCurrentWidget(getattr(window.pages, page))
            QTest.qWait(800)
            application.primaryScreen().grabWindow(window.winId()).save(str(ROOT / "screenshots" / name))
            window.shut_down()


if __name__ == "__main__":
    for make in (gallery, windows):
        make(lambda name: name in sys.argv[1:] or not sys.argv[1:])
