"""Plans and items on the command line."""

import json
from pathlib import Path

import pytest
from support import ROOT

from physics.run import contents
from viz.cli import run as quakerescue

SHORT = ("--set", "duration=1", "--set", "ground.pga=0.8")


def test_an_item_is_added_and_changed_by_its_keys(capsys):
    def slip(friction):
        keys = ("kind=box", "x=2", "height=0.3", f"friction={friction}")
        assert quakerescue(["simulate", "--json", *SHORT, *(f"--set=items.Crate.{key}" for key in keys)]) == 0
        return json.loads(capsys.readouterr().out)["items"][0]["peak_slip_m"]

    assert slip(0.02) > 0.001 > slip(1.5)
    assert quakerescue(["simulate", "--set", "items.crate.x=2"]) == 2
    assert "items.crate.kind = box" in capsys.readouterr().err


@pytest.fixture
def plan():
    Path("plan.toml").write_bytes((ROOT / "physics/interior/plans/home.toml").read_bytes())
    return Path("plan.toml")


def test_the_furniture_shows_its_progress_and_is_in_the_summary(plan, capsys):
    contents.KEPT.clear()
    assert quakerescue(["simulate", "--json", *SHORT, "--set", f"building.rooms={plan}"]) == 0
    printed = capsys.readouterr()
    assert "Simulating" in printed.err and len(json.loads(printed.out)["items"]) > 20


@pytest.mark.parametrize(("name", "output"), [("simulate", "link.csv"), ("movie", "link.mp4"), ("picture", "link.png")])
def test_no_output_replaces_the_plan(plan, capsys, name, output):
    before = plan.read_bytes()
    Path(output).symlink_to(plan)
    assert quakerescue([name, *SHORT, "--set", f"building.rooms={plan}", "-o", output]) == 2
    assert "would be lost" in capsys.readouterr().err and plan.read_bytes() == before
