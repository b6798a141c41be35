"""A block with Coulomb friction on a moving floor.

u is the block's slip, a the floor's horizontal acceleration, and L = μ(g + a_z) the most that friction can give.

    gripping   while |a| ≤ L
    sliding    u″ = −a − L u′/|u′|

A slide ends when u′ = 0 and friction can hold the block, not when |a| falls below L. While it slides, μ may be lower.
"""

import numpy as np
from numpy.typing import NDArray

from physics.compiling import checkpoint, helper, kernel
from physics.motion import bulge, parabola
from physics.units import GRAVITY, Floats

# Near a stop the direction of friction changes fast, so the steps are shorter there.
_SLIDING_STEP, _STOPPING_STEP = 1e-3, 2e-4
_FEWEST_SLIDING_PARTS, _FEWEST_STOPPING_PARTS = 2, 16


def friction_needed(horizontal: Floats, upward: Floats | float) -> Floats:
    """The least μ that grips a floor with these accelerations, (samples, 2) and (samples,)."""
    return np.hypot(horizontal[:, 0], horizontal[:, 1]) / np.maximum(GRAVITY + upward, 1e-6)


@helper(inline="llvm")
def _polar(x: float, y: float) -> tuple[float, float, float]:
    """A vector's length and direction. Along x, which is the usual case, they need no root and no division."""
    if y == 0:
        return abs(x), 1.0 if x > 0 else -1.0 if x < 0 else 0.0, 0.0
    length = np.sqrt(x * x + y * y)
    return (length, x / length, y / length) if length else (0.0, 0.0, 0.0)


@helper()
def friction_step(vx: float, vy: float, impulse: float) -> tuple[float, float]:
    """The slip velocity left after friction has given at most `impulse` per unit mass. It sticks exactly."""
    speed, way_x, way_y = _polar(vx, vy)
    if speed <= impulse:
        return 0.0, 0.0
    return vx - impulse * way_x, vy - impulse * way_y


@helper(inline="llvm")
def _slide_step(
    vx: float, vy: float, ax: float, ay: float, limit: float, hold: float, h: float
) -> tuple[float, float, float, float, float]:
    """One step under constant forces: the new velocity, the move, and the length of the way. `hold` is static."""
    speed, way_x, way_y = _polar(vx, vy)
    braking = ax * way_x + ay * way_y + limit
    # Friction opposes the old velocity until the block stops, or else for half of the step.
    stops = speed <= braking * h
    first = 0.0 if speed == 0 else speed / braking if stops else h / 2
    mx, my = vx - (ax + limit * way_x) * first, vy - (ay + limit * way_y) * first
    rest = h - first
    wx, wy = friction_step(mx - ax * rest, my - ay * rest, limit * rest)
    if (stops or speed == 0) and hold > limit and ax * ax + ay * ay <= hold * hold:
        wx = wy = 0.0
    x1, y1, x2, y2 = (vx + mx) * first / 2, (vy + my) * first / 2, (mx + wx) * rest / 2, (my + wy) * rest / 2
    return wx, wy, x1 + x2, y1 + y2, _polar(x1, y1)[0] + _polar(x2, y2)[0]


def slide(
    acceleration: Floats, velocity: Floats, dt: float, friction: float, sliding_friction: float, bounds: Floats
) -> tuple[Floats, Floats, Floats, float, int]:
    """Slide from rest until the run ends or the block leaves `bounds`: the least and the most x, and then y.

    Returns the position (samples, 3), the slip velocity (samples, 2), the way travelled so far (samples,),
    the peak slip, and the first sample past the edge (the number of samples if there is none).
    """
    samples = len(acceleration)
    position, slip_velocity, travelled = np.zeros((samples, 3)), np.zeros((samples, 2)), np.zeros(samples)
    peak, end = _slide(
        acceleration, velocity, dt, friction, sliding_friction, bounds, position, slip_velocity, travelled
    )
    if end < samples:
        position[end:], travelled[end:] = position[end], travelled[end]
    return position, slip_velocity, travelled, peak, end


