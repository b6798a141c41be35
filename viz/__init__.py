"""People and files: the window and films. Only the names listed here are public."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from physics.files import PathLike
    from physics.scenario import Scenario
    from physics.trajectory import Trajectory

__all__ = ["show", "write_movie"]

# Everything is imported on first use: commands that draw nothing start quickly, and can tidy up after an early Ctrl-C.


def write_movie(
    trajectory: Trajectory,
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
    versus: Trajectory | None = None,
    without: Iterable[str] = (),
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Write a run as .mp4, .webm, .gif, numbered .png frames or an animated .glb.

    The arguments are the options of `quakerescue movie`. `progress` is called with the number of frames done and
    their total; an exception raised in it cancels the film. A film that fails leaves `path` as it was.
    """
    from viz.movie.export import export_film
    from viz.movie.film import plan_film

    film = plan_film(
        trajectory,
        view=view,
        size=size,
        fps=fps,
        start=start,
        end=end,
        speed=speed,
        quality=quality,
        camera=camera,
        versus=versus,
        without=without,
    )
    export_film(film, path, progress or (lambda _done, _total: None))


def show(scenario: Scenario | PathLike = "resonant", *, view: str | None = None) -> None:
    """Open the window on a scenario, a preset or a file, in the view "2d" or "3d". Returns when it is closed."""
    from viz.window.launch import run_window

    run_window(scenario, view=view)
