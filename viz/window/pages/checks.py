"""Model checks: the same ones that `quakerescue check` and the tests run."""

from collections import Counter
from html import escape

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser, QWidget

from physics.checks import CHECKS, Result
from physics.errors import sentence_for
from scenes.theme import THEMES
from viz.window.model.session import Session
from viz.window.model.worker import Worker
from viz.window.widgets import column, label

_QUICK = [check for check in CHECKS if not check.slow]


class Checks(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._worker = session, Worker(self)
        self.results: list[Result] = []
        self._reasons: list[str] = []
        self.tally, self._list = label(role="strong", wraps=True), QTextBrowser()
        self._list.setAccessibleName("Results of the model checks")
        purpose = "Each runs the real solver, and compares it with a closed form or a conserved quantity."
        self.setLayout(column(label(purpose, "muted", wraps=True), self.tally, self._list, margin=9))

    def showEvent(self, _event: QShowEvent) -> None:
        if not self._worker.busy:
            self._run_next()

    def _run_next(self) -> None:
        done, passed = len(self.results) + len(self._reasons), sum(result.passed for result in self.results)
        if done == len(_QUICK):
            left_out = [f"{count} could not be run. {reason}" for reason, count in Counter(self._reasons).items()]
            self.tally.setText(" ".join([f"{passed} of {len(self.results)} passed.", *left_out]))
            return
        self.tally.setText(f"Running check {done + 1} of {len(_QUICK)}…")
        self._worker.submit(_QUICK[done].run, self._add, self._leave_out)

    def _leave_out(self, error: Exception) -> None:
        self._reasons.append(sentence_for(error))
        self._run_next()

    def _add(self, result: Result) -> None:
        self.results.append(result)
        self.refresh()
        self._run_next()

    def refresh(self) -> None:
        theme, rows, place = THEMES[self._session.view.theme], [], self._list.verticalScrollBar().value()
        for result in self.results:
            word, colour = ("pass", theme.limit) if result.passed else ("FAIL", theme.danger)
            numbers = f"expected {result.expected:.6g}, got {result.got:.6g} {result.unit}".strip()
            rows.append(
                f'<tr><td style="color: {colour}"><b>{word}</b></td><td>{escape(result.name)}<br>'
                f'<span style="color: {theme.muted}">{numbers}; within {result.tolerance:.2g}</span></td></tr>'
            )
        self._list.setHtml(f'<table cellpadding="3">{"".join(rows)}</table>')
        self._list.verticalScrollBar().setValue(place)
