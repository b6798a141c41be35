"""Which channel shakes which axis: as the file says, as the user says, or with a warning."""

import re
from pathlib import Path

import agency_files as files
import numpy as np
import pytest
from agency_files import VALUES, columns, saved, shaken, zipped
from hypothesis import given
from hypothesis import strategies as st
from support import G, at2_text

import physics
from physics import InputError, InputWarning, read_record
from physics.ground.records.siblings import with_siblings
from physics.ground.shaking import shake

HORIZONTALS = ["x,y", "ax,ay", "AccX,AccY", "NS,EW", "N-S,E-W", "N,E", "BHN,BHE", "HN1,HN2", "H1,H2", "accL,accT"]
HORIZONTALS += ["N00E,N90E", "S28E,N62E", "0 deg,90 deg", "north,east", "南北,東西", "L,T"]
VERTICALS = ["z", "az", "AccZ", "acc_z", "BHZ", "HNZ", "V", "accV", "U", "UD", "U-D", "Up", "vertical", "上下"]


@given(
    st.sampled_from(HORIZONTALS), st.sampled_from(VERTICALS), st.integers(0, 2), st.sampled_from(["", " (g)", "[g]"])
)
def test_named_axes_need_no_warning_wherever_the_vertical_comes(horizontals, vertical, place, unit):
    names, scales = horizontals.split(","), [1, 2]
    names.insert(place, vertical)
    scales.insert(place, 3)
    name = saved(f"{horizontals}{vertical}{place}{unit}.csv", columns(f"time,{f'{unit},'.join(names)}{unit}", *scales))
    assert shaken(name, units="g") == ([1, 2, 3], "")


@pytest.mark.parametrize(
    "header",
    [
        "# Columns: time, UD, NS, EW",
        "# Order of the components: vertical, north and east",
        "# column 1: time\n# column 2: up\n# column 3: north\n# column 4: east",
        "# Channel order = Z N E\nt,a1,a2,a3",
        "t (s),UD (g),NS,EW",
    ],
)
def test_an_order_that_the_header_states_counts(header):
    assert shaken(saved("a.csv", columns(header, 3, 1, 2)), units="g") == ([1, 2, 3], "")


@pytest.mark.parametrize(
    ("header", "scales"),
    [
        ("t,a1,a2,a3", [1, 2, 0]),
        ("t,one,two,UD", [1, 2, 3]),
        ("t,x1 (g),x2 (g),y1 (g)", [1, 3, 0]),
        ("t,roof x (g),base y (g),base x (g)", [3, 2, 0]),
        ("t,3F (g),2F (g),roof (g)", [2, 0, 0]),
    ],
)
def test_a_guess_says_what_was_taken_and_its_cure_takes_the_same(header, scales):
    found, said = shaken(saved("a.csv", columns(header, 1, 2, 3)), units="g")
    assert (found, f'"{header.split(",")[scales[0]]}" shakes x' in said) == (scales, True)
    cured, said = shaken("a.csv", units="g", channels=re.search(r"ground.channels=(\S+),", said)[1])
    assert (cured, "ground.channels" in said) == (scales, False)


@pytest.mark.parametrize(
    ("channels", "scales"),
    [
        (3, [3, 0, 0]),
        ("3, 1", [3, 1, 0]),
        (["Two", "none", 1], [2, 0, 1]),
        (",,three (g)", [0, 0, 3]),
        ("1,1", [1, 1, 0]),
    ],
)
def test_channels_are_chosen_by_name_or_number_and_are_saved(channels, scales):
    saved("a.csv", columns("t,one (g),two (g),three (g)", 1, 2, 3))
    assert shaken("a.csv", channels=channels) == (scales, "")
    physics.save(scenario := physics.load("a.csv", {"ground.channels": channels}), "a.toml")
    assert physics.load("a.toml") == scenario
    assert physics.load(scenario, {"ground.file": "b.csv"}).ground.channels is None


@pytest.mark.parametrize(
    ("channels", "cause"),
    [(4, r'choose 1 \("a1"\), 2'), (0, "does not name"), ("1,2,3,1", "at most three"), ("none,none", "no channel")],
)
def test_a_wrong_choice_is_refused_with_the_right_ones(channels, cause):
    with pytest.raises(InputError, match=cause):
        shaken(saved("a.csv", columns("t,a1,a2,a3", 1, 2, 3)), units="g", channels=channels)


def test_columns_without_headings_are_used_only_when_chosen():
    with pytest.raises(InputError, match=r"could mean several things.*ground\.channels"):
        shaken(saved("a.csv", columns("", 1, 2, 3)), units="g")
    assert shaken("a.csv", units="g", channels=2) == ([2, 0, 0], "")


def test_a_column_that_is_left_out_is_named():
    empty = columns("t,x (g),y (g),z (g)", 1, 2).replace("\n", ",\n").replace("(g),\n", "(g)\n")
    assert shaken(saved("a.csv", empty)) == (
        [1, 2, 0],
        "a.csv has no numbers under 'z (g)', so that column is left out.",
    )
    scales, said = shaken(saved("b.csv", columns("t,ax (g),y", 1, 2)))
    assert (scales, 'does not call "y" acceleration' in said) == ([1, 0, 0], True)


def test_a_row_of_units_may_hold_unknown_ones():
    assert shaken(saved("a.csv", columns("time,load,acc y,acc x\nsec,lbf,g,g", 3, 2, 1))) == ([1, 2, 0], "")


def test_separate_sensors_are_not_read_row_by_row_in_silence():
    saved("a.txt", "\n".join(files.rows(VALUES, -VALUES, 2 * VALUES, 0 * VALUES)))
    assert "look like separate ones" in shaken("a.txt", units="g", dt=0.02)[1]


