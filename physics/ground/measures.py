"""How strong and how long a channel's shaking is."""

from dataclasses import dataclass

import numpy as np

from physics.ground.records.channel import Channel
from physics.motion import integrate
from physics.units import GRAVITY


@dataclass(frozen=True)
class Measures:
    name: str
    samples: int
    dt_s: float
    duration_s: float
    vertical: bool
    pga_g: float
    pgv_m_s: float
    pgd_m: float
    arias_m_s: float
    significant_duration_s: float


def measure(channel: Channel) -> Measures:
    """Velocity and displacement are the plain integrals from rest, with no correction.

    Arias intensity is π/2g · ∫a² dt, by the trapezoid rule as is customary. The significant duration is the time
    in which it grows from 5% to 95%.
    """
    velocity, displacement = integrate(channel.acceleration, channel.dt)
    arias = np.pi / (2 * GRAVITY) * integrate(channel.acceleration**2, channel.dt)[0]
    start, end = np.interp([0.05 * arias[-1], 0.95 * arias[-1]], arias, channel.time)
    return Measures(
        name=channel.name,
        samples=len(channel.acceleration),
        dt_s=channel.dt,
        duration_s=channel.duration,
        vertical=channel.vertical,
        pga_g=channel.pga_g,
        pgv_m_s=float(np.abs(velocity).max()),
        pgd_m=float(np.abs(displacement).max()),
        arias_m_s=float(arias[-1]),
        significant_duration_s=float(end - start),
    )
