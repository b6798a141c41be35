"""Where a film goes: one file, or numbered frames."""

import re
from pathlib import Path

from physics.files import PathLike, keep_apart, output_path
from viz.movie.film import FILM_EXTENSIONS


def film_path(path: PathLike, inputs: object) -> Path:
    """As `output_path`. The film's length is not known yet, so every frame that it could replace counts."""
    target = output_path(path, FILM_EXTENSIONS, inputs=inputs)
    keep_apart(earlier_frames(target), inputs, may_coincide=True)
    return target


def frame_name(target: Path, number: int, frames: int) -> str:
    """`shot.png` gives `shot-0001.png` and so on."""
    return f"{target.stem}-{number:0{max(4, len(str(frames)))}d}{target.suffix}"


def earlier_frames(target: Path) -> list[Path]:
    if target.suffix.lower() != ".png":
        return []
    numbered = re.compile(rf"{re.escape(target.stem)}-(\d{{4,}})\.png", re.IGNORECASE)
    matches = (numbered.fullmatch(other.name) for other in target.parent.glob("*"))
    # Spelt as they would be written, since the disk decides whether the case of a letter counts.
    return [target.with_stem(f"{target.stem}-{match[1]}") for match in matches if match]
