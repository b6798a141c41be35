"""What a ray meets first, among the world's bodies as a picture's builders have posed and shown them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from physics.motion import Moment
from physics.rotations import matrices_of
from physics.units import Floats
from physics.world.body import Body
from physics.world.world import FRAME, ROBOTS
from scenes.builders.bodies import Bodies
from scenes.builders.ruin import Ruin
from scenes.builders.scene_builder import SceneBuilder
from scenes.geometry.graph import matrices_from
from scenes.geometry.shot import Ray
from scenes.picking.solids import first_entry, through_boxes
from scenes.picking.things import GROUND, Thing, things_of
from scenes.viewing import Pose, RobotPose, Viewing

_SEGMENTS = 8  # of a ray's path through what bends
_FARTHEST = 1e5  # m
_CLOSE = 1.0  # m from the middle of a piece
_WRECKAGE = Thing("wreckage", "wall")
_MARGIN = np.array([[-1e-3], [1e-3]])  # m


@dataclass(frozen=True)
class Hit:
    thing: Thing
    point: Floats  # (3,) m, as it is drawn: in fixed axes, with the ground's movement and the exaggerated drift
    distance: float  # m along the ray


class Batch:
    """A builder's fixed bodies, or its loose ones, as arrays."""

    def __init__(self, builder: Bodies, bodies: Sequence[Body]) -> None:
        self.builder, self.bodies, self._loose = builder, bodies, bodies is builder.loose_bodies
        joint = builder.viewing.run.recording.carriers.index
        self._joints = np.array([(joint(own.carrier), joint((own.span or own).carrier)) for own in bodies]).T
        poses = np.array([own.pose for own in bodies])
        self._at_rest = matrices_from(matrices_of(poses[:, 3:]), poses[:, :3])
        self.boxes = np.array([own.box for own in bodies]) + _MARGIN

    @property
    def is_shown(self) -> bool:
        """A facade that has half faded is looked through."""
        return any(node.visible and node.opacity > 0.5 for node in (self.builder.fixed, self.builder.loose))

    @cached_property
    def middles(self) -> tuple[list[int], Floats]:
        """Points within its bodies, each with its body's index: one for each member of a frame, and else one a body."""
        own = [
            (index, shape.rings.mean(axis=(0, 1)))
            for index, body in enumerate(self.bodies)
            for shape in body.drawn[: None if body.group == FRAME else 1]
        ]
        return [index for index, _ in own], np.array([(*middle, 1) for _, middle in own])

    def matrices(self, pose: Pose) -> Floats:
        """(2, bodies, 4, 4): where each is drawn, and where it would be if it all went with its other end."""
        if self._loose:
            matrices = np.array([self.builder.loose_matrices(pose)] * 2)
        else:
            matrices = pose.carrier_matrices[self._joints] @ self._at_rest
        matrices[..., :3, 3] += pose.ground
        return matrices


class _Crowd:
    """All that is shown at one instant. A pointer that moves over a still picture meets the same again and again."""

    def __init__(self, batches: list[Batch], pose: Pose) -> None:
        self.batches, self.pose = batches, pose
        self.bodies = [body for batch in batches for body in batch.bodies]
        self.matrices = np.concatenate([np.zeros((2, 0, 4, 4)), *(own.matrices(pose) for own in batches)], axis=1)
        boxes = np.concatenate([np.zeros((0, 2, 3)), *(own.boxes for own in batches)])
        # Room for what bends: as far as its other end has moved, at its farthest corner.
        change = np.abs(self.matrices[1] - self.matrices[0])[:, :3]
        slack = (change[..., 3] + np.einsum("bij,bj->bi", change[..., :3], np.abs(boxes).max(axis=1))).max(axis=1)
        self.boxes = boxes + slack[:, None, None] * [[-1], [1]]


