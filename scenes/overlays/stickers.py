"""Pictures pinned flat over a scene, and the placing of labels so that none overlaps another or the edge."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersSources import vtkPlaneSource
from vtkmodules.vtkRenderingCore import vtkPolyDataMapper2D, vtkRenderer, vtkTexture, vtkTexturedActor2D

from physics.units import Floats
from scenes.text.lettering import Rectangle, overlap, tag, width_of


class Sticker:
    def __init__(self, renderer: vtkRenderer) -> None:
        self._quad, self._pixels = vtkPlaneSource(), vtkImageData()
        self._quad.SetOrigin(0, 0, 0)
        mapper, texture = vtkPolyDataMapper2D(), vtkTexture()
        mapper.SetInputConnection(self._quad.GetOutputPort())
        texture.SetInputData(self._pixels)
        self.actor = vtkTexturedActor2D()
        self.actor.SetMapper(mapper)
        self.actor.SetTexture(texture)
        self._image: Image.Image | None = None
        self.hide()
        renderer.AddViewProp(self.actor)

    def show(self, image: Image.Image, left: float, bottom: float) -> Rectangle:
        if image is not self._image:
            self._image = image
            self._pixels.SetDimensions(*image.size, 1)
            self._pixels.GetPointData().SetScalars(numpy_to_vtk(np.asarray(image)[::-1].reshape(-1, 4), deep=True))
            self._quad.SetPoint1(image.width, 0, 0)
            self._quad.SetPoint2(0, image.height, 0)
        self.actor.SetPosition(round(left), round(bottom))
        self.actor.VisibilityOn()
        return left, bottom, left + image.width, bottom + image.height

    def hide(self) -> None:
        self.actor.VisibilityOff()


@dataclass(frozen=True)
class Label:
    text: str
    colour: str
    anchor: Floats  # (3,) the place in the scene that it belongs to
    sides: tuple[tuple[float, float], ...] = ((0, 1),)  # where it may lie from there, the best first: (0, 1) is above
    widest: str = ""  # the longest that its text gets, so that it keeps its place as its value changes


class LabelSheet:
    """Shows labels in order of importance. One that finds no room is left out."""

    def __init__(self, renderer: vtkRenderer, capacity: int) -> None:
        self._stickers = [Sticker(renderer) for _ in range(capacity)]

    def show(
        self,
        labels: list[Label],
        anchors: Floats,
        size: tuple[int, int],
        em: int,
        plate: str,
        taken: list[Rectangle],
    ) -> list[Rectangle]:
        """`anchors` are the labels' anchors in pixels. Returns `taken`, with the room that they took."""
        taken = list(taken)
        for sticker in self._stickers:
            sticker.hide()
        for label, (x, y), sticker in zip(labels, anchors, self._stickers, strict=False):
            if not (0 <= x <= size[0] and 0 <= y <= size[1]):
                continue
            image = tag(label.text, em, label.colour, plate)
            width, height = max(image.width, width_of(label.widest, em) + em), image.height
            for across, up in label.sides:
                left = min(max(x - width / 2 + across * (width / 2 + 0.3 * em), 2), size[0] - width - 2)
                bottom = min(max(y - height / 2 + up * (height / 2 + 0.2 * em), 2), size[1] - height - 2)
                room = (left, bottom, left + width, bottom + height)
                if left >= 0 and not any(overlap(room, other) for other in taken):
                    sticker.show(image, left + (width - image.width) * (1 - across) / 2, bottom)
                    taken.append(room)
                    break
        return taken
