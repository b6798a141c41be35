"""From record files to three components: arranged, then trimmed and filtered if the user asks."""

import numpy as np

from physics.errors import InputError
from physics.ground.parameters import Ground
from physics.ground.records.reading import read_quietly
from physics.ground.records.record import Channel, MissingDetail, Record
from physics.ground.samples import Shaking, step_count
from physics.units import Floats

_FILTER_ORDER = 4


Records = dict[int, Record]  # by the axis whose key names them


def records_of(ground: Ground) -> Records:
    files = (ground.file, ground.file_y, ground.file_z) if ground.kind == "record" else ()
    return {axis: _read(file, ground) for axis, file in enumerate(files) if file is not None}


def recorded(ground: Ground, duration: float | None, records: Records | None = None) -> Shaking:
    """`records` stand in for the files, on a machine that does not have them."""
    records = records or records_of(ground)
    record = records[0]
    channels = record.components()
    cautions = list(record.cautions)
    if len(record.channels) > sum(channel is not None for channel in channels):
        used = ", ".join(channel.name for channel in channels if channel)
        cautions.append(f"Of the record's {len(record.channels)} channels, these shake the ground: {used}.")
    if record.channels[0].vertical and len(record.channels) == 1 and ground.file != ground.file_z:
        cautions.append("The record's only channel is vertical, but it shakes x; ground.file_z makes it vertical.")
    for axis, path in ((1, ground.file_y), (2, ground.file_z)):
        if path is not None:
            other = records[axis]
            channels[axis] = other.channels[0] if len(other.channels) == 1 else other.components()[axis]
            if channels[axis] is None:
                raise InputError(f"{path} has no channel for ground.file_{'xyz'[axis]}; name another file.")
            cautions += other.cautions
    dt = min(channel.dt for channel in channels if channel)
    acceleration = _corrected(_trimmed(_side_by_side(channels, dt), dt, ground), dt, ground)
    if duration is not None:
        acceleration = _padded(acceleration, step_count(duration, dt) + 1)
    return Shaking(dt, acceleration, record.title, tuple(dict.fromkeys(cautions)), wanders=True)


def _read(path: str, ground: Ground) -> Record:
    try:
        return read_quietly(path, units=ground.units, dt=ground.dt)
    except MissingDetail as missing:
        raise missing.cured_by(units="--set ground.units=", dt="--set ground.dt=") from None


def _side_by_side(channels: list[Channel | None], dt: float) -> Floats:
    longest = max(channel.duration for channel in channels if channel)
    acceleration = np.zeros((step_count(longest, dt) + 1, 3))
    for axis, channel in enumerate(channels):
        if channel is None:
            continue
        values = channel.acceleration
        if channel.dt != dt:
            values = np.interp(np.arange(0, channel.duration + dt / 2, dt), channel.time, values)
        acceleration[: len(values), axis] = values
    return acceleration


def _trimmed(acceleration: Floats, dt: float, ground: Ground) -> Floats:
    last = None if ground.end is None else round(ground.end / dt) + 1
    kept = acceleration[round(ground.start / dt) : last]
    if len(kept) < 2:
        raise InputError(
            f"ground.start = {ground.start:g} leaves nothing of a record that is "
            f"{(len(acceleration) - 1) * dt:g} s long; lower it."
        )
    return kept


def _corrected(acceleration: Floats, dt: float, ground: Ground) -> Floats:
    if not (ground.baseline or ground.highpass or ground.lowpass):
        return acceleration
    from scipy import signal  # takes a second to import

    if ground.baseline:
        acceleration = signal.detrend(acceleration, axis=0)
    for kind, corner in (("highpass", ground.highpass), ("lowpass", ground.lowpass)):
        if corner is None:
            continue
        if corner >= 0.5 / dt:
            raise InputError(f"ground.{kind} = {corner:g} is too high for this record; stay below {0.5 / dt:g} Hz.")
        sections = signal.butter(_FILTER_ORDER, corner, kind, fs=1 / dt, output="sos")
        # Zeros on both sides give the filter, run forwards and backwards, room to ring out.
        margin = min(round(1.5 * _FILTER_ORDER / corner / dt), 2 * len(acceleration)) + 1
        padded = np.pad(acceleration, ((margin, margin), (0, 0)))
        acceleration = signal.sosfiltfilt(sections, padded, axis=0, padtype=None)[margin:-margin]
    return acceleration


def _padded(acceleration: Floats, samples: int) -> Floats:
    return np.pad(acceleration[:samples], ((0, max(0, samples - len(acceleration))), (0, 0)))
