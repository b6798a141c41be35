"""What the window shows, as a story's shot: one view, or a flight by hand."""

from dataclasses import replace
from itertools import count
from time import monotonic

from PySide6.QtCore import QObject, QTimer

from physics.parameters import flatten
from physics.scenario import Scenario, changed
from scenes.cameras.inside import walker_of
from scenes.cameras.named import adjustment
from scenes.view import INSIDE, view_of
from viz.story.script import Script, Shot, Station
from viz.window.model.comparison import names_of
from viz.window.model.playback import Playback
from viz.window.model.session import Session
from viz.window.viewport import Viewport

_USUAL_SECONDS = 5.0  # of film
_EVERY = 100  # ms, in a flight
_SAID_BY_THE_SHOT = ("mode", "speed", "theme", "graphs", "camera", "side_camera", "floor", "pan", "orbit", "walker")


def with_this_view(script: Script, viewport: Viewport, session: Session, playback: Playback) -> Script:
    """A shot more, from this moment on. At the run's end it is a still."""
    scenarios, view, run = dict(script.scenarios), session.view, session.run

    def name_of(scenario: Scenario, title: str) -> str:
        bare = changed(scenario, {"title": title}).model_copy(update={"view": {}})
        unused = (name for number in count(1) if (name := f"scene-{number}") not in scenarios)
        name = next((name for name, own in scenarios.items() if own == bare), None) or next(unused)
        scenarios[name] = bare
        return name

    titles = names_of(run, session.peers[0]) if session.peers else (run.title,)
    first, *others = (name_of(own.scenario, title) for own, title in zip((run, *session.peers), titles, strict=False))
    usual = flatten(view_of(scenarios[first]).model_dump())
    looks = {
        f"view.{key}": value
        for key, value in flatten(view.model_dump(exclude=set(_SAID_BY_THE_SHOT), exclude_none=True)).items()
        if value != usual.get(key)
    }
    last = int(100 * run.end) / 100
    start = min(round(playback.time, 2), last)
    end = min(round(start + _USUAL_SECONDS * view.speed, 2), last)
    shot = Shot(first, "".join(others), looks, start, end, view.speed, hold=_USUAL_SECONDS * (start == end))
    shot = replace(shot, camera=(station_of(viewport, session),))
    return replace(
        script, theme=script.theme if script.shots else view.theme, scenarios=scenarios, shots=(*script.shots, shot)
    )


def station_of(viewport: Viewport, session: Session) -> Station:
    view, picture = session.view, viewport.picture
    flat = view.mode == "2d"
    station: Station = {"name": view.side_camera if flat else view.camera, "view": view.mode}
    station |= {} if view.floor is None else {"floor": view.floor}
    if not flat and view.camera == "walk":
        stance = walker_of(replace(picture.viewing, view=view))
        return station | {"x": stance.place[1], "y": stance.place[2], "heading": stance.heading, "pitch": stance.pitch}
    if not flat and view.camera in INSIDE:
        return station
    by = adjustment(picture.framing(flat), picture.held_shot) if picture.held_shot else view.pan if flat else view.orbit
    return station | by.model_dump(exclude_defaults=True)


class FlightRecorder(QObject):
    """It notes where the camera is, and how far the run has played."""

    def __init__(self, viewport: Viewport, session: Session, playback: Playback) -> None:
        super().__init__(viewport)
        self._viewport, self._session, self._playback = viewport, session, playback
        self._timer = QTimer(self, interval=_EVERY)
        self._timer.timeout.connect(self._note)

    @property
    def recording(self) -> bool:
        return self._timer.isActive()

    def start(self) -> None:
        self._began, self._stations = monotonic(), list[Station]()
        self._from = self._reached = self._playback.time
        self._note()
        self._timer.start()

    def stop(self, shot: Shot) -> Shot:
        """That shot, flown. If the run played for only part of the time, its last moment is held for the rest."""
        self._timer.stop()
        self._note()
        end = max(shot.start, int(100 * self._reached) / 100)
        hold = max(self._stations[-1]["at"] - (end - shot.start) / (shot.speed or 1), 0)
        return replace(
            shot,
            camera=(),
            flight=tuple(self._stations),
            end=end,
            hold=round(hold, 2) or _USUAL_SECONDS * (end == shot.start),
        )

    def _note(self) -> None:
        stations = self._stations
        station = station_of(self._viewport, self._session) | {"at": round(monotonic() - self._began, 3)}
        self._reached = max(self._reached, self._playback.time)
        if len(stations) == 1 and self._reached == self._from and stations[0] | {"at": station["at"]} == station:
            self._began = monotonic()  # it begins when the camera or the run does
            return
        if stations and station["at"] <= stations[-1]["at"]:
            return
        if len(stations) > 1 and all(own | {"at": station["at"]} == station for own in stations[-2:]):
            stations.pop()  # a rest needs only its two ends
        stations.append(station)
