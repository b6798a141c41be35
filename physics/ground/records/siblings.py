"""The files beside a record that hold its other components."""

import difflib
from contextlib import suppress
from pathlib import Path

from physics.errors import InputError
from physics.ground.records.reading import read_quietly

_CANDIDATES = 8


def with_siblings(path: Path) -> dict[str, Path]:
    """`ground.file`, `ground.file_y` and `ground.file_z` for a one-channel file; empty if it has no siblings."""
    record = read_quietly(path)
    if len(record.channels) > 1:
        return {}
    found = {record.channels[0].name: (record.channels[0], path)}
    names = [other.name for other in path.parent.iterdir() if other != path and other.is_file()]
    for name in sorted(difflib.get_close_matches(path.name, names, _CANDIDATES, cutoff=0.6)):
        with suppress(InputError):
            other = read_quietly(path.with_name(name))
            if (other.title, other.format, len(other.channels)) == (record.title, record.format, 1):
                found.setdefault(other.channels[0].name, (other.channels[0], path.with_name(name)))
    horizontals = [file for channel, file in found.values() if not channel.vertical]
    verticals = [file for channel, file in found.values() if channel.vertical]
    files = dict(zip(("ground.file", "ground.file_y"), horizontals, strict=False))
    files |= dict(zip(("ground.file_z",), verticals, strict=False))
    return files if horizontals and len(files) > 1 else {}
