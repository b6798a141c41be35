"""The tracked robot as bodies for the contact engine: a chassis with its two tracks, and two pairs of flippers."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from physics.units import GRAVITY, Floats
from physics.world.body import Body, Inertia, Joint, Motor, Mover
from physics.world.materials import RUBBER, STEEL
from physics.world.shapes import Belt, Box
from physics.world.world import ROBOTS

if TYPE_CHECKING:
    from physics.robots.tracked.parameters import Tracked

READY = math.radians(55)  # by which the flippers are raised when their joints are at zero
ENDS = {"front": 1, "rear": -1}
_FLIPPER_SHARE = 0.05  # of the robot's mass, each pair
_RUBBER = 0.02  # s: the time constant of a belt's contact
_CROWN = 0.004  # m by which the middle of a track stands proud, so that it turns about that
_WIND_UP, _SERVO = 0.1, 0.05  # rad by which a flipper gives at its strongest; its motor's damping over its stiffness


def flipper_names(robot: str) -> list[str]:
    """Of their bodies, and of their joints."""
    return [f"{robot}/{end} flippers" for end in ENDS]


def flipper_torque(robot: "Tracked") -> float:
    """N·m: a pair can lift its end of the robot."""
    return 0.7 * robot.mass * GRAVITY * robot.flipper


def assembly(robot: "Tracked", name: str, home: Floats, carrier: str) -> tuple[Body, ...]:
    """The chassis's origin is the middle of the footprint, and it faces x."""
    half, radius, mass = robot.wheelbase / 2, robot.wheel_radius, robot.mass
    part = partial(Body, mover=Mover.CONTACT, carrier=carrier, group=ROBOTS, friction=robot.friction, softness=_RUBBER)

    sides, own = np.array([robot.wheelbase + 2 * radius, 2 * robot.half_width, 0.35]), 1 - 2 * _FLIPPER_SHARE
    flipper_height = radius + robot.flipper / 2 * math.sin(READY)
    centre = (0, 0, (robot.com_height - (1 - own) * flipper_height) / own)
    tracks = [
        Belt((-reach, y, radius + _CROWN), (reach, y, radius + _CROWN), thickness, RUBBER)
        for y in (robot.track / 2, -robot.track / 2)
        for reach, thickness in ((half, radius), (0.35 * half, radius + _CROWN))
    ]
    hull = Box((-0.85 * half, 0.85 * half), (-robot.track / 2, robot.track / 2), (1.2 * radius, 0.26), STEEL)
    mast = Box((-0.06, 0.08), (-0.08, 0.08), (0.26, robot.height), STEEL)
    inertia = Inertia(own * mass, centre, own * mass * (sides @ sides - sides**2) / 12)
    bodies = [part(name, (*tracks, hull, mast), home, inertia=inertia)]

    torque, pair, thin = flipper_torque(robot), _FLIPPER_SHARE * mass, robot.flipper_radius
    motor = Motor(torque / _WIND_UP, _SERVO * torque / _WIND_UP, torque)
    for own_name, way in zip(flipper_names(name), ENDS.values(), strict=True):
        along = np.array([way * math.cos(READY), 0, math.sin(READY)])
        under = np.array([way * math.sin(READY), 0, -math.cos(READY)])
        # Laid flat, its underside carries on that of the track.
        roots = [(radius - thin) * under + (0, side * (robot.half_width - thin), 0) for side in (1, -1)]
        ends = [(root, root + robot.flipper * along)[::way] for root in roots]
        belts = tuple(Belt(rear, front, thin, RUBBER) for rear, front in ends)
        bodies.append(
            part(
                own_name,
                belts,
                (way * half, 0, radius + _CROWN),
                inertia=Inertia(pair, robot.flipper / 2 * along, pair * np.array([0.05, 0.02, 0.05])),
                parent=name,
                joints=(Joint(own_name, "hinge", (0, -way, 0), armature=0.01 * mass, motor=motor),),
            )
        )
    return tuple(bodies)
