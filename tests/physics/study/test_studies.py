import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from support import run, wave, write_table

import physics
from physics.robots.kinds import KINDS
from physics.study.batches import SUMMARY_KEYS
from physics.study.columns import SHAKING, storey_cells, storey_columns
from physics.study.fragility import fit_lognormal
from physics.study.plan import plan_study
from physics.study.values import values_from

GRID = {"building.period": [0.5, 0.8, 1.1], "robot.friction": "0.1:0.7:4"}


def study(vary, source="pulse", **options):
    return physics.run_study(source, vary, **{"jobs": 1} | options)


def single(source, row, keys, **changes):
    values = {key: row[key] for key in keys}
    summary = vars(physics.simulate(physics.load(source, changes | values)).summary)
    storeys = sum(key.endswith(".peak_drift_m") for key in row)
    return values | summary | storey_cells(storeys, summary) | {"error": None}


def table(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def stopping_after(runs, heard=None):
    def progress(done, _total):
        if heard is not None:
            heard.append(done)
        if done >= runs:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize(
    ("source", "vary", "jobs"),
    [
        ("pulse", GRID, 2),
        ("random", {"ground.seed": "1:3:3", "isolator.kind": "none,lead-rubber", "duration": [6]}, 1),
        ("capsule", {"robot.duty": [0.3, 0.7], "robot.period": [0.04, 0.055], "soil.thickness": [0, 9]}, 1),
        ("pulse", {"robot.kind": list(KINDS), "robot.friction": [0.2, 0.5], "duration": [1.5]}, 1),
        ("pulse", {"robot.place": "floor,slope", "tuned_mass.mass": [0, 0.1], "robot.floor": [0, 1]}, 1),
        ("second-mode", {"building.storeys": "2:4:3", "robot.rocking": "true,false", "duration": [4]}, 1),
    ],
)
def test_a_row_equals_the_single_run(source, vary, jobs):
    rows = study(vary, source, jobs=jobs)
    assert len(rows) == len({tuple(row[key] for key in vary) for row in rows}) > 1
    assert rows == [single(source, row, vary) for row in rows]


def test_the_table_has_the_varied_keys_and_then_the_summary():
    rows = study(GRID, output="out.csv")
    cells = table("out.csv")
    assert list(cells[0]) == list(rows[0]) == [*GRID, *SUMMARY_KEYS, *SHAKING, *storey_columns(1), "error"]
    assert set(SUMMARY_KEYS) == set(vars(run().summary))
    assert [row["robot.friction"] for row in cells[:5]] == ["0.1", "0.3", "0.5", "0.7", "0.1"]
    assert [float(row["slip_distance_m"]) for row in cells] == [row["slip_distance_m"] for row in rows]
    assert tuple(json.loads(cells[0]["final_slip_m"])) == rows[0]["final_slip_m"]
    assert [path.name for path in Path().iterdir()] == ["out.csv"]


def test_records_are_not_rescaled_by_the_preset_and_their_names_stay_text():
    files = [write_table(name, scale * wave()[1]) for name, scale in (("=one.csv", 1), ("två ord.csv", 0.5))]
    rows = study({"robot.friction": [0.1, 0.2]}, "resonant", records=files, output="out.csv")
    assert rows == [single("resonant", row, ["robot.friction", "ground.file"]) for row in rows]
    assert rows[0]["peak_ground_acceleration_g"] == pytest.approx(2 * rows[2]["peak_ground_acceleration_g"])
    assert [row["ground.file"] for row in table("out.csv")] == ["'=one.csv"] * 2 + ["två ord.csv"] * 2
    scaled = study({"ground.pga": [0.2, 0.4]}, "resonant", records=files, changes={"duration": 3})
    assert [row["peak_ground_acceleration_g"] for row in scaled] == pytest.approx([0.2, 0.4] * 2)
    assert {row["duration_s"] for row in scaled} == {3}


@given(st.floats(-1e3, 1e3), st.floats(1e-3, 1e3), st.integers(2, 50))
def test_a_range_has_its_ends_and_even_steps(first, span, count):
    values = values_from("key", f"{first!r}:{first + span!r}:{count}")
    assert values == pytest.approx(np.linspace(first, first + span, count), rel=1e-11, abs=1e-10)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (" 0.1 : 0.3 : 3 ", (0.1, 0.2, 0.3)),
        ("0.1:10:3:LOG", (0.1, 1.0, 10.0)),
        ("0.3, 0.1,", (0.3, 0.1)),
        ("[0.1, 0.3]", (0.1, 0.3)),
    ],
)
def test_values_as_people_type_them(text, values):
    assert plan_study(physics.load("pulse"), {" Building.Period": text}).axes == {"building.period": values}


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ({}, "something to vary"),
        ({"robot.frction": [1, 2]}, "did you mean robot.friction"),
        ({"robot.friction": [0.2, 0.4, -1]}, "robot.friction = -1 is out of range"),
        ({"robot.friction": "0,1:0,5:3"}, "not a range"),
        ({"robot.friction": "0,1;0,5"}, "semicolons"),
        ({"robot.friction": "0,1,0,5"}, "decimal points"),
        ({"robot.friction": "0.1:1:0.1"}, "not a step"),
        ({"robot.friction": "0:1:5:log"}, "not above zero"),
        ({"robot.friction": 0.5}, "give a list"),
        ({"robot.friction": "0:1:1e9"}, "limit of 100,000"),
        ({"robot.friction": "0:1:2000", "building.period": "1:2:2000"}, "limit of 1,000,000"),
        ({"building.storeys": "1:2:3"}, "not a whole number"),
        ({"robot.duty": [0.2, 0.4]}, "capsule"),
        ({"view.theme": "light,dark"}, "changes no number"),
        ({"ground.file": ["missing.AT2"]}, "missing.AT2"),
    ],
)
def test_a_bad_study_is_refused_before_its_first_run(vary, cause):
    with pytest.raises(physics.InputError, match=cause):
        study(vary, output="out.csv", progress=lambda *_: pytest.fail("it began"))
    assert not list(Path().iterdir())


