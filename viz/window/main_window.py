"""The window: its layout, and the wiring between its parts."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QDialog, QMainWindow, QWidget

from scenes.theme import THEMES
from viz.window.controls.panel import ControlPanel
from viz.window.dialogs.storeys import StoreyTable
from viz.window.documents import Documents
from viz.window.export_bar import ExportBar
from viz.window.graph_strip import GraphStrip
from viz.window.layout.arrangement import Arrangement
from viz.window.layout.placement import desktop_of, place
from viz.window.layout.stage import Stage
from viz.window.map.panel import MapPanel
from viz.window.menus import Menus
from viz.window.model.playback import Playback
from viz.window.model.session import Session
from viz.window.model.steering import Steering
from viz.window.pages.panel import PagePanel
from viz.window.selection.card import Card
from viz.window.style import apply_style
from viz.window.transport import Transport
from viz.window.view_bar import ViewBar
from viz.window.widgets import Banner, Fold, button, holding, row, scrolling

if TYPE_CHECKING:
    from viz.window.story.board import Storyboard

_PRESENTING = 1.35  # times the usual text


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, session: Session, settings: QSettings) -> None:
        super().__init__()
        self.session, self._settings = session, settings
        self.playback = Playback(session.run.end)
        self.presenting = False
        self._steering = Steering(session, self.playback, self)
        self._styled_for: object = None
        self.documents = Documents(session, settings, self, self._teach, lambda path: self.storyboard.open_file(path))
        self.stage = Stage(session, self.playback, self)
        self.viewport = self.stage.viewport
        self.controls, self.view_bar = ControlPanel(session), ViewBar(self.viewport, self._steering, self.toggle_map)
        self.banner, self.export_bar = Banner(), ExportBar()
        self.transport = Transport(session, self.playback, self.toggle_pin)
        self.pages = PagePanel(session, self.playback, self.documents.may_discard)
        self.graphs, self.map = GraphStrip(session, self.playback), MapPanel(session, self.playback)
        self._usually_shown: dict[QWidget, bool] = {}
        self._storeys: StoreyTable | None = None
        self.card = Card(self.viewport, self.pages)
        self._lay_out()
        self._restyle_widgets()  # only now, or a widget would be styled again for each ancestor that it gains
        self._restore()
        self._connect()
        self.menus = Menus(self)
        self._restyle_pictures()
        self._retitle()
        self.setAcceptDrops(True)
        self.viewport.setFocus()

    @property
    def em(self) -> int:
        usual = 12 if desktop_of(self).width() < 1700 else 14
        return round(usual * _PRESENTING) if self.presenting else usual

    def _lay_out(self) -> None:
        leave = button("Leave", self.toggle_presenting, name="Leave the presentation", help="Esc or F5")
        self.arrangement = Arrangement(
            scene=self.stage,
            bars=(self.view_bar, self.transport, self.export_bar),
            leave=holding(row(leave, margin=5)),
            banner=self.banner,
            controls=scrolling(self.controls),
            pages=self.pages,
            graphs=self.graphs,
            beside=self.map,
        )
        self.panels: dict[str, QWidget] = {"controls": self.arrangement.side, "graphs": self.graphs}
        self.setCentralWidget(self.arrangement)

    def _connect(self) -> None:
        session, banner = self.session, self.banner
        for source in (session, self.export_bar):
            source.problem.connect(banner.show_problem)
            source.notice.connect(banner.show_notice)
        session.run_changed.connect(self._follow_the_run)
        session.moved_on.connect(banner.hide)
        session.opened.connect(lambda: self.playback.seek(0))
        session.view_changed.connect(self._restyle)
        session.edited.connect(self._retitle)
        self.pages.switched.connect(lambda: self.menus.refresh())
        self.controls.gallery_wanted.connect(self.show_gallery)
        self.controls.record_wanted.connect(lambda: self.documents.choose_file("Open a record"))
        self.controls.plan_wanted.connect(self.documents.choose_plan)
        self.controls.storeys_wanted.connect(self.edit_storeys)
        self.pages.lesson_wanted.connect(lambda: self.documents.choose_file("Open a lesson"))

    def _follow_the_run(self) -> None:
        self.playback.set_duration(self.session.run.end)
        if self.playback.time > self.session.known_until:
            self.playback.seek(0)

    def _retitle(self) -> None:
        path = self.session.origin.path
        name = " ".join((path.name if path else self.session.run.title).split())
        self.setWindowTitle(f"{name}{' •' * self.session.modified} – Earthquake Robot Rescue")

    def _restyle(self) -> None:
        if self._restyle_widgets():
            self._restyle_pictures()

    def _restyle_widgets(self) -> bool:
        before, self._styled_for = self._styled_for, (self.session.view.theme, self.em)
        if before != self._styled_for:
            apply_style(THEMES[self.session.view.theme], self.em)
        return before != self._styled_for

    def _restyle_pictures(self) -> None:
        self.graphs.em = self.map.picture.em = self.arrangement.em = self.em
        for viewport in self.stage.viewports:
            viewport.em = self.em
            viewport.update()
        self.transport.set_theme(THEMES[self.session.view.theme])
        self.pages.restyled.emit()
        self.graphs.update()

    def toggle_presenting(self) -> None:
        """All but the scene, its buttons and an open page steps aside. The panels' keys bring them back."""
        self.presenting = not self.presenting
        if self.presenting:
            parts = (self.menuBar(), *self.panels.values(), self.map)
            self._usually_shown = {part: not part.isHidden() for part in parts}
        for part, shown in self._usually_shown.items():
            is_read = part is self.arrangement.side and self.pages.is_open
            part.setVisible(shown and (is_read or not self.presenting))
        self.view_bar.map.setChecked(not self.map.isHidden())
        self.arrangement.present(self.presenting)
        self._restyle()
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self.arrangement.share_out()
        self.menus.refresh()

    def toggle_pages(self) -> None:
        side = self.arrangement.side
        side.show() if side.isHidden() and self.pages.is_open else self.pages.toggle()

    def toggle_map(self) -> None:
        self.map.setVisible(self.map.isHidden())
        self.arrangement.halve()
        self.view_bar.map.setChecked(not self.map.isHidden())
        self.menus.refresh()

    def toggle_pin(self) -> None:
        """The summaries open side by side, unless another page is being read or the side panel is hidden."""
        session, pages = self.session, self.pages
        session.pin(None if session.pinned else session.run)
        if session.pinned and not (pages.is_open or self.arrangement.side.isHidden()):
            pages.tabs.setCurrentWidget(pages.summaries)

    def toggle_side_by_side(self) -> None:
        """It pins this run, if none is pinned."""
        self.session.stand_side_by_side(not self.session.peers)
        if self.session.pinned is None:
            self.toggle_pin()

    def _teach(self, path: Path) -> None:
        self.pages.experiments.open_file(path)
        self.pages.tabs.setCurrentWidget(self.pages.experiments)
        self.arrangement.side.show()

    def show_gallery(self) -> None:
        from viz.window.gallery.dialog import Gallery

        gallery = Gallery(self.session.run.title, THEMES[self.session.view.theme], self.em, self)
        gallery.accepted.connect(lambda: self.documents.open_preset(gallery.chosen))
        self.show_dialog(gallery)

    def edit_storeys(self) -> None:
        self._storeys = self._storeys or StoreyTable(self.session, self)
        self._storeys.show()
        self._storeys.raise_()

    @cached_property
    def storyboard(self) -> "Storyboard":
        from viz.window.story.board import Storyboard

        return Storyboard(self)

    def export(self, chosen: str) -> None:
        """`chosen` is a format, or "movie" or "figure" for the one of that kind that was used last."""
        from viz.window.dialogs.export import ExportDialog

        if self.export_bar.running:
            return self.banner.show_notice("One export is still running; wait for it, or cancel it.")
        self.session.end_drive()
        dialog = ExportDialog(self.session, self.playback.time, self.documents.folder, chosen, self._settings, self)
        dialog.accepted.connect(lambda: self.documents.remember_folder(Path(dialog.job.path)))
        dialog.accepted.connect(lambda: self.export_bar.start(dialog.job))
        return self.show_dialog(dialog)

    def show_dialog(self, dialog: QDialog) -> None:
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        # Space plays from everywhere, so it is Enter that presses a button.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focused, QAbstractButton):
            focused.click()
        elif event.key() == Qt.Key.Key_Escape and self.session.live:
            self.session.end_drive()
        elif event.key() == Qt.Key.Key_Escape and self.viewport.back_out():
            return
        elif event.key() == Qt.Key.Key_Escape and (self.session.busy or self.session.completion.working):
            self.session.cancel()
        elif event.key() == Qt.Key.Key_Escape and self.presenting:
            self.toggle_presenting()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for url in [url for url in event.mimeData().urls() if url.isLocalFile()][:1]:
            event.acceptProposedAction()
            self.documents.open_file(Path(url.toLocalFile()))

    def _folds(self) -> dict[str, Fold]:
        return {f"open/{fold.objectName() or fold.title}": fold for fold in self.controls.lasting_folds}

    def _restore(self) -> None:
        settings = self._settings
        self.session.side_by_side = bool(settings.value("side_by_side", False, bool))
        if place(self, settings.value("geometry")):
            self.arrangement.restore(settings)
        for key, fold in self._folds().items():
            fold.set_open(bool(settings.value(key, fold.is_open, bool)))
        for name, panel in self.panels.items():
            if settings.value(f"hidden/{name}", False, bool):
                panel.hide()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.documents.may_discard() and ("storyboard" not in vars(self) or self.storyboard.may_discard())):
            return event.ignore()
        return self.shut_down()

    def shut_down(self) -> None:
        """Without any question."""
        if self.presenting:
            self.toggle_presenting()
        self.map.hide()
        layout: dict[str, object] = {"geometry": self.saveGeometry(), "theme": self.session.view.theme}
        layout["side_by_side"] = self.session.side_by_side
        layout |= self.arrangement.to_remember()
        layout |= {key: fold.is_open for key, fold in self._folds().items()}
        layout |= {f"hidden/{name}": panel.isHidden() for name, panel in self.panels.items()}
        for key, value in layout.items():
            self._settings.setValue(key, value)
        self._settings.sync()
        self.playback.pause()
        self.session.close()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.hide()
        self.export_bar.cancel_and_wait()
        for viewport in self.stage.viewports:
            viewport.close()
        self.closed.emit()
