"""The triangles and the colours of a MuJoCo model's shapes."""

from typing import Any, NamedTuple

import mujoco
import numpy as np

from physics.meshes import coarsened
from physics.units import Floats

MOST_DRAWN = 40_000  # triangles
_KIND = mujoco.mjtGeom
_SIDES = 24
_UNPAINTED = (0.5, 0.5, 0.5, 1.0)


class Surface(NamedTuple):
    triangles: Floats  # (triangles, 3, 3)
    colour: Floats  # red, green and blue


def _turned(profile: Floats, sides: int = _SIDES) -> Floats:
    """A line of radii and heights from the bottom up, turned about z."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    grid = np.stack(
        [
            np.outer(profile[:, 0], np.cos(angles)),
            np.outer(profile[:, 0], np.sin(angles)),
            np.outer(profile[:, 1], angles**0),
        ],
        -1,
    )
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)


def solid_of(model: Any, geom: int) -> Floats:
    """In its own axes."""
    kind, size = model.geom_type[geom], model.geom_size[geom]
    latitudes = np.radians(np.linspace(-90, 90, 9))
    arc = np.column_stack([np.cos(latitudes), np.sin(latitudes)])
    drum = np.array([(0, -1), (1, -1), (1, 1), (0, 1)], float)
    if kind == _KIND.mjGEOM_MESH:
        mesh = model.mesh(model.geom_dataid[geom])
        faces = model.mesh_face[mesh.faceadr[0] : mesh.faceadr[0] + mesh.facenum[0]]
        return np.asarray(model.mesh_vert[mesh.vertadr[0] + faces], float)
    if kind == _KIND.mjGEOM_BOX:
        return np.asarray(_turned(drum, 4) @ np.array([(1, 1, 0), (-1, 1, 0), (0, 0, 1)]) * size)
    if kind == _KIND.mjGEOM_CYLINDER:
        return _turned(drum * size[:2])
    if kind == _KIND.mjGEOM_CAPSULE:
        return _turned(np.vstack([arc[:5] * size[0] - (0, size[1]), np.add(arc[4:] * size[0], (0, size[1]))]), 12)
    return np.asarray(_turned(arc, 16) * (size if kind == _KIND.mjGEOM_ELLIPSOID else size[0]))


def surfaces_of(model: Any, is_urdf: bool, size: float) -> dict[str, list[Surface]]:
    """By link. A URDF's link with nothing to show is drawn by its collision shapes. Fine meshes are coarsened."""
    collides = (model.geom_contype | model.geom_conaffinity) != 0
    colours = model.geom_rgba.copy()
    for at in np.flatnonzero((model.geom_matid >= 0) & (colours == _UNPAINTED).all(axis=1)):
        colours[at] = model.mat_rgba[model.geom_matid[at]]
    shown = ~collides | ~np.isin(model.geom_bodyid, model.geom_bodyid[~collides]) if is_urdf else model.geom_group < 3
    shown = np.flatnonzero(shown & (colours[:, 3] > 0.1) if (shown & (colours[:, 3] > 0.1)).any() else collides)
    solids, cell = [solid_of(model, int(at)) for at in shown], size / 400
    drawn = solids
    while sum(map(len, drawn)) > MOST_DRAWN and cell < size / 10:
        drawn = [
            coarsened(own, cell) if model.geom_type[at] == _KIND.mjGEOM_MESH else own
            for at, own in zip(shown, solids, strict=True)
        ]
        cell *= 1.5
    surfaces: dict[str, list[Surface]] = {}
    for at, triangles in zip(shown, drawn, strict=True):
        mujoco.mju_quat2Mat(turn := np.zeros(9), model.geom_quat[at])
        placed = triangles @ turn.reshape(3, 3).T + model.geom_pos[at]
        surfaces.setdefault(model.body(model.geom_bodyid[at]).name, []).append(
            Surface(placed, colours[at, :3].astype(float))
        )
    return surfaces
