"""ESM and ITACA ASC: lines of `KEY: value`, then one value a line."""

from physics.ground.records.channel import oriented
from physics.ground.records.record import Record
from physics.ground.records.source import Source
from physics.ground.records.units import find_unit

_HEADER_LINES = 100


def recognises(source: Source) -> bool:
    return bool(source.find(r"^\s*event_name\s*:", end=5))


def read(source: Source) -> Record:
    first, _ = source.require("its values", r"^\s*([-+.\d]|nan)[^:]*$", 0, _HEADER_LINES)
    pairs = (line.partition(":") for line in source.lines[:first])
    header = {key.strip().upper(): value.strip() for key, _, value in pairs}
    quantity = header.get("DATA_TYPE", "").lower()
    if "count" in header.get("UNITS", "").lower():
        raise source.wrong_quantity("raw counts")
    if "spectr" in quantity or not (quantity.startswith("acc") or quantity == ""):
        raise source.wrong_quantity("a spectrum" if "spectr" in quantity else quantity)
    _, count = source.require("its NDATA", r"^\s*ndata\s*:\s*(\d+)", 0, first)
    values = source.block(first, len(source.lines), int(count[1]))
    step = source.find(r"^\s*sampling_interval_s\s*:\s*(\S+)", end=first)
    size, dt = source.details(find_unit(header.get("UNITS", "")), source.number(step[1][1], step[0]) if step else None)
    title = ", ".join(filter(None, map(header.get, ("EVENT_NAME", "EVENT_DATE_YYYYMMDD", "STATION_CODE"))))
    stream = header.get("STREAM") or header.get("COMPONENT") or ""
    channel = oriented(stream or "x", dt, values * size, stream)
    return Record(title or source.file_name, "ESM ASC", (channel,))
