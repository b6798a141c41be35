"""How a piece of plant is shown: its moving shape, its graphs, its science and its words."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from physics.plant.unit import Working
from physics.units import Floats
from scenes.charts.chart import TIME, Chart, Curve, Mark, Plot, Scale, absent, spanning
from scenes.geometry.mesh import EMPTY, Mesh
from scenes.robots.assembly import Move
from scenes.text.prose import Block
from scenes.theme import Theme

_MOST_POINTS = 3000


class Callout(NamedTuple):
    """The length that it is watched for, at one instant."""

    name: str
    metres: float
    peak: float
    limit: float  # at which it does harm
    place: ArrayLike  # where it is measured
    side: int  # of that place on which it is written: −1 or 1

    @property
    def harms(self) -> bool:
        return self.metres >= self.limit


class Exhibit(ABC):
    """It is drawn in its body's own axes."""

    title: ClassVar[str]
    measure: ClassVar[str]  # the number of the summary that tells most of it
    map_key: ClassVar[str]
    pace: ClassVar[float] = 1.0  # the playback speed at which it can be followed
    state: ClassVar[str] = "running"  # until it fails
    failed: ClassVar[str]  # and after
    graphs: ClassVar[tuple[str, ...]] = ("plant", "plant-detail", "plant-theory", "drift")
    heart: ClassVar[tuple[tuple[float, float, float], ...] | None] = None  # two corners to frame, if not all of it
    seen_from: ClassVar[tuple[float, float]] = (24, 16)  # degrees: azimuth and elevation

    def __init__(self, working: Working) -> None:
        self.working, self.figures = working, working.figures
        self.unit: Any = working.unit

    @property
    def note(self) -> str:
        """On anything that is not drawn true."""
        return ""

    @property
    def is_clear(self) -> bool:
        """Whether what is supple of it is seen through."""
        return False

    @property
    def telling_moment(self) -> float | None:
        return self.working.failed_at

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        """Those that are rigid."""
        return {}

    def moves(self, time: float) -> dict[str, Move]:
        return {}

    def supple(self, time: float, theme: Theme) -> Mesh:
        """Whatever bends or flows. Only its points and its colours change with time."""
        return EMPTY

    @abstractmethod
    def callout(self, time: float) -> Callout:
        """For a camera that is close to it."""

    @abstractmethod
    def history(self) -> Chart: ...

    @abstractmethod
    def detail(self) -> Chart: ...

    @abstractmethod
    def theory(self) -> Chart: ...

    def waveform(self) -> Chart:
        return absent("Waveform", "only of a fan")

    @abstractmethod
    def findings(self) -> dict[str, str]:
        """Of the whole run."""

    @abstractmethod
    def science(self) -> Iterator[Block]: ...

    def over_time(self, title: str, name: str, curves: list[tuple[str, str, Floats]], *limits: Curve) -> Chart:
        """Of lengths. Each curve is a colour, a label and values."""
        times = self.working.times
        marks: list[Mark] = [
            Curve(colour, *_thinned(times, values), label, 0.9, main=not index)
            for index, (colour, label, values) in enumerate(curves)
        ]
        scale = spanning(name, "m", 0, *(own[2] for own in curves), *(own.y for own in limits))
        return Chart(title, Scale("Time", "s", 0, float(times[-1]), sets=TIME), (Plot(scale, (*marks, *limits)),))


def _thinned(times: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Each stretch keeps its lowest and its highest point."""
    if (each := len(times) // _MOST_POINTS) < 3:
        return times, values
    starts = np.arange(0, len(times) - each + 1, each)
    stretches = values[: starts[-1] + each].reshape(-1, each)
    kept = np.sort(np.concatenate([starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)]))
    return times[kept], values[kept]


def round_factor(most: float) -> float:
    """The largest of 1, 2, 5, 10 and so on that is within it."""
    return max((own * 10.0**power for power in range(6) for own in (1, 2, 5) if own * 10.0**power <= most), default=1.0)
