"""A record from whatever a program has in hand."""

import os
import warnings

import numpy as np

from physics.errors import InputError, InputWarning, as_number, wrong_kind
from physics.ground.records.reading import STRONGEST_EARTHQUAKE, read_record
from physics.ground.records.record import Channel, MissingDetail, Record
from physics.ground.records.source import MAX_SAMPLES
from physics.ground.records.units import MAX_STEP, MIN_STEP, unit_named
from physics.units import Floats


def as_record(given: object, units: str | None, dt: float | None) -> Record:
    """From a record, a channel, a file, or an array of accelerations in `units` at steps of `dt`."""
    if isinstance(given, str | bytes | os.PathLike):
        return read_record(os.fsdecode(given), units=units, dt=dt)
    if not isinstance(given, Record | Channel):
        return Record("An array", "array", (_channel_of(_series(given), units, dt),))
    if units is not None or dt is not None:
        raise InputError("A record that has been read has its own unit and step; leave out units and dt.")
    return given if isinstance(given, Record) else Record(given.name, "array", (given,))


def _series(given: object) -> Floats:
    try:
        values: np.ndarray = np.squeeze(np.ma.asarray(given))
    except ValueError:  # rows of different lengths
        values = np.ma.asarray(None)
    if values.dtype.kind not in "fiu" or not values.ndim:
        raise wrong_kind("The record", given, "give a Record, a record's file, or an array of accelerations")
    if values.ndim > 1:
        raise InputError(f"The array has the shape {values.shape}; give one column of it, the accelerations alone.")
    if not 2 <= len(values) <= MAX_SAMPLES:
        raise InputError(f"The array has {len(values):,} samples; give from 2 to {MAX_SAMPLES:,}.")
    series = np.ma.filled(values.astype(float), np.nan)
    if not (finite := np.isfinite(series)).all():
        raise InputError(f"The array has no finite value at the index {finite.argmin()}; put a number there.")
    return series


def _channel_of(series: Floats, units: str | None, dt: float | None) -> Channel:
    if units is None or dt is None:
        needs = tuple(name for name, value in (("units", units), ("dt", dt)) if value is None)
        raise MissingDetail("The array", needs)
    if not MIN_STEP <= (dt := as_number("dt", dt)) <= MAX_STEP:
        raise InputError(f"dt = {dt:g} is out of range; give a step from {MIN_STEP:g} to {MAX_STEP:g} s.")
    channel = Channel("acceleration", dt, series * unit_named(units, "units").size)
    if channel.pga_g > STRONGEST_EARTHQUAKE:
        caution = f"The array peaks at {channel.pga_g:.4g} g, which no earthquake reaches; check its unit."
        warnings.warn(caution, InputWarning, stacklevel=4)
    return channel
