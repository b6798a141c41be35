"""The map's controls."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from physics.parameters import Declaration
from scenes.study.measures import usual_measure
from scenes.text.words import name_and_unit
from viz.window.map.picture import MapPicture
from viz.window.model.playback import Playback
from viz.window.model.session import Session
from viz.window.model.survey import COUNTS, Survey, sliders_of
from viz.window.widgets import Choice, Line, column, label


def _name_of(declared: Declaration) -> str:
    table = declared.key.rpartition(".")[0].rpartition(".")[2].replace("_", " ")
    return f"{table.capitalize()}: {declared.parameter.label.lower()}" if table else declared.parameter.label


class MapPanel(QWidget):
    """It computes only while it is shown."""

    def __init__(self, session: Session, playback: Playback) -> None:
        super().__init__()
        self._session, self.survey = session, Survey(session, self)
        self.picture, self.caption = MapPicture(session, playback, self.survey), Line("muted")
        self.across, self.up, self.measure = (Choice(f"Map: {name}", {}) for name in ("across", "up", "measure"))
        self.detail = Choice("Map: detail", {str(count): f"{count} × {count}" for count in COUNTS})
        self._measure_chosen = ""
        grid = QGridLayout()
        grid.setContentsMargins(7, 5, 7, 0)
        choices = {"Across": self.across, "Up": self.up, "Shows": self.measure, "Runs": self.detail}
        for place, (name, choice) in enumerate(choices.items()):
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choice.setMinimumContentsLength(6)
            grid.addWidget(label(name, "muted"), place // 2, place % 2 * 2)
            grid.addWidget(choice, place // 2, place % 2 * 2 + 1)
            grid.setColumnStretch(place % 2 * 2 + 1, 1)
        layout = column(grid, self.picture, column(self.caption, margin=5), gap=4)
        layout.setStretchFactor(self.picture, 1)
        self.setLayout(layout)
        self.across.activated.connect(lambda: self.survey.choose(0, self.across.currentData()))
        self.up.activated.connect(lambda: self.survey.choose(1, self.up.currentData()))
        self.measure.activated.connect(self._choose_measure)
        self.detail.activated.connect(self._choose_detail)
        self.survey.began.connect(self._offer_the_sliders)
        self.survey.grew.connect(self._refresh)
        session.run_changed.connect(self._follow)
        self.hide()

    def showEvent(self, _event: QShowEvent) -> None:
        self.survey.follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a minimised window goes on
            self.survey.stop()

    def _follow(self, dragging: bool) -> None:
        if self.isVisible() and not (dragging or self._session.live):
            self.survey.follow()

    def _choose_measure(self) -> None:
        self._measure_chosen = self.measure.currentData()
        self._refresh()

    def _choose_detail(self) -> None:
        self.survey.chosen_count = int(self.detail.currentData())
        self.survey.follow()

    def _offer_the_sliders(self) -> None:
        names = {key: _name_of(declared) for key, declared in sliders_of(self._session.run.scenario).items()}
        for choice, key in zip((self.across, self.up), self.survey.keys, strict=True):
            choice.offer(names)
            choice.select(key)
        self.detail.select(str(self.survey.count))
        self._refresh()

    def _refresh(self) -> None:
        results = self.survey.results
        assert results
        usual, done, total = usual_measure(results.study.scenario), self.survey.done, len(results.study)
        stays = self._measure_chosen in results.measures or not done
        shown = (stays and self._measure_chosen) or usual
        names = list(dict.fromkeys([usual, *results.measures, shown]))
        if names != [self.measure.itemData(index) for index in range(self.measure.count())]:
            self.measure.offer({name: name_and_unit(name)[0] for name in names})
        self.measure.select(shown)
        self.picture.show_measure(shown)
        self.caption.say(f"{done:,} of {total:,} runs. " * (done < total) + "Click the map to play that run.")
