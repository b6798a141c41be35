"""Numba, with the options that every compiled loop here shares."""

from collections.abc import Callable
from typing import Any

import numba


def njit(**options: Any) -> Callable[[Any], Any]:
    """The result is cached beside the source, or else in the user's cache folder, and runs without the GIL."""

    def compiled(function: Any) -> Any:
        try:
            return numba.njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # neither can be written, so every process compiles for itself
            return numba.njit(nogil=True, **options)(function)

    return compiled
