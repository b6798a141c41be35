"""The survivor. That they wave until they are reached is illustration."""

from collections.abc import Sequence

import numpy as np

from physics.control.mission import REACHED
from physics.rotations import rotation
from physics.units import Floats
from physics.world.body import Body
from physics.world.survivor import RAISED_ARM, SURVIVOR
from scenes.builders.bodies import Bodies
from scenes.geometry.mesh import Indices, Mesh
from scenes.robots.searcher import is_a_secret
from scenes.text.labels import Label
from scenes.viewing import Pose


def _reached(pose: Pose) -> bool:
    return any(robot.state.doing == REACHED for robot in pose.robots)


class People(Bodies):
    labelled_near = True

    def is_loose(self, body: Body) -> bool:
        return body.name == RAISED_ARM or bool(self.viewing.fall and body.name in self.viewing.fall.index)

    def painted(self, shape: Mesh, bodies: Sequence[Body], body_of: Indices) -> Mesh:
        return shape.without_edges()

    def loose_matrices(self, pose: Pose) -> Floats:
        matrices = super().loose_matrices(pose)
        matrices[[body.name == RAISED_ARM for body in self.loose_bodies], :3, :3] @= rotation(
            1, 70 if _reached(pose) else 28 * np.sin(7 * pose.instant.time)
        )
        return matrices

    def show(self, pose: Pose) -> None:
        super().show(pose)
        for node in self.nodes:
            node.show(pose.perspective, pose.ground + self.viewing.cuts.before_the_walls(pose.perspective))
        elsewhere = self.viewing.cuts.is_off_the_section(np.asarray(self.viewing.world.body(SURVIVOR).position), pose)
        if elsewhere or (self._is_a_secret(pose) and self.viewing.camera_at(pose.perspective) != "eye"):
            self.hide()

    def _is_a_secret(self, pose: Pose) -> bool:
        return is_a_secret(self.viewing.run, pose.instant.time)

    def labels(self, pose: Pose) -> list[Label]:
        run = self.viewing.run
        place = run.recording.last_place(SURVIVOR) if pose.broken else run.world.body(SURVIVOR).position
        above = np.add(place, (0, 0, 1.4))
        if self._is_a_secret(pose) or above[2] > (self.viewing.cuts.height(pose.perspective, pose) or np.inf) + 0.1:
            return []
        return [] if _reached(pose) else [Label(SURVIVOR, self.viewing.theme.danger, above, ((0, 1), (1, 1), (1, 0)))]
