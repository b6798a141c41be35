"""A film as an animated 3D model."""

from pathlib import Path

import numpy as np

from physics.errors import InputError
from physics.files import replacing
from physics.progress import Progress
from scenes.model import animated_model
from viz.movie.film import Film


def write_glb(film: Film, target: Path, progress: Progress) -> None:
    if len(film.runs) > 1:
        raise InputError("A .glb file holds one run; leave out the second, or write a video.")
    times = np.array([film.time_of(frame) for frame in range(film.frames + 1)])
    content = animated_model(film.runs[0], film.view, times, film.fps, progress)
    with replacing(target) as temporary:
        temporary.write_bytes(content)
