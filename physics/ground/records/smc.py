"""USGS SMC: 11 lines of text, 48 integers, 50 reals, comments, then values in cm/s² in fields 10 wide."""

import re

from physics.ground.records.record import Record, oriented
from physics.ground.records.source import Source
from physics.ground.records.units import UNITS

_OPENING = r"^\s*[0-6] +((?:un)?corrected accelerogram|velocity|displacement|response spectra|fourier.*|unknown)\s*$"
_INTEGERS, _REALS, _COMMENTS = 11, 17, 27  # the lines on which they start
_NO_REAL = 1e38
_DIRECTIONS = {0: "up", 90: "", 180: "down"}  # by the angle from the vertical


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
    if not 0 < rate < _NO_REAL:
        raise source.problem("states no sampling rate, so its samples are uneven; open the corrected file.")
    first = top + _COMMENTS + max(int(comments), 0)
    values = source.block(first, len(source.lines), count, 10)
    if (gaps := abs(values) > _NO_REAL).any():
        raise source.problem(f"has a gap among its values on line {first + gaps.argmax() // 8 + 1}; fill it in.")
    size, dt = source.details(UNITS["cm/s^2"], 1 / rate)
    station, *component = re.split(r"(?i)component\s*=", re.sub(r"(?i)station\s*=", "", source.lines[top + 5]))
    name = "".join(component).strip() or f"{integers[13]:g}"
    event = " ".join(source.lines[top + 3].split())
    channel = oriented(name, dt, values * size, _DIRECTIONS.get(int(from_vertical)))
    return Record(f"{event}, {station.strip()}", "USGS SMC", (channel,))
