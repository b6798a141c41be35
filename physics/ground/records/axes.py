"""Which channels shake x, y and z when the user does not say."""

from collections.abc import Sequence

from physics.errors import listing
from physics.ground.records import naming
from physics.ground.records.channel import Channel

Components = list[Channel | None]  # for x, y and z


def assigned(channels: Sequence[Channel]) -> Components:
    """Two horizontals and the vertical of the one location that is nearest the ground. A lone channel is x."""
    if len(channels) == 1:
        return [channels[0], None, None]
    candidates = [channel for channel in channels if not channel.vertical] or channels
    lead = min(candidates, key=lambda channel: _nearness(channel, channels))
    here = [channel for channel in channels if channel.location == lead.location]
    z = next((channel for channel in here if channel.vertical), None)
    horizontals = [channel for channel in here if not channel.vertical]
    if len(horizontals) > 2:
        horizontals.sort(key=lambda channel: not channel.direction)
    x = next(iter(horizontals), None)
    y = next((channel for channel in horizontals[1:] if x and not _parallel(x, channel)), None)
    if x and ((y and y.direction == "x") or (not y and z and x.direction == "y")):
        x, y = y, x
    return [x, y, z]


def _nearness(channel: Channel, channels: Sequence[Channel]) -> tuple[bool, int, int, int]:
    """Among equals, the location with the most directions."""
    directions = {other.direction for other in channels if other.location == channel.location}
    return channel.off_ground, *naming.nearness_to_ground(channel.location), -len(directions)


def _parallel(first: Channel, second: Channel) -> bool:
    """Named for one direction, or one quantity in two units."""
    if first.direction or second.direction:
        return first.direction == second.direction
    return first.name != second.name and naming.words_of(first.name) == naming.words_of(second.name)


def described(components: Components) -> str:
    """'"a" shakes x and "b" shakes z'."""
    return listing((f'"{own.name}" shakes {axis}' for axis, own in zip("xyz", components, strict=True) if own), "and")
