"""Where a run has left what its model can be trusted with."""

from collections.abc import Iterator

import numpy as np

from physics.building.response import Response
from physics.conflicts import meets_things
from physics.recording.recording import Recording
from physics.robots.imported.parameters import Imported
from physics.rubble.courses import course_of
from physics.run.blocks import any_meet, swept
from physics.scenario import Scenario

# Twice the drift ratio at which even a ductile frame is badly damaged.
BELIEVABLE_DRIFT = 0.1


def cautions_on(scenario: Scenario, recording: Recording) -> Iterator[str]:
    yield from _on_the_drift(scenario, recording.response)
    yield from (caution for own in recording.plant.values() for caution in own.cautions)
    if scenario.tank.is_fitted and scenario.ground.sa is not None and scenario.ground.sa_period is None:
        yield (
            f"ground.sa is taken at the longest period, {recording.response.structure.periods[0]:.3g} s, which may be "
            "the water's; give ground.sa_period."
        )
    if isinstance(scenario.robot, Imported):
        yield from scenario.robot.machine.cautions
        if scenario.mission.is_on and not (scenario.mission.actions or scenario.robot.left_wheels):
            yield (
                "This robot has no wheels for the planner to drive, so it waits; set robot.left_wheels and "
                "robot.right_wheels, or give a controller."
            )
    if scenario.rubble.kind == "file":
        yield from course_of(scenario.rubble).cautions
    yield from _on_unfelt_meetings(scenario, recording)


def _on_unfelt_meetings(scenario: Scenario, recording: Recording) -> Iterator[str]:
    """Of robots that only their own solvers can move, on a floor with items."""
    world = recording.world
    for name, station in world.stations.items() if world.contents and not meets_things(scenario) else ():
        path, robot = recording.paths[name], world.body(name)
        way = swept(robot, np.hstack([path.position + robot.position, path.orientation]))
        things = world.contents.get(station.floor, ())
        times = np.linspace(0, path.time[-1], 50)
        for thing in (own for own in things if own.carrier == robot.carrier):
            if any_meet([way], [swept(thing, np.vstack([recording.poses([thing.name], time) for time in times]))]):
                yield f"A robot that cannot meet things passes where {thing.name} does; move either by its x and y."


def _on_the_drift(scenario: Scenario, response: Response) -> Iterator[str]:
    building, structure = scenario.building, response.structure
    if not response.is_modelled or building.drift_capacity or (building.yields and building.p_delta):
        return
    ratios = np.array([*response.corner_peaks.values()])[structure.floors] / structure.heights
    if ratios.max() > BELIEVABLE_DRIFT and not response.sway.collapsed:
        lacks = "building.p_delta" if building.yields else "building.strength and building.p_delta"
        yield (
            f"Storey {ratios.argmax() + 1} drifts by {ratios.max():.0%} of its height, which no real frame survives; "
            f"set {lacks} to let it {'fall' if building.yields else 'yield and fall'}."
        )
