"""Damage comes at the published demands, and what it drops flies freely and comes to rest."""

import json
from dataclasses import asdict, replace
from functools import cache

import numpy as np
import pytest
from support import G

import physics
from physics.interior.damage import damage_in, first_times, states_at
from physics.interior.debris import MOST_TILES, SPREAD, TILE_THICKNESS, tiles_of
from physics.rotations import matrices_of
from physics.run.simulate import simulate_quietly
from scenes.subjects.findings import findings

MEDIANS = {"walls": (0.005, 0.01, 0.021), "glass": (0.034, 0.038), "frame": (0.02, 0.0275, 0.05)}
CEILINGS = (1.17, 1.58, 1.82)


@cache
def shaken(pga, **building):
    """Along x alone, and linear, so that every demand is in proportion to `pga`."""
    tables = {"duration": 8, "ground": {"kind": "one-sine", "pga": pga, "frequency": 1.6}, "robot": {"kind": "none"}}
    building = {"rooms": "hospital", "storeys": 1, "period": 0.6} | building
    return simulate_quietly(physics.load("resonant", tables | {"building": building}), patient=False)


def wreck():
    return shaken(1.5, storeys=2, period=0.7)


def corners_at(falls, time):
    poses, _ = falls.at(time)
    return falls.corners.reshape(-1, 8, 3) @ matrices_of(poses[:, 3:]).swapaxes(1, 2) + poses[:, None, :3]


@pytest.mark.parametrize(
    ("kind", "state", "median"),
    [(kind, *own) for kind, medians in (MEDIANS | {"ceilings": CEILINGS}).items() for own in enumerate(medians, 1)],
)
def test_a_state_is_reached_at_its_median_and_not_before(kind, state, median):
    unit = shaken(0.1)
    drift = unit.summary.peak_storey_drifts_m[0] / unit.structure.heights[0]
    pga = 0.1 * median / (unit.summary.peak_floor_accelerations_g[0] if kind == "ceilings" else drift)
    assert [shaken(share * pga).summary.damage[0][kind] for share in (1 - 1e-6, 1 + 1e-6)] == [state - 1, state]


def test_a_sine_reaches_each_limit_when_its_closed_form_does():
    dt, limits = 0.1, (0.3, 0.9, 0.9999, 1.01)  # its crest falls between two samples
    times = np.arange(40) * dt
    bulges = -np.diff(np.cos(times)) * dt / 8
    found = first_times(-np.sin(times)[None], -bulges[None], dt, limits)
    assert np.sin(times).max() < limits[2]
    assert found == pytest.approx([*np.arcsin(limits[:3]), np.inf], abs=1e-3)


def test_walls_are_cracked_by_drift_in_their_own_plane_and_when_it_gets_there():
    run = wreck()
    damage, drifts = run.recording.damage, np.diff(run.sway.drift[..., 0], axis=0, prepend=0)
    along_x = np.array([wall.across == 1 for wall in damage.plan.walls])
    assert np.isinf(damage.walls[:, ~along_x]).all()
    for onsets, drift, height in zip(damage.walls[:, along_x], drifts, run.structure.heights, strict=True):
        ratio = np.abs(drift) / height
        assert np.interp(onsets[0], run.time, ratio) == pytest.approx(MEDIANS["walls"], rel=0.01)
        assert ratio[run.time < onsets[0, 0]].max() < 0.005


def test_a_twist_damages_the_far_edge_and_spares_the_middle():
    run = shaken(1e-6)
    plan, rate = run.recording.damage.plan, 0.002  # rad/s
    twist = np.stack([rate * run.time, np.full_like(run.time, rate), 0 * run.time])[:, None]
    damage = damage_in(plan, replace(run.response, sway=replace(run.sway, twist=twist)))
    for wall, onset in zip(plan.walls, damage.walls[0, :, 0], strict=True):
        expected = 0.005 * run.structure.heights[0] / (rate * max(abs(wall.middle), 1e-9))
        assert onset == pytest.approx(expected if expected < 8 else np.inf, rel=1e-3)
    assert set(states_at(damage.walls[0], 8)) == {0, 1, 2, 3}


def test_an_eccentric_building_is_judged_wall_by_wall_and_room_by_room():
    run = shaken(0.8, storeys=2, period=0.5, eccentricity_y=0.25)
    damage, (below, above) = run.recording.damage, run.structure.level_names
    for wall, onsets in zip(damage.plan.walls, damage.walls[1], strict=True):
        spot = wall.rectangle(wall.start, wall.end).mean(axis=0)
        drift = (run.response.drift(above, spot) - run.response.drift(below, spot))[:, 1 - wall.across]
        assert states_at(onsets, 8) == np.searchsorted(MEDIANS["walls"], np.abs(drift).max() / run.structure.heights[1])
    rooms = [(room, own) for room, own in zip(damage.plan.rooms, damage.ceilings[0], strict=True) if not room.is_stair]
    peaks = [run.response.motion(below, room.inside.mean(axis=0)).horizontal_peak / G for room, _ in rooms]
    states = [int(states_at(onsets, 8)) for _, onsets in rooms]
    assert states == np.searchsorted(CEILINGS, peaks).tolist()
    assert len(set(states)) > 1 and len(set(states_at(damage.walls[1], 8))) > 1


def test_bearings_drift_is_not_a_storeys():
    tables = {"duration": 8, "isolator": {"kind": "lead-rubber", "period": 3.5, "strength": 0.025}}
    run = simulate_quietly(physics.load("hospital", tables), patient=False)
    assert run.summary.peak_isolator_drift_m > 0.05
    assert [own["first_at_s"] for own in run.summary.damage] == [None] * 4
    assert findings(run)["Damage"] == "none"
    assert not len(run.recording.debris.kinds)


