"""A storey that weakens, its fall, and a search of what it leaves."""

import json
from dataclasses import asdict, replace
from functools import cache

import numpy as np
import pytest
from support import BY_ITS_WEIGHT, FALLING, G, preset_run
from voids import voids_in

import physics
from physics.checks import fall as checks
from physics.fall import engine
from physics.fall.ruin import ruin_in
from physics.progress import unwatched
from physics.run.falling import KEPT, for_pictures, with_its_fall
from physics.run.growing import growth_of
from physics.run.simulate import simulate_quietly
from physics.run.takeover import take_over
from physics.world.body import Body
from physics.world.materials import CONCRETE
from physics.world.shapes import Box

HEIGHT = 3.6


def frame(**building):
    return physics.load(FALLING, {f"building.{key}": value for key, value in building.items()})


@cache
def fallen():
    return physics.simulate(frame())


@pytest.mark.parametrize("eccentricity", [0, 1e-6], ids=["swaying", "twisting"])
def test_the_backbone_rises_to_its_capacity_and_falls_to_nothing_at_three_times_that(eccentricity):
    building = {"period": 0.3, "strength": 0.2, "hardening": 0.05, "drift_capacity": 0.01}
    scenario = {"ground": {"kind": "pulse", "pga": 1, "frequency": 0.5}, "robot": {"kind": "none"}}
    pushed = simulate_quietly(
        physics.load({**scenario, "building": building | {"eccentricity_y": eccentricity}}), patient=False
    )
    drift, force = np.abs([pushed.sway.link_drift(0)[:-1, 0], pushed.sway.link_force(pushed.structure, 0)[:-1, 0]])
    mass = pushed.structure.masses[0]
    stiffness, strength, capacity = mass * (2 * np.pi / 0.3) ** 2, 0.2 * mass * G, 0.01 * HEIGHT
    peak = strength + 0.05 * (stiffness * capacity - strength)
    backbone = np.interp(drift, (0, strength / stiffness, capacity, 3 * capacity), (0, strength, peak, 0))
    assert pushed.sway.collapsed and drift[-1] > 2.9 * capacity
    assert force == pytest.approx(backbone, abs=1e-3 * strength)


def test_without_a_capacity_only_pictures_have_the_fall():
    plain = physics.simulate(physics.load(FALLING, BY_ITS_WEIGHT))
    shown = with_its_fall(plain)
    assert plain.summary.outcome == "collapsed" and plain.recording.fall is None and plain.end == plain.duration
    assert asdict(shown.summary) == asdict(plain.summary) and shown.summary.collapse_time_s is None
    assert shown.duration == plain.duration < shown.end - 2
    assert all(np.array_equal(column, plain.table()[name]) for name, column in shown.table().items())


def test_a_soft_storey_goes_alone_and_its_likes_follow_it():
    alone, summary = physics.simulate(frame(strengths=[0.1, 0.5])).summary, fallen().summary
    assert (alone.collapsed_storeys, summary.collapsed_storeys) == ((1,), (1, 2))
    assert HEIGHT - 1 < alone.roof_drop_m < HEIGHT and 2 * HEIGHT - 2 < summary.roof_drop_m < 2 * HEIGHT
    fall = fallen().recording.fall
    assert fall.failures[2] - fall.failures[1] == pytest.approx(np.sqrt(2 * (HEIGHT - 0.6) / G), abs=0.12)
    assert fall.at_rest and summary.collapse_time_s == summary.duration_s
    json.dumps(asdict(summary), allow_nan=False)


@pytest.mark.parametrize(
    "changes",
    [
        {"building.strengths": [0.9, 0.03]},
        {"isolator.kind": "lead-rubber", "building.strengths": [0.03, 0.03], "ground.pga": 1.5},
        {"tuned_mass.mass": 0.03, "building.viscous_dampers": 0.03},
    ],
    ids=["upper storey", "isolated", "devices"],
)
def test_other_frames_fall_by_the_same_laws(changes):
    own = physics.simulate(physics.load(frame(), {"robot.kind": "none", **changes}))
    assert own.summary.roof_drop_m > 2 and np.ptp(own.recording.fall.ledger.mass) < 1e-6
    assert checks.momentum_lost(own)[1] < 1e-9 and checks.energy_gained(own)[1] < 0.005
    assert checks.thickest_overlap(own)[1] < 0.02


def test_the_checks_notice_what_is_wrong():
    fall = fallen().recording.fall

    def spoilt(**changes):
        return replace(fallen(), recording=replace(fallen().recording, fall=replace(fall, **changes)))

    assert checks.thickest_overlap(spoilt(poses=fall.poses * (0.5, 0.5, 1, 1, 1, 1, 1)))[1] > 0.1
    assert (
        checks.energy_gained(
            spoilt(
                ledger=replace(
                    fall.ledger, energy=fall.ledger.energy.max() - np.abs(np.linspace(-1e5, 3e5, len(fall.poses)))
                )
            )
        )[1]
        > 0.1
    )


def test_a_study_has_the_fall():
    rows = physics.run_study(frame(), {"building.drift_capacity": [0.01, 0.2], "ground.pga": [0.1, 0.9]}, jobs=1)
    drops = {(row["building.drift_capacity"], row["ground.pga"]): row["roof_drop_m"] for row in rows}
    assert drops[0.01, 0.9] == fallen().summary.roof_drop_m and drops[0.2, 0.1] == 0


