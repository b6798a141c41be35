"""miniSEED and SAC, through the optional ObsPy. Neither format says its unit reliably, so the user gives it."""

import io
import re
import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from physics.errors import listing
from physics.ground.records.channel import Channel, oriented
from physics.ground.records.record import Record
from physics.ground.records.source import Source

_SAC_VERSION = slice(304, 308)
_SAC_QUANTITIES = {6: "displacement", 7: "velocity", 50: "volts"}
_SAC_ACCELERATION = 8
# By the second letter of a channel's code. Some networks give their accelerometers G or L.
_ACCELEROMETERS, _SEISMOMETERS = "NGL", "HP"
_OTHER_INSTRUMENTS = {"J": "a rate of turn", "A": "tilt", "D": "pressure", "F": "a magnetic field", "K": "temperature"}
_LEVEL = 10  # degrees, within which a sensor counts as upright or horizontal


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
    kept = [trace for trace in traces if _instrument(trace) in _ACCELEROMETERS] or list(traces)
    if others := sorted({trace.stats.channel for trace in traces} - {trace.stats.channel for trace in kept}):
        source.caution(f"also holds {listing(others, 'and')}, not from an accelerometer; only the rest is read.")
    traces = kept
    if len({trace.id for trace in traces}) < len(traces):
        raise source.problem("has gaps or overlaps in a channel; merge its traces first.")
    stations = {f"{trace.stats.network}.{trace.stats.station}".strip(".") for trace in traces}
    if len(stations) != 1:
        raise source.problem(f"holds {len(stations)} stations; save one station in a file of its own.")
    channels = tuple(_channel(source, trace) for trace in traces)
    if len({trace.stats.location for trace in traces}) > 1:
        channels = tuple(replace(own, name=f"{own.location[:-2]}{own.name}") for own in channels)
    return Record(f"{traces[0].stats.starttime.date} {stations.pop()}".strip(), name, channels)


def _instrument(trace: Any) -> str:
    code = str(trace.stats.channel).upper()
    return code[1] if re.fullmatch(r"[A-Z]{2}[ZNERT123UVW]", code) else "N"


def _channel(source: Source, trace: Any) -> Channel:
    stats, sac = trace.stats, trace.stats.get("sac", {})
    values = np.asarray(trace.data, dtype=float) if trace.data.dtype.kind == "f" else None
    if quantity := _SAC_QUANTITIES.get(sac.get("idep")) or _OTHER_INSTRUMENTS.get(_instrument(trace)):
        raise source.wrong_quantity(quantity)
    if values is None or (values.any() and np.array_equal(values, np.round(values))):
        raise source.problem("holds raw counts, not acceleration; remove the instrument's response first.")
    if not np.isfinite(values).all():
        raise source.problem(f"has NaN at sample {np.isfinite(values).argmin() + 1}; fill the gap.")
    if _instrument(trace) in _SEISMOMETERS and sac.get("idep") != _SAC_ACCELERATION:
        source.caution(
            f"has the code {stats.channel[:2]} of a seismometer, which records velocity; "
            "check that it was converted to acceleration."
        )
    size, dt = source.details(None, float(stats.delta))
    channel = oriented(stats.channel or "x", dt, values * size, _pointing(source, trace))
    sensor = f"{stats.location}.".lstrip(".") + (stats.channel[:2] if len(stats.channel) == 3 else "")
    return replace(channel, location=sensor, start=stats.starttime.timestamp)


def _pointing(source: Source, trace: Any) -> str:
    """SAC's angle from the upward vertical overrules the channel's code."""
    sac = trace.stats.get("sac", {})
    if (angle := sac.get("cmpinc")) is None:
        return str(trace.stats.channel)
    if abs(angle) < _LEVEL and re.fullmatch(r"..[NE]", trace.stats.channel):  # converters may copy SEED's dip
        source.caution(f"calls {trace.stats.channel} vertical in its CMPINC, which is used; if that is a dip, add 90.")
    if abs(angle - 90) < _LEVEL:
        return f"{sac['cmpaz'] % 360:.0f} deg" if "cmpaz" in sac else re.sub(r"(?i).*z$", "", trace.stats.channel)
    if abs(angle) < _LEVEL or abs(angle + 90) < _LEVEL:
        return "up"
    if abs(angle - 180) < _LEVEL:
        return "down"
    source.caution(f"has a channel at {angle:g}° from the vertical, so on no axis; rotate its components first.")
    return ""
