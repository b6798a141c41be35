"""What every robot's presenter is."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from physics.trajectory import Instant, Trajectory
from physics.units import Floats
from scenes.charts.chart import Chart
from scenes.geometry.mesh import Mesh
from scenes.text import words
from scenes.text.prose import Block
from scenes.theme import Theme

Signals = Mapping[str, float]


class Shape(Protocol):
    @property
    def mesh(self) -> Mesh:
        """In the robot's own axes, from the point that its path follows."""

    def posed(self, signals: Signals) -> Mesh:
        """With its moving parts moved."""


@dataclass(frozen=True)
class Gauge:
    """A value beside its limit, under the close-up."""

    name: str
    value: float
    limit_name: str
    limit: float
    full: float
    form: str = "{:.2f} g"


class Presenter(ABC):
    """A robot as it is shown. It holds no state but the robot's parameters."""

    graphs: ClassVar[tuple[str, ...]]  # those shown by default
    camera: ClassVar[str] = "follow"  # by default, in both views
    shows_forces: ClassVar[bool] = False  # the plumb line, the arrows and the wheels' loads of a rover
    note: ClassVar[str] = ""  # on anything that is not drawn true
    room: ClassVar[float] = 1.6  # how widely the camera that follows it frames it
    size: float  # m, across
    height: float  # m
    pivot: float = 0.0  # m: the usual height of the point that its path follows

    def __init__(self, robot: Any) -> None:
        self.robot = robot

    @property
    def pace(self) -> float:
        """The playback speed at which its motion can be followed."""
        return 1.0

    @property
    def proportions(self) -> Any:
        """The parameters that its shape depends on."""
        return self.robot

    @abstractmethod
    def shape(self, theme: Theme) -> Shape: ...

    @abstractmethod
    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        """Its own graphs, by name."""

    @abstractmethod
    def science(self, run: Trajectory) -> Iterator[Block]: ...

    @abstractmethod
    def findings(self, run: Trajectory) -> dict[str, str]:
        """Its rows of the summary, in words. The first is always on show."""

    def falls_short(self, run: Trajectory) -> bool:
        """Whether the first of its findings is bad news."""
        return False

    def reading(self, instant: Instant) -> str:
        """A few words on this instant."""
        return words.slid(instant)

    def gauge(self, instant: Instant, peak_demand: float) -> Gauge:
        demand = math.hypot(instant.signals["demand_x"], instant.signals["demand_y"])
        full = 1.08 * max(peak_demand, 1.2 * self.robot.friction)
        return Gauge("floor", demand, "friction limit", instant.signals["friction_limit"], full)

    def eye(self, signals: Signals) -> tuple[float, float, float]:
        """Where its camera is, in its own axes."""
        return 0.6 * self.size, 0, self.height

    def course(self, run: Trajectory) -> Floats | None:
        """(points, 2): a line on the floor that it is meant to follow."""
        return None

    def corners(self) -> Floats | None:
        """The points with which the physics touches the floor, if the shape does not touch with the same."""
        return None
