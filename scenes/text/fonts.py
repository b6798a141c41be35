"""DejaVu Sans, which comes with matplotlib, and the system's fonts for the characters that it lacks."""

import unicodedata
import warnings
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from matplotlib import get_data_path
from matplotlib.font_manager import findSystemFonts
from matplotlib.ft2font import FT2Font, LoadFlags, StyleFlags

from physics.errors import InputWarning

_BOX = "□"
_MOST_NAMED = 8


@dataclass(frozen=True)
class _Font:
    path: str
    bold: bool
    unlike: tuple[bool, bool]  # DejaVu Sans: it is italic, and it is not a sans serif


_holders: dict[str, list[_Font]] = {}  # of each character that has been looked for


def font_file(bold: bool = False) -> Path:
    return Path(get_data_path(), "fonts", "ttf", "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")


@cache
def _dejavu(bold: bool) -> FT2Font:
    return FT2Font(str(font_file(bold)))


def in_dejavu(character: str, bold: bool) -> bool:
    return bool(_dejavu(bold).get_char_index(ord(character)))


def with_fonts(text: str, bold: bool) -> tuple[str, list[str]]:
    """The text as it can be drawn, with a box for what no font has, and the files to look for each character in."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    lacking = [character for character in dict.fromkeys(text) if not in_dejavu(character, bold)]
    _look_for([character for character in lacking if character not in _holders])
    files, left = [str(font_file(bold))], [character for character in lacking if _holders[character]]
    while left:  # as few fonts as can be, so that a word keeps to one
        counts = Counter(font for character in left for font in _holders[character])
        best = min(counts, key=lambda font: (-counts[font], font.unlike, font.bold != bold, len(font.path), font.path))
        files.append(best.path)
        left = [character for character in left if best not in _holders[character]]
    absent = {ord(own): _BOX if _is_seen(own) else "" for own in lacking if not _holders[own]}
    return text.translate(absent), files


def _is_seen(character: str) -> bool:
    """Joiners and selectors only ask for another form of their neighbours."""
    return unicodedata.category(character) != "Cf" and "VARIATION SELECTOR" not in unicodedata.name(character, "")


def _look_for(characters: list[str]) -> None:
    """In the files themselves: matplotlib's list would not know a font that was installed after it was made."""
    if not characters:
        return
    found: dict[str, list[_Font]] = {character: [] for character in characters}
    for path in (str(font_file()), *findSystemFonts()):
        try:
            face = FT2Font(path)
            held = [character for character in characters if _has_outline(face, character)]
        except (OSError, RuntimeError):  # FreeType cannot read every file that is called a font
            continue
        name, style = face.family_name.lower().replace(" ", ""), face.style_flags
        if "lastresort" not in name:  # which has a box for everything
            unlike = StyleFlags.ITALIC in style, not any(word in name for word in ("sans", "gothic", "hei"))
            for character in held:
                found[character].append(_Font(path, StyleFlags.BOLD in style, unlike))
    _holders.update(found)
    if absent := [character for character in characters if not found[character] and _is_seen(character)]:
        names = [own if own.isprintable() else f"U+{ord(own):04X}" for own in absent[:_MOST_NAMED]]
        warnings.warn(
            f"No font on this machine can draw {' '.join(names)}{' …' * (len(absent) > _MOST_NAMED)}, so pictures show "
            f"{_BOX} there; install one that can, such as Noto Sans (on Debian and Ubuntu: sudo apt-get install "
            "fonts-noto-core fonts-noto-cjk), and start again.",
            InputWarning,
            stacklevel=1,
        )


def _has_outline(face: FT2Font, character: str) -> bool:
    """Coloured emoji are pictures or layers, and have none."""
    if not (face.scalable and (index := face.get_char_index(ord(character)))):
        return False
    face.load_glyph(index, LoadFlags.NO_HINTING)
    return character.isspace() or len(face.get_path()[0]) > 0
