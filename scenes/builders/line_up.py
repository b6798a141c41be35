"""The other robots of a line-up as one mesh, and the table of how far each is thrown off its course."""

from collections.abc import Hashable, Iterator

import numpy as np
from PIL import Image

from physics.recording.path import Contact
from physics.trajectory import Trajectory
from scenes.builders.builder import Builder
from scenes.builders.building import floor_colour
from scenes.geometry import mesh
from scenes.overlays.stickers import Label
from scenes.shadows import Shadow
from scenes.solid import Order, Part, Solid
from scenes.subjects.line_up import entrants
from scenes.text import words
from scenes.text.lettering import line_height, rounded, small_size, width_of, write
from scenes.viewing import Pose

_RING = np.column_stack([np.cos(np.linspace(0, 2 * np.pi, 33)), np.sin(np.linspace(0, 2 * np.pi, 33)), np.zeros(33)])


class LineUpBuilder(Builder):
    labelled_near = True
    in_closeup = False

    def __init__(self) -> None:
        self._robots, self._starts = Solid("line-up", line_weight=0.7), Solid("starts", Order.OUTLINE, line_weight=1.6)
        self.solids, self.shadows = (self._robots, self._starts), (Shadow(self._robots, Order.OUTLINE, closed=False),)
        self._poses: list[Pose] = []

    def design(self) -> Hashable:
        return self.viewing.trajectory.scenario.beside, self.viewing.trajectory.beside and self.viewing.presenter.size

    def build(self) -> None:
        viewing, theme = self.viewing, self.viewing.theme
        self._shapes = [other.presenter.shape(theme) for other in viewing.beside]
        self._robots.load(mesh.join(shape.mesh for shape in self._shapes), outline=theme.outline)
        rings = [
            mesh.polyline(own.home - viewing.home + _RING * max(0.55 * own.robot_size, 0.06), getattr(theme, colour))
            for own, (_, colour, _) in zip((viewing, *viewing.beside), entrants(viewing.trajectory), strict=True)
        ]
        self._starts.load(mesh.join(rings if viewing.beside else ()))

    def show(self, pose: Pose) -> None:
        viewing = self.viewing
        if not viewing.beside or viewing.view.mode_shape:
            self._poses = []
            return self.hide()
        self._poses = [pose, *(other.pose(pose.instant.time, pose.perspective) for other in viewing.beside)]
        posed = mesh.join(
            shape.posed(own.instant.signals | {"time": own.instant.time}).turned(own.robot_turn).moved(own.robot)
            for shape, own in zip(self._shapes, self._poses[1:], strict=True)
        )
        self._robots.reshape(posed.points, posed.normals)
        self._robots.show(pose.perspective)
        self._starts.show(pose.perspective, np.add(pose.home, (0, 0, 0.003)), visible=viewing.view.layers.trail)
        slab = viewing.floor_middle(pose)[:2] + np.array([[-1], [1]]) * (viewing.half if viewing.floor else 1e3)
        return self.shadows[0].show(pose.perspective, floor_colour(viewing, viewing.floor), pose.home[2] + 0.001, slab)

    def rigid_parts(self) -> Iterator[Solid | Part]:
        for (name, _, _), shape, pose in zip(
            entrants(self.viewing.trajectory)[1:], self._shapes, self._poses[1:], strict=False
        ):
            yield Part.at(name, shape.mesh, pose.robot, pose.robot_turn)

    def labels(self, pose: Pose) -> list[Label]:
        viewing, labels = self.viewing, []
        for (name, colour, _), own, at in zip(
            entrants(viewing.trajectory), (viewing, *viewing.beside), self._poses, strict=False
        ):
            above = np.add(at.foot, (0, 0, own.robot_height + 0.03))
            labels.append(Label(name, getattr(viewing.theme, colour), above, ((0, 1), (0, 3), (0, 5), (1, 1), (-1, 1))))
        return labels

    def legend(self, em: int) -> Image.Image | None:
        if not self._poses:
            return None
        theme, em, time = self.viewing.theme, small_size(em), self._poses[0].instant.time
        rows = [("Off course", "now", "most", "muted")]
        rows += [(name, *_thrown(run, time), colour) for name, colour, run in entrants(self.viewing.trajectory)]
        first, other, line = max(width_of(row[0], em) for row in rows), width_of("000.0 cm", em) + em, line_height(em)
        image = rounded(first + 2 * other + em, line * len(rows), round(0.35 * em), theme.paper + "e6").copy()
        for index, (name, now, most, colour) in enumerate(rows):
            write(image, em / 2, index * line, name, em, getattr(theme, colour))
            for column, text in enumerate((now, most), 1):
                ink = theme.ink if index else theme.muted
                write(image, em / 2 + first + column * other - width_of(text, em), index * line, text, em, ink)
        return image


def _thrown(run: Trajectory, time: float) -> tuple[str, str]:
    """Now, and the most so far."""
    sample = min(round(time / run.ground.dt), len(run.time) - 1)
    now = "fell" if run.robot.contact[sample] == Contact.FALLEN else words.length(run.off_course[sample], 0.5)
    return now, words.length(run.off_course[: sample + 1].max(), 0.5)
