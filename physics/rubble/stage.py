"""The rubble stage. MuJoCo is slow to import, so only a pile loads it."""

from physics.motion import Motion
from physics.progress import Progress
from physics.rubble.collapse import Collapse, collapse, deposit
from physics.rubble.heap import heap
from physics.rubble.parameters import Rubble
from physics.rubble.pieces import Debris, Pile


def shaken_rubble(rubble: Rubble, ground: Motion, progress: Progress) -> tuple[Debris | None, Collapse | None]:
    """With no robot on it. A slab does not move."""
    if rubble.kind == "column":
        return collapse(rubble, ground, progress)
    if rubble.kind == "slab":
        return None, None
    from physics.rubble.settling import shaken_pile

    return shaken_pile(rubble, ground, progress), None


def rubble_to_drive_on(rubble: Rubble, progress: Progress) -> tuple[Pile, float, Collapse | None]:
    """At rest, with its reach along x. A column has collapsed on still ground before the run begins."""
    from physics.rubble.settling import settled

    if rubble.kind == "pile":
        return settled(heap(rubble), rubble.friction, progress), rubble.foot[0], None
    debris, result = collapse(rubble, None, progress)
    return settled(deposit(debris, rubble.loose), rubble.friction, progress), debris.reach, result