def test_a_key_without_effect_is_pointed_out():
    with pytest.warns(physics.InputWarning, match="isolator.period has no effect"):
        study({"isolator.period": [2, 3]})


@pytest.mark.filterwarnings("error::physics.InputWarning")
def test_the_robots_mass_counts_on_a_rescue():
    into_loose_pieces = {"duration": 4, "rubble": {"height": 0.1, "loose": 8}, "mission.inputs": ["0 w"]}
    light, heavy = study({"robot.mass": [2, 100]}, "rescue", changes=into_loose_pieces)
    assert abs(light["slip_distance_m"] - heavy["slip_distance_m"]) > 1e-3


def test_a_run_that_fails_has_a_row_with_the_reason():
    with pytest.warns(physics.InputWarning, match="1 of 4 runs failed"):
        rows = study({"building.storeys": [1, 3], "robot.floor": [1, 2]})
    assert [row["outcome"] == "failed" for row in rows] == [False, True, False, False]
    assert "robot.floor = 2 does not exist" in rows[1]["error"] and rows[1]["slip_distance_m"] is None


def test_it_resumes_and_keeps_the_earlier_table_until_then():
    Path("out.csv").write_text("earlier")
    before, after = [], []
    with pytest.raises(KeyboardInterrupt):
        study(GRID, output="out.csv", progress=stopping_after(4, before))
    assert Path("out.csv").read_text() == "earlier"
    rows = study(GRID, output="out.csv", progress=stopping_after(99, after))
    assert 4 <= before[-1] == after[0] < 12
    assert rows == study(GRID)


@pytest.mark.parametrize("change", ["value", "key", "scenario", "record"])
def test_a_changed_study_reuses_no_row(change):
    options = {"vary": GRID, "records": [write_table("record.csv", wave()[1])], "output": "out.csv"}
    with pytest.raises(KeyboardInterrupt):
        study(**options, progress=stopping_after(4))
    if change == "record":
        write_table("record.csv", -wave()[1])
    options |= {
        "value": {"vary": GRID | {"building.period": [0.6, 0.8, 1.1]}},
        "key": {"changes": {"building.damping": 0.1}},
        "scenario": {"source": "tall-robot"},
    }.get(change, {})
    heard = []
    rows = study(**options, progress=stopping_after(99, heard))
    assert heard[0] == 0 and rows == study(**options | {"output": None})


