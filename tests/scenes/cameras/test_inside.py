"""The cameras that ride a floor, a walker's ways, and the storeys that are lifted off."""

from itertools import pairwise

import numpy as np
import pytest
from exploring import drawn, house
from hypothesis import given, settings
from hypothesis import strategies as st
from support import differing, preset_run, read_glb, run

from physics import InputError
from physics.interior.walls import entrance_of
from physics.progress import unwatched
from scenes.cameras.framing import Schedule, Viewfinder, envelope
from scenes.cameras.inside import note_on_the_walker, walker_of
from scenes.cameras.named import adjusted_shot, adjustment, shot_for
from scenes.cameras.walking import RADIUS, Place, furniture_on, ways_in
from scenes.model import animated_model
from scenes.picking.approach import zoomed
from scenes.view import adjusted, view_of
from scenes.viewing import viewed
from viz.movie.pane import Pane

NOTHING = np.zeros((0, 2, 2))


@pytest.fixture(scope="module")
def pane():
    pane = Pane((320, 180), 10, "draft")
    pane.picture.patient = False
    yield pane
    pane.close()


def looked_at(trajectory, **view):
    return viewed(trajectory, adjusted(view_of(trajectory.scenario), view))


def shot_of(viewing, time, perspective=1):
    finder = Viewfinder(viewing, envelope(viewing), 16 / 9, (0, 0, 1, 1), None, Schedule(0, 2))
    return shot_for(finder, viewing.pose(time, perspective))


def through(ways, place, *spots):
    """Each place that is passed, walking straight from spot to spot."""
    passed = [place]
    for spot in spots:
        way = np.subtract(spot, passed[-1][1:])
        for _ in range(steps := int(np.hypot(*way) / 0.1) + 1):
            passed.append(ways.walked(passed[-1], way / steps, NOTHING))
    return passed


def door_of(wall):
    return wall.rectangle(wall.openings[0].start, wall.openings[0].end).mean(axis=0)


def test_a_walker_comes_in_from_the_street_climbs_the_stair_and_goes_back():
    plan, ways, upstairs = house().recording.damage.plan, ways_in(house()), house().structure.elevations[1]
    entrance = door_of(entrance_of(plan))
    door = door_of(next(wall for wall in plan.walls if wall.rooms == ("hall", "stair")))
    (_, low), (far, high) = plan.stair.inside
    up, down, turn = low + 0.5, high - 0.8, far - 0.7
    route = [
        (entrance[0] - 2, entrance[1]),
        (door[0], entrance[1]),
        (door[0], up),
        (turn, up),
        (turn, down),
        (door[0], down),
        (door[0], entrance[1]),
    ]
    passed = through(ways, Place(0, *route[0]), *route[1:])
    assert passed[-1] == pytest.approx((1, *route[-1]), abs=0.01)
    heights = [ways.feet(place) for place in passed]
    assert heights[0] == 0 and heights[-1] == pytest.approx(upstairs)
    assert np.diff(heights).min() > -1e-9 and np.diff(heights).max() < 0.13  # less than a riser
    assert through(ways, passed[-1], *route[-2::-1])[-1] == pytest.approx((0, *route[0]), abs=0.01)
    assert through(ways, passed[-1], (door[0], up), (turn, up))[-1].x < door[0] + 1  # the well, with no stair in it


def test_a_walker_stops_at_a_wall_a_column_an_edge_and_a_wardrobe():
    bare, hall = preset_run("resonant"), next(own for own in house().recording.damage.plan.rooms if own.name == "hall")
    stopped = ways_in(house()).walked(Place(1, -3, 0.8), np.array([-20, 0]), NOTHING)
    assert stopped.x == pytest.approx(hall.inside[0, 0] + RADIUS, abs=0.051)
    low, high = bare.structure.plan.columns[-1]
    stopped = ways_in(bare).walked(Place(0, 0, (low[1] + high[1]) / 2), np.array([9, 0]), NOTHING)
    assert stopped.x == pytest.approx(low[0] - RADIUS, abs=0.051)
    stopped = ways_in(bare).walked(Place(1, 0, 0), np.array([9, -5]), NOTHING)
    assert stopped == pytest.approx((1, *(bare.structure.plan.half_sides - RADIUS) * (1, -1)), abs=0.051)
    wardrobe = np.array([[(1.0, -1), (1.5, 1)]])
    assert ways_in(bare).walked(Place(1, 0, 0), np.array([2, 0]), wardrobe).x < 1
    assert ways_in(bare).walked(Place(1, 1.2, 0), np.array([1, 0]), wardrobe).x == pytest.approx(2.2)


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(-2, 2), st.floats(-2, 2)), min_size=3, max_size=6))
def test_no_walk_leaves_the_walker_where_nobody_can_stand(strides):
    ways, place = ways_in(house()), Place(1, 3.0, 2.4)
    for way in strides:
        place = ways.walked(place, np.array(way), furniture_on(house(), place.floor, 2.0))
        assert ways.is_free(place)


def test_a_walker_who_cannot_stand_at_its_place_starts_afresh_and_the_picture_says_so():
    viewing = looked_at(house(), camera="walk", walker={"x": 50, "y": 0})
    assert walker_of(viewing) == walker_of(looked_at(house(), camera="walk")) and "afresh" in note_on_the_walker(
        viewing
    )
    with pytest.raises(InputError, match="has floors 0 to 2"):
        looked_at(house(), floor=3)


