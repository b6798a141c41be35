"""The graphs, which are controls too: a click sets the time or a parameter, and hovering reads values."""

import math

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from scenes.charts.chart import TIME, Chart
from scenes.charts.grid import LOWEST, NARROWEST, ChartGrid
from scenes.charts.panel import Panel
from scenes.subjects.graphs import charts_of
from scenes.theme import THEMES
from viz.window.model.edits import declared_for, pointed_at
from viz.window.model.playback import Playback
from viz.window.model.session import Session
from viz.window.widgets import image_of, tip

_SMALLEST_TEXT = 10  # pixels


class GraphStrip(QWidget):
    def __init__(self, session: Session, playback: Playback) -> None:
        super().__init__()
        self._session, self._playback = session, playback
        self.em = 12
        self._charts: list[Chart] | None = None
        self._chart_grid: ChartGrid | None = None
        self._chart_grid_for: object = None
        self._dragged: Panel | None = None
        self._graphs = session.view.graphs
        self.setAccessibleName("Graphs")
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        session.run_changed.connect(self._run_changed)
        session.run_grew.connect(lambda: self._run_changed(False))
        session.view_changed.connect(self._view_changed)
        playback.moved.connect(self._redraw)

    def sizeHint(self) -> QSize:
        return QSize(800, 17 * self.em)

    @property
    def chart_grid(self) -> ChartGrid:
        session, ratio = self._session, self.devicePixelRatioF()
        if self._charts is None:
            charts = charts_of(session.known_run, self._graphs, session.pinned)
            self._charts = [chart.lasting(session.run.duration) for chart in charts]
            if self._chart_grid and not self._chart_grid.replot(self._charts):
                self._chart_grid = None
        wanted = (self.size(), ratio, self.em, session.view.theme)
        if self._chart_grid is None or self._chart_grid_for != wanted:
            columns, rows = self._grid()
            em = max(min(self.em, self.width() / columns / NARROWEST, self.height() / rows / LOWEST), _SMALLEST_TEXT)
            size = (math.ceil(self.width() * ratio), math.ceil(self.height() * ratio))
            self._chart_grid = ChartGrid(self._charts, THEMES[session.view.theme], size, round(em * ratio), columns)
            self._chart_grid_for = wanted
        return self._chart_grid

    def _grid(self) -> tuple[int, int]:
        count = len(self._graphs)
        rows = math.ceil(count / max(1, int(self.width() / (1.15 * NARROWEST * _SMALLEST_TEXT))))
        return math.ceil(count / rows), rows

    def _make_room(self) -> None:
        self.setMinimumHeight(round(min(self._grid()[1], 3) * 1.25 * LOWEST * _SMALLEST_TEXT))

    def _run_changed(self, live: bool) -> None:
        self._charts = None
        if not live:  # during a drag the axes stay
            self._chart_grid = None
        self.update()

    def _view_changed(self) -> None:
        if self._graphs != self._session.view.graphs:
            self._graphs = self._session.view.graphs
            self._make_room()
            self._run_changed(False)

    def _redraw(self) -> None:
        self.update()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._make_room()

    def paintEvent(self, _event: QPaintEvent) -> None:
        pixels = self.chart_grid.image(self._playback.time)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, image_of(pixels, self.devicePixelRatioF()))

    def _pixel(self, point: QPointF) -> tuple[float, float]:
        return point.x() * self.devicePixelRatioF(), point.y() * self.devicePixelRatioF()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragged = self.chart_grid.panel_at(*self._pixel(event.position()))
            self._set_from(event, live=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._set_from(event, live=False)
        self._dragged = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged:
            return self._set_from(event, live=True)
        pixel = self._pixel(event.position())
        panel = self.chart_grid.panel_at(*pixel)
        probe = panel and self.chart_grid.probe(panel, *pixel)
        self.setCursor(Qt.CursorShape.PointingHandCursor if probe and probe.sets else Qt.CursorShape.ArrowCursor)
        return QToolTip.showText(event.globalPosition().toPoint(), tip(probe.reading if probe else ""), self)

    def _set_from(self, event: QMouseEvent, live: bool) -> None:
        if self._dragged is None:
            return
        probe = self.chart_grid.probe(self._dragged, *self._pixel(event.position()))
        if probe.sets == TIME:
            self._playback.seek(probe.value, hold=live)
        elif probe.sets:
            run = self._session.run
            declared = declared_for(run.scenario.robot.kind)[probe.sets]
            self._session.set(probe.sets, pointed_at(declared, probe.value, run), live=live)
