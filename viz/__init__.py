"""People and files: the window and films. Only the names listed here are public."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from numbers import Real
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from physics.files import PathLike
    from physics.run.trajectory import Trajectory
    from physics.storage import Loadable

__all__ = ["show", "write_movie"]

# Everything is imported on first use: commands that draw nothing start quickly, and can tidy up after an early Ctrl-C.


def write_movie(
    trajectory: Trajectory | Loadable,
    path: PathLike,
    *,
    view: str | None = None,
    size: tuple[int, int] | str = (1280, 720),
    fps: float = 30,
    start: float = 0,
    end: float | None = None,
    speed: float | None = None,
    quality: str = "normal",
    camera: str | None = None,
    versus: Trajectory | Loadable | None = None,
    without: Iterable[str] = (),
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Write a run as .mp4, .webm, .gif, numbered .png frames or an animated .glb.

    In place of a run, give anything that `physics.load` takes, and it is simulated first.
    The arguments are the options of `quakerescue movie`. `progress` is called with the number of frames done and
    their total; an exception raised in it cancels the film. A film that fails leaves `path` as it was.
    """
    from physics import Trajectory, load, simulate
    from physics.errors import as_number, as_word
    from physics.progress import watcher
    from viz.movie.export import export_film
    from viz.movie.film import plan_film
    from viz.movie.frames import film_path

    given, progress = [trajectory] if versus is None else [trajectory, versus], watcher(progress)
    target = film_path(path, [load(own) for own in given])
    run, *others = (own if isinstance(own, Trajectory) else simulate(own) for own in given)
    film = plan_film(
        run,
        view=as_word("The view", view),
        size="x".join(_words("The size", size)),
        fps=as_number("fps", fps),
        start=as_number("start", start),
        end=None if end is None else as_number("end", end),
        speed=None if speed is None else as_number("speed", speed),
        quality=str(as_word("The quality", quality)),
        camera=as_word("The camera", camera),
        versus=others[0] if others else None,
        without=_words("A part to leave out", without),
    )
    export_film(film, target, progress)


def show(scenario: Loadable = "resonant", *, view: str | None = None) -> None:
    """Open the window on a scenario, or whatever `physics.load` takes, in the view "2d" or "3d", until it is closed."""
    from physics import load
    from physics.errors import as_word
    from viz.window.launch import run_window

    run_window(scenario if isinstance(scenario, str | os.PathLike) else load(scenario), view=as_word("The view", view))


def _words(name: str, given: object) -> list[str]:
    """From one, or from several."""
    from physics.errors import wrong_kind

    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(item, str | Real | None) for item in items):
        raise wrong_kind(name, given, "give it as `quakerescue movie` takes it")
    return [str(item) for item in items if item is not None]
