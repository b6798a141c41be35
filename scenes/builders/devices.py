"""What protects a building: bearings under a base slab, dampers on braces, and a tuned mass on the roof."""

from collections.abc import Hashable
from itertools import cycle, pairwise

import numpy as np

from physics.building.structure import BASE_HEIGHT
from scenes.builders.bending import BEAM, joined, straight
from scenes.builders.builder import Builder
from scenes.builders.building import COLUMN, EDGE
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.overlays.stickers import Label
from scenes.solid import Skin, Solid
from scenes.theme import Theme, mix, rgb
from scenes.viewing import GANTRY_HEIGHT, HALF, Pose

_BEARING_FOOT, _BEARING_HEAD = 0.1, BASE_HEIGHT - 0.3
_PIVOT, _BOB_TOP, _GANTRY_Y = GANTRY_HEIGHT - 0.15, 1.65, 1.6

Skinned = tuple[Mesh, Skin]


class DevicesBuilder(Builder):
    def __init__(self) -> None:
        self.solid = Solid("devices")
        self.solids = (self.solid,)

    def design(self) -> Hashable:
        scenario = self.viewing.trajectory.scenario
        braced = scenario.building.viscous_dampers > 0
        return (
            tuple(self.viewing.elevations),
            scenario.isolator.kind,
            braced,
            round(scenario.tuned_mass.mass, 9),
        )

    def build(self) -> None:
        viewing, theme = self.viewing, self.viewing.theme
        scenario, structure = viewing.trajectory.scenario, viewing.trajectory.structure
        parts: list[Skinned] = []
        if structure.isolated:
            parts += _isolation(theme, _BEARINGS[scenario.isolator.kind](theme))
        if scenario.building.viscous_dampers > 0:
            for storey, (foot, head) in enumerate(pairwise(viewing.elevations)):
                parts.append(_brace(theme, storey + structure.floors.start, foot, head - BEAM, (-1) ** storey))
        parts = [(shape.widened(viewing.widening), skin) for shape, skin in parts]
        if structure.has_tuned_mass:
            parts += _pendulum(theme, structure.roof + 1, viewing.elevations[-1], scenario.tuned_mass.mass)
        self.solid.load(
            mesh.join(shape for shape, _ in parts),
            outline=theme.outline,
            skin=joined([skin for _, skin in parts]),
        )

    def show(self, pose: Pose) -> None:
        self.solid.bend(pose.joints)
        self.solid.show(pose.perspective, pose.ground)

    def labels(self, pose: Pose) -> list[Label]:
        viewing, structure = self.viewing, self.viewing.trajectory.structure
        labels = []
        if structure.isolated:
            name = f"{viewing.trajectory.scenario.isolator.kind} bearings".replace("n-p", "n p")
            labels.append(
                Label(
                    name,
                    viewing.theme.muted,
                    viewing.carried(pose) + np.array([-viewing.half - 0.8, -viewing.half, 0.6]),
                    ((-1, 0.5),),
                )
            )
        if structure.has_tuned_mass:
            anchor = viewing.carried(pose) + np.array([0, _GANTRY_Y, viewing.elevations[-1] + GANTRY_HEIGHT])
            labels.append(Label("tuned mass", viewing.theme.muted, anchor))
        return labels


def _rigid(shape: Mesh, joint: int, share: float = 0.0) -> Skinned:
    """Moves as one piece, by `share` of the way from a joint to the next."""
    return shape, Skin(np.tile([joint, joint + 1], (len(shape.points), 1)), np.full(len(shape.points), share))


def _lead_rubber(theme: Theme) -> list[Skinned]:
    levels = np.linspace(_BEARING_FOOT, _BEARING_HEAD, 8)
    colours = cycle((mix(theme.rubber, theme.steel, 0.15), rgb(theme.steel)))
    stack = mesh.join(mesh.cylinder((0, 0, low), (0, 0, high), 0.36, next(colours)) for low, high in pairwise(levels))
    return [(stack, straight(stack, 0, _BEARING_FOOT, _BEARING_HEAD))]


def _friction_pendulum(theme: Theme) -> list[Skinned]:
    """A slider between two dishes, which travels half as far as the building."""
    low, high = _BEARING_FOOT + 0.15, _BEARING_HEAD - 0.15
    return [
        _rigid(mesh.cylinder((0, 0, _BEARING_FOOT), (0, 0, low), 0.42, theme.steel, tip=0.6), 0),
        _rigid(mesh.cylinder((0, 0, low), (0, 0, high), 0.17, theme.rubber), 0, 0.5),
        _rigid(mesh.cylinder((0, 0, _BEARING_HEAD), (0, 0, high), 0.42, theme.steel, tip=0.6), 0, 1),
    ]


_BEARINGS = {"lead-rubber": _lead_rubber, "friction-pendulum": _friction_pendulum}


def _isolation(theme: Theme, bearing: list[Skinned]) -> list[Skinned]:
    reach, plate = EDGE - COLUMN - 0.15, (-0.5, 0.5)
    unit = [_rigid(mesh.box(plate, plate, (0, _BEARING_FOOT), theme.concrete), 0), *bearing]
    slab = mesh.box((-HALF, HALF), (-HALF, HALF), (_BEARING_HEAD, BASE_HEIGHT), rgb(theme.concrete) * 0.92)
    corners = [(x, y, 0) for x in (-reach, reach) for y in (-reach, reach)]
    return [_rigid(slab, 0, 1), *((shape.moved(corner), skin) for corner in corners for shape, skin in unit)]


def _brace(theme: Theme, joint: int, foot: float, head: float, lean: int) -> Skinned:
    """A rod and a piston, on the back bay so as not to hide the robot."""
    reach = lean * (EDGE - COLUMN)
    start, end = np.array([-reach, EDGE - 0.45, foot + 0.06]), np.array([reach, EDGE - 0.45, head - 0.06])
    rod = mesh.cylinder(start, end, 0.055, theme.steel, sides=8)
    piston = mesh.cylinder(start + 0.36 * (end - start), start + 0.64 * (end - start), 0.16, theme.limit, sides=10)
    shape = mesh.join([rod, piston])
    along = np.clip((shape.points - start) @ (end - start) / ((end - start) @ (end - start)), 0, 1)
    return shape, Skin(np.tile([joint, joint + 1], (len(along), 1)), along)


def _pendulum(theme: Theme, roof_joint: int, roof: float, mass_ratio: float) -> list[Skinned]:
    half = float(np.clip(0.45 * (mass_ratio / 0.03) ** (1 / 3), 0.2, 0.7))
    across = (_GANTRY_Y - 0.07, _GANTRY_Y + 0.07)
    gantry = [mesh.box((x - 0.07, x + 0.07), across, (0, _PIVOT), theme.steel) for x in (-2.1, 2.1)]
    gantry.append(mesh.box((-2.17, 2.17), across, (_PIVOT, GANTRY_HEIGHT), theme.steel))
    cables = [
        mesh.cylinder((x, _GANTRY_Y, _PIVOT), (x, _GANTRY_Y, _BOB_TOP), 0.025, theme.steel, sides=6)
        for x in (-0.7 * half, 0.7 * half)
    ]
    bob = mesh.box((-half, half), (_GANTRY_Y - half, _GANTRY_Y + half), (_BOB_TOP - 1.2 * half, _BOB_TOP), theme.limit)
    fixed, swinging = mesh.join(gantry).moved((0, 0, roof)), mesh.join([*cables, bob]).moved((0, 0, roof))
    return [
        _rigid(fixed, roof_joint),
        (swinging, straight(swinging, roof_joint, roof + _PIVOT, roof + _BOB_TOP)),
    ]
