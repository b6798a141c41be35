"""The look of each of the world's materials."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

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
    materials.PLASTER: Look(lambda theme: by_lamplight("#efe8dc", theme), Material("plaster")),
    materials.RENDER: Look(lambda theme: by_lamplight("#e2d5c0", theme), Material("render")),
    materials.GLASS: Look(lambda theme: mix(theme.glass, theme.zenith, 0.3), Material("glass", 0.1)),
}
_PLASTIC = Material("plastic", 0.55)
_FINISHES = {
    "boards": ("#c9a578", _WOOD),
    "carpet": ("#98a3ad", _CLOTH),
    "vinyl": ("#b4c9c2", _PLASTIC),
    "tiles": ("#c6c8c6", _ENAMEL),
    "wood": ("#bd8d57", _WOOD),
    "dark wood": ("#74502f", _WOOD),
    "enamel": ("#f6f7f8", _ENAMEL),
    "grey metal": ("#7f8b98", _METAL),
    "plastic": ("#3b434e", _PLASTIC),
    "screen": ("#24476b", _PLASTIC),
    "light": ("#ffe9a3", _PLASTIC),
    "cardboard": ("#c79f68", _CLOTH),
    "paper": ("#f2ecdc", _CLOTH),
    "linen": ("#fbfbf8", _CLOTH),
    "glaze": ("#b96843", _ENAMEL),
    "marble": ("#dcdde2", _ENAMEL),
    "leaves": ("#54895a", _CLOTH),
    "red cloth": ("#a8474a", _CLOTH),
    "blue cloth": ("#46699b", _CLOTH),
    "green cloth": ("#587f58", _CLOTH),
    "ochre cloth": ("#cba24d", _CLOTH),
    "teal cloth": ("#459597", _CLOTH),
}


def by_lamplight(colour: Colour, theme: Theme) -> Floats:
    """At dusk, rooms are lit from within."""
    return rgb(colour) * ((0.95, 0.87, 0.74) if theme.name == "dark" else 1)


LOOKS |= {
    materials.MATERIALS[name]: Look(partial(by_lamplight, colour), material)
    for name, (colour, material) in _FINISHES.items()
}


def floor_colour(viewing: Viewing, floor: int) -> Floats:
    """As lit in the 3D view."""
    if floor in viewing.world.furnished:
        coverings = viewing.world.body(f"coverings of floor {floor}").detail
        return INDOORS * np.mean([rgb(LOOKS[own.material].colour(viewing.theme)) for own in coverings], axis=0)
    if floor == 0:
        return rgb(viewing.theme.paving)
    colour = rgb(viewing.theme.concrete) * (1 if floor == len(viewing.outline.elevations) - 1 else INDOORS)
    return lit(colour[None], np.array([[0.0, 0, 1]]), 1)[0]
