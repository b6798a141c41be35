"""Checks of the generator, the fan and the machine tool."""

from functools import partial

import numpy as np

from physics.checks.check import Check
from physics.motion import Motion
from physics.plant import engine, fan, rotors
from physics.plant.fan import Fan
from physics.plant.generator import Generator
from physics.plant.linear import discretised, marched, state_space
from physics.plant.machine_tool import PARTS, MachineTool, Posture
from physics.units import Floats


def _floor(duration: float, push: tuple[float, float, float] = (0, 0, 0), frequency: float = 1.0) -> Motion:
    times = np.linspace(0, duration, round(duration / 2.5e-4) + 1)
    return Motion.from_acceleration(times[1], np.outer(np.sin(2 * np.pi * frequency * times), push))


def _tone(times: Floats, values: Floats, frequency: float) -> float:
    """Its amplitude over the last second, which holds whole cycles."""
    late = times > times[-1] - 1 + 1e-9
    return float(2 * abs(np.mean(values[late] * np.exp(2j * np.pi * frequency * times[late]))))


def _shaking_force(order: int) -> tuple[float, float]:
    unit, times, ratio = Generator(balance=0), np.linspace(0, 1, 4001), engine.CRANK / engine.ROD
    series = 1 if order == 1 else ratio + ratio**3 / 4 + 15 * ratio**5 / 128
    return engine.RECIPROCATING * engine.CRANK * unit.omega**2 * series, _tone(
        times, unit.shaking_forces(times)[:, 2], 25 * order
    )


def _transmissibility() -> tuple[float, float]:
    unit, ratio = Generator(balance=0, mount_frequency=10, mount_damping=0.1), 2.5
    working = unit.work(_floor(4))
    expected = np.sqrt((1 + (0.2 * ratio) ** 2) / ((1 - ratio**2) ** 2 + (0.2 * ratio) ** 2))
    return expected, _tone(working.times, working.signals["force_z_n"], 25) / _shaking_force(1)[0]


def _ring_mode(waves: int) -> tuple[float, float]:
    """Love's, which leave out the inertia of its twist; and that of turning inside out."""
    (mass, inertia), stiffness = engine.ring_matrices()
    squares = np.sort(np.linalg.eigvals(stiffness[waves] / [[mass], [inertia]]).real)
    if not waves:
        return (engine.BENDING / (inertia * engine.RING_RADIUS**2)) ** 0.5, squares[1] ** 0.5
    shape = waves**2 * (waves**2 - 1) ** 2 / (waves**2 + engine.BENDING / engine.TORSION)
    return (engine.BENDING * shape / (mass * engine.RING_RADIUS**4)) ** 0.5, squares[0] ** 0.5


def _slap() -> tuple[float, float]:
    """From the reversal at firing, the piston is a free mass under the thrust until it has crossed its clearance."""
    omega, clearance, angles = 50 * np.pi, 1e-4, np.linspace(0, 0.6, 6001)
    way = np.cumsum(np.cumsum(engine.side_thrust(angles, omega, 0.75))) * (angles[1] / omega) ** 2 / engine.PISTON
    inside = engine.cycle(omega, 0.75, clearance, 0.0)
    landed = int(np.argmax(inside.shift < -0.9 * clearance))
    near = slice(landed, landed - 2, -1)
    expected, got = np.degrees(
        [np.interp(1.9 * clearance, -way, angles), np.interp(-0.9 * clearance, inside.shift[near], inside.angles[near])]
    )
    return expected, got


def _critical_speed() -> tuple[float, float]:
    """Of a stout shaft between simple supports, with shear, rotary inertia and its own gyroscopic moment."""
    shaft, k, held = rotors.Shaft(0, 1, 24, 0.08), np.pi, [0, 48]
    area, moment, shear = shaft.section
    mass, turning, bending = rotors.DENSITY * area, rotors.DENSITY * moment, rotors.YOUNG * moment * k**2
    squares = np.roots([-mass * turning, shear * k**2 * turning - mass * (bending + shear), shear * k**2 * bending])
    planar = np.delete(np.delete(shaft.matrices(), held, 1), held, 2)
    inertia, gyroscopic, stiffness = rotors.in_both_planes(*planar)
    return squares.max() ** 0.5, rotors.critical_speeds(inertia, gyroscopic, stiffness, planar.shape[1])[0]


def _tight_response() -> tuple[float, float]:
    """Against the whole model, solved at the inner rotor's frequency."""
    unit, model = Fan(), fan.model()
    omega, feet, load = unit.omegas[0], model.feet.T @ model.feet, np.zeros(len(model.mass), complex)
    load[[fan.DISCS[0], fan.PLANE + fan.DISCS[0]]] = unit.forces[0] * np.array([1, -1j])
    damping = model.damping + np.tensordot(unit.omegas, model.gyroscopic, 1) + fan.FOOT_DAMPING * feet
    dynamic = model.stiffness + (fan.FLOOR + fan.BOLT) * feet + 1j * omega * damping - omega**2 * model.mass
    working = unit.work(_floor(3))
    return abs(np.linalg.solve(dynamic, load)[fan.DISCS[0]]), _tone(working.times, working.signals["inner_y_m"], 19)


