"""The readout above the three pages."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QTabWidget, QWidget

from viz.window.model.playback import Playback
from viz.window.model.session import Session
from viz.window.pages.checks import Checks
from viz.window.pages.experiments import Experiments
from viz.window.pages.readout import Readout, Summaries
from viz.window.pages.science import Science
from viz.window.widgets import column


class PagePanel(QWidget):
    def __init__(self, session: Session, playback: Playback, may_discard: Callable[[], bool]) -> None:
        super().__init__()
        self.readout, self.summaries = Readout(session, playback), Summaries(session)
        self.science, self.checks = Science(session), Checks(session)
        self.experiments = Experiments(session, playback, may_discard)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.tabBar().setAccessibleName("Pages")
        self.tabs.addTab(self.science, "The science")
        self.tabs.addTab(self.experiments, "What to try")
        self.tabs.addTab(self.checks, "Model checks")
        self.tabs.setCurrentWidget(self.experiments)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        layout = column(column(self.readout, self.summaries, margin=9, gap=4), self.tabs, gap=0)
        layout.setStretchFactor(self.tabs, 1)
        self.setLayout(layout)

    def restyle(self) -> None:
        self.science.refresh()
        self.checks.refresh()
