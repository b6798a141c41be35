"""COSMOS V1 and V2: text, integer and real headers and values, each block under a line with its Fortran format."""

import re

from physics.ground.records.record import Channel, Record, oriented
from physics.ground.records.source import Source
from physics.ground.records.units import find_unit
from physics.units import Floats

_OPENING = r"\s*(.{0,40}?)\s*\(format v\s*\d+\.\d+ with"
_FORMAT = r".*format\s*=\s*\(\s*\d*(?:p,?\d*)?[a-z]{1,2}(\d+)"
_INTEGERS = rf"^\s*(\d+)\s+integer.header values follow on\s+(\d+){_FORMAT}"
_REALS = rf"^\s*(\d+)\s+real.header values follow on\s+(\d+){_FORMAT}"
_VALUES = rf"^\s*(\d+)\s+[a-z][^|]*units\s*=\s*([^(,]*){_FORMAT}"
_AZIMUTH, _STEP_MS = 53, 61  # integer header 54 and real header 62; real header 34 is the recorder's own step
_DIRECTIONS = {400: "up", 401: "down", 402: "vertical"}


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
    label = source.find(r"^\s*sta chan[^:]*:\s*([^(]*)", start, index)
    name = re.split(r"\s{3}", label[1][1].strip())[0] if label else ""
    code = source.find(r"<SCNL>[^.\s]*\.(\w+)", start, index)
    direction = _DIRECTIONS.get(int(integers[_AZIMUTH]), f"{name} {code[1][1] if code else ''}")
    return oriented(name or f"{integers[_AZIMUTH]:g}", dt, values * size, direction)


def _header(source: Source, pattern: str, needed: int, start: int, end: int) -> Floats:
    index, match = source.require("a header of numbers", pattern, start, end)
    values = source.numbers(index + 1, index + 1 + int(match[2]), int(match[3]))
    if len(values) != int(match[1]) or len(values) <= needed:
        raise source.problem(f"has a damaged header after line {index + 1}; download it again.")
    return values
