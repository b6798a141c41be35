"""What every builder is."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator

from PIL import Image

from scenes.overlays.stickers import Label
from scenes.shadows import Shadow
from scenes.solid import Order, Part, Solid
from scenes.viewing import Pose, Viewing


class Builder(ABC):
    """Something on stage. It owns its solids for good, rebuilds their meshes when its design changes, and is
    posed from one instant alone."""

    solids: tuple[Solid, ...] = ()
    shadows: tuple[Shadow, ...] = ()
    in_closeup = True
    labelled_near = False  # its labels stay when the camera closes in
    distant: tuple[Solid | Shadow, ...] = ()  # parts that the close-up can do without, which saves time
    viewing: Viewing
    _built_for: Hashable = None

    def load(self, viewing: Viewing) -> None:
        self.viewing = viewing
        design = (viewing.theme, self.design())
        if design != self._built_for:
            self.build()
            self._built_for = design

    @abstractmethod
    def design(self) -> Hashable:
        """Everything but the theme that its meshes depend on."""

    @abstractmethod
    def build(self) -> None: ...

    @abstractmethod
    def show(self, pose: Pose) -> None: ...

    def labels(self, pose: Pose) -> list[Label]:
        return []

    def legend(self, em: int) -> Image.Image | None:
        """For the picture's top left corner."""
        return None

    def rigid_parts(self) -> Iterator[Solid | Part]:
        """What a free-standing model holds of it, as last shown."""
        return (solid for solid in self.solids if solid.order is Order.TRUE and solid.visible)

    @property
    def parts(self) -> tuple[Solid | Shadow, ...]:
        return (*self.solids, *self.shadows)

    def hide(self) -> None:
        for part in self.parts:
            part.hide()
