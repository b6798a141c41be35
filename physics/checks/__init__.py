"""Model checks. Each runs the real solver and compares it with a closed form or a conserved quantity."""

from physics.checks import building, ground, mast, rocking, rover, rubble, slope
from physics.checks.check import Check, Result

CHECKS: tuple[Check, ...] = (
    *ground.CHECKS,
    *building.CHECKS,
    *rover.CHECKS,
    *rocking.CHECKS,
    *mast.CHECKS,
    *slope.CHECKS,
    *rubble.CHECKS,
)

__all__ = ["CHECKS", "Check", "Result"]
