"""Reading a record file. Its content decides the format, never its name."""

import os
import warnings
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from physics.errors import InputError, InputWarning, as_number, as_word
from physics.files import PathLike, as_path, protect, read_bytes
from physics.ground.records import (
    archive,
    catalogue,
    cosmos,
    esm,
    geonet,
    knet,
    matlab,
    peer,
    seismic,
    smc,
    table,
    volumes,
    workbook,
)
from physics.ground.records.axes import assigned
from physics.ground.records.record import OWN_FORMAT, NotAcceleration, Record
from physics.ground.records.source import MAX_BYTES, Source
from physics.ground.records.units import MAX_STEP, MIN_STEP, UNITS, Unit, unit_named
from physics.units import GRAVITY

# The first to recognise a file reads it: binary formats come first, and `table` takes whatever is left.
FORMATS = (workbook, matlab, seismic, geonet, volumes, smc, cosmos, knet, esm, peer, table)

STRONGEST_EARTHQUAKE = 4.5  # g; the strongest ever recorded peaked near 4 g
_ABSURD = 1e6  # g


def read_record(
    path: PathLike, *, units: str | None = None, dt: float | None = None, sheet: str | None = None
) -> Record:
    """Read a record file, or `catalogue:NAME`. `units` and `dt` (s) serve where the file states none.

    `sheet` names one of a workbook's sheets, or of a MATLAB file's arrays. The record's `files` are those read.
    """
    file = os.fsdecode(path if str(path).lower().startswith(catalogue.PREFIX) else as_path(path, "The record"))
    how: dict[str, Any] = {
        "units": as_word("units", units),
        "dt": None if dt is None else as_number("dt", dt),
        "sheet": str(sheet) if type(sheet) is int else as_word("sheet", sheet),
    }
    origin = {"file": file if catalogue.entry_for(file) else str(Path(file).absolute())}
    record = replace(read_quietly(file, **how), origin=origin | {key: own for key, own in how.items() if own})
    for caution in (*record.cautions, *record.doubts([] if record.unheaded else record.components())):
        warnings.warn(caution, InputWarning, stacklevel=2)
    return record


def read_quietly(
    path: PathLike, *, units: str | None = None, dt: float | None = None, sheet: str | None = None
) -> Record:
    """As `read_record`, but leaves it to the caller to pass the record's cautions and doubts on."""
    if dt is not None and not MIN_STEP <= dt <= MAX_STEP:
        raise InputError(f"dt = {dt:g} is out of range; give a step from {MIN_STEP:g} to {MAX_STEP:g} s.")
    given = (None if units is None else unit_named(units, "units"), dt, sheet)
    if entry := catalogue.entry_for(str(path)):
        parts = [_read_file(protect(file), *given) for file in catalogue.fetch(entry)]
        channels = tuple(channel for part in parts for channel in part.channels)
        cautions = tuple(caution for part in parts for caution in part.cautions)
        return Record(entry.title, parts[0].format, channels, cautions, files=tuple(part.files[0] for part in parts))
    return _read_file(Path(path).expanduser(), *given)


def _read_file(path: Path, unit: Unit | None, dt: float | None, sheet: str | None) -> Record:
    try:
        status = path.stat()
        version = (status.st_ino, status.st_mtime_ns, status.st_size)
    except OSError:
        version = None  # reading it will say why
    return replace(_read_version(path, version, unit, dt, sheet), files=(str(path.absolute()),))


@lru_cache(maxsize=4)  # a slider re-simulates on the same three files many times a second
def _read_version(path: Path, _version: object, unit: Unit | None, dt: float | None, sheet: str | None) -> Record:
    source = Source(path.name, path.name, read_bytes(path, MAX_BYTES), unit, dt, sheet)
    packed = archive.recognises(source) and not workbook.recognises(source)
    record = archive.read(source, _read_source) if packed else _read_source(source)
    if sheet is not None and not record.sheets:
        return replace(record, cautions=(*record.cautions, f'{path.name} has no sheets, so "{sheet}" is not used.'))
    return record


def _read_source(source: Source) -> Record:
    if not source.data or source.data.isspace():
        raise NotAcceleration(f"{source.name} is empty; choose another file.")
    record = _parsed(source)
    given, stated = source.given_unit, source.unit_used
    if given and stated and given.size < stated.size and is_impossible(record):
        source.cautions, source.overruled = [], True
        record = _parsed(source)
    _check_peak(source, record)
    return replace(record, cautions=tuple(dict.fromkeys(source.cautions)))


def _parsed(source: Source) -> Record:
    with np.errstate(all="ignore"):  # an overflow is caught as an absurd peak
        record = next(kind for kind in FORMATS if kind.recognises(source)).read(source)
    for channel in record.channels:
        if len(channel.acceleration) < 2:
            raise source.too_short()
        source.check_size(len(channel.acceleration))
        channel.acceleration.setflags(write=False)  # the cache hands the same array to every caller
    return record


def _ground_peak_g(record: Record) -> float:
    """A roof may pass what the ground cannot, so only the channels that would be used count."""
    return max(channel.pga_g for channel in assigned(record.channels) if channel)


def is_impossible(record: Record) -> bool:
    """Whether its peak is past any earthquake's. A simulation's own table is in g whatever its peak."""
    return record.format != OWN_FORMAT and _ground_peak_g(record) > STRONGEST_EARTHQUAKE


def _check_peak(source: Source, record: Record) -> None:
    if not (peak_g := np.max([channel.pga_g for channel in record.channels])) < _ABSURD:
        raise source.problem(
            f"peaks at {peak_g:.3g} g, which is no acceleration of the ground; check its values and their unit."
        )
    if is_impossible(record):
        peak_g = _ground_peak_g(record)
        as_written = peak_g * GRAVITY / (source.unit_used or UNITS["g"]).size
        candidates = [UNITS[name] for name in ("m/s^2", "cm/s^2", "mm/s^2", "um/s^2")]
        likely = next((unit for unit in candidates if as_written * unit.size < 2.5 * GRAVITY), candidates[-1])
        source.caution(
            f"peaks at {peak_g:.4g} g, which no earthquake reaches; its unit is probably {likely.name}, which would "
            f"make that {as_written * likely.size / GRAVITY:.2g} g, and ground.units (or --units) sets it."
        )
