"""A finished run, which can be looked up at any time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from physics.building.structure import Structure
from physics.building.sway import Sway
from physics.ground.samples import Shaking
from physics.ground.shaking import without_wander
from physics.motion import Motion, integrate
from physics.recording.path import BodyPath, Contact
from physics.rescue.record import Rescue
from physics.robots.footing import still
from physics.robots.kinds import ride
from physics.robots.rover.climbing import Climb, climb
from physics.robots.rover.parameters import Rover
from physics.rubble.collapse import Collapse
from physics.rubble.pieces import Debris
from physics.scenario import Scenario, robot_floor
from physics.site import Site
from physics.summary import Summary, summarise
from physics.units import GRAVITY, Floats


@dataclass(frozen=True)
class Instant:
    """Everything that a picture needs to know about one moment."""

    time: float
    ground: Floats  # (3,) m, from where it began
    rock: Floats  # (3,) m; the same as the ground unless there is soil between them
    ground_acceleration: Floats  # (3,) m/s²
    drifts: Floats  # (levels, 2) m, relative to the ground
    floor_acceleration: Floats  # (3,) m/s², of the robot's floor
    position: Floats  # (3,) m, of the robot on its floor
    orientation: Floats  # (4,)
    contact: Contact
    signals: dict[str, float]
    collapsed: bool
    pieces: Floats | None  # (loose, 7): the rubble's
    doing: str  # where there is a better word than the contact's


@dataclass(frozen=True, repr=False)
class Trajectory:
    """What `simulate` returns. Programs can rely on `scenario`, `summary`, `duration`, `title` and `table()`."""

    scenario: Scenario
    site: Site
    robot: BodyPath
    debris: Debris | None = None
    collapse: Collapse | None = None
    rescue: Rescue | None = None
    beside: tuple["Trajectory", ...] = ()

    def __repr__(self) -> str:
        return f"<Trajectory {self.title!r}: {self.duration:g} s, {self.summary.outcome}>"

    @property
    def rock(self) -> Shaking:
        return self.site.rock

    @property
    def surface(self) -> Shaking:
        return self.site.surface

    @property
    def ground(self) -> Motion:
        return self.site.ground

    @property
    def structure(self) -> Structure:
        return self.site.structure

    @property
    def sway(self) -> Sway:
        return self.site.sway

    @property
    def floor(self) -> Motion:
        return self.site.footing(robot_floor(self.scenario)).motion

    @property
    def duration(self) -> float:
        """In seconds."""
        return self.ground.duration

    @property
    def title(self) -> str:
        """The scenario's, or else the name of its motion."""
        return self.scenario.title or self.rock.name

    @cached_property
    def summary(self) -> Summary:
        """What `quakerescue simulate --json` prints."""
        return summarise(self)

    @property
    def rover(self) -> Rover:
        """For what is asked only of a rover's run."""
        assert isinstance(self.scenario.robot, Rover)
        return self.scenario.robot

    @cached_property
    def climb(self) -> Climb:
        return climb(self.rover, self.scenario.rubble)

    @cached_property
    def off_course(self) -> Floats:
        """(samples,) m in plan, from where the same robot would be on a still floor. It stays as it is after a fall."""
        calm = ride(self.scenario.robot, still(self.ground.dt, len(self.time) - 1))
        last = np.count_nonzero(self.robot.contact != Contact.FALLEN) - 1
        return np.hypot(*(self.robot.position - calm.position)[:, :2].T)[np.minimum(np.arange(len(self.time)), last)]

    @cached_property
    def time(self) -> Floats:
        return np.arange(len(self.ground.acceleration)) * self.ground.dt

    @property
    def roof_drift(self) -> Floats:
        return self.sway.drift[self.structure.roof]

    @property
    def time_of_peak_drift(self) -> float:
        return float(self.time[np.hypot(*self.roof_drift.T).argmax()])

    @cached_property
    def ground_displacement(self) -> Floats:
        """(samples, 3) m, as drawn: under a record, without its wander."""
        return self._displacement(self.surface)

    @cached_property
    def rock_displacement(self) -> Floats:
        return self.ground_displacement if self.rock is self.surface else self._displacement(self.rock)

    def _displacement(self, shaking: Shaking) -> Floats:
        acceleration = shaking.resampled(self.ground.dt)
        whole = (
            without_wander(acceleration, self.ground.dt)
            if shaking.wanders
            else integrate(acceleration, self.ground.dt)[1]
        )
        return whole[: len(self.time)]

    def at(self, time: float) -> Instant:
        """The state at `time`, which is held within the run."""
        time = min(max(time, 0.0), self.duration)
        step = min(int(time / self.ground.dt), len(self.time) - 2)
        fraction = min(time / self.ground.dt - step, 1.0)

        def between(samples: Floats) -> Floats:
            return samples[step] + fraction * (samples[step + 1] - samples[step])

        velocity = self.sway.velocity
        bend = (velocity[:, step] - velocity[:, step + 1]) * (self.ground.dt * fraction * (1 - fraction) / 2)
        orientation = between(self.robot.orientation)
        contact = Contact(int(self.robot.contact[step + (fraction > 0)]))
        return Instant(
            time=time,
            ground=between(self.ground_displacement),
            rock=between(self.rock_displacement),
            ground_acceleration=between(self.ground.acceleration),
            drifts=between(self.sway.drift.swapaxes(0, 1)) + bend,
            floor_acceleration=between(self.floor.acceleration),
            position=between(self.robot.position),
            orientation=orientation / np.linalg.norm(orientation),
            contact=contact,
            signals={name: float(between(signal.values)) for name, signal in self.robot.signals.items()},
            collapsed=self.sway.collapsed and time >= self.duration - self.ground.dt,
            pieces=self.debris.at(time) if self.debris else None,
            doing=self.rescue.doing(time) if self.rescue else self.scenario.robot.words.get(contact, ""),
        )

    def table(self) -> dict[str, Floats]:
        """The time histories as named columns, with the unit in each name: what `simulate -o` writes."""
        histories = {
            "ground_acceleration_{}_g": self.ground.acceleration / GRAVITY,
            "roof_drift_{}_m": self.roof_drift,
            "floor_acceleration_{}_g": self.floor.acceleration[:, :2] / GRAVITY,
            "robot_{}_m": self.robot.position,
        }
        columns = {"time_s": self.time}
        for name, values in histories.items():
            columns |= {name.format(axis): column for axis, column in zip("xyz", values.T, strict=False)}
        if self.debris and self.collapse and not self.rescue:
            for name, values in (("front_m", self.collapse.fronts), ("kinetic_energy_j", self.collapse.kinetic)):
                columns[f"column_{name}"] = np.interp(self.time, self.debris.times, values)
        for number, own in enumerate((self, *self.beside) if self.beside else (), 1):
            columns[f"off_course_{number}_{own.scenario.robot.kind}_m"] = np.interp(self.time, own.time, own.off_course)
        return columns | {f"{name}_{signal.unit}": signal.values for name, signal in self.robot.signals.items()}
