"""Where a study's runs are done, and how a child process listens to its parent."""

import itertools
import os
import signal
from pathlib import Path

import psutil
import pytest

import physics
from physics.study import processes
from physics.study.batches import batch_of
from physics.study.plan import plan_study


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr("physics.study.running.core_count", lambda: 2)


def rows_and_workers(source, vary, **options):
    earlier, seen = set(psutil.Process().children()), set()
    rows = physics.run_study(source, vary, progress=lambda *_: seen.update(psutil.Process().children()), **options)
    return rows, len(seen - earlier)


def test_a_small_study_starts_no_worker(two_cores):
    vary = {"robot.friction": [0.2, 0.4]}
    assert rows_and_workers("pulse", vary) == (physics.run_study("pulse", vary, jobs=1), 0)


def test_a_study_that_proves_slow_moves_to_workers_and_loses_no_row(two_cores, monkeypatch):
    monkeypatch.setattr(processes, "monotonic", itertools.count(step=5).__next__)
    monkeypatch.setattr("physics.study.batches._LONGEST", 0)
    vary = {"robot.friction": "0.1:0.8:8"}
    assert rows_and_workers("pulse", vary) == (physics.run_study("pulse", vary, jobs=1), 2)


@pytest.mark.parametrize(("source", "count"), [("pulse", 1000), ("rescue", 2)])
def test_many_runs_or_loose_rubble_go_to_workers_at_once(source, count, two_cores, monkeypatch):
    done = []
    monkeypatch.setattr(processes, "Processes", lambda count: pytest.fail(f"{count} workers after {max(done)} runs"))
    with pytest.raises(pytest.fail.Exception, match="2 workers after 0 runs"):
        physics.run_study(source, {"robot.friction": f"0.5:1:{count}"}, progress=lambda own, _: done.append(own))


def test_a_worker_leaves_standard_input_and_ctrl_c_alone():
    batch = batch_of(plan_study(physics.load("pulse"), {"duration": [1]}), [0])
    earlier = set(psutil.Process().children())
    with processes.Processes(1) as workers:
        first = workers.submit(batch).result()
        (child,) = set(psutil.Process().children()) - earlier
        assert Path(f"/proc/{child.pid}/fd/0").readlink() == Path(os.devnull)
        assert os.getsid(child.pid) == os.getsid(0)
        child.send_signal(signal.SIGINT)
        assert workers.submit(batch).result() == first
