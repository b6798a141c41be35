"""A column of grains, packed between walls and then let go.

With height H₀, half-width or radius L₀ and aspect ratio a = H₀/L₀, its runout is (L − L₀)/L₀. The front L is the 99th
percentile of the grains' distances from the middle.
"""

import math
from dataclasses import dataclass

import numpy as np

from physics.errors import InputError
from physics.motion import Motion
from physics.progress import Progress
from physics.rubble.grains import BRIDGE, NEIGHBOURS, ContactLaws, Grains, step_grains
from physics.rubble.parameters import CHANNEL_WIDTH, Column, Rubble
from physics.rubble.pieces import Piece, Pile, broken
from physics.units import GRAVITY, Floats

RELEASE = 0.5  # s into the run
# Published laws for dry grains on a still floor: runout = min(p·a, q·aⁿ).
LAWS = {
    "open": {"Lube 2004": (1.24, 1.6, 1 / 2)},
    "channel": {"Lube 2005": (1.2, 1.9, 2 / 3), "Lajeunesse 2005": (1.8, 2.3, 2 / 3)},
}
_ROLLING = {"grains": 0.1, "blocks": 0.35}
_DENSITY = 2500.0  # kg/m³
_STEP, _STEPS_A_FRAME = 0.008, 25
_AT_REST = 2e-5  # kinetic energy for each grain
_FAR = 1e9
_MOST_WORK, _MOST_POSES = 3e9, 8_000_000  # steps times grains, which is some minutes; frames times grains


@dataclass(frozen=True)
class Collapse:
    aspect: float  # as packed
    half_width: float  # m
    pile: Pile  # as it stood
    times: Floats  # (frames,) s, rising
    poses: Floats  # (frames, grains, 7)
    reach: float  # m, past which no grain gets far
    fronts: Floats  # (frames,) m
    kinetic: Floats  # (frames,) J
    height: float  # m, of the deposit
    toe_deg: float

    @property
    def runout(self) -> float:
        return max(float(self.fronts[-1] - self.fronts[0]), 0.0)

    def section(self, grain: float) -> Floats:
        """(2, points) m: x, and the deposit's height through its middle."""
        x, across = np.arange(-self.reach, self.reach, grain / 2), grain * np.linspace(-1.5, 1.5, 7)
        return np.array([x, self.pile.moved(self.poses[-1]).heights(x, across).max(axis=1)])


def published_runout(law: tuple[float, float, float], aspect: Floats | float) -> Floats:
    return np.minimum(law[0] * aspect, law[1] * np.power(aspect, law[2]))


def collapse(rubble: Rubble, ground: Motion | None, progress: Progress) -> Collapse:
    """Without a ground motion, it runs on a still floor until it has come to rest."""
    column, dice = rubble.column, np.random.RandomState([rubble.seed, 8])
    d, tick = column.diameter, math.sqrt(column.diameter / GRAVITY)
    mass = _DENSITY * math.pi / 6 * d**3
    # Reynolds's lubrication force between two spheres, at half of the bridge's reach.
    viscous = 6 * math.pi * column.viscosity * (d / 4) ** 2 / (BRIDGE / 2 * d) * tick / mass
    h = min(_STEP, 0.15 / max(viscous, 1e-9))
    steps = round(_STEPS_A_FRAME * _STEP / h)
    duration = ground.duration if ground else RELEASE + 40 * tick * math.sqrt(column.aspect * column.grains)
    frames = max(math.ceil((duration - RELEASE) / (steps * h * tick)), 1)
    shaken = ground is not None and bool(ground.acceleration.any())
    if (frames if shaken else min(frames, 400)) * steps * column.grain_count > _MOST_WORK:
        raise InputError(
            "This collapse needs too many steps; lower duration, rubble.column.grains or rubble.column.viscosity."
        )
    grains = _packed(column, dice, progress)
    walls = (_FAR, CHANNEL_WIDTH / 2 if column.setting == "channel" else _FAR, _FAR)
    laws = ContactLaws(rubble.friction, _ROLLING[column.shape], column.bond, viscous, walls)
    aspect, every = _height(grains, column) / column.grains, math.ceil(frames * len(grains.radii) / _MOST_POSES)
    kept = [(time, grains.poses.astype(np.float32), _front(grains, column), 0.0) for time in (0, RELEASE)]
    for frame in range(frames):
        times = RELEASE + (frame * steps + np.arange(steps) + 0.5) * h * tick
        step_grains(grains, laws, _gravities(ground, times), h)
        grains.poses[:, 3:] /= np.linalg.norm(grains.poses[:, 3:], axis=1, keepdims=True)
        kinetic = _kinetic(grains)
        if not kinetic < 1e6 * len(grains.radii):
            raise InputError("The grains became unstable, so there is nothing true to show; lower ground.pga.")
        done = frame == frames - 1 or (not shaken and frame > 20 and kinetic < _AT_REST * len(grains.radii))
        if done or frame % every == 0:
            kept.append((times[-1] + h * tick / 2, grains.poses.astype(np.float32), _front(grains, column), kinetic))
        progress(frames if done else frame + 1, frames)
        if done:
            break
    times, poses, fronts, energies = map(np.array, zip(*kept, strict=True))
    poses[..., :3] *= d
    sizes = 2 * d * grains.radii[:, None] * ((1, 1, 1) if column.shape == "grains" else (0.92, 0.85, 0.72))
    kind = Piece.GRAIN if column.shape == "grains" else Piece.BLOCK
    first = poses[0].astype(float)
    pile = Pile(broken(sizes, dice), np.full(len(sizes), kind, np.int8), first[:, :3], first[:, 3:], len(sizes))
    height, toe = _height(grains, column) * d, _toe(grains, column)
    reach, kinetic_energies = float(fronts.max() + 1) * d, energies * mass * GRAVITY * d
    return Collapse(aspect, column.half_width, pile, times, poses, reach, fronts * d, kinetic_energies, height, toe)


