"""A building that twists, beside OpenSeesPy: rigid floors on frames, placed here from the scenario's values."""

from itertools import count, product

import numpy as np

import physics
from benchmarks.measuring import SCRATCH, medians, ms, record_file, report
from benchmarks.opensees import DASHPOTS, HEIGHT, MASS, OMEGA, STIFFNESS, STOREYS, YIELDING, G, opensees, scenario_of

WIDTH, DEPTH, RATIO, TORSION, SPOT = 18.0, 12.0, 1.4, 1.1, (8.0, -5.0)
OFFSET, GYRATION = (0.1 * WIDTH, 0.15 * DEPTH), np.hypot(WIDTH, DEPTH) / np.sqrt(12)
PLAN = {
    "building.width": WIDTH,
    "building.depth": DEPTH,
    "building.stiffness_ratio": RATIO,
    "building.eccentricity_x": 0.1,
    "building.eccentricity_y": 0.15,
    "building.torsion_ratio": TORSION,
    "robot.x": SPOT[0],
    "robot.y": SPOT[1],
}
CASES = {
    "elastic": {},
    "yielding": YIELDING,
    "yielding with P-delta": YIELDING | {"building.p_delta": True},
    "yielding with dampers": YIELDING | DASHPOTS,
    "lead-rubber bearings": DASHPOTS | {"isolator.kind": "lead-rubber"},
    "friction pendulum": DASHPOTS | {"isolator.kind": "friction-pendulum"},
}


def frames(axis):
    """Of the two along x (0) or y: how far to the left of that axis each stands, and its share of the storey."""
    offset, side = ((OFFSET[1], DEPTH), (-OFFSET[0], WIDTH))[axis]
    reach = np.sqrt(offset**2 + (TORSION * GYRATION * side) ** 2 / (DEPTH**2 + RATIO * WIDTH**2))
    return [(sign * reach, (1 + sign * offset / reach) / 2) for sign in (-1, 1)]


def build(ops, scenario):
    """In plan. Node n is the middle of level n, and the roof's number is returned."""
    building, isolator, tags = scenario.building, scenario.isolator, count(100)
    foot = int(isolator.kind != "none")
    ops.wipe()
    ops.model("basic", "-ndm", 2, "-ndf", 3)
    ops.node(0, 0.0, 0.0)
    ops.fix(0, 1, 1, 1)

    def point(level, place):
        ops.node(node := next(tags), *place)
        if level:
            ops.rigidLink("beam", level, node)
        else:
            ops.fix(node, 1, 1, 1)
        return node

    for level in range(1, foot + STOREYS + 1):
        ops.node(level, 0.0, 0.0, "-mass", MASS, MASS, MASS * GYRATION**2)
    storeys = [(level, level + 1) for level in range(foot, foot + STOREYS)]
    # Frames are the fibres of a section: with rigid links in the model, OpenSees's modal damping goes wrong.
    for axis, stiffer in enumerate((1, RATIO)):
        ops.section("Fiber", section := next(tags), "-noCentroid")
        for left, share in frames(axis):
            strength, stiffness = (building.strength or 0) * STOREYS * MASS * G, stiffer * STIFFNESS
            yields = strength and ("Steel01", strength, stiffness, building.hardening)
            material, *values = yields or ("Elastic", stiffness)
            ops.uniaxialMaterial(material, tag := next(tags), *values)
            ops.fiber(left, 0.0, share, tag)
        elements, axes = [next(tags) for _ in storeys], ((1, 0, 0, 0, 1, 0), (0, 1, 0, -1, 0, 0))[axis]
        for element, ends in zip(elements, storeys, strict=True):
            ops.element("zeroLengthSection", element, *ends, section, "-orient", *axes)
        if building.viscous_dampers:
            factor = 2 * building.viscous_dampers / (OMEGA * stiffer**0.5)
            ops.region(section, "-eleOnly", *elements, "-rayleigh", 0.0, 0.0, factor, 0.0)
    for below, ends in enumerate(storeys if building.p_delta else ()):
        for direction, arm in enumerate((1, 1, GYRATION), 1):
            ops.uniaxialMaterial("Elastic", tag := next(tags), -(STOREYS - below) * MASS * G / HEIGHT * arm**2)
            ops.element("zeroLength", tag, *ends, "-mat", tag, "-dir", direction)
    if foot:
        carried = (STOREYS + 1) * MASS / 4
        after, strength = carried * (2 * np.pi / isolator.period) ** 2, isolator.strength * carried * G
        before = 10 * after if isolator.kind == "lead-rubber" else after + strength / 0.0005
        hardening = before * after / (before - after)
        ops.section("Bidirectional", 1, before, strength / (1 - after / before), 0.0, hardening, "P", "Vy")
        for place in product(*(np.array([-side, side]) / np.sqrt(12) for side in (WIDTH, DEPTH))):
            ops.element("zeroLengthSection", next(tags), point(0, place), point(1, place), 1)
    return foot + STOREYS


