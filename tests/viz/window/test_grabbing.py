"""Moving things, plucking the roof and shaking the ground, with the pointer and the keys."""

import numpy as np
import pytest
from driver import LEFT, PLAIN
from exploring import drawn, fractions_of
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import physics
from physics.run.simulate import simulate_quietly
from viz.window.model.completion import Completion

HOME = {
    "duration": 0.5,
    "ground": {"pga": 0.02},
    "building": {"storeys": 2, "rooms": "home"},
    "robot": {"floor": 1},
}
FRIDGE, SIDEBOARD = "fridge 1 on floor 1", "sideboard 1 on floor 1"


@pytest.fixture
def at_home(open_on, monkeypatch):
    """The furniture stays provisional: where it starts is all that matters here."""
    monkeypatch.setattr(Completion, "_begin", lambda _self: None)
    monkeypatch.setattr(physics, "simulate", lambda scenario: simulate_quietly(scenario, patient=False))
    user = open_on(HOME)
    user.key("Space")
    user.window.playback.seek(0)
    return user


def pixel(user, floor, point):
    """Of a point that rides with that floor."""
    user.scene()
    viewport = user.window.viewport
    across, up = fractions_of(viewport.picture, drawn(viewport.picture, user.window.playback.time, floor, point))
    return round(across * viewport.width()), round((1 - up) * viewport.height())


def select(user, floor, point, name):
    place = pixel(user, floor, point)
    user.drag(user.window.viewport, place)
    assert user.session.selected.name == name
    return place


def release(user, place):
    QTest.mouseRelease(user.window.viewport, LEFT, PLAIN, QPoint(*place))
    user.settle()


def hint(user):
    return user.window.viewport.grabbing.hint.text()


def poses(run):
    things = (body for bodies in run.world.contents.values() for body in bodies)
    return {body.name: tuple(body.pose) for body in things} | {"robot": tuple(run.world.stations["robot"].home)}


def is_one_step_that_reopens(user, before, tmp_path):
    session, shown = user.session, user.session.run
    session.save(tmp_path / "grabbed.toml")
    reopened = simulate_quietly(physics.load(tmp_path / "grabbed.toml"), patient=False)
    assert np.array_equal(reopened.sway.drift, shown.sway.drift) and poses(reopened) == poses(shown)
    assert np.array_equal(reopened.robot.position, shown.robot.position)
    user.key("Ctrl+Z")
    user.settle()
    return session.scenario == before != shown.scenario


pytestmark = pytest.mark.filterwarnings("error::physics.InputWarning")


def test_the_robot_is_dragged_to_another_spot_and_floor_but_not_off_it(user, tmp_path):
    viewport, session, before = user.window.viewport, user.session, user.session.scenario
    user.window.playback.seek(0)
    start = select(user, 1, (0, 0, 0.15), "robot")
    assert "Drag the robot" in hint(user)
    beyond = pixel(user, 1, (4, 0, 0.15))
    user.drag(viewport, start, beyond, release=False)
    assert hint(user).startswith("It would be off the floor") and viewport.grabbing.sketch.isVisible()
    release(user, beyond)
    assert "so it stays where it was" in user.texts(user.window.banner) and not session.can_undo
    user.drag(viewport, pixel(user, 1, (0, 0, 0.15)), pixel(user, 0, (-1.5, 0, 0.15)))
    assert (session.scenario.robot.floor, session.scenario.robot.x) == (0, pytest.approx(-1.5, abs=0.05))
    assert session.selected.name == "robot" and is_one_step_that_reopens(user, before, tmp_path)


