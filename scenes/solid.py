"""Meshes as VTK actors.

Light is worked out here for each point and stored as its colour. That costs a software renderer the least, looks
the same in any plotter whatever its lights, and lets the flat view turn into the 3D one by degrees.
"""

from dataclasses import dataclass
from enum import Enum

import numpy as np
import vtkmodules.vtkRenderingOpenGL2  # noqa: F401 - registers the OpenGL mappers
from numpy.typing import ArrayLike
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper

from physics.units import Floats
from scenes.geometry.mesh import EMPTY, Indices, Mesh
from scenes.theme import Colour, rgb

SUN = np.array([0.47, -0.49, 0.734])
_SUNLIGHT, _SKYLIGHT = np.array([0.40, 0.365, 0.30]), np.array([0.70, 0.725, 0.77])
SHADE = _SKYLIGHT * 1.04  # what is left of a surface's colour in shadow


class Order(Enum):
    """Depth as GLSL. Things that lie flat on the ground are stacked at fixed depths, so they never flicker."""

    SKY = "0.9999 * gl_Position.w"
    SECTION = "0.9998 * gl_Position.w"
    SKYLINE = "0.9996 * gl_Position.w"
    LAND = "0.9997 * gl_Position.w"
    LAND_SHADOW = "0.9995 * gl_Position.w"
    PAVING = "0.9994 * gl_Position.w"
    PAVING_SHADOW = "0.9993 * gl_Position.w"
    MARKINGS = "0.9992 * gl_Position.w"
    TRUE = "gl_Position.z"
    OUTLINE = "gl_Position.z - 0.00005 * gl_Position.w"
    OVER = "-0.999 * gl_Position.w"
    TOPMOST = "-0.9995 * gl_Position.w"


@dataclass(frozen=True)
class Skin:
    """Each point follows two joints: the second by its weight, and the first by the rest."""

    joints: Indices  # (points, 2)
    weights: Floats  # (points,)


@dataclass(frozen=True)
class Part:
    """A piece of a solid that moves by itself."""

    name: str
    mesh: Mesh
    matrix: Floats  # (4, 4)
    skin: None = None

    @classmethod
    def at(cls, name: str, mesh: Mesh, position: Floats, turn: Floats) -> "Part":
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = turn, position
        return cls(name, mesh, matrix)


def lit(colours: Floats, normals: Floats, perspective: float) -> Floats:
    """Colours in sunlight and skylight, or flat at perspective 0."""
    light = _SKYLIGHT * (0.93 + 0.07 * normals[:, 2:]) + _SUNLIGHT * np.maximum(normals @ SUN[:, None], 0)
    return np.minimum(colours * (1 + (light - 1) * perspective * normals.any(axis=1, keepdims=True)), 1)


def actor_for(data: vtkPolyData, order: Order) -> vtkActor:
    mapper = vtkPolyDataMapper()
    mapper.SetInputData(data)
    mapper.SetColorModeToDirectScalars()
    actor = vtkActor()
    actor.SetMapper(mapper)
    actor.GetProperty().LightingOff()
    actor.SetUserMatrix(vtkMatrix4x4())
    actor.SetUseBounds(order is Order.TRUE)
    actor.VisibilityOff()
    if order is not Order.TRUE:
        hook = "//VTK::PositionVC::Impl"
        code = f"{hook}\n  gl_Position.z = {order.value};\n"
        actor.GetShaderProperty().AddVertexShaderReplacement(hook, True, code, False)
    return actor


def _cells(indices: Indices) -> vtkCellArray:
    cells = vtkCellArray()
    offsets = np.arange(0, indices.size + 1, indices.shape[1])
    cells.SetData(*(numpy_to_vtkIdTypeArray(np.ravel(array), deep=True) for array in (offsets, indices)))
    return cells


class Solid:
    """A mesh on show. With an outline colour its edges are the side view's outlines; without, they are lines."""

    def __init__(self, name: str, order: Order = Order.TRUE, *, line_weight: float = 1.0) -> None:
        self.name, self.order, self.line_weight = name, order, line_weight
        self.surface, self._lines = vtkPolyData(), vtkPolyData()
        self.actors = (
            actor_for(self.surface, order),
            actor_for(self._lines, Order.OUTLINE if order is Order.TRUE else order),
        )
        self.matrix = np.eye(4)
        self.joint_offsets: Floats = np.zeros((1, 3))
        self.visible = False
        self.load(EMPTY)

    def load(self, mesh: Mesh, *, outline: Colour | None = None, skin: Skin | None = None) -> None:
        self.mesh, self.skin, self._outlined = mesh, skin, outline is not None
        self._points = mesh.points.astype(np.float32)
        self._colours = np.zeros((len(mesh.points), 3), dtype=np.uint8)
        self._normals = mesh.normals
        self._lit_for: object = None
        points, colours = vtkPoints(), numpy_to_vtk(self._colours)
        points.SetData(numpy_to_vtk(self._points))
        self.surface.SetPolys(_cells(mesh.triangles))
        self._lines.SetLines(_cells(mesh.edges))
        for data in (self.surface, self._lines):
            data.SetPoints(points)
            data.GetPointData().SetScalars(colours)
        self.actors[1].GetMapper().SetScalarVisibility(outline is None)
        if outline is not None:
            self.actors[1].GetProperty().SetColor(*rgb(outline))

    def show(
        self,
        perspective: float,
        position: ArrayLike = (0, 0, 0),
        turn: Floats | None = None,
        *,
        visible: bool = True,
        colours: Floats | None = None,
        stretch: float = 1.0,
    ) -> None:
        """Place it, and light it for a view of that perspective. `colours` stand in for the mesh's own.

        `stretch` along y cannot be seen in the side view, and keeps a tiny thing's far outlines behind its near faces.
        """
        self.visible = bool(visible) and len(self._points) > 0
        self.actors[0].SetVisibility(self.visible and len(self.mesh.triangles) > 0)
        self.actors[1].SetVisibility(
            self.visible and len(self.mesh.edges) > 0 and not (self._outlined and perspective > 0.2)
        )
        if not self.visible:
            return
        self.matrix[:3, :3], self.matrix[:3, 3] = np.eye(3) if turn is None else turn, position
        self.matrix[1, :3] *= stretch
        for actor in self.actors:
            actor.GetUserMatrix().DeepCopy(self.matrix.ravel())
        lighting = (perspective, self.matrix[:3, :3].tobytes()) if colours is None else object()
        if lighting != self._lit_for:
            self._lit_for = lighting
            normals = self._normals if turn is None else self._normals @ turn.T
            self._colours[:] = lit(self.mesh.colours if colours is None else colours, normals, perspective) * 255 + 0.5
            self.surface.GetPointData().GetScalars().Modified()

    def hide(self) -> None:
        self.show(0, visible=False)

    def bend(self, joint_offsets: Floats) -> None:
        """Move the points with their joints, (joints, 3)."""
        if self.skin is not None:
            self.joint_offsets = joint_offsets
            first, second = (joint_offsets.take(joints, axis=0) for joints in self.skin.joints.T)
            self.reshape(self.mesh.points + first + (second - first) * self.skin.weights[:, None])

    def reshape(self, points: Floats, normals: Floats | None = None) -> None:
        """New normals are lit by the next `show`."""
        if normals is not None:
            self._normals, self._lit_for = normals, None
        self._points[:] = points
        self.surface.GetPoints().Modified()

    def set_pen(self, pixels: float) -> None:
        self.actors[1].GetProperty().SetLineWidth(max(1.0, pixels * self.line_weight))
