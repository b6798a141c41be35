"""The controls of a building that twists."""

import pytest
from support import differing


def test_an_eccentricity_makes_it_twist_and_brings_out_the_torsion_ratio_and_the_modes(user):
    assert not user.field("building.eccentricity_y").isVisible()
    user.press("More of Building frame")
    assert not user.field("building.torsion_ratio").isVisible()
    user.type(user.field("building.width").entry, "14")
    before = user.scene()
    user.type(user.field("building.eccentricity_y").entry, "0.25")
    user.until(lambda: user.session.run.summary.peak_twist_deg > 0)
    assert user.field("building.torsion_ratio").isVisible()
    assert differing(before, user.scene()) > 0.001
    user.press("Tune to the building")
    periods = user.session.run.summary.coupled_periods_s
    assert len(periods) == 3
    assert user.session.scenario.ground.frequency == pytest.approx(1 / periods[0], rel=1e-3)
