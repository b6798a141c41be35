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
    csmip,
    esm,
    geonet,
    knet,
    peer,
    seismic,
    smc,
    table,
    workbook,
)
from physics.ground.records.record import NotAcceleration, Record
from physics.ground.records.source import MAX_BYTES, Source
from physics.ground.records.units import MAX_STEP, MIN_STEP, UNITS, Unit, unit_named
from physics.units import GRAVITY

# The first to recognise a file reads it: binary formats come first, and `table` takes whatever is left.
FORMATS = (workbook, seismic, geonet, csmip, smc, cosmos, knet, esm, peer, table)

STRONGEST_EARTHQUAKE = 4.5  # g; the strongest ever recorded peaked near 4 g
_ABSURD = 1e6  # g


def read_record(path: PathLike, *, units: str | None = None, dt: float | None = None) -> Record:
    """Read a record file, or `catalogue:NAME`. `units` and `dt` (s) serve where the file states none."""
    file = os.fsdecode(path if str(path).lower().startswith(catalogue.PREFIX) else as_path(path, "The record"))
    how: dict[str, Any] = {
        "units": as_word("units", units),
        "dt": None if dt is None else as_number("dt", dt),
    }
    origin = {"file": file if catalogue.entry_for(file) else str(Path(file).absolute())}
    record = replace(read_quietly(file, **how), origin=origin | {key: own for key, own in how.items() if own})
    for caution in record.cautions:
        warnings.warn(caution, InputWarning, stacklevel=2)
    return record


def read_quietly(path: PathLike, *, units: str | None = None, dt: float | None = None) -> Record:
    """As `read_record`, but leaves it to the caller to pass the record's cautions on."""
    if dt is not None and not MIN_STEP <= dt <= MAX_STEP:
        raise InputError(f"dt = {dt:g} is out of range; give a step from {MIN_STEP:g} to {MAX_STEP:g} s.")
    unit = None if units is None else unit_named(units, "units")
    if entry := catalogue.entry_for(str(path)):
        parts = [_read_file(protect(file), unit, dt) for file in catalogue.fetch(entry)]
        return Record(entry.title, parts[0].format, sum((part.channels for part in parts), ()))
    return _read_file(Path(path).expanduser(), unit, dt)


def _read_file(path: Path, unit: Unit | None, dt: float | None) -> Record:
    try:
        status = path.stat()
        version = (status.st_ino, status.st_mtime_ns, status.st_size)
    except OSError:
        version = None  # reading it will say why
    return _read_version(path, version, unit, dt)


@lru_cache(maxsize=4)  # a slider re-simulates on the same three files many times a second
def _read_version(path: Path, _version: object, unit: Unit | None, dt: float | None) -> Record:
    source = Source(path.name, read_bytes(path, MAX_BYTES), unit, dt)
    if archive.recognises(source) and not workbook.recognises(source):
        return replace(archive.read(source, _read_source), cautions=tuple(source.cautions))
    return _read_source(source)


def _read_source(source: Source) -> Record:
    if not source.data.strip():
        raise NotAcceleration(f"{source.name} is empty; choose another file.")
    with np.errstate(all="ignore"):  # an overflow is caught as an absurd peak
        record = next(kind for kind in FORMATS if kind.recognises(source)).read(source)
    for channel in record.channels:
        if len(channel.acceleration) < 2:
            raise source.problem("holds fewer than two samples; check that it is whole.")
        source.check_size(len(channel.acceleration))
        channel.acceleration.setflags(write=False)  # the cache hands the same array to every caller
    _check_peak(source, float(np.max([channel.pga_g for channel in record.channels])))
    return replace(record, cautions=tuple(dict.fromkeys(source.cautions)))


def _check_peak(source: Source, peak_g: float) -> None:
    if not peak_g < _ABSURD:
        raise source.problem(f"peaks at {peak_g:.3g} g, which is no acceleration of the ground; check its values.")
    if peak_g > STRONGEST_EARTHQUAKE:
        as_written = peak_g * GRAVITY / (source.unit_used or UNITS["g"]).size
        candidates = [UNITS[name] for name in ("m/s^2", "cm/s^2", "mm/s^2", "um/s^2")]
        likely = next((unit for unit in candidates if as_written * unit.size < 2.5 * GRAVITY), candidates[-1])
        source.caution(
            f"peaks at {peak_g:.4g} g, which no earthquake reaches; its unit is probably {likely.name}, "
            f"which would make that {as_written * likely.size / GRAVITY:.2g} g."
        )