def test_the_summary_and_its_words():
    run = shaken(0.3, storeys=4, period=0.8)
    storeys = json.loads(json.dumps(asdict(run.summary)))["damage"]
    ratios = np.array(run.summary.peak_storey_drifts_m) / run.structure.heights
    assert [own["walls"] for own in storeys] == np.searchsorted(MEDIANS["walls"], ratios).tolist() == [2, 2, 1, 0]
    assert findings(run)["Walls"] == "badly cracked in storeys 1–2; cracked in 3"
    assert "Glass" not in findings(run)


def test_a_bare_frame_has_no_damage():
    run = shaken(1.5, rooms="none")
    assert (run.summary.damage, run.recording.damage) == ((), None)
    assert not {"Damage", "Walls", "Frame"} & set(findings(run))


@pytest.mark.parametrize(("median", "share"), [(1.17, 0.05), (1.58, 0.3), (1.82, 0.5)])
def test_a_share_of_the_tiles_falls_in_each_state(median, share):
    run = shaken(0.101 * median / shaken(0.1).summary.peak_floor_accelerations_g[0])
    falls, damage = run.recording.debris, run.recording.damage
    tiles = falls.kinds == "tile"
    assert tiles.sum() / len(tiles_of(damage.plan)[0]) == pytest.approx(share, abs=0.01)
    assert len(np.unique(falls.poses[tiles, 0, :2], axis=0)) == tiles.sum()
    assert 0 <= falls.times[tiles, 0].min() - damage.ceilings.min() < SPREAD


def test_a_vast_ceiling_drops_no_more_tiles_than_the_limit():
    run = shaken(1.5, width=50, depth=40)
    assert run.summary.damage[0]["ceilings"] == 3
    assert (run.recording.debris.kinds == "tile").sum() == pytest.approx(MOST_TILES, abs=5)


def test_tiles_keep_the_ceilings_velocity_and_fall_at_g():
    run = wreck()
    falls, recording = run.recording.debris, run.recording

    def in_fixed_axes(piece, time):
        (poses, passed), instant = falls.at(time), recording.at(time)
        first, second = np.vstack([(0, 0), instant.drifts])[falls.carriers[piece]]
        return poses[piece, :3] + instant.ground + np.append(first + passed[piece] * (second - first), 0)

    # In the middle of a wide room, where no wall stops them this early.
    middling = (np.abs(falls.poses[:, 0, :2] - (0, -2.2)) < 0.7).all(axis=1) & (falls.kinds == "tile")
    assert middling.sum() > 3
    for piece in np.flatnonzero(middling):
        release, landing = falls.times[piece]
        flown, ceiling = 0.4 * (landing - release), run.response.motion(recording.carriers[falls.carriers[piece, 0]])
        velocity = np.array([np.interp(release, run.time, own) for own in ceiling.velocity.T])
        moved = in_fixed_axes(piece, release + flown) - in_fixed_axes(piece, release)
        assert moved == pytest.approx(velocity * flown - (0, 0, G * flown**2 / 2), abs=0.004)


def test_everything_comes_to_rest_on_its_surface_and_nothing_passes_a_wall():
    run = wreck()
    falls, plan = run.recording.debris, run.recording.damage.plan
    assert set(falls.kinds) == {"tile", "shard", "chip"}
    surfaces, shards = run.structure.elevations[falls.carriers[:, 1]], falls.kinds == "shard"
    starts, insides = falls.poses[:, 0, :2], np.array([room.inside for room in plan.rooms])
    rooms = insides[
        np.linalg.norm(starts[:, None].clip(insides[:, 0], insides[:, 1]) - starts[:, None], axis=2).argmin(1)
    ]
    tiles = falls.kinds == "tile"
    for time in np.linspace(0, 4, 81):
        corners = corners_at(falls, time)
        assert (corners[..., 2].min(axis=1) > surfaces - 0.01).all()
        assert np.abs(corners[..., :2].clip(rooms[:, :1], rooms[:, 1:]) - corners[..., :2])[tiles].max() < 0.02
    corners = corners_at(falls, run.duration)
    gaps = corners[..., 2].min(axis=1) - surfaces
    assert (gaps[~tiles] < 0.005).all() and np.ptp(corners[shards, :, 2], axis=1).max() < 0.01
    assert (np.abs(corners[shards, :, :2]) > plan.plan.half_sides).any(axis=2).all()
    for piece in np.flatnonzero(tiles & (gaps > 0.005)):  # it lies on another
        apart = falls.poses[piece, -1, :3] - falls.poses[tiles, -1, :3]
        assert (np.isclose(apart[:, 2], TILE_THICKNESS) & (np.hypot(*apart[:, :2].T) < 0.7)).any()


def test_tiles_fall_clear_of_the_furniture():
    run = shaken(0.101 * CEILINGS[1] / shaken(0.1).summary.peak_floor_accelerations_g[0])
    falls = run.recording.debris
    landings, things = falls.poses[falls.kinds == "tile", -1, :2], run.world.contents[0]
    assert len(landings) > 50 and len(things) > 15
    for body in things:
        corners = np.vstack(body.rings_at(body.pose) or [body.pose[None, :3]]).reshape(-1, 3)[:, :2]
        assert not ((landings > corners.min(axis=0)) & (landings < corners.max(axis=0))).all(axis=1).any(), body.name
