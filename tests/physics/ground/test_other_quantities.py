"""What is not the ground's acceleration says so."""

import agency_files as files
import numpy as np
import pytest
from agency_files import VALUES, columns, rows, saved, shaken
from hypothesis import given
from hypothesis import strategies as st
from support import G, wave

import physics
from physics import InputError
from physics.ground.shaking import shake

PERIODS = np.linspace(0, 2, 41)
SPECTRUM = rows(PERIODS, 1 / (1 + PERIODS), joint=",")
REFUSED = [
    *(("rate of turn", columns(f"t (s),{name}", 1)) for name in ("x (rad/s)", "Z [°/s]", "gyro_x", "wx", "yaw (dps)")),
    ("rate of turn", columns("t (s),angular acceleration (rad/s^2)", 1)),
    ("rate of turn", columns("# Gyroscope\nt,x,y,z", 1, 2, 3)),
    ("magnetic field", columns("t (s),X (µT),Y (µT)", 1, 2)),
    ("velocity", files.old_itaca(quantity="Velocity time series in m/s")),
    *(
        ("a spectrum", "\n".join([header, *SPECTRUM]))
        for header in ("Period (s),Acceleration (g)", "T (s),Sa (g)", "Frequency [Hz],acc (g)", "# Design spectrum")
    ),
    ("table of storeys", "storey,mass (kg),stiffness (N/m)\n1,1000,2e6\n2,1000,2e6\n3,900,1e6\n"),
    ("table of storeys", "Our house\nLevel;Height;Weight\n1;3,0;50\n2;3,0;40\n"),
    ("is a scenario", "title = 'Mine'\n[building]\nperiod = 0.5\nstoreys = 3\n"),
    ("web page", "<!DOCTYPE html>\n<title>404</title>\n"),
    ("unit typed in its cells", "t,a\n0 s,0 g\n0.02 s,0.3 g\n0.04 s,0 g\n"),
    (
        "encoding; save it as a CSV table in UTF-8",
        ("시간,가속도 똠방각하 걁\n" + columns("", 1)).encode("johab") + b"\x81\x00",
    ),
]


@pytest.mark.parametrize(("cause", "content"), REFUSED, ids=[cause for cause, _ in REFUSED])
@pytest.mark.parametrize("given", [{}, {"units": "g", "dt": 0.02}], ids=["bare", "with a unit"])
def test_it_is_called_what_it_is_whatever_unit_is_given(cause, content, given):
    with pytest.raises(InputError, match=cause):
        shaken(saved("a.csv", content), **given)


def test_a_saved_scenario_and_a_studys_table_are_no_records():
    physics.save("pulse", "a.toml")
    physics.run_study("pulse", {"robot.friction": [0.1, 0.2]}, output="a.csv", jobs=1)
    for name, cause in (("a.toml", "is a scenario"), ("a.csv", "study's table")):
        with pytest.raises(InputError, match=cause):
            physics.read_record(name)


@pytest.mark.parametrize(
    "header",
    [
        "# Matched to a design spectrum\ntime (s),acceleration (g)",
        "# Floor mass and stiffness are in the other file\ntime (s),acceleration (g)",
        "# gyro_range = 250 dps\ntime (s),acceleration (g)",
        "time (s),absolute acceleration x (g)",
    ],
)
def test_such_words_beside_an_acceleration_do_no_harm(header):
    assert shaken(saved("a.csv", columns(header, 1))) == ([1, 0, 0], "")


@pytest.mark.parametrize(
    "remark",
    [
        "omega = 6.28 rad/s",
        "Angular frequency (rad/s): 6.28",
        "motor at 300 rpm",
        "From magnetic tape",
        "Floor mass 90 kg",
    ],
)
def test_nor_do_they_in_a_remark_above_plain_columns(remark):
    assert shaken(saved("a.csv", columns(f"{remark}\nt,a", 1)), units="g") == ([1, 0, 0], "")


def test_a_rate_of_turn_beside_an_acceleration_is_passed_over():
    assert shaken(saved("a.csv", columns("t,wx (rad/s),ax (g),gx,ay (g)", 3, 1, 4, 2))) == ([1, 2, 0], "")


@given(st.floats(0.03, 1.5), st.sampled_from([-1, 1]))
def test_an_offset_is_removed_or_warned_of_and_the_cure_works(size, sign):
    name = saved(f"{sign * size}.csv", "\n".join(["t (s),a (g)", *rows(wave()[0], VALUES + sign * size, joint=",")]))
    rock = shake(physics.load(name).ground, None)
    removed = abs(rock.acceleration[:, 0].mean()) < 1e-9
    assert ("includes gravity" if removed else "ground.baseline=true") in " ".join(rock.cautions)
    cured = shake(physics.load(name, {"ground.baseline": True}).ground, None)
    assert (abs(cured.acceleration.mean()) < 1e-9 * G, "offset" in " ".join(cured.cautions)) == (True, False)


def test_a_one_sided_pulse_is_no_offset():
    pulse = np.pad(0.3 * np.sin(np.linspace(0, np.pi, 40)), (10, 190))
    assert shaken(saved("a.csv", "\n".join(["t (s),a (g)", *rows(wave()[0], pulse, joint=",")])))[1] == ""
