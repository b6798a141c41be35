"""Text as small pictures. Nothing in it is markup, so a user's `$` or `<` is drawn as typed."""

from functools import lru_cache
from pathlib import Path

from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

Rectangle = tuple[float, float, float, float]  # left, bottom, right, top, in pixels


def overlap(first: Rectangle, second: Rectangle) -> bool:
    return first[0] < second[2] and second[0] < first[2] and first[1] < second[3] and second[1] < first[3]


def font_file(bold: bool = False) -> Path:
    return Path(get_data_path(), "fonts", "ttf", "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")


@lru_cache(maxsize=32)
def font(size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(bold), size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=1024)
def _glyph(character: str, size: int, bold: bool) -> tuple[Image.Image, float]:
    """FreeType is slow enough to cost frames, and changing numbers use the same few glyphs."""
    face = font(size, bold)
    advance = face.getlength(character)
    mask = Image.new("L", (round(advance) + size, line_height(size)))
    ImageDraw.Draw(mask).text((size // 2, round(1.12 * size)), character, 255, face, anchor="ls")
    return mask, advance


def small_size(em: int) -> int:
    """Of a legend's text."""
    return max(9, round(0.86 * em))


def line_height(size: int) -> int:
    return round(1.55 * size)


def width_of(text: str, size: int, bold: bool = False) -> int:
    return round(sum(_glyph(character, size, bold)[1] for character in text))


def write(image: Image.Image, x: float, y: int, text: str, size: int, colour: str, bold: bool = False) -> None:
    """One line, with its top left corner at (x, y)."""
    for character in text:
        mask, advance = _glyph(character, size, bold)
        image.paste(colour, (round(x) - size // 2, y), mask)
        x += advance


def shortened(text: str, width: int, size: int, bold: bool = False) -> str:
    """One line that fits in `width` pixels."""
    line = " ".join(text.split())[:400]
    if width_of(line, size, bold) <= width:
        return line
    while line and width_of(line + "…", size, bold) > width:
        line = line[:-1]
    return line.rstrip() + "…"


@lru_cache(maxsize=64)
def rounded(width: int, height: int, radius: int, colour: str) -> Image.Image:
    """A plate with smooth corners. `colour` may carry an alpha, as #rrggbbaa."""
    plate = Image.new("RGBA", (3 * width, 3 * height), colour[:7] + "00")
    ImageDraw.Draw(plate).rounded_rectangle((0, 0, 3 * width - 1, 3 * height - 1), 3 * radius, colour)
    return plate.reduce(3)


@lru_cache(maxsize=64)
def tag(text: str, size: int, colour: str, plate: str, bold: bool = False) -> Image.Image:
    padding = round(0.45 * size)
    image = rounded(width_of(text, size, bold) + 2 * padding, line_height(size), round(0.35 * size), plate).copy()
    write(image, padding, 0, text, size, colour, bold)
    return image
