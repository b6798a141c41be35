"""The files that hold the components of one record, one each."""

import difflib
import re
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from physics.errors import InputError
from physics.ground.records.axes import assigned
from physics.ground.records.channel import Channel
from physics.ground.records.naming import UP, direction_of
from physics.ground.records.reading import read_quietly
from physics.ground.records.record import Record

KEYS = ("ground.file", "ground.file_y", "ground.file_z")
_CANDIDATES = 8
_AXIS_IN_NAME = re.compile(r"(.+)[-_. ]([xyz]|ns|ew|ud|up|h[12]|vert|vertical)", re.IGNORECASE).fullmatch


def component_of(record: Record) -> tuple[Hashable, Channel] | None:
    """What a one-channel file shares with its siblings, and its channel. A plain table's name may tell both."""
    if len(record.channels) > 1:
        return None
    title, channel = record.title, record.channels[0]
    if record.format == "table":
        if named := _AXIS_IN_NAME(title):
            direction = direction_of(named[2])
            channel = replace(channel, direction=direction, vertical=direction == UP)
        title = str(Path(record.files[0]).parent / named[1]) if named else record.files[0]
    return (title, record.format, channel.location), channel


def by_key(channels: Mapping[str, Channel]) -> dict[str, str]:
    """Of those files, the ones that shake x, y and z, by their keys. Empty if none is horizontal."""
    if all(channel.vertical for channel in channels.values()):
        return {}
    files = {id(channel): file for file, channel in channels.items()}
    x, y, z = assigned(list(channels.values()))
    chosen = (x, y, z) if x else (y, None, z)
    return {key: files[id(channel)] for key, channel in zip(KEYS, chosen, strict=True) if channel}


def with_siblings(path: Path) -> dict[str, Path]:
    """`ground.file`, `ground.file_y` and `ground.file_z` for a one-channel file; empty if it has no siblings."""
    if not (own := component_of(read_quietly(path))):
        return {}
    channels = {path.name: own[1]}
    names = [other.name for other in path.parent.iterdir() if other != path and other.is_file()]
    for name in sorted(difflib.get_close_matches(path.name, names, _CANDIDATES, cutoff=0.6)):
        with suppress(InputError):
            other = component_of(read_quietly(path.with_name(name)))
            if other and other[0] == own[0] and not any(is_repeat(other[1], known) for known in channels.values()):
                channels[name] = other[1]
    files = {key: path.with_name(name) for key, name in by_key(channels).items()}
    return files if len(files) > 1 else {}


def is_repeat(first: Channel, second: Channel) -> bool:
    """Whether two files of one record hold the same component."""
    return (first.direction or first.name) == (second.direction or second.name)
