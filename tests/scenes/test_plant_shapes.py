import numpy as np
import pytest
from support import preset_run

from scenes.builders.plant import Plant
from scenes.view import adjusted, view_of
from scenes.viewing import viewed


def drawn(name, time):
    run, builder = preset_run(name), Plant()
    builder.load(viewing := viewed(run, view_of(run.scenario)))
    builder.show(viewing.pose(time, 1))
    return [node.points for node in builder.nodes]


@pytest.mark.parametrize("name", ["generator", "fan", "machine-tool"])
def test_a_machine_moves_within_the_hull_that_others_meet(name):
    early, late = (np.vstack(drawn(name, time)) for time in (0.51, 2.53))
    low, high = preset_run(name).world.body(name).box
    assert np.abs(early - late).max() > 0.02
    assert all(((low - 0.02 < own) & (own < high + 0.02)).all() for own in (early, late))


def test_the_water_is_drawn_at_its_true_height():
    run = preset_run("tank")
    water, wave = drawn("tank", 14)[1], np.interp(14, run.time, run.table()["tank_wave_height_m"])
    assert water[water[:, 0] == water[:, 0].max(), 2].max() == pytest.approx(0.85 + wave, abs=1e-3) != 0.85


@pytest.mark.parametrize(
    ("name", "time", "text", "harmful"),
    [
        ("tank", 14, "wave at this wall 38.1 cm", False),
        ("fan", 1, "nuts loose by 0.00 mm", False),
        ("fan", 4, "nuts loose by 0.50 mm", True),
        ("generator", 1.04, "mounts give 1.2 cm", True),
        ("machine-tool", 13.5, "tool is off by 0.8 µm", False),
    ],
)
def test_a_close_camera_reads_out_what_the_plant_is_watched_for(name, time, text, harmful):
    run, builder = preset_run(name), Plant()
    builder.load(viewing := viewed(run, view_of(run.scenario)))
    (label,) = builder.labels(viewing.pose(time, 0))
    assert (label.text, label.colour == viewing.theme.danger) == (text, harmful)
    builder.load(afar := viewed(run, adjusted(viewing.view, {"side_camera": "overview"})))
    assert not builder.labels(afar.pose(time, 0))
