"""Daylight, worked out for each point and stored as its colour.

That costs a software renderer the least, looks the same in any plotter whatever its lights, and lets the flat view turn
into the 3D one by degrees.
"""

import numpy as np

from physics.units import Floats

SUN = np.array([0.47, -0.49, 0.734])
_SUNLIGHT, _SKYLIGHT = np.array([0.40, 0.365, 0.30]), np.array([0.70, 0.725, 0.77])
SHADE = _SKYLIGHT * 1.04  # what is left of a surface's colour in shadow


def lit(colours: Floats, normals: Floats, perspective: float) -> Floats:
    """Colours in sunlight and skylight, or flat at perspective 0."""
    light = _SKYLIGHT * (0.93 + 0.07 * normals[:, 2:]) + _SUNLIGHT * np.maximum(normals @ SUN[:, None], 0)
    return np.minimum(colours * (1 + (light - 1) * perspective * normals.any(axis=1, keepdims=True)), 1)
