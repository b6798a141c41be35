"""Marks on the building: its undeformed outline, and the dimension of the roof's drift."""

from collections.abc import Hashable

import numpy as np

from scenes import mesh, words
from scenes.props.building import EDGE
from scenes.props.prop import Prop
from scenes.solid import Order, Solid
from scenes.staging import HALF, Pose, Staging
from scenes.stickers import Label


class DriftMarks(Prop):
    in_closeup = False

    def __init__(self) -> None:
        self._outline = Solid("undeformed outline", Order.OUTLINE, line_weight=0.9)
        self._dimension = Solid("drift dimension", Order.OUTLINE, line_weight=1.5)
        self.solids = (self._outline, self._dimension)

    def design(self) -> Hashable:
        return tuple(self.staging.elevations)

    def load(self, staging: Staging) -> None:
        super().load(staging)
        self._two_way = bool(staging.trajectory.roof_drift[:, 1].any())

    def build(self) -> None:
        theme, top, dash = self.staging.theme, self.staging.elevations[-1], self.staging.size / 75
        corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
        up = np.array([0, 0, top])
        lines = [mesh.dashed(corner * EDGE, corner * EDGE + up, dash, theme.muted) for corner in corners[:3]]
        lines += [
            mesh.dashed(corners[side] * HALF + up, corners[side - 1] * HALF + up, dash, theme.muted)
            for side in range(4)
        ]
        self._outline.load(mesh.join(lines).widened(self.staging.widening))
        self._dimension.load(mesh.segments(np.zeros((5, 2, 3)), theme.roof))

    @property
    def _rise(self) -> float:
        return 0.04 * min(self.staging.size, max(12.0, 0.8 * self.staging.top))

    def show(self, pose: Pose) -> None:
        staging, view = self.staging, self.staging.view
        # In the side view they come forward, so that nothing hides them.
        forward = pose.ground - np.array([0, 8 * (1 - pose.depth) ** 8, 0])
        self._outline.show(pose.depth, forward, visible=view.layers.outline)
        rest = np.array([-staging.half, -staging.half, staging.elevations[-1]])
        moved = rest + pose.joints[staging.trajectory.structure.roof + 1]
        up, slash = np.array([0, 0, self._rise]), np.array([1, 0, 1]) * 0.14 * self._rise
        lines = [(end + 0.12 * up, end + 1.25 * up) for end in (rest, moved)]
        lines += [(end + up - slash, end + up + slash) for end in (rest, moved)]
        self._dimension.reshape(np.reshape([*lines, (rest + up, moved + up)], (-1, 3)))
        self._dimension.show(pose.depth, forward, visible=view.layers.dimension and not view.mode_shape)

    def labels(self, pose: Pose) -> list[Label]:
        if not self._dimension.visible:
            return []
        staging = self.staging
        peak = staging.trajectory.summary.peak_roof_drift_m
        x, y = pose.instant.drifts[staging.trajectory.structure.roof]
        # The side view cannot show y, so its dimension measures what it does show.
        name, drift = ("x drift", abs(x)) if self._two_way and not pose.depth else ("drift", float(np.hypot(x, y)))
        anchor = staging.carried(pose) + np.array(
            [-staging.half, -staging.half, staging.elevations[-1] + 1.3 * self._rise]
        )
        sides: tuple[tuple[float, float], ...] = ((0, 1), (-1, 1))
        if len(staging.elevations) > 3:  # there is no room above a tall building, so it stands beside the dimension
            anchor[0] -= staging.exaggeration * peak
            sides = ((-1, -0.3), (-1, -2), (0.6, 1), (-1.2, -4))
        return [
            Label(
                f"{name} {words.length(drift, peak)}",
                staging.theme.roof,
                anchor,
                sides,
                f"{name} {words.length(peak)}",
            )
        ]
