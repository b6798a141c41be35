"""The rover as bodies for the contact engine: a chassis, and four driven wheels on linked struts."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from physics.robots.rover.drive import WHEELS
from physics.units import GRAVITY, Floats
from physics.world.body import Body, Inertia, Joint, Motor, Mover
from physics.world.materials import RUBBER, STEEL
from physics.world.shapes import Box, Ellipsoid
from physics.world.world import ROBOTS

if TYPE_CHECKING:
    from physics.robots.rover.parameters import Rover

STRONGEST = 2.5  # weights of pull: the brakes, and a motor without a limit
_WHEEL_SHARE = 0.04  # of the robot's mass, each
# MuJoCo resolves a slide in small hops. Hard, light wheels would lose their drive in each, and could not skid-steer.
_GEARBOX, _TYRE = 0.3, 0.025  # each motor's inertia over m·r²; the time constant of a tyre's contact in s
_WIND_UP = 0.08  # rad by which a wheel lags its command at the strongest pull
_SERVO = 0.05  # s: a motor's damping over its stiffness
_TRAVEL = 0.35  # wheel radii, up and down


def joint_names(robot: str, kind: str) -> list[str]:
    """Of its "axle"s or "strut"s, in the order of `WHEELS`."""
    return [f"{robot}/{kind} {wheel + 1}" for wheel in range(len(WHEELS))]


def assembly(rover: "Rover", name: str, home: Floats, carrier: str) -> tuple[Body, ...]:
    """The chassis's origin is the middle of the footprint, and it faces x."""
    base, radius, height, mass = rover.wheelbase, rover.wheel_radius, rover.com_height, rover.mass
    part = partial(Body, mover=Mover.CONTACT, carrier=carrier, group=ROBOTS, friction=rover.friction, softness=_TYRE)

    # The chassis makes up what the wheels leave of the whole robot's mass, centre of mass and inertia.
    sides, own = np.array([base, rover.track, 2 * height]), 1 - 4 * _WHEEL_SHARE
    moments = (1 - 3 * (1 - own)) * mass * rover.gyration**2 * (sides @ sides - sides**2) / 12
    inertia = Inertia(own * mass, (0, 0, (height - (1 - own) * radius) / own), moments)
    half_width, top = rover.track / 2 - 0.6 * rover.tyre_width, max(2 * height, 2.3 * radius)
    hull = Box((-base / 2, base / 2), (-half_width, half_width), (rover.clearance, top), STEEL)
    chin = max(rover.height - 0.15 * base, top)
    neck = Box((0.11 * base, 0.17 * base), (-0.03 * base, 0.03 * base), (top / 2, chin), STEEL)
    head = Box(
        (0.02 * base, 0.35 * base), (-0.14 * base, 0.14 * base), (rover.height - 0.15 * base, rover.height), STEEL
    )
    bodies = [part(name, (hull, neck, head), home, inertia=inertia)]

    radii, torque = np.array([radius, 0.8 * rover.tyre_width, radius]), STRONGEST / 4 * mass * GRAVITY * radius
    tyre = Inertia(_WHEEL_SHARE * mass, (0, 0, 0), _WHEEL_SHARE * mass * (radii @ radii - radii**2) / 5)
    motor = Motor(torque / _WIND_UP, _SERVO * torque / _WIND_UP, torque)
    struts, axles = joint_names(name, "strut"), joint_names(name, "axle")
    for wheel, (x, y) in enumerate(WHEELS * (base, rover.track)):
        # As one pair of opposite wheels rises the other falls, so that all four stay on uneven ground.
        link = (struts[0], float(np.sign(x * y))) if wheel else None
        joints = (
            Joint(struts[wheel], "slide", (0, 0, 1), (-_TRAVEL * radius, _TRAVEL * radius), follows=link),
            Joint(axles[wheel], "hinge", (0, 1, 0), armature=_GEARBOX * mass * radius**2, motor=motor),
        )
        shape = Ellipsoid((0, 0, 0), radii, RUBBER)
        bodies.append(
            part(f"{name}/wheel {wheel + 1}", (shape,), (x, y, radius), inertia=tyre, parent=name, joints=joints)
        )
    return tuple(bodies)
