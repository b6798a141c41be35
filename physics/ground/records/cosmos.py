"""COSMOS V1 and V2: text, integer and real headers and values, each block under a line with its Fortran format."""

import re
from dataclasses import replace

from physics.ground.records.channel import Channel, named_at, oriented
from physics.ground.records.record import Record
from physics.ground.records.source import Source
from physics.ground.records.units import find_unit
from physics.units import Floats

_OPENING = r"\s*(.{0,40}?)\s*\(format v\s*\d+\.\d+ with"
_FORMAT = r".*format\s*=\s*\(\s*\d*(?:p,?\d*)?[a-z]{1,2}(\d+)"
_INTEGERS = rf"^\s*(\d+)\s+integer.header values follow on\s+(\d+){_FORMAT}"
_REALS = rf"^\s*(\d+)\s+real.header values follow on\s+(\d+){_FORMAT}"
_VALUES = rf"^\s*(\d+)\s+[a-z][^|]*units\s*=\s*([^(,]*){_FORMAT}"
_AZIMUTH, _STEP_MS = 53, 61  # integer header 54 and real header 62; real header 34 is the recorder's own step
_STATION_TYPE, _ON_THE_GROUND = 18, range(1, 10)  # integer header 19; from 10 up are structures and arrays
_DIRECTIONS = {400: "up", 401: "down", 402: "vertical", 600: "long", 601: "tran", 700: "H1", 701: "H2"}


def recognises(source: Source) -> bool:
    return source.find("^" + _OPENING, end=5) is not None


def read(source: Source) -> Record:
    sections = source.sections(_OPENING)
    kinds = [source.lines[start].lower().partition("(format")[0].strip() for start, _ in sections]
    wanted = [part for part, kind in zip(sections, kinds, strict=True) if "acc" in kind and "raw" not in kind]
    if not wanted:
        raise source.wrong_quantity("raw counts" if "raw" in kinds[0] else kinds[0].removesuffix(" data"))
    channels = tuple(_channel(source, start, end) for start, end in wanted)
    top = wanted[0][0]
    event = " ".join(source.lines[top + 1].split()).removeprefix("Record of ")
    station = " ".join(source.lines[top + 4].partition("Code:")[2].split())
    volume = "V1" if kinds[0].startswith("uncorrected") else "V2"
    return Record(f"{event}, {station}".strip(", "), f"COSMOS {volume}", channels)


def _channel(source: Source, start: int, end: int) -> Channel:
    integers = _header(source, _INTEGERS, _AZIMUTH, start, end)
    reals = _header(source, _REALS, _STEP_MS, start, end)
    index, block = source.require("its values", _VALUES, start, end)
    if "count" in block[2].lower():
        raise source.wrong_quantity("raw counts")
    values = source.block(index + 1, end, int(block[1]), int(block[3]))
    size, dt = source.details(find_unit(block[2]), reals[_STEP_MS] / 1000 if reals[_STEP_MS] > 0 else None)
    label = source.find(r"^\s*sta chan\s*(\d{0,4})[^:]*:\s*([^(]*)", start, index)
    name = re.split(r"\s{3}", label[1][2].strip())[0] if label else ""
    code = source.find(r"<SCNL>[^.\s]*\.(\w+)", start, index)
    azimuth = integers[_AZIMUTH]
    stated = f"{name} {code[1][1] if code else ''} {f'{azimuth:g} deg' if 0 < azimuth <= 360 else ''}"
    placed = source.find(r"^\s*sta cha.*location\s*:(.*[a-z]{3}.*)", start, index)
    location = " ".join(placed[1][1].split()) if placed else ""
    name = named_at(name or f"{azimuth:g}", location)
    channel = oriented(name, dt, values * size, _DIRECTIONS.get(azimuth, stated), location)
    # Stations in the free field describe their housing here.
    off_ground = channel.off_ground and integers[_STATION_TYPE] not in _ON_THE_GROUND
    return replace(channel, off_ground=off_ground, number=int(label[1][1] or 0) or None if label else None)


def _header(source: Source, pattern: str, needed: int, start: int, end: int) -> Floats:
    index, match = source.require("a header of numbers", pattern, start, end)
    values = source.numbers(index + 1, index + 1 + int(match[2]), int(match[3]))
    if len(values) != int(match[1]) or len(values) <= needed:
        raise source.problem(f"has a damaged header after line {index + 1}; download it again.")
    return values
