"""Where a run has left what its model can be trusted with."""

from collections.abc import Iterator

import numpy as np

from physics.building.response import Response
from physics.scenario import Scenario

# Twice the drift ratio at which even a ductile frame is badly damaged.
BELIEVABLE_DRIFT = 0.1


def cautions_on(scenario: Scenario, response: Response) -> Iterator[str]:
    building, structure = scenario.building, response.structure
    if building.yields and building.p_delta:
        return
    ratios = np.array([*response.link_peaks.values()])[structure.floors] / structure.heights
    if ratios.max() > BELIEVABLE_DRIFT and not response.sway.collapsed:
        lacks = "building.p_delta" if building.yields else "building.strength and building.p_delta"
        yield (
            f"Storey {ratios.argmax() + 1} drifts by {ratios.max():.0%} of its height, which no real frame survives; "
            f"set {lacks} to let it {'fall' if building.yields else 'yield and fall'}."
        )
