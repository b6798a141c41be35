"""Units of acceleration, however people spell them."""

import re
from dataclasses import dataclass

from physics.errors import InputError, listing
from physics.units import GRAVITY

MIN_STEP, MAX_STEP = 1e-6, 0.5  # s


@dataclass(frozen=True)
class Unit:
    name: str
    size: float  # m/s²


_LENGTHS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "um": 1e-6, "nm": 1e-9, "in": 0.0254, "ft": 0.3048}
_SIZES = {"g": GRAVITY, "mg": GRAVITY / 1000, "%g": GRAVITY / 100}
_SIZES |= {f"{length}/s^2": size for length, size in _LENGTHS.items()}
UNITS = {name: Unit(name, size) for name, size in _SIZES.items()}
_TENTH_OF_G = Unit("g/10", GRAVITY / 10)  # only agencies use it
_ALIASES = {"g's": "g", "gs": "g", "gal": "cm/s^2", "gals": "cm/s^2", "millig": "mg", "milli-g": "mg"}

_LENGTH, _SECOND = r"(mm|cm|um|nm|m|inch|in|ft)", r"s(?:econds?|ecs?)?"
_PER_SECOND_SQUARED = (
    rf"{_LENGTH}\s*(?:(?:/|_|_?per[ _]?)\s*{_SECOND}\s*(?:(?:\^|\*\*)?\s*2|/\s*{_SECOND}|s)"
    rf"|[ .·*]?s\s*\^?\s*-2|p?s2)"
)
# Matches any of the units above, in text that `plain` has been over.
UNIT_PATTERN = rf"(?:{_PER_SECOND_SQUARED}|gals?|milli-?g|mg|%\s?g|g's|gs|g/10|g)"
_PLAIN = str.maketrans({"²": "2", "⁻": "-", "−": "-", "µ": "u", "μ": "u", "（": "(", "）": ")", "’": "'", "\xa0": " "})


def plain(text: str) -> str:
    return text.translate(_PLAIN).lower().strip()


def find_unit(text: str) -> Unit | None:
    """The unit that the whole of `text` spells, if any."""
    word = plain(text).rstrip(".")
    if match := re.fullmatch(_PER_SECOND_SQUARED, word):
        return UNITS[f"{match[1][:2]}/s^2"]
    word = word.replace(" ", "")
    return _TENTH_OF_G if word == _TENTH_OF_G.name else UNITS.get(_ALIASES.get(word, word))


def unit_named(text: str, option: str) -> Unit:
    if unit := find_unit(text):
        return unit
    known = listing(["gal", *UNITS])
    raise InputError(f"{option} = {text} is not a unit of acceleration; choose {known}.")
