"""Tables as people save or type them."""

import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from support import G, wave

from physics import InputError, InputWarning, read_record

TIME, VALUES = wave()


def table(header="time (s),acceleration (g)", row="{t:.2f},{a:.5f}", scale=1, ending="\n"):
    rows = [
        row.format(i=i + 1, t=t, ms=1000 * t, a=a * scale) for i, (t, a) in enumerate(zip(TIME, VALUES, strict=True))
    ]
    return ending.join([*filter(None, [header]), *rows]) + ending


def read(content, **options):
    Path("table.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_record("table.txt", **options)


def assert_is_the_wave(record):
    (channel,) = record.channels
    assert channel.dt == pytest.approx(0.02)
    np.testing.assert_allclose(channel.acceleration / G, VALUES, atol=1e-5)


SAME = {
    "clean": table(),
    "semicolons, decimal comma": table("Zeit [s];Beschleunigung [g]", "{t:.2f};{a:.5f}").replace(".", ","),
    "quoted decimal comma": table('"t (s)"|"a (g)"', '"{t:.2f}"|"{a:.5f}"').replace(".", ",").replace("|", ","),
    "tabs": table("Time (s)\tAcc (G)", "{t:.2f}\t{a:.5f}"),
    "spaces": table("  time (s)   accel (g)", "{t:10.3f} {a:14.5E}"),
    "unicode text": table("t (s)\ta (m/s²)", "{t:.2f}\t{a:.6f}", G, "\r\n").encode("utf-16"),
    "windows csv": table("Temps (s);Accélération (m/s²)", "{t:.2f};{a:.6f}", G, "\r\n").encode("cp1252"),
    "byte-order mark": table().encode("utf-8-sig"),
    "old mac lines": table(ending="\r"),
    "title": "Our shake table, 12 May 2024,\n,\n" + table(),
    "comments": table("# Station 4\n# Units: g\n# time, acceleration"),
    "empty rows": table(ending="\n\n") + ",\n,\n",
    "index": table(",time (s),acceleration (g)", "{i},{t:.2f},{a:.5f}"),
    "columns swapped": table("acceleration (g),time (s)", "{a:.5f},{t:.2f}"),
    "milliseconds": table("time (ms),acceleration (g)", "{ms:.0f},{a:.5f}"),
    "units on a second row": table("time,acceleration\ns,g"),
    "gal": table("TIME (S),ACC (GAL)", scale=100 * G),
    "CM/S2": table("TIME,ACC [CM/S2]", scale=100 * G),
    "mm/s^2": table("t,a (mm/s^2)", scale=1000 * G),
    "velocity beside it": table("time (s),velocity (m/s),acceleration (g)", "{t:.2f},{i}.5,{a:.5f}"),
    "values alone": table("Acceleration in g, time step 0.02 s", "{a:.5f}"),
    "eight to a row": "units: g, dt = 0.02\n" + "\n".join(" ".join(map(str, row)) for row in VALUES.reshape(-1, 8)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAME)
def test_table_gives_the_same_numbers_as_a_clean_one(name):
    assert_is_the_wave(read(SAME[name]))


def test_named_axes_go_to_their_axes_in_any_order():
    record = read(table("t (s),Z (g),y (g),acc_x (g)", "{t:.2f},{a:.5f},{a:.5f},{a:.5f}"))
    assert [channel.name for channel in record.components()] == ["acc_x (g)", "y (g)", "Z (g)"]


def test_workbook_with_a_title_and_empty_rows():
    book = openpyxl.Workbook()
    for row in [["My earthquake"], [], [None, "time (s)", "acc (g)"], *zip([None] * 240, TIME, VALUES, strict=True)]:
        book.active.append(row)
    book.save("book.xlsx")
    assert_is_the_wave(read_record("book.xlsx"))


@pytest.mark.parametrize(
    ("content", "lacks", "given"),
    [
        (table("time,acceleration"), "unit of acceleration;", {"units": "G"}),
        (table("acceleration (g)", "{a:.5f}"), "time step;", {"dt": 0.02}),
        (table("", "{a:.5f}"), "unit of acceleration or time step;", {"units": "g", "dt": 0.02}),
    ],
    ids=["unit", "step", "both"],
)
def test_a_unit_or_a_step_is_never_guessed(content, lacks, given):
    with pytest.raises(InputError, match=f"does not state its {lacks}"):
        read(content)
    assert_is_the_wave(read(content, **given))


def with_line(number, text):
    lines = table().splitlines()
    lines[number - 1 : number] = [text] if text is not None else []
    return "\n".join(lines)


REFUSED = {
    "holds velocity": table("time (s),velocity (cm/s)"),
    "holds displacement": table("time (s),displacement (m)"),
    "raw counts": table("time (s),counts"),
    "gap among its values on line 52": with_line(52, "1.00,"),
    "'oops' among its values on line 52": with_line(52, "1.00,oops"),
    "'NaN' among its values on line 2": with_line(2, "0.00,NaN"),
    "runs backwards on line 52": with_line(52, "0.50,0.1"),
    "gap of 0.04 s before line 52": with_line(52, None),
    "head their column 'time \\(ms\\)'": table("time,acceleration (g)", "{ms:.0f},{a:.5f}"),
    "'ca. 0.00' among its values on line 2": with_line(2, "ca. 0.00,0.02"),
    "'ca. 0' among its values on line 2": with_line(2, "ca. 0,0"),
    "one column that only rises": table(row="{t:.2f},"),
    "is empty": "\n",
    "no table of numbers": "Dear diary,\nnothing shook.\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_table_that_cannot_be_trusted_is_refused_with_the_cause(cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause])


def test_a_peak_that_no_earthquake_reaches_names_the_likely_unit():
    with pytest.warns(InputWarning, match=r"no earthquake reaches; its unit is probably cm/s\^2"):
        read(table(scale=100 * G))


def test_phone_export_is_resampled_and_loses_gravity():
    time = 0.3 + np.cumsum(np.random.default_rng(1).uniform(0.008, 0.012, 2000))
    x = np.sin(2 * np.pi * (time - time[0]))
    header = (
        '"Time (s)",'
        + ",".join(f'"Acceleration {axis} (m/s^2)"' for axis in "xyz")
        + ',"Absolute acceleration (m/s^2)"'
    )
    rows = [f"{t:.9E},{a:.9E},{9.81:.9E},{0.5 * a:.9E},{9.9:.9E}" for t, a in zip(time, x, strict=True)]
    with zipfile.ZipFile("phone.zip", "w") as archive:
        archive.writestr("Raw Data.csv", "\n".join([header, *rows]))
        archive.writestr("meta/time.csv", "event,experiment time\nSTART,0\nPAUSE,20\n")
    with pytest.warns(InputWarning) as warned:
        along, across, up = read_record("phone.zip").components()
    assert ["resampled" in str(warned[0].message), "gravity" in str(warned[1].message)] == [True, True]
    np.testing.assert_allclose(along.acceleration, np.sin(2 * np.pi * along.time), atol=3e-3)
    np.testing.assert_allclose(across.acceleration, along.acceleration / 2, atol=1e-6)
    assert np.abs(up.acceleration).max() < 1e-9
