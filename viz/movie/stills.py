"""PNG files: one picture, or a film's numbered frames."""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from PIL import Image

from physics.errors import InputWarning
from viz.movie.composer import Pixels


def save_png(pixels: Pixels, path: Path, *, transparent: bool = False, effort: int = 6) -> None:
    image = Image.fromarray(pixels)
    (image if transparent else image.convert("RGB")).save(path, "PNG", compress_level=effort)


@contextmanager
def numbered_frames(path: Path, frames: int) -> Iterator[Callable[[Pixels], None]]:
    """`shot.png` gives `shot-0001.png` and so on. They appear together, once the last is written."""

    def name(number: int) -> str:
        return f"{path.stem}-{number:0{max(4, len(str(frames)))}d}{path.suffix}"

    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        numbers = count(1)
        yield lambda pixels: save_png(pixels, Path(folder, name(next(numbers))), effort=2)
        for frame in sorted(Path(folder).iterdir()):
            frame.replace(path.with_name(frame.name))
    if path.with_name(name(frames + 1)).exists():
        warnings.warn(
            f"{name(frames + 1)} and any after it are from an earlier, longer film; move them before you import these.",
            InputWarning,
            stacklevel=2,
        )
