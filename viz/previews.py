"""A look at what an export would write, made by the same code in a child process.

The child reads the pickled runs once, so it simulates only for a story, and then answers each job with a picture.
"""

import io
import pickle
import tempfile
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from PIL import Image

from physics.children import private_input, private_output
from physics.errors import InputWarning, sentence_for
from physics.progress import unwatched
from physics.run.falling import for_pictures
from physics.run.simulate import simulate_quietly
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario
from viz.jobs import Job, write
from viz.movie.film import picture_size
from viz.story.cut import cut_story
from viz.story.projector import frames_of
from viz.story.script import script_from


def preview_of(job: Job, run: Trajectory, pinned: Trajectory | None, room: tuple[int, int]) -> tuple[bytes, str]:
    """A PNG, drawn at full size and shrunk to the room, and any remarks. Of a movie, it is the frame at `job.time`."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        path = Path(folder, "preview.png")
        try:
            _draw(replace(job, kind="picture" if job.kind == "movie" else job.kind, path=str(path)), run, pinned)
        except (ValueError, OSError, MemoryError) as error:
            return b"", _of_the_one_shot(sentence_for(error))
        with Image.open(path) as picture:
            picture.thumbnail(room, Image.Resampling.LANCZOS)
            picture.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue(), _of_the_one_shot(
        " ".join(str(own.message) for own in caught if own.category is InputWarning)
    )


def _of_the_one_shot(remarks: str) -> str:
    """A story's preview is of the chosen shot alone, whichever number that has."""
    return remarks.replace("In shot 1: ", "")


def _draw(job: Job, run: Trajectory, pinned: Trajectory | None) -> None:
    if job.kind == "story":  # its `time` is a share of its length
        cut = cut_story(script_from(job.scenario), picture_size(job.film["size"]), 30, "normal", _kept_run)
        (pixels,) = frames_of(cut, [round((job.time or 0) * (cut.frames - 1))])
        return Image.fromarray(pixels[..., :3]).save(job.path, compress_level=1)
    other = replace(pinned, scenario=Scenario.model_validate(job.other)) if pinned and job.other else None
    return write(job, replace(run, scenario=Scenario.model_validate(job.scenario)), other)


def _kept_run(scenario: Scenario) -> Trajectory:
    return _run_of(scenario.model_dump_json(exclude={"view"}))


@lru_cache(maxsize=4)
def _run_of(described: str) -> Trajectory:
    return for_pictures(simulate_quietly(Scenario.model_validate_json(described), unwatched))


def main() -> None:
    pipe, answers = private_input(), private_output()
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        run, pinned = pickle.load(pipe)
        while True:
            job, room = pickle.load(pipe)
            pickle.dump(preview_of(job, run, pinned, room), answers)
            answers.flush()


if __name__ == "__main__":
    main()
