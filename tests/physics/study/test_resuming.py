"""`saved/study-0.1.0` holds the journal that version 0.1.0 left, when each of its studies was stopped at three rows."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pydantic import create_model
from support import ROOT

import physics
from physics.building.parameters import Building
from physics.scenario import Scenario
from physics.study import journal
from physics.study.fingerprint import fingerprints, first_release
from physics.study.plan import Study

SAVED = ROOT / "tests/saved/study-0.1.0"
STUDIES = json.loads((SAVED / "studies.json").read_text())
pytestmark = pytest.mark.filterwarnings("ignore::physics.InputWarning")


def leaves(value):
    if isinstance(value, list | tuple | dict):
        for own in value.items() if isinstance(value, dict) else value:
            yield from leaves(own)
    else:
        yield value


def resumed(study, stop_at=99):
    """Its rows, and the counts that its progress showed."""
    heard = []

    def progress(done, _total):
        heard.append(done)
        if done >= stop_at:
            raise KeyboardInterrupt

    return physics.run_study(**study, output="out.csv", jobs=1, progress=progress), heard


@pytest.mark.parametrize("study", STUDIES.values(), ids=list(STUDIES))
def test_a_study_that_the_first_release_left_unfinished_resumes_with_whole_rows(study):
    shutil.copytree(SAVED, ".", dirs_exist_ok=True)
    with closing(sqlite3.connect("out.csv.unfinished")) as database, database:
        database.execute("UPDATE results SET result = json_set(result, '$[6]', 123.0) WHERE number = 1")
    rows, heard = resumed(study)
    assert (heard[0], heard[-1]) == (3, 6) and heard == sorted(heard)
    assert rows[1]["slip_distance_m"] == 123  # so it was not run again
    fresh = physics.run_study(**study, jobs=1)
    fresh[1]["slip_distance_m"] = 123
    assert [*leaves(rows)] == [pytest.approx(own, abs=1e-7) if type(own) is float else own for own in leaves(fresh)]
    with Path("out.csv").open() as file:
        columns = next(csv.reader(file))
    released, start = first_release()["results"], columns.index("outcome")
    assert [*columns[start : start + len(released) - 1], columns[-1]] == released


@pytest.mark.parametrize("changes", [{"building.width": 9}, {"items.box.kind": "box"}, {"robot.x": 0.5}])
def test_its_rows_are_not_taken_for_a_scenario_that_uses_a_newer_key(changes):
    shutil.copytree(SAVED, ".", dirs_exist_ok=True)
    study = STUDIES["a grid with a failed run"]
    assert resumed(study | {"scenario": physics.load("pulse", changes)})[1][0] == 0


def test_a_key_that_is_yet_to_be_added_counts_only_once_it_is_used():
    later = create_model("Later", __base__=Building, porch=(float, 0.0))
    model = create_model("LaterScenario", __base__=Scenario, building=(later, later()))
    now, idle, used = (
        fingerprints(Study(own, {"ground.pga": (0.1,)})) for own in (Scenario(), model(), model(building={"porch": 1}))
    )
    assert now == idle and not {*now} & {*used}


def test_rows_kept_before_a_field_was_added_gain_it(monkeypatch):
    study = {"scenario": "pulse", "vary": {"robot.friction": "0.1:0.6:6"}}
    with monkeypatch.context() as earlier, pytest.raises(KeyboardInterrupt):
        earlier.setattr(journal, "RESULT_KEYS", [key for key in journal.RESULT_KEYS[::-1] if key != "energy_j"])
        resumed(study, stop_at=1)
    rows, heard = resumed(study)
    assert heard[0] >= 1 and rows == physics.run_study(**study, jobs=1)


def test_an_edited_floor_plan_is_another_study():
    text = (ROOT / "physics/interior/plans/office.toml").read_text()
    Path("plan.toml").write_text(text)
    study = Study(physics.load("pulse", {"building.rooms": "plan.toml"}), {"ground.pga": (0.1,)})
    before = fingerprints(study)
    Path("plan.toml").write_text(text.replace("filing-cabinet", "locker"))
    assert "filing-cabinet" in text and not {*before} & {*fingerprints(study)}
