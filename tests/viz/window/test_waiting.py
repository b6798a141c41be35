"""What the window shows while it computes or compiles."""

import os
import subprocess
import threading
import time

import psutil
from support import command

from physics.compiling import NOTICE, kernel
from viz.window.model import session


def test_a_stiff_robots_run_shows_its_progress_and_is_cancelled(open_on):
    user = open_on("ball")
    user.key("Space")
    before, bar = user.session.run, user.window.view_bar
    user.session.change({"robot.radius": 0.005, "robot.rotor_y": 0.5, "robot.inertia_x": 0.1})
    user.until(lambda: bar.progress.isVisible() and user.session.share_done > 0)
    user.press("Cancel the run")
    user.until(lambda: not user.session._worker._running)
    assert user.session.run is before and user.session.scenario == before.scenario


def test_the_bar_says_that_it_compiles(user, monkeypatch):
    go_on, finished, bar = threading.Event(), session.ready_to_show, user.window.view_bar
    fresh = kernel()(eval("lambda: 1"))  # with no file, it has no cache
    translate = fresh._compiler.compile
    monkeypatch.setattr(fresh._compiler, "compile", lambda *types: go_on.wait(60) and translate(*types))
    monkeypatch.setattr(session, "ready_to_show", lambda *given, **named: fresh() and finished(*given, **named))
    user.session.change({"robot.friction": 0.31})
    user.until(lambda: "Compiling" in user.texts(bar) and bar.cancel.isVisible())
    go_on.set()
    user.settle()
    assert "Compiling" not in user.texts(bar) and user.session.run.scenario.robot.friction == 0.31


def test_a_first_launch_shows_a_card_that_ends_with_it(qapp, display, tmp_path):
    def card_is_shown():
        search = ["xdotool", "search", "--onlyvisible", "--name", "Getting ready"]
        return subprocess.run(search, env=os.environ | display, capture_output=True).returncode == 0

    with command("rocking", env=display | {"NUMBA_CACHE_DIR": str(tmp_path / "compiled")}) as process:
        try:
            assert process.stderr.readline() == NOTICE + "\n"
            deadline = time.monotonic() + 60
            while not card_is_shown():
                assert time.monotonic() < deadline
                time.sleep(0.2)
            children = psutil.Process(process.pid).children()
        finally:
            process.terminate()
            process.communicate()
    assert process.returncode == 130 and not any(child.is_running() for child in children)
