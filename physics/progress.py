"""How long work reports on itself."""

from collections.abc import Callable

from physics.errors import wrong_kind

# Called with the work done and the whole of it. An exception raised in it cancels the work.
Progress = Callable[[int, int], object]


def unwatched(_done: int, _total: int) -> None:
    """For work that nobody waits on."""


def watcher(given: Progress | None) -> Progress:
    """What a caller passed as `progress`."""
    if given is not None and not callable(given):
        raise wrong_kind("progress", given, "give a function of the work done and the whole of it")
    return given or unwatched
