"""The page that typesets the science. It follows the run only while it can be seen."""

from functools import lru_cache
from html import escape

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QImage, QShowEvent, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from scenes.subjects.science import science_of
from scenes.text.prose import Equation, Heading
from scenes.theme import THEMES
from viz.window.model.session import Session

_PAUSE = 150  # ms without a change before it is set again, since typesetting would slow a drag


@lru_cache(maxsize=64)
def typeset(tex: str, colour: str, size: float) -> QImage:
    face = FontProperties(size=size, math_fontfamily="stix")
    ink = np.asarray(MathTextParser("agg").parse(f"${tex}$", 72, face).image)
    pixels = np.empty((*ink.shape, 4), dtype=np.uint8)
    pixels[..., :3], pixels[..., 3] = list(bytes.fromhex(colour[1:])), ink
    return QImage(pixels.data, ink.shape[1], ink.shape[0], QImage.Format.Format_RGBA8888).copy()


class Science(QTextBrowser):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("The science")
        self.document().setDocumentMargin(9)
        self._soon = QTimer(self, singleShot=True, interval=_PAUSE)
        self._soon.timeout.connect(self.refresh)
        session.run_changed.connect(lambda: self._soon.start())

    def showEvent(self, _event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        colour, ratio, parts = THEMES[self._session.view.theme].ink, self.devicePixelRatioF(), []
        for index, block in enumerate(science_of(self._session.run)):
            if isinstance(block, Equation):
                image = typeset(block.tex, colour, 1.35 * self.fontInfo().pixelSize() * ratio)
                self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"equation:{index}"), image)
                size = f'width="{image.width() / ratio:.0f}" height="{image.height() / ratio:.0f}"'
                parts.append(f'<p align="center" style="margin: 5px 0"><img src="equation:{index}" {size}></p>')
            elif isinstance(block, Heading):
                parts.append(f'<p style="margin: 14px 0 4px 0"><b>{escape(block.text)}</b></p>')
            else:
                parts.append(f'<p style="margin: 5px 0">{escape(block)}</p>')
        place = self.verticalScrollBar().value()
        self.setHtml("".join(parts))
        self.verticalScrollBar().setValue(place)
