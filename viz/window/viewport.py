"""The scene. The pointer edits the view's own pan and orbit, so what is seen can be saved and filmed."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtOpenGL import QOpenGLFramebufferObject
from PySide6.QtWidgets import QWidget
from pyvistaqt import QtInteractor

from scenes.geometry.shot import ease
from scenes.picture import Picture
from scenes.view import FARTHEST_PAN, ZOOMS
from viz.window.model.playback import Playback
from viz.window.model.session import Session

SAMPLES = 4
_SWING = 900  # ms
_DEGREES_A_PIXEL = 0.35
_ZOOM_A_NOTCH = 1.15


class Viewport(QtInteractor):
    painted = Signal()

    def __init__(self, session: Session, playback: Playback, parent: QWidget) -> None:
        super().__init__(parent, multi_samples=SAMPLES, auto_update=False, off_screen=False, lighting="none")
        self._session, self._playback = session, playback
        self.picture = Picture(self.renderer)
        self.em = 12
        self._stale = True
        self._swung = float(session.view.mode == "3d")
        self._swing = QVariantAnimation(self)
        self._swing.valueChanged.connect(self._swing_to)
        self._pointer = QPointF()
        self.setAcceptDrops(False)  # files are the window's business
        self.setAccessibleName("Scene")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMinimumSize(240, 160)
        session.run_changed.connect(self._reload)
        session.view_changed.connect(self._reload)
        playback.moved.connect(self._redraw)

    @property
    def swinging(self) -> bool:
        return self._swing.state() == QVariantAnimation.State.Running

    def reframe(self) -> None:
        name = self._table()
        self._session.look({name: type(getattr(self._session.view, name))().model_dump()})

    def _reload(self) -> None:
        self._stale, target = True, float(self._session.view.mode == "3d")
        if target != (self._swing.endValue() if self.swinging else self._swung):
            start = self._swung
            self._swing.stop()
            self._swing.blockSignals(True)
            self._swing.setKeyValues([(0.0, start), (1.0, target)])
            self._swing.setDuration(round(_SWING * abs(target - start)))
            self._swing.blockSignals(False)
            self._swing.start()
        self.update()

    def _swing_to(self, share: float) -> None:
        self._swung = share
        self.update()

    def _redraw(self) -> None:
        self.update()

    def initializeGL(self) -> None:
        """VTK asks the bound framebuffer for its colour depth, and under Wayland Qt has bound none yet."""
        stand_in = QOpenGLFramebufferObject(1, 1)
        stand_in.bind()
        super().initializeGL()
        stand_in.release()

    def paintGL(self) -> None:
        """Loading waits for the paint, so that a burst of changes costs one."""
        if self._closed:
            return
        session = self._session
        if self._stale:
            self._stale = False
            self.picture.load(session.run, session.view, pinned=session.pinned)
        natural = min(max(self.width(), 1.3 * self.height()) / 72, 1.5 * self.em)
        size = max(10, min(max(self.em, natural), self.height() / 22, self.width() / 34))
        self.picture.text_size = round(size * self.devicePixelRatioF())
        self.picture.show(self._playback.time, ease(self._swung))
        super().paintGL()
        self.painted.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        """VTK's own interactor hears nothing."""

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        self.reframe()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            return
        moved, self._pointer = event.position() - self._pointer, event.position()
        plain = event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers()
        if plain and self._session.view.mode == "3d":
            self._orbit(moved)
        else:
            self._pan(moved)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(_ZOOM_A_NOTCH ** (event.angleDelta().y() / 120), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(1 + event.value(), event.position())
            return True
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _table(self) -> str:
        return "orbit" if self._session.view.mode == "3d" else "pan"

    def _orbit(self, moved: QPointF) -> None:
        orbit, shot = self._session.view.orbit, self.picture.shot
        rise = moved.y() * _DEGREES_A_PIXEL
        if shot and not self.swinging:  # no winding up against the ground or the zenith
            rise = min(max(rise, 1 - shot.elevation), 89 - shot.elevation)
        turn = (orbit.turn - moved.x() * _DEGREES_A_PIXEL + 180) % 360 - 180
        self._session.look({"orbit.turn": round(turn, 2), "orbit.tilt": round(min(max(orbit.tilt + rise, -90), 90), 2)})

    def _pan(self, moved: QPointF, zoom: float | None = None) -> None:
        if (shot := self.picture.shot) is None:
            return
        table = self._table()
        values = getattr(self._session.view, table).model_dump()
        shift = (moved.y() * shot.axes[1] - moved.x() * shot.axes[0]) * shot.extent / self.height()
        for axis, metres in zip("xyz", shift, strict=True):
            if axis in values:
                values[axis] = round(float(np.clip(values[axis] + metres, -FARTHEST_PAN, FARTHEST_PAN)), 4)
        self._session.look({table: values | {"zoom": zoom or values["zoom"]}})

    def _zoom(self, factor: float, pointer: QPointF) -> None:
        """What is under the pointer stays there."""
        before = getattr(self._session.view, self._table()).zoom
        zoom = round(min(max(before * factor, ZOOMS[0]), ZOOMS[1]), 4)
        self._pan((QPointF(self.rect().center()) - pointer) * (1 - before / zoom), zoom)
