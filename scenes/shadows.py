"""Shadows: flattened onto a plane, or blotted onto a solid of any shape."""

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkPlane

from physics.units import Floats
from scenes.solid import SHADE, SUN, Order, Solid, actor_for
from scenes.theme import Colour, rgb


class Blot:
    """The soft shadow of a plate on a solid of any shape, worked out for each pixel."""

    def __init__(self, receiver: Solid) -> None:
        actor = receiver.actors[0]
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
        self.show(0, np.zeros(3), np.eye(3), (1, 1))

    def show(self, perspective: float, middle: Floats, turn: Floats, half_sides: tuple[float, float]) -> None:
        """The plate is placed in the receiver's own axes."""
        normal = turn[:, 2] if turn[:, 2] @ SUN > 0.2 else np.array([0, 0, 1.0])
        onto_plate = np.eye(3) - np.outer(SUN, normal) / (SUN @ normal)
        rows = (*(turn.T[:2] @ onto_plate / np.array(half_sides)[:, None]), normal)
        for name, row in zip(("along", "across", "above"), rows, strict=True):
            self._uniforms.SetUniform4f(name, [*row, -row @ middle])
        self._uniforms.SetUniform4f("shade", [0, 0, 0, perspective * (1 - SHADE.mean()) * 1.3])


class Shadow:
    """A solid, flattened along the sun's rays onto a plane."""

    def __init__(self, caster: Solid, order: Order, *, closed: bool = True) -> None:
        self._caster, self.order = caster, order
        self.actors = (actor_for(caster.surface, order),)
        self.actors[0].GetMapper().ScalarVisibilityOff()
        self.actors[0].GetProperty().SetBackfaceCulling(closed)  # then its sunlit faces alone give the whole shadow
        self._bounds: list[vtkPlane] = []

    def show(
        self, perspective: float, surface: Colour, height: float, within: Floats | None = None, rise: float = 0.0
    ) -> None:
        """`within` holds the low and high corners (2, 2) of the surface, if it ends. It lies at `height + rise·x`."""
        actor = self.actors[0]
        actor.SetVisibility(self._caster.visible and perspective > 0)
        if not actor.GetVisibility():
            return
        plane = np.array([-rise, 0, 1, -height])
        # Not quite flat, or VTK could not invert it.
        flatten = np.eye(4) - (1 - 1e-5) * np.outer(np.append(SUN, 0), plane) / max(SUN @ plane[:3], 0.05)
        actor.GetUserMatrix().DeepCopy((flatten @ self._caster.matrix).ravel())
        actor.GetProperty().SetColor(*(rgb(surface) * (1 + (SHADE - 1) * perspective)))
        if within is not None:
            self._clip(within)

    def hide(self) -> None:
        self.actors[0].VisibilityOff()

    def _clip(self, corners: Floats) -> None:
        if not self._bounds:
            self._bounds = [vtkPlane() for _ in range(4)]
            for plane, normal in zip(self._bounds, ((1, 0), (0, 1), (-1, 0), (0, -1)), strict=True):
                plane.SetNormal(*normal, 0)
                self.actors[0].GetMapper().AddClippingPlane(plane)
        for index, plane in enumerate(self._bounds):
            plane.SetOrigin(*corners[index // 2], 0)
