"""What every piece of plant is: a table of keys that works on a shaking floor."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import numpy as np

from physics.building.structure import Attachment
from physics.motion import Moment, Motion
from physics.parameters import Parameter, Table
from physics.units import Floats

INTACT = "intact"
LONGEST_RUN = 300.0  # s


@dataclass(frozen=True, eq=False)
class Working:
    """What it did. Names end in their units."""

    unit: Any  # its table
    times: Floats
    signals: dict[str, Floats]  # each (times, ...)
    figures: dict[str, float]
    failure: str  # the word for it
    failed_at: float | None
    cautions: tuple[str, ...] = ()
    more: dict[str, Any] = field(default_factory=dict)  # whatever else its pictures need

    def outcome(self, time: float = np.inf) -> str:
        return self.failure if self.failed_at is not None and self.failed_at <= time else INTACT

    def at(self, name: str, time: float) -> Any:
        return Moment.at(time, float(self.times[-1]) / (len(self.times) - 1), len(self.times)).of(self.signals[name])


class Unit(Table):
    name: ClassVar[str]  # of its preset, and of its kind of item

    def work(self, floor: Motion) -> Working:
        """The floor's motion is in its own axes."""
        raise NotImplementedError


class Machine(Unit):
    """It stands wherever an item of its kind does."""

    attached: Annotated[
        bool,
        Parameter("Acts on the building", "As one mass on its mounts. Otherwise it is too light to.", advanced=True),
    ] = False

    @property
    def on_its_mounts(self) -> tuple[float, float, float]:
        """Its mass in kg, and the frequency in Hz and the damping ratio of its sway."""
        raise NotImplementedError

    def attachments(self, floor: int) -> Iterator[Attachment]:
        if self.attached and floor:
            mass, frequency, damping = self.on_its_mounts
            omega = 2 * np.pi * frequency
            yield Attachment(f"mounts of the {self.name}", floor, mass, mass * omega**2, 2 * damping * mass * omega)


def times_over(floor: Motion, longest_step: float) -> Floats:
    return np.linspace(0, floor.duration, max(int(np.ceil(floor.duration / longest_step - 1e-9)), 2) + 1)


def first_time(times: Floats, happens: Any) -> float | None:
    return float(times[happens.argmax()]) if happens.any() else None


def spectrum(values: Floats, dt: float) -> tuple[Floats, Floats]:
    """Frequencies in Hz, and the amplitude of a steady tone at each, through a Blackman window."""
    window, size = np.blackman(len(values)), 8 * len(values)
    return np.fft.rfftfreq(size, dt), 2 * np.abs(np.fft.rfft((values - values.mean()) * window, size)) / window.sum()
