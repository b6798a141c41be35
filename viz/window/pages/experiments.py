"""What to try: a lesson sets the scene, asks for a prediction, and states what the runs gave."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from physics.errors import InputError, sentence_for
from physics.simulation import simulate_quietly
from physics.trajectory import Trajectory
from viz.lessons import Lesson, lesson_files, read_lesson, title_of
from viz.window.model.session import Session
from viz.window.model.worker import Worker
from viz.window.widgets import STRETCH, WrappingButton, button, column, holding, label, scrolling


class Experiments(QWidget):
    file_wanted = Signal()
    scene_set = Signal()

    def __init__(self, session: Session, may_discard: Callable[[], bool]) -> None:
        super().__init__()
        self._session, self._may_discard, self._worker = session, may_discard, Worker(self)
        self._files = {title_of(path): path for path in lesson_files()}
        self._pinned: Trajectory | None = None
        self._area = scrolling(QWidget())
        self.setLayout(column(self._area))
        self._list()

    def open_file(self, path: Path) -> None:
        lesson = read_lesson(path)
        self._files[lesson.title] = path
        self._begin(lesson)

    def _choose(self, path: Path) -> None:
        try:
            self.open_file(path)
        except InputError as error:  # a teacher's file may have changed since
            self._fail(error)

    def _page(self, *items: QWidget | QLayout) -> None:
        if old := self._area.takeWidget():
            old.deleteLater()  # its button is still handling the click
        self._area.setWidget(holding(column(*items, STRETCH, margin=9)))

    def _list(self) -> None:
        self._worker.abandon()
        self._unpin()
        self._page(
            label("Each experiment sets the scene and asks you to predict.", "muted", wraps=True),
            *(WrappingButton(title, partial(self._choose, path)) for title, path in self._files.items()),
            button("Open a lesson file…", self.file_wanted.emit, "link"),
        )

    def _heading(self, lesson: Lesson) -> tuple[QWidget, ...]:
        return button("‹ All experiments", self._list, "link"), label(lesson.title, "heading", wraps=True)

    def _begin(self, lesson: Lesson) -> None:
        if not self._may_discard():
            return
        self._unpin()
        self._session.open(lesson.before)
        self.scene_set.emit()
        choices = (
            WrappingButton(text, partial(self._predict, lesson, index))
            for index, (text, _) in enumerate(lesson.choices)
        )
        question = label(lesson.question, "strong", wraps=True)
        self._page(*self._heading(lesson), label(lesson.introduction, wraps=True), question, *choices)

    def _predict(self, lesson: Lesson, choice: int) -> None:
        if self._may_discard():
            self._worker.submit(
                lambda: (simulate_quietly(lesson.before), simulate_quietly(lesson.after)),
                lambda runs: self._conclude(lesson, choice, *runs),
                self._fail,
            )

    def _conclude(self, lesson: Lesson, choice: int, before: Trajectory, after: Trajectory) -> None:
        try:
            right, result = lesson.right_choice(before, after), lesson.result_of(before, after)
        except InputError as error:
            return self._fail(error)
        self._session.open(lesson.after)
        self.scene_set.emit()
        if lesson.compare:
            self._pinned = before
            self._session.pin(before)
        verdict = "✓ As you predicted." if choice == right else f"You predicted: {lesson.choices[choice][0]}."
        return self._page(
            *self._heading(lesson),
            label(verdict, "muted", wraps=True),
            label(f"{lesson.choices[right][0]}.", "strong", wraps=True),
            label(result, wraps=True),
            *[label("The run before is the purple ghost.", "pinned", wraps=True)] * lesson.compare,
            button("Start again", partial(self._begin, lesson), "link"),
        )

    def _fail(self, error: Exception) -> None:
        self._session.problem.emit(sentence_for(error))

    def _unpin(self) -> None:
        """Only the ghost that a lesson left."""
        if self._pinned is not None and self._session.pinned is self._pinned:
            self._session.pin(None)
        self._pinned = None