def test_an_unstable_fall_gets_a_sentence(monkeypatch):
    KEPT.clear()
    monkeypatch.setattr(engine, "_FASTEST", 1.0)
    with pytest.raises(physics.InputError, match=r"fall became unstable.*lower ground\.pga"):
        physics.simulate(frame())
    with pytest.warns(physics.InputWarning, match=r"unstable.*The run ends at its collapse"):
        shown = for_pictures(physics.simulate(physics.load(FALLING, BY_ITS_WEIGHT)))
    assert shown.end == shown.duration


def test_a_void_is_found_under_a_lid_and_is_open_only_with_a_way_in():
    def box(x, y, z):
        return Body(str((x, y, z)), (Box(x, y, z, CONCRETE),))

    whole, bounds = (-1.2, 1.2), np.array([(-1.2, -1.2, 0), (1.2, 1.2, 1)])
    walls = [box(*sides, (0, 0.8)) for own in ((-1.2, -1), (1, 1.2)) for sides in ((own, whole), (whole, own))]
    for kept, is_open in ((walls, False), (walls[1:], True)):
        (void,) = voids_in([*kept, box(whole, whole, (0.8, 1))], bounds)
        assert (void.open, void.headroom, void.place[2]) == (is_open, pytest.approx(0.8, abs=0.11), 0)
    assert not voids_in([*walls, box(whole, whole, (0.3, 0.5))], bounds * (1, 1, 0.5))


class TestPancake:
    def test_one_slider_saves_it(self):
        def outcome(capacity):
            scenario = physics.load("pancake", {"building.drift_capacity": capacity})
            return simulate_quietly(scenario, patient=False).sway.collapsed

        assert [outcome(own) for own in (0.005, 0.01, 0.02, 0.04, 0.06)] == [True, True, False, False, False]

    def test_it_keeps_its_mass_gains_no_energy_and_only_flattened_things_lie_in_others(self):
        pancake = preset_run("pancake")
        expected, got = checks.mass_at_the_end(pancake)
        assert 0 < got - expected < 100 and np.ptp(pancake.recording.fall.ledger.mass) < 1e-6  # the robot is extra
        assert checks.energy_gained(pancake)[1] < 0.005 and checks.thickest_overlap(pancake)[1] < 0.035

    def test_contents_ride_down_tables_hold_voids_and_the_facade_lies_in_the_street(self):
        pancake = preset_run("pancake")
        ruin, half = ruin_in(pancake.recording), pancake.structure.plan.half_sides
        upstairs = [ruin.world.body(body.name) for body in pancake.world.contents[2]]
        assert max(body.position[2] for body in upstairs) < HEIGHT
        tables = {body.name for own in pancake.world.contents.values() for body in own if body.kind == "table"}
        assert tables and len(ruin.flattened) > 10 and not tables & ruin.flattened
        assert max(void.headroom for void in voids_in(ruin.world.bodies, ruin.world.areas["ruin"].bounds)) > 0.5
        front = [body.position[1] for body in ruin.world.bodies if body.group.startswith("ruin: front")]
        assert np.mean(np.less(front, -half[1])) > 0.7


SHOP = """
width = 7
depth = 6
rooms = [
    { name = "shop", x = [0, 4.5], y = [0, 6], doors = ["stair"], furniture = ["table"] },
    { name = "stair", x = [4.5, 7], y = [0, 6], stair = true },
]
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    (plan := tmp_path_factory.mktemp("plans") / "shop.toml").write_text(SHOP)
    small = {"building.rooms": str(plan), "building.width": 7, "building.depth": 6, "duration": 24}
    search = {"robot.kind": "tracked", "mission.survivor": "inside", "mission.floor": 1, "ground.kind": "sequence"}
    return physics.load(frame(), small | search)


@pytest.fixture(scope="module")
def searched(shop):
    return physics.simulate(shop)


class TestSearchOfTheRuin:
    def test_the_survivor_comes_down_under_their_table_and_nothing_lands_in_them(self, searched):
        ruin = ruin_in(searched.recording).world
        person = ruin.body("survivor")
        table = next(own for own in ruin.bodies if own.name.endswith("floor 1") and own.kind)
        assert person.position[2] < 1.5 and person.position == pytest.approx(table.position, abs=1e-4)
        assert checks.thickest_overlap(searched)[1] < 0.035

    def test_the_robot_waits_for_the_fall_and_then_sets_out_towards_them(self, searched):
        summary, fall, table = searched.summary, searched.recording.fall, searched.table()
        assert summary.collapse_time_s < fall.settled < summary.duration_s - summary.search_time_s
        assert summary.outcome != "collapsed" and (summary.reached or summary.reason.endswith("."))
        assert {len(column) for column in table.values()} == {len(searched.time)}
        waiting, to_go = searched.time < fall.settled, searched.robot.values("to_go")
        assert np.abs(searched.robot.position[waiting]).max() < 0.3 and to_go[-1] < to_go[0] - 1
        assert not searched.roof_drift[searched.time > summary.collapse_time_s + 0.02].any()

    def test_keys_do_nothing_until_the_fall_is_over(self, searched):
        drive, settled = take_over(searched, 1.0), searched.recording.fall.settled
        drive.hold("w")
        drive.advance(settled + 3.5)
        path = drive.finish().robot
        assert np.abs(path.at(settled).position).max() < 0.3 < np.abs(path.position[-1]).max()

    def test_a_robot_that_has_set_out_is_told_how_to_wait(self, shop):
        caught = simulate_quietly(physics.load(shop, {"mission.start": 0.1}), patient=False)
        caught = growth_of(caught).complete(unwatched, list)
        assert caught.summary.outcome == "collapsed" and "set a later mission.start" in caught.summary.reason
