"""The bare frame: slabs on beams, and four columns a storey."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Self

from physics.building.parameters import FLOOR_WIDTH
from physics.building.structure import GROUND, Structure
from physics.world.body import Body, Span
from physics.world.materials import CONCRETE, PAINTED_STEEL
from physics.world.shapes import Box
from physics.world.world import FRAME

SLAB = 0.2  # m thick
BEAM = 0.45  # m from a floor down to the underside of its beams
_COLUMN, _OVERHANG = 0.3, 0.12  # m, in a building of the usual width


@dataclass(frozen=True)
class Outline:
    """All that the frame's shape depends on."""

    half_width: float  # m, of the floors
    elevations: tuple[float, ...]  # m: the frame's foot, then each floor
    carriers: tuple[str, ...]  # what stands at each of those heights

    @classmethod
    def of(cls, structure: Structure) -> Self:
        carriers = (GROUND, *structure.level_names)[structure.floors.start : structure.floors.stop + 1]
        return cls(structure.floor_width / 2, tuple(structure.elevations.tolist()), carriers)

    @property
    def widening(self) -> float:
        """A tower's floors are wider than usual, and so is all that stands with them."""
        return 2 * self.half_width / FLOOR_WIDTH

    @property
    def outer(self) -> float:
        """From the middle to the columns' outer faces."""
        return self.half_width - _OVERHANG * self.widening

    @property
    def inner(self) -> float:
        return self.outer - _COLUMN * self.widening


@lru_cache(maxsize=8)
def frame(outline: Outline) -> tuple[Body, ...]:
    whole, outer, inner = (-outline.half_width, outline.half_width), outline.outer, outline.inner
    sides, under = ((-outer, -inner), (inner, outer)), (-BEAM, -SLAB)
    floor = (
        Box(whole, whole, (-SLAB, 0), CONCRETE),
        *(Box((-outer, outer), side, under, PAINTED_STEEL) for side in sides),
        *(Box(side, (-inner, inner), under, PAINTED_STEEL) for side in sides),
    )
    bodies, before = [], 0.0
    storeys = zip(pairwise(outline.elevations), pairwise(outline.carriers), strict=True)
    for storey, ((foot, head), (below, above)) in enumerate(storeys, 1):
        clear = round(head - foot - BEAM, 9)
        if clear != before:  # equal storeys share their shapes
            columns, before = tuple(Box(x, y, (0, clear), PAINTED_STEEL) for x in sides for y in sides), clear
        bending = Span(above, (0, 0, 0), (0, 0, clear), "clamped")
        bodies.append(
            Body(f"columns of storey {storey}", columns, (0, 0, foot), carrier=below, group=FRAME, span=bending)
        )
        bodies.append(Body(above, floor, (0, 0, head), carrier=above, group=FRAME))
    return tuple(bodies)
