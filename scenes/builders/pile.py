"""Loose rubble: all its pieces as one mesh. On a rescue, the side view cuts it open along the robot's way."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from physics.recording.path import matrices_of
from physics.rubble.parameters import CHANNEL_WIDTH
from physics.rubble.pieces import ENDS, SIDES, Material, Pile
from physics.units import Floats
from scenes.builders.builder import Builder
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.overlays.stickers import Label
from scenes.shadows import Blot
from scenes.solid import Order, Part, Solid
from scenes.text import words
from scenes.theme import Theme, mix, rgb
from scenes.viewing import Pose, Viewing

_LAYERS = 6  # of colour in a column, which show how it flows


class PileBuilder(Builder):
    labelled_near = True

    def __init__(self) -> None:
        self.solid, self._marks = Solid("rubble", line_weight=0.6), Solid("rubble's marks", Order.OUTLINE)
        self._blot = Blot(self.solid)
        self.solids = (self.solid, self._marks)

    def design(self) -> Hashable:
        return self.viewing.trajectory.debris

    def build(self) -> None:
        run, theme = self.viewing.trajectory, self.viewing.theme
        self._pieces = _Pieces(run.debris.pile, theme, bool(run.collapse and not run.rescue)) if run.debris else None
        self.solid.load(
            self._pieces.mesh if self._pieces else mesh.EMPTY, outline=mix(theme.outline, theme.rubble, 0.3)
        )
        self._marks.load(_stipple(self.viewing) if run.rescue else _column_marks(self.viewing))
        self._sides = _sides_of_the_way(self.viewing)
        self._posed_for: object = None

    def show(self, pose: Pose) -> None:
        viewing, pieces, poses = self.viewing, self._pieces, pose.instant.pieces
        if pieces is None or poses is None:
            return self.hide()
        place, presenter = pose.ground + viewing.pile, viewing.presenter
        cut = 1 - pose.perspective if viewing.trajectory.rescue else 0.0
        if (poses.tobytes(), cut) != self._posed_for:
            self._posed_for = poses.tobytes(), cut
            self._place(pieces, poses, cut)
        behind = np.repeat(self._sides > 0, pieces.points_each)[:, None] if cut else 0
        faded = mix(pieces.mesh.colours, viewing.theme.paper, 0.6 * cut * behind) if cut else None
        self.solid.show(max(pose.perspective, pieces.round), place, colours=faded)
        self._marks.show(pose.perspective, place, visible=not (pose.perspective and viewing.trajectory.rescue))
        deck = pose.robot + 0.3 * presenter.height * pose.robot_turn[:, 2] - place
        return self._blot.show(pose.perspective, deck, pose.robot_turn, (0.46 * presenter.size, 0.36 * presenter.size))

    def _place(self, pieces: "_Pieces", poses: Floats, cut: float) -> None:
        points, normals = pieces.posed(poses)
        if cut:
            points = points.copy()
            front, middles = self._sides < 0, points.mean(axis=1, keepdims=True)
            points[front] += (middles[front] - points[front]) * min(1.0, 1.5 * cut)
            if cut == 1:  # the fines stand behind the pieces on the way, and before those beyond it
                fines = pieces.pile.materials == Material.FINES
                points[self._sides > 0, :, 1] += 20
                points[fines, :, 1] = 10 + 0.01 * points[fines, :, 1]
        self.solid.reshape(points.reshape(-1, 3), normals.reshape(-1, 3))

    def rigid_parts(self) -> Iterator[Solid | Part]:
        if pieces := self._pieces:
            place = self.solid.matrix[:3, 3]
            if len(pieces.fixed.points):
                yield Part.at("rubble", pieces.fixed, place, np.eye(3))
            for index, own in enumerate(pieces.loose):
                yield Part.at(f"piece {index}", own, place + pieces.positions[index], pieces.turns[index])

    def labels(self, pose: Pose) -> list[Label]:
        run = self.viewing.trajectory
        if not (run.collapse and run.debris) or run.rescue:
            return []
        front, first = (
            float(np.interp(pose.instant.time, run.debris.times, run.collapse.fronts)),
            run.collapse.fronts[0],
        )
        text, widest = (f"runout {words.length(max(way, 0), run.debris.reach)}" for way in (front - first, front))
        anchor = self.viewing.pile + np.array([-front, 0, 0.14 * run.debris.reach])
        return [Label(text, self.viewing.theme.robot, anchor, ((-0.3, 1), (1, 1)), widest)]


class _Pieces:
    def __init__(self, pile: Pile, theme: Theme, layered: bool) -> None:
        self.pile, self.round = pile, bool(pile.materials[0] == Material.GRAIN)
        if self.round:
            pattern = _grain()
            self._own = pattern.points * np.ptp(pile.corners[..., 2], axis=1)[:, None, None] / 2
            self._own_normals = np.broadcast_to(pattern.normals, self._own.shape)
        else:
            pattern = _prism(pile.corners[0])
            self._own = pile.corners[:, np.append(SIDES, ENDS)]
            faces = [
                mesh.faces(pile.corners[:, part].reshape(-1, part.shape[1], 3), "#000000") for part in (SIDES, ENDS)
            ]
            self._own_normals = np.hstack([part.normals.reshape(len(self._own), -1, 3) for part in faces])
        self._pattern, self.points_each = pattern, len(pattern.points)
        self._colours = np.repeat(_colours(pile, theme, layered)[:, None], self.points_each, axis=1)
        turns = matrices_of(pile.orientations).swapaxes(1, 2)
        self._points, self._normals = self._own @ turns + pile.positions[:, None], self._own_normals @ turns
        self._points[..., 2].clip(0, out=self._points[..., 2])  # the ground hides nothing by itself
        self.mesh = self._joined(self._points, self._normals, slice(None))

    def posed(self, poses: Floats) -> tuple[Floats, Floats]:
        """Points and normals, (pieces, points, 3). The next call overwrites them."""
        loose, self.positions, self.turns = slice(self.pile.loose), poses[:, :3], matrices_of(poses[:, 3:])
        turns = self.turns.swapaxes(1, 2)
        self._points[loose] = self._own[loose] @ turns + self.positions[:, None]
        self._normals[loose] = self._own_normals[loose] @ turns
        return self._points, self._normals

    @cached_property
    def fixed(self) -> Mesh:
        return self._joined(self._points, self._normals, slice(self.pile.loose, None))

    @cached_property
    def loose(self) -> list[Mesh]:
        return [self._joined(self._own, self._own_normals, slice(index, index + 1)) for index in range(self.pile.loose)]

    def _joined(self, points: Floats, normals: Floats, pieces: slice) -> Mesh:
        starts = self.points_each * np.arange(len(points[pieces]))[:, None, None]
        triangles, edges = (starts + cells for cells in (self._pattern.triangles, self._pattern.edges))
        points, normals, colours = (values[pieces].reshape(-1, 3).copy() for values in (points, normals, self._colours))
        return Mesh(points, normals, colours, triangles.reshape(-1, 3), edges.reshape(-1, 2))


def _prism(corners: Floats) -> Mesh:
    return mesh.join(mesh.faces(corners[part], "#000000") for part in (SIDES, ENDS))


@cache
def _grain() -> Mesh:
    """An icosahedron, shaded as the ball of radius 1 whose volume it has."""
    from scipy.spatial import ConvexHull

    golden = (1 + 5**0.5) / 2
    normals = np.array([np.roll((0, a, b * golden), turn) for turn in range(3) for a in (-1, 1) for b in (-1, 1)])
    normals /= np.hypot(1, golden)
    triangles = ConvexHull(normals).simplices.astype(np.int64)
    inside_out = np.linalg.det(normals[triangles]) < 0
    triangles[inside_out] = triangles[inside_out, ::-1]
    return replace(mesh.EMPTY, points=1.18 * normals, normals=normals, triangles=triangles)


def _colours(pile: Pile, theme: Theme, layered: bool) -> Floats:
    shades = np.random.RandomState(3).uniform(0.84, 1.08, (len(pile.materials), 1))
    if layered:
        layers = (pile.positions[:, 2] / pile.positions[:, 2].max() * 0.999 * _LAYERS).astype(int) % 3
        return np.array([rgb(theme.rubble), rgb(theme.brick), rgb(theme.wood)])[layers] * shades
    slab, fines = mix(theme.rubble, theme.concrete, 0.35), mix(theme.rubble, theme.ground, 0.45)
    palette = np.array([slab, 0.9 * rgb(theme.rubble), rgb(theme.brick), rgb(theme.wood), fines, rgb(theme.rubble)])
    return palette[pile.materials] * shades


def _sides_of_the_way(viewing: Viewing) -> Floats:
    """For each piece: −1 before the robot's way, 0 on it, and 1 beyond it, as the side view looks."""
    run = viewing.trajectory
    if not (run.debris and run.rescue):
        return np.zeros(0)
    pile, path = run.debris.pile, run.rescue.start + run.robot.position
    first_visits = path[np.unique(np.maximum.accumulate(path[:, 0]), return_index=True)[1]]
    corners, half = pile.placed()[..., 1], run.rover.track / 2
    way = np.interp(pile.positions[:, 0], first_visits[:, 0], first_visits[:, 1])
    return 1.0 * (corners.min(axis=1) > way + half) - (corners.max(axis=1) < way - half)


