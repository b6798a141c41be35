"""Agencies' and apps' layouts, and the containers that they come in."""

import gzip
import tracemalloc
from pathlib import Path

import agency_files as files
import numpy as np
import openpyxl
import pytest
from agency_files import FILES, GALS, PAIRED, VALUES, columns, rows, saved, shaken, zipped
from scipy.io import savemat
from support import G, at2_text, wave

import physics
from physics import InputError, read_record
from viz.cli import run as quakerescue

pytestmark = pytest.mark.filterwarnings("ignore::physics.InputWarning")
TIME = wave()[0]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("name", ["CSMIP V1", "BHRC V1", "CWA", "JMA", "AFAD", "UNAM ASA"])
def test_each_component_reaches_its_axis_without_a_warning(name, packed):
    content = FILES[name].encode("cp932" if name == "JMA" else "cp1252")
    assert shaken(saved("record", zipped({"a": content}) if packed else content)) == ([1, -1, 0.5], "")


@pytest.mark.parametrize("name", PAIRED)
def test_times_and_values_in_pairs_are_read_where_they_run_together(name):
    record = read_record(saved("record", PAIRED[name].encode("cp1252")))
    assert (record.format, record.channel().dt, record.cautions) == (name, pytest.approx(0.02), ())
    np.testing.assert_allclose(record.channel().acceleration / G, VALUES, atol=5.1e-5)


def test_times_digitised_from_film_may_skip_and_repeat():
    times = np.round(TIME + 0.04 * (TIME > 2), 3)
    times[50] = times[49]
    record = read_record(saved("film", files.usc(times=times)))
    channel, kept = record.channel(), np.arange(240) != 50
    assert "resampled at 0.02 s" in record.cautions[0]
    np.testing.assert_allclose(
        np.interp(times, channel.time, channel.acceleration)[kept] / G, VALUES[kept], atol=5.1e-5
    )


@pytest.mark.parametrize("padded", [slice(1, 6), slice(1, 7), slice(None)])
def test_jmas_lines_may_end_in_commas(padded):
    lines = FILES["JMA"].splitlines()
    lines[padded] = [f"{line},,,,," for line in lines[padded]]
    assert shaken(saved("a.csv", "\r\n".join(lines).encode("cp932"))) == ([1, -1, 0.5], "")


def test_an_agency_may_write_a_few_rows_more_than_it_declares():
    assert shaken(saved("a", files.unam() + "\n    0.0100    0.0100    0.0100" * 2)) == ([1, -1, 0.5], "")


def test_titles_name_the_event_and_the_station():
    titles = {
        name: read_record(saved("a", (FILES | PAIRED)[name])).title for name in ("BHRC V1", "RENADIC V1", "USC V1")
    }
    assert titles == {
        "BHRC V1": "2003/01/02 03:04:05, Town Hall",
        "RENADIC V1": "01/02/2003 03:04:05 (GMT), Viña Town Hall",
        "USC V1": "TESTVILLE, 1 HALL RD.",
    }


def test_a_unit_may_end_in_a_full_stop_and_a_vertical_may_be_signed():
    assert shaken(saved("a", files.cosmos(unit="g.", values=VALUES))) == ([1, 0, 0], "")
    assert shaken(saved("b", files.unam("       V;-     N90E;     N00E;")))[0] == [1, -1, -0.5]


def test_an_archive_prefers_the_corrected_record_and_tells_its_file():
    members = {"a.V1": files.volume_1(), "a.V2": FILES["CSMIP V2"], "a.V3": "Response and Fourier amplitude spectra"}
    record = read_record(saved("station.zip", zipped(members)))
    assert (record.format, record.files) == ("CSMIP V2", (str(Path("station.zip").absolute()),))
    assert shaken(saved("a.AT2.gz", gzip.compress(FILES["PEER AT2"].encode()))) == ([1, 0, 0], "")
    parts = {name: files.old_itaca(name) for name in ("NS", "UP", "WE")}
    assert shaken(saved("itaca.zip", zipped(parts))) == ([1, 1, 1], "")


