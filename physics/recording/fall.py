"""A building's fall, from the failure of its first storey until all lies still.

Places are in the axes of the moving ground, and true: nothing in a fall goes with a carrier.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from physics.motion import Moment
from physics.rotations import matrices_of
from physics.units import Floats
from physics.world.body import Body
from physics.world.world import World

HOLD = 2.0  # s for which the result is shown
_GLANCE = 0.25  # s


@dataclass(frozen=True)
class Impact:
    """A landing of floors that are still joined, or of a slab."""

    time: float
    place: Floats  # (3,) m: the middle of the lowest slab
    energy: float  # J, lost


@dataclass(frozen=True)
class Ledger:
    """Of everything above the ground, at each of the fall's frames."""

    mass: Floats  # kg
    momentum: Floats  # (frames, 3) kg·m/s, relative to the ground
    energy: Floats  # J: of motion relative to the ground, and of height
    work: Floats  # J that the ground's shaking has done so far


@dataclass(frozen=True, eq=False)
class Fall:
    start: float  # s
    dt: float  # s between its frames
    pieces: tuple[Body, ...]  # what the building has broken into. Each is placed where it came loose
    born: Mapping[str, float]  # when each piece came loose
    gone: Mapping[str, float]  # when each of the world's bodies that has broken did so
    failures: Mapping[int, float]  # when each storey that has failed did so, counted from 1
    impacts: tuple[Impact, ...]
    flattened: frozenset[str]  # the things that were crushed flat
    names: tuple[str, ...]  # of what it follows: the pieces, each level's own body, the things and the robots
    poses: Floats  # (frames, names, 7)
    scales: Floats  # (frames, names, 3), along their own axes; below 1 where they are crushed
    boxes: Floats  # (names, 2, 3): the low and the high corner of each, in its own axes
    ground: Floats  # (frames of the fall and of the hold, 3) m: the ground's displacement
    roof_drop: float  # m, of its centre of mass
    at_rest: bool  # or else it was still moving when its time was up
    ledger: Ledger
    _outlines: dict[float, Floats] = field(default_factory=dict, init=False)

    @property
    def settled(self) -> float:
        return self.start + (len(self.poses) - 1) * self.dt

    @property
    def end(self) -> float:
        return self.settled + HOLD

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    @cached_property
    def groups(self) -> dict[str, tuple[Body, ...]]:
        return World(self.pieces).groups

    @property
    def landed(self) -> float:
        """The time of the last heavy landing or failure."""
        heaviest = max((own.energy for own in self.impacts), default=0)
        return max([*(own.time for own in self.impacts if own.energy > 0.05 * heaviest), *self.failures.values()])

    def outline_from(self, time: float) -> Floats:
        """(points, 3): the corners of a hull round all that it follows, from then on."""
        from scipy.spatial import ConvexHull

        if time not in self._outlines:
            corners = np.insert(self.boxes[:, list(product((0, 1), repeat=3)), range(3)], 3, 1, axis=2)
            times = np.append(np.arange(time, self.settled, _GLANCE), self.settled)
            matrices = np.array([self.matrices(self.names, own) for own in times])
            points = (corners @ matrices.swapaxes(2, 3))[matrices[..., :3, :3].any(axis=(2, 3)), :, :3].reshape(-1, 3)
            self._outlines[time] = points[ConvexHull(points).vertices]
        return self._outlines[time]

    def ground_at(self, time: float) -> Floats:
        return Moment.at(time - self.start, self.dt, len(self.ground)).of(self.ground)

    def pose(self, name: str, time: float) -> Floats:
        pose = Moment.at(time - self.start, self.dt, len(self.poses)).of(self.poses[:, self.index[name]]).astype(float)
        return np.append(pose[:3], pose[3:] / np.linalg.norm(pose[3:]))

    def matrices(self, names: Sequence[str], time: float) -> Floats:
        """(bodies, 4, 4), from their own axes, with their crushing. One that is not there at that time has no size."""
        moment, own = Moment.at(time - self.start, self.dt, len(self.poses)), [self.index[name] for name in names]
        poses, scales = moment.of(self.poses)[own].astype(float), moment.of(self.scales)[own]
        scales[[not self.born.get(name, -np.inf) <= time < self.gone.get(name, np.inf) for name in names]] = 0
        matrices = np.tile(np.eye(4), (len(own), 1, 1))
        turns = matrices_of(poses[:, 3:] / np.linalg.norm(poses[:, 3:], axis=1, keepdims=True))
        matrices[:, :3, :3], matrices[:, :3, 3] = turns * scales[:, None], poses[:, :3]
        return matrices
