"""Graphs of a record by itself."""

import numpy as np

from physics.ground.records.record import Record
from physics.ground.spectrum import Spectrum
from physics.motion import integrate
from physics.units import GRAVITY, Floats
from scenes.charts.chart import TIME, Chart, Curve, Dot, Plot, Scale, reach

MOST_CHANNELS = 6


def _history(name: str, unit: str, time: Floats, values: Floats) -> Plot:
    top = reach(values, least=1e-9)
    return Plot(Scale(name, unit, -top, top), (Curve("ground", time, values, weight=0.6),))


def record_charts(record: Record, *, integrals: bool = True) -> list[Chart]:
    charts = []
    for channel in record.channels[:MOST_CHANNELS]:
        plots = [_history("Acceleration", "g", channel.time, channel.acceleration / GRAVITY)]
        if integrals:
            velocity, displacement = integrate(channel.acceleration, channel.dt)
            plots.append(_history("Velocity", "m/s", channel.time, velocity))
            plots.append(_history("Displacement", "m", channel.time, displacement))
        title = f"Peak {channel.pga_g:.3g} g: {channel.name}"
        charts.append(Chart(title, Scale("Time", "s", 0, channel.duration, sets=TIME), tuple(plots)))
    return charts


def spectrum_charts(spectrum: Spectrum) -> list[Chart]:
    order = np.argsort(spectrum.period_s)
    periods = spectrum.period_s[order]
    log = periods[0] > 0 and periods[-1] >= 10 * periods[0]
    x = Scale("Period", "s", periods[0] * log, periods[-1] if log else reach(periods, least=0.01), log=log)
    charts = []
    for name, unit, values in (
        ("Pseudo-acceleration", "g", spectrum.psa_g[order]),
        ("Pseudo-velocity", "m/s", spectrum.psv_m_s[order]),
        ("Displacement", "m", spectrum.sd_m[order]),
    ):
        dots = [Dot("roof", *point) for point in zip(periods, values, strict=True)] if len(periods) < 30 else []
        plot = Plot(Scale(name, unit, 0, reach(values, least=1e-9)), (Curve("roof", periods, values), *dots))
        charts.append(Chart(f"{name}, {100 * spectrum.damping:.3g}% damped", x, (plot,)))
    return charts
