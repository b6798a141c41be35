"""Marks on the building: its undeformed outline, and the dimension of the roof's drift."""

from collections.abc import Hashable

import numpy as np

from scenes.builders.builder import Builder
from scenes.builders.building import EDGE
from scenes.geometry import mesh
from scenes.overlays.stickers import Label
from scenes.solid import Order, Solid
from scenes.text import words
from scenes.viewing import HALF, Pose, Viewing


class DriftMarks(Builder):
    in_closeup = False

    def __init__(self) -> None:
        self._outline = Solid("undeformed outline", Order.OUTLINE, line_weight=0.9)
        self._dimension = Solid("drift dimension", Order.OUTLINE, line_weight=1.5)
        self.solids = (self._outline, self._dimension)

    def design(self) -> Hashable:
        return tuple(self.viewing.elevations)

    def load(self, viewing: Viewing) -> None:
        super().load(viewing)
        self._two_way = bool(viewing.trajectory.roof_drift[:, 1].any())

    def build(self) -> None:
        theme, top, dash = self.viewing.theme, self.viewing.elevations[-1], self.viewing.size / 75
        corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
        up = np.array([0, 0, top])
        lines = [mesh.dashed(corner * EDGE, corner * EDGE + up, dash, theme.muted) for corner in corners[:3]]
        lines += [
            mesh.dashed(corners[side] * HALF + up, corners[side - 1] * HALF + up, dash, theme.muted)
            for side in range(4)
        ]
        self._outline.load(mesh.join(lines).widened(self.viewing.widening))
        self._dimension.load(mesh.segments(np.zeros((5, 2, 3)), theme.roof))

    @property
    def _rise(self) -> float:
        return 0.04 * min(self.viewing.size, max(12.0, 0.8 * self.viewing.top))

    def show(self, pose: Pose) -> None:
        viewing, view = self.viewing, self.viewing.view
        # In the side view they come forward, so that nothing hides them.
        forward = pose.ground - np.array([0, 8 * (1 - pose.perspective) ** 8, 0])
        self._outline.show(pose.perspective, forward, visible=view.layers.outline)
        rest = np.array([-viewing.half, -viewing.half, viewing.elevations[-1]])
        moved = rest + pose.joints[viewing.trajectory.structure.roof + 1]
        up, slash = np.array([0, 0, self._rise]), np.array([1, 0, 1]) * 0.14 * self._rise
        lines = [(end + 0.12 * up, end + 1.25 * up) for end in (rest, moved)]
        lines += [(end + up - slash, end + up + slash) for end in (rest, moved)]
        self._dimension.reshape(np.reshape([*lines, (rest + up, moved + up)], (-1, 3)))
        self._dimension.show(pose.perspective, forward, visible=view.layers.dimension and not view.mode_shape)

    def labels(self, pose: Pose) -> list[Label]:
        if not self._dimension.visible:
            return []
        viewing = self.viewing
        peak = viewing.trajectory.summary.peak_roof_drift_m
        x, y = pose.instant.drifts[viewing.trajectory.structure.roof]
        # The side view cannot show y, so its dimension measures what it does show.
        name, drift = (
            ("x drift", abs(x)) if self._two_way and not pose.perspective else ("drift", float(np.hypot(x, y)))
        )
        anchor = viewing.carried(pose) + np.array(
            [-viewing.half, -viewing.half, viewing.elevations[-1] + 1.3 * self._rise]
        )
        sides: tuple[tuple[float, float], ...] = ((0, 1), (-1, 1))
        if len(viewing.elevations) > 3:  # there is no room above a tall building, so it stands beside the dimension
            anchor[0] -= viewing.exaggeration * peak
            sides = ((-1, -0.3), (-1, -2), (0.6, 1), (-1.2, -4))
        return [
            Label(
                f"{name} {words.length(drift, peak)}",
                viewing.theme.roof,
                anchor,
                sides,
                f"{name} {words.length(peak)}",
            )
        ]
