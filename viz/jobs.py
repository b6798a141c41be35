"""An export as plain data, so that a child process can do it: a second renderer would freeze the window's.

The child reads one job as a line of JSON, and writes a line for each report. The end of its input cancels it, so it
never outlives the window.
"""

import _thread
import json
import os
import signal
import threading
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, BinaryIO

from physics.children import private_input
from physics.errors import InputWarning, sentence_for
from physics.progress import Progress, unwatched
from physics.run.simulate import simulate_quietly
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario
from scenes.view import view_of
from viz.interrupts import repeat_lost_interrupts
from viz.movie.film import Film, plan_film
from viz.tables import write_csv


@dataclass(frozen=True)
class Job:
    kind: str  # movie, picture, page, graphs, table or story
    path: str
    scenario: dict[str, Any]  # or a story's tables
    other: dict[str, Any] | None = None
    film: dict[str, Any] = field(default_factory=dict)  # the arguments of `plan_film` or `export_story`
    time: float | None = None
    transparent: bool = False
    ghosted: bool = False  # the other run is a ghost in this one's picture, and not beside it
    finish: dict[str, Any] = field(default_factory=lambda: {"sound": False, "max_size": None})


def perform(job: Job, progress: Progress, simulating: Progress = unwatched) -> None:
    if job.kind == "story":
        from viz.story.export import export_story
        from viz.story.script import script_from

        return export_story(script_from(job.scenario), job.path, progress=progress, simulating=simulating, **job.film)
    return write(
        job, _run_of(job.scenario, simulating), _run_of(job.other, simulating) if job.other else None, progress
    )


def write(job: Job, run: Trajectory, other: Trajectory | None, progress: Progress = unwatched) -> None:
    from viz.figures import write_graphs
    from viz.movie.export import export_film, export_picture
    from viz.movie.finish import finish_for
    from viz.web.page import export_page
    from viz.web.plan import plan_page

    if job.kind == "table":
        write_csv(job.path, run.table())
    elif job.kind == "graphs":
        write_graphs(job.path, run, view_of(run.scenario), other)
    elif job.kind == "page":
        export_page(plan_page(run, versus=other, **job.film), Path(job.path), progress)
    elif job.kind == "picture":
        export_picture(film_of(job, run, other), job.path, job.time, transparent=job.transparent)
    else:
        export_film(film_of(job, run, other), job.path, progress, finish_for(Path(job.path), audio=None, **job.finish))


def film_of(job: Job, run: Trajectory, other: Trajectory | None, patient: bool = True) -> Film:
    film = plan_film(run, versus=None if job.ghosted else other, patient=patient, **job.film)
    return replace(film, ghost=other) if job.ghosted else film


def _run_of(scenario: dict[str, Any], progress: Progress) -> Trajectory:
    """Whole, even where the window's is still provisional."""
    return simulate_quietly(Scenario.model_validate(scenario), progress)


def _report(**report: object) -> None:
    print(json.dumps(report), flush=True)


def _cancel_at_end_of(pipe: BinaryIO) -> None:
    while os.read(pipe.fileno(), 4096):
        pass
    _thread.interrupt_main()


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    repeat_lost_interrupts()
    warnings.simplefilter("ignore")
    warnings.simplefilter("default", InputWarning)
    warnings.showwarning = lambda message, *_where: _report(warning=str(message))
    try:
        pipe = private_input()
        job = Job(**json.loads(pipe.readline()))
        threading.Thread(target=_cancel_at_end_of, args=(pipe,), daemon=True).start()
        perform(
            job,
            lambda done, total: _report(done=done, total=total),
            lambda done, total: _report(simulated=done / total),
        )
        _report(written=True)
    except (KeyboardInterrupt, BrokenPipeError):
        return
    except (ValueError, OSError, MemoryError) as error:
        _report(problem=sentence_for(error))


if __name__ == "__main__":
    main()
