"""Smoothing by rendering half as large again. On a software renderer it costs half of what multisampling does."""

import numpy as np
from numpy.typing import NDArray

from physics.compiling import kernel


@kernel()
def two_thirds(fine: NDArray[np.uint32], coarse: NDArray[np.uint32]) -> None:
    """Each 3×3 of packed RGBA pixels gives 2×2, by area, and the rows are turned upside down.

    Image libraries take several times as long, since they serve any ratio.
    """
    height, width = coarse.shape
    for row in range(height):
        up = height - 1 - row
        whole, shared = fine[up // 2 * 3 + up % 2 * 2], fine[up // 2 * 3 + 1]
        for column in range(width):
            own, middle = column // 2 * 3 + column % 2 * 2, column // 2 * 3 + 1
            a, b, c, d = whole[own], whole[middle], shared[own], shared[middle]
            pixel = a
            if a != b or a != c or a != d:
                pixel = np.uint32(0)
                for shift in (0, 8, 16, 24):
                    total = 4 * (a >> shift & 255) + 2 * ((b >> shift & 255) + (c >> shift & 255)) + (d >> shift & 255)
                    pixel |= np.uint32((total + 4) // 9 << shift)
            coarse[row, column] = pixel
