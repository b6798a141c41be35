"""The agencies' formats, archives, and damage of every kind."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from agency_files import FILES, PAIRED, VALUES, cosmos, esm, zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from support import G, at2_text

from physics import InputError, read_record
from physics.ground.records.source import MAX_SAMPLES

_names = itertools.count()


def read(content, **options):
    path = Path(f"record{next(_names)}.dat")
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_record(path, **options)


@pytest.mark.parametrize("saved", [str, str.upper, lambda text: text.replace("\n", "\r\n") + "\r\n\r\n"])
@pytest.mark.parametrize("name", FILES)
def test_the_content_decides_the_format(name, saved):
    record = read(saved(FILES[name]))
    assert record.format in name
    assert record.channel().dt == pytest.approx(0.02)
    expected = VALUES - VALUES.mean() * ("K-NET" in name)
    np.testing.assert_allclose(record.channel().acceleration / G, expected, atol=1e-5)


def test_a_vertical_channel_goes_to_z_wherever_it_comes():
    assert [channel.name for channel in read(FILES["CSMIP V2"]).components()] == ["90 Deg", "360 Deg", "Up"]


def test_an_agencys_zip_gives_the_components_and_passes_over_the_rest():
    members = {f"{name}.AT2": at2_text(VALUES, component=name) for name in ("-UP", "090", "360")}
    members |= {"090.VT2": at2_text(VALUES, quantity="VELOCITY TIME SERIES IN UNITS OF CM/S"), "README": "Hello"}
    record = read(zipped({"download/record.zip": zipped(members)}))
    assert [channel.name[-3:] for channel in record.components()] == ["090", "360", "-UP"]


@pytest.mark.parametrize("kind", ["MSEED", "SAC"])
def test_seismologists_formats_come_through_obspy(kind):
    import obspy

    def written(values):
        obspy.Trace(values, {"delta": 0.02, "station": "TH", "channel": "HNE"}).write("trace", kind)
        return Path("trace").read_bytes()

    channel = read(written((VALUES * G).astype("f4")), units="m/s^2").channel()
    np.testing.assert_allclose(channel.acceleration / G, VALUES, atol=1e-6)
    with pytest.raises(InputError, match="raw counts"):
        read(written((VALUES * 1e5).astype("i4")), units="g")


REFUSED = {
    "declares 1000 values but holds 240": at2_text(VALUES, declared=1000),
    "declares 100 values but holds 240": at2_text(VALUES, declared=100),
    "past the limit of 12,000,000": at2_text(VALUES, declared=MAX_SAMPLES + 1),
    "cut short inside its last value": at2_text(VALUES)[:-5],
    "holds velocity": at2_text(VALUES, quantity="VELOCITY TIME SERIES IN UNITS OF CM/S"),
    "holds displacement": esm("DISPLACEMENT"),
    "holds raw counts": cosmos("Raw acceleration counts", "counts (50)"),
    "damaged or locked archive": zipped({"a.AT2": at2_text(VALUES)})[:-40],
    "holds 2 records": zipped({"a": at2_text(VALUES), "b": at2_text(VALUES).replace("Testville", "Elsewhere")}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refused_with_the_cause(cause):
    with pytest.raises(InputError, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize("name", [name for name in FILES if name not in ("CWA", "JMA")])
def test_a_lost_line_of_values_never_passes(name):
    lines = FILES[name].splitlines()
    del lines[{"CSMIP V2": 12, "USC V2": 20}.get(name, -4)]
    with pytest.raises(InputError, match=r"declares \d+ values but holds"):
        read("\n".join(lines))


SOUND = [
    *(text.encode() for text in (*FILES.values(), *PAIRED.values())),
    zipped({"a.AT2": FILES["PEER AT2"]}),
    "\n".join(["t (s);a (g)", *(f"{i / 50};{a}" for i, a in enumerate(VALUES))]).encode(),
]
DAMAGE = st.one_of(st.binary(max_size=6), st.sampled_from([b"\n", b"-", b"nan", b"1e999", b"0", b'"', b"9" * 30, b","]))


@settings(max_examples=500)
@given(
    st.sampled_from(SOUND), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 400), DAMAGE), min_size=1, max_size=3)
)
@pytest.mark.filterwarnings("ignore::physics.InputWarning")
def test_a_damaged_file_gives_a_message_or_finite_values(data, injuries):
    for share, lost, inserted in injuries:
        place = int(share**2 * len(data))  # mostly in the header
        data = data[:place] + inserted + data[place + lost**2 // 400 :]
    try:
        record = read(data)
    except InputError as error:
        assert "; " in str(error)
    else:
        assert all(channel.dt > 0 and np.isfinite(channel.acceleration).all() for channel in record.channels)
