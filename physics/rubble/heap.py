"""A seeded pile across a lane: a core of fines, buried pieces that cover it, and loose ones ready to drop on top."""

import numpy as np

from physics.rubble.parameters import CREST, LANE, SHOULDER, SIDE_SLOPE, Rubble
from physics.rubble.pieces import Piece, Pile, broken
from physics.units import Floats

# Length, width and thickness, in piece sizes.
_SIZES = {
    Piece.SLAB: (1.15, 0.9, 0.17),
    Piece.BLOCK: (0.6, 0.5, 0.42),
    Piece.BRICK: (0.36, 0.2, 0.11),
    Piece.BEAM: (1.9, 0.2, 0.17),
}
# The shares of slabs, blocks, bricks and beams.
_IN_THE_LANE, _BESIDE_IT, _LOOSE = (0.96, 0.025, 0, 0.015), (0.5, 0.3, 0, 0.2), (0.3, 0.1, 0.55, 0.05)
_JUMBLE_IN_THE_LANE, _JUMBLE_BESIDE_IT = 0.045, 0.3  # rad
_LOOSE_SLABS = (0.62, 0.62, 0.5)  # of the usual size


def heap(rubble: Rubble) -> Pile:
    dice = np.random.RandomState([rubble.seed, 7])  # NumPy promises that this stream never changes
    fixed = _joined(_cover(rubble, dice), _core(rubble))
    return _joined(_scattered(rubble, fixed, dice), fixed)


def _joined(first: Pile, second: Pile) -> Pile:
    arrays = zip(*(list(vars(pile).values())[:4] for pile in (first, second)), strict=True)
    corners, kinds, positions, orientations = map(np.concatenate, arrays)
    return Pile(corners, kinds, positions, orientations, first.loose)


def _core(rubble: Rubble) -> Pile:
    ring = np.array([(-1, -1), (1, -1), (1, 1), (0, 1), (-1, 1)])
    levels = ((rubble.foot, 0), ((CREST, LANE + SHOULDER), rubble.height))
    corners = np.vstack([np.column_stack([ring * reach, np.full(len(ring), z)]) for reach, z in levels])
    sunk = np.array([[0, 0, -0.06 * rubble.piece_size]])
    return Pile(corners[None], np.array([Piece.FINES], np.int8), sunk, np.array([[1.0, 0, 0, 0]]), 0)


def _surface(rubble: Rubble, places: Floats) -> tuple[Floats, Floats]:
    """The ideal pile's height at places in plan, and its rise along x and y over about one piece."""

    def height(plan: Floats) -> Floats:
        rises = (np.array(rubble.foot) - np.abs(plan)) * (np.tan(np.radians(rubble.slope)), SIDE_SLOPE)
        return rises.min(axis=1).clip(0, rubble.height)

    steps = 0.4 * rubble.piece_size * np.eye(2)
    rises = np.column_stack([(height(places + step) - height(places - step)) / (2 * step.sum()) for step in steps])
    return height(places), rises


def _lying_on(rises: Floats, jumble: Floats, dice: np.random.RandomState) -> Floats:
    """Orientations: turned at random in plan, and then leant to the slope."""
    half_lean = (np.arctan(rises) + jumble[:, None] * dice.normal(size=rises.shape).clip(-2, 2)) / 2
    x, y, half_turn = np.tan(half_lean[:, 1]), -np.tan(half_lean[:, 0]), dice.uniform(0, np.pi, len(rises))
    cos, sin = np.cos(half_turn), np.sin(half_turn)
    turns = np.column_stack([cos, x * cos + y * sin, y * cos - x * sin, sin])
    return turns / np.linalg.norm(turns, axis=1, keepdims=True)


def _sizes(rubble: Rubble, kinds: np.ndarray, dice: np.random.RandomState) -> Floats:
    return rubble.piece_size * np.array(list(_SIZES.values()))[kinds] * dice.uniform(0.8, 1.2, (len(kinds), 3))


def _cover(rubble: Rubble, dice: np.random.RandomState) -> Pile:
    cells = np.indices(rubble.rows).reshape(2, -1).T
    count = len(cells)
    places = ((cells + dice.uniform(0.2, 0.8, cells.shape)) / rubble.rows * 2 - 1) * rubble.foot
    in_lane = np.abs(places[:, 1]) < LANE + SHOULDER
    kinds = np.where(in_lane, dice.choice(4, count, p=_IN_THE_LANE), dice.choice(4, count, p=_BESIDE_IT))
    sizes, (heights, rises) = _sizes(rubble, kinds, dice), _surface(rubble, places)
    even = in_lane & (kinds == Piece.SLAB)
    orientations = _lying_on(rises, np.where(even, _JUMBLE_IN_THE_LANE, _JUMBLE_BESIDE_IT), dice)
    # In the lane a slab is all but buried, and anything else stands proud.
    lift = sizes[:, 2] * np.where(even, dice.uniform(-0.55, -0.3, count), 0.1)
    return Pile(broken(sizes, dice), kinds.astype(np.int8), np.column_stack([places, heights + lift]), orientations, 0)


def _scattered(rubble: Rubble, fixed: Pile, dice: np.random.RandomState) -> Pile:
    """Each is held just clear of what lies under it, the earlier ones included."""
    count = rubble.loose
    kinds = dice.choice(4, count, p=_LOOSE)
    sizes = _sizes(rubble, kinds, dice)
    sizes[kinds == Piece.SLAB] *= _LOOSE_SLABS
    places = dice.uniform(-1, 1, (count, 2)) * (rubble.foot[0] - 0.2, LANE + SHOULDER)
    # The large ones have come to rest towards the lane's edges.
    large = (kinds == Piece.BLOCK) | (kinds == Piece.BEAM)
    places[large, 1] = np.sign(places[large, 1]) * LANE + 0.2 * places[large, 1]
    orientations = _lying_on(_surface(rubble, places)[1], np.zeros(count), dice)
    pile = Pile(broken(sizes, dice), kinds.astype(np.int8), np.pad(places, ((0, 0), (0, 1))), orientations, count)
    step = rubble.piece_size / 25
    x, y = (np.arange(-reach - 2 * rubble.piece_size, reach + 2 * rubble.piece_size, step) for reach in rubble.foot)
    heights = fixed.heights(x, y)
    for index, corners in enumerate(pile.placed()):
        low, high = corners.min(axis=0) - step, corners.max(axis=0) + step
        box = slice(*np.searchsorted(x, (low[0], high[0]))), slice(*np.searchsorted(y, (low[1], high[1])))
        rise = np.linalg.lstsq(np.insert(corners[:5, :2], 2, 1, axis=1), corners[:5, 2])[0]
        underside = rise[0] * x[box[0], None] + rise[1] * y[box[1]] + rise[2]
        pile.positions[index, 2] = lift = (heights[box] - underside).max() + step / 2
        heights[box] = underside + lift + 1.3 * sizes[index, 2]
    return pile
