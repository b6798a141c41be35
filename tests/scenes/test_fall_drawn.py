"""A collapse in films, pictures and models."""

from functools import cache

import numpy as np
import pytest
from support import BY_ITS_WEIGHT, FALLING, decoded, differing, glb_tracks, near_colour, run

import viz
from physics.run.falling import with_its_fall
from scenes.builders.scene_builder import SceneBuilder
from scenes.cameras.framing import Schedule, Viewfinder, envelope
from scenes.cameras.named import shot_for
from scenes.charts.contents import fallen
from scenes.picking.approach import zoomed
from scenes.subjects.findings import findings
from scenes.subjects.science import science_of
from scenes.theme import LIGHT
from scenes.view import adjusted, view_of
from scenes.viewing import viewed
from viz.movie.pane import Pane


@cache
def collapsed():
    """Without a drift capacity, so that it is left to the pictures to work out its fall."""
    return run(FALLING, **BY_ITS_WEIGHT)


@cache
def shown():
    fallen = with_its_fall(collapsed())
    return viewed(fallen, view_of(fallen.scenario))


@pytest.mark.parametrize("view", ["2d", "3d"])
def test_a_film_runs_on_through_the_fall_and_holds_on_it(view):
    viz.write_movie(collapsed(), "fall.mp4", view=view, size=(400, 240), fps=1, without=["graphs"], quality="draft")
    frames = decoded("fall.mp4")
    assert len(frames) == pytest.approx(shown().run.end, abs=1) and len(frames) > collapsed().duration + 3
    assert differing(frames[0], frames[-1]) > 0.08
    heading = frames[-1][:22]
    assert near_colour(heading, LIGHT.danger, 30).sum() > 200 > 10 * near_colour(heading, LIGHT.limit, 30).sum()


def test_the_exaggeration_eases_to_1_and_nothing_jumps_at_the_handover():
    viewing, builder = shown(), SceneBuilder()
    start = viewing.fall.start
    assert viewing.exaggeration_at(0) == viewing.exaggeration > 1 == viewing.exaggeration_at(start)
    assert "easing to ×1 before the fall" in viewing.note and "only plausible" in viewing.note
    builder.load(viewing)
    before, after = (viewing.pose(start + own, 1) for own in (-1e-4, 1e-4))
    levels = len(viewing.run.recording.carriers)
    assert after.carrier_matrices[:levels] == pytest.approx(before.carrier_matrices[:levels], abs=2e-3)
    assert after.robots[0].position == pytest.approx(before.robots[0].position, abs=2e-3)


@pytest.mark.parametrize("perspective", [0, 1])
@pytest.mark.parametrize("camera", ["overview", "follow"])
def test_a_camera_keeps_the_whole_fall_in_sight_and_closes_in_on_the_ruin(camera, perspective):
    fallen = shown().run
    viewing = viewed(fallen, adjusted(shown().view, {"camera": camera, "side_camera": camera}))
    fall, shots = viewing.fall, []
    finder = Viewfinder(viewing, envelope(viewing), 16 / 9, (0.02, 0.05, 0.98, 0.95), None, Schedule(0, fall.end))
    for time in (fall.start, fall.landed, fall.end):
        shots.append(shot_for(finder, viewing.pose(time, perspective)))
        assert (np.abs(shots[-1].project(fall.outline_from(time), 16 / 9) - 0.5) < 0.5).all()
    assert shots[-1].extent < shots[0].extent


def test_the_ruin_has_its_own_light_and_dust_rises_and_clears():
    viewing, builder = shown(), SceneBuilder()
    builder.load(viewing)
    fall, dust = viewing.fall, builder.builders["dust"].nodes[0]
    thickness = []
    for time in (fall.start - 0.1, fall.landed + 0.5, fall.end):
        builder.show(pose := viewing.pose(time, 1), surroundings=True)
        thickness.append(dust.opacities.sum())
    assert thickness[0] == 0 and thickness[1] > 3 * thickness[2]
    standing, _, ruin, _ = builder.setting(pose).soft_light
    up, roof = np.array([[0.0, 0, 1]]), viewing.outline.elevations[-1]
    was_covered = np.array([[0, 0, roof - 1.5]])
    assert ruin.at(was_covered, up) > standing.at(was_covered, up) + 0.1
    assert builder.builders["ruin"].loose.ruined == 1 and builder.builders["frame"].fixed.ruined == 0


def test_in_a_model_the_pieces_come_loose_and_fall():
    viz.write_movie(collapsed(), "fall.glb", fps=4)
    tracks, _ = glb_tracks("fall.glb")
    fall = shown().fall
    highest = max((own for own in fall.pieces if fall.born[own.name] == fall.start), key=lambda own: own.position[2])
    scales, places = tracks[highest.name, "scale"], tracks[highest.name, "translation"]
    assert scales[0].max() < 1e-3 and scales[-1].max() == pytest.approx(1)
    assert np.linalg.norm(places[-1] - places[0]) > 1.5


def test_the_words_tell_of_it():
    fallen = run(FALLING)
    assert findings(fallen)["Fell"] == "storeys 1–2" and "Fell" not in findings(collapsed())
    assert f"{np.sqrt(2 * 3.6 / 9.81):.2f}" in " ".join(map(str, science_of(fallen)))


@pytest.mark.parametrize("perspective", [0, 1])
@pytest.mark.parametrize("pointer", [(0.5, 0.45), (0.05, 0.95)])
def test_the_wheel_zooms_in_on_a_building_that_has_fallen(perspective, pointer):
    pane, viewing = Pane((320, 200), 10, "draft"), shown()
    pane.picture.load(viewing.run, viewing.view)
    pane.image(viewing.run.end, perspective)
    own = pane.picture.framing(flat=not perspective)
    closer = zoomed(own, own, 1.5, pointer, 1.6, pane.picture)
    pane.close()
    places = closer.project(viewing.fall.poses[-1, :, :3], 1.6)
    assert closer.extent < 0.8 * own.extent and (np.abs(places - 0.5) < 0.5).all(axis=1).mean() > 0.3


def test_the_count_of_what_has_fallen_goes_on_through_the_fall():
    furnished = run(FALLING, items=[{"kind": "box", "floor": 2}])
    chart = fallen(furnished)
    assert chart.x.high == furnished.end > furnished.duration
    assert chart.plots[0].marks[0].y[-1] == furnished.summary.items_fell == 1
