"""Lines that cannot be set one character after another in DejaVu Sans: other scripts, joined letters, right to left."""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import get_font
from matplotlib.path import Path
from matplotlib.textpath import TextToPath
from matplotlib.transforms import Affine2D
from PIL import Image

from scenes.text.fonts import in_dejavu, with_fonts

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_BEARING = 0.05  # text sizes after the last stroke


@dataclass(frozen=True)
class Line:
    """In text sizes, from the left end of its baseline."""

    outline: Path
    width: float


def is_plain(text: str, bold: bool) -> bool:
    return text.isascii() or all(_stands_alone(own, bold) for own in _NOT_ASCII.findall(text))


@cache
def _stands_alone(character: str, bold: bool) -> bool:
    return in_dejavu(character, bold) and unicodedata.bidirectional(character) not in ("R", "AL", "NSM")


@lru_cache(maxsize=256)
def shaped(text: str, bold: bool) -> Line:
    text, files = with_fonts(text, bold)
    setter, face = TextToPath(), get_font(files)
    face.set_size(setter.FONT_SCALE, setter.DPI)
    placed, glyphs, _ = setter.get_glyphs_with_font(face, text)
    pieces = [Path(glyphs[name][0] + (x, y), glyphs[name][1]) for name, x, y, _ in placed if len(glyphs[name][0])]
    outline = Path.make_compound_path(*pieces).transformed(Affine2D().scale(1 / setter.FONT_SCALE))
    return Line(outline, float(np.asarray(outline.vertices)[:, 0].max(initial=0)) + _BEARING)


@lru_cache(maxsize=64)
def mask_of(text: str, size: int, bold: bool, origin: tuple[int, int], height: int) -> Image.Image:
    """`origin` is where its baseline begins, from the top left."""
    line = shaped(text, bold)
    renderer = RendererAgg(math.ceil(line.width * size) + 2 * origin[0], height, 72)
    context = renderer.new_gc()
    context.set_linewidth(0)
    context.set_snap(False)
    renderer.draw_path(
        context, line.outline, Affine2D().scale(size).translate(origin[0], height - origin[1]), (0, 0, 0)
    )
    return Image.fromarray(np.array(renderer.buffer_rgba())[..., 3])
