"""The menus, and through them every key."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from physics.ground.records.catalogue import PREFIX, entries
from scenes.subjects.graphs import GRAPHS, GraphName
from viz.window.dialogs.help import HelpSheet
from viz.window.gestures.camera import fly_to
from viz.window.gestures.walking import walks
from viz.window.selection.finder import Finder, select_next
from viz.window.widgets import tip

if TYPE_CHECKING:
    from viz.window.main_window import MainWindow

_OWN_FILES = {
    "building.table": ("storeys", "Tables (*.csv *.txt *.xlsx)"),
    "building.floor_motions": ("floor motions", ""),
    "robot.file": ("robot", "MJCF or URDF (*.xml *.urdf *.mjcf)"),
    "rubble.file": ("terrain", "Meshes and height maps (*.stl *.obj *.png *.csv *.txt)"),
}
_SMALL_STEP, _LARGE_STEP = 0.02, 1.0  # s


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._ticks: dict[QAction, Callable[[], bool]] = {}
        bar = window.menuBar()
        menus = [bar.addMenu(title) for title in ("&File", "&Edit", "&View", "E&xplore", "&Playback")]
        for menu, fill in zip(menus, (self._file, self._edit, self._view, self._explore, self._playback), strict=True):
            fill(menu)
        self._add(bar.addMenu("&Help"), "Keys and pointer", lambda: window.show_dialog(HelpSheet(menus, window)), "F1")
        window.session.edited.connect(self.refresh)
        window.session.run_changed.connect(lambda: self.refresh())
        window.session.view_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self._undo.setEnabled(self._window.session.can_undo)
        self._redo.setEnabled(self._window.session.can_redo)
        for action, ticked in self._ticks.items():
            action.setChecked(ticked())

    def _add(
        self, menu: QMenu, text: str, do: Callable[[], object], *keys: str, ticked: Callable[[], bool] | None = None
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        if keys:
            self._window.addAction(action)  # a hidden menu bar's keys are dead
        action.triggered.connect(lambda: do())
        if ticked:
            action.setCheckable(True)
            action.triggered.connect(self.refresh)
            self._ticks[action] = ticked
        return action

    def _file(self, menu: QMenu) -> None:
        window, documents = self._window, self._window.documents
        self._add(menu, "Ga&llery of presets…", window.show_gallery, "Ctrl+G")
        self._add(menu, "&Open…", documents.choose_file, "Ctrl+O")
        recent, famous = menu.addMenu("Open &recent"), menu.addMenu("&Famous earthquakes")
        recent.aboutToShow.connect(lambda: self._list_recent(recent))
        famous.setToolTipsVisible(True)
        for entry in entries().values():
            action = self._add(famous, entry.title, partial(self._fetch, entry.name))
            action.setToolTip(tip(f"Downloaded once. Source: {entry.credit}."))
        own = menu.addMenu("&Bring your own")
        for key, (name, pattern) in _OWN_FILES.items():
            self._add(own, f"&{name.capitalize()}…", partial(documents.bring, key, f"Your {name}", pattern))
        menu.addSeparator()
        self._add(menu, "&Save", documents.save, "Ctrl+S")
        self._add(menu, "Save &as…", documents.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        self._add(menu, "Export a &movie…", partial(window.export, "movie"), "Ctrl+E")
        self._add(menu, "Export a &picture…", partial(window.export, "picture"))
        self._add(menu, "Export the &graphs…", partial(window.export, "figure"))
        self._add(menu, "Export a &web page…", partial(window.export, "html"))
        self._add(menu, "Export a &CSV…", partial(window.export, "csv"))
        menu.addSeparator()
        self._add(menu, "Add this view as a s&hot", lambda: window.storyboard.add_view(), "Ctrl+K")
        self._add(
            menu, "Record a fl&ight as a shot, or stop", lambda: window.storyboard.toggle_flight(), "Ctrl+Shift+K"
        )
        self._add(menu, "Stor&y…", lambda: window.storyboard.reveal())
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.documents.recent:
            self._add(menu, str(path).replace("&", "&&"), partial(self._window.documents.open_file, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _fetch(self, name: str) -> None:
        self._window.documents.use_record({"ground.file": PREFIX + name})

    def _edit(self, menu: QMenu) -> None:
        window = self._window
        self._undo = self._add(menu, "&Undo", window.session.undo, "Ctrl+Z")
        self._redo = self._add(menu, "&Redo", window.session.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        menu.addActions(window.viewport.grabbing.actions)
        menu.addSeparator()
        self._add(menu, "&Storeys…", window.edit_storeys)
        self._add(menu, "&Pin or unpin the run", window.toggle_pin, "P")
        self._add(menu, "Side &by side with the pinned run", window.toggle_side_by_side, "B", ticked=self._is_split)

    def _is_split(self) -> bool:
        return bool(self._window.session.peers)

    def _view(self, menu: QMenu) -> None:
        window, session = self._window, self._window.session
        self._add(menu, "&Switch 2D and 3D", window.view_bar.switch_view, "V")
        self._add(menu, "&Reframe", window.viewport.reframe, "R")
        self._add(menu, "&Map over two sliders", window.toggle_map, "M", ticked=partial(_shown, window.map))
        graphs = menu.addMenu("&Graphs")
        for name, (title, _) in GRAPHS.items():
            self._add(graphs, title, partial(self._toggle_graph, name), ticked=partial(self._has_graph, name))
        menu.addSeparator()

        def dark() -> bool:
            return session.view.theme == "dark"

        self._add(menu, "&Dark theme", lambda: session.look({"theme": "light" if dark() else "dark"}), "T", ticked=dark)
        self._add(menu, "&Presentation mode", window.toggle_presenting, "F5", ticked=lambda: window.presenting)
        menu.addSeparator()
        controls, strip = window.panels["controls"], window.panels["graphs"]
        self._add(menu, "Show the controls", partial(_toggle, controls), "Ctrl+1", ticked=partial(_shown, controls))
        self._add(menu, "Show the pages", window.toggle_pages, "Ctrl+2", ticked=lambda: window.pages.is_open)
        self._add(menu, "Show the graphs", partial(_toggle, strip), "Ctrl+3", ticked=partial(_shown, strip))

    def _explore(self, menu: QMenu) -> None:
        window, viewport, session = self._window, self._window.viewport, self._window.session
        self._add(menu, "&Find a thing…", lambda: window.show_dialog(Finder(viewport)), "Ctrl+F")
        self._add(menu, "Select the &next thing", partial(select_next, session, 1), "J")
        self._add(menu, "Select the thing &before", partial(select_next, session, -1), "Shift+J")
        self._add(menu, "Fly &to the selected thing", lambda: fly_to(viewport, session.selected), "F")
        menu.addSeparator()
        self._add(menu, "A floor &up", partial(window.view_bar.step_floor, 1), "PgUp")
        self._add(menu, "A floor &down", partial(window.view_bar.step_floor, -1), "PgDown")
        self._add(menu, "&Go inside, and walk", viewport.walking.toggle, "G", ticked=lambda: walks(session.view))

    def _has_graph(self, name: GraphName) -> bool:
        return name in self._window.session.view.graphs

    def _toggle_graph(self, name: GraphName) -> None:
        graphs = self._window.session.view.graphs
        others = [other for other in graphs if other != name]
        self._window.session.look({"graphs": (others or graphs) if name in graphs else [*graphs, name]})

    def _playback(self, menu: QMenu) -> None:
        playback = self._window.playback
        self._add(menu, "&Play or pause", playback.toggle, "Space")
        self._add(menu, "&Restart", partial(playback.seek, 0), "Home")
        self._add(menu, "Step &back", lambda: playback.step(-_SMALL_STEP * min(playback.speed, 1)), "Left")
        self._add(menu, "Step &forward", lambda: playback.step(_SMALL_STEP * min(playback.speed, 1)), "Right")
        self._add(menu, "A second back", partial(playback.step, -_LARGE_STEP), "Shift+Left")
        self._add(menu, "A second forward", partial(playback.step, _LARGE_STEP), "Shift+Right")


def _shown(panel: QWidget) -> bool:
    return not panel.isHidden()


def _toggle(panel: QWidget) -> None:
    panel.setVisible(panel.isHidden())
