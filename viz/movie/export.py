"""From a planned film to its file. Frames stream to the encoder, which works beside the renderer."""

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from physics.errors import InputError, InputWarning
from physics.files import PathLike, output_path, replacing
from physics.progress import Progress
from physics.recording.recording import DOING
from scenes.subjects.table import telling_moment
from viz.movie import gif
from viz.movie.composer import Composer, Pixels
from viz.movie.film import FILM_EXTENSIONS, Film
from viz.movie.model import write_glb
from viz.movie.stills import numbered_frames, save_png
from viz.movie.video import video_file

_FRAMES_IN_FLIGHT = 3
_PALETTE_SAMPLES = 8


def export_film(film: Film, path: PathLike, progress: Progress) -> None:
    target = output_path(path, FILM_EXTENSIONS)
    if target.suffix.lower() == ".glb":
        return write_glb(film, target, progress)
    film = _fitted_to(target.suffix.lower(), film)
    progress(0, film.frames)
    with Composer(film) as composer, _encoder(target, film, composer) as write, ThreadPoolExecutor(1) as beside:
        in_flight: deque[Future[None]] = deque()
        for frame in range(film.frames):
            in_flight.append(beside.submit(write, composer.frame(film.time_of(frame))))
            if len(in_flight) > _FRAMES_IN_FLIGHT:
                in_flight.popleft().result()
            progress(frame + 1, film.frames)
        for written in in_flight:
            written.result()
    return None


def export_picture(film: Film, path: PathLike, time: float | None = None, *, transparent: bool = False) -> None:
    """One frame of the film: by default, the most telling one."""
    target = output_path(path, (".png",))
    time = telling_moment(film.runs[0]) if time is None else time
    if not 0 <= time <= film.schedule.end + 1e-6:
        raise InputError(f"The time {time:g} s is outside the run; give one from 0 to {film.schedule.end:g} s.")
    with Composer(film) as composer, replacing(target) as temporary:
        pixels = composer.transparent_frame(time) if transparent else composer.frame(time)
        save_png(pixels, temporary, transparent=transparent)


def _fitted_to(extension: str, film: Film) -> Film:
    width, height = film.size
    if extension == ".mp4" and (width % 2 or height % 2):
        even = width + width % 2, height + height % 2
        note = f"MP4 needs an even size, so {width}x{height} is rounded to {even[0]}x{even[1]}."
        warnings.warn(note, InputWarning, stacklevel=4)
        return replace(film, size=even)
    if extension == ".gif" and film.fps > gif.FASTEST_RATE:
        note = f"Browsers play a GIF of {film.fps:g} frames a second slowly, so it is written at {gif.FASTEST_RATE}."
        warnings.warn(note, InputWarning, stacklevel=4)
        return replace(film, fps=gif.FASTEST_RATE)
    return film


@contextmanager
def _encoder(target: Path, film: Film, composer: Composer) -> Iterator[Callable[[Pixels], None]]:
    extension = target.suffix.lower()
    if extension == ".png":
        with numbered_frames(target, film.frames) as write:
            yield write
    elif extension == ".gif":
        palette = gif.palette_of(map(composer.frame, _sample_times(film)), film.size)
        with replacing(target) as temporary, gif.gif_file(temporary, film, palette) as write:
            yield write
    else:
        with replacing(target) as temporary, video_file(temporary, film) as write:
            yield write


def _sample_times(film: Film) -> list[float]:
    """Spread over the film, and in each state of the robot, since each has its own colour."""
    start, end = film.schedule.start, film.schedule.end
    states = {
        (index, contact): float(own.path.time[first])
        for index, run in enumerate(film.runs)
        for own in run.robots[:1]
        for contact, first, _ in own.path.episodes()
        if start <= own.path.time[first] <= end
    }
    events = {
        event.value: event.time
        for run in film.runs
        for event in run.recording.events
        if event.kind == DOING and start <= event.time <= end
    }
    return [*events.values(), *np.linspace(start, end, min(_PALETTE_SAMPLES, film.frames)), *states.values()]
