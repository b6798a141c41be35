"""The inset that shows the robot from near by, with a gauge of the demand against the friction limit."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw
from vtkmodules.vtkRenderingCore import vtkActor, vtkRenderer

from scenes.cameras.named import near_robot
from scenes.cameras.shot import Box
from scenes.lens import aim_camera, background_of
from scenes.overlays.friction_circle import friction_circle
from scenes.overlays.stickers import Sticker
from scenes.text import words
from scenes.text.lettering import line_height, small_size, tag, width_of, write
from scenes.theme import Theme, hex_of, mix
from scenes.viewing import Pose, Viewing


def inset_box(size: tuple[int, int], em: int) -> Box | None:
    """Its place in a picture of that size; None if the picture has no room for it."""
    width = min(max(0.27 * size[0], 14.5 * em), 0.8 * size[1], 0.46 * size[0])
    height, gap = 0.52 * width + _gauge_height(em), 0.6 * em
    if width < 12 * em or height > 0.72 * size[1]:
        return None
    left, bottom, right, top = np.round([size[0] - gap - width, size[1] - gap - height, size[0] - gap, size[1] - gap])
    return left / size[0], bottom / size[1], right / size[0], top / size[1]


def _gauge_height(em: int) -> int:
    return round(2.7 * em)


class CloseUp:
    def __init__(self, main: vtkRenderer) -> None:
        self._main = main
        self.renderer = vtkRenderer()
        self.renderer.SetLayer(main.GetLayer())
        self.renderer.InteractiveOff()
        self._border, self._gauge, self._state, self._slip, self._circle = (Sticker(self.renderer) for _ in range(5))
        self._actors: list[vtkActor] = []

    def set_actors(self, actors: list[vtkActor]) -> None:
        if actors != self._actors:
            for actor in self._actors:
                self.renderer.RemoveActor(actor)
            for actor in actors:
                self.renderer.AddActor(actor)
            self._actors = actors

    def show(self, viewing: Viewing, pose: Pose, box: Box | None, em: int, with_status: bool) -> None:
        self.renderer.SetDraw(box is not None)
        if box is None:
            return
        left, bottom, right, top = self._main.GetViewport()
        corners = np.reshape(box, (2, 2)) * (right - left, top - bottom) + (left, bottom)
        self.renderer.SetViewport(*corners.ravel())
        width, height = self.renderer.GetSize()
        theme, small, strip = viewing.theme, small_size(em), _gauge_height(em)
        self.renderer.SetBackground(*background_of(theme, pose.perspective))
        header = round(0.8 * em) if width < 16 * em else 0  # in a narrow inset the two tags reach over the robot
        picture = max(height - strip - header, 1)
        flat, deep = (
            near_robot(viewing, pose, width / picture, flat, height / picture * 1.12) for flat in (True, False)
        )
        aim_camera(self.renderer, flat.blended(deep, pose.perspective), viewing.size)
        self.renderer.GetActiveCamera().SetWindowCenter(0, (header - 0.85 * strip) / max(height, 1))

        self._border.show(_border(width, height, max(1, round(em / 13)), theme.muted), 0, 0)
        self._gauge.show(_gauge(viewing, pose, width, em, small), 0, 0)
        word, colour = words.status(pose.instant, theme)
        gap = 0.4 * em
        y = height - gap - line_height(small)
        self._state.hide()
        if with_status:
            self._state.show(tag(word, small, theme.paper, colour, True), gap, y)
        travelled = viewing.presenter.reading(pose.instant)
        slip = tag(travelled, small, theme.robot, theme.paper + "d8")
        self._slip.show(slip, width - gap - slip.width, y)
        self._circle.hide()
        if viewing.view.layers.circle and viewing.presenter.shows_forces:
            circle = friction_circle(viewing, pose.instant, round(min(0.21 * width, 0.5 * picture)))
            self._circle.show(circle, width - gap - circle.width, strip + gap)


@lru_cache(maxsize=4)
def _border(width: int, height: int, thickness: int, colour: str) -> Image.Image:
    image = Image.new("RGBA", (width, height))
    ImageDraw.Draw(image).rectangle((0, 0, width - 1, height - 1), outline=colour, width=thickness)
    return image


def _gauge(viewing: Viewing, pose: Pose, width: int, em: int, small: int) -> Image.Image:
    theme = viewing.theme
    gauge = viewing.presenter.gauge(pose.instant, viewing.peak_demand)
    image = _blank_gauge(width, em, theme).copy()
    draw = ImageDraw.Draw(image)
    left, right, top, bottom = round(0.6 * em), width - round(0.6 * em), round(1.65 * em), round(2.2 * em)
    at_demand, at_limit = (left + (right - left) * min(value / gauge.full, 1) for value in (gauge.value, gauge.limit))
    draw.rectangle((left, top, at_limit, bottom), hex_of(mix(theme.paper, theme.limit, 0.28)))
    draw.rectangle((left, top, at_demand, bottom), theme.roof)
    draw.rectangle((at_limit - em / 14, top - 0.2 * em, at_limit + em / 14, bottom + 0.2 * em), theme.limit)
    value, text = (
        f"{gauge.name} {gauge.form.format(gauge.value)}",
        f"{gauge.limit_name} {gauge.form.format(gauge.limit)}",
    )
    write(image, left, round(0.15 * em), value, small, theme.roof)
    if width_of(f"{value}  {text}", small) > right - left:
        text = text.partition(" ")[2]
    write(image, right - width_of(text, small), round(0.15 * em), text, small, theme.limit)
    return image


@lru_cache(maxsize=4)
def _blank_gauge(width: int, em: int, theme: Theme) -> Image.Image:
    image = Image.new("RGBA", (width, _gauge_height(em)), theme.paper)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, width - 1, image.height - 1), outline=theme.muted, width=max(1, round(em / 13)))
    draw.rectangle((round(0.6 * em), round(1.65 * em), width - round(0.6 * em), round(2.2 * em)), theme.rule)
    return image
