"""Freed memory goes back to the system."""

import ctypes
import platform


def hand_back_freed_memory() -> None:
    """Each thread that has run a heavy scenario has a heap of its own, which glibc would keep at its largest."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
