"""How a surface takes the light. Its colour is its mesh's, times its texture's if it has one."""

from dataclasses import dataclass

from PIL import Image


@dataclass(frozen=True, eq=False)
class Material:
    name: str
    roughness: float = 0.9
    metallic: float = 0.0
    texture: Image.Image | None = None  # it repeats


PAINT = Material("paint", roughness=0.6)
