"""What things are made of. `scenes` gives each name its look."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Material:
    name: str
    density: float  # kg/m³


CONCRETE = Material("concrete", 2300)
PAINTED_STEEL = Material("painted steel", 7850)
STEEL = Material("steel", 7850)
DAMPER = Material("damper", 7850)
RUBBER = Material("rubber", 1100)
TIMBER = Material("timber", 1200)
BRICK = Material("brick", 1800)
REBAR = Material("rebar", 7850)
BROKEN_SLAB = Material("broken slab", 2300)
BROKEN_BLOCK = Material("broken block", 2300)
FINES = Material("fines", 2300)  # the dust and chips that fill a pile
GRAIN = Material("grain", 2500)
JACKET, TROUSERS, SKIN, HAIR = (Material(name, 1000) for name in ("jacket", "trousers", "skin", "hair"))
PLASTER, RENDER, GLASS = Material("plaster", 800), Material("render", 1400), Material("glass", 2500)
# Of floors and furniture, whose masses are given as wholes.
FINISHES = (
    *("boards", "carpet", "vinyl", "tiles", "wood", "dark wood", "enamel", "grey metal", "plastic", "screen", "light"),
    *("cardboard", "paper", "linen", "glaze", "marble", "leaves"),
    *(f"{colour} cloth" for colour in ("red", "blue", "green", "ochre", "teal")),
)
MATERIALS = {own.name: own for own in (CONCRETE, STEEL, BRICK, *(Material(name, 600) for name in FINISHES))}
