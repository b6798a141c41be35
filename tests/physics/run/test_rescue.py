from functools import cache, partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import preset_run, run

import physics
from physics.contact.engine import Engine
from physics.control.route import plan, survey
from physics.recording.recording import ROUTE
from physics.robots.rover.parameters import Rover
from physics.rubble.heap import heap
from physics.rubble.parameters import Rubble
from physics.run.simulate import begin_drive
from physics.world.body import Mover
from physics.world.heights import heights_of
from physics.world.materials import CONCRETE
from physics.world.shapes import Box
from physics.world.world import Area

QUICK = {"rubble": {"loose": 2, "height": 0.3}}


def engine_of(pile):
    return Engine(pile.bodies(np.zeros(3), 0.7, "rubble", Mover.CONTACT))


def test_the_preset_reaches_the_survivor_over_the_pile_through_aftershocks():
    trajectory = preset_run("rescue")
    summary, recording = trajectory.summary, trajectory.recording
    assert (summary.outcome, summary.reached) == ("reached", True)
    assert 7.5 / 0.45 < summary.time_to_reach_s < summary.duration_s
    assert trajectory.robot.position[:, 2].max() > 0.7
    robot, survivor = recording.poses(["robot", "survivor"], summary.time_to_reach_s)
    assert np.linalg.norm(robot[:3] - survivor[:3]) < 1.11
    assert summary.peak_ground_acceleration_g == pytest.approx(0.35) and summary.pieces_shifted > 0


def test_on_slick_wheels_it_tries_and_spins():
    trajectory = run("rescue", robot={"friction": 0.08}, rubble={"loose": 2})
    assert (trajectory.summary.outcome, trajectory.summary.time_to_reach_s) == ("no route", None)
    assert trajectory.robot.position[:, 0].max() > 0.5 and trajectory.robot.position[:, 2].max() < 0.2
    assert len(trajectory.recording.events_of("robot", ROUTE)) > 1 and trajectory.summary.slip_distance_m > 2


def test_a_tall_robot_driven_up_a_steep_pile_topples():
    steep = {"robot": {"wheelbase": 0.5, "com_height": 0.8}, "rubble": {"slope": 35, "loose": 0}, "ground": {"pga": 0}}
    assert run("rescue", mission={"inputs": ["0 w"]}, **steep).summary.outcome == "toppled"


def test_a_survivor_on_top_of_a_deposit_can_be_driven_to():
    column = {"kind": "column", "loose": 3, "column": {"half_width": 0.3, "aspect": 0.8, "grains": 4}}
    summary = run("rescue", rubble=column, mission={"survivor": "top"}, duration=12).summary
    assert summary.reached and summary.runout_m > 0.1


def test_a_drive_by_hand_replays_exactly_from_its_saved_scenario():
    live = begin_drive(physics.load("rescue", QUICK | {"mission.inputs": []}))
    for keys, until in (("", 0.13), ("w", 2.71), ("aw", 3.5), ("s", 4.033)):
        live.hold(keys)
        live.advance(until)
    driven = live.finish()
    assert driven.scenario.mission.inputs == ("0.14 w", "2.72 wa", "3.50 s")
    assert driven.robot.at(2.0).position[0] == pytest.approx(0.45 * (2.0 - 0.14 - 0.45 / 2.5 / 2), abs=0.02)
    assert driven.robot.at(3.5).orientation[3] > driven.robot.at(2.7).orientation[3] + 0.05  # A is to the left
    physics.save(driven.scenario, "attempt.toml")
    replayed = physics.simulate(physics.load("attempt.toml"))
    assert replayed.summary == driven.summary
    assert np.array_equal(replayed.robot.position, driven.robot.position)
    assert np.array_equal(replayed.recording.tracks[0].poses, driven.recording.tracks[0].poses)
    commands = driven.recording.signal("robot commands.left")
    assert [commands.at(time) for time in (0.1, 2, 3.8)] == pytest.approx([0, 0.45, -0.45])


def test_loose_pieces_lie_still_until_they_are_shaken_hard():
    still, shaken = (
        run(rubble={"kind": "pile", "loose": 8}, ground={"pga": pga, "frequency": 2}, duration=2) for pga in (0, 1.2)
    )
    assert still.summary.pieces_shifted == 0 < 6 <= shaken.summary.pieces_shifted


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.floats(0.3, 1.2), st.floats(15, 40))
def test_a_pile_has_the_height_and_slope_that_were_asked(seed, height, slope):
    rubble = Rubble(kind="pile", seed=seed, height=height, slope=slope, loose=0)
    x = np.linspace(-rubble.foot[0] + 0.15, 0, 30)
    profile = np.median(heap(rubble).heights(x, np.linspace(-1.4, 1.4, 29)), axis=1)
    assert profile == pytest.approx(np.minimum((x + rubble.foot[0]) * np.tan(np.radians(slope)), height), abs=0.15)


