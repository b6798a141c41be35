"""A sensor at rest reads 1 g upwards."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from physics.ground.records.channel import Channel
from physics.ground.records.source import Source
from physics.units import GRAVITY


def without_gravity(source: Source, channels: list[Channel]) -> tuple[Channel, ...]:
    return tuple(channel for sensor in _sensors(channels) for channel in _levelled(source, sensor))


def _sensors(channels: list[Channel]) -> Iterator[list[Channel]]:
    """Among many channels, only neighbours that are named x, y and z belong together."""
    rest = channels
    while rest:
        whole = len(channels) <= 3 or {channel.direction for channel in rest[:3]} == set("xyz")
        size = 3 if whole else 1
        yield rest[:size]
        rest = rest[size:]


def _levelled(source: Source, channels: list[Channel]) -> list[Channel]:
    """Take each axis's mean away, and call the axis that felt gravity vertical."""
    means = np.array([channel.acceleration.mean() for channel in channels])
    if not 0.8 < np.linalg.norm(means) / GRAVITY < 1.2:
        return channels
    up = int(np.abs(means).argmax())
    tilt = np.degrees(np.arccos(min(abs(means[up]) / np.linalg.norm(means), 1)))
    source.caution(
        f"includes gravity, so each channel's mean is removed; '{channels[up].name}' is taken as vertical, "
        f"though it leans by {tilt:.0f}°."
    )
    signs = np.where(np.arange(len(means)) == up, np.sign(means), 1)
    return [
        replace(channel, acceleration=sign * (channel.acceleration - mean), vertical=index == up)
        for index, (channel, mean, sign) in enumerate(zip(channels, means, signs, strict=True))
    ]
