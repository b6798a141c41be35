"""Opening and saving: presets, scenario files, records, plans, lessons and stories, and the list of recent ones."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from physics.errors import InputError, sentence_for
from physics.files import read_toml
from physics.keys import PLAN_KEY
from physics.storage import FORMAT, load
from scenes.theme import THEMES
from scenes.view import with_view
from viz.window.dialogs.details import DETAILS, Details
from viz.window.dialogs.records import DetailsDialog, SiblingsDialog, Unsettled, examine
from viz.window.model.session import Session
from viz.window.model.worker import Worker
from viz.window.widgets import ask

_RECENT = 10
_Answer = QMessageBox.StandardButton
_Opener = Callable[[Path], None]


class Documents(QObject):
    def __init__(self, session: Session, settings: QSettings, window: QWidget, teach: _Opener, tell: _Opener) -> None:
        """`teach` opens a lesson, and `tell` a story."""
        super().__init__(window)
        self._session, self._settings, self._window, self._reader = session, settings, window, Worker(self)
        self._teach, self._tell = teach, tell

    @property
    def recent(self) -> list[Path]:
        names = str(self._settings.value("recent", ""))
        return [Path(name) for name in names.split("\n") if name]

    @property
    def folder(self) -> Path:
        folder = Path(str(self._settings.value("folder", Path.cwd())))
        return folder if folder.is_dir() else Path.cwd()

    def remember(self, path: Path) -> None:
        recent = dict.fromkeys([path.resolve(), *self.recent])
        self._settings.setValue("recent", "\n".join(map(str, list(recent)[:_RECENT])))
        self.remember_folder(path)

    def remember_folder(self, path: Path) -> None:
        self._settings.setValue("folder", str(path.resolve().parent))

    def may_discard(self) -> bool:
        if not self._session.modified:
            return True
        question = "The parameters have changed. Save them as a scenario first?"
        answer = ask(self._window, question, _Answer.Save | _Answer.Discard | _Answer.Cancel)
        return answer == _Answer.Discard or (answer == _Answer.Save and self.save())

    def open_preset(self, name: str) -> None:
        if self.may_discard():
            self._reader.abandon()
            self._session.open(load(name))

    def choose_file(self, title: str = "Open a scenario, a record, a plan, a lesson or a story") -> None:
        if name := QFileDialog.getOpenFileName(self._window, title, str(self.folder))[0]:
            self.open_file(Path(name))

    def choose_plan(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Open a floor plan", str(self.folder), "Plans (*.toml)")
        if name:
            self.remember_folder(Path(name))
            self._session.set(PLAN_KEY, name)

    def bring(self, key: str, title: str, pattern: str) -> None:
        """A file for that key of the scenario on show."""
        if not (name := QFileDialog.getOpenFileName(self._window, title, str(self.folder), pattern)[0]):
            return
        self.remember_folder(Path(name))
        if key not in DETAILS:
            self._session.change({key: name})
            return
        details = Details(title, key, name, self._session, self._window)
        details.finished.connect(details.deleteLater)
        details.open()

    def open_file(self, path: Path) -> None:
        from viz.lessons import is_lesson

        self._reader.abandon()
        if path.suffix.lower() != ".toml":
            self._reader.submit(
                lambda: examine(path),
                lambda files: self._offer(path, files),
                lambda error: self._ask(path, error),
            )
            return
        try:
            if is_lesson(path):
                self._teach(path)
            elif "shot" in (tables := read_toml(path, FORMAT)):
                self._tell(path)
            elif isinstance(tables.get("rooms"), list):
                self._session.set(PLAN_KEY, str(path))
            else:
                scenario = load(path)
                if self.may_discard():
                    self._session.open(scenario, path.resolve())
        except InputError as error:
            self._fail(error)
        else:
            self.remember(path)

    def use_record(self, changes: dict[str, object]) -> None:
        """The building, the robot and the view stay. Where no work is at stake, it is no change to save."""
        session = self._session
        if session.modified or session.origin.path:
            session.change(changes)
        else:
            session.open(load(with_view(session.scenario, session.view), changes))

    def save(self) -> bool:
        path = self._session.origin.path
        return self._write(path) if path else self.save_as()

    def save_as(self) -> bool:
        dialog = QFileDialog(self._window, "Save the scenario", str(self.folder), "Scenarios (*.toml)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("toml")
        dialog.selectFile(str(self._session.origin.path or "scenario.toml"))
        chosen = dialog.exec()
        dialog.deleteLater()
        return bool(chosen) and self._write(Path(dialog.selectedFiles()[0]))

    def _write(self, path: Path) -> bool:
        try:
            self._session.save(path)
        except (InputError, OSError) as error:
            self._fail(error)
            return False
        self.remember(path)
        return True

    def _offer(self, path: Path, files: dict[str, Path]) -> None:
        if files:
            self._use_after(SiblingsDialog(path, files, self._window), path)
        else:
            self.remember(path)
            self.use_record({"ground.file": str(path)})

    def _ask(self, path: Path, error: Exception) -> None:
        if isinstance(error, Unsettled):
            self._use_after(DetailsDialog(path, error.needs, THEMES[self._session.view.theme], self._window), path)
        else:
            self._fail(error)

    def _use_after(self, dialog: DetailsDialog | SiblingsDialog, path: Path) -> None:
        dialog.accepted.connect(lambda: self.remember(path))
        dialog.accepted.connect(lambda: self.use_record(dialog.changes()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _fail(self, error: Exception) -> None:
        self._session.problem.emit(sentence_for(error))
