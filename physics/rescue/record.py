"""What happened on a mission."""

from bisect import bisect_right
from dataclasses import dataclass, field

from physics.rescue.route import Route, Terrain
from physics.units import Floats

UNDER_WAY = "under way"
ENDINGS = ("reached", "stuck", "toppled", "no route")


@dataclass(frozen=True, eq=False)
class Rescue:
    """Places are from the rubble's middle, on the ground. The two lists grow while a person drives."""

    start: Floats  # (3,) m
    survivor: Floats  # (3,) m
    terrain: Terrain  # as the robot first saw it
    routes: list[Route]
    events: list[tuple[float, str]] = field(default_factory=list)  # what it does from each time on

    def doing(self, time: float) -> str:
        return self.events[max(bisect_right(self.events, time, key=lambda event: event[0]) - 1, 0)][1]

    @property
    def outcome(self) -> str:
        return self.events[-1][1] if self.events[-1][1] in ENDINGS else UNDER_WAY

    @property
    def time_to_reach(self) -> float | None:
        return self.events[-1][0] if self.outcome == "reached" else None
