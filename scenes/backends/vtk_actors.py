"""A scene graph as VTK actors. A node is one actor however many parts it has, which a software renderer needs."""

from collections.abc import Iterator

import numpy as np
import vtkmodules.vtkRenderingOpenGL2  # noqa: F401 - registers the OpenGL mappers
from PIL import Image
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkImageData, vtkPlane, vtkPolyData
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkTexture

from physics.units import Floats
from scenes.geometry.graph import Blot, Node, Order, SceneGraph, Shadow
from scenes.geometry.light import SHADE, SUN, lit
from scenes.geometry.mesh import Indices, Mesh
from scenes.theme import rgb

_DEPTHS = {  # as GLSL
    Order.SKY: "0.9999 * gl_Position.w",
    Order.SECTION: "0.9998 * gl_Position.w",
    Order.LAND: "0.9997 * gl_Position.w",
    Order.SKYLINE: "0.9996 * gl_Position.w",
    Order.LAND_SHADOW: "0.9995 * gl_Position.w",
    Order.PAVING: "0.9994 * gl_Position.w",
    Order.PAVING_SHADOW: "0.9993 * gl_Position.w",
    Order.MARKINGS: "0.9992 * gl_Position.w",
    Order.OUTLINE: "gl_Position.z - 0.00005 * gl_Position.w",
    Order.OVER: "-0.999 * gl_Position.w",
    Order.TOPMOST: "-0.9995 * gl_Position.w",
}


class Actors:
    def __init__(self) -> None:
        self._nodes: dict[Node, _NodeActors] = {}
        self._shadows: dict[Shadow, _ShadowActor] = {}

    def load(self, graph: SceneGraph) -> None:
        """A node that was in the last graph keeps its actors."""
        self._nodes = {node: self._nodes.get(node) or _NodeActors(node) for node in graph.nodes}
        self._shadows = {
            shadow: self._shadows.get(shadow) or _ShadowActor(shadow, self._nodes[shadow.caster].surface)
            for shadow in graph.shadows
        }

    def in_order(self, of_closeup: bool) -> Iterator[vtkActor]:
        """The nearest first, so that a software renderer skips what is hidden."""
        drawn: list[tuple[Node | Shadow, _NodeActors | _ShadowActor]] = [*self._nodes.items(), *self._shadows.items()]
        for item, own in sorted(drawn, key=lambda pair: pair[0].order):
            if item.in_closeup or not of_closeup:
                yield from own.actors

    def follow(self) -> None:
        """Brings the actors to where the graph is now."""
        for node in self._nodes.values():
            node.follow()
        for shadow in self._shadows.values():
            shadow.follow()

    def set_line_width(self, pixels: float) -> None:
        for node, own in self._nodes.items():
            own.actors[1].GetProperty().SetLineWidth(max(1.0, pixels * node.line_weight))


def image_data(image: Image.Image) -> vtkImageData:
    data = vtkImageData()
    data.SetDimensions(*image.size, 1)
    data.GetPointData().SetScalars(numpy_to_vtk(np.asarray(image)[::-1].reshape(-1, len(image.mode)), deep=True))
    return data


def _actor(data: vtkPolyData, order: Order) -> vtkActor:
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
        code = f"{hook}\n  gl_Position.z = {_DEPTHS[order]};\n"
        actor.GetShaderProperty().AddVertexShaderReplacement(hook, True, code, False)
    return actor


def _cells(indices: Indices) -> vtkCellArray:
    cells = vtkCellArray()
    offsets = np.arange(0, indices.size + 1, indices.shape[1])
    cells.SetData(*(numpy_to_vtkIdTypeArray(np.ravel(array), deep=True) for array in (offsets, indices)))
    return cells


