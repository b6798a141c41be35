"""Checks of the flexible mast, against the Euler–Bernoulli beam."""

from functools import partial

import numpy as np

from physics.checks.check import Check, released, run_on
from physics.robots.rover import history as columns
from physics.robots.rover.mast import Mast
from physics.robots.rover.parameters import Rover
from physics.units import Floats

_BARE = {"length": 1.0, "payload": 0.0, "stiffness": 259.0, "density": 0.235}


def _eigenvalue(omega: float) -> float:
    """λ in ω = λ²√(EI/ρL⁴)."""
    return float(np.sqrt(omega / np.sqrt(_BARE["stiffness"] / _BARE["density"])))


def _mode(index: int, expected: float, payload: float = 0.0) -> tuple[float, float]:
    return expected, _eigenvalue(Mast(**_BARE | {"payload": payload}).modes().omegas[index])


def _steady_deflection() -> tuple[float, float]:
    path = run_on(0.01, np.full(200, 2.0), robot={"floor": 0, "mast": _BARE | {"damping": 0.3}}).robot
    return _BARE["density"] * 2.0 / (8 * _BARE["stiffness"]), -path.values("mast_x")[-1]


def _strongest_omega(values: Floats, dt: float) -> float:
    size = 256 * len(values)
    spectrum = np.abs(np.fft.rfft(values * np.hanning(len(values)), size))
    return 2 * np.pi * float(np.fft.rfftfreq(size, dt)[spectrum.argmax()])


def _free_cart() -> tuple[float, float]:
    """A cart as light as its mast recoils, and the mast rings faster."""
    rover = Rover(friction=0, mass=_BARE["density"], mast=Mast(**_BARE, damping=0), rocking=False)
    return 2.053951, _eigenvalue(_strongest_omega(released(rover, 1e-4, 1, bend=1e-5)[:, columns.MAST], 1e-4))


def _shaping() -> tuple[float, float]:
    """What is left of the swing after a drive, over that with no shaping."""

    def swing(shaping: bool) -> float:
        robot = {"mast": {"length": 1, "payload": 1.5, "stiffness": 80}, "floor": 0}
        drive = {"speed": 0.5, "acceleration": 2, "distance": 0.6, "start": 0, "shaping": shaping}
        return np.abs(run_on(0.002, np.zeros(1500), robot=robot | {"drive": drive}).robot.values("mast_x")[-500:]).max()

    return 0, swing(True) / swing(False)


CHECKS = (
    *(
        Check(f"Mast: root {index + 1} of 1 + cos λ cosh λ", "rover", "", partial(_mode, index, root), relative=1e-5)
        for index, root in enumerate((1.87510, 4.69409, 7.85476))
    ),
    Check("Mast: with a payload as heavy as itself", "rover", "", partial(_mode, 0, 1.247917, 0.235), relative=1e-6),
    Check("Mast: steady deflection ρaL⁴/8EI", "rover", "m", _steady_deflection, relative=5e-4),
    Check("Mast: on a free cart as heavy as itself", "rover", "", _free_cart, relative=2e-4),
    Check("Input shaping leaves the mast still", "rover", "", _shaping, absolute=0.01),
)
