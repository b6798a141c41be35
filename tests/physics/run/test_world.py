import numpy as np
import pytest
from support import G, preset_run, run, run_with

import physics
from physics.contact.engine import Engine
from physics.contact.wheels import Wheels
from physics.run.simulate import begin_drive
from physics.world.body import Body, Mover
from physics.world.materials import CONCRETE, TIMBER
from physics.world.shapes import Box


def crate(floor_height, carrier, friction=0.1):
    shape = Box((-0.3, 0.3), (-0.3, 0.3), (0, 0.2), TIMBER)
    return Body("crate", (shape,), (0, -1.5, floor_height), mover=Mover.CONTACT, carrier=carrier, friction=friction)


def test_an_added_body_slides_as_its_own_floor_shakes_it():
    """The plain block of the exact solver stands on the same roof."""
    shaken = run_with([crate(3.6, "floor 1", 0.3)], "pulse", robot={"friction": 0.3, "rocking": False}, duration=5)
    slips = [shaken.recording.poses(["crate", "robot"], time)[:, 0] for time in np.arange(0, 5, 0.1)]
    engine, exact = np.transpose(slips)
    assert np.abs(engine).max() == pytest.approx(np.abs(exact).max(), rel=0.02) and np.abs(exact).max() > 0.1


def test_an_added_fixed_body_is_in_the_way_of_an_added_loose_one():
    kerbs = Body("kerbs", tuple(Box((x, x + 0.2), (-2, -1), (0, 0.3), CONCRETE) for x in (-0.55, 0.35)))
    free, penned = (
        np.abs(run_with(bodies, "pulse", duration=4, ground={"pga": 0.8}).recording.tracks[0].poses[:, 0, 0]).max()
        for bodies in ([crate(0, "ground")], [crate(0, "ground"), kerbs])
    )
    assert free > 0.1 and penned == pytest.approx(0.05, abs=0.003)


def test_a_rescuer_meets_a_column():
    scenario = physics.load("rescue", {"rubble": {"height": 0.05, "loose": 0}, "ground.pga": 0, "duration": 9})
    world = begin_drive(scenario).live.world
    engine = Engine([*world.groups["frame"], *scenario.robot.bodies_in_contact("it", (-5, 2.73, 0), "ground")])
    wheels = Wheels(engine, "it", scenario.robot)
    for _ in range(200):
        wheels.drive(np.array([0.6, 0.6]))
        engine.step(np.zeros((10, 1, 5)))
    assert engine.pose("it")[0] == pytest.approx(-2.88 - 0.4, abs=0.02)


def test_a_pose_adds_the_ground_and_the_floor_to_what_was_recorded():
    trajectory, sample = preset_run("resonant"), 1700
    time = trajectory.time[sample]
    expected = trajectory.response.ground_displacement[sample, 0] + trajectory.roof_drift[sample, 0]
    assert trajectory.recording.pose("floor 1", time)[:3] == pytest.approx([expected, 0, 3.6])
    assert trajectory.recording.pose("robot", time)[0] == pytest.approx(expected + trajectory.robot.position[sample, 0])


@pytest.mark.parametrize(
    "ask",
    [
        lambda own: own.recording.signal("robot.energy"),
        lambda own: own.recording.signal("column.front"),
        lambda own: own.robot.values("energy"),
        lambda own: own.recording.pose("crate", 0),
        lambda own: own.recording.events_of("robot 2", "doing"),
        lambda own: own.recording.state("floor 1", 0),
    ],
)
def test_an_unknown_name_raises(ask):
    with pytest.raises(KeyError, match="There is no"):
        ask(preset_run("pulse"))


def test_a_run_needs_no_robot():
    alone, with_one = run("pulse", robot={"kind": "none"}), preset_run("pulse")
    assert (alone.robots, alone.summary.outcome, alone.summary.slip_distance_m) == ((), "stood", 0)
    assert alone.summary.peak_floor_acceleration_g == with_one.summary.peak_floor_acceleration_g
    assert not [name for name in alone.table() if name.startswith("robot")]


@pytest.mark.parametrize(
    "kind", [{"kind": "rover", "drive": {"speed": 1, "distance": 9}}, {"kind": "ball", "speed": 2}]
)
def test_a_robot_of_a_line_up_falls_off_at_the_floors_own_edge(kind):
    last = run(ground={"pga": 0}, duration=8, beside=[kind]).robots[1]
    edge = int((last.path.contact == 6).argmax())
    assert last.station.home[0] > 0.3
    assert last.station.home[0] + last.path.position[edge, 0] == pytest.approx(3, abs=0.03)


def test_a_fallen_robot_lies_on_the_slab_and_not_in_it():
    fallen = run(ground={"pga": 0}, duration=10, robot={"drive": {"speed": 1.4, "distance": 9}})
    hull = fallen.world.body("robot").rings_at(fallen.recording.pose("robot", fallen.duration))[0].reshape(-1, 3)
    over_the_slab = hull[:, 2] - np.tan(np.radians(25)) * np.maximum(hull[:, 0] - 4.3, 0)
    assert fallen.summary.outcome == "fell" and hull[:, 0].max() > 4.6
    assert over_the_slab.min() == pytest.approx(0, abs=0.02)


def test_an_elastic_storey_that_leans_past_belief_is_warned_of():
    with pytest.warns(physics.InputWarning, match="Storey 1 drifts by 4[0-9]% of its height"):
        run(ground={"pga": 1.1})
    assert preset_run("resonant").cautions == ()


def test_the_summary_and_the_table_say_that_accelerations_are_absolute():
    stiff = run("off-resonance", building={"period": 0.02})
    table = stiff.table()
    assert stiff.summary.accelerations == "absolute"
    assert table["floor_absolute_acceleration_x_g"] == pytest.approx(stiff.ground.acceleration[:, 0] / G, abs=0.003)


@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("rescue", {"duration": 3600, "rubble.loose": 300}),
        ("random", {"duration": 3600, "ground.frequency": 50, "building.storeys": 60}),
        ("legged", {"duration": 3600}),
        ("line-up", {"duration": 3600, "beside": [{"kind": "legged"}]}),
    ],
)
def test_too_large_a_run_is_refused_before_any_shaking_is_made(preset, changes, monkeypatch):
    monkeypatch.setattr("physics.run.simulate.shake", lambda *_: pytest.fail("the work began"))
    with pytest.raises(physics.InputError, match="duration"):
        physics.simulate(physics.load(preset, changes))
