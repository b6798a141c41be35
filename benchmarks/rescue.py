"""The rescue: how often it succeeds, its speed beside bare MuJoCo, its memory, and the drawing of a large pile."""

import time
from dataclasses import replace

import mujoco
import numpy as np

import physics
from benchmarks.measuring import medians, ms, peak_megabytes, report
from physics.contact import engine


def timed_run(changes):
    """The run, its seconds in all, and those that MuJoCo's own stepping took."""
    step, stepping = mujoco.mj_step, [0.0]

    def timed_step(model, data):
        start = time.perf_counter()
        step(model, data)
        stepping[0] += time.perf_counter() - start

    engine.mujoco.mj_step, start = timed_step, time.perf_counter()
    try:
        run = physics.simulate(physics.load("rescue", changes))
    finally:
        engine.mujoco.mj_step = step
    return run, time.perf_counter() - start, stepping[0]


def seeds():
    timed_run({"duration": 0.1})  # imports
    for first in (1, 21):
        runs, whole, bare = zip(*(timed_run({"rubble.seed": seed}) for seed in range(first, first + 20)), strict=True)
        reached = sum(run.summary.reached for run in runs)
        report(
            f"Rescues that reach the survivor, pile seeds {first} to {first + 19}", f"{reached} of 20", target="≥ 16"
        )
    slowest = min(run.duration / seconds for run, seconds in zip(runs, whole, strict=True))
    report(
        "The slowest of the last twenty, settling included",
        ms(max(whole)),
        "real time",
        f"{slowest:.1f}×",
        "≥ 1×, < 40 s",
    )
    report("Those twenty", ms(sum(whole)), f"mj_step alone: {ms(sum(bare))}", f"{sum(whole) / sum(bare):.2f}", "≤ 1.2")
    run, seconds, _ = timed_run({"robot.friction": 0.08})
    report(
        f"On slick wheels ({run.summary.outcome})", ms(seconds), "real time", f"{run.duration / seconds:.1f}×", "< 40 s"
    )


def drawing():
    from scenes.view import adjusted, view_of
    from viz.movie.pane import Pane

    changes = {"rubble": {"kind": "pile", "loose": 300, "height": 1.2}, "ground.pga": 0.8, "duration": 0.4}
    run = physics.simulate(physics.load("pulse", changes))
    (track,), view, panes = run.recording.tracks, adjusted(view_of(run.scenario), {"camera": "rubble"}), []
    for poses in (track.poses, np.repeat(track.poses[:1], len(track.poses), axis=0)):
        panes.append(Pane((1280, 720), 14, "draft"))
        panes[-1].picture.load(
            replace(run, recording=replace(run.recording, tracks=[replace(track, poses=poses)])), view
        )
    own, still = medians(*(lambda pane=pane: [pane.image(t / 50, 1) for t in range(10)] for pane in panes), rounds=9)
    report(
        "A frame with 300 moving pieces",
        ms(own / 10),
        f"as one still mesh: {ms(still / 10)}",
        f"{own / still:.2f}",
        "≤ 1.5",
    )


def memory():
    scenario = "physics.load('rescue', {'duration': 120, 'mission.inputs': ['0 w', '8 -']})"
    peak = peak_megabytes(f"import physics; assert physics.simulate({scenario}).summary.duration_s == 120")
    report("A two-minute mission", f"{peak:.0f} MB", target="< 1 GB")


if __name__ == "__main__":
    seeds()
    drawing()
    memory()
