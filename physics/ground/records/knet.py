"""K-NET and KiK-net: 17 labelled lines, then counts. Gals are counts times the scale factor, less their mean."""

from physics.ground.records.channel import oriented
from physics.ground.records.record import Record
from physics.ground.records.source import NUMBER, Source
from physics.ground.records.units import UNITS

_HEADER_LINES = 25
# KiK-net numbers its directions: 1 to 3 are down the borehole, 4 to 6 at the surface.
_NUMBERED = dict(enumerate(["N-S borehole", "E-W borehole", "U-D borehole", "N-S", "E-W", "U-D"], start=1))


def recognises(source: Source) -> bool:
    return bool(source.find(r"^\s*origin time\s", end=5) and source.find(r"^\s*station code\s", end=_HEADER_LINES))


def read(source: Source) -> Record:
    def words(label: str) -> str:
        return source.require(f"its {label}", rf"^\s*{label}\S*\s+(\S.*)", 0, _HEADER_LINES)[1][1].strip()

    def numbers(label: str, pattern: str) -> list[float]:
        index, match = source.require(f"its {label}", rf"^\s*{label}\S*\s+{pattern}", 0, _HEADER_LINES)
        values = [source.number(text, index) for text in match.groups()]
        if min(values) <= 0:
            raise source.problem(f"has no usable {label} on line {index + 1}; download it again.")
        return values

    (rate,) = numbers("sampling freq", f"({NUMBER})")
    (duration,) = numbers("duration time", f"({NUMBER})")
    gals, counts = numbers("scale factor", rf"({NUMBER})\s*\(gal\)\s*/\s*({NUMBER})")
    memo, _ = source.require("its memo", r"^\s*memo", 0, _HEADER_LINES)
    values = source.block(memo + 1, len(source.lines), max(rate * duration, 2))
    size, dt = source.details(UNITS["cm/s^2"], 1 / rate)
    direction = words("dir")
    name = _NUMBERED.get(int(direction), direction) if direction.isdecimal() else direction
    place = " borehole" if "borehole" in name else ""
    channel = oriented(name, dt, (values - values.mean()) * (gals / counts * size), location=place.strip())
    return Record(f"{words('origin time')}, {words('station code')}{place}", "K-NET" + place, (channel,))
