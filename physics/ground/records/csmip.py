"""CSMIP Volume 2, as CESMD serves it: for each channel a header, then acceleration, velocity and displacement."""

import re

from physics.ground.records import prose
from physics.ground.records.record import Channel, NotAcceleration, Record, oriented
from physics.ground.records.source import NUMBER, Source

_OPENING = r"\s*corrected accelerogram\b"
_ACCELERATION = rf"^\s*(\d+)\s+points of acc\w* data equally spaced at\s*({NUMBER})\s*sec(.*)"
_AFTER_ACCELERATION = r"points of (veloc|displ)|^\s*/&"
_CHANNEL = r"^\s*chan\s*(\d+)\s*:\s*(.*?)\s*(?:\(.*|\s{3}.*)?$"


def recognises(source: Source) -> bool:
    return source.find(r"^\s*((un)?corrected accelerogram|response and fourier)", end=10) is not None


def read(source: Source) -> Record:
    sections = source.sections(_OPENING)
    if not sections or source.find(r"^\s*response and fourier", end=10):
        raise NotAcceleration(f"{source.name} is uncorrected or holds spectra; open the agency's V2 file instead.")
    channels = [_channel(source, start, end) for start, end in sections]
    index, _ = source.require("its channel's name", _CHANNEL, *sections[0])
    station, event = (re.split(r"\s{3}", source.lines[index + shift].strip())[0] for shift in (-1, 1))
    return Record(f"{event}, {station}", "CSMIP V2", tuple(channels))


def _channel(source: Source, start: int, end: int) -> Channel:
    _, label = source.require("its channel's name", _CHANNEL, start, end)
    index, block = source.require("its acceleration", _ACCELERATION, start, end)
    following = source.find(_AFTER_ACCELERATION, index + 1, end)
    layout = re.search(r"\(\d+[fe](\d+)\.\d+\)", block[3], re.IGNORECASE)
    values = source.block(
        index + 1, following[0] if following else end, int(block[1]), int(layout[1]) if layout else 10
    )
    # The oldest files name the unit only beside the peak.
    peak = source.find(rf"^\s*peak acceleration\s*=\s*{NUMBER}\s+(\S+)", start, index)
    unit = prose.stated_unit(block[3]) or (prose.stated_unit(f"({peak[1][1]})") if peak else None)
    size, dt = source.details(unit, source.number(block[2], index))
    return oriented(" ".join(label[2].split()) or label[1], dt, values * size)
