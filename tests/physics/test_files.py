import os
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, wave, write_table

import physics
import viz
from physics.files import output_path, replacing
from physics.parameters import Table
from viz.movie.stills import numbered_frames

KILLED_WHILE_WRITING = """
import os, pathlib, sys
from physics.files import replacing
for writing in [replacing(pathlib.Path(name)) for name in sys.argv[1:]]:
    writing.__enter__().write_text("half")
    globals()[str(id(writing))] = writing
os._exit(9)
"""


def write(name, text="new"):
    with replacing(Path(name)) as temporary:
        temporary.write_text(text)


def write_frames(name, count):
    with numbered_frames(Path(name), count) as add:
        for _ in range(count):
            add(np.zeros((4, 4, 4), np.uint8))


def mode_of(name):
    return stat.S_IMODE(Path(name).stat().st_mode)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444, 0o755])
def test_a_replaced_file_keeps_its_permissions_but_not_its_date(mode):
    for name in ("out.csv", "shot-0002.png"):
        Path(name).touch()
        Path(name).chmod(mode)
        os.utime(name, (0, 0))
    write("out.csv")
    write_frames("shot.png", 2)
    for path in (Path("out.csv"), Path("shot-0002.png")):
        assert mode_of(path) == mode and path.stat().st_size and path.stat().st_mtime > 1e9


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_replaced_file_keeps_its_owners():
    Path("out.csv").touch()
    os.chown("out.csv", 1234, 4321)
    write("out.csv")
    assert (Path("out.csv").stat().st_uid, Path("out.csv").stat().st_gid) == (1234, 4321)


def test_a_new_file_has_the_usual_permissions_and_a_link_stays_a_link():
    Path("usual").touch()
    Path("link.csv").symlink_to("out.csv")
    write("link.csv")
    assert Path("link.csv").is_symlink() and Path("out.csv").read_text() == "new"
    assert mode_of("out.csv") == mode_of("usual")


def test_the_next_export_to_a_name_clears_what_a_killed_one_left():
    program = [sys.executable, "-c", KILLED_WHILE_WRITING, "a [1].csv", "shot.png"]
    assert subprocess.run(program, env=os.environ | {"PYTHONPATH": str(ROOT)}).returncode == 9
    assert len(list(Path().glob(".partial*"))) == 2
    write("a [1].csv")
    assert len(list(Path().glob(".partial*"))) == 1
    write_frames("shot.png", 1)
    assert sorted(path.name for path in Path().iterdir()) == ["a [1].csv", "shot-0001.png"]


def test_an_export_that_is_still_at_work_is_left_alone():
    with replacing(Path("out.csv")) as slow:
        slow.write_text("slow")
        write("out.csv", "quick")
    assert Path("out.csv").read_text() == "slow" and len(list(Path().iterdir())) == 1


def test_a_target_that_is_open_elsewhere_gets_a_sentence(monkeypatch):
    """Windows refuses both to open it for writing and to rename a file over it."""

    def refuse(*_arguments):
        raise PermissionError(13, "Access is denied")

    write("out.csv", "earlier")
    with (
        monkeypatch.context() as patch,
        pytest.raises(physics.InputError, match=r"out\.csv is open in another program"),
    ):
        patch.setattr(Path, "replace", refuse)
        write("out.csv")
    with (
        monkeypatch.context() as patch,
        pytest.raises(physics.InputError, match=r"out\.csv is open in another program"),
    ):
        patch.setattr(sys, "platform", "win32")
        patch.setattr(Path, "open", refuse)
        output_path("out.csv", (".csv",))
    assert Path("out.csv").read_text() == "earlier" and len(list(Path().iterdir())) == 1


def test_a_new_key_that_names_a_file_needs_no_listing():
    class Part(Table):
        drawing: str

    class Later(physics.Scenario):
        parts: tuple[Part, ...]

    Path("storeys.csv").touch()
    with pytest.raises(physics.InputError, match=r"storeys\.csv is an input"):
        output_path("storeys.csv", (".csv",), inputs=Later(parts=[{"drawing": "storeys.csv"}]))


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    ("output", "source", "call"),
    [
        ("out.toml", "in.csv", lambda mine: physics.save(mine, "out.toml")),
        ("out.csv", "in.csv", lambda mine: physics.run_study(mine, {"duration": [1]}, output="out.csv")),
        ("out.csv", "mine.toml", lambda mine: physics.run_study(mine, {"duration": [1]}, output="out.csv")),
        ("out.csv", "in.csv", lambda _: physics.run_study("pulse", records=iter(["in.csv"]), output="out.csv")),
        ("out.csv", "in.csv", lambda _: physics.run_study("pulse", {"ground.file": "in.csv"}, output="out.csv")),
        ("out.gif", "mine.toml", lambda mine: viz.write_movie(physics.simulate(mine), "out.gif")),
        ("out-0001.png", "in.csv", lambda mine: viz.write_movie("pulse", "out.png", versus=physics.simulate(mine))),
    ],
)
def test_no_function_writes_over_an_input(output, source, call, link):
    physics.save(write_table("in.csv", wave()[1]), "mine.toml")
    before = Path(source).read_bytes()
    link(source, output)
    with pytest.raises(physics.InputError, match=f"{source} under another name"):
        call(physics.load("mine.toml"))
    assert Path(source).read_bytes() == before


def test_a_scenario_is_saved_over_the_file_that_it_was_opened_from():
    physics.save("pulse", "mine.toml")
    physics.save(physics.load("mine.toml", {"robot.friction": 0.123}), "mine.toml")
    assert physics.load("mine.toml").robot.friction == 0.123
