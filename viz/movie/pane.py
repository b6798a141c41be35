"""One view of one run, rendered off screen."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkRenderingCore import vtkRenderer, vtkRenderWindow

from scenes.stage import Stage
from viz.machine import offscreen_opengl

# Samples a pixel, and the factor by which the picture is rendered larger.
_SMOOTHING = {"draft": (0, 1), "normal": (4, 1), "high": (4, 2)}
_MOST_SAMPLES = 80e6  # past this the pixels are too fine to need smoothing, and it would take gigabytes


class Pane:
    def __init__(self, size: tuple[int, int], em: int, quality: str) -> None:
        samples, self._scale = _SMOOTHING[quality]
        if size[0] * size[1] * samples * self._scale**2 > _MOST_SAMPLES or max(size) * self._scale > 8192:
            self._scale = 1
        with offscreen_opengl():
            self._window = vtkRenderWindow()
        self._window.SetOffScreenRendering(True)
        self._window.SetMultiSamples(samples if size[0] * size[1] * samples <= _MOST_SAMPLES else 0)
        self._window.SetSize(size[0] * self._scale, size[1] * self._scale)
        renderer = vtkRenderer()
        self._window.AddRenderer(renderer)
        self.stage = Stage(renderer)
        self.stage.text_size = em * self._scale
        self._pixels = np.zeros((size[1] * self._scale, size[0] * self._scale, 4), dtype=np.uint8)
        self._buffer = numpy_to_vtk(self._pixels.reshape(-1, 4))

    def image(self, time: float, depth: float) -> NDArray[np.uint8]:
        """(height, width, 4), from the top. The next call draws over it."""
        self.stage.show(time, depth)
        self._window.Render()
        height, width, _ = self._pixels.shape
        self._window.GetRGBACharPixelData(0, 0, width - 1, height - 1, 1, self._buffer, 0)
        if self._scale == 1:
            return self._pixels[::-1]
        fine = Image.frombuffer("RGBX", (width, height), self._pixels, "raw", "RGBX", 0, -1)
        return np.asarray(fine.reduce(self._scale))

    def close(self) -> None:
        self.stage.close()
        self._window.Finalize()
