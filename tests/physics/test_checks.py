import pytest

from physics.checks import CHECKS, Check


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_model_check_passes(check):
    result = check.run()
    assert result.passed, result


@pytest.mark.parametrize("got", [1.02, float("nan")])
def test_a_check_can_fail(got):
    assert not Check("wrong", "ground", "m", lambda: (1.0, got), relative=0.01).run().passed
