"""Keys that cannot go together are refused or give way, and keys that count for nothing are named."""

import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import physics
from physics.parameters import value_of
from physics.robots.kinds import TABLES
from physics.scenario import ignored, reconciled
from physics.storage import preset_files

CHOICES = [
    *(("robot.kind", kind) for kind in TABLES),
    *(("mission.survivor", where) for where in ("none", "beyond", "top")),
    *(("rubble.kind", kind) for kind in ("slab", "pile", "column")),
    ("building.storeys", 1),
]


@given(
    st.sampled_from(["rescue", "line-up", "shaken-climb", "mast", "collapse", "ball"]),
    st.lists(st.sampled_from(CHOICES)),
)
def test_any_choice_can_be_made_from_anywhere(preset, choices):
    scenario = physics.load(preset)
    for key, value in choices:
        scenario = reconciled(scenario, {key: value})
        assert value_of(scenario, key) == value


def test_only_what_must_gives_way():
    sent = reconciled(physics.load("shaken-climb"), {"mission.survivor": "top"})
    assert (sent.robot.place, sent.robot.drive.speed, sent.rubble.kind, sent.robot.friction) == (
        "floor",
        0,
        "pile",
        0.5,
    )
    assert reconciled(sent, {"robot.kind": "ball"}).mission.survivor == "none"
    with pytest.raises(physics.InputError, match=r"robot\.mast\.length"):
        reconciled(sent, {"robot.mast.length": 1})


@pytest.mark.parametrize(
    ("preset", "key", "value"),
    [
        ("rescue", "robot.floor", 1),
        ("resonant", "robot.mass", 50),
        ("resonant", "isolator.period", 3),
        ("resonant", "ground.seed", 4),
        ("resonant", "mission.inputs", "0 w"),
        ("ball", "rubble.slope", 10),
        ("collapse", "rubble.loose", 3),
    ],
)
def test_a_changed_key_that_is_ignored_is_named(preset, key, value):
    with pytest.warns(physics.InputWarning, match=f"{key} has no effect"):
        physics.save(physics.load(preset, {key: value}), "saved.toml")
    with pytest.warns(physics.InputWarning, match=f"{key} has no effect"):
        physics.load(Path("saved.toml"))


def test_nothing_is_said_of_a_presets_own_keys():
    assert [name for name in preset_files() if list(ignored(physics.load(name)))] == []
    with warnings.catch_warnings(action="error"):
        physics.load("isolated", {"isolator.kind": "none"})
        physics.load("rescue", {"robot.mass": 50})
