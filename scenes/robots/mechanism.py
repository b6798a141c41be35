"""The presenter of a robot that is put together from rigid or stretching parts."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from physics.trajectory import Instant, Trajectory
from physics.units import Floats
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.robots.presenter import Presenter, Shape, Signals
from scenes.text import words
from scenes.theme import Theme

Move = tuple[Floats, Floats | tuple[float, float, float]]  # a matrix, and then a shift
COPPER = "#c9743a"
ALONG_X = mesh.rotation(1, 90)  # lays what was made about z along x
ALONG_Y = mesh.rotation(0, -90)


def shifted(x: float, y: float = 0.0, z: float = 0.0) -> Move:
    return np.eye(3), (x, y, z)


def turned(turn: Floats, about: Floats) -> Move:
    return turn, about - turn @ about


def stretched(start: float, end: float) -> Move:
    """Stretches a part that was made from x = 0 to 1."""
    return np.diag([end - start, 1, 1]), (start, 0, 0)


@dataclass(frozen=True)
class Assembly:
    parts: Mapping[str, Mesh]
    moves: Callable[[Signals], Mapping[str, Move]]

    @cached_property
    def mesh(self) -> Mesh:
        return self.posed(_AT_REST)

    @cached_property
    def _as_made(self) -> Mesh:
        return mesh.join(self.parts.values())

    def posed(self, signals: Signals) -> Mesh:
        points, normals, moves, start = (
            self._as_made.points.copy(),
            self._as_made.normals.copy(),
            self.moves(signals),
            0,
        )
        for name, part in self.parts.items():
            own, start = slice(start, start + len(part.points)), start + len(part.points)
            if name in moves:
                matrix, shift = moves[name]
                points[own] = part.points @ matrix.T + shift
                if np.allclose(matrix @ matrix.T, np.eye(3)):
                    normals[own] = part.normals @ matrix.T
        return replace(self._as_made, points=points, normals=normals)


class _Zeros(dict[str, float]):
    def __missing__(self, _name: str) -> float:
        return 0.0


_AT_REST = _Zeros()


class Mechanism(Presenter):
    @abstractmethod
    def parts(self, theme: Theme) -> dict[str, Mesh]: ...

    def moves(self, signals: Signals) -> dict[str, Move]:
        """Of the parts that move. `signals` holds the time too."""
        return {}

    def shape(self, theme: Theme) -> Shape:
        return Assembly(self.parts(theme), self.moves)

    def findings(self, run: Trajectory) -> dict[str, str]:
        return {"Mean speed": words.speed(run.summary.mean_speed_m_s)}

    def reading(self, instant: Instant) -> str:
        return f"at {words.length(instant.position[0], max(self.size / 2, abs(instant.position[0])), signed=True)}"
