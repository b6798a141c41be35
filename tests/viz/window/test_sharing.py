import time
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog
from support import decoded, differing

import physics
from viz.story.cut import cut_story
from viz.story.script import read_script


@pytest.fixture
def naming(monkeypatch):
    return lambda name: monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(Path(name).resolve()), ""))


def saved(user, naming):
    naming("mine")
    user.press("Save…", user.window.storyboard)
    return cut_story(read_script("mine.toml"), (640, 360), 30, "draft", physics.simulate)


def test_a_page_is_exported(user):
    user.window.export("html")
    dialog = user.dialog()
    for entry, text in ((dialog.file, "mine.html"), (dialog.title, "Mine"), (dialog.numbers["End (s)"], "0.3")):
        user.type(entry, text, enter=False)
    user.press("Export", dialog)
    user.until(lambda: "Wrote mine.html" in user.texts(user.window.banner))
    assert "<h1>Mine</h1>" in Path("mine.html").read_text()


def test_views_become_shots_with_a_preview_and_then_a_film(user, naming):
    user.key("Ctrl+K")
    board = user.window.storyboard
    user.type(board.form.entries["caption"], "It sways | by {first.peak_roof_drift_m}", enter=False)
    user.type(board.form.entries["end"], "9,2", enter=False)
    user.until(lambda: board.preview.picture.isEnabled() and not board.preview.picture.pixmap().isNull())
    user.focus()
    user.key("V")
    user.drag(user.window.viewport, (300, 200), (380, 230))
    user.press("Add this view", board)
    user.type(board.form.entries["end"], "9.3", enter=False)
    user.press("Move here from the last camera", board)
    first, second = saved(user, naming).clips
    assert first.shot.caption == ("It sways", "by 15.9 cm") and (first.shot.start, len(first.frames)) == (9, 6)
    assert [own.perspective for own in second.camerawork.looks] == [0, 1]
    assert second.camerawork.looks[1].view.orbit == user.session.view.orbit != first.film.view.orbit
    naming("mine.mp4")
    board.film.picture_size.setCurrentText("320x200")
    user.press("Export the film…", board)
    user.until(lambda: "Wrote mine.mp4" in user.texts(user.window.banner))
    frames = decoded("mine.mp4")
    assert len(frames) == 15 and differing(frames[6], frames[14]) > 0.3 and "15.9 cm" in Path("mine.vtt").read_text()


def test_a_walk_is_recorded_as_a_shot(user, naming):
    user.key("G")
    user.settle()
    user.key("Ctrl+Shift+K")
    QTest.keyPress(user.window.viewport, Qt.Key.Key_W)
    user.until(lambda: user.session.view.walker.x is not None)
    began = np.array([user.session.view.walker.x, user.session.view.walker.y])
    user.until(lambda: np.hypot(*(began - (user.session.view.walker.x, user.session.view.walker.y))) > 0.4)
    QTest.keyRelease(user.window.viewport, Qt.Key.Key_W)
    user.key("Ctrl+Shift+K")
    (clip,) = saved(user, naming).clips
    places = [clip.camerawork.at(at)[1].view.walker for at in (0, clip.shot.hold + 0.01)]
    assert clip.shot.start == clip.shot.end == 9 and len(clip.shot.flight) >= 3
    assert (places[1].x, places[1].y) == pytest.approx((user.session.view.walker.x, user.session.view.walker.y))
    assert np.hypot(places[1].x - places[0].x, places[1].y - places[0].y) > 0.4


def test_an_unsaved_story_is_asked_about(user):
    user.key("Ctrl+K")
    met = user.will_answer("Cancel")
    user.window.close()
    assert len(met) == 1 and user.window.isVisible()


def test_an_unsaved_story_can_be_saved_on_leaving_and_dropped_on_the_window(user, naming, open_on):
    user.key("Ctrl+K")
    user.press("Dark", user.window.storyboard)
    naming("mine")
    user.will_answer("Save")
    user.window.close()
    assert not user.window.isVisible()
    (user := open_on()).drop("mine.toml")
    board = user.window.storyboard
    assert board.isVisible() and board.windowTitle() == "mine.toml, 5.0 s" and board.film.dark.isChecked()
    with pytest.raises(physics.InputError, match="is a story, not a scenario"):
        physics.load("mine.toml")


def test_removing_and_typing_are_undone_and_an_error_is_of_the_chosen_shot(user):
    user.key("Ctrl+K")
    user.press("Add this view", board := user.window.storyboard)
    whole = board.script
    user.type(board.form.entries["end"], "2.5", enter=False)
    user.until(lambda: board.preview.caption.text().startswith("The end, 2.5 s, is not"))
    user.press("Remove", board)
    assert board.shots.count() == 1
    user.press("Undo", board)
    assert board.script.shots[1].end == 2.5 and board.shots.currentRow() == 1
    user.press("Undo", board)
    assert board.script == whole
    user.press("Find the next view", board)
    assert not board.isVisible() and "Ctrl+K" in user.texts(user.window.banner)


def test_a_flight_begins_with_its_first_movement_and_fills_its_shot_when_that_is_retimed(user, qtbot):
    user.key("Ctrl+Shift+K")
    qtbot.wait(1000)
    began = time.monotonic()
    for _ in range(2):
        user.drag(user.window.viewport, (300, 100), (340, 100))
        qtbot.wait(150)
    user.key("Ctrl+Shift+K")
    board = user.window.storyboard
    (flown,) = board.script.shots
    assert flown.hold < time.monotonic() - began + 0.8
    user.type(board.form.entries["hold"], "12", enter=False)
    expected = [own["at"] * 12 / flown.flight[-1]["at"] for own in flown.flight]
    assert [own["at"] for own in board.script.shots[0].flight] == pytest.approx(expected) and len(expected) > 2
