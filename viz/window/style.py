"""The widgets' colours and text size, from the same theme as the scene."""

from pathlib import Path
from string import Template

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from scenes.theme import Theme, hex_of, mix

_Role = QPalette.ColorRole
_ICONS: dict[str, list[list[tuple[float, float]]]] = {  # polygons in a square of 16
    "play": [[(4, 2), (14, 8), (4, 14)]],
    "pause": [[(x, 2.5), (x + 3.5, 2.5), (x + 3.5, 13.5), (x, 13.5)] for x in (3, 9.5)],
    "restart": [[(3, 3), (5, 3), (5, 13), (3, 13)], [(13, 3), (13, 13), (5, 8)]],
}


def apply_style(theme: Theme, em: int) -> None:
    """`em` is the text's size in pixels."""
    roles = {
        theme.panel: (_Role.Window, _Role.AlternateBase),
        theme.paper: (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.HighlightedText),
        theme.ink: (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
        theme.muted: (_Role.PlaceholderText,),
        theme.roof: (_Role.Highlight, _Role.Link, _Role.Accent),
    }
    palette, faint = QPalette(QColor(theme.panel)), hex_of(mix(theme.muted, theme.panel, 0.5))
    for colour, group in roles.items():
        for role in group:
            palette.setColor(role, QColor(colour))
    for role in roles[theme.ink]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(faint))
    values = vars(theme) | {
        "faint": faint,
        "hover": hex_of(mix(theme.paper, theme.roof, 0.12)),
        "alarm": hex_of(mix(theme.paper, theme.danger, 0.14)),
        "em": f"{em}px",
        "large": f"{round(1.2 * em)}px",
    }
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(palette)
    application.setStyleSheet(Template(Path(__file__).with_suffix(".qss").read_text("utf-8")).substitute(values))


def icon(name: str, colour: str) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        for polygon in _ICONS[name]:
            painter.drawPolygon([QPointF(4 * x, 4 * y) for x, y in polygon])
    return QIcon(picture)
