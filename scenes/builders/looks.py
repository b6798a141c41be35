"""The look of each of the world's materials."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from physics.units import Floats
from physics.world import materials
from scenes.geometry.light import lit
from scenes.geometry.material import Material
from scenes.theme import Colour, Theme, mix, rgb
from scenes.viewing import Viewing

INDOORS = 0.86  # of daylight


@dataclass(frozen=True)
class Look:
    colour: Callable[[Theme], Colour]
    material: Material
    mottled: bool = False  # each piece has a shade of its own


_STONE, _CLOTH, _WOOD = Material("concrete"), Material("cloth", 1.0), Material("wood", 0.7)
_ENAMEL, _METAL = Material("enamel", 0.5), Material("steel", 0.45, 0.6)
PLAIN = Look(lambda theme: theme.muted, _STONE)
LOOKS = {
    materials.CONCRETE: Look(lambda theme: theme.concrete, _STONE),
    materials.PAINTED_STEEL: Look(lambda theme: theme.frame, _ENAMEL),
    materials.STEEL: Look(lambda theme: theme.steel, _METAL),
    materials.DAMPER: Look(lambda theme: theme.limit, _ENAMEL),
    materials.RUBBER: Look(lambda theme: mix(theme.rubber, theme.steel, 0.15), Material("rubber", 0.8)),
    materials.TIMBER: Look(lambda theme: theme.wood, _WOOD, mottled=True),
    materials.BRICK: Look(lambda theme: theme.brick, Material("brick"), mottled=True),
    materials.REBAR: Look(lambda theme: theme.brick, _METAL),
    materials.BROKEN_SLAB: Look(lambda theme: mix(theme.rubble, theme.concrete, 0.35), _STONE, mottled=True),
    materials.BROKEN_BLOCK: Look(lambda theme: 0.95 * rgb(theme.rubble), _STONE, mottled=True),
    materials.FINES: Look(lambda theme: mix(theme.rubble, theme.ground, 0.45), _STONE),
    materials.GRAIN: Look(lambda theme: theme.rubble, _STONE, mottled=True),
    materials.JACKET: Look(lambda _: "#d6336c", _CLOTH),
    materials.TROUSERS: Look(lambda _: "#3d5a80", _CLOTH),
    materials.SKIN: Look(lambda _: "#c68e62", _CLOTH),
    materials.HAIR: Look(lambda _: "#2e2420", _CLOTH),
}


def floor_colour(viewing: Viewing, floor: int) -> Floats:
    """As lit in the 3D view."""
    if floor == 0:
        return rgb(viewing.theme.paving)
    colour = rgb(viewing.theme.concrete) * (1 if floor == len(viewing.outline.elevations) - 1 else INDOORS)
    return lit(colour[None], np.array([[0.0, 0, 1]]), 1)[0]
