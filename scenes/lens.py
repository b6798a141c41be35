"""Between a `Shot` and VTK's camera."""

import numpy as np
from vtkmodules.vtkRenderingCore import vtkRenderer

from physics.units import Floats
from scenes.cameras.shot import Shot
from scenes.theme import Theme, mix, rgb


def background_of(theme: Theme, perspective: float, backdrop: str | None = None) -> Floats:
    """In 3D it is the near land, which fills most of a picture and costs nothing to draw this way."""
    return rgb(backdrop) if backdrop else mix(theme.paper, theme.land, perspective)


def aim_camera(renderer: vtkRenderer, shot: Shot, site_size: float) -> None:
    camera, axes = renderer.GetActiveCamera(), shot.axes
    camera.SetParallelProjection(not shot.lens)
    camera.SetParallelScale(shot.extent / 2)
    camera.SetViewAngle(shot.lens or 30)
    camera.SetFocalPoint(*shot.aim)
    camera.SetPosition(*(shot.aim + axes[2] * (shot.distance if shot.lens else 40 + site_size / 4)))
    camera.SetViewUp(*axes[1])
    set_depth_range(renderer, site_size)


def set_depth_range(renderer: vtkRenderer, site_size: float) -> None:
    """VTK would stretch the range to the horizon, and lose the precision that thin things need."""
    camera = renderer.GetActiveCamera()
    distance = camera.GetDistance()
    if camera.GetParallelProjection():
        camera.SetClippingRange(1, 2 * distance)
    else:
        camera.SetClippingRange(max(0.04 * distance, distance - 3 * site_size), 2 * distance + 8 * site_size)


def to_pixels(renderer: vtkRenderer, points: Floats) -> Floats:
    """(points, 2) from the picture's bottom left; a point behind the camera lands outside it."""
    matrix = renderer.GetActiveCamera().GetCompositeProjectionTransformMatrix(renderer.GetTiledAspectRatio(), -1, 1)
    elements = [0.0] * 16
    matrix.DeepCopy(elements, matrix)
    seen = np.column_stack([points, np.ones(len(points))]) @ np.reshape(elements, (4, 4)).T
    return np.where(seen[:, 3:] > 0, (seen[:, :2] / np.maximum(seen[:, 3:], 1e-9) + 1) / 2 * renderer.GetSize(), -1)
