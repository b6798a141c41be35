"""Pictures pinned flat over a scene, and the placing of labels so that none overlaps another or the edge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PIL import Image

from physics.units import Floats
from scenes.text.lettering import Rectangle, overlap, tag, width_of


@dataclass(frozen=True)
class Sticker:
    image: Image.Image
    left: float  # pixels
    bottom: float

    @property
    def box(self) -> Rectangle:
        return self.left, self.bottom, self.left + self.image.width, self.bottom + self.image.height


@dataclass(frozen=True)
class Label:
    text: str
    colour: str
    anchor: Floats  # (3,) the place in the scene that it belongs to
    sides: tuple[tuple[float, float], ...] = ((0, 1),)  # where it may lie from there, the best first: (0, 1) is above
    widest: str = ""  # the longest that its text gets, so that it keeps its place as its value changes


def placed(
    labels: Sequence[Label], anchors: Floats, size: tuple[int, int], em: int, plate: str, taken: list[Rectangle]
) -> Iterator[Sticker]:
    """In order of importance; one that finds no room is left out. `anchors` are in pixels, and `taken` grows."""
    for label, (x, y) in zip(labels, anchors, strict=True):
        if not (0 <= x <= size[0] and 0 <= y <= size[1]):
            continue
        image = tag(label.text, em, label.colour, plate)
        width, height = max(image.width, width_of(label.widest, em) + em), image.height
        for across, up in label.sides:
            left = min(max(x - width / 2 + across * (width / 2 + 0.3 * em), 2), size[0] - width - 2)
            bottom = min(max(y - height / 2 + up * (height / 2 + 0.2 * em), 2), size[1] - height - 2)
            room = (left, bottom, left + width, bottom + height)
            if left >= 0 and not any(overlap(room, other) for other in taken):
                taken.append(room)
                yield Sticker(image, left + (width - image.width) * (1 - across) / 2, bottom)
                break
