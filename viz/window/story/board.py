"""The storyboard: a list of shots beside a preview. The window can be used meanwhile, to find the next one."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QListWidget,
    QMessageBox,
    QPushButton,
)

from physics.errors import InputError, sentence_for
from physics.files import output_path
from viz.jobs import Job
from viz.movie.finish import finish_for
from viz.story.script import (
    STORY_EXTENSIONS,
    Script,
    Shot,
    read_script,
    save_script,
    script_from,
    seconds_of,
    tables_for,
)
from viz.window.dialogs.preview import Preview
from viz.window.story.film_form import FilmForm
from viz.window.story.form import ShotForm
from viz.window.story.taking import FlightRecorder, with_this_view
from viz.window.widgets import Slider, ask, button, column, label, row

if TYPE_CHECKING:
    from viz.window.main_window import MainWindow

_PREVIEW = (36, 21)  # in text sizes
_STEPS = 100
_Answer = QMessageBox.StandardButton


class Storyboard(QDialog):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self.script, self._saved = window, Script(), Script()
        self._flying = self.script  # with the shot that is being recorded
        self._recorder = FlightRecorder(window.viewport, window.session, window.playback)
        self._earlier: list[tuple[Script, int]] = []  # each with the shot that was chosen
        self._typed: object = None
        self._path: Path | None = None
        self.shots, self.form, self.moment = QListWidget(), ShotForm(self._edit), Slider("Moment of the shot")
        self.preview = Preview((window.session.run, None), QSize(*_PREVIEW) * window.fontInfo().pixelSize())
        self.film, self._undoing = FilmForm(), button("Undo", self._undo, help="Ctrl+Z")
        QShortcut(QKeySequence.StandardKey.Undo, self, self._undo)
        self.film.dark.clicked.connect(self._set_the_theme)
        self.problem = label(role="problem", wraps=True)
        self._lay_out()
        self.shots.currentRowChanged.connect(lambda: self._select())
        self.moment.dragged.connect(lambda share, _goes_on: self.moment.setValue(round(share * _STEPS)))
        for change in (self.moment.valueChanged, self.film.picture_size.currentTextChanged):
            change.connect(lambda: self._preview())
        self.finished.connect(lambda: self.preview.stop())
        self._list(0)

    def _lay_out(self) -> None:
        self.moment.setRange(0, _STEPS)
        self.shots.setAccessibleName("Shots")
        self.shots.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        adding = row(
            button("Add this view", self.add_view),
            button("Record a flight", self.toggle_flight),
            button("Add a card", self._add_card),
        )
        ordering = row(
            button("Earlier", lambda: self._move(-1)),
            button("Later", lambda: self._move(1)),
            button("Remove", self._remove),
            self._undoing,
        )
        files = row(
            button("Open…", lambda: self._attempt(self._open)),
            button("Save…", lambda: self._attempt(self._save)),
            button("Find the next view", self._step_aside, help="The board steps aside until Ctrl+K"),
            None,
            button("Export the film…", lambda: self._attempt(self._export), "primary"),
        )
        sides = row(column(adding, self.shots, ordering, self.form), column(self.moment, self.preview), gap=14)
        self.setLayout(column(sides, self.problem, self.film, files, margin=12))
        for own in self.findChildren(QPushButton):
            own.setAutoDefault(False)

    def add_view(self) -> None:
        if not self._recorder.recording:
            self._change(self._with_this_view())
            self._window.banner.hide()
            self._list(len(self.script.shots) - 1)
            self.show()

    def toggle_flight(self) -> None:
        """The board steps aside meanwhile."""
        if self._recorder.recording:
            *others, flown = self._flying.shots
            self._change(replace(self._flying, shots=(*others, self._recorder.stop(flown))))
            self._window.banner.hide()
            self._list(len(others))
            return self.show()
        self._flying = self._with_this_view()
        self._recorder.start()
        self._step_aside("Recording a flight: orbit, zoom or walk, and then press Ctrl+Shift+K.")
        return self._window.viewport.setFocus()

    def _step_aside(self, notice: str = "Find a view and a moment, and then press Ctrl+K.") -> None:
        self.reject()
        self._window.activateWindow()
        self._window.banner.show_notice(notice)

    @property
    def _is_saved(self) -> bool:
        return self.script == self._saved or not self.script.shots

    def may_discard(self) -> bool:
        if self._is_saved:
            return True
        question = "The story has changed. Save it first?"
        if (answer := ask(self._window, question, _Answer.Save | _Answer.Discard | _Answer.Cancel)) == _Answer.Save:
            self._attempt(self._save)
            self.setVisible(self.isVisible() or bool(self.problem.text()))
        return answer == _Answer.Discard or self._is_saved

    def _change(self, script: Script, typed: object = None) -> None:
        """One step to undo, unless it goes on with what was last `typed`."""
        if typed is None or typed != self._typed:
            self._earlier.append((self.script, self.shots.currentRow()))
        self.script, self._typed = script, typed

    def _undo(self) -> None:
        if self._earlier:
            (self.script, selected), self._typed = self._earlier.pop(), None
            self._list(selected)

    def _set_the_theme(self, dark: bool) -> None:
        self._change(replace(self.script, theme="dark" if dark else "light"))
        self._list(self.shots.currentRow())

    def _sum_up(self) -> None:
        lengths = [seconds_of(shot) for shot in self.script.shots]
        length = f", {sum(filter(None, lengths)):.1f} s" if lengths and None not in lengths else ""
        self.setWindowTitle(f"{self._path.name if self._path else 'Story'}{length}{'' if self._is_saved else ' •'}")
        self.film.dark.setChecked(self.script.theme == "dark")
        self._undoing.setEnabled(bool(self._earlier))

    def reveal(self) -> None:
        self.show()
        self.raise_()
        self._preview()

    def _with_this_view(self) -> Script:
        window = self._window
        window.session.end_drive()
        return with_this_view(self.script, window.viewport, window.session, window.playback)

    def _add_card(self) -> None:
        self._arrange([*self.script.shots, Shot(card="Title", hold=3.0)], len(self.script.shots))

    def _move(self, by: int) -> None:
        shots, place = list(self.script.shots), self.shots.currentRow()
        if shots and 0 <= place + by < len(shots):
            shots.insert(place + by, shots.pop(place))
            self._arrange(shots, place + by)

    def _remove(self) -> None:
        place = self.shots.currentRow()
        self._arrange([shot for index, shot in enumerate(self.script.shots) if index != place], place)

    def _arrange(self, shots: list[Shot], selected: int) -> None:
        self._change(replace(self.script, shots=tuple(shots)))
        self._list(selected)

    def _list(self, selected: int) -> None:
        self.shots.clear()
        self.shots.addItems([self._line(index) for index in range(len(self.script.shots))])
        self.shots.setCurrentRow(min(selected, len(self.script.shots) - 1))
        self._select()
        self._sum_up()

    def _line(self, index: int) -> str:
        shot = self.script.shots[index]
        kind = "Card" if shot.card else "Flight" if shot.flight else "Move" if len(shot.camera) > 1 else "Shot"
        scenario = self.script.scenarios.get(shot.scenario)
        words = shot.card or " ".join(shot.caption) or (scenario and scenario.title) or shot.scenario
        return f"{index + 1}. {kind}: {words}"

    @property
    def _chosen(self) -> tuple[Shot, Shot | None] | None:
        """With the shot before it."""
        shots, place = self.script.shots, self.shots.currentRow()
        return (shots[place], shots[place - 1] if place else None) if 0 <= place < len(shots) else None

    def _select(self) -> None:
        self.problem.clear()
        self.form.setVisible(bool(self._chosen))
        if self._chosen:
            self.form.show_shot(*self._chosen)
        self._preview()

    def _edit(self, key: str) -> None:
        def apply() -> None:
            assert self._chosen
            shots, place = list(self.script.shots), self.shots.currentRow()
            shots[place] = self.form.applied(key, *self._chosen, self._window.session.view.graphs)
            self._change(replace(self.script, shots=tuple(shots)), typed=(place, key))
            self._sum_up()
            self.shots.item(place).setText(self._line(place))
            self._preview()

        self._attempt(apply)

    def _preview(self) -> None:
        if not self._chosen:
            return self.preview.show_words("Find a view and a moment in the window, and add it as the first shot.")
        tables = tables_for(replace(self.script, shots=self._chosen[:1]))
        size = self.film.picture_size.currentText()
        job = Job("story", "", tables, film={"size": size}, time=self.moment.value() / _STEPS)
        return self.preview.show_job(job, "The slider above goes through the shot.")

    def _attempt(self, work: Callable[[], None]) -> None:
        self.problem.clear()
        try:
            work()
        except (InputError, OSError) as error:
            self.problem.setText(sentence_for(error))

    def _file(self, title: str, usual: str, pattern: str) -> Path | None:
        name = QFileDialog.getSaveFileName(self, title, str(self._window.documents.folder / usual), pattern)[0]
        return Path(name if Path(name).suffix else name + Path(usual).suffix) if name else None

    def _open(self) -> None:
        folder = str(self._window.documents.folder)
        if name := QFileDialog.getOpenFileName(self, "Open a story", folder, "Stories (*.toml)")[0]:
            self.open_file(Path(name))

    def open_file(self, path: Path) -> None:
        script = read_script(path)
        if self.may_discard():
            self.script = self._saved = script
            self._earlier, self._path = [], path
            self._list(0)
            self.reveal()

    def _save(self) -> None:
        script_from(tables_for(self.script))  # what is saved must open again
        if path := self._file("Save the story", str(self._path or "story.toml"), "Stories (*.toml)"):
            save_script(self.script, path)
            self._saved, self._path = self.script, path
            self._window.documents.remember(path)
            self._sum_up()

    def _export(self) -> None:
        script_from(tables := tables_for(self.script))
        film = self.film.arguments()
        if self._window.export_bar.running:
            raise InputError("One export is still running; wait for it, or cancel it.")
        if path := self._file("Export the film", "story.mp4", "Films (*.mp4 *.webm *.gif)"):
            target = output_path(path, STORY_EXTENSIONS, inputs=self.script)
            finish_for(target, sound=film["sound"], audio=None, max_size=film["max_size"])
            self._window.export_bar.start(Job("story", str(path), tables, film=film))