class _NodeActors:
    """Its faces, and its lines."""

    def __init__(self, node: Node) -> None:
        self._node, self.surface, self._lines = node, vtkPolyData(), vtkPolyData()
        line_order = Order.OUTLINE if node.order is Order.TRUE else node.order
        self.actors = _actor(self.surface, node.order), _actor(self._lines, line_order)
        self._mesh: Mesh | None = None
        self._blot: _BlotShader | None = None
        self._shown, self._revision, self._points = False, -1, np.zeros((0, 3), np.float32)

    def follow(self) -> None:
        node, (faces, lines) = self._node, self.actors
        if not (node.visible or self._shown):
            return
        self._shown = node.visible
        faces.SetVisibility(node.visible and len(node.mesh.triangles) > 0)
        outlines_have_faded = node.outline is not None and node.perspective > 0.2
        lines.SetVisibility(node.visible and len(node.mesh.edges) > 0 and not outlines_have_faded)
        if not node.visible:
            return
        if node.mesh is not self._mesh:
            self._load(node)
        if node.revision != self._revision:
            self._revision, self._points[:] = node.revision, node.points
            self.surface.GetPoints().Modified()
        for actor in self.actors:
            actor.GetUserMatrix().DeepCopy(node.matrix.ravel())
        self._light(node)
        if node.blot:
            self._blot = self._blot or _BlotShader(faces)
            self._blot.show(node.blot)

    def _load(self, node: Node) -> None:
        self._mesh, self._revision = node.mesh, -1
        self._points, self._colours = np.zeros_like(node.points, np.float32), np.zeros_like(node.points, np.uint8)
        self._lit_for: object = None
        self._lit_normals: object = None
        points, colours = vtkPoints(), numpy_to_vtk(self._colours)
        points.SetData(numpy_to_vtk(self._points))
        self.surface.SetPolys(_cells(node.mesh.triangles))
        self._lines.SetLines(_cells(node.mesh.edges))
        for data in (self.surface, self._lines):
            data.SetPoints(points)
            data.GetPointData().SetScalars(colours)
        self.actors[1].GetMapper().SetScalarVisibility(node.outline is None)
        if node.outline is not None:
            self.actors[1].GetProperty().SetColor(*rgb(node.outline))
        self._load_texture(node)

    def _load_texture(self, node: Node) -> None:
        """One actor can hold one, and so takes its first material's."""
        texture, places = None, None
        if image := node.materials[0].texture:
            texture, places = vtkTexture(), numpy_to_vtk(node.mesh.texture_coordinates, deep=True)
            texture.SetInputData(image_data(image))
            texture.InterpolateOn()
        self.actors[0].SetTexture(texture)
        self.surface.GetPointData().SetTCoords(places)

    def _light(self, node: Node) -> None:
        lighting = (node.perspective, node.matrix[:3, :3].tobytes()) if node.colours is None else object()
        if lighting != self._lit_for or node.normals is not self._lit_normals:
            self._lit_for, self._lit_normals = lighting, node.normals
            normals = node.normals if node.turn is None else node.normals @ node.turn.T
            colours = node.mesh.colours if node.colours is None else node.colours
            self._colours[:] = lit(colours, normals, node.perspective) * 255 + 0.5
            self.surface.GetPointData().GetScalars().Modified()


class _BlotShader:
    """Works the blot out for each pixel."""

    def __init__(self, actor: vtkActor) -> None:
        actor.GetMapper().SetVBOShiftScaleMethod(0)  # the shader needs the points as they are given
        shader = actor.GetShaderProperty()
        shade = "1 - shade.a * (1 - smoothstep(0.8, 1.15, pow(dot(reach, reach), 0.25))) * step(dot(at, above), 0)"
        darken = f"vec2 reach = vec2(dot(at, along), dot(at, across)); reach *= reach; gl_FragData[0].rgb *= {shade};"
        for add, hook, code in (
            (shader.AddVertexShaderReplacement, "//VTK::Color::Dec", "out vec4 at;"),
            (shader.AddVertexShaderReplacement, "//VTK::Color::Impl", "at = vertexMC;"),
            (shader.AddFragmentShaderReplacement, "//VTK::Color::Dec", "in vec4 at;"),
            (shader.AddFragmentShaderReplacement, "//VTK::Light::Impl", darken),
        ):
            add(hook, True, f"{hook}\n{code}\n", False)
        self._uniforms = shader.GetFragmentCustomUniforms()

    def show(self, blot: Blot) -> None:
        normal = blot.turn[:, 2] if blot.turn[:, 2] @ SUN > 0.2 else np.array([0, 0, 1.0])
        onto_plate = np.eye(3) - np.outer(SUN, normal) / (SUN @ normal)
        rows = (*(blot.turn.T[:2] @ onto_plate / np.array(blot.half_sides)[:, None]), normal)
        for name, row in zip(("along", "across", "above"), rows, strict=True):
            self._uniforms.SetUniform4f(name, [*row, -row @ blot.middle])
        self._uniforms.SetUniform4f("shade", [0, 0, 0, blot.strength * (1 - SHADE.mean()) * 1.3])


class _ShadowActor:
    def __init__(self, shadow: Shadow, surface: vtkPolyData) -> None:
        self._shadow, self.actors = shadow, (_actor(surface, shadow.order),)
        self.actors[0].GetMapper().ScalarVisibilityOff()
        self.actors[0].GetProperty().SetBackfaceCulling(shadow.closed)
        self._bounds: list[vtkPlane] = []

    def follow(self) -> None:
        shadow, (actor,) = self._shadow, self.actors
        actor.SetVisibility(shadow.visible)
        if not shadow.visible:
            return
        actor.GetUserMatrix().DeepCopy(shadow.matrix.ravel())
        actor.GetProperty().SetColor(*shadow.colour)
        if shadow.within is not None:
            self._clip(shadow.within)

    def _clip(self, corners: Floats) -> None:
        if not self._bounds:
            self._bounds = [vtkPlane() for _ in range(4)]
            for plane, normal in zip(self._bounds, ((1, 0), (0, 1), (-1, 0), (0, -1)), strict=True):
                plane.SetNormal(*normal, 0)
                self.actors[0].GetMapper().AddClippingPlane(plane)
        for index, plane in enumerate(self._bounds):
            plane.SetOrigin(*corners[index // 2], 0)