def test_the_roof_follows_the_pointer_and_swings_on_still_ground(user, tmp_path):
    viewport = user.window.viewport
    session = user.session
    playback = user.window.playback
    before = user.session.scenario
    x, y = select(user, 1, (-1.5, -3, -0.1), "roof")
    user.drag(viewport, (x, y), (x + 10, y), release=False)
    user.key("Esc")
    assert (session.run.scenario, playback.time, session.can_undo) == (before, 9, False)
    release(user, (x + 10, y))
    user.drag(viewport, (x, y), (x - 10, y), (x - 25, y + 7), release=False)
    user.until(lambda: session.run.roof_drift[0, 0] < -0.08)
    assert pixel(user, 1, (0, 0, 0))[0] - pixel(user, 0, (0, 0, 0))[0] == pytest.approx(-25, abs=1)
    assert not playback.playing and session.scenario == before and "still ground" in hint(user)
    QTest.mouseMove(viewport, QPoint(x - 300, y))
    user.until(lambda: "as far as can be drawn" in hint(user))
    user.scene()
    assert viewport.picture.viewing.exaggeration == session.view.exaggeration
    release(user, (x - 300, y))
    assert playback.playing and not session.run.ground.acceleration.any()
    assert user.field("ground.pull").isVisible() and not user.field("ground.frequency").isVisible()
    assert is_one_step_that_reopens(user, before, tmp_path)


class Clock:
    time = 0.0

    def __call__(self):
        return self.time


def test_a_pupil_finds_resonance_by_hand_and_what_was_seen_is_what_replays(user, monkeypatch, tmp_path):
    viewport = user.window.viewport
    session = user.session
    playback = user.window.playback
    before = user.session.scenario
    monkeypatch.setattr("viz.window.grabbing.exciting.monotonic", clock := Clock())
    x, y = select(user, 0, (-4, 0, -0.3), "ground")

    def wag(frequency):
        """Returns the run that was on show before the hand had finished, and how far it had got."""
        began = clock.time
        QTest.mousePress(viewport, LEFT, PLAIN, QPoint(x, y))
        for step in range(1, 121):
            clock.time = began + step / 30  # no picture is drawn between these moves, as on a slow machine
            place = QPointF(x + round(50 * np.sin(2 * np.pi * frequency * step / 30)), y)
            move = QMouseEvent(QEvent.Type.MouseMove, place, place, Qt.MouseButton.NoButton, LEFT, PLAIN)
            move.setTimestamp(round(1000 * clock.time))
            QApplication.sendEvent(viewport, move)
            if step == 90:
                user.until(lambda: playback.time > 2.8)
                seen = session.run, playback.time
        user.until(lambda: playback.time > 3.8)
        assert float(hint(user).split()[3]) == pytest.approx(frequency, abs=0.03) and "own is 1.25 Hz" in hint(user)
        return seen

    peaks = []
    for frequency in (0.6, 2.5):
        peaks.append(wag(frequency)[0].summary.peak_roof_drift_m)
        user.key("Esc")
        release(user, (x, y))
        assert session.run.scenario == before and not session.can_undo
    live, time = wag(1.25)
    release(user, (x, y))
    whole, samples = session.run, round(time / live.ground.dt)
    assert live.summary.peak_roof_drift_m > 3 * max(peaks) and live.robot.values("slip_distance")[-1] > 0
    assert np.array_equal(whole.sway.drift[:, :samples], live.sway.drift[:, :samples])
    assert whole.robot.at(time).position == pytest.approx(live.robot.at(time).position, abs=1e-12)
    assert playback.playing and playback.time > 3.8 and np.abs(whole.roof_drift[-200:]).max() < 0.001
    assert is_one_step_that_reopens(user, before, tmp_path)


def test_a_shake_ends_by_itself_at_its_limit(user, monkeypatch):
    monkeypatch.setattr("viz.window.grabbing.exciting.monotonic", clock := Clock())
    x, y = select(user, 0, (-4, 0, -0.3), "ground")
    user.drag(user.window.viewport, (x, y), (x + 20, y), release=False)
    clock.time = 61
    user.until(lambda: user.session.run.duration == 70 and user.session.scenario.ground.kind == "hand")
    user.until(lambda: "60 s at most" in user.texts(user.window.banner))
    release(user, (x, y))


