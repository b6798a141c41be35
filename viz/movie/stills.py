"""PNG files: one picture, or a film's numbered frames."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from PIL import Image

from physics.errors import InputWarning
from physics.files import partial_folder, put_in_place
from viz.movie.composer import Pixels
from viz.movie.frames import frame_name


def save_png(pixels: Pixels, path: Path, *, transparent: bool = False, effort: int = 6) -> None:
    image = Image.fromarray(pixels)
    (image if transparent else image.convert("RGB")).save(path, "PNG", compress_level=effort)


@contextmanager
def numbered_frames(path: Path, frames: int) -> Iterator[Callable[[Pixels], None]]:
    """They appear together, once the last is written."""
    name = partial(frame_name, path, frames=frames)
    with partial_folder(path) as folder:
        numbers = count(1)
        yield lambda pixels: save_png(pixels, folder / name(next(numbers)), effort=2)
        for frame in sorted(folder.glob(f"*{path.suffix}")):
            put_in_place(frame, path.with_name(frame.name))
    if path.with_name(name(frames + 1)).exists():
        warnings.warn(
            f"{name(frames + 1)} and any after it are from an earlier, longer film; move them before you import these.",
            InputWarning,
            stacklevel=2,
        )
