"""From a story to its film, and the captions beside it."""

from collections.abc import Iterator
from contextlib import closing

from physics.errors import InputError
from physics.files import PathLike, keep_apart, output_path, replacing
from physics.progress import Progress, unwatched
from physics.run.simulate import simulate
from viz.movie.encoding import Encoding
from viz.movie.export import encode, finished, suited_to
from viz.movie.film import FRAME_RATES, QUALITIES, one_of, picture_size, within
from viz.movie.finish import finish_for
from viz.movie.sound import Cue
from viz.story.cut import Cut, cut_story
from viz.story.lettering import web_vtt
from viz.story.projector import frames_of
from viz.story.script import STORY_EXTENSIONS, Script

_SMALLEST = 120  # pixels


def export_story(
    script: Script,
    path: PathLike,
    *,
    size: str = "1280x720",
    fps: float = 30,
    quality: str = "normal",
    sound: bool = False,
    audio: PathLike | None = None,
    max_size: int | str | None = None,
    progress: Progress = unwatched,
    simulating: Progress = unwatched,
) -> None:
    target = output_path(path, STORY_EXTENSIONS)
    keep_apart([target, captions := target.with_suffix(".vtt")], [script, audio])
    finish = finish_for(target, sound=sound, audio=audio, max_size=max_size)
    frame, fps = suited_to(target, picture_size(size), within("frame rate", fps, FRAME_RATES))
    if min(frame) < _SMALLEST:
        raise InputError(f"A story needs room for its words; choose a size of {_SMALLEST} pixels or more each way.")
    quality = one_of("quality", quality, QUALITIES)
    cut = cut_story(script, frame, fps, quality, lambda scenario: simulate(scenario, progress=simulating))
    cues = [Cue(own.frames.start / fps, own.film.runs, own.film.schedule) for own in cut.clips if own.film]
    encoding = finished(Encoding(script.title, frame, fps, cut.frames, quality), cues, finish)
    samples = [own.frames[len(own.frames) * third // 3] for own in cut.clips for third in range(3)]
    progress(0, cut.frames)
    with replacing(captions) as temporary, closing(frames_of(cut)) as frames:
        temporary.write_text(web_vtt(_said(cut)), encoding="utf-8")
        encode(target, encoding, frames, frames_of(cut, samples), finish, progress)


def _said(cut: Cut) -> Iterator[tuple[float, float, str]]:
    for clip in cut.clips:
        for frames, caption in clip.captions() or [(clip.frames, "")]:
            if frames and (text := "\n".join(filter(None, (" ".join(clip.shot.card.split()), caption)))):
                yield frames.start / cut.fps, frames.stop / cut.fps, text
