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
CLEAR_GLASS = Material("clear glass", 2500)  # which, unlike a window, no lamp lights at dusk
# Of floors and furniture, whose masses are given as wholes.
FINISHES = (
    *("boards", "carpet", "vinyl", "tiles", "wood", "dark wood", "enamel", "grey metal", "plastic", "screen", "light"),
    *("cardboard", "paper", "linen", "glaze", "marble", "leaves"),
    *(f"{colour} cloth" for colour in ("red", "blue", "green", "ochre", "teal")),
)
MATERIALS = {own.name: own for own in (CONCRETE, STEEL, BRICK, *(Material(name, 600) for name in FINISHES))}

# What a robot's colour camera sees of each. Whatever is not here is a plain grey.
_ALBEDOS = {
    (0.85, 0.83, 0.78): ("plaster", "render", "enamel", "light", "paper", "linen", "glaze", "marble", "tiles"),
    (0.62, 0.45, 0.27): ("timber", "wood", "boards", "cardboard", "ochre cloth"),
    (0.33, 0.22, 0.14): ("dark wood", "hair"),
    (0.62, 0.33, 0.24): ("brick", "rebar"),
    (0.3, 0.42, 0.55): ("painted steel", "blue cloth", "trousers", "carpet", "glass"),
    (0.25, 0.48, 0.36): ("green cloth", "teal cloth", "leaves", "damper"),
    (0.1, 0.1, 0.12): ("rubber", "screen"),
    (0.78, 0.12, 0.22): ("jacket", "red cloth"),
    (0.76, 0.55, 0.42): ("skin",),
}
_BY_NAME = {name: albedo for albedo, names in _ALBEDOS.items() for name in names}


def albedo_of(material: Material) -> tuple[float, float, float]:
    return _BY_NAME.get(material.name, (0.62, 0.61, 0.58))
