"""Gestures that move the camera. They edit the view's own pan and orbit, so what is seen can be saved and filmed."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF

from scenes.cameras.inside import LENS, STEEPEST, ZOOMS_INSIDE, has_a_place, room_stance, walker_of
from scenes.cameras.named import adjusted_shot, adjustment
from scenes.picking.approach import near, zoomed
from scenes.picking.things import Thing
from scenes.view import FARTHEST_PAN, INSIDE, Orbit, Pan, View, Walker, adjusted
from viz.window.gestures.drag import Drag
from viz.window.model.session import Session

if TYPE_CHECKING:
    from viz.window.viewport import Viewport

_DEGREES_A_PIXEL, _DEGREES_A_PIXEL_INSIDE = 0.35, 0.22


class _CameraDrag(Drag):
    def __init__(self, viewport: "Viewport", start: QPointF) -> None:
        self.viewport, self._last = viewport, start

    def step_to(self, position: QPointF) -> QPointF:
        moved, self._last = position - self._last, position
        return moved


class Orbiting(_CameraDrag):
    def move(self, position: QPointF) -> None:
        moved, session, shot = self.step_to(position), self.viewport.session, self.viewport.picture.shot
        orbit, rise = session.view.orbit, moved.y() * _DEGREES_A_PIXEL
        if shot and not self.viewport.swinging:  # no winding up against the ground or the zenith
            rise = min(max(rise, 1 - shot.elevation), 89 - shot.elevation)
        turn = _bearing(orbit.turn - moved.x() * _DEGREES_A_PIXEL)
        session.look({"orbit.turn": turn, "orbit.tilt": round(min(max(orbit.tilt + rise, -90), 90), 2)})


class Panning(_CameraDrag):
    def move(self, position: QPointF) -> None:
        _pan(self.viewport, self.step_to(position))


class Looking(_CameraDrag):
    """From inside, the camera stays where it is, and turns the way that the pointer goes."""

    def move(self, position: QPointF) -> None:
        moved, session = self.step_to(position), self.viewport.session
        degrees = _DEGREES_A_PIXEL_INSIDE / max(session.view.orbit.zoom, 1)
        session.look(turned(session, -moved.x() * degrees, -moved.y() * degrees))


def is_inside(view: View) -> bool:
    return view.mode == "3d" and view.camera in INSIDE


def turned(session: Session, left: float, up: float) -> dict[str, float]:
    """What turns an inside camera by so many degrees."""
    viewing, orbit = session.viewing, session.view.orbit
    if session.view.camera == "walk":
        stance = walker_of(viewing)
        pitch = min(max(stance.pitch + up, -STEEPEST), STEEPEST)
        return {"walker.heading": _bearing(stance.heading + left), "walker.pitch": round(pitch, 2)}
    usual = room_stance(viewing).pitch
    tilt = min(max(orbit.tilt - up, usual - STEEPEST, -90), usual + STEEPEST, 90)
    return {"orbit.turn": _bearing(orbit.turn + left), "orbit.tilt": round(float(tilt), 2)}


def zoom(viewport: "Viewport", factor: float, pointer: QPointF) -> None:
    """What is under the pointer stays there. From inside, it is the lens that zooms."""
    session, picture, aspect = viewport.session, viewport.picture, viewport.width() / viewport.height()
    if viewport.switching or picture.shot is None:
        return None
    if is_inside(session.view):
        before = float(np.clip(session.view.orbit.zoom, *ZOOMS_INSIDE))
        after = round(float(np.clip(before * factor, *ZOOMS_INSIDE)), 4)
        offset = (np.array(viewport.fractions(pointer)) - 0.5) * (2 * aspect, 2) * np.tan(np.radians(LENS / 2))
        right, up = np.degrees(np.arctan(offset / before) - np.arctan(offset / after)).tolist()
        return session.look(turned(session, -right, up) | {"orbit.zoom": after})
    table, own = _table(viewport), picture.framing(flat=session.view.mode == "2d")
    shot = adjusted_shot(own, getattr(session.view, table))  # the picture may be a notch behind
    wanted = zoomed(shot, own, factor, viewport.fractions(pointer), aspect, picture)
    return session.look({table: adjustment(own, wanted).model_dump()})


def fly_to(viewport: "Viewport", thing: Thing | None) -> None:
    """From inside, the camera only turns to it. From outside, a floor that was lifted off is put back for it."""
    session, picture, shot = viewport.session, viewport.picture, viewport.picture.shot
    if viewport.switching or shot is None or thing is None or not len(points := picture.points_of(thing)):
        return None
    if is_inside(session.view):
        x, y, z = points.mean(axis=0) - shot.eye
        heading, pitch = np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))]).tolist()
        return viewport.fly(turned(session, heading - 90 - shot.azimuth, pitch + shot.elevation))
    cut = picture.viewing.cuts.height(float(session.view.mode == "3d"))
    if cut is not None and points[:, 2].min() > cut:
        session.look({"floor": thing.floor})
        viewport.repaint()
    own = picture.framing(flat=session.view.mode == "2d")
    wanted = near(thing, points, shot, viewport.width() / viewport.height(), picture)
    return viewport.fly({_table(viewport): adjustment(own, wanted).model_dump()})


def reframe(viewport: "Viewport") -> None:
    """A walker stays where it is, and looks straight ahead."""
    view, table = viewport.session.view, _table(viewport)
    gaze = {"walker.pitch": Walker().pitch} if is_inside(view) else {}
    viewport.fly({table: type(getattr(view, table))().model_dump(), **gaze})


def choose_floor(viewport: "Viewport", floor: int | None) -> None:
    """A walker keeps its spot if there is room for it on that floor, so that floors can be compared."""
    session = viewport.session
    viewing = replace(session.viewing, view=adjusted(session.view, {"floor": floor}))
    walker = {} if has_a_place(viewing) else {"walker": Walker().model_dump()}
    viewport.fly({"floor": floor, "pan": Pan().model_dump(), "orbit": Orbit().model_dump(), **walker})


def _bearing(degrees: float) -> float:
    return round(float(degrees + 180) % 360 - 180, 2)


def _table(viewport: "Viewport") -> str:
    return "orbit" if viewport.session.view.mode == "3d" else "pan"


def _pan(viewport: "Viewport", moved: QPointF) -> None:
    if (shot := viewport.picture.shot) is None:
        return
    table = _table(viewport)
    values = getattr(viewport.session.view, table).model_dump()
    shift = (moved.y() * shot.plane[1] - moved.x() * shot.plane[0]) * shot.extent / viewport.height()
    for axis, metres in zip("xyz", shift, strict=True):
        if axis in values:
            values[axis] = round(float(np.clip(values[axis] + metres, -FARTHEST_PAN, FARTHEST_PAN)), 4)
    viewport.session.look({table: values})
