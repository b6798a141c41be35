"""PEER AT2: a title, a line with the quantity and unit, a line with the count and step, then the values."""

import re

from physics.ground.records import prose
from physics.ground.records.channel import oriented
from physics.ground.records.record import Record
from physics.ground.records.source import NUMBER, Source

_COUNT_AND_STEP = (
    rf"^\s*NPTS\s*=\s*(\d+)\s*,?\s*DT\s*=\s*({NUMBER})(?!,\d)"  # NGA-West2
    rf"|^\s*(\d+)[\s,]+({NUMBER})[\s,]+NPTS\s*,?\s*DT"  # older files
)
_HEADER_LINES = 20


def recognises(source: Source) -> bool:
    found = source.find(_COUNT_AND_STEP, end=_HEADER_LINES)
    # A table may quote this header above its own column names.
    return found is not None and not source.find(r"^\W*(time|t)\b", found[0] + 1, found[0] + 3)


def read(source: Source) -> Record:
    index, match = source.require("its count and step", _COUNT_AND_STEP, 0, _HEADER_LINES)
    header = [line.strip() for line in source.lines[:index] if line.strip()]
    if quantity := prose.other_quantity(header[-1] if header else ""):
        raise source.wrong_quantity(quantity)
    values = source.block(index + 1, len(source.lines), int(match[1] or match[3]))
    _check_last_value_is_whole(source)
    unit = prose.stated_unit("\n".join(header))
    size, dt = source.details(unit, source.number(match[2] or match[4], index))
    standard = len(header) >= 2 and re.search(r"time (series|history)", header[-1], re.IGNORECASE)
    name = header[-2] if standard else header[0] if header else source.name
    title, _, component = name.rpartition(",")
    direction = re.sub(r"\(.*", "", component) if title else ""
    return Record(title or name, "PEER AT2", (oriented(name, dt, values * size, direction),))


def _check_last_value_is_whole(source: Source) -> None:
    """A file cut inside its last exponent has the right count, and a value a thousand times too large."""
    words = " ".join(source.lines[-3:]).split()
    whole = re.compile(r".*[eE][-+]\d\d").fullmatch
    if len(words) > 2 and all(map(whole, words[-3:-1])) and re.fullmatch(NUMBER, words[-1]) and not whole(words[-1]):
        raise source.problem(f"is cut short inside its last value, {words[-1]}; get a whole copy.")
