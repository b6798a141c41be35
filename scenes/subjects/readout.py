"""Three numbers for one instant: the state of things, the sway, and the run's headline or its machine's reading."""

import math

from physics.run.growing import growth_of
from physics.run.trajectory import Trajectory
from scenes.plant import exhibits_of
from scenes.robots.searcher import is_a_secret
from scenes.subjects.status import status_of
from scenes.subjects.table import lead_presenter
from scenes.text import words
from scenes.theme import Theme


class Readout:
    def __init__(self, run: Trajectory) -> None:
        self.run, self._presenter = run, lead_presenter(run.scenario)
        period = {"Natural period": f"{periods[0]:.3g} s" if (periods := run.summary.periods_s) else "not known"}
        self._exhibit = None if self._presenter else next(iter(exhibits_of(run).values()), None)
        self._headline = next(iter((self._presenter.findings(run) if self._presenter else period).items()))
        self._falls_short = bool(self._presenter and self._presenter.falls_short(run))

    def rows(self, time: float, theme: Theme) -> list[tuple[str, str, str]]:
        """Name, value and colour."""
        run, presenter = self.run, self._presenter
        who, state, colour = status_of(run, time, theme)
        if who == "Robot" and run.robots[0].name in run.recording.pending and not growth_of(run):
            state, colour = f"{state}, provisional", theme.muted
        elif presenter and who == "Robot" and not is_a_secret(run, time):
            state += f", {presenter.reading(run.robots[0].at(time))}"
        drift = math.hypot(*run.recording.at(time).drifts[run.structure.roof])
        return [
            (who, state, colour),
            ("Roof's sway (drift)", words.length(drift, run.summary.peak_roof_drift_m), theme.roof),
            self._last_row(time, theme),
        ]

    def _last_row(self, time: float, theme: Theme) -> tuple[str, str, str]:
        if not self._exhibit:
            return *self._headline, theme.danger if self._falls_short else theme.limit
        own = self._exhibit.callout(min(time, self.run.duration))
        return own.name.capitalize(), words.length(own.metres, own.peak), theme.danger if own.harms else theme.limit
