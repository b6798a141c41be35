import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import at2_text, command, decoded, differing, wave, write_table

import physics
import scenes
import viz
from viz.cli import run as quakerescue


@pytest.fixture
def printed(capsys):
    def output_of(line):
        assert quakerescue(line.split()) == 0
        return capsys.readouterr().out

    return output_of


def test_the_public_names_are_these():
    assert sorted(physics.__all__) == [
        *("InputError", "InputWarning", "Record", "Scenario", "Spectrum", "Summary", "Trajectory"),
        *("load", "read_record", "response_spectrum", "save", "simulate"),
    ]
    assert (scenes.__all__, viz.__all__) == (["Scene"], ["MachineError", "show", "write_movie"])


def test_simulate_prints_the_summary_and_writes_the_histories(printed):
    summary = json.loads(printed("simulate slippery --set robot.friction=0.15 --set duration=8 --json -o out.csv"))
    expected = physics.simulate(physics.load("slippery", {"robot.friction": 0.15, "duration": 8})).summary
    assert (summary["slip_distance_m"], summary["outcome"]) == (expected.slip_distance_m, "slipped")
    last = list(csv.DictReader(Path("out.csv").read_text().splitlines()))[-1]
    assert [float(last[key]) for key in ("time_s", "robot_x_m")] == pytest.approx([8, summary["final_slip_m"][0]])
    assert "not a safety assessment" in printed("simulate")


def test_presets_and_checks_are_listed(printed, monkeypatch):
    monkeypatch.setattr("viz.cli.results.CHECKS", [*physics.checks.CHECKS[:10], *physics.checks.rover.CHECKS[:2]])
    names = [preset["name"] for preset in json.loads(printed("presets --json"))]
    assert names[:6] == ["resonant", "off-resonance", "sweep", "pulse", "slippery", "tall-robot"]
    checks = json.loads(printed("check --json"))
    assert {check["subject"] for check in checks} == {"ground", "building", "rover"}
    assert all(check["passed"] and abs(check["got"] - check["expected"]) <= check["tolerance"] for check in checks)


def test_a_line_up_is_tabled_and_filmed(printed):
    arguments = "pulse --set duration=2.5 --beside ball rotor"
    table = printed(f"simulate {arguments}")
    assert all(f"Off course: {kind}" in table for kind in ("rover", "ball", "rotor"))
    printed(f"movie {arguments} -o row.mp4 --size 480x270 --fps 2 --quality draft")
    first, *_, last = decoded("row.mp4")
    assert differing(first, last) > 0.005


def test_a_failed_check_gives_status_1(monkeypatch, capsys):
    wrong = physics.checks.Check("wrong", "ground", "m", lambda: (1, 2))
    monkeypatch.setattr("viz.cli.results.CHECKS", [wrong])
    assert quakerescue(["check"]) == 1
    assert "FAIL" in capsys.readouterr().out


def test_record_and_spectrum_describe_a_file(printed):
    values = wave()[1]
    Path("bare.txt").write_text("\n".join(map(str, values)))
    (channel,) = json.loads(printed("record bare.txt --units g --dt 0.02 --json -o plot.png"))["channels"]
    assert (channel["samples"], channel["dt_s"], channel["pga_g"]) == (240, 0.02, pytest.approx(np.abs(values).max()))
    assert np.array(Image.open("plot.png")).std() > 10
    spectrum = json.loads(printed("spectrum bare.txt --units g --dt 0.02 --periods 0.1,0.7 --json -o out.csv"))
    expected = physics.response_spectrum(physics.read_record(write_table("a.csv", values)), [0.1, 0.7])
    assert spectrum["psa_g"] == pytest.approx(expected.psa_g)
    assert np.loadtxt("out.csv", delimiter=",", skiprows=1)[:, 3] == pytest.approx(expected.psa_g)


