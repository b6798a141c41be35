"""Real records against values from other programs."""

import numpy as np
import pytest
from support import RECORDS, needs_records, outside_json

import physics
from physics.ground.records.siblings import with_siblings

pytestmark = [needs_records, pytest.mark.filterwarnings("ignore::physics.InputWarning")]
REFERENCE = outside_json("reference.json", {"runs": {}})
MANIFEST = outside_json("records/manifest.json", [])
UNSTATED = {"ChiChi.txt": {"units": "g"}, "tabasFN.txt": {"units": "g", "dt": 0.02}}


@pytest.mark.parametrize(
    "case", [case for group in REFERENCE["runs"].values() for case in group], ids=lambda c: c["name"]
)
def test_reference_run_agrees_within_one_percent(case):
    changes = {key: str(RECORDS / value) if "file" in key else value for key, value in case["set"].items()}
    summary = physics.simulate(physics.load(RECORDS / case["record"], changes)).summary
    for key, expected in case["expect"].items():
        got = getattr(summary, key)
        assert (got[: len(expected)] if isinstance(expected, list) else got) == pytest.approx(expected, rel=0.01), key


@pytest.mark.parametrize(
    "row",
    REFERENCE.get("newmark_one_way", {}).get("rows", []),
    ids=lambda r: f"{r['record'][11:]} {r['pga_g']} {r['yield_g']}",
)
def test_a_parked_block_slips_as_newmarks_does(row):
    friction_angle, to_yield = np.radians(50), np.arctan(row["yield_g"])
    robot = {"place": "slope", "friction": np.tan(friction_angle), "rocking": False}
    for direction, expected in zip((0, 180), row["exact_cm"], strict=True):
        ground = {"pga": row["pga_g"], "direction": direction}
        rubble = {"slope": np.degrees(friction_angle - to_yield), "length": 10}
        summary = physics.simulate(
            physics.load(RECORDS / row["record"], {"ground": ground, "robot": robot, "rubble": rubble})
        ).summary
        slip = -100 * summary.climbed_m / (np.cos(to_yield) / np.cos(friction_angle))
        assert slip == pytest.approx(expected, rel=0.01, abs=0.001)


def test_spectrum_is_within_two_percent_of_the_published_one():
    published = REFERENCE["spectrum"]
    spectrum = physics.response_spectrum(physics.read_record(RECORDS / published["record"]), published["period_s"])
    np.testing.assert_allclose(spectrum.psa_g, published["psa_g"], rtol=0.02)


@pytest.mark.parametrize("entry", [e for e in MANIFEST if "phyphox" not in e["file"]], ids=lambda e: e["file"])
def test_real_record_gives_its_known_values_under_any_name(entry, tmp_path):
    renamed = tmp_path / "renamed.bin"
    renamed.write_bytes((RECORDS / entry["file"]).read_bytes())
    record = physics.read_record(renamed, **UNSTATED.get(entry["file"].split("/")[-1], {}))
    assert [len(channel.acceleration) for channel in record.channels] == [c["samples"] for c in entry["channels"]]
    for channel, known in zip(record.channels, entry["channels"], strict=True):
        assert (channel.dt, channel.pga_g) == pytest.approx((known["dt_s"], known["pga_g"]), rel=0.002)


@pytest.mark.parametrize("entry", [e for e in MANIFEST if "phyphox" in e["file"]], ids=lambda e: e["file"])
def test_phone_record_has_three_even_channels_without_gravity(entry):
    record = physics.read_record(RECORDS / entry["file"])
    assert sorted(channel.vertical for channel in record.channels) == [False, False, True]
    for channel, raw in zip(record.channels, entry["channels"], strict=False):
        assert len(channel.acceleration) == pytest.approx(raw["samples"], rel=0.02)
        assert abs(channel.acceleration.mean()) < 0.2


@pytest.mark.parametrize("name", ["knet/AOM0081801241951.UD", "usgs_smc/0111b.smc", "peer_at2/RSN753_LOMAP_CLS-UP.AT2"])
def test_siblings_are_found_from_any_component(name):
    files = with_siblings(RECORDS / name)
    verticals = {key: physics.read_record(file).channels[0].vertical for key, file in files.items()}
    assert verticals == {"ground.file": False, "ground.file_y": False, "ground.file_z": True}