@kernel()
def _slide(
    acceleration: Floats,
    velocity: Floats,
    dt: float,
    friction: float,
    sliding_friction: float,
    bounds: Floats,
    position: Floats,
    slip_velocity: Floats,
    travelled: Floats,
) -> tuple[float, int]:
    samples, off = len(acceleration), False
    x = y = vx = vy = way = peak_squared = 0.0
    for step in range(samples - 1):
        x0, y0, z0 = acceleration[step, 0], acceleration[step, 1], acceleration[step, 2]
        x1, y1, z1 = acceleration[step + 1, 0], acceleration[step + 1, 1], acceleration[step + 1, 2]
        bx, by = bulge(acceleration, velocity, dt, step, 0), bulge(acceleration, velocity, dt, step, 1)
        along_x = vy == 0 and y0 == 0 and y1 == 0 and by == 0 and min(z0, z1) > -GRAVITY
        if along_x:  # the usual case, which can do without square roots
            demand, speed = max(abs(x0), abs(x1)) + abs(bx), abs(vx)
        else:
            demand = np.sqrt(max(x0 * x0 + y0 * y0, x1 * x1 + y1 * y1)) + abs(bx) + abs(by)
            speed = np.sqrt(vx * vx + vy * vy)
        if speed == 0 and demand <= friction * (GRAVITY + min(z0, z1)):  # it grips throughout
            position[step + 1, 0], position[step + 1, 1], travelled[step + 1] = x, y, way
            continue
        sign = 1.0 if vx > 0 else -1.0
        brake0, brake1 = sign * x0 + sliding_friction * (GRAVITY + z0), sign * x1 + sliding_friction * (GRAVITY + z1)
        move = sign * dt * (speed - dt * ((2 * brake0 + brake1 + 2 * sign * bx) * (1 / 6)))
        if along_x and speed > max(max(brake0, brake1) + abs(bx), 0) * dt and bounds[0] <= x + move <= bounds[1]:
            # On a line, and with no stop in the step, friction keeps its direction and the step is exact.
            x, way = x + move, way + abs(move)
            vx -= sign * dt * (0.5 * (brake0 + brake1) + sign * bx * (2 / 3))
            peak_squared = max(peak_squared, x * x + y * y)
        else:
            if speed > (demand + friction * (GRAVITY + max(z0, z1))) * dt:
                parts = max(_FEWEST_SLIDING_PARTS, int(dt / _SLIDING_STEP))
            else:
                parts = max(_FEWEST_STOPPING_PARTS, int(dt / _STOPPING_STEP))
            checkpoint(step, samples, 30 * parts)
            share = 1 / parts
            for part in range(parts):
                middle = (part + 0.5) * share
                load = max(0.0, GRAVITY + z0 + (z1 - z0) * middle)
                ax, ay = parabola(x0, x1, bx, middle), parabola(y0, y1, by, middle)
                vx, vy, dx, dy, length = _slide_step(
                    vx, vy, ax, ay, sliding_friction * load, friction * load, dt * share
                )
                x, y, way = x + dx, y + dy, way + length
                peak_squared = max(peak_squared, x * x + y * y)
                off = x < bounds[0] or x > bounds[1] or y < bounds[2] or y > bounds[3]
                if off:
                    break
        position[step + 1, 0], position[step + 1, 1], travelled[step + 1] = x, y, way
        slip_velocity[step + 1, 0], slip_velocity[step + 1, 1] = vx, vy
        if off:
            return np.sqrt(peak_squared), step + 1
    return np.sqrt(peak_squared), samples


def friction_history(
    acceleration: Floats, slip_velocity: Floats, travelled: Floats, friction: float, sliding_friction: float
) -> tuple[Floats, NDArray[np.bool_]]:
    """The force on the block in x, y and z (3, samples), over its weight; and whether it slips."""
    force, slipping = np.empty((3, len(travelled))), np.empty(len(travelled), dtype=np.bool_)
    _friction_history(acceleration, slip_velocity, travelled, friction, sliding_friction, force, slipping)
    return force, slipping


@kernel()
def _friction_history(
    acceleration: Floats,
    slip_velocity: Floats,
    travelled: Floats,
    friction: float,
    sliding_friction: float,
    force: Floats,
    slipping: NDArray[np.bool_],
) -> None:
    for sample in range(len(travelled)):
        load = max(0.0, 1 + acceleration[sample, 2] / GRAVITY)
        x, y = acceleration[sample, 0] / GRAVITY, acceleration[sample, 1] / GRAVITY
        vx, vy = slip_velocity[sample, 0], slip_velocity[sample, 1]
        # A peak that only grazes the limit is a slip too, though it may be too brief to move the block.
        grazes = x * x + y * y > (friction * load) ** 2 * (1 + 1e-12)
        slipping[sample] = grazes or (sample > 0 and travelled[sample] > travelled[sample - 1])
        if vx != 0 or vy != 0:
            scale = -sliding_friction * load / np.sqrt(vx * vx + vy * vy)
            x, y = scale * vx, scale * vy
        elif grazes:
            scale = friction * load / np.sqrt(x * x + y * y)
            x, y = scale * x, scale * y
        force[0, sample], force[1, sample], force[2, sample] = x, y, load