@pytest.mark.parametrize(("extension", "opening"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_graphs_are_written(printed, extension, opening):
    printed(f"graphs soft-storey -o page.{extension}")
    data = Path(f"page.{extension}").read_bytes()
    assert data.startswith(opening)
    assert len(data) > 20_000


BAD_INPUT = {
    "simulate --set building.damping=-1": "building.damping = -1 is out of range",
    "simulate --set ground.pga=nan": "ground.pga = nan is not finite",
    "simulate --set robot.friction=0,3": "robot.friction = 0,3 is not a number",
    "simulate --set robot.fricton=0.3": "did you mean robot.friction?",
    "simulate --set view.mod=3d": "did you mean view.mode?",
    "simulate --set friction": "is not a key and a value",
    "simulate --set duration=1e9": "0.01 to 3600 s",
    "simulate resonnant": "did you mean resonant?",
    "simulate gone.AT2": "gone.AT2 does not exist",
    "simulate short.AT2": "declares 500 values but holds 240",
    "simulate broken.toml": "line 3",
    "simulate empty.toml": "is empty",
    "simulate newer.toml": "has format 2",
    "simulate bare.txt": "--set ground.units=g --set ground.dt=0.01",
    "record bare.txt": "--units g --dt 0.01",
    "spectrum bare.txt --units g --dt 0.02 --periods a,b": "not a list of numbers",
    "simulate --nonsense": "--nonsense",
    "movie": "--output",
    "movie -o film.avi": "use .mp4, .gif, .webm, .png or .glb",
    "movie -o gone/film.mp4": "folder gone does not exist",
    "movie -o film.mp4 --size 99999x99999": "past the limit",
    "movie -o film.mp4 --start 5 --end 2": "not a time after the start",
    "movie -o film.mp4 --start 50": "outside the run",
    "movie -o film.mp4 --camera cinema": "did you mean cinematic?",
    "movie -o film.mp4 --fps nan": "frame rate nan is out of range",
    "picture -o a.png --time 99": "outside the run",
    "picture -o a.png --set view.mode_shape=3": "modes 1 to 1",
    "--view 4d": "choose 2d or 3d",
}


@pytest.mark.parametrize("line", BAD_INPUT)
def test_bad_input_gets_one_line_and_status_2(line, capsys):
    files = {
        "short.AT2": at2_text(wave()[1], declared=500),
        "broken.toml": "format = 1\n[robot]\nfriction = = 2\n",
        "empty.toml": "",
        "newer.toml": "format = 2\n",
        "bare.txt": "\n".join(map(str, wave()[1])),
    }
    for name, text in files.items():
        Path(name).write_text(text)
    assert quakerescue(line.split()) == 2
    output, complaint = capsys.readouterr()
    assert (output, complaint.count("\n")) == ("", 1)
    assert BAD_INPUT[line] in complaint
    assert sorted(path.name for path in Path().iterdir()) == sorted(files)


def test_a_ctrl_c_inside_a_callback_from_c_is_not_lost():
    program = """
import ctypes, time
from viz.interrupts import repeat_lost_interrupts
def interrupted():
    raise KeyboardInterrupt
repeat_lost_interrupts()
try:
    ctypes.CFUNCTYPE(None)(interrupted)()
    for _ in range(500):
        time.sleep(0.01)
except KeyboardInterrupt:
    print("arrived")
"""
    listening = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    assert subprocess.check_output([sys.executable, "-c", listening + program], text=True) == "arrived\n"


def test_numbers_load_neither_vtk_nor_qt():
    program = "import sys, viz.cli; viz.cli.run(['simulate']); print({'vtkmodules', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()[-1] == "set()"


def test_a_picture_needs_no_display_and_says_nothing_about_it():
    assert command("picture", "-o", "a.png", "--view", "3d").communicate(timeout=120) == ("", "")
    assert Image.open("a.png").size == (1280, 720)


@pytest.mark.skipif(sys.platform != "linux", reason="takes away Linux's display and drivers")
@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        ((), {}, "There is no display"),
        ((), {"QT_QPA_PLATFORM": "xcb"}, "the display does not answer"),
        (("picture", "-o", "a.png"), {"VTK_DEFAULT_OPENGL_WINDOW": "vtkXOpenGLRenderWindow"}, "no working OpenGL"),
    ],
)
def test_a_machine_that_cannot_draw_gets_a_sentence_and_status_1(arguments, environment, cause):
    process = command(*arguments, env=environment)
    (complaint,) = process.communicate(timeout=120)[1].splitlines()
    assert (process.returncode, cause in complaint) == (1, True), complaint