def test_a_lone_vertical_says_that_it_shakes_x_and_the_cures_work():
    for name in (saved("up.AT2", at2_text(VALUES, component="UP")), saved("up.csv", columns("t (s),UD (g)", 1))):
        scales, said = shaken(name)
        assert (scales, "ground.channels=none,none,1" in said) == ([1, 0, 0], True)
        assert shaken(name, channels="none,none,1") == shaken(name, file_z=name) == ([0, 0, 1], "")
    assert "is vertical, but as ground.file_y" in shaken(saved("h.AT2", at2_text(VALUES)), file_y="up.AT2")[1]


BUILDING = [(1, "360 Deg", "Roof: Center", 4), (2, "90 Deg", "Roof: Center", 5), (3, "Up", "Ground Floor", 3)]
BUILDING += [(7, "360 Deg", "3rd Floor", 6), (10, "360 Deg", "Ground Floor", 1), (11, "90 Deg", "Ground Floor", 2)]


def station_zip(channels):
    texts = zip(channels, files.station(channels), strict=True)
    return saved("station.zip", zipped({f"chan{channel[0]}.v2": text for channel, text in texts}))


def test_a_buildings_ground_floor_is_taken_and_its_channels_keep_their_numbers():
    scales, said = shaken(station_zip(BUILDING))
    assert (scales, "ground.channels=10,11,3" in said, "structure" in said) == ([1, 2, 3], True, False)
    floors = read_record("station.zip").chosen([10, 7, "360 Deg (Roof"])
    assert [channel.location for channel in floors] == ["Ground Floor", "3rd Floor", "Roof: Center"]
    scales, said = shaken("station.zip", channels="1,11")
    assert (scales, "on a structure" in said, "different sensors" in said) == ([4, 2, 0], True, True)


@given(st.lists(st.sampled_from(BUILDING), min_size=1, unique=True))
def test_locations_are_never_paired_and_a_structure_is_never_silent(channels):
    name = saved(str([channel[0] for channel in channels]), "\n".join(files.station(channels)))
    scales, said = shaken(name)
    (location,) = {location for _, _, location, scale in channels if scale in scales}
    assert ("on a structure" in said) == (location != "Ground Floor")


def test_the_floor_of_an_smc_file_warns_and_parts_it_from_its_neighbours():
    for name, floor, tilt in (("a1", 7, 90), ("a2", 0, 90), ("a3", 0, 0)):
        saved(f"{name}.smc", files.smc(at19=1, at25=floor).replace("        90        90", f"{tilt:10}        90"))
    with pytest.warns(InputWarning, match='"floor 7", on a structure'):
        read_record("a1.smc")
    assert (with_siblings(Path("a1.smc")), shaken("a2.smc")) == ({}, ([1, 0, 0], ""))
    assert with_siblings(Path("a3.smc")) == {"ground.file": Path("a2.smc"), "ground.file_z": Path("a3.smc")}
    assert "on a structure" in shaken(saved("roof.v2c", files.cosmos(location="Roof, north wall")))[1]


def traces(name, kind, *stats):
    import obspy

    common = {"delta": 0.02, "station": "TH"}
    series = (obspy.Trace((scale * VALUES).astype("f4"), common | own) for scale, own in enumerate(stats, start=1))
    obspy.Stream(list(series)).write(name, kind)
    return name


@pytest.mark.parametrize(("angle", "scales"), [(0, [1, 0, 1]), (180, [1, 0, -1]), (90, [1, 1, 0])])
def test_sacs_dip_overrules_the_channels_code(angle, scales):
    traces("1.sac", "SAC", {"channel": "HN1", "sac": {"cmpinc": 90, "cmpaz": 10}})
    traces("2.sac", "SAC", {"channel": "HN2", "sac": {"cmpinc": angle, "cmpaz": 100}})
    saved("both.zip", zipped({name: Path(name).read_bytes() for name in ("1.sac", "2.sac")}))
    assert shaken("both.zip", units="g") == (scales, "")


def test_components_that_start_apart_keep_their_delay():
    traces("one.mseed", "MSEED", {"channel": "HNE", "starttime": 100}, {"channel": "HNN", "starttime": 101})
    traces("e.sac", "SAC", {"channel": "HNE", "starttime": 100})
    traces("n.sac", "SAC", {"channel": "HNN", "starttime": 101})
    for file, others, scale in (("one.mseed", {}, 2), ("e.sac", {"file_y": "n.sac"}, 1)):
        rock = shake(physics.load(file, {"ground": {"units": "g"} | others}).ground, None)
        np.testing.assert_allclose(rock.acceleration[:, 1] / G, np.pad(scale * VALUES, (50, 0)), atol=1e-6)
        assert "1 s apart" in rock.cautions[0]
    scales, said = shaken("e.sac", units="g", file_y=traces("late.sac", "SAC", {"channel": "HNN", "starttime": 900}))
    assert (scales, "different times" in said) == ([1, 1, 0], True)


def test_the_instruments_code_counts():
    scales, said = shaken(
        traces("mixed", "MSEED", {"channel": "HHE"}, {"channel": "HNE"}, {"channel": "HNZ"}), units="g"
    )
    assert (scales, "HHE, not from an accelerometer" in said) == ([2, 0, 3], True)
    assert "seismometer" in shaken(traces("broad", "MSEED", {"channel": "BHE"}), units="g")[1]
    two = [{"channel": "HNE", "location": "00"}, {"channel": "HNN", "location": "10"}]
    assert shaken(traces("two", "MSEED", *two), units="g")[0] == [1, 0, 0]
    with pytest.raises(InputError, match="rate of turn"):
        shaken(traces("ring", "MSEED", {"channel": "HJZ"}), units="g")