def deposit(collapsed: Collapse, loose: int) -> Pile:
    """The collapse's end as a pile of blocks to drive on: the highest are loose, and the deeply buried left out."""
    pile = collapsed.pile.moved(collapsed.poses[-1].astype(float))
    size = float(np.ptp(pile.corners[..., 0], axis=1).mean())
    grid = np.arange(-collapsed.reach, collapsed.reach, size / 2)
    cells = np.searchsorted(grid, pile.positions[:, :2]).clip(0, len(grid) - 1)
    depths = pile.heights(grid, grid)[*cells.T] - pile.positions[:, 2]
    order = np.argsort(depths - 0.3 * pile.positions[:, 2], kind="stable")
    kept = order[depths[order] < 2.6 * size]
    # A loose block must fit inside the sphere that it was, or it would start within its neighbours.
    radii = np.linalg.norm(pile.corners[kept], axis=2).max(axis=1)
    scales = np.where(np.arange(len(kept)) < loose, 0.4 * size / radii, 1)
    kinds = np.full(len(kept), Piece.BLOCK, np.int8)
    corners = pile.corners[kept] * scales[:, None, None]
    return Pile(corners, kinds, pile.positions[kept], pile.orientations[kept], min(loose, len(kept)))


def _gravities(ground: Motion | None, times: Floats) -> Floats:
    gravities = np.tile([0, 0, -1.0], (len(times), 1))
    if ground:
        gravities -= ground.acceleration_at(times) / GRAVITY
    return gravities


def _at_rest(radii: Floats, poses: Floats) -> Grains:
    count = len(radii)
    lists = np.full((count, 3), _FAR), np.full((count, NEIGHBOURS), -1), np.zeros((count, NEIGHBOURS + 1, 6))
    return Grains(radii, poses, np.zeros((count, 6)), *lists)


def _packed(column: Column, dice: np.random.RandomState, progress: Progress) -> Grains:
    """Poured from a loose lattice, and struck off level."""
    width, channel, spacing = column.grains, column.setting == "channel", 1.22
    x, y = (np.linspace(0.6 - half, half - 0.6, int(2 * half / spacing)) for half in (width, CHANNEL_WIDTH / 2))
    layer = np.reshape(np.meshgrid(x, y if channel else x), (2, -1)).T
    layer = layer if channel else layer[np.hypot(*layer.T) < width - 0.55]
    layers = math.ceil((1.1 + 1.5 / (column.aspect * width)) * column.grain_count / len(layer))
    places = np.column_stack([np.tile(layer, (layers, 1)), np.repeat(0.6 + spacing * np.arange(layers), len(layer))])
    turns = dice.normal(size=(len(places), 4))
    grains = _at_rest(dice.uniform(0.4, 0.6, len(places)), np.hstack([places, turns]))
    grains.velocities[:, :2] = dice.normal(0, 0.5, (len(places), 2))
    laws = ContactLaws(
        0.25, 0.02, 0.0, 0.0, (float(width), CHANNEL_WIDTH / 2, _FAR) if channel else (_FAR, _FAR, float(width))
    )
    for _ in range(math.ceil(4 + 1.6 * math.sqrt(layers))):
        progress(0, 1)
        step_grains(grains, laws, np.tile([0, 0, -1.0], (round(1 / _STEP), 1)), _STEP)
    kept = grains.poses[:, 2] < max(column.aspect * width - 0.1, 0.7)
    poses = grains.poses[kept]
    poses[:, 3:] /= np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
    return _at_rest(grains.radii[kept], poses)


def _distances(grains: Grains, column: Column) -> Floats:
    x, y = grains.poses[:, 0], grains.poses[:, 1]
    return np.abs(x) if column.setting == "channel" else np.hypot(x, y)


def _front(grains: Grains, column: Column) -> float:
    return float(np.percentile(_distances(grains, column) + grains.radii, 99))


def _height(grains: Grains, column: Column) -> float:
    """The mean of the few highest tops, less the half radius by which tops stand above a rough surface."""
    return float(np.sort(grains.poses[:, 2] + grains.radii)[-column.grains :].mean()) - 0.25


def _toe(grains: Grains, column: Column) -> float:
    """From the front up to where the deposit is half as high as at its highest."""
    distances, tops = _distances(grains, column), grains.poses[:, 2] + grains.radii
    half = tops.max() / 2
    run = _front(grains, column) - np.percentile(distances[tops >= half] + grains.radii[tops >= half], 99)
    return float(np.degrees(np.arctan2(half, max(run, 0))))


def _kinetic(grains: Grains) -> float:
    speeds, spins = (grains.velocities**2).reshape(-1, 2, 3).sum(axis=2).T
    return float(4 * grains.radii**3 @ (speeds + 0.4 * grains.radii**2 * spins))
