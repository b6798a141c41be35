"""Fragility: the probability of an event against the intensity of the shaking, fitted as a lognormal.

    P(x) = Φ(ln(x / median) / dispersion)

The fit is by maximum likelihood on each run's yes or no. Its band comes from fitting again to sets of earthquakes drawn
with replacement: one earthquake serves at every intensity, so its runs are not independent.
"""

from dataclasses import dataclass

import numpy as np
import scipy  # its parts load on first use

from physics.units import Floats

CONFIDENCE = 0.95
_RESAMPLES = 1000
_NEWTON_STEPS = 40
_PRIOR = 1e-6  # keeps the slope finite where one intensity divides all the yeses from all the noes


@dataclass(frozen=True)
class Fit:
    median: float
    dispersion: float
    lines: Floats  # (resamples, 2): the intercept and slope of each one's probit against ln x

    def probability(self, intensities: Floats) -> Floats:
        return scipy.special.ndtr(np.log(intensities / self.median) / self.dispersion)

    def band(self, intensities: Floats) -> Floats:
        """(2, intensities): the lower and upper edge."""
        curves = scipy.special.ndtr(self.lines[:, :1] + self.lines[:, 1:] * np.log(intensities))
        return np.quantile(curves, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=0)


def fit_lognormal(intensities: Floats, happened: Floats) -> Fit | None:
    """`happened` (earthquakes, intensities) is 1, 0, or NaN for a failed run.

    None where the runs cannot fix a curve: no yes lies below a no, or the event does not grow likelier with intensity.
    """
    logs, happened = np.log(intensities[intensities > 0]), happened[:, intensities > 0]
    yes, no = (happened == 1).astype(float), (happened == 0).astype(float)
    if not (yes.any() and no.any() and logs[yes.any(axis=0)].min() < logs[no.any(axis=0)].max()):
        return None
    count = len(happened)
    draws = np.random.RandomState(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    weights = np.vstack([np.ones(count), draws])
    lines = _probit(logs, weights @ yes, weights @ no)
    intercept, slope = lines[0]
    return Fit(float(np.exp(-intercept / slope)), float(1 / slope), lines[1:]) if slope > 0.05 else None


def _probit(logs: Floats, yes: Floats, no: Floats) -> Floats:
    """Newton's method on a concave likelihood, for each row of the counts."""
    design = np.column_stack([np.ones(len(logs)), logs - logs.mean()])
    lines = np.zeros((len(yes), 2))
    for _ in range(_NEWTON_STEPS):
        z = lines @ design.T
        up, down = (np.exp(-z * z / 2 - scipy.special.log_ndtr(side)) / np.sqrt(2 * np.pi) for side in (z, -z))
        gradient = (yes * up - no * down) @ design - _PRIOR * lines
        curvature = np.einsum("rk,ki,kj->rij", yes * up * (up + z) + no * down * (down - z), design, design)
        lines += np.linalg.solve(curvature + _PRIOR * np.eye(2), gradient[..., None])[..., 0]
    return lines - np.outer(lines[:, 1] * logs.mean(), [1, 0])
