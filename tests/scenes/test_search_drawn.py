"""The tracked robot, and the cameras that follow it through a building."""

import numpy as np
import pytest
from support import near_colour, preset_run, run

from physics.robots.tracked.parameters import Tracked
from scenes.robots import presenter_of
from scenes.robots.tracked_shape import tracked_moves
from scenes.theme import LIGHT
from scenes.view import adjusted, view_of
from scenes.viewing import viewed
from viz.movie.pane import Pane


@pytest.fixture(scope="module")
def pane():
    pane = Pane((480, 270), 10, "draft")
    yield pane
    pane.close()


def test_the_cleats_run_with_their_own_track():
    at_rest = dict.fromkeys(
        ("left_wheels", "right_wheels", "front_flippers", "rear_flippers", "listening", "time"), 0.0
    )
    before, after = (tracked_moves(Tracked(), own) for own in (at_rest, at_rest | {"left_wheels": 0.02}))

    def shift(part):
        return after[part][1] - before[part][1]

    assert shift("left track: upper cleats") == pytest.approx((0.02, 0, 0))
    assert shift("left track: lower cleats") == pytest.approx((-0.02, 0, 0))  # so they stand still on the ground
    assert not shift("right track: upper cleats").any()


def test_it_is_drawn_parked_too():
    parked = run("pulse", duration=0.5, robot={"kind": "tracked"})
    presenter = presenter_of(parked.scenario.robot)
    moves = presenter.moves(parked.robot.at(0.3).signals | {"time": 0.3})
    assert moves.keys() == presenter.parts(LIGHT).keys() - {"chassis"}


@pytest.mark.parametrize("perspective", [0, 1])
def test_the_robot_stays_in_sight_throughout_a_search(pane, perspective):
    search = preset_run("search")
    layers = dict.fromkeys(("layers.knowledge", "layers.camera", "layers.labels", "layers.route"), False)
    pane.picture.load(search, adjusted(view_of(search.scenario), layers))
    for time in np.linspace(10, search.duration, 8):
        pixels = pane.image(time, perspective)[..., :3].astype(int)
        red, green, blue = np.moveaxis(pixels[60:210, 140:340], -1, 0)
        assert ((red > 120) & (blue < 0.25 * red) & (green > 0.45 * red)).sum() > 30, time  # its paint, in any light


def test_the_side_view_is_cut_through_the_robots_room(pane):
    search = preset_run("search")
    viewing, on_the_stair = viewed(search, view_of(search.scenario)), search.time[search.robot.position[:, 2] > 1][0]
    rooms = {room.name: room.inside[0, 1] for room in search.recording.damage.plan.rooms}
    cuts = [viewing.cuts.section(viewing.pose(time, 0)) for time in (1, 14, on_the_stair)]
    assert cuts == [None, pytest.approx(rooms["hall"] + 0.15, abs=0.1), pytest.approx(rooms["stair"] + 0.15, abs=0.1)]
    assert viewing.cuts.section(viewing.pose(14, 1)) is None
    pane.picture.load(search, adjusted(view_of(search.scenario), {"side_camera": "overview", "layers.labels": False}))
    sofas = [near_colour(pane.image(time, 0), "#4f7a52", 22).sum() for time in (1, 14)]
    assert sofas[0] > 50 > 10 * sofas[1]  # they stand in the front rooms
