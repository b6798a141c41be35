import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import rover_presets, wave, write_table

import physics
from physics.parameters import declarations
from physics.storage import preset_files

PRESETS = list(preset_files())
SLIDERS = [declared for declared in declarations(physics.Scenario) if declared.parameter.slider]


@pytest.mark.parametrize("name", PRESETS)
def test_a_saved_scenario_opens_whole(name):
    scenario = physics.load(name, {"title": 'A "$x$" ü <b>', "view.layers.grid": False})
    physics.save(scenario, "saved.toml")
    assert physics.load("saved.toml") == scenario


@given(st.text(st.characters(categories=("L", "N", "P", "S", "Zs")), min_size=1, max_size=12), st.sampled_from(PRESETS))
def test_any_title_comes_back_as_it_was_typed(title, preset):
    physics.save(physics.load(preset, {"title": f"A {title}."}), "saved.toml")
    assert physics.load("saved.toml").title == f"A {title}."


def test_a_record_is_found_relative_to_the_scenario_after_both_have_moved():
    Path("here/data").mkdir(parents=True)
    physics.save(physics.load(write_table("here/data/a.csv", wave()[1])), "here/s.toml")
    shutil.move("here", "there")
    assert physics.simulate(physics.load("there/s.toml")).duration == pytest.approx(4.78)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_scenario_as_typed_on_windows_is_the_same(encoding):
    text = 'title = "Séisme à Nice, été"\r\n\r\n[Ground]\r\nKIND = "Sweep"\r\n[robot]\r\nfriction = "0.3"\r\n'
    Path("s.TOML").write_bytes(text.encode(encoding))
    scenario = physics.load("s.TOML")
    assert (scenario.title, scenario.ground.kind, scenario.robot.friction) == ("Séisme à Nice, été", "sweep", 0.3)


@pytest.mark.parametrize(("number", "kind"), [(0, "harmonic"), ("1", "sweep"), (2, "pulse")])
def test_kinds_have_numbers(number, kind):
    assert physics.load("random", {"ground.kind": number}).ground.kind == kind


@given(st.lists(st.tuples(st.sampled_from(SLIDERS), st.booleans()), max_size=7), st.sampled_from(rover_presets()))
def test_any_extremes_of_the_sliders_give_finite_numbers_or_a_sentence(picks, preset):
    changes = {"duration": 4} | {declared.key: declared.parameter.slider[high] for declared, high in picks}
    try:
        summary = physics.simulate(physics.load(preset, changes)).summary
    except physics.InputError as error:
        assert "; " in str(error)
    else:
        assert json.loads(json.dumps(asdict(summary), allow_nan=False))["peak_roof_drift_m"] >= 0