def test_the_height_map_is_what_mujocos_own_rays_find():
    import mujoco

    pile = heap(Rubble(kind="pile", loose=0))
    engine, (x, y) = engine_of(pile), (np.linspace(-2.5, 2.5, 11), np.linspace(-2, 2, 9))
    mujoco.mj_forward(engine._model, engine._data)
    ray = (np.array([0, 0, -1.0]), None, True, -1, np.zeros(1, np.int32))
    found = [[5 - mujoco.mj_ray(engine._model, engine._data, np.array([a, b, 5]), *ray) for b in y] for a in x]
    assert pile.heights(x, y) == pytest.approx(np.array(found), abs=1e-5)


def test_the_route_goes_round_a_block_and_is_unsafe_when_a_wall_bars_the_lane():
    ways = {}
    for name, across in (("block", (-1.6, 0.2)), ("wall", (-3, 3))):
        block, lane = Box((-0.3, 0.3), across, (0, 0.5), CONCRETE), Area(np.zeros(3), np.outer((-1, 1), (3, 1.5, 0)))
        terrain = survey(partial(heights_of, [block.rings]), Rover(), lane)
        ways[name] = plan(terrain, np.array([-2.5, 0]), 0, np.array([2.5, 0]), 0.3, np.zeros((0, 2)))
    beside = ways["block"].points[np.abs(ways["block"].points[:, 0]) < 0.3]
    assert ways["block"].safe and beside[:, 1].min() > 0.2 + 0.25 and not ways["wall"].safe


@pytest.mark.parametrize(
    ("changes", "cure"),
    [
        ({"rubble.loose": 301}, "0 to 300"),
        ({"rubble.piece_size": 0.1}, "past the limit of 1,500"),
        ({"rubble.kind": "column", "rubble.column.grains": 40}, "past the limit of 20,000"),
        ({"rubble.kind": "slab"}, "set it to pile"),
        ({"robot.mast.length": 1}, "robot.mast.length"),
        ({"mission.inputs": "1 w, 0.5 a"}, "in order"),
        ({"mission.inputs": "forwards"}, "w, a, s and d"),
    ],
)
def test_what_cannot_run_is_refused_at_once(changes, cure):
    with pytest.raises(physics.InputError, match=cure):
        physics.load("rescue", changes)


def test_an_unstable_run_is_reported(tmp_path):
    engine = engine_of(heap(Rubble(kind="pile", loose=2)))
    with pytest.raises(physics.InputError, match="unstable"):
        engine.step(np.full((5, 1, 5), 1e12))
    assert not list(tmp_path.iterdir())


def test_a_long_run_reports_its_progress_and_can_be_cancelled():
    reports = []

    def watch(done, total):
        reports.append(done / total)
        if done > 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        physics.simulate(physics.load("rescue", QUICK), progress=watch)
    assert reports == sorted(reports) and 0 < reports[-1] < 0.02


class TestCollapse:
    @staticmethod
    @cache
    def column(pga=0, seed=1, **column):
        small = {"grains": 4, "half_width": 0.2} | column
        return run(
            "collapse", duration=2.5, ground={"pga": pga, "frequency": 1.5}, rubble={"column": small, "seed": seed}
        )

    def test_it_comes_to_rest_and_never_has_more_energy_than_it_fell_through(self):
        trajectory = self.column()
        recording, summary = trajectory.recording, trajectory.summary
        (track,), kinetic = recording.tracks, recording.signal("column.kinetic_energy").values
        masses = [2500 * 4 / 3 * np.pi * grain.shapes[0].radii[0] ** 3 for grain in recording.world.groups["column"]]
        released = 9.80665 * (track.poses[0, :, 2] - track.poses[..., 2]) @ masses
        flowing = released > 0.05 * released[-1]  # before that, the contacts' own strain counts too
        assert (kinetic < released)[flowing].all()
        assert kinetic[-1] < 1e-3 * kinetic.max()
        assert 5 < summary.toe_angle_deg < 35
        assert summary.deposit_height_m < 0.8 * recording.results["column.aspect"] * 0.2

    def test_viscosity_shortens_the_runout_shaking_spreads_the_heap_and_blocks_leave_it_higher(self):
        def means(**changes):
            """Of four packings, since one of so few grains is a throw of the dice."""
            summaries = [self.column(seed=seed, **changes).summary for seed in range(1, 5)]
            return np.mean([(own.runout_m, own.deposit_height_m) for own in summaries], axis=0)

        (runout, height), shaken = means(), means(pga=0.8)
        assert means(viscosity=15)[0] < 0.7 * runout
        assert shaken[0] > 1.1 * runout and shaken[1] < 0.8 * height
        assert means(shape="blocks")[1] > 1.05 * height

    def test_strong_cohesion_lets_it_stand(self):
        summary = self.column(bond=30, setting="open").summary
        assert summary.runout_m < 0.01 and summary.deposit_height_m == pytest.approx(0.4, rel=0.1)
