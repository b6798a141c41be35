"""Constants and array types. Everything inside `physics` is in SI unless its name says otherwise."""

import numpy as np
from numpy.typing import NDArray

GRAVITY = 9.80665  # m/s²

Floats = NDArray[np.floating]
