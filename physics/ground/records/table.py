"""Tables: columns of time and acceleration, values alone, and a phone's three axes."""

from dataclasses import replace
from pathlib import PurePath

import numpy as np

from physics.ground.records import headings, prose
from physics.ground.records.clock import evenly_spaced
from physics.ground.records.grid import Grid, read_grid
from physics.ground.records.headings import ACCELERATION, INDEX, MAGNITUDE, TIME, UNKNOWN
from physics.ground.records.record import Channel, NotAcceleration, Record, oriented
from physics.ground.records.source import Source
from physics.ground.records.units import Unit
from physics.units import GRAVITY, Floats

_OWN_ROLES = (TIME, INDEX, ACCELERATION, MAGNITUDE, UNKNOWN)


def recognises(_source: Source) -> bool:
    return True


def read(source: Source) -> Record:
    grid, declared = _without_count_row(read_grid(source))
    text = "\n".join(grid.header)
    if len(grid.values) < 2 and grid.values.size < 4:
        raise source.problem("holds fewer than two samples; check that it is whole.")
    if grid.values.shape[1] == 1 and len(grid.values) > 9 and (np.diff(grid.values[:, 0]) > 0).all():
        raise NotAcceleration(f"{source.name} holds one column that only rises, like a clock; add the acceleration.")
    names = grid.names or [""] * grid.values.shape[1]
    roles = _roles(grid)
    columns = _acceleration_columns(source, roles, text)
    row_by_row = TIME not in roles and len(columns) > 1 and not _are_named(grid, columns)
    if grid.short_last_row and not (row_by_row and len(columns) > 3):
        raise source.problem(f"is cut short in its last row, after line {grid.lines[-1]}; remove that row.")
    values = grid.values[:, columns]
    if row_by_row and len(columns) > 3:
        values, columns = np.append(values, grid.short_last_row)[:, None], columns[:1]
    elif len(columns) > 1 and not _are_named(grid, columns):
        raise source.problem(
            f"has {len(columns)} columns of values that could mean several things; "
            "head them as in: time (s), x (g), y (g), z (g)."
        )
    declared = declared or prose.stated_count(text)
    if declared and abs(len(values) - declared) > 1:
        raise source.miscount(declared, len(values))
    dt = None if TIME in roles else prose.stated_step(text)
    if TIME in roles:
        time = grid.values[:, roles.index(TIME)]
        dt, values = evenly_spaced(
            source, time * headings.seconds_per_unit(names[roles.index(TIME)]), values, grid.lines
        )
    channels = []
    for column, series in zip(columns, values.T, strict=True):
        size, step = source.details(_unit(names[column], text, roles[column]), dt)
        channels.append(oriented(names[column] if len(columns) > 1 else "x", step, series * size))
    return Record(PurePath(source.name).stem, "table", _without_gravity(source, channels))


def _without_count_row(grid: Grid) -> tuple[Grid, int | None]:
    """Some files open with the count, alone or with the step, in a row that looks like data."""
    if len(grid.values) < 4 or grid.values.shape[1] > 2:
        return grid, None
    first, rest = grid.values[0], grid.values[1:]
    if len(first) == 1:
        is_count = first[0] == len(rest)
    else:
        is_count = first[0] > rest[1, 0] and first[0] % 1 == 0 and np.isclose(first[1], rest[1, 0] - rest[0, 0])
    return (replace(grid, values=rest, lines=grid.lines[1:]), int(first[0])) if is_count else (grid, None)


def _roles(grid: Grid) -> list[str]:
    """What each column holds: by its heading, or failing that by how its values run."""
    roles = [headings.role_of(name) for name in grid.names] if grid.names else [UNKNOWN] * grid.values.shape[1]
    if len(roles) == 1:
        return [UNKNOWN if roles[0] in (TIME, INDEX) else roles[0]]
    for index, column in enumerate(grid.values.T):
        if roles[index] in (UNKNOWN, INDEX) and len(column) > 1:
            steps = np.diff(column)
            if np.mean(steps == 1) > 0.9:
                roles[index] = INDEX
            elif TIME not in roles and index < 2 and _is_clock(steps):
                roles[index] = TIME
            else:
                roles[index] = UNKNOWN
    return roles


def _is_clock(steps: Floats) -> bool:
    """Lenient, so that a damaged clock is reported as one and not read as acceleration."""
    return bool(np.mean(steps > 0) > 0.9 or (np.all(steps >= 0) and steps.any()) or np.all(steps < 0))


def _acceleration_columns(source: Source, roles: list[str], text: str) -> list[int]:
    others = [role for role in roles if role not in _OWN_ROLES]
    for wanted in (ACCELERATION, UNKNOWN, MAGNITUDE):
        if columns := [index for index, role in enumerate(roles) if role == wanted]:
            if wanted == UNKNOWN and not prose.stated_unit(text) and (quantity := prose.other_quantity(text)):
                raise source.wrong_quantity(quantity)
            return columns
    if others:
        raise source.wrong_quantity(others[0])
    raise NotAcceleration(f"{source.name} has no column of acceleration; head one as in: acceleration (g).")


def _are_named(grid: Grid, columns: list[int]) -> bool:
    """Whether the header really names these columns, and is not prose with as many words."""
    if grid.names is None:
        return False
    names = [grid.names[column] for column in columns]
    return all(headings.role_of(name) == ACCELERATION for name in names) or (
        len(names) <= 3 and all(0 < len(name) <= 12 for name in names)
    )


def _unit(heading: str, text: str, role: str) -> Unit | None:
    unit = headings.unit_of(heading)
    if unit or (role == ACCELERATION and headings.has_own_unit(heading)):
        return unit
    return prose.stated_unit(text)


def _without_gravity(source: Source, channels: list[Channel]) -> tuple[Channel, ...]:
    """A phone at rest reads 1 g upwards. Take each axis's mean away, and call the axis that felt it vertical."""
    means = np.array([channel.acceleration.mean() for channel in channels])
    if len(channels) > 3 or not 0.8 < np.linalg.norm(means) / GRAVITY < 1.2:
        return tuple(channels)
    up = int(np.abs(means).argmax())
    tilt = np.degrees(np.arccos(abs(means[up]) / np.linalg.norm(means)))
    source.caution(
        f"includes gravity, so each channel's mean is removed; '{channels[up].name}' is taken as vertical, "
        f"though it leans by {tilt:.0f}°."
    )
    signs = np.where(np.arange(len(means)) == up, np.sign(means), 1)
    return tuple(
        Channel(channel.name, channel.dt, sign * (channel.acceleration - mean), vertical=index == up)
        for index, (channel, mean, sign) in enumerate(zip(channels, means, signs, strict=True))
    )
