"""A run as a free-standing 3D model: the solids of the 3D view on their yard, and a plaque."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from physics.trajectory import Trajectory
from physics.units import Floats
from scenes.builders import Cast
from scenes.cameras.named import OVERVIEW
from scenes.cameras.shot import Shot
from scenes.geometry import mesh
from scenes.solid import Part, Solid
from scenes.text import words
from scenes.text.lettering import line_height, shortened, write
from scenes.view import View
from scenes.viewing import HALF, viewed

_PLAQUE_TEXT = 40  # pixels


class Model:
    def __init__(self, run: Trajectory, view: View) -> None:
        self.viewing, self._cast = viewed(run, view), Cast()
        self._cast.load(self.viewing, None)
        self._base = Solid("ground")
        along, across = self.viewing.yard.T - [(0, 0), (1.2 * self.viewing.widening, 0)]
        self._base.load(mesh.box(along, across, (-0.5, 0), self.viewing.theme.paving))
        self.pose(0)

    def pose(self, time: float) -> None:
        pose = self.viewing.pose(time, perspective=1)
        self._cast.show(pose, surroundings=False)
        self._base.show(1, pose.ground)

    def solids(self) -> Iterator[Solid | Part]:
        """The ground first. Each holds its mesh, and its place in the last pose."""
        yield self._base
        for builder in self._cast.builders:
            yield from builder.rigid_parts()

    @property
    def shot(self) -> Shot:
        return OVERVIEW.fitted(self.viewing.envelope, 1.5, (0.1, 0.2, 0.9, 0.9))

    def plaque(self) -> tuple[Floats, Image.Image]:
        """Its corners on the ground, anticlockwise from the bottom left, and its picture."""
        theme, em = self.viewing.theme, _PLAQUE_TEXT
        image = Image.new("RGB", (1024, 256), theme.paper)
        lines = (self.viewing.trajectory.title, self.viewing.note, words.DISCLAIMER)
        for row, text in enumerate(lines):
            line = shortened(text, image.width - 2 * em, em, bold=not row)
            write(image, em, 35 + row * line_height(em), line, em, theme.muted if row else theme.ink, bold=not row)
        near, far = -HALF - 2.9, -HALF - 1.1
        return np.array(
            [(-3.6, near, 0.02), (3.6, near, 0.02), (3.6, far, 0.02), (-3.6, far, 0.02)]
        ) * self.viewing.widening, image
