"""An hour in the window: round after round of every preset, played in both views, changed, pinned and undone."""

import gc
import os
import sys
import time

import psutil
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QDialog

import physics
from benchmarks.measuring import SCRATCH, report
from physics.storage import preset_files
from viz.cli import COLLECTOR_THRESHOLD
from viz.window.launch import open_window


def wait(seconds):
    """In a real event loop, which deletes what is to be deleted later."""
    QTimer.singleShot(round(1000 * seconds), (loop := QEventLoop()).quit)
    loop.exec()


def visit(window, preset):
    session = window.session
    for act in (
        lambda: session.open(physics.load(preset)),
        window.view_bar.switch_view,
        window.toggle_pin,
        lambda: session.set("building.damping", 0.04),
        window.toggle_pin,
        session.undo,
    ):
        act()
        wait(0.5)
        while session.busy:
            wait(0.1)


def megabytes(window):
    """Back at the first screen, after a look at the gallery."""
    window.show_gallery()
    wait(1)
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    visit(window, "resonant")
    return psutil.Process().memory_info().rss / 1e6


def main(minutes):
    gc.set_threshold(COLLECTOR_THRESHOLD)  # as the command does
    os.environ["XDG_CONFIG_HOME"] = str(SCRATCH)
    _application, sizes, end = QApplication([]), [], time.monotonic() + 60 * minutes
    window = open_window(physics.simulate(physics.load()))
    while time.monotonic() < end or len(sizes) < 2:
        for preset in preset_files():
            visit(window, preset)
        sizes.append(megabytes(window))
        print(f"Round {len(sizes)}: {sizes[-1]:.0f} MB", file=sys.stderr, flush=True)
    what = f"Memory after {minutes:g} minutes, and {len(sizes)} rounds of all {len(preset_files())} presets"
    report(what, f"{sizes[-1]:.0f} MB", f"after the first: {sizes[0]:.0f} MB", f"{sizes[-1] / sizes[0]:.2f}", "1")
    window.shut_down()


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 60)