def test_a_killed_worker_loses_no_row_and_none_outlives_the_study():
    earlier, killed, vary = set(psutil.Process().children()), [], GRID | {"ground.pga": "0.1:1:20"}

    def kill_one(done, _total):
        if done > 20 and not killed:
            killed.append(next(iter(set(psutil.Process().children()) - earlier)))
            killed[0].kill()

    assert study(vary, jobs=2, progress=kill_one) == study(vary)
    assert killed and set(psutil.Process().children()) <= earlier


def test_a_cluster_gives_the_same_rows_without_the_files_and_with_a_worker_killed(tmp_path):
    from distributed import Client

    (tmp_path / "elsewhere").mkdir()
    quiet = {"cwd": tmp_path / "elsewhere", "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    local = ["--host", "127.0.0.1", "--scheduler-file", "scheduler.json", "--dashboard-address", "127.0.0.1:0"]
    commands = [["scheduler", "--port", "0"], *[["worker", "--no-nanny", "--nthreads", "1"]] * 2]
    processes = [subprocess.Popen([sys.executable, "-m", "dask", *own, *local], **quiet) for own in commands]
    record, vary = write_table("record.csv", wave()[1]), GRID | {"ground.pga": "0.1:1:20"}
    expected, killed = study(vary, records=[record]), []

    def meddle(done, total):
        record.unlink(missing_ok=True)
        if total / 4 < done < total and not killed:
            killed.append(os.kill(processes[1].pid, signal.SIGKILL))

    try:
        with Client(scheduler_file=str(tmp_path / "elsewhere/scheduler.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        assert study(vary, records=[record], jobs=None, scheduler=address, progress=meddle) == expected
        assert killed
        racked = physics.load("random", {"items.rack.kind": "box", "robot.kind": "none"})
        levels = {"ground.sa": [0.1, 0.6]}
        rows = study(levels, racked, jobs=None, scheduler=address)
        assert rows == study(levels, racked) and rows[0]["items.rack.outcome"] != rows[1]["items.rack.outcome"]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def capacities(count, seed):
    return 0.5 * np.exp(0.4 * np.random.default_rng(seed).standard_normal(count))


INTENSITIES = np.geomspace(0.1, 2, 10)


def test_the_fit_is_the_likeliest_lognormal():
    happened = (capacities(30, 1)[:, None] < INTENSITIES).astype(float)

    def unlikelihood(guess):
        return -stats.norm.logcdf((2 * happened - 1) * np.log(INTENSITIES / guess[0]) / guess[1]).sum()

    best = optimize.minimize(unlikelihood, [0.4, 0.5], method="Nelder-Mead", options={"xatol": 1e-9})
    fit = fit_lognormal(INTENSITIES, happened)
    assert (fit.median, fit.dispersion) == pytest.approx(best.x, rel=1e-4)


def test_the_band_holds_the_true_median_about_as_often_as_it_says():
    fits = [fit_lognormal(INTENSITIES, 1.0 * (capacities(30, seed)[:, None] < INTENSITIES)) for seed in range(40)]
    bands = np.array([fit.band(np.array([0.5]))[:, 0] for fit in fits])
    assert ((bands[:, 0] < 0.5) & (bands[:, 1] > 0.5)).mean() >= 0.85
    assert np.diff(bands).mean() < 0.4


@pytest.mark.parametrize("row", [[0, 0, 0], [1, 1, 1], [0, 0, 1], [1, 0, 0]])
def test_runs_that_fix_no_curve_get_none(row):
    assert fit_lognormal(INTENSITIES[:3], np.array([row] * 5, dtype=float)) is None


def test_the_overturning_spectrum_has_its_safe_island():
    """The edges are those of the one-angle rocking equation, in units of g times the slenderness 0.25."""
    edges = 0.25 * np.array([2.945, 6.826, 7.493])
    rows = study({"ground.pga": np.outer(edges, [0.99, 1.01]).ravel()}, "safe-island")
    assert [row["outcome"] for row in rows] == ["rocked", "toppled", "toppled", "rocked", "rocked", "toppled"]
