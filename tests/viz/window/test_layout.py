"""The scene's share of the window, at work and while presenting."""

import pytest
from driver import pixels_of
from PySide6.QtCore import QRect
from support import near_colour

from physics.storage import load, preset_files
from scenes.theme import LIGHT
from scenes.view import view_of


def share(window):
    return window.viewport.width() * window.viewport.height() / (window.width() * window.height())


def resized(user, width, height):
    user.window.showNormal()
    user.window.setGeometry(0, 0, width, height)
    user.until(lambda: (user.window.width(), user.window.height()) == (width, height))
    user.settle()


def test_the_scene_has_over_half_of_the_window_whatever_is_open(user):
    window = user.window
    window.viewport.setUpdatesEnabled(False)
    most_graphs = max((view_of(load(name)).graphs for name in preset_files()), key=len)
    user.session.look({"graphs": most_graphs})
    for size in ((1920, 1080), (1366, 700), (1366, 768)):
        resized(user, *size)
        assert share(window) > 0.5
    scene = window.stage.geometry()
    assert window.controls.height() <= window.controls.parentWidget().height()  # the first screen does not scroll
    user.press("What to try")
    user.type(user.field("building.period").entry, "99")
    assert window.pages.experiments.height() > 300 and window.stage.geometry() == scene
    assert window.banner.isVisible() and scene.contains(window.banner.geometry())
    assert window.banner.rect().contains(window.banner.message.geometry())
    user.key("Ctrl+2")
    assert not window.pages.is_open and window.pages.height() < 120


def test_presenting_gives_it_nine_tenths_with_playing_switching_and_leaving_in_reach(user):
    window = user.window
    resized(user, 1366, 768)
    usual = window.viewport.size()
    user.key("F5")
    user.until(lambda: share(window) > 0.9)
    user.focus()
    user.press("Play")
    assert window.playback.playing
    user.key("Space")
    user.press("Switch to 3D")
    assert (window.playback.playing, user.session.view.mode) == (False, "3d")
    user.key("V")
    for part in (window.transport.timeline, window.view_bar.switch):
        assert window.rect().contains(QRect(part.mapTo(window, part.rect().topLeft()), part.size()))
    assert window.view_bar.switch.width() >= window.view_bar.switch.sizeHint().width()
    user.key("Ctrl+3")
    assert window.graphs.isVisible()
    user.press("Leave the presentation")
    user.until(lambda: window.viewport.size() == usual)
    assert window.menuBar().isVisible() and window.controls.isVisible() and not window.isFullScreen()


def test_a_divider_that_was_dragged_stays_where_it_was_put(user, open_on):
    resized(user, 1200, 700)
    before, divider = user.window.graphs.height(), user.window.graphs.parentWidget().handle(1)
    user.drag(divider, (200, 2), (200, -98))
    user.window.close()
    assert open_on().window.graphs.height() == pytest.approx(before + 100, abs=3)


def test_the_first_message_can_be_read(user):
    user.type(user.field("building.damping").entry, "99")
    banner = user.window.banner
    assert banner.rect().contains(banner.message.geometry()) and banner.message.width() > 0.8 * banner.width()
    assert near_colour(pixels_of(banner.grab().toImage()), LIGHT.ink, 60).mean() > 0.005


def test_a_page_that_is_being_read_stays_while_presenting_and_the_bars_keep_their_room(user):
    window = user.window
    resized(user, 1366, 768)
    user.key("Ctrl+2")
    user.key("B")
    user.key("F5")
    user.settle()
    assert window.pages.experiments.isVisible() and not window.graphs.isVisible()
    assert (
        window.transport.timeline.width() > 200
        and window.transport.pin.width() >= window.transport.pin.sizeHint().width()
    )
    user.focus()
    user.key("Ctrl+1")
    user.key("Ctrl+2")
    assert window.pages.experiments.isVisible()
