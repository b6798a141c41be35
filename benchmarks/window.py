"""The window beside a bare pyvistaqt window: a frame, a slider and the launch; and its playing rate."""

import itertools
import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pyvistaqt import QtInteractor

import physics
from benchmarks.measuring import SCRATCH, medians, ms, record_file, report
from scenes.picture import Picture
from viz.window.launch import open_window

_BARE = """
import os, pyvistaqt
from PySide6.QtCore import QTimer
paint = pyvistaqt.QtInteractor.paintGL
def paint_and_leave(self):
    paint(self)
    if self.isVisible():
        QTimer.singleShot(0, lambda: os._exit(0))
pyvistaqt.QtInteractor.paintGL = paint_and_leave
import pyvista
plotter = pyvistaqt.BackgroundPlotter(window_size=(1366, 768), show=False, toolbar=False, menu_bar=False, editor=False)
plotter.add_mesh(pyvista.Box())
plotter.app_window.show()
plotter.app.exec()
"""
_OURS = """
import os, viz.cli
from viz.window.model.playback import Playback, QTimer
Playback.play = lambda self: QTimer.singleShot(0, lambda: os._exit(0))  # it starts after the first picture
viz.cli.main()
"""
# Between turns it waits for its input outside Qt's loop, so it draws nothing.
_PLAYER = """
import os, sys, time, physics
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication
from viz.window.launch import open_window
application, frames, loop = QApplication([]), [], QEventLoop()
window = open_window(physics.simulate(physics.load(sys.argv[1], {"view.mode": "3d"})))
window.setGeometry(0, 0, 1366, 768)
window.viewport.frameSwapped.connect(lambda: frames.append(time.perf_counter()))
while not window.playback.playing or getattr(window.viewport.picture.builder, "is_baking", False):
    application.processEvents()
for _ in sys.stdin:
    window.raise_()
    window.playback.seek(4)
    frames.clear()
    QTimer.singleShot(int(sys.argv[2]), loop.quit)
    loop.exec()
    print((len(frames) - 1) / (frames[-1] - frames[0]), flush=True)
os._exit(0)
"""
_ROOT, _RELEASE = Path(__file__).parents[1], "2ce5ee6"
_TURN = 4000  # ms of playing


def until_shown(viewport, change):
    """Makes the change, and returns when the picture has been handed to the screen."""
    swapped = []
    connection = viewport.frameSwapped.connect(lambda: swapped.append(True))
    change()
    while not swapped:
        QApplication.processEvents()
    viewport.frameSwapped.disconnect(connection)


def settle(window):
    while window.session.busy or window.session.completion.working or window.viewport.swinging:
        QTest.qWait(10)
    QTest.qWait(200)


def playback_frame(window):
    clock = itertools.count(5, 0.013)
    return lambda: until_shown(window.viewport, lambda: window.playback.seek(next(clock) % 15))


def frames(window, mode, name):
    """Both draw at the level that the window holds while it plays. The bare one draws one instant again and again."""
    viewport, deep = window.viewport, mode == "3d"
    window.session.look({"mode": mode})
    settle(window)
    window.playback.play()
    QTest.qWait(_TURN)
    level = viewport.pacing.level(deep)
    window.playback.pause()
    viewport.pacing.level = lambda _deep: level
    bare = QtInteractor(multi_samples=level.samples, auto_update=False, lighting="none")
    bare.resize(viewport.size())
    bare.show()
    QTest.qWaitForWindowExposed(bare)
    picture = Picture(bare.renderer)
    picture.text_size, picture.quality = viewport.picture.text_size, level.quality
    picture.load(window.session.run, window.session.view)
    picture.show(5, float(deep))
    own, plain = medians(playback_frame(window), lambda: until_shown(bare, bare.update), rounds=80)
    bare.close()
    del viewport.pacing.level
    what = f"Playback frame, `{name}`, {mode.upper()}"
    report(what, ms(own), f"bare render: {ms(plain)}", f"{own / plain:.2f}", "≤ 1.3")


def sliding(window, mode):
    slider, places = window.controls.fields["ground.frequency"].slider, itertools.cycle(range(90, 150, 6))
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(80, 8))

    def drag():
        until_shown(window.viewport, lambda: QTest.mouseMove(slider, QPoint(next(places), 8)))

    dragged, own = medians(drag, playback_frame(window), rounds=60)
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=QPoint(120, 8))
    window.session.undo()
    report(
        f"Slider to picture, {mode.upper()}", ms(dragged), f"playback frame: {ms(own)}", f"{dragged / own:.2f}", "≤ 2"
    )


def paused(window):
    """Once the still picture has been refined."""
    settle(window)
    while not window.viewport.pacing.is_final:
        QTest.qWait(10)
    QTest.qWait(200)
    before = time.process_time()
    QTimer.singleShot(2000, (loop := QEventLoop()).quit)
    loop.exec()
    report("Processor use while paused", f"{(time.process_time() - before) / 2:.1%}", target="none")


def tower(window):
    usual = physics.load()
    tall = physics.load(record_file(300, components=3), {"building": {"storeys": 60, "period": 5, "strength": 0.1}})
    times = []
    for scenario in (tall, usual):
        window.session.open(scenario)
        settle(window)
        times += medians(playback_frame(window), rounds=60)
    what = "Playback frame, sixty storeys, 300 s, 3D"
    report(what, ms(times[0]), f"one storey: {ms(times[1])}", f"{times[0] / times[1]:.2f}", "smooth")


def launch():
    def started(program):
        return lambda: subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)

    own, bare = medians(started(_OURS), started(_BARE), rounds=5)
    report("Launch to first picture", ms(own), f"bare pyvistaqt window: {ms(bare)}", f"{own / bare:.2f}", "≤ 1.5")


def playing_rate():
    """The last release is unpacked from git, and each plays by turns in a process of its own."""
    release = SCRATCH / "release"
    release.mkdir()
    archive = subprocess.check_output(["git", "archive", _RELEASE, "physics", "scenes", "viz"], cwd=_ROOT)
    subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
    with player(_ROOT, "hospital") as ours, player(release, "isolated") as theirs:
        turns = [[play() for play in (ours, theirs)] for _ in range(6)]
    own, earlier = map(statistics.median, zip(*turns[1:], strict=True))
    baseline = f"`isolated` in {_RELEASE}: {earlier:.3g} a second"
    report("Playing `hospital`, 3D", f"{own:.3g} frames a second", baseline, f"{own / earlier:.2f}", "≥ 0.67")


@contextmanager
def player(source, preset):
    environment = os.environ | {"PYTHONPATH": str(source), "XDG_CONFIG_HOME": str(SCRATCH / preset)}
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    arguments = [sys.executable, "-c", _PLAYER, preset, str(_TURN)]
    with subprocess.Popen(arguments, cwd=source, env=environment, **streams) as child:

        def play():
            print(file=child.stdin, flush=True)
            return float(child.stdout.readline())

        yield play


def main():
    os.environ["XDG_CONFIG_HOME"] = str(SCRATCH)
    launch()
    playing_rate()
    _application = QApplication([])
    window = open_window(physics.simulate(physics.load()))
    while not window.playback.playing:
        QTest.qWait(10)
    window.playback.pause()
    for mode in ("2d", "3d"):
        frames(window, mode, "resonant")
        sliding(window, mode)
    paused(window)
    window.session.open(physics.load("hospital"))
    frames(window, "3d", "hospital")
    tower(window)
    window.shut_down()


if __name__ == "__main__":
    main()
