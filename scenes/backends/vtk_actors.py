"""A node as VTK actors. However many parts it has, a shader poses them, so a frame sends no points."""

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkDataArray, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPlane

from physics.units import Floats
from scenes.backends.shading import LAYERS, ride_of, source
from scenes.backends.vtk_shaders import ShadedActor, Uniforms, cells
from scenes.geometry.finish import finish_of
from scenes.geometry.graph import Node, Order
from scenes.geometry.mesh import Mesh
from scenes.theme import rgb

_OF_A_SURFACE = ("ride", "facing", "units", "shades", "margins")


class NodeActors:
    """Its solid faces, those that are seen through, and its lines; and the faces that stop the light."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self._solid, self._clear = ShadedActor(_OF_A_SURFACE), ShadedActor(_OF_A_SURFACE)
        self.lines = _lines(Order.OUTLINE if node.order is Order.TRUE else node.order)
        self.depths = ShadedActor(("ride",))
        self.drawn = (self._solid, self._clear, self.lines)
        self._all = (*self.drawn, self.depths)
        self.depths.mapper.ScalarVisibilityOff()
        _blend(self._clear, True)
        for own in self.drawn:
            own.actor.SetUseBounds(node.order is Order.TRUE and not node.scenery)
        self._cut = vtkPlane()
        self._mesh: Mesh | None = None
        self._painted: object = None
        self._revision, self._finished = -1, False
        self.stops_light, self._has_normals = False, False

    def follow(self) -> None:
        """Sends whatever has changed of its mesh."""
        node = self.node
        if node.visible and node.mesh is not self._mesh:
            self._load(node)
        outlines_have_faded = node.outline is not None and node.perspective > 0.2
        for own, wanted in zip(self.drawn, (True, True, not outlines_have_faded), strict=True):
            own.actor.SetVisibility(node.visible and wanted and own.data.GetNumberOfCells() > 0)
        if not node.visible:
            return
        if node.revision != self._revision:
            self._revision, self._points[:] = node.revision, node.rest_points
            self.bounds = np.array([self._points.min(axis=0), self._points.max(axis=0)])
            self._solid.data.GetPoints().Modified()
        self._paint(node)
        _blend(self._solid, node.opacity < 1)

    @property
    def is_lit(self) -> bool:
        """What has no normals needs the light only to pale with distance."""
        node = self.node
        return node.perspective > 0 and (self._has_normals or (node.scenery and node.order is not Order.SKY))

    def place(self, placements: int, first: int, cut_height: float | None) -> None:
        """Tells its shaders the unit of the placements' texture, and where its own begin there."""
        node = self.node
        cut = None if node.cut_before is None else (0.0, -1.0, 0.0, float(node.cut_before))
        cut = cut if cut_height is None else (0.0, 0.0, 1.0, -float(cut_height))
        self._cutting = ("CUT",) if cut else ()
        self._solid.actor.GetProperty().SetBackfaceCulling(node.closed and node.cut_before is None)
        placing = {"placements": placements, "first": first, "bends": float(bool(node.skin))}
        self._uniforms: Uniforms = {**placing, "opacity": float(node.opacity), "cut": cut or (0.0, 0.0, 1.0, 0.0)}
        self.depths.use("depth", ("FADING",) * (node.opacity < 1) + self._cutting)
        self.depths.give(self._uniforms)
        if self.lines.actor.GetVisibility():
            self.lines.give(placing)
            self._cut_the_lines(cut)

    def shade(self, definitions: tuple[str, ...], veil: Uniforms, daylight: float, *light: Uniforms) -> None:
        """After `place`. `definitions` choose the parts of the light."""
        node, lit = self.node, self.is_lit
        veil = veil if Order.TRUE <= node.order <= Order.LAND and not node.scenery else {}
        glow = daylight if node.order in (Order.TRUE, Order.OUTLINE) else 1.0  # of what no light is worked out for
        if self.lines.actor.GetVisibility():
            self.lines.give(veil or {"veil_tint": (0.0, 0.0, 0.0, 0.0)})
            self.lines.actor.GetProperty().SetDiffuse(glow)
        if lit and not self._finished:
            self._finish(node)
        for faces in (self._solid, self._clear):
            if faces.actor.GetVisibility():
                faces.use("surface", (*(definitions if lit else ()), *self._cutting, *(["VEILED"] if veil else ())))
                faces.give({**self._uniforms, "perspective": float(node.perspective), "layer": LAYERS[node.order]})
                for uniforms in light if lit else ():
                    faces.give(uniforms)
                faces.give({"ruined": float(node.ruined), "fill": node.fill} if lit else {})
                faces.give({**veil, "glow": 1.0 if lit else glow})

    def _cut_the_lines(self, cut: tuple[float, float, float, float] | None) -> None:
        mapper = self.lines.mapper
        if cut:
            self._cut.SetNormal(*(-own for own in cut[:3]))
            self._cut.SetOrigin(*(-cut[3] * own for own in cut[:3]))
        if bool(cut) != bool(mapper.GetNumberOfClippingPlanes()):
            mapper.AddClippingPlane(self._cut) if cut else mapper.RemoveAllClippingPlanes()
            mapper.Modified()

    def _load(self, node: Node) -> None:
        self._mesh, self._revision, self._finished, count = node.mesh, -1, False, len(node.rest_points)
        self._points, self._colours = np.zeros((count, 3), np.float32), np.zeros((count, 4), np.uint8)
        points, colours, ride = vtkPoints(), numpy_to_vtk(self._colours), _array("ride", ride_of(node))
        points.SetData(numpy_to_vtk(self._points))
        for own in self._all:
            own.data.Initialize()
            own.data.SetPoints(points)
            own.data.GetPointData().SetScalars(colours)
            own.data.GetPointData().AddArray(ride)
        triangles, lit = node.mesh.triangles, node.lit_triangles
        for own, faces in (
            (self._solid, triangles[~node.clear]),
            (self._clear, triangles[node.clear]),
            (self.depths, lit),
        ):
            own.data.SetPolys(cells(faces))
            own.actor.GetProperty().SetBackfaceCulling(node.closed)
        self.stops_light, self._has_normals = len(lit) > 0, bool(node.mesh.normals.any())
        self.lines.data.SetLines(cells(node.mesh.edges))
        self.lines.mapper.SetScalarVisibility(node.outline is None)
        if node.outline is not None:
            self.lines.actor.GetProperty().SetColor(*rgb(node.outline))
        self._painted = None

    def _paint(self, node: Node) -> None:
        """Builders may write into the arrays that they gave, so it is the values that are compared."""
        given = tuple(None if own is None else own.tobytes() for own in (node.colours, node.opacities))
        if given != self._painted:
            self._painted = given
            self._colours[:, :3] = (
                np.clip(node.mesh.colours if node.colours is None else node.colours, 0, 1) * 255 + 0.5
            )
            self._colours[:, 3] = 255 if node.opacities is None else node.opacities * 255 + 0.5
            self._solid.data.GetPointData().GetScalars().Modified()

    def _finish(self, node: Node) -> None:
        """Only the 3D view needs this."""
        self._finished, finish = True, finish_of(node.mesh, node.materials, node.material_of)
        facing = np.column_stack([node.mesh.normals, finish.gloss])
        for name, values in zip(_OF_A_SURFACE[1:], (facing, finish.units, finish.shades, finish.margins), strict=True):
            array = _array(name, values)
            for own in (self._solid, self._clear):
                own.data.GetPointData().AddArray(array)


