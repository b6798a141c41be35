"""The four-wheeled rover with its brakes on, and the `[robot]` table."""

from typing import Annotated, Literal

import numpy as np

from physics.parameters import Parameter, Table
from physics.robots.footing import Footing, fall
from physics.robots.path import UPRIGHT, BodyPath, Contact, Signal
from physics.robots.sliding import friction_history, slide


class Rover(Table):
    kind: Annotated[Literal["rover"], Parameter("Kind", "The kind of robot.")] = "rover"
    friction: Annotated[
        float,
        Parameter(
            "Friction",
            "The coefficient μ between the wheels and the floor or the rubble.",
            valid=(0, 10),
            slider=(0.02, 1.5),
            step=0.01,
        ),
    ] = 0.6
    wheelbase: Annotated[
        float,
        Parameter(
            "Wheelbase",
            "From the rear axle to the front axle.",
            "m",
            valid=(0.05, 3),
            slider=(0.2, 1.5),
            step=0.01,
        ),
    ] = 0.6
    com_height: Annotated[
        float,
        Parameter(
            "Centre of mass",
            "The height of the centre of mass above the floor. It lies midway between the axles.",
            "m",
            valid=(0.01, 3),
            slider=(0.1, 1.2),
            step=0.01,
        ),
    ] = 0.25
    track: Annotated[
        float,
        Parameter(
            "Track",
            "From the left wheels to the right wheels.",
            "m",
            valid=(0.05, 3),
            slider=(0.2, 1.5),
            step=0.01,
            advanced=True,
        ),
    ] = 0.5
    floor: Annotated[
        int | None,
        Parameter(
            "Floor",
            "The floor it stands on; 0 is the ground.",
            valid=(0, 60),
            slider=(0, 60),
            step=1,
            unset="the top",
            advanced=True,
        ),
    ] = None

    def ride(self, footing: Footing) -> BodyPath:
        floor = footing.motion
        position, velocity, travelled, peak, first_off = slide(
            floor.acceleration, floor.velocity, floor.dt, self.friction, footing.half_width
        )
        (limit, friction_x, friction_y), slipping = friction_history(
            floor.acceleration, velocity, travelled, self.friction
        )
        contact = np.where(slipping, Contact.SLIPPING, Contact.GRIPPING).astype(np.int8)
        final_slip = position[-1, :2].copy()
        if first_off < len(position):
            reach = 0.8 * max(self.wheelbase, self.track)
            position[first_off:] = fall(footing, first_off, final_slip, velocity[first_off], reach)
            contact[first_off:], friction_x[first_off:], friction_y[first_off:] = Contact.FALLEN, 0, 0
        return BodyPath(
            position=position,
            orientation=np.broadcast_to(UPRIGHT, (len(position), 4)),
            contact=contact,
            signals={
                "slip_distance": Signal("m", travelled),
                "friction_limit": Signal("g", limit),
                "friction_x": Signal("g", friction_x),
                "friction_y": Signal("g", friction_y),
            },
            slip_distance=float(travelled[-1]),
            peak_slip=float(peak),
            final_slip=(float(final_slip[0]), float(final_slip[1])),
        )
