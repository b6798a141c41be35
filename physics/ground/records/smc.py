"""USGS SMC: 11 lines of text, 48 integers, 50 reals, comments, then values in cm/s² in fields 10 wide."""

import re

from physics.ground.records.channel import named_at, oriented
from physics.ground.records.clock import loosely_spaced
from physics.ground.records.record import Record
from physics.ground.records.source import Source
from physics.ground.records.units import UNITS
from physics.units import Floats

_OPENING = r"^\s*[0-6] +((?:un)?corrected accelerogram|velocity|displacement|response spectra|fourier.*|unknown)\s*$"
_INTEGERS, _REALS, _COMMENTS = 11, 17, 27  # the lines on which they start
_NO_REAL = 1e38
_DIRECTIONS = {0: "up", 180: "down"}  # by the angle from the vertical
_FLOOR, _ON_BRIDGE, _ON_DAM = 24, 26, 27  # among the integers
_PLACES = {
    _FLOOR: {0: "basement", 1: "1st floor"},
    _ON_BRIDGE: {0: "free field", 1: "base of a pier", 2: "abutment", 3: "deck over a pier", 4: "deck"},
    _ON_DAM: {0: "free field", 1: "base of a dam", 2: "crest of a dam", 3: "abutment of a dam"},
}
_NO_INTEGER = -32768


def recognises(source: Source) -> bool:
    return source.find(_OPENING, end=5) is not None


def read(source: Source) -> Record:
    top, kind = source.require("its kind", _OPENING, 0, 5)
    if "accelerogram" not in kind[1].lower():
        raise source.wrong_quantity(kind[1].lower().replace("unknown", "an unknown quantity"))
    integers = source.numbers(top + _INTEGERS, top + _REALS, 10)
    reals = source.numbers(top + _REALS, top + _COMMENTS, 15)
    if len(integers) != 48 or len(reals) != 50:
        raise source.problem("has a damaged SMC header; download it again.")
    from_vertical, comments, count, rate = integers[12], integers[15], integers[16], reals[1]
    uncorrected = kind[1].lower().startswith("un")
    if not (0 < rate < _NO_REAL or (uncorrected and count % 2 == 0)):
        raise source.problem("states no sampling rate; it is damaged, so download it again.")
    if count < 4:
        raise source.too_short()
    first = top + _COMMENTS + max(int(comments), 0)
    values = source.block(first, len(source.lines), count, 10)
    if (gaps := abs(values) > _NO_REAL).any():
        raise source.problem(f"has a gap among its values on line {first + gaps.argmax() // 8 + 1}; fill it in.")
    if 0 < rate < _NO_REAL:
        step = 1 / rate
    else:  # digitised from film: each value follows its time
        step, values = loosely_spaced(source, values[::2], values[1::2, None])
    size, dt = source.details(UNITS["cm/s^2"], step)
    station, *component = re.split(r"(?i)component\s*=", re.sub(r"(?i)station\s*=", "", source.lines[top + 5]))
    name = "".join(component).strip() or f"{integers[13]:g}"
    event = " ".join(source.lines[top + 3].split())
    pointing = f"{integers[13]:g} deg" if from_vertical == 90 and 0 <= integers[13] <= 360 else name
    location = _location(integers)
    channel = oriented(
        named_at(name, location), dt, values.ravel() * size, _DIRECTIONS.get(from_vertical, pointing), location
    )
    return Record(f"{event}, {station.strip()}", "USGS SMC V1" if uncorrected else "USGS SMC", (channel,))


def _location(integers: Floats) -> str:
    for place, names in _PLACES.items():
        if (code := int(integers[place])) != _NO_INTEGER:
            return names.get(code, f"floor {code}" if code > 0 else f"sub-basement {-code}")
    return ""
