"""What a controller commands."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Actuator:
    """One entry of an action."""

    name: str
    unit: str
    low: float
    high: float
    rest: float = 0.0  # what keeps the robot as it is
