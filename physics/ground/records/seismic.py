"""miniSEED and SAC, through the optional ObsPy. Neither format says its unit reliably, so the user gives it."""

import io
import re
import warnings
from typing import Any

import numpy as np

from physics.ground.records.record import Channel, Record, oriented
from physics.ground.records.source import Source

_SAC_VERSION = slice(304, 308)
_SAC_QUANTITIES = {6: "displacement", 7: "velocity", 50: "volts"}


def _format(data: bytes) -> str | None:
    if re.match(rb"[\d \0]{6}[DRQM][ \0]", data) and b"\0" in data[8:64]:
        return "MSEED"
    if len(data) > 632 and data[_SAC_VERSION] in (b"\6\0\0\0", b"\0\0\0\6", b"\7\0\0\0", b"\0\0\0\7"):
        return "SAC"
    return None


def recognises(source: Source) -> bool:
    return _format(source.data) is not None


def read(source: Source) -> Record:
    kind = _format(source.data)
    name = "miniSEED" if kind == "MSEED" else "SAC"
    with warnings.catch_warnings(action="ignore"):
        try:
            import obspy
        except ImportError:
            raise source.problem(f"is {name}, which needs ObsPy; install it with: pip install obspy") from None
        try:
            traces = obspy.read(io.BytesIO(source.data), format=kind)
        except Exception:  # ObsPy raises many types, and plain Exception too
            raise source.problem(f"is a damaged {name} file; download it again.") from None
    if len({trace.id for trace in traces}) < len(traces):
        raise source.problem("has gaps or overlaps in a channel; merge its traces first.")
    stations = {f"{trace.stats.network}.{trace.stats.station}".strip(".") for trace in traces}
    if len(stations) != 1:
        raise source.problem(f"holds {len(stations)} stations; save one station in a file of its own.")
    channels = tuple(_channel(source, trace) for trace in traces)
    return Record(f"{traces[0].stats.starttime.date} {stations.pop()}".strip(), name, channels)


def _channel(source: Source, trace: Any) -> Channel:
    values = np.asarray(trace.data, dtype=float) if trace.data.dtype.kind == "f" else None
    if quantity := _SAC_QUANTITIES.get(trace.stats.get("sac", {}).get("idep")):
        raise source.wrong_quantity(quantity)
    if values is None or (values.any() and np.array_equal(values, np.round(values))):
        raise source.problem("holds raw counts, not acceleration; remove the instrument's response first.")
    if not np.isfinite(values).all():
        raise source.problem(f"has NaN at sample {np.isfinite(values).argmin() + 1}; fill the gap.")
    size, dt = source.details(None, float(trace.stats.delta))
    return oriented(trace.stats.channel or "x", dt, values * size)
