"""Small files in layouts that people use, against the values that come with them."""

import re

import numpy as np
import pytest
from support import DATA, G, outside_json

import physics
from physics.ground.shaking import shake

SAMPLES = outside_json("samples/expected.json", [])


@pytest.mark.skipif(not SAMPLES, reason="no samples: QUAKERESCUE_DATA names no folder")
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["file"])
def test_a_sample_gives_its_peaks_or_says_why_not(sample):
    ground = physics.load(DATA / "samples" / sample["file"], sample.get("set")).ground
    if sample.get("refused") or sample["file"] == "unit_in_cells.csv":
        with pytest.raises(physics.InputError, match=sample["says"]):
            shake(ground, None)
        return
    rock = shake(ground, None)
    if "peaks_g" in sample:
        assert np.abs(rock.acceleration).max(axis=0) / G == pytest.approx(sample["peaks_g"], abs=0.001)
        assert rock.duration == pytest.approx(sample.get("duration_s", rock.duration))
    else:
        assert re.search(sample["says"], " ".join(rock.cautions))
