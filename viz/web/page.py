"""From a plan to its page: the runs are simulated, recorded on one reel, and put into the document."""

import warnings
from contextlib import closing
from pathlib import Path

from physics.errors import InputError, InputWarning
from physics.files import replacing
from physics.progress import Progress, unwatched, watching
from physics.run.falling import for_pictures
from physics.run.simulate import simulate
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario
from scenes.reel.spool import Spool
from scenes.view import Pan
from viz.lessons import Lesson
from viz.web.crew import Shoot, recorded
from viz.web.document import document
from viz.web.plan import MOST_MB, PagePlan, too_large
from viz.web.sliders import sliders_of

PAGE_EXTENSIONS = (".html", ".htm")
_AS_TEXT = 4 / 3 / 1e6  # MB in the page, for each byte of the reel


def export_page(plan: PagePlan, target: Path, progress: Progress = unwatched, home: str = "") -> None:
    with replacing(target) as temporary:
        temporary.write_text(page_of(plan, progress, home), encoding="utf-8")


def page_of(plan: PagePlan, progress: Progress = unwatched, home: str = "") -> str:
    done, total = 0, 5 * len(plan.subjects) + 1  # recording a run takes about four times as long as simulating it
    with watching(lambda *_: progress(max(done, 1), total)):
        runs = []
        for subject in plan.subjects:
            runs.append(_run(subject, plan.study is not None))
            progress(done := done + 1, total)
        made = [own for own in runs if not isinstance(own, str)]
        shown = (
            [number if not isinstance(runs[number], str) else runs.index(made[0]) for number in plan.shown]
            if made
            else []
        )
        _check(made, runs, plan.stretch)
        ghosts = [_beside(plan, runs, number) for number, run in enumerate(runs) if not isinstance(run, str)]
        shoot, spool, numbers, sizes = Shoot(made, ghosts, plan.view, plan.stretch), Spool(), [], []
        with closing(recorded(shoot, reel := shoot.reel())) as footage:
            for key, entries in footage:
                spool.wind(entries)
                numbers.append(spool.numbers[key])
                sizes.append(spool.size * _AS_TEXT)
                _check_size(sizes, len(made))
                progress(done := done + 4, total)
    lesson, view = plan.lesson, plan.view
    described: dict[str, object] = {
        "runs": [run if isinstance(run, str) else numbers.pop(0) for run in runs],
        "shown": shown,
        "sliders": sliders_of(plan.study, runs, shown[0]) if plan.study else [],
        "lesson": lesson and _told(lesson, *made),
        "viewpoints": [{"name": own.name, "deep": own.deep} for own in reel.viewpoints],
        "adjustments": [_adjustment(view.pan), _adjustment(view.orbit)],
        "deep": view.mode == "3d",
        "speed": view.speed,
        "theme": "dark" if view.theme == "dark" else None,
    }
    title, description = plan.heading
    text = document(title or made[0].title, description, described, spool, home)
    progress(total, total)
    return text


def _run(subject: Scenario | Trajectory | str, may_fail: bool) -> Trajectory | str:
    if isinstance(subject, str):
        return subject
    try:
        return for_pictures(subject if isinstance(subject, Trajectory) else simulate(subject))
    except InputError as error:
        if not may_fail:
            raise
        warnings.warn(f"One setting cannot be run, and the page says so: {error}", InputWarning, stacklevel=4)
        return str(error)


def _check(made: list[Trajectory], runs: list[Trajectory | str], stretch: tuple[float, float]) -> None:
    if not made:
        raise InputError(str(runs[0]))
    start, end = stretch
    if start >= (first := min(own.end for own in made)):
        raise InputError(f"The start, {start:g} s, is outside a run; give one from 0 to before {first:g} s.")
    if (last := max(own.end for own in made)) + 1e-6 < end < float("inf"):
        warnings.warn(f"The run ends at {last:g} s, so the page ends there too.", InputWarning, stacklevel=4)


def _check_size(sizes: list[float], count: int) -> None:
    """The first run brings the scenery, and the later ones tell what each costs."""
    each = (sizes[-1] - sizes[0]) / max(len(sizes) - 1, 1)
    if (whole := sizes[-1] + each * (count - len(sizes))) > MOST_MB:
        raise too_large(whole)


def _beside(plan: PagePlan, runs: list[Trajectory | str], number: int) -> Trajectory | None:
    """The run that its graphs show as a ghost."""
    other = runs[0] if plan.lesson and number else runs[-1] if len(plan.shown) > 1 else None
    return other if isinstance(other, Trajectory) and other is not runs[number] else None


def _told(lesson: Lesson, before: Trajectory, after: Trajectory) -> dict[str, object]:
    return {
        "question": lesson.question,
        "choices": [text for text, _ in lesson.choices],
        "right": lesson.right_choice(before, after),
        "answerTime": lesson.answer_time(after),
        "result": lesson.result_of(before, after),
        "compare": lesson.compare,
    }


def _adjustment(by: Pan) -> dict[str, object]:
    own = {"y": 0, "turn": 0, "tilt": 0} | dict(by)
    return {"zoom": by.zoom, "shift": [own[axis] for axis in "xyz"], "turn": own["turn"], "tilt": own["tilt"]}
