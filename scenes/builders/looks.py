"""The look of each of the world's materials."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from physics.units import Floats
from physics.world import materials
from scenes.geometry.material import Material, Pattern
from scenes.theme import Colour, Theme, mix, rgb
from scenes.viewing import Viewing


@dataclass(frozen=True)
class Look:
    colour: Callable[[Theme], Colour]
    material: Material
    mottled: bool = False  # each piece has a shade of its own
    flat: Callable[[Theme], Colour] | None = None  # the side view's colour, if a drawing wants a plainer one


_STONE = Material("stone", grain=0.12, bevelled=True)
_CONCRETE = Material(
    "concrete", pattern=Pattern(1.5, 1.5, 0.008, joint_shade=-0.16, variation=0.012), grain=0.06, bevelled=True
)
_CLOTH, _WOOD = Material("cloth", 1.0, grain=0.04), Material("wood", 0.65, grain=0.07, bevelled=True)
_ENAMEL, _METAL = Material("enamel", 0.5, bevelled=True), Material("steel", 0.45, 0.6, grain=0.03, bevelled=True)
_PAINTED_STEEL = Material("painted steel", 0.8, grain=0.13, bevelled=True)
_BRICKWORK = Material("brickwork", pattern=Pattern(0.23, 0.075, 0.011, 0.5, 0.22, 0.08), grain=0.07)
_BOARDS = Material("boards", 0.6, pattern=Pattern(1.4, 0.14, 0.005, 0.37, -0.35, 0.07), grain=0.04)
_TILES = Material("tiles", 0.5, pattern=Pattern(0.4, 0.4, 0.008, joint_shade=-0.3, variation=0.025))
_VINYL = Material("vinyl", 0.55, pattern=Pattern(0.6, 0.6, 0.006, joint_shade=-0.15, variation=0.03), grain=0.03)
_CARPET = Material("carpet", 1.0, pattern=Pattern(0.5, 0.5, 0.006, joint_shade=-0.06, variation=0.035), grain=0.1)
# The street's.
ASPHALT, LEAVES, RENDER = Material("asphalt", grain=0.05), Material("leaves", grain=0.1), Material("render", grain=0.04)
PAVING = Material("paving", pattern=Pattern(1.2, 0.6, 0.014, 0.5, -0.2, 0.025), grain=0.03)
FAR_WINDOWS = Material("far windows", pattern=Pattern(2.8, 3.1, 1.45, joint_shade=0.27, variation=0.05))
FAR_LIT_WINDOWS = Material("far lit windows", pattern=Pattern(2.8, 3.1, 1.45, joint_shade=-0.24, variation=0.03))
GLASS, RUBBER = Material("glass", 0.25), Material("rubber", 0.8)
_PANE = Material("pane", 0.25, opacity=0.38)
BRICK, STONE, ENAMEL, WOOD = _BRICKWORK, Material("cut stone", grain=0.04), _ENAMEL, _WOOD
PLAIN = Look(lambda theme: theme.muted, _STONE)
LOOKS = {
    materials.CONCRETE: Look(
        lambda theme: mix(theme.concrete, theme.rubble, 0.55), _CONCRETE, flat=lambda theme: theme.concrete
    ),
    materials.PAINTED_STEEL: Look(
        lambda theme: mix(theme.frame, "#5c646c", 0.72), _PAINTED_STEEL, flat=lambda theme: theme.frame
    ),
    materials.STEEL: Look(lambda theme: theme.steel, _METAL),
    materials.DAMPER: Look(lambda theme: theme.limit, _ENAMEL),
    materials.RUBBER: Look(lambda theme: mix(theme.rubber, theme.steel, 0.15), RUBBER),
    materials.TIMBER: Look(lambda theme: theme.wood, _WOOD, mottled=True),
    materials.BRICK: Look(lambda theme: theme.brick, _STONE, mottled=True),
    materials.REBAR: Look(lambda theme: theme.brick, _METAL),
    materials.BROKEN_SLAB: Look(lambda theme: mix(theme.rubble, theme.concrete, 0.35), _STONE, mottled=True),
    materials.BROKEN_BLOCK: Look(lambda theme: 0.95 * rgb(theme.rubble), _STONE, mottled=True),
    materials.FINES: Look(lambda theme: mix(theme.rubble, theme.ground, 0.45), _STONE),
    materials.GRAIN: Look(lambda theme: theme.rubble, _STONE, mottled=True),
    materials.JACKET: Look(lambda _: "#d6336c", _CLOTH),
    materials.TROUSERS: Look(lambda _: "#3d5a80", _CLOTH),
    materials.SKIN: Look(lambda _: "#c68e62", _CLOTH),
    materials.HAIR: Look(lambda _: "#2e2420", _CLOTH),
    materials.PLASTER: Look(lambda theme: by_lamplight("#f1ede6", theme), Material("plaster", grain=0.02)),
    materials.RENDER: Look(lambda theme: by_lamplight("#e2d5c0", theme), RENDER),
    materials.GLASS: Look(lambda theme: mix(theme.glass, theme.zenith, 0.3), _PANE),
    materials.CLEAR_GLASS: Look(lambda theme: mix(theme.paper, theme.roof, 0.28), _PANE),
}
_PLASTIC = Material("plastic", 0.55, bevelled=True)
_FINISHES = {
    "boards": ("#c9a578", _BOARDS),
    "carpet": ("#98a3ad", _CARPET),
    "vinyl": ("#b4c9c2", _VINYL),
    "tiles": ("#c6c8c6", _TILES),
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
_BLOCKWORK = Material("broken blockwork", pattern=Pattern(0.44, 0.215, 0.016, 0.5, -0.2, 0.09), grain=0.22)
_STAINED = Material("broken concrete", grain=0.12, bevelled=True)
BROKEN = LOOKS | {
    material: replace(LOOKS[material], material=own)
    for material, own in (
        (materials.RENDER, _BLOCKWORK),
        (materials.PLASTER, _BLOCKWORK),
        (materials.CONCRETE, _STAINED),
    )
}


def section_colour(theme: Theme) -> Floats:
    """Of a wall or a column, where it is cut through."""
    return mix(theme.outline, theme.concrete, 0.3)


def floor_colour(viewing: Viewing, floor: int) -> Floats:
    if floor in viewing.world.furnished:
        coverings = viewing.world.body(f"coverings of floor {floor}").detail
        return np.mean([rgb(LOOKS[own.material].colour(viewing.theme)) for own in coverings], axis=0)
    return rgb(viewing.theme.concrete if floor else viewing.theme.paving)
