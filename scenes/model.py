"""A run as a free-standing 3D model: the solid things of the 3D view on their yard, and a plaque."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from physics.errors import InputError
from physics.progress import Progress
from physics.run.trajectory import Trajectory
from physics.units import Floats
from physics.world.body import Body
from scenes.backends.gltf import Animation, glb_of
from scenes.builders.scene_builder import SceneBuilder
from scenes.cameras.framing import OVERVIEW, envelope
from scenes.geometry import mesh
from scenes.geometry.graph import Node, Order
from scenes.geometry.material import Material
from scenes.text import words
from scenes.text.lettering import line_height, shortened, write
from scenes.view import View, adjusted
from scenes.viewing import Viewing, viewed

_PLAQUE_TEXT = 40  # pixels
_MOST_KEYS = 10_000_000  # frames times nodes


def animated_model(run: Trajectory, view: View, times: Floats, fps: float, progress: Progress) -> bytes:
    """A GLB file's content, with a frame for each of `times` in the run."""
    viewing, builder = viewed(run, adjusted(view, {"camera": "overview"})), SceneBuilder()
    builder.load(viewing)
    stand = _base(viewing), _plaque(viewing)

    def pose_at(time: float) -> None:
        pose = viewing.pose(time, perspective=1)
        builder.show(pose, surroundings=False)
        builder.look_from(1e3 * OVERVIEW.axes[2])  # open at the front, as a doll's house is
        for node in stand:
            node.show(1, pose.ground)

    pose_at(times[0])
    builder.builders["dust"].hide()  # a model would hold it frozen
    solid = [node for node in builder.graph.nodes if node.visible and node.order is Order.TRUE]
    if (cut := viewing.cuts.height(1)) is not None:
        lifted = [own for own in run.world.bodies if own.position[2] > cut]
        for node in solid:
            _cut_down(node, cut + run.recording.at(times[0]).ground[2], lifted)
        solid = [node for node in solid if len(node.mesh.triangles)]
    breaking = (f"{carrier}, until {time:.2f} s" for carrier, time in viewing.breaking)
    animation = Animation([*stand, *solid], (*run.recording.carriers, *breaking))
    if len(times) * animation.keys_a_frame > _MOST_KEYS:
        raise InputError(f"{len(times) - 1:,} frames are too many for a .glb of this scene; shorten the film.")
    for frame, time in enumerate(times):
        pose_at(time)
        animation.add_frame()
        progress(frame, len(times) - 1)
    shot = OVERVIEW.fitted(np.minimum(envelope(viewing), (np.inf, np.inf, cut or np.inf)), 1.5, (0.1, 0.2, 0.9, 0.9))
    return glb_of(animation, fps, shot, run.title, f"{run.title}. {viewing.note}.", words.DISCLAIMER)


def _cut_down(node: Node, height: float, lifted: Sequence[Body]) -> None:
    """A model cannot be cut as it is drawn, so this leaves only what is now below `height`.

    A part that moves stays whole, or goes whole: with the `lifted` bodies, or where all of it is above.
    """
    heights, triangles = node.points @ node.matrix[2, :3] + node.matrix[2, 3], node.mesh.triangles
    if node.parts:
        lowest, names = np.full(len(node.parts.names), np.inf), [body.name for body in lifted]
        np.minimum.at(lowest, node.parts.owners, heights)
        stays = (lowest < height) & ~np.isin(node.parts.names, names)
        node.mesh = replace(node.mesh, triangles=triangles[stays[node.parts.owners[triangles[:, 0]]]])
    else:
        points = node.mesh.points - np.outer((heights - height).clip(0), node.matrix[2, :3])
        node.mesh = replace(node.mesh, points=points, triangles=triangles[heights[triangles].min(axis=1) < height])


def _spilt(viewing: Viewing) -> float:
    """m by which a ruin reaches out from the building's front."""
    front = viewing.fall.outline_from(viewing.fall.settled)[:, 1].min() if viewing.fall else 0.0
    return max(-float(front) - viewing.outline.half_depth, 0.0)


def _base(viewing: Viewing) -> Node:
    along, across, _ = viewing.world.areas["yard"].bounds.T
    if viewing.fall:
        x, y, _ = viewing.fall.outline_from(viewing.fall.settled).T
        along = np.array([min(along[0], x.min() - 1), max(along[1], x.max() + 1)])
        across = np.array([across[0] - _spilt(viewing), max(across[1], y.max() + 1)])
    node = Node("yard")
    node.load(mesh.box(along, across - (1.2 * viewing.outline.widening, 0), (-0.5, 0), viewing.theme.paving))
    return node


def _plaque(viewing: Viewing) -> Node:
    theme, em = viewing.theme, _PLAQUE_TEXT
    image = Image.new("RGB", (1024, 256), theme.paper)
    for row, text in enumerate((viewing.run.title, viewing.note, words.DISCLAIMER)):
        line = shortened(text, image.width - 2 * em, em, bold=not row)
        write(image, em, 35 + row * line_height(em), line, em, theme.muted if row else theme.ink, bold=not row)
    places = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])
    corners = np.insert(places * (7.2, 1.8) - (3.6, 2.9), 2, 0.02, axis=1) * viewing.outline.widening
    corners[:, 1] -= viewing.outline.half_depth + _spilt(viewing)
    node = Node("plaque")
    node.load(replace(mesh.faces([corners], "#ffffff"), uvs=places), materials=(Material("plaque", texture=image),))
    return node
