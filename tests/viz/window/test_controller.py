"""A user's controller drives while the window plays."""

import numpy as np
import pytest
from driver import Driver

import physics
from physics.run.growing import growing
from physics.run.simulation import drive_under
from viz.window.launch import open_window

STRAIGHT = {"duration": 3, "ground.pga": 0, "robot.floor": 0}


@pytest.mark.usefixtures("open_on")  # for its settings
def test_a_controller_drives_in_the_window_and_what_is_saved_replays_without_it(qtbot, tmp_path):
    def forward(_seen):
        return 0.3, 0.3

    user = Driver(window := open_window(growing(drive_under(forward, STRAIGHT))), qtbot)
    session = window.session
    user.until(lambda: not session.completion.working and not session.run.recording.pending)
    driven = session.run.robot.position
    assert driven[-1, 0] == pytest.approx(0.9, abs=0.1) and session.modified  # its actions are work to save
    session.save(tmp_path / "driven.toml")
    window.shut_down()
    np.testing.assert_array_equal(physics.simulate(tmp_path / "driven.toml").robot.position, driven)
