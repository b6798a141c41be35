"""The bar above the scene: the switch between the views, the camera, the floor, and what is being shown."""

from collections.abc import Callable
from typing import get_args

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from physics.compiling import is_compiling
from physics.run.growing import growth_of
from scenes.cameras.inside import floor_inside
from scenes.subjects.table import subject_of
from scenes.view import CAMERA_NAMES, Camera, Orbit, Pan, SideCamera
from scenes.viewing import Viewing
from viz.window.gestures.camera import choose_floor, is_inside
from viz.window.gestures.walking import WALKING_WORDS, walks
from viz.window.model.session import Session
from viz.window.model.steering import Steering, driving_words
from viz.window.viewport import Viewport
from viz.window.widgets import Choice, Line, button, row, tip

_POLL = 250  # ms; a run that is done sooner shows no progress


def _waiting_words(session: Session) -> str:
    """Empty if all that is on show is final."""
    if session.busy:
        return "Compiling, only this once…" if is_compiling() else "Computing…"
    if session.completion.run is None:
        return ""
    if growth_of(session.completion.run):
        return "Working out the search…" if session.completion.working else "Provisional: the search is unfinished."
    what, verb = ("fall", "is") if session.completion.run.sway.collapsed else ("contents", "are")
    whose = f"the {what}" if session.completion.run is session.run else f"the pinned run's {what}"
    return f"Working out {whose}…" if session.completion.working else f"Provisional: {whose} {verb} not worked out."


def _floors_on_offer(viewing: Viewing) -> dict[str, str]:
    """From the top down. There are none where a choice would uncover nothing."""
    view, roof = viewing.view, len(viewing.outline.elevations) - 1
    names = {floor: "Ground floor" if floor == 0 else f"Floor {floor}" for floor in range(roof)} | {roof: "Roof"}
    if is_inside(view):
        return {str(floor): name for floor, name in reversed(names.items())}
    camera = viewing.camera_at(float(view.mode == "3d"))
    floors = {str(floor): name for floor, name in reversed(names.items()) if viewing.cuts.can_lift_over(floor, camera)}
    covers = roof > 1 or 0 in viewing.world.contents or viewing.world.furnished or view.floor is not None
    return {"": "All floors"} | floors if floors and covers else {}


class ViewBar(QWidget):
    def __init__(self, viewport: Viewport, steering: Steering, toggle_map: Callable[[], None]) -> None:
        super().__init__()
        session = viewport.session
        self._viewport, self._session, self._mode = viewport, session, ""
        self.switch = button("", self.switch_view, "primary", help="Between the side view and the 3D world (V)")
        self.camera, self._caption = Choice("Camera", CAMERA_NAMES), Line("muted")
        self.camera.activated.connect(self._choose_camera)
        self.floor = Choice("Floor", {})
        self.floor.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.floor.setToolTip(
            tip("The floor to look at. From outside, all above it is lifted off (Page Up, Page Down)")
        )
        self.floor.activated.connect(self._choose_floor)
        self._floors: dict[str, str] = {}
        self.drive = button("", steering.toggle, help="From this moment on. W and S drive, A and D turn.")
        self.plan = button("Let it plan", steering.hand_back, help="The planner takes over from here (L)")
        self.forget = button("Forget my drive", lambda: session.change({"mission.inputs": None, "mission.end": None}))
        self.progress = QProgressBar(textVisible=False)
        self.cancel = button("Cancel", session.cancel, name="Cancel the run")
        self.progress.setAccessibleName("Progress of the run")
        self._poll = QTimer(self, interval=_POLL)
        self._poll.timeout.connect(lambda: self._show_progress(True))
        self.resume = button("Work them out", session.completion.restart)
        self.map = button("Map", toggle_map, name="Map over two sliders", help="Every run over two sliders (M)")
        self.map.setCheckable(True)
        driving = (self.drive, self.plan, self.forget)
        waiting = (self._caption, self.progress, self.cancel, self.resume)
        layout = row(self.switch, self.camera, self.floor, *driving, *waiting, self.map, margin=5, gap=8)
        layout.setStretchFactor(self._caption, 1)
        self.setLayout(layout)
        session.view_changed.connect(self._refresh)
        session.edited.connect(self._refresh)
        session.completion.switched.connect(self._refresh)
        self._refresh()

    def switch_view(self) -> None:
        self._session.look({"mode": "2d" if self._mode == "3d" else "3d"})

    def _show_progress(self, shown: bool) -> None:
        self.progress.setMaximum(0 if shown and is_compiling() else 100)  # nobody knows how far that has come
        self.progress.setValue(round(100 * self._session.share_done))
        self.progress.setVisible(shown)
        self.cancel.setVisible(shown)
        if shown:
            self._caption.say(_waiting_words(self._session))

    def _choose_camera(self) -> None:
        name, deep = self.camera.currentData(), self._mode == "3d"
        self._viewport.fly(
            {"camera": name, "orbit": Orbit().model_dump()}
            if deep
            else {"side_camera": name, "pan": Pan().model_dump()}
        )

    def step_floor(self, up: int) -> None:
        if self._floors and 0 <= (index := self.floor.currentIndex() - up) < self.floor.count():
            self.floor.setCurrentIndex(index)
            self._choose_floor()

    def _choose_floor(self) -> None:
        choose_floor(self._viewport, int(own) if (own := self.floor.currentData()) else None)

    def _offer_floors(self) -> None:
        viewing = self._session.viewing
        if (floors := _floors_on_offer(viewing)) != self._floors:
            self._floors = floors
            self.floor.offer(floors)
        shown = str(floor_inside(viewing) if is_inside(viewing.view) else viewing.view.floor)
        self.floor.select(shown if shown in floors else "")
        self.floor.setVisible(bool(floors))

    def _refresh(self) -> None:
        session, deep = self._session, self._session.view.mode == "3d"
        if self._mode != session.view.mode:
            self._mode = session.view.mode
            self.switch.setText("Switch to 2D" if deep else "Switch to 3D")
            self.switch.setAccessibleName(self.switch.text())
            self.camera.offer({name: CAMERA_NAMES[name] for name in get_args(Camera if deep else SideCamera)})
        self.camera.select(session.view.camera if deep else session.view.side_camera)
        self._offer_floors()
        mission = session.scenario.mission
        self.drive.setText("Stop driving" if session.live and not session.planner_drives else "Drive it yourself")
        self.drive.setAccessibleName(self.drive.text())
        self.drive.setVisible(subject_of(session.scenario).drivable and not session.busy)
        self.plan.setVisible(bool(session.live) and not session.planner_drives)
        self.forget.setVisible(mission.inputs is not None and not (session.live or session.busy))
        waiting = session.completion.run or session.run
        self.resume.setText("Go on" if growth_of(waiting) or waiting.sway.collapsed else "Work them out")
        self.resume.setVisible(session.completion.stopped)
        if not (session.busy or session.completion.working):
            self._poll.stop()
            self._show_progress(False)
        elif not self._poll.isActive():
            self._poll.start()
        # A preset's description may no longer be true of what has been made from it.
        described = not session.departed and session.scenario.description
        described = (WALKING_WORDS if walks(session.view) else driving_words(session)) or described
        self._caption.say(_waiting_words(session) or described or session.run.response.rock.name)