def run_by(ops, scenario, channels, parts, recorder):
    """The recorder's rows of the roof's drift and turn, and of their accelerations relative to the ground."""
    roof = build(ops, scenario)
    ops.constraints("Plain" if scenario.isolator.kind == "none" else "Transformation")
    ops.numberer("Plain")
    ops.system("FullGeneral")
    ops.test("NormDispIncr", 1e-10, 50)
    ops.algorithm("Newton")
    if scenario.building.damping:
        ops.eigen("-fullGenLapack", 3 * STOREYS)
        ops.modalDamping(scenario.building.damping)
    for direction, channel in enumerate(channels, 1):
        ops.timeSeries("Path", direction, "-dt", channel.dt, "-values", *channel.acceleration.tolist())
        ops.pattern("UniformExcitation", direction, direction, "-accel", direction)
    for name in ("disp", "accel"):
        ops.recorder(recorder, "-file", str(SCRATCH / name), "-node", roof, "-dof", 1, 2, 3, name)
    ops.integrator("Newmark", 0.5, 0.25)
    ops.analysis("Transient")
    if ops.analyze((len(channels[0].acceleration) - 1) * parts, channels[0].dt / parts):
        raise RuntimeError("OpenSees did not converge")
    ops.wipe()
    return [np.loadtxt(SCRATCH / name).T for name in ("disp", "accel")]


def peaks_by(ops, scenario, channels, parts=5):
    """The roof's twist in degrees, its worst corner's drift in m, and the acceleration of the robot's spot in g."""
    drift, acceleration = run_by(ops, scenario, channels, parts, "Node")
    for axis, channel in enumerate(channels):
        samples = np.arange(1, acceleration.shape[1] + 1) / parts
        acceleration[axis] += np.interp(samples, range(len(channel.acceleration)), channel.acceleration)

    def peak(roof, x, y):
        return np.hypot(roof[0] - y * roof[2], roof[1] + x * roof[2]).max()

    corner = max(peak(drift, x * WIDTH / 2, y * DEPTH / 2) for x, y in product((-1, 1), repeat=2))
    return np.degrees(np.abs(drift[2]).max()), corner, peak(acceleration, *SPOT) / G


def main():
    ops, path = opensees(), record_file(components=2)
    channels = physics.read_record(path).channels
    for name, changes in CASES.items():
        scenario = scenario_of(path, PLAN | changes)
        summary, theirs = physics.simulate(scenario).summary, peaks_by(ops, scenario, channels)
        ours = (summary.peak_twist_deg, summary.peak_corner_drift_m, summary.peak_floor_acceleration_g)
        own, other = (f"{turn:.4f}°, {100 * drift:.3f} cm, {peak:.4f} g" for turn, drift, peak in (ours, theirs))
        worst = np.abs(np.divide(ours, theirs) - 1).max()
        report(f"Twist and corner, {name}", own, f"OpenSeesPy: {other}", f"{worst:.2%} apart", "< 2%")
    scenario = scenario_of(path, PLAN | YIELDING | {"robot.friction": 0.3})
    own, other = medians(
        lambda: physics.simulate(scenario).summary, lambda: run_by(ops, scenario, channels, 1, "EnvelopeNode"), rounds=7
    )
    what = "Five yielding, twisting storeys, robot and summary"
    report(what, ms(own), f"OpenSeesPy, frame alone: {ms(other)}", f"{other / own:.1f}× as fast", "≥ 8×")


if __name__ == "__main__":
    main()