def _stipple(viewing: Viewing) -> Mesh:
    """The usual hatching of broken stone, on the cut through the fines."""
    rubble, dice = viewing.trajectory.scenario.rubble, np.random.RandomState(5)
    if rubble.kind != "pile":
        return mesh.EMPTY
    x, z = dice.uniform((-rubble.foot[0], 0.05), (rubble.foot[0], rubble.height - 0.15), (260, 2)).T
    inside = z < (rubble.foot[0] - np.abs(x)) * np.tan(np.radians(rubble.slope)) - 0.15
    angles = dice.uniform(0, 7, (len(x), 1)) + np.array([0, 2.1, 4.2, 0])
    radii = dice.uniform(0.012, 0.04, (len(x), 1))
    rings = np.dstack([x[:, None] + radii * np.cos(angles), 0 * angles + 9, z[:, None] + radii * np.sin(angles)])[
        inside
    ]
    return mesh.segments(
        np.stack([rings[:, :-1], rings[:, 1:]], axis=2), mix(viewing.theme.ground, viewing.theme.outline, 0.3)
    )


def _column_marks(viewing: Viewing) -> Mesh:
    """Where the column stood, and the channel's walls."""
    run, colour = viewing.trajectory, viewing.theme.muted
    if not (run.collapse and run.debris):
        return mesh.EMPTY
    column, half = run.scenario.rubble.column, run.collapse.half_width
    top, dash, side = run.collapse.aspect * half, half / 14, CHANNEL_WIDTH * column.diameter / 2
    if column.setting == "open":
        angles = np.linspace(0, 2 * np.pi, 48)
        rim = mesh.segments(np.column_stack([half * np.cos(angles), half * np.sin(angles), 0 * angles + top]), colour)
        return mesh.join([rim, *(mesh.dashed((x, 0, 0), (x, 0, top), dash, colour) for x in (-half, half))])
    box = mesh.box((-half, half), (-side, side), (0, top), colour)
    edges = np.unique(np.sort(box.points[box.edges], axis=1), axis=0)
    end, pale = run.debris.reach + half / 2, mix(viewing.theme.glass, colour, 0.3)
    walls = [
        [(-end, y, 0), (end, y, 0), (end, y, 1.1 * top), (-end, y, 1.1 * top), (-end, y, 0)] for y in (-side, side)
    ]
    return mesh.join(
        [
            *(mesh.polyline(wall, pale) for wall in walls),
            *(mesh.dashed(start, stop, dash, colour) for start, stop in edges),
        ]
    )
