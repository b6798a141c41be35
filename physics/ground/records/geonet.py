"""GeoNet V1A and V2A: for each channel 16 lines of text, 40 integers and 60 reals, then acceleration in mm/s², and
in V2A velocity and displacement, with nothing between them and all in fields 8 wide."""

from physics.ground.records.channel import Channel, oriented
from physics.ground.records.record import Record
from physics.ground.records.source import NUMBER, Source
from physics.ground.records.units import UNITS

_INTEGERS, _REALS, _VALUES = 16, 20, 26  # the lines on which they start
_COUNTS = slice(33, 36)  # among the integers: of acceleration, velocity and displacement
_STEP = 25  # among the reals
_WIDTH, _PER_ROW = 8, 10


def recognises(source: Source) -> bool:
    return bool(source.find(r"^\s*(un)?corrected accelerogram", end=5) and source.find(r"^\s*site\s", end=6))


def read(source: Source) -> Record:
    sections = source.sections(r"\s*(un)?corrected accelerogram")
    channels = tuple(_channel(source, start, end) for start, end in sections)
    top = sections[0][0]
    date, station = (" ".join(source.lines[top + shift].split()) for shift in (7, 2))
    volume = "V1A" if source.find(r"^\s*uncorrected", top, top + 1) else "V2A"
    return Record(f"{date}, {station}", f"GeoNet {volume}", channels)


def _channel(source: Source, start: int, end: int) -> Channel:
    _, component = source.require("its component", r"^\s*component\s+(\S+)", start, start + _INTEGERS)
    integers = source.numbers(start + _INTEGERS, start + _REALS, _WIDTH)
    reals = source.numbers(start + _REALS, start + _VALUES, _WIDTH)
    if len(integers) != 40 or len(reals) != 60 or integers[_COUNTS].min() < 0:
        raise source.problem(f"has a damaged header after line {start + _INTEGERS}; download it again.")
    counts = integers[_COUNTS]
    # Only the total can show a lost line, since the velocity would take its place.
    padded = -(-counts // _PER_ROW) * _PER_ROW
    values = source.numbers(start + _VALUES, end, _WIDTH)
    if not counts.sum() <= len(values) <= padded.sum():
        raise source.miscount(int(counts.sum()), len(values))
    size, dt = source.details(UNITS["mm/s^2"], reals[_STEP] or None)
    if scale := source.find(rf"readings in units of\s*({NUMBER})\s*mm/s/s", start, start + _INTEGERS):
        size *= source.number(scale[1][1], scale[0])
    return oriented(component[1], dt, values[: int(counts[0])] * size)