def logged(*series):
    stamps = (f"{1_700_000_000_000_000_000 + 20_000_000 * index}" for index in range(240))
    lines = (f"{stamp},{row}" for stamp, row in zip(stamps, rows(TIME, *series, joint=",", form="{:.6f}"), strict=True))
    return "\n".join(["time,seconds_elapsed,z,y,x", *lines])


def test_sensor_loggers_zip_gives_its_accelerometer():
    motion = logged(G * VALUES / 2, -G * VALUES, G * VALUES)
    members = dict.fromkeys(
        ("Gyroscope", "Magnetometer", "Gravity", "AccelerometerUncalibrated"), logged(*[VALUES] * 3)
    )
    members |= {"Accelerometer": motion, "TotalAcceleration": logged(G + VALUES, VALUES, VALUES), "Annotation": ""}
    members["Metadata"] = "version,device name,platform,sensors,sampleRateMs\n3,Phone 7,ios,Accelerometer|Gravity,10|10"
    members["Location"] = (
        "time,seconds_elapsed,speedAccuracy,latitude\n1700000000000000000,0,1,2\n1700000001000000000,1,1,2"
    )
    saved("log.zip", zipped({f"{name}.csv": text for name, text in members.items()}))
    assert shaken("log.zip") == ([1, -1, 0.5], "")
    assert shaken("log.zip", units="m/s2") == ([1, -1, 0.5], "")
    with pytest.raises(InputError, match="rate of turn"):
        read_record(saved("Gyroscope.csv", motion), units="g")
    with pytest.raises(InputError, match="does not state its unit"):
        read_record(saved("renamed.csv", motion))


