"""The inset that shows the robot from near by, with a gauge of the demand against the friction limit."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from scenes.cameras.named import near_robot
from scenes.geometry.shot import Box, Shot
from scenes.overlays.friction_circle import friction_circle
from scenes.text import words
from scenes.text.labels import Sticker
from scenes.text.lettering import line_height, small_size, tag, width_of, write
from scenes.theme import Theme, hex_of, mix
from scenes.viewing import Pose, RobotPose, Viewing


def has_a_closeup(viewing: Viewing, deep: bool) -> bool:
    view, robots = viewing.view, viewing.run.robots
    wanted = view.layers.closeup and not view.mode_shape and viewing.camera_at(deep) in viewing.subject.closeup_in
    return bool(wanted and robots and robots[0].station.home[2] < (viewing.cuts.height(deep) or np.inf))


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


def closeup_shot(pose: Pose, size: tuple[int, int], em: int) -> tuple[Shot, float]:
    """With how far its middle is lifted, clear of the gauge."""
    (width, height), strip = size, _gauge_height(em)
    picture = _picture_height(size, em)
    flat, deep = (near_robot(pose.robots[0], width / picture, flat, height / picture * 1.12) for flat in (True, False))
    return flat.blended(deep, pose.perspective), (0.85 * strip - (height - strip - picture)) / max(height, 1)


def _picture_height(size: tuple[int, int], em: int) -> int:
    header = round(1.5 * em) if size[0] < 19 * em else 0  # in a narrow inset the two tags reach over the robot
    return max(size[1] - _gauge_height(em) - header, 1)


def closeup_stickers(
    viewing: Viewing, pose: Pose, size: tuple[int, int], em: int, with_status: bool
) -> Iterator[Sticker]:
    (width, height), theme, small, robot = size, viewing.theme, small_size(em), pose.robots[0]
    yield Sticker(_border(width, height, max(1, round(em / 13)), theme.muted), 0, 0)
    yield Sticker(_gauge(viewing, robot, width, em, small), 0, 0)
    gap, room = 0.4 * em, width - 1.2 * em
    y = height - gap - line_height(small)
    if with_status:
        word, colour = words.status(robot.state, theme)
        state = tag(word, small, theme.paper, colour, True)
        room -= state.width
        yield Sticker(state, gap, y)
    reading = robot.presenter.reading(robot.state)
    if width_of(reading, small) + em > room:
        reading = reading.removeprefix("slid ")
    travelled = tag(reading, small, theme.robot, theme.paper + "d8")
    yield Sticker(travelled, width - gap - travelled.width, y)
    if viewing.view.layers.circle and "forces" in viewing.marks:
        circle = friction_circle(viewing, robot, round(min(0.21 * width, 0.5 * _picture_height(size, em))))
        yield Sticker(circle, width - gap - circle.width, _gauge_height(em) + gap)


@lru_cache(maxsize=4)
def _border(width: int, height: int, thickness: int, colour: str) -> Image.Image:
    image = Image.new("RGBA", (width, height))
    ImageDraw.Draw(image).rectangle((0, 0, width - 1, height - 1), outline=colour, width=thickness)
    return image


def _gauge(viewing: Viewing, robot: RobotPose, width: int, em: int, small: int) -> Image.Image:
    theme = viewing.theme
    gauge = robot.presenter.gauge(robot.state, viewing.demand_scale)
    image = _blank_gauge(width, em, theme).copy()
    draw = ImageDraw.Draw(image)
    left, right, top, bottom = round(0.6 * em), width - round(0.6 * em), round(1.65 * em), round(2.2 * em)
    at_demand, at_limit = (left + (right - left) * min(value / gauge.full, 1) for value in (gauge.value, gauge.limit))
    draw.rectangle((left, top, at_limit, bottom), hex_of(mix(theme.paper, theme.limit, 0.28)))
    draw.rectangle((left, top, at_demand, bottom), theme.roof)
    draw.rectangle((at_limit - em / 14, top - 0.2 * em, at_limit + em / 14, bottom + 0.2 * em), theme.limit)
    value = f"{gauge.name} {gauge.form.format(gauge.value)}"
    text = f"{gauge.limit_name} {gauge.form.format(gauge.limit)}"
    if gauge.remark and width_of(f"{value}, {gauge.remark}  {gauge.form.format(gauge.limit)}", small) <= right - left:
        value += f", {gauge.remark}"
    elif gauge.remark:
        value = gauge.remark
    write(image, left, round(0.15 * em), value, small, theme.roof)
    while width_of(f"{value}  {text}", small) > right - left and not text[0].isdigit():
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
