"""A mass on the roof that is tuned to swing against the building, and the `[tuned_mass]` table."""

from typing import Annotated

import numpy as np

from physics.building.structure import Attachment, Structure
from physics.parameters import Parameter, Table

TUNED_MASS = "tuned mass"
_SMALLEST = 1e-9


def _fitted(tuned_mass: "TunedMass") -> bool:
    return tuned_mass.mass > 0


class TunedMass(Table):
    mass: Annotated[
        float,
        Parameter(
            "Mass ratio",
            "A mass that swings on the roof, over the building's mass; 0 is none.",
            valid=(0, 0.5),
            slider=(0, 0.1),
            step=0.002,
        ),
    ] = 0.0
    tuning: Annotated[
        float | None,
        Parameter(
            "Tuning",
            "Its own frequency, over the building's first.",
            valid=(0.1, 5),
            slider=(0.5, 1.5),
            step=0.002,
            unset="Den Hartog's",
            when=_fitted,
        ),
    ] = None
    damping: Annotated[
        float | None,
        Parameter(
            "Its damping ratio",
            "Its own damping, as a fraction of critical.",
            valid=(0, 2),
            slider=(0, 0.5),
            step=0.002,
            unset="Den Hartog's",
            when=_fitted,
        ),
    ] = None

    def attachments(self, bare: Structure) -> tuple[Attachment, ...]:
        if self.mass <= _SMALLEST:
            return ()
        best_tuning, best_damping = den_hartog(bare, self.mass)
        mass = self.mass * bare.masses.sum()
        omega = (self.tuning or best_tuning) * bare.modes.omegas[0]
        ratio = best_damping if self.damping is None else self.damping
        return (Attachment(TUNED_MASS, len(bare.heights), mass, mass * omega**2, 2 * ratio * mass * omega),)


def den_hartog(bare: Structure, mass_ratio: float) -> tuple[float, float]:
    """The tuning and damping ratio that level the two peaks into which a mass on the roof splits the first mode."""
    modal_ratio = mass_ratio * float(bare.masses.sum() * bare.modes.shapes[bare.roof, 0] ** 2)
    return 1 / (1 + modal_ratio), float(np.sqrt(3 * modal_ratio / (8 * (1 + modal_ratio) ** 3)))
