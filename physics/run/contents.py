"""Moves the furniture and the items. Floors do not touch one another, so they run side by side, and each is kept."""

import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

import numpy as np

from physics.building.response import Response
from physics.building.structure import GROUND
from physics.children import core_count
from physics.conflicts import meets_things
from physics.contact.clock import INDOORS, TICK, tick_count
from physics.contact.floors import MovingFloor
from physics.interior.pendulum import swing
from physics.progress import Progress
from physics.recording.path import BodyPath
from physics.recording.recording import Recording, Track
from physics.robots.tracked.parameters import Vehicle
from physics.run.blocks import any_meet, block_poses, is_a_block, swept
from physics.run.keeping import Kept, digest
from physics.run.stepper import Setup, Stepper
from physics.scenario import Scenario
from physics.units import Floats
from physics.world.body import Body, Mover
from physics.world.frame import Outline
from physics.world.world import ROBOTS

Solved = tuple[Track, dict[str, BodyPath]]
KEPT = Kept[Solved](
    lambda solved: solved[0].poses.nbytes + sum(own.position.nbytes * 8 for own in solved[1].values()), 150_000_000
)
_POLL = 0.05  # s
_KEPT_BY_A_WORKER = 20_000_000  # bytes: about the floors of one run, which its neighbour in a study may share
_on_one_core = threading.Event()


def take_one_core() -> None:
    """For a process that is one of many: from now on its floors run in turn, and it keeps few."""
    _on_one_core.set()
    KEPT.most = _KEPT_BY_A_WORKER


def move_contents(
    recording: Recording, scenario: Scenario, response: Response, progress: Progress, patient: bool
) -> None:
    """`response` is sampled for the contents alone, so that no robot's step reruns them.

    Unless `patient`, a floor that is not kept already is left as it starts, and listed as pending.
    """
    setups: dict[int, Setup] = {}
    for floor in _floors_to_move(recording, scenario):
        if floor_setup := _Floor(floor, recording, scenario, response).move_or_set_up():
            setups[floor] = floor_setup
    keys = {floor: digest(setup) for floor, setup in setups.items()}
    solved = {floor: kept for floor, key in keys.items() if (kept := KEPT.get(key))}
    if patient:
        solved |= _side_by_side(
            {floor: (keys[floor], own) for floor, own in setups.items() if floor not in solved}, progress
        )
    for floor, setup in setups.items():
        track, paths = solved.get(floor) or (_unmoved(setup), {})
        recording.tracks.append(track)
        recording.paths.update(paths)
        if floor not in solved:
            recording.pending.extend([*track.names, *(setup.robot or ())[:1]])


def _floors_to_move(recording: Recording, scenario: Scenario) -> list[int]:
    indoors = [own.floor for own in recording.world.stations.values()] if scenario.robot_is_indoors else []
    return sorted({*recording.world.contents, *indoors})


