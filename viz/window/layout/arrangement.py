"""How the parts share the window. The scene comes first, and keeps its size when a page or a message opens."""

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from viz.window.pages.panel import PagePanel
from viz.window.widgets import column, holding, row

_SIDE, _GRAPHS = 24, 17  # in text sizes: the side panel's width, and the graphs' greatest height
_SCENE_SHARE = 0.525  # of the window's area, to which the graphs give way
_PAGE_SHARE = 0.56  # of the side panel's height
_MESSAGE_WIDTH = 44  # text sizes
_NOTE = 3.2  # text sizes at the scene's foot, which a message leaves to the picture's own note
_GAP = 6  # pixels
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Arrangement(QWidget):
    """A side panel of controls over pages, beside the scene over its graphs."""

    def __init__(
        self,
        *,
        scene: QWidget,
        bars: tuple[QWidget, QWidget, QWidget],
        leave: QWidget,
        banner: QWidget,
        controls: QWidget,
        pages: PagePanel,
        graphs: QWidget,
        beside: QWidget,
    ) -> None:
        """`bars` are the view's, the transport and the export's. `leave` shows only while presenting."""
        super().__init__()
        self.em = 12
        self._scene, self._banner, self._pages, self._leave = scene, banner, pages, leave
        self._view_bar, self._transport, export_bar = bars
        self._below = row(self._transport, leave, gap=0)
        self._stage = column(self._view_bar, scene, self._below, export_bar, gap=0)
        self._stage.setStretchFactor(scene, 1)
        self._below.setStretchFactor(self._transport, 1)
        stage = holding(self._stage)
        banner.setParent(stage)
        leave.hide()
        self.side = _splitter(_DOWN, controls, pages, grows=0)
        self._halves = _splitter(_ACROSS, stage, beside, grows=0)
        self._halves.setStretchFactor(1, 1)
        right = _splitter(_DOWN, self._halves, graphs, grows=0)
        self._splitters = {"graphs": right, "side": _splitter(_ACROSS, self.side, right, grows=1)}
        self._dragged: dict[str, QByteArray] = {}  # the rest follow the window's size
        for name, splitter in self._splitters.items():
            splitter.splitterMoved.connect(lambda *_, name=name: self._keep(name))
        self.setLayout(row(self._splitters["side"]))
        pages.switched.connect(self._fit_the_page)
        for watched in (self, scene, banner, self.side):
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.side:
            if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
                self._place_the_view_bar()
        elif event.type() in (QEvent.Type.Resize, QEvent.Type.ShowToParent, QEvent.Type.LayoutRequest):
            # At the first resize, the parts still ask for the room that they took before they were styled.
            self.share_out() if watched is self else self._float_the_banner()
        return False

    def share_out(self) -> None:
        width, height, window = self.width(), self.height(), self.window()
        side = _SIDE * self.em
        bars = self._view_bar.sizeHint().height() + self._transport.sizeHint().height()
        scene = round(_SCENE_SHARE * window.width() * window.height() / max(width - side, 1))
        graphs = max(1, min(_GRAPHS * self.em, height - bars - scene))
        for name, sizes in {"side": [side, width - side - 1], "graphs": [height - graphs - 1, graphs]}.items():
            if name not in self._dragged:
                self._splitters[name].setSizes(sizes)

    def halve(self) -> None:
        """Between the scene and what is beside it."""
        self._halves.setSizes([self.width()] * 2)

    def present(self, presenting: bool) -> None:
        self._leave.setVisible(presenting)
        self._place_the_view_bar()
        # Full screen on a small projector, the bars squeeze and do not push the window off it.
        for bar in (self._view_bar, self._transport):
            across = QSizePolicy.Policy.Ignored if presenting else QSizePolicy.Policy.Preferred
            bar.setSizePolicy(across, QSizePolicy.Policy.Preferred)

    def _place_the_view_bar(self) -> None:
        """While presenting, one row under the scene holds it and the transport, unless the side panel is there."""
        if self.side.isHidden() and not self._leave.isHidden():
            self._below.insertWidget(1, self._view_bar, 1)
        else:
            self._stage.insertWidget(0, self._view_bar)

    def restore(self, settings: QSettings) -> None:
        for name, splitter in self._splitters.items():
            if isinstance(state := settings.value(f"divider/{name}"), QByteArray) and splitter.restoreState(state):
                self._keep(name)

    def to_remember(self) -> dict[str, object]:
        return {f"divider/{name}": state for name, state in self._dragged.items()}

    def _keep(self, name: str) -> None:
        self._dragged[name] = self._splitters[name].saveState()

    def _fit_the_page(self) -> None:
        page = round(_PAGE_SHARE * self.height()) if self._pages.is_open else 1
        if self._pages.is_open:
            self.side.show()
        self.side.setSizes([self.height() - page, page])

    def _float_the_banner(self) -> None:
        scene, banner = self._scene.geometry(), self._banner
        width = min(_MESSAGE_WIDTH * self.em, scene.width() - self.em)
        height = banner.heightForWidth(width)
        banner.setGeometry(
            scene.right() - width - _GAP, scene.bottom() - height - round(_NOTE * self.em), width, height
        )
        if layout := banner.layout():  # Qt would give it the size that the banner had before it was first shown
            layout.setGeometry(banner.contentsRect())
        banner.raise_()


def _splitter(orientation: Qt.Orientation, first: QWidget, second: QWidget, grows: int) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setStretchFactor(grows, 1)
    return splitter