class Picker:
    def __init__(self, builder: SceneBuilder) -> None:
        self._builder = builder
        self._batches: dict[int, Batch] = {}
        self._crowd: _Crowd | None = None
        self._hulls: dict[str, tuple[RobotPose | None, Floats]] = {}

    def batches(self) -> Iterator[Batch]:
        """They are kept for as long as their builders keep their meshes."""
        wanted = [
            (builder, bodies)
            for builder in self._builder.builders.values()
            if isinstance(builder, Bodies) and not isinstance(builder, Ruin)
            for bodies in (builder.fixed_bodies, builder.loose_bodies)
            if bodies
        ]
        self._batches = {id(own): self._batches.get(id(own)) or Batch(builder, own) for builder, own in wanted}
        yield from self._batches.values()

    def placed(self, names: Sequence[str], pose: Pose) -> Iterator[tuple[Body, Floats]]:
        """Those bodies, each with its two matrices, as `Batch.matrices` gives them."""
        for batch in self.batches():
            if own := [index for index, body in enumerate(batch.bodies) if body.name in names]:
                matrices = batch.matrices(pose)
                yield from ((batch.bodies[index], matrices[:, index]) for index in own)

    def hull_of(self, robot: RobotPose) -> Floats:
        """(2, 3): the box round all that is drawn of it, in its own axes."""
        posed, hull = self._hulls.get(robot.run.name, (None, np.zeros((2, 3))))
        if posed is not robot:
            points = next(own for own in self._builder.builders[ROBOTS].nodes if own.name == robot.run.name).points
            hull = np.array([points.min(axis=0), points.max(axis=0)])
            self._hulls[robot.run.name] = robot, hull
        return hull

    def landmarks(self, pose: Pose) -> Floats:
        """(points, 3): places at which there is something to see."""
        points = [np.reshape([own.position for own in pose.robots], (-1, 3))]
        for batch in (own for own in self.batches() if own.is_shown):
            owners, middles = batch.middles
            points.append(np.einsum("pij,pj->pi", batch.matrices(pose).mean(axis=0)[owners, :3], middles))
        return np.concatenate(points)

    def pick(
        self, ray: Ray, viewing: Viewing, pose: Pose, cut: float | None = None, ignoring: Thing | None = None
    ) -> Hit | None:
        """Nothing is seen above the height `cut`. The ground counts as a thing only round the building.

        Once the building falls, none of its things has numbers any more, and only the robots are picked.
        """
        lid = np.array([[-_FARTHEST] * 3, [_FARTHEST, _FARTHEST, _FARTHEST if cut is None else cut + pose.ground[2]]])
        under_the_lid = through_boxes(ray.origin, ray.way, lid)
        ground = _on_the_ground(ray, viewing, pose)
        near = max(float(under_the_lid[0]), 0.0)
        far = min(float(under_the_lid[1]), ground.distance if ground else np.inf)
        robots = [hit for hit in self._on_robots(ray, viewing, pose, near, far) if hit.thing != ignoring]
        best = min(robots, key=lambda hit: hit.distance, default=None)
        is_cut_to_it = best and viewing.subject.cuts_rubble and pose.perspective < 0.5
        if pose.broken or is_cut_to_it:
            return best
        for enters, leaves, body, matrices in sorted(self._candidates(ray, pose, near, far), key=lambda own: own[0]):
            if best and best.distance <= enters:
                break
            if ignoring and ignoring.shape is None and body.name in ignoring.bodies:
                continue
            distances = np.linspace(enters, leaves, _SEGMENTS + 1 if body.span else 2)
            if entry := first_entry(_at_rest(ray.at(distances), body, matrices), body):
                distance = float(np.interp(entry[0], range(len(distances)), distances))
                if best is None or distance < best.distance:
                    best = Hit(things_of(viewing.run).holding(body.name, entry[1]), ray.at(distance), distance)
        return best or (ground if ground and _is_near_the_building(ground.point, viewing, pose) else None)

    def wreckage_along(self, ray: Ray, viewing: Viewing, pose: Pose) -> Hit | None:
        """Of a building that has begun to fall: the first piece that is close to the ray, or else the closest."""
        if not (pose.broken and (fall := viewing.fall)):
            return None
        middles = (
            Moment.at(pose.instant.time - fall.start, fall.dt, len(fall.poses)).of(fall.poses)[:, :3] + pose.ground
        )
        distances = (middles - ray.origin) @ ray.way
        misses = np.linalg.norm(middles - ray.at(distances), axis=1).clip(min=_CLOSE)
        best = np.lexsort((distances, misses, distances < 0))[0]
        point = ray.at(distances[best]) if misses[best] <= _CLOSE else middles[best]
        return Hit(_WRECKAGE, point, float(distances[best]))

    def _on_robots(self, ray: Ray, viewing: Viewing, pose: Pose, near: float, far: float) -> Iterator[Hit]:
        """By their hulls, which are never too small to point at. A camera inside one looks out of it."""
        for robot in pose.robots:
            hull = self.hull_of(robot)
            least = ray.width_at(float((robot.position - ray.origin) @ ray.way))
            hull = hull + np.maximum(least - np.ptp(hull, axis=0) / 2, 0) * [[-1], [1]]
            enters, leaves = through_boxes((ray.origin - robot.position) @ robot.turn, ray.way @ robot.turn, hull)
            if enters > 0 and max(float(enters), near) < min(float(leaves), far):
                yield Hit(things_of(viewing.run).by_name[robot.run.name], ray.at(enters), float(enters))

    def _candidates(self, ray: Ray, pose: Pose, near: float, far: float) -> Iterator[tuple[float, float, Body, Floats]]:
        shown = [own for own in self.batches() if own.is_shown]
        if self._crowd is None or self._crowd.pose is not pose or self._crowd.batches != shown:
            self._crowd = _Crowd(shown, pose)
        crowd, turns = self._crowd, self._crowd.matrices[0, :, :3, :3]
        origins = np.einsum("bi,bij->bj", ray.origin - crowd.matrices[0, :, :3, 3], turns)
        enters, leaves = through_boxes(origins, ray.way @ turns, crowd.boxes)
        enters, leaves = np.maximum(enters, near), np.minimum(leaves, far)
        for index in np.flatnonzero((enters < leaves) & turns.any(axis=(1, 2))).tolist():  # a fallen pane has no size
            yield float(enters[index]), float(leaves[index]), crowd.bodies[index], crowd.matrices[:, index]


def _at_rest(points: Floats, body: Body, matrices: Floats) -> Floats:
    """Drawn points in the body's own axes, with its bending undone."""
    own, other = (points - matrices[:, None, :3, 3]) @ matrices[:, :3, :3]
    rest = own
    for _ in range(2 if body.span else 0):  # the second time is for a brace, which does not span upright
        assert body.span
        rest = own + (other - own) * body.span.shares(rest)[:, None]
    return rest


def _on_the_ground(ray: Ray, viewing: Viewing, pose: Pose) -> Hit | None:
    """Its surface; or in the side view, the earth's section."""
    depth = pose.ground[2] - ray.origin[2]
    if ray.way[2] < -1e-9 and depth < 0:
        distance = float(depth / ray.way[2])
    elif pose.perspective == 0 and 0 <= depth <= viewing.section_depth:
        distance = float(-ray.origin[1] / ray.way[1])
    else:
        return None
    return Hit(GROUND, ray.at(distance), distance)


def _is_near_the_building(point: Floats, viewing: Viewing, pose: Pose) -> bool:
    low, high = viewing.world.areas["yard"].bounds[:, :2] + pose.ground[:2]
    return bool(((low <= point[:2]) & (point[:2] <= high)).all())
