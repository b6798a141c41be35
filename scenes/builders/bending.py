"""How the parts of a building follow its floors. Joint 0 is the ground, and joint i + 1 is level i."""

import numpy as np

from physics.units import Floats
from scenes.geometry.mesh import Mesh
from scenes.solid import Skin
from scenes.viewing import Viewing

SLAB = 0.2  # m thick
BEAM = 0.45  # m from a floor down to the underside of its beams


def column_levels(foot: float, head: float, storeys: int) -> Floats:
    """Heights at which to put points on a column. A tower's columns are small in the picture, and need few."""
    return np.linspace(foot, head - BEAM, 13 if storeys <= 4 else 7 if storeys <= 16 else 4)


def storey_of(viewing: Viewing, heights: Floats) -> np.ndarray:
    return np.clip(np.searchsorted(viewing.elevations, heights - 1e-6) - 1, 0, len(viewing.elevations) - 2)


def s_curve(viewing: Viewing, mesh: Mesh) -> Skin:
    """Between stiff floors a column bends as the cubic 3s² − 2s³."""
    storey = storey_of(viewing, mesh.points[:, 2])
    foot, head = viewing.elevations[storey], viewing.elevations[storey + 1] - BEAM
    share = np.clip((mesh.points[:, 2] - foot) / (head - foot), 0, 1)
    below = storey + viewing.trajectory.structure.floors.start
    return Skin(np.column_stack([below, below + 1]), share**2 * (3 - 2 * share))


def straight(mesh: Mesh, joint: int, low: float, high: float) -> Skin:
    """Follows `joint` at the height `low` and the next joint at `high`, and shears evenly between."""
    weights = np.clip((mesh.points[:, 2] - low) / (high - low), 0, 1)
    return Skin(np.tile([joint, joint + 1], (len(weights), 1)), weights)


def joined(skins: list[Skin]) -> Skin | None:
    if not skins:
        return None
    return Skin(np.concatenate([skin.joints for skin in skins]), np.concatenate([skin.weights for skin in skins]))