def test_a_piece_is_carried_turned_anchored_and_removed_and_nothing_else_moves(at_home, tmp_path):
    user, viewport, session = at_home, at_home.window.viewport, at_home.session
    before, stood = session.scenario, poses(session.run)
    x, y, _ = stood[SIDEBOARD][:3]
    start, end = select(user, 1, (x, y, 0.3), SIDEBOARD), pixel(user, 2, (3, y, 0.3))
    user.drag(viewport, start, pixel(user, 1, (-2.235, y, 0.3)), release=False)
    assert "would be in" in hint(user)
    QTest.mouseMove(viewport, QPoint(*end))
    wheel = (QPoint(), QPoint(0, 240), LEFT, PLAIN, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(viewport, QWheelEvent(QPointF(*end), QPointF(*end), *wheel))
    for key in ("Q", "Down"):
        user.key(key)
    assert hint(user).startswith("Fits on the roof")
    release(user, end)
    (item,), now = session.scenario.items, poses(session.run)
    assert (item.floor, item.heading, item.x, item.y) == (
        2,
        45,
        pytest.approx(3, abs=0.06),
        pytest.approx(y - 0.5, abs=0.01),
    )
    assert now.keys() - stood.keys() == {"sideboard", "television 1 of sideboard"}
    assert len(now) == len(stood) and all(now[name] == stood[name] for name in now.keys() & stood.keys())
    assert session.selected.name == "sideboard" and session.view.pan.zoom == 1
    moved = session.scenario
    for key in ("E", "E", "K"):  # faster than their runs
        user.key(key)
    user.until(lambda: session.run.scenario.items[0].anchored)
    assert session.scenario.items[0].heading == 15
    user.key("Delete")
    user.settle()
    assert not session.scenario.items and len(poses(session.run)) == len(stood) - 2 and session.selected is None
    for _ in range(4):
        user.key("Ctrl+Z")
        user.settle()
    assert session.scenario == moved and is_one_step_that_reopens(user, before, tmp_path)


def choose(user, *texts):
    for text in texts:
        user.until(QApplication.activePopupWidget)
        menu = QApplication.activePopupWidget()
        (action,) = (own for own in menu.actions() if own.iconText() == text)
        menu.setActiveAction(action)
        if QApplication.activePopupWidget() is menu:
            QTest.keyClick(menu, Qt.Key.Key_Return)
    user.focus()
    user.settle()


def test_in_3d_a_piece_is_added_at_a_spot_dragged_and_anchored_and_the_roof_is_pulled_along_y(open_on, tmp_path):
    user = open_on({"duration": 2.0, "ground": {"pga": 0.02}, "view": {"mode": "3d", "orbit": {"tilt": 25}}})
    viewport, session, before = user.window.viewport, user.session, user.session.scenario
    user.key("Space")
    user.window.playback.seek(0)
    user.drag(viewport, pixel(user, 1, (-1.5, -1.5, 0)), button=Qt.MouseButton.RightButton)
    choose(user, "Add here", "Locker")
    (item,) = session.scenario.items
    assert (item.floor, item.x, item.y) == pytest.approx((1, -1.5, -1.5), abs=0.06) and item.loaded
    assert is_one_step_that_reopens(user, before, tmp_path)
    user.key("Ctrl+Y")
    start = select(user, 1, (item.x, item.y - 0.22, 0.4), "locker")
    user.drag(viewport, start, pixel(user, 1, (1.5, 1 - 0.22, 0.4)))
    assert (session.scenario.items[0].x, session.scenario.items[0].y) == pytest.approx((1.5, 1), abs=0.08)
    user.drag(viewport, pixel(user, 1, (1.5, 1 - 0.22, 0.4)), button=Qt.MouseButton.RightButton)
    choose(user, "Anchor or free the piece")
    assert session.scenario.items[0].anchored
    user.key("Insert")
    user.until(QApplication.activePopupWidget)
    assert "Bookcase" in [own.text() for own in QApplication.activePopupWidget().actions()]
    QApplication.activePopupWidget().close()
    start = select(user, 1, (-2, -2, 0), "roof")
    user.drag(viewport, start, pixel(user, 1, (-2, -1.4, 0)))
    ground = session.scenario.ground
    assert (ground.direction, ground.pull * session.view.exaggeration) == (90, pytest.approx(0.6, rel=0.15))