def _other_lines() -> tuple[float, float]:
    working = Fan().work(_floor(4))
    sizes = np.abs(np.fft.rfft(working.signals["front_foot_m"][-2000:]))  # a second's, so one for each hertz
    return 0, np.delete(sizes, (0, 19, 27)).max() / sizes[[19, 27]].max()


def _weight_carried() -> tuple[float, float]:
    """With its nuts far off and its rotors balanced, it sinks into the floor by its weight alone."""
    unit = Fan(loosens_at=0, backs_off=1, inner_unbalance=0, outer_unbalance=0)
    working = unit.work(_floor(3, (1, 0, 0)))
    return -unit.on_its_mounts[0] * 9.81 / (2 * fan.FLOOR), working.signals["front_foot_m"][-1]


def _compliance(axis: int) -> tuple[float, float]:
    """Every joint between tool and work carries the whole force, so their compliances add."""
    posture, total = Posture(0.1, -0.05, 0.3, 20, 35), 0.0
    for part in [*PARTS][1:]:
        levers = (
            (np.hstack([np.eye(3), np.cross(point - posture.tip, np.eye(3))]), spring)
            for point, spring in posture.springs(part)
        )
        total += np.linalg.inv(sum(lever.T @ spring @ lever for lever, spring in levers))[axis, axis]
    return 1e9 * total, 1e9 * posture.response(np.zeros(1))[0, axis, axis].real


def _reciprocity() -> tuple[float, float]:
    """Struck at the tool and watched at the table, and the other way about."""
    posture, blow = Posture(0.1, -0.05, 0.3, 20, 35), np.eye(200, 1, -1)
    tool, table = posture.at("spindle", posture.tip)[:1], posture.at("table", np.array([0.2, -0.2, 1.2]))[2:]
    mass, damping, stiffness = posture.matrices()
    one, other = (
        marched(
            discretised(*state_space(mass, damping, stiffness, struck.T), 5e-4),
            np.hstack([seen, 0 * seen]),
            blow,
            np.zeros(96),
        )
        for struck, seen in ((tool, table), (table, tool))
    )
    return 0, np.abs(one - other).max() / np.abs(one).max()


def _integrated() -> tuple[float, float]:
    """By Newmark's rule, with the posture changed twice as often."""
    unit, floor = MachineTool(radius=0.05), _floor(1.2, (1, 2, 0.5), 9)
    dt, (place, speed, rate), peak = floor.dt, np.zeros((3, 48)), 0.0
    for step, push in enumerate(floor.acceleration[1:]):
        if step % 100 == 0:
            posture = unit.posture((step + 50) * dt / floor.duration)
            (mass, damping, stiffness), error = posture.matrices(), posture.error
            inverse = np.linalg.inv(mass + dt / 2 * damping + dt**2 / 4 * stiffness)
            loads = -mass @ np.tile(np.eye(6, 3), (8, 1))
        place, speed = place + dt * speed + dt**2 / 4 * rate, speed + dt / 2 * rate
        rate = inverse @ (loads @ push - damping @ speed - stiffness @ place)
        place, speed = place + dt**2 / 4 * rate, speed + dt / 2 * rate
        peak = max(peak, float(np.linalg.norm(error @ place)))
    return 1e6 * peak, 1e6 * unit.work(floor).figures["peak_tool_error_m"]


CHECKS = (
    Check("Generator: the primary force mrω²", "generator", "N", partial(_shaking_force, 1), relative=1e-9),
    Check(
        "Generator: the secondary force, by its series in r/l",
        "generator",
        "N",
        partial(_shaking_force, 2),
        relative=1e-4,
    ),
    Check("Generator: the mounts' transmissibility", "generator", "", _transmissibility, relative=1e-3),
    Check("Generator: the ring turns inside out", "generator", "rad/s", partial(_ring_mode, 0), relative=1e-9),
    *(
        Check(
            f"Generator: the ring bends in {own} waves", "generator", "rad/s", partial(_ring_mode, own), relative=0.005
        )
        for own in (2, 3)
    ),
    Check("Generator: the slap follows the thrust's reversal", "generator", "°", _slap, relative=0.02),
    Check("Fan: a Timoshenko shaft's critical speed", "fan", "rad/s", _critical_speed, relative=2e-4),
    Check("Fan: the tight orbit, against the whole model", "fan", "m", _tight_response, relative=0.005),
    Check("Fan: tight bolts give only the two lines", "fan", "", _other_lines, absolute=1e-5),
    Check("Fan: loose, it rests on the floor by its weight", "fan", "m", _weight_carried, relative=1e-3),
    *(
        Check(
            f"Machine tool: static compliance along {own}",
            "machine-tool",
            "nm/N",
            partial(_compliance, at),
            relative=1e-8,
        )
        for at, own in enumerate("xyz")
    ),
    Check("Machine tool: reciprocity", "machine-tool", "", _reciprocity, absolute=1e-7),
    Check("Machine tool: the error, against direct integration", "machine-tool", "µm", _integrated, relative=0.01),
)
