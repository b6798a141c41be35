"""The layout that began with Caltech's volumes: for each channel 13 or more lines of text, integers, reals, values.

Volume 2 announces each block of values. Volume 1 may do so, or give times and values in pairs, or values alone.
"""

import re
from dataclasses import dataclass, replace

from physics.ground.records import prose
from physics.ground.records.channel import Channel, named_at, oriented
from physics.ground.records.clock import loosely_spaced
from physics.ground.records.record import Record
from physics.ground.records.source import NUMBER, Source
from physics.ground.records.units import Unit, find_unit
from physics.units import Floats

_CHAN = r"^\s*chan\s*(?P<number>\d{1,4})\s*:\s*(?P<name>.*?)\s*(?:\(.*|location\s*:.*|\s{3}.*)?$"
_COMP = r"^\s*comp\s+(?P<number>)(?P<name>\S+)"
_CORRECTED, _UNCORRECTED = r"\s*corrected accelerogram\b", r"\s*uncorrected accelerogram\b"


@dataclass(frozen=True)
class Volume:
    format: str
    opening: str  # the first line of each channel
    label: str  # the line that names the channel
    mark: str = ""  # in the first lines, where another agency has the same opening
    title: tuple[int, int] = (1, -1)  # the lines of the event and the station, from the label's
    paired: bool = True  # values that are not announced each follow their time
    width: int = 7  # of their fields


VOLUMES = (  # the first that fits
    Volume("USC V2", _CORRECTED, _COMP, mark=r"^\s*file\s+\d+ of uncorrected"),
    Volume("CSMIP V2", _CORRECTED, _CHAN),
    Volume("USC V1", r"\s*file\s+\d+ of uncorrected accelerogram", _COMP),
    Volume("RENADIC V1", _UNCORRECTED, _CHAN, mark="renadic", title=(-4, -1)),
    Volume("CSMIP V1", _UNCORRECTED, _CHAN),
    Volume("BHRC V1", r"\s*\*\s*vol1ds file", _COMP, title=(-4, 1), paired=False, width=13),
)
_SPECTRA = r"^\s*response and fourier"
_ANNOUNCED = (
    rf"^\s*(?P<count>\d+)\s+(?:points of acc\w* data equally spaced at\s*(?P<step>{NUMBER})\s*sec"
    rf"|accelerogram points at\s*(?P<rate>{NUMBER})\s*pts/sec)(?P<rest>.*)"
)
_AFTER_ACCELERATION = r"points of (vel|disp)|^\s*/&"
_COUNT = rf"no\. of points\s*=\s*(\d+)\s*(?:record length|duration)\s*=\s*({NUMBER})"
# The oldest corrected files name the unit only beside the peak.
_UNIT = rf"^\s*peak acceleration\s*=\s*{NUMBER}\s+(\S+)|^\s*units .*are sec\w* and\s+(\S+)"
_OPENING_LINES, _REAL_LINES = 16, 7


def _volume(source: Source) -> Volume | None:
    fitting = (
        volume
        for volume in VOLUMES
        if source.find("^" + volume.opening, end=10) and source.find(volume.mark, end=_OPENING_LINES)
    )
    return next(fitting, None)


def recognises(source: Source) -> bool:
    return bool(_volume(source) or source.find(_SPECTRA, end=10))


def read(source: Source) -> Record:
    volume = _volume(source)
    if volume is None or source.find(_SPECTRA, end=10):
        raise source.wrong_quantity("a spectrum")
    sections = source.sections(volume.opening)
    channels = tuple(_channel(source, volume, start, end) for start, end in sections)
    index, _ = source.require("its channel's name", volume.label, *sections[0])
    lines = (source.lines[max(index + shift, 0)].strip() for shift in volume.title)
    parts = (re.split(r"(?<=\D)\s{3}|\s{3}(?=\s|\D)", line)[0].removeprefix("Origin Time :") for line in lines)
    title = ", ".join(" ".join(part.split()) for part in parts if part)
    return Record(title or source.stem, volume.format, channels)


def _channel(source: Source, volume: Volume, start: int, end: int) -> Channel:
    index, label = source.require("its channel's name", volume.label, start, end)
    if announced := source.find(_ANNOUNCED, start, end):
        unit, step, values = _announced(source, *announced, end)
    elif volume.opening == _CORRECTED:
        raise source.damaged("its acceleration", start)
    else:
        unit, (step, values) = None, _unannounced(source, volume, start, end)
    if unit is None and (stated := source.find(_UNIT, start, end)):
        unit = find_unit(stated[1][1] or stated[1][2])
    size, dt = source.details(unit, step)
    name = " ".join(label["name"].split()) or label["number"]
    placed = re.search(r"(?i)location\s*:(.*)", source.lines[index])
    location = " ".join(placed[1].split()) if placed else ""
    # A station with several recorders numbers its channels twice.
    of_station = re.search(r"(?i)sta chn\s*:\s*(\d{1,4})", source.lines[index])
    number = of_station[1] if of_station else label["number"]
    channel = oriented(named_at(name, location), dt, values * size, name, location)
    return replace(channel, number=int(number) if number else None)


def _announced(source: Source, index: int, line: re.Match[str], end: int) -> tuple[Unit | None, float | None, Floats]:
    following = source.find(_AFTER_ACCELERATION, index + 1, end)
    layout = re.search(r"\(\d+[fe](\d+)\.\d+\)", line["rest"], re.IGNORECASE)
    values = source.block(
        index + 1, following[0] if following else end, int(line["count"]), int(layout[1]) if layout else 10
    )
    spacing = source.number(line["step"] or line["rate"], index)
    step = spacing if line["step"] else 1 / spacing if spacing else None
    return prose.stated_unit(line["rest"]), step, values


def _unannounced(source: Source, volume: Volume, start: int, end: int) -> tuple[float, Floats]:
    index, stated = source.require("its number of points", _COUNT, start, end)
    count, duration = int(stated[1]), source.number(stated[2], index)
    integers, _ = source.require("its header of integers", r"^[-\d\s]{20,}$", index, end)
    reals, _ = source.require("its header of reals", r"\.", integers, end)
    first = reals + _REAL_LINES
    following = source.find(_AFTER_ACCELERATION, first, end)
    last = following[0] if following else end
    if count < 2:
        raise source.too_short()
    if not volume.paired:
        return float(f"{duration / count:.6g}"), source.block(first, last, count, volume.width)
    pairs = source.block(first, last, 2 * count, volume.width).reshape(-1, 2)
    step, values = loosely_spaced(source, pairs[:, 0], pairs[:, 1:])
    return step, values[:, 0]
