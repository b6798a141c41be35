"""Checks of the collapsing column, against the laws that experiments on dry grains have given."""

from functools import cache
from statistics import fmean

from physics.checks.check import Check
from physics.progress import unwatched
from physics.rubble.collapse import LAWS, collapse, published_runout
from physics.rubble.parameters import Column, Rubble


@cache
def runout_ratio(setting: str, aspect: float, grains: int, bond: float = 0.0, seed: int = 1) -> float:
    column = Column.model_validate({"setting": setting, "aspect": aspect, "grains": grains, "bond": bond})
    rubble = Rubble(kind="column", friction=0.5, seed=seed, column=column)
    return collapse(rubble, None, unwatched).runout / column.half_width


def _laws(setting: str, aspect: float) -> list[float]:
    return sorted(float(published_runout(law, aspect)) for law in LAWS[setting].values())


def _within_the_laws(aspect: float, grains: int) -> Check:
    low, high = _laws("channel", aspect)

    def measure() -> tuple[float, float]:
        return (low + high) / 2, runout_ratio("channel", aspect, grains)

    name = f"Runout in a channel at aspect {aspect:g}, between the published laws"
    return Check(name, "rubble", "", measure, absolute=(high - low) / 2, slow=aspect != 2)


def _known_miss(setting: str, aspect: float, grains: int, miss: float, packings: int) -> Check:
    """The model is outside the laws here. This holds it to that miss, as a share of the nearest law.

    With few grains, the packing or another machine's rounding moves one run by ten points, so several are averaged.
    """

    def measure() -> tuple[float, float]:
        mean = fmean(runout_ratio(setting, aspect, grains, seed=seed) for seed in range(1, packings + 1))
        return miss, 100 * (mean / _laws(setting, aspect)[0] - 1)

    where, way = "a channel" if setting == "channel" else "the open", "long" if miss > 0 else "short"
    name = f"Known miss: runout in {where} at aspect {aspect:g}, {grains} grains across, is {abs(miss):g}% too {way}"
    return Check(name, "rubble", "%", measure, absolute=8, slow=True)


def _cohesion() -> tuple[float, float]:
    """Anything from none to nine tenths of the dry runout passes."""
    return 0.45, runout_ratio("channel", 2, 5, bond=3) / runout_ratio("channel", 2, 5)


CHECKS = (
    *(_within_the_laws(aspect, grains) for aspect, grains in ((1, 8), (2, 5), (4, 5), (7, 4))),
    _known_miss("channel", 0.5, 14, -4, packings=12),
    _known_miss("open", 2, 6, 34, packings=6),
    _known_miss("open", 2, 8, 25, packings=1),
    Check("Cohesion shortens the runout, as a share of the dry one", "rubble", "", _cohesion, absolute=0.45),
)