def _blend(faces: ShadedActor, blended: bool) -> None:
    faces.actor.SetForceOpaque(not blended)
    faces.actor.SetForceTranslucent(blended)


def _array(name: str, values: Floats) -> vtkDataArray:
    array = numpy_to_vtk(np.ascontiguousarray(values, np.float32), deep=True)
    array.SetName(name)
    return array


def _lines(order: Order) -> ShadedActor:
    """They keep VTK's own shaders, which know how to draw a wide line on any driver."""
    lines, (of_z, of_w) = ShadedActor(("ride",)), LAYERS[order]
    posing = "vec3 at_rest; vec4 posed = vec4(vertexMC * pose(vertexMC, at_rest), 1);\n#define vertexMC posed\n"
    depth = f"\n  gl_Position.z = {of_z} * gl_Position.z + {of_w} * gl_Position.w;"
    depth += "\n  if (veil_tint.a > 0.9 && veiled(at_rest) > 0.5) gl_Position.z = 1e6 * gl_Position.w;"  # out of sight
    for hook, code in (
        ("//VTK::CustomUniforms::Dec", source("placing.glsl") + source("veil.glsl")),
        ("//VTK::CustomBegin::Impl", posing),
        ("//VTK::PositionVC::Impl", f"//VTK::PositionVC::Impl{depth}"),
    ):
        lines.shader.AddVertexShaderReplacement(hook, True, code, False)
    return lines