@pytest.mark.parametrize(
    "stamp", ["{s:.4f}", "23:59:{s:06.3f}", "2003-01-02T10:00:{s:06.3f}Z", "9:00:{whole:02}:{ms:03}"]
)
def test_physics_toolbox_logs_with_any_clock(stamp):
    stamps = [stamp.format(s=time, whole=round(1000 * time) // 1000, ms=round(1000 * time) % 1000) for time in TIME]
    lines = [
        f"{at},{row},"
        for at, row in zip(stamps, rows(VALUES, -VALUES, 1 + VALUES / 2, 1 + 0 * TIME, joint=","), strict=True)
    ]
    scales, said = shaken(saved("log.csv", "\n".join(["time,gFx,gFy,gFz,TgF", *lines])))
    assert (scales, "includes gravity" in said, "ground.channels" in said) == ([1, -1, 0.5], True, False)


def test_physics_toolboxs_many_sensors_repeat_their_times_and_start_at_zero():
    lines = rows(TIME, VALUES, -VALUES, 1 + VALUES / 2, *[G * VALUES] * 6, joint=",")
    lines[0] = ",".join(["0.0"] * 10)
    lines[100:100] = [lines[100]] * 3
    saved("log.csv", "\n".join(["time,gFx,gFy,gFz,ax,ay,az,wx,wy,wz", *lines]))
    record = read_record("log.csv")
    assert [round(channel.pga_g, 1) for channel in record.channels] == [0.3, 0.3, 0.2, 0.3, 0.3, 0.3]
    assert shaken("log.csv")[0] == [1, -1, 0.5]
    assert shaken("log.csv", channels="ax,ay,az")[0] == [1, 1, 1]


MATLAB = {
    "rows": {"e": np.array([TIME, VALUES])},
    "columns called acceleration": {"acc": np.column_stack([TIME, VALUES])},
    "vectors": {"ag": VALUES, "t": TIME},
    "a step": {"ug": VALUES, "dt": 0.02},
    "a rate in a struct": {"quake": {"acc": VALUES, "vel": np.cumsum(VALUES), "Fs": 50, "units": "g"}},
}


@pytest.mark.parametrize("name", MATLAB)
def test_matlab_arrays_however_they_are_arranged(name):
    savemat("a.mat", MATLAB[name], do_compression=True)
    assert shaken("a.mat", units="g") == ([1, 0, 0], "")
    assert read_record("a.mat", units="g").channel().dt == pytest.approx(0.02)


def test_matlab_files_of_other_kinds():
    savemat("old.mat", MATLAB["rows"], format="4")
    assert shaken("old.mat", units="g") == ([1, 0, 0], "")
    savemat("two.mat", {"weak": np.array([TIME, VALUES]), "strong": np.array([TIME, 2 * VALUES])})
    assert 'ground.sheet (or --sheet) chooses "strong"' in shaken("two.mat", units="g")[1]
    assert shaken("two.mat", units="g", sheet="strong") == ([2, 0, 0], "")
    for cause, content in {
        "-v7": b"MATLAB 7.3".ljust(126) + b"IM",
        "damaged": Path("two.mat").read_bytes()[:300],
    }.items():
        with pytest.raises(InputError, match=cause):
            read_record(saved("bad.mat", content))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.active.append(["Notes, in words"])
    for name, values in sheets.items():
        sheet = book.create_sheet(name)
        for row in [("time (s)", "acc (g)"), *zip(TIME, values, strict=True)]:
            sheet.append(row)
    book.save("book.xlsx")
    return "book.xlsx"


def test_a_workbooks_sheets_are_named_and_chosen(capsys):
    scales, said = shaken(workbook(Weak=VALUES, Strong=2 * VALUES))
    assert (scales, '"Weak"' in said, '"Strong"' in said, "ground.sheet" in said) == ([1, 0, 0], True, True, True)
    assert shaken("book.xlsx", sheet="strong") == shaken("book.xlsx", sheet=3) == ([2, 0, 0], "")
    assert quakerescue(["record", "book.xlsx", "--sheet", "Strong"]) == 0
    assert "book: Strong" in capsys.readouterr().out
    with pytest.raises(InputError, match=r'no sheet "Mild".*choose "Weak" or "Strong"'):
        shaken("book.xlsx", sheet="Mild")
    assert "has no sheets" in shaken(saved("a.csv", columns("t (s),a (g)", 1)), sheet="Weak")[1]
    with pytest.raises(InputError, match=r'sheet "Spoilt" of book.xlsx has .oops.*choose "Sound" with ground.sheet'):
        shaken(workbook(Spoilt=[*VALUES[:9], "oops", *VALUES[10:]], Sound=VALUES))


def test_the_users_unit_wins_only_over_an_impossible_peak():
    scales, said = shaken(saved("gals.AT2", at2_text(GALS)), units="gal")
    assert (scales, "impossible peak" in said, "no earthquake" in said) == ([1, 0, 0], True, False)
    assert "ground.units" in shaken("gals.AT2")[1]
    scales, said = shaken(saved("g.AT2", at2_text(VALUES)), units="gal")
    assert (scales, "cm/s^2 is not used" in said) == ([1, 0, 0], True)


@pytest.mark.parametrize(("size", "unit"), [(1e3, "ms"), (1e6, "us"), (1e9, "ns")])
def test_the_cure_for_a_clock_in_another_unit_works(size, unit):
    with pytest.raises(InputError, match=rf"head their column 'time \({unit}\)'"):
        read_record(saved("a.csv", columns("time,a (g)", 1, dt=0.02 * size)))
    cured = read_record(saved("b.csv", columns(f"time ({unit}),a (g)", 1, dt=0.02 * size)))
    assert cured.channel().dt == pytest.approx(0.02)


def test_a_runs_own_table_shakes_as_the_run_did_without_a_warning():
    changes = ["--set", "ground.pga=5", "--set", "ground.direction=30", "--set", "duration=2"]
    assert quakerescue(["simulate", "resonant", *changes, "-o", "own.csv"]) == 0
    again = physics.simulate(
        physics.load("own.csv", {"building.period": 0.1})
    )  # stiff, or its drift would be warned of
    assert (again.cautions, again.summary.peak_ground_acceleration_g) == ((), pytest.approx(5, rel=1e-3))


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_too_long_a_column_is_refused_before_it_is_split(ending):
    size = Path("long.txt").write_bytes((b"0.1" + ending) * 12_200_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="12,200,000 rows, past the limit of 12,000,000"):
        read_record("long.txt", units="g", dt=0.001)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * size