class _Floor:
    def __init__(self, floor: int, recording: Recording, scenario: Scenario, response: Response) -> None:
        self._floor, self._recording, self._scenario, self._response = floor, recording, scenario, response
        self._outline, world = Outline.of(response.structure), recording.world
        self._carrier, self._bodies = self._outline.carriers[floor], world.contents.get(floor, ())
        self._loose = [body for body in self._bodies if body.mover is Mover.CONTACT]
        self._fixed = [
            body
            for body in world.bodies
            if body.mover is Mover.CARRIER and body.carrier == self._carrier and body.shapes
        ]
        self._robots = [
            body
            for body in world.groups.get(ROBOTS, ())
            if body.carrier == self._carrier and body.mover is Mover.OWN_SOLVER
        ]
        self._walled = scenario.building.has_rooms and floor < scenario.building.storeys

    def move_or_set_up(self) -> Setup | None:
        """Does what the exact solvers can. Returns what is left for the contact engine, if anything is."""
        self._swing_the_lamps()
        if self._scenario.mission.is_a_search:
            return None  # the robot may meet any of them, so they are all moved with it
        if self._scenario.is_driven and not self._scenario.mission.is_on and self._floor == self._scenario.robot_floor:
            return None  # they are moved with the robot
        scenario, robots = self._scenario, self._robots if self._scenario.robot_has_company else []
        joins = robots and meets_things(scenario)
        if not self._walled and scenario.mission.is_on and self._carrier == GROUND:
            return None  # they are in the rescuer's way, and so are moved with it
        if not self._walled and self._slide_the_blocks(robots if joins else []):
            return None
        if not (self._loose or joins):
            return None
        return self._setup(robots[0] if joins else None)

    def _swing_the_lamps(self) -> None:
        lamps = [body for body in self._bodies if body.mover is Mover.OWN_SOLVER and body.inertia]
        if lamps:
            times = np.arange(tick_count(self._response.ground.duration, len(lamps)) + 1) * TICK
            poses = np.tile([lamp.pose for lamp in lamps], (len(times), 1, 1))
            swung, twists = dict[object, Floats](), self._response.sway.twist is not None
            for index, lamp in enumerate(lamps):
                assert lamp.inertia
                length = -lamp.inertia.centre[2]
                alike = lamp.name if twists else length  # a ceiling that does not twist moves as one
                if alike not in swung:
                    swung[alike] = swing(length, self._response.motion(lamp.carrier, lamp.pose[:2]), times)
                poses[:, index, 3:] = swung[alike]
            self._recording.tracks.append(Track(tuple(lamp.name for lamp in lamps), times, poses))

    def _slide_the_blocks(self, robots: Sequence[Body]) -> bool:
        """Whether that was all there was to do: they stayed on the floor, and clear of everything."""
        if not all(map(is_a_block, self._loose)):
            return False
        poses = [block_poses(body, self._response) for body in self._loose]
        moving = [swept(body, own) for body, own in zip(self._loose, poses, strict=True)]
        half_sides, level = self._outline.plan.half_sides, self._outline.elevations[self._floor]
        if self._carrier != GROUND and any((np.abs(own) > half_sides).any() for own in moving):
            return False
        prisms = (rings for body in self._fixed for rings in body.rings_at(body.pose))
        fixed = [
            np.array([own.min(axis=(0, 1)), own.max(axis=(0, 1))])[:, :2]
            for own in prisms
            if own[..., 2].max() > level + 1e-6
        ]
        anchored = [swept(body, body.pose[None]) for body in self._bodies if body.mover is Mover.CARRIER]
        paths = [(body, self._recording.paths[body.name]) for body in robots]
        ways = [swept(body, np.hstack([path.position + body.position, path.orientation])) for body, path in paths]
        if any_meet(moving, [*fixed, *ways]) or any_meet(ways, anchored):
            return False
        if poses:
            times = np.arange(len(poses[0])) * self._response.ground.dt
            self._recording.tracks.append(
                Track(tuple(body.name for body in self._loose), times, np.stack(poses, axis=1))
            )
        return True

    def _setup(self, robot: Body | None) -> Setup:
        response, rover, level = self._response, self._scenario.robot, self._outline.elevations[self._floor]
        floors = {own: MovingFloor(response.motion(own), response.turning(own)) for own in (GROUND, self._carrier)}
        # Between walls nothing leaves the floor, which is then a plane: cheaper than its slab, and truer.
        fixed = [body for body in self._fixed if not (self._walled and body.name == self._carrier)]
        if not self._walled and self._carrier != GROUND:
            fixed += [
                body for body in self._recording.world.bodies if body.mover is Mover.CARRIER and body.carrier == GROUND
            ]
        among = rover.bodies_in_contact(robot.name, np.asarray(robot.position), self._carrier) if robot else ()
        named = (robot.name, rover) if robot and isinstance(rover, Vehicle) else None
        return Setup(
            [*fixed, *self._loose, *among],
            floors,
            response.ground.duration,
            level if self._walled else 0.0,
            INDOORS,
            named,
        )


def _unmoved(setup: Setup) -> Track:
    loose = [body for body in setup.bodies if body.mover is Mover.CONTACT and body.group != ROBOTS]
    poses = np.reshape([body.pose for body in loose], (1, -1, 7))
    return Track(tuple(body.name for body in loose), np.array([0.0, 1.0]), np.repeat(poses, 2, axis=0))


def _side_by_side(jobs: Mapping[int, tuple[bytes, Setup]], progress: Progress) -> dict[int, Solved]:
    """MuJoCo steps without Python's lock, so threads will do. The highest floors shake most, and so begin first."""
    if not jobs:
        return {}
    stopped, shares = threading.Event(), dict.fromkeys(jobs, 0.0)

    def solve(floor: int) -> Solved:
        def report(done: int, total: int) -> None:
            if stopped.is_set():
                raise InterruptedError
            shares[floor] = done / total

        key, setup = jobs[floor]
        stepper = Stepper(setup)
        stepper.leave_to_itself(list(setup.floors)[-1], report)
        KEPT.put(key, solved := stepper.finish())
        return solved

    with ThreadPoolExecutor(1 if _on_one_core.is_set() else core_count()) as threads:
        running = {floor: threads.submit(solve, floor) for floor in sorted(jobs, reverse=True)}
        try:
            while (
                not any(own.done() and own.exception() for own in running.values())
                and wait(running.values(), _POLL, FIRST_EXCEPTION).not_done
            ):
                progress(round(1000 * sum(shares.values())), 1000 * len(jobs))
            finished = sorted(running, key=lambda floor: not running[floor].done())  # any that failed comes first
            return {floor: running[floor].result() for floor in finished}
        finally:
            stopped.set()
