"""How long work reports on itself."""

from collections.abc import Callable

# Called with the work done and the whole of it. An exception raised in it cancels the work.
Progress = Callable[[int, int], object]


def unwatched(_done: int, _total: int) -> None:
    """For work that nobody waits on."""
