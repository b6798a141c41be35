"""The limit of friction as seen from above, with the demand's recent trace."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from scenes.theme import Theme, hex_of, mix
from scenes.viewing import RobotPose, Viewing

_TRACE, _TRACE_POINTS = 1.0, 60  # s
_FINER = 2


def friction_circle(viewing: Viewing, robot: RobotPose, side: int) -> Image.Image:
    theme, path, state, middle = viewing.theme, robot.run.path, robot.state, _FINER * side / 2
    scale = 0.84 * middle / viewing.demand_scale
    image = _plate(theme, _FINER * side).copy()
    draw, pen = ImageDraw.Draw(image), max(1, round(_FINER * side / 45))
    radius = min(state.signals["friction_limit"] * scale, 0.92 * middle)
    draw.circle((middle, middle), radius, hex_of(mix(theme.paper, theme.limit, 0.22)), theme.limit, pen)
    samples = (np.linspace(max(state.time - _TRACE, 0), state.time, _TRACE_POINTS) / path.dt).astype(int)
    x, y = (path.values(name)[samples] * scale for name in ("demand_x", "demand_y"))
    now = (middle + state.signals["demand_x"] * scale, middle - state.signals["demand_y"] * scale)
    draw.line([*zip(middle + x, middle - y, strict=True), now], hex_of(mix(theme.paper, theme.roof, 0.6)), pen)
    draw.circle(now, 2.4 * pen, theme.roof)
    return image.reduce(_FINER)


@lru_cache(maxsize=4)
def _plate(theme: Theme, side: int) -> Image.Image:
    image = Image.new("RGBA", (side, side), theme.paper + "00")
    ImageDraw.Draw(image).ellipse((0, 0, side - 1, side - 1), theme.paper + "ec", theme.rule, _FINER)
    return image
