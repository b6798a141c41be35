"""Uses the window as a person does: through keys, clicks and drags that Qt delivers."""

from pathlib import Path

import numpy as np
from PySide6 import __version_info__
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl, QVariantAnimation
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QScrollArea

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 60_000  # ms
_ENTERING = QPointF(600, 300) if __version_info__ >= (6, 12) else QPoint(600, 300)  # as each version takes it


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).copy()


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.session, self._qtbot = window, window.session, qtbot
        self.until(lambda: window.playback.playing)
        self.focus()

    def focus(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        """A camera on its way is taken straight to the end."""
        self.until(lambda: not self.session.busy)
        for motion in self.window.viewport.findChildren(QVariantAnimation):
            if motion.state() == QVariantAnimation.State.Running:
                motion.setCurrentTime(motion.duration())
        self._qtbot.wait(1)

    def key(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))

    def type(self, field, text, enter=True):
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def field(self, key):
        return self.window.controls.fields[key]

    def press(self, name, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        named = [b for b in buttons if b.isVisible() and name in (b.accessibleName(), b.text().replace("&", ""))]
        assert len(named) == 1, name
        for area in self.window.findChildren(QScrollArea):
            if area.isAncestorOf(named[0]):
                area.ensureWidgetVisible(named[0])
        QTest.mouseClick(named[0], LEFT, PLAIN, QPoint(8, named[0].height() // 2))
        self._qtbot.wait(1)

    def choose(self, choice, value):
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.findData(value), 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.settle()

    def open_preset(self, name, answer=None):
        """From the gallery. `answer` is to the question about unsaved changes."""
        self.press("Gallery…")
        (card,) = (card for card in self.dialog().cards if card.entry.name == name)
        if answer:
            self.will_answer(answer)
        QTest.mouseClick(card, LEFT)
        self.focus()
        self.settle()

    def drag(self, widget, *points, release=True, button=LEFT):
        first, *rest = (QPoint(round(x), round(y)) for x, y in points)
        QTest.mousePress(widget, button, PLAIN, first)
        for point in rest:
            QTest.mouseMove(widget, point)
            self._qtbot.wait(1)
        if release:
            QTest.mouseRelease(widget, button, PLAIN, (first, *rest)[-1])
        self.settle()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(Path(path).resolve()))])
        details = (Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        QApplication.sendEvent(self.window, QDragEnterEvent(_ENTERING, *details))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(600, 300), *details))

    def dialog(self):
        self.until(QApplication.activeModalWidget)
        return QApplication.activeModalWidget()

    def will_answer(self, answer):
        """For a question that blocks: a button's name, or a function of the dialog. Returns the dialogs met."""
        met = []

        def look():
            if not isinstance(dialog := QApplication.activeModalWidget(), QDialog):
                return QTimer.singleShot(10, self.window, look)
            met.append(dialog)
            return answer(dialog) if callable(answer) else self.press(answer, dialog)

        QTimer.singleShot(0, self.window, look)
        return met

    def scene(self, baked=False):
        """Two pictures in 3D are the same to the pixel only once their soft light is `baked`."""
        self.settle()
        viewport = self.window.viewport
        if baked:
            viewport.grabFramebuffer()
            self.until(lambda: not viewport.picture.builder.bakery.is_baking)
        return pixels_of(viewport.grabFramebuffer())

    def lean(self):
        """What `lean_of` should find in the scene."""
        drift = self.session.run.recording.at(self.window.playback.time).drifts[0, 0]
        return self.session.view.exaggeration * drift / 3.6

    def texts(self, widget):
        return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())
