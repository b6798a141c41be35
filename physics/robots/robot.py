"""What the `[robot]` table of every kind holds."""

import math
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from physics.parameters import Parameter, Table
from physics.recording.path import Contact

KindName = Literal[
    "rover",
    "capsule",
    "vibro-impact",
    "rotor",
    "bellow",
    "legged",
    "ball",
    "disk",
    "rattleback",
    "tripod",
    "differential",
    "omniwheel",
]
Kind = Annotated[KindName, Parameter("Kind", "The kind of robot. Each kind has its own keys.")]
Friction = Annotated[
    float,
    Parameter(
        "Friction", "The coefficient μ between the robot and what it stands on.", "", (0, 10), (0.02, 1.5), step=0.01
    ),
]


class Robot(Table):
    words: ClassVar[Mapping[Contact, str]] = {}  # for the states that it has a word of its own for
    kind: Kind = "rover"
    friction: Friction = 0.6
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
            when=lambda robot: not robot.on_slope,
        ),
    ] = None

    @property
    def on_slope(self) -> bool:
        return False

    @property
    def cycle(self) -> float:
        """s, of a mechanism that repeats itself; or 0."""
        return 0.0

    @property
    def sample_step(self) -> float:
        """s: the longest step at which its motion can still be followed."""
        return self.cycle / 24 or math.inf
