"""Marks on the building: its undeformed outline, and the dimension of the roof's drift."""

from collections.abc import Hashable

import numpy as np

from physics.building.turning import swept
from physics.units import Floats
from scenes.builders.builder import Builder, keep_out_of_the_closeup
from scenes.geometry import mesh
from scenes.geometry.graph import Node, Order
from scenes.text import words
from scenes.text.labels import Label
from scenes.viewing import Pose, Viewing


class DriftMarks(Builder):
    def __init__(self) -> None:
        self._outline = Node("undeformed outline", Order.OUTLINE, line_weight=0.9)
        self._dimension = Node("drift dimension", Order.OUTLINE, line_weight=1.5)
        self.nodes = (self._outline, self._dimension)
        keep_out_of_the_closeup(*self.nodes)

    def design(self) -> Hashable:
        return self.viewing.outline

    def load(self, viewing: Viewing) -> None:
        super().load(viewing)
        self._two_way = bool(viewing.run.roof_drift[:, 1].any() or viewing.run.structure.torsion)

    def build(self) -> None:
        theme, top, dash = self.viewing.theme, self.viewing.outline.elevations[-1], self.viewing.scale / 75
        corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
        up, outline = np.array([0, 0, top]), self.viewing.outline
        feet, roof = corners * (*outline.outer, 0), corners * (*outline.plan.half_sides, 0) + up
        lines = [mesh.dashed(foot, foot + up, dash, theme.muted) for foot in feet[:3]]
        lines += [mesh.dashed(roof[side], roof[side - 1], dash, theme.muted) for side in range(4)]
        self._outline.load(mesh.join(lines))
        self._dimension.load(mesh.segments(np.zeros((5, 2, 3)), theme.roof))

    @property
    def _corner(self) -> Floats:
        """The roof's front left one, at rest, where the drift is measured."""
        return np.append(self.viewing.outline.plan.corners[0], self.viewing.outline.elevations[-1])

    @property
    def _rise(self) -> float:
        return 0.04 * min(self.viewing.scale, max(12.0, 0.8 * self.viewing.top))

    def show(self, pose: Pose) -> None:
        viewing, view = self.viewing, self.viewing.view
        # In the side view they come forward, so that nothing hides them.
        forward = pose.ground - np.array([0, 8 * (1 - pose.perspective) ** 8, 0])
        camera = viewing.camera_at(pose.perspective)
        rides = camera == "plant" and bool(viewing.exhibits)  # from there, its dashes only fray the floor's edge
        self._outline.show(pose.perspective, forward, visible=view.layers.outline and not rides)
        rest, roof = self._corner, pose.carrier_matrices[viewing.run.structure.roof + 1]
        moved = roof[:3, :3] @ rest + roof[:3, 3]
        up, slash = np.array([0, 0, self._rise]), np.array([1, 0, 1]) * 0.14 * self._rise
        lines = [(end + 0.12 * up, end + 1.25 * up) for end in (rest, moved)]
        lines += [(end + up - slash, end + up + slash) for end in (rest, moved)]
        self._dimension.reshape(np.reshape([*lines, (rest + up, moved + up)], (-1, 3)))
        measured = view.layers.dimension and not view.mode_shape and camera != "follow"
        self._dimension.show(pose.perspective, forward, visible=measured)

    def labels(self, pose: Pose) -> list[Label]:
        if not self._dimension.visible:
            return []
        viewing, structure = self.viewing, self.viewing.run.structure
        peak = viewing.run.summary.peak_corner_drift_m
        x, y = (pose.instant.drifts + swept(pose.instant.twists, self._corner))[structure.roof]
        # The side view cannot show y, so its dimension measures what it does show.
        name, drift = (
            ("x drift", abs(x)) if self._two_way and not pose.perspective else ("drift", float(np.hypot(x, y)))
        )
        if structure.torsion:
            name = f"this corner's {name}"
        elif structure.floors.start and viewing.world.furnished:
            name = f"{name} with bearings"  # or calm rooms would seem to belie it
        anchor = viewing.carried(pose) + self._corner + (0, 0, 1.3 * self._rise)
        sides: tuple[tuple[float, float], ...] = ((0, 1), (-1, 1))
        # There is no room above a tall building, so it stands beside the dimension.
        if len(viewing.outline.elevations) > 3 and viewing.top > viewing.outline.plan.width:
            anchor[0] -= viewing.exaggeration * peak
            sides = ((-1, -0.3), (-1, -2), (0.6, 1), (-1.2, -4))
        return [
            Label(
                f"{name} {words.length(drift, peak)}",
                viewing.theme.roof,
                anchor,
                sides,
                f"{name} {words.length(peak)}",
                telling=1,
            )
        ]