@pytest.mark.parametrize("camera", ["room", "walk"])
@pytest.mark.parametrize("floor", [0, 1, 2])
def test_a_camera_inside_rides_its_floor_and_turns_with_it(camera, floor):
    twisting = run(duration=2, building={"storeys": 2, "period": 0.6, "eccentricity_y": 0.2})
    viewing = looked_at(twisting, camera=camera, floor=floor)
    first, later, pose = shot_of(viewing, 0), shot_of(viewing, 1.9), viewing.pose(1.9, 1)
    matrix = pose.carrier_matrices[floor]
    for start, end in ((first.eye, later.eye), (first.aim, later.aim)):
        assert end == pytest.approx((matrix @ [*start, 1])[:3] + pose.ground, abs=1e-6)
    assert floor == 0 or abs(later.azimuth - first.azimuth) > 0.05


@pytest.mark.parametrize("camera", ["room", "walk"])
def test_the_switch_of_views_is_one_move_to_a_camera_inside(camera):
    viewing = looked_at(house(), camera=camera, floor=1)
    shots = [shot_of(viewing, 1, share) for share in np.linspace(0, 1, 101)]
    for before, after in pairwise(shots):
        assert np.linalg.norm(np.subtract(after.aim, before.aim)) < 0.05 * before.extent
        assert abs(after.extent / before.extent - 1) < 0.05 and np.abs(after.axes - before.axes).max() < 0.05
    cuts = [viewing.cuts.height(share) for share in (0, 0.01, 0.99, 1)]
    assert cuts[1] - cuts[0] < 0.1 and cuts[2] > viewing.outline.elevations[-1] and cuts[3] is None


@pytest.mark.parametrize("camera", ["room", "walk"])
def test_from_inside_the_furniture_is_in_view_and_every_facade_stands(pane, camera):
    picture = pane.picture
    picture.load(house(), looked_at(house(), camera=camera).view)
    image = pane.image(0, 1)
    hits = [picture.pick(across, up) for across in np.linspace(0.02, 0.98, 12) for up in np.linspace(0.02, 0.98, 7)]
    assert all(hits) and sum(hit.thing.kind == "piece" for hit in hits) > len(hits) / 10 and image[..., :3].std() > 20
    assert min((hit.point - picture.shot.eye) @ -picture.shot.axes[2] for hit in hits) > 0.2
    assert all(
        node.visible and node.opacity == 1 for node in picture.builder.graph.nodes if node.name.startswith("facade")
    )


@pytest.mark.parametrize("perspective", [0, 1])
def test_lifted_storeys_are_neither_drawn_nor_met_nor_labelled(pane, perspective):
    picture, bare = pane.picture, {"layers": {"closeup": False, "outline": False, "dimension": False}}
    picture.load(house(), looked_at(house(), floor=0, camera="front", **bare).view)
    cut = pane.image(0, perspective).copy()
    hits = [picture.pick(across, up) for across in np.linspace(0.1, 0.9, 7) for up in np.linspace(0.1, 0.95, 12)]
    assert {hit.thing.floor for hit in hits if hit} == {0} and max(hit.point[2] for hit in hits if hit) < 2.11
    row = round((1 - picture.shot.project(drawn(picture, 0, 0, (0, -4.5, 2.7))[None], 16 / 9)[0, 1]) * 180)
    picture.arriving = (picture.shot, 0)
    picture.load(house(), looked_at(house(), camera="front", **bare).view)
    whole = pane.image(0, perspective)
    picture.arriving = None
    assert differing(cut[:row], whole[:row]) > 0.3


def test_a_model_ends_at_the_cut(tmp_path):
    (path := tmp_path / "cut.glb").write_bytes(
        animated_model(house(), looked_at(house(), floor=0).view, np.array([0, 0.1]), 10, unwatched)
    )
    model, _ = read_glb(path)
    names = {node["name"] for node in model["nodes"]}
    assert "section of the partitions" in names and "contents: floor 0" in names
    assert not [name for name in names if "on floor 1" in name or name.startswith(("robot", "crate", "lamp"))]
    frame = next(own for own in model["meshes"] if own["name"] == "frame")
    tops = [model["accessors"][own["attributes"]["POSITION"]]["max"][1] for own in frame["primitives"]]
    assert max(tops) == pytest.approx(2.1)


@pytest.mark.parametrize("perspective", [0, 1])
@pytest.mark.parametrize("pointer", [(0.03, 0.97), (0.35, 0.45), (0.5, 0.12), (0.9, 0.3)])
def test_zooming_in_keeps_a_surface_in_sight_and_out_comes_to_an_end(pane, perspective, pointer):
    picture, trajectory = pane.picture, preset_run("resonant")
    picture.load(trajectory, view_of(trajectory.scenario))
    picture.show(0, perspective)
    shot = own = picture.shot
    first = picture.seen_along(own.ray(*pointer, 16 / 9))
    for _ in range(12):
        shot = adjusted_shot(own, adjustment(own, zoomed(shot, own, 1.6, pointer, 16 / 9, picture)))
    assert 0.25 < shot.extent < 0.6 * own.extent
    assert any(picture.seen_along(shot.ray(x, y, 16 / 9)) for x in np.linspace(0, 1, 17) for y in np.linspace(0, 1, 9))
    if first:
        assert shot.project(first.point[None], 16 / 9)[0] == pytest.approx(pointer, abs=0.01)
    for _ in range(5):
        shot = adjusted_shot(own, adjustment(own, zoomed(shot, own, 0.1, pointer, 16 / 9, picture)))
    assert 2 * own.extent < shot.extent < 10.01 * own.extent and (not perspective or shot.eye[2] > 0)
