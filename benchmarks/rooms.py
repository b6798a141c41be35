"""Furnished floors: their speed beside bare MuJoCo, their memory, and how furniture falls beside FEMA P-58's."""

import time

import mujoco
import numpy as np

import physics
from benchmarks.measuring import medians, ms, peak_megabytes, report
from physics.checks import furniture
from physics.checks.check import run, threshold
from physics.interior.parameters import Contents, Item
from physics.motion import Motion
from physics.rotations import matrices_of
from physics.run.contents import KEPT
from physics.run.simulate import simulate_quietly
from physics.world.body import Body, Mover
from physics.world.materials import PLASTER
from physics.world.shapes import Box


def timed(name, changes=None):
    """The run, and its seconds: by the clock, of the processors, and of theirs in MuJoCo's own stepping."""
    step, stepping = mujoco.mj_step, []

    def timed_step(model, data):
        start = time.thread_time()
        step(model, data)
        stepping.append(time.thread_time() - start)

    mujoco.mj_step, starts = timed_step, (time.perf_counter(), time.process_time())
    try:
        shaken = physics.simulate(physics.load(name, changes))
        assert shaken.summary.items
    finally:
        mujoco.mj_step = step
    return shaken, time.perf_counter() - starts[0], time.process_time() - starts[1], sum(stepping)


def speed():
    timed("hospital", {"duration": 1})  # imports
    KEPT.clear()
    shaken, whole, busy, bare = timed("hospital")
    loose = sum(body.mover is Mover.CONTACT for bodies in shaken.world.contents.values() for body in bodies)
    what = f"The hospital: four floors, {loose} loose things and the robot, 20 s"
    report(what, ms(whole), "real time", f"{shaken.duration / whole:.1f}×", "≥ 1×")
    report("Its processor time", ms(busy), f"mj_step alone: {ms(bare)}", f"{busy / bare:.2f}", "≤ 1.2")
    for what, name, changes in (
        ("Again, with another robot", "hospital", {"robot.friction": 0.5}),
        ("Again, unchanged", "hospital", None),
        ("On bearings, where it is calm", "hospital-isolated", None),
    ):
        seconds = timed(name, changes)[2]
        report(what, ms(seconds), f"the first run: {ms(busy)}", f"{seconds / busy:.2f}")
    scenario = physics.load("hospital", {"ground.pga": 0.5})
    (quick,) = medians(lambda: simulate_quietly(scenario, patient=False).summary, rounds=9)
    report("The answer to a slider, before the contents follow", ms(quick))
    peak = peak_megabytes("import physics; physics.simulate(physics.load('hospital')).summary")
    report("The hospital's memory", f"{peak:.0f} MB", target="< 1 GB")


def overturning_velocity(kind, floor, walled):
    """The peak floor velocity, of the larger horizontal component, from which that motion scaled up topples it."""
    placed = Item(name="it", kind=kind).placed(Contents())
    bodies = [own.body(0.0, "ground", "things") for own in placed.with_companions()]
    back = placed.piece.size[1] / 2 + 0.03
    bodies += [Body("wall", (Box((-9, 9), (back, back + 0.5), (0, 3), PLASTER),))] if walled else []

    def topples(logarithm):
        scale = np.exp(logarithm) / np.abs(floor.velocity[:, :2]).max()
        track = furniture.shaken(bodies, Motion(floor.dt, scale * floor.velocity, scale * floor.acceleration))
        return matrices_of(track.poses[-1, 0, 3:].astype(float))[2, 2] < 0.7

    return threshold(topples, np.log(0.1), np.log(4), rounds=6)


def overturning():
    building, robot = {"storeys": 4, "period": 0.5}, {"kind": "none"}
    runs = (
        run(duration=12, ground={"kind": "random", "seed": seed}, building=building, robot=robot) for seed in range(20)
    )
    floors = [own.response.motion(own.structure.level_names[1]) for own in runs]
    for kind, published in (("bookcase", 0.25), ("filing-cabinet", 0.5)):
        for walled in (False, True):
            logarithms = [overturning_velocity(kind, floor, walled) for floor in floors]
            median = np.exp(np.median(logarithms))
            report(
                f"Median floor velocity that topples a {kind}, {'by a wall' if walled else 'free-standing'}",
                f"{median:.2f} m/s, β {np.std(logarithms, ddof=1):.2f}",
                f"FEMA P-58: {published:.2f} m/s, β 0.5",
                f"{median / published:.2f}",
            )


if __name__ == "__main__":
    speed()
    overturning()
