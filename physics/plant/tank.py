"""Water in a rectangular tank on the roof, and the `[tank]` table.

Each odd mode of small waves acts on the building as a mass on a spring, and the rest of the water moves with the tank.
"""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from physics.building.structure import Attachment, Structure
from physics.errors import InputError
from physics.motion import Motion
from physics.parameters import Parameter
from physics.plant.linear import discretised, marched, state_space
from physics.plant.unit import Unit, Working, first_time, times_over
from physics.plant.waves import DENSITY, POINTS, Basin, Obstacle
from physics.units import GRAVITY, Floats
from physics.world.body import Body
from physics.world.frame import Outline
from physics.world.materials import CLEAR_GLASS, PAINTED_STEEL
from physics.world.shapes import Box
from physics.world.world import DEVICES

USUAL = (3.0, 2.0, 0.6)  # m: its length, its width and the water's depth
PLINTH, WALL = 0.15, 0.03  # m
SHARES = np.linspace(-0.5, 0.5, POINTS + 1)  # of its length or width, at which the surface is kept
_COUPLED, _DRAWN = 3, 16  # odd modes each way
_WEIR = (2 / 3) ** 1.5  # of a broad crest


def _fitted(tank: "Tank") -> bool:
    return tank.is_fitted


def _has_a_body(tank: "Tank") -> bool:
    return tank.is_fitted and tank.body != "none"


def _side(label: str, help: str, usual: float, valid: tuple[float, float], slider: tuple[float, float]) -> Parameter:
    when = _fitted if valid[0] else lambda _: True  # the depth, which may be nothing, is always on offer
    return Parameter(
        label, help, "m", valid, slider, 0.01, f"no tank, or {usual:g} m if another of its sizes is given", when=when
    )


def sloshing(length: float, depth: float, count: int) -> tuple[Floats, Floats]:
    """Of the first odd modes: rad/s, and the share of the water's mass."""
    k = (2 * np.arange(count) + 1) * np.pi / length
    return np.sqrt(GRAVITY * k * np.tanh(k * depth)), 8 * np.tanh(k * depth) / (k**3 * length**2 * depth)


class Tank(Unit):
    name: ClassVar = "tank"

    length: Annotated[float | None, _side("Tank's length", "Inside, along x.", USUAL[0], (0.2, 40), (1, 6))] = None
    width: Annotated[float | None, _side("Tank's width", "Inside, along y.", USUAL[1], (0.2, 40), (0.5, 4))] = None
    water_depth: Annotated[
        float | None, _side("Tank's water depth", "At rest; 0 is no tank.", USUAL[2], (0, 10), (0.1, 2))
    ] = None
    height: Annotated[
        float | None,
        Parameter(
            "Walls' height",
            "Water spills over them.",
            "m",
            (0.05, 20),
            (0.2, 3),
            0.01,
            "twice the water's depth",
            when=_fitted,
        ),
    ] = None
    damping: Annotated[
        float,
        Parameter(
            "Waves' damping",
            "About 0.005 in a bare tank, and 0.05 to 0.1 with screens.",
            "",
            (0, 0.5),
            (0, 0.2),
            0.005,
            when=_fitted,
        ),
    ] = 0.005
    waves: Annotated[
        Literal["linear", "nonlinear"],
        Parameter(
            "Waves along x",
            "Small ones, or the whole potential flow.",
            when=lambda tank: tank.is_fitted and tank.body == "none",
        ),
    ] = "linear"
    body: Annotated[
        Literal["none", "baffle", "cylinder"],
        Parameter(
            "Submerged body",
            "Across the tank: a rounded baffle on its floor, or a cylinder at half depth. Its waves are nonlinear.",
            when=_fitted,
        ),
    ] = "none"
    body_size: Annotated[
        float, Parameter("Its height", "Over the water's depth.", "", (0.05, 0.7), (0.1, 0.6), 0.01, when=_has_a_body)
    ] = 0.4
    body_stroke: Annotated[
        float,
        Parameter("Its stroke", "How far it moves each way along x.", "m", (0, 5), (0, 0.4), 0.005, when=_has_a_body),
    ] = 0.0
    body_frequency: Annotated[
        float,
        Parameter(
            "Its frequency",
            "Of that movement.",
            "Hz",
            (0.02, 3),
            (0.1, 2),
            0.01,
            when=lambda tank: _has_a_body(tank) and tank.body_stroke > 0,
        ),
    ] = 0.8

    @model_validator(mode="after")
    def _holds_its_water(self) -> Self:
        if not self.is_fitted:
            return self
        length, width, depth = self.size
        if self.rim < depth:
            raise InputError(f"tank.height = {self.rim:g} is under the water's depth of {depth:g} m; raise it.")
        if not 0.01 <= depth / max(length, width) <= depth / min(length, width) <= 20:
            raise InputError(
                "tank.water_depth must be from a hundredth of the tank's sides to twenty times them; keep within that."
            )
        if self.is_nonlinear and not 0.08 <= depth / length <= 2:
            raise InputError(
                "Nonlinear waves need water from 0.08 to 2 times as deep as the tank is long; change tank.water_depth."
            )
        if own := self.obstacle:
            if depth - own.y - own.half_height < 1.5 * length / POINTS:
                raise InputError("The body is too near the surface for its waves to be followed; lower tank.body_size.")
            if self.body_stroke + 2 * own.half_width > 0.45 * length:
                raise InputError("The body would come too near a wall; lower tank.body_stroke or tank.body_size.")
        return self

    @property
    def is_fitted(self) -> bool:
        return self.water_depth != 0 and bool(self.length or self.width or self.water_depth)

    @property
    def is_nonlinear(self) -> bool:
        return self.waves == "nonlinear" or self.body != "none"

    @property
    def size(self) -> tuple[float, float, float]:
        return self.length or USUAL[0], self.width or USUAL[1], self.water_depth or USUAL[2]

    @property
    def rim(self) -> float:
        return self.height or 2 * self.size[2]

    @property
    def mass(self) -> float:
        length, width, depth = self.size
        displaced = np.pi * own.half_width * own.half_height / (1 if own.y else 2) if (own := self.obstacle) else 0
        return DENSITY * width * (length * depth - displaced)

    @property
    def obstacle(self) -> Obstacle | None:
        (length, _, depth), tall = self.size, self.body_size * self.size[2]
        shapes = {"baffle": (0.0, tall / 6, tall), "cylinder": (depth / 2, tall / 2, tall / 2)}
        return Obstacle(length / 2, *shapes[self.body]) if self.body in shapes else None

    def modes(self, axis: int) -> tuple[Floats, Floats]:
        """Those that act on the building: rad/s, and kg."""
        if axis == 0 and self.obstacle:
            omegas, masses = Basin(self.size[0], self.size[2], self.obstacle).modes(_COUPLED)
            return omegas, masses * self.size[1]
        omegas, shares = sloshing(self.size[axis], self.size[2], _COUPLED)
        return omegas, shares * self.mass

    def attachments(self, bare: Structure) -> Iterator[Attachment]:
        """A mass that sloshes one way is held fast the other way, by a spring far stiffer than the building."""
        if not self.is_fitted:
            return
        modes, fast = [self.modes(axis) for axis in (0, 1)], max(12 * bare.modes.omegas[0], 2 * bare.modes.omegas[-1])
        rigid = self.mass - sum(float(masses.sum()) for _, masses in modes)
        for axis, own in enumerate(modes):
            for number, (omega, mass) in enumerate(np.transpose(own).tolist(), 1):
                held = fast * (1 + number / 10)  # each its own, or some modes would leave the building still
                ways = [(mass * omega**2, 2 * self.damping * mass * omega), (mass * held**2, mass * held)][
                    :: 1 - 2 * axis
                ]
                name = f"sloshing mass {number} along {'xy'[axis]}"
                yield Attachment(name, len(bare.heights), mass, *ways[0], ways[1], rigid / (2 * _COUPLED))

    def footprint(self, half_depth: float) -> Floats:
        """(2, 2): its low and its high corner. It stands at the back of the roof."""
        half = np.array(self.size[:2]) / 2 + WALL
        return np.add([-half, half], (0, max(half_depth - 0.3 - half[1], 0)))

    def bodies(self, outline: Outline) -> tuple[Body, ...]:
        """Its own axes start in the middle of the water's floor."""
        if not self.is_fitted:
            return ()
        (x, y), up, post = np.array(self.size[:2]) / 2, (0, self.rim), np.array([0.001, 2 * WALL])
        outer = (-x - 2 * WALL, x + 2 * WALL), (-y - 2 * WALL, y + 2 * WALL)
        shapes = [Box(*outer, (-PLINTH, 0), PAINTED_STEEL)]
        for side in (-1, 1):
            shapes += [
                Box((-x, x), side * np.array([y, y + WALL]), up, CLEAR_GLASS),
                Box(side * np.array([x, x + WALL]), (-y, y), up, CLEAR_GLASS),
            ]
            shapes += [Box(side * (x + post), end * (y + post), up, PAINTED_STEEL) for end in (-1, 1)]
        place = (0.0, float(self.footprint(outline.half_depth)[:, 1].mean()), outline.elevations[-1] + PLINTH)
        return (Body(self.name, tuple(shapes), place, carrier=outline.carriers[-1], group=DEVICES),)

    def body_path(self, times: Floats) -> tuple[Floats, Floats]:
        """Its shift and its speed. It starts gently, over one cycle."""
        omega = 2 * np.pi * self.body_frequency
        early = np.minimum(omega * times, 2 * np.pi) / 2
        ramp, rising, sin = (1 - np.cos(early)) / 2, omega * np.sin(early) / 4, np.sin(omega * times)
        return self.body_stroke * ramp * sin, self.body_stroke * (rising * sin + ramp * omega * np.cos(omega * times))

    def small_waves(self, axis: int, times: Floats, pushes: Floats) -> Floats:
        """(times, SHARES) m. The modes that are left out stand level with the floor's acceleration."""
        side, omegas = self.size[axis], sloshing(self.size[axis], self.size[2], _DRAWN)[0]
        odd = 2 * np.arange(_DRAWN) + 1
        slopes = 4 * side * (-1) ** np.arange(_DRAWN) / (np.pi * odd) ** 2 * np.sin(np.outer(SHARES, np.pi * odd))
        system = state_space(
            np.eye(_DRAWN), np.diag(2 * self.damping * omegas), np.diag(omegas**2), -np.ones((_DRAWN, 1))
        )
        seen = np.hstack([slopes * omegas**2 / GRAVITY, 0 * slopes])
        heights = marched(discretised(*system, times[1]), seen, pushes[:, None], np.zeros(2 * _DRAWN))
        return heights - np.outer(pushes / GRAVITY, side * SHARES - slopes.sum(axis=1))

    def _fall_of_the_level(self, along: Floats, across: Floats, dt: float) -> Floats:
        """(times,) m. What stands over the rim leaves as over a broad weir. The waves go on as if it had stayed."""
        (length, width, depth), drops, fallen = self.size, np.zeros(len(along)), 0.0
        rate, freeboard = dt * _WEIR * GRAVITY**0.5, self.rim - depth
        for at in np.flatnonzero(along.max(axis=1) + across.max(axis=1) > freeboard):
            for own, other, span in ((along[at], across[at], width), (across[at], along[at], length)):
                heads = np.maximum(own + other[[0, -1], None] - freeboard - fallen, 0)
                drops[at] += rate * (heads**1.5).mean(axis=1).sum() / span
            drops[at] = min(drops[at], depth - fallen)
            fallen += drops[at]
        return drops.cumsum()

    def work(self, floor: Motion) -> Working:
        (length, width, depth), cautions = self.size, []
        basin = Basin(length, depth, self.obstacle)
        times = times_over(
            floor,
            min(0.02, basin.longest_step, 0.02 / self.body_frequency if self.body_stroke else 1)
            if self.is_nonlinear
            else 0.01,
        )
        pushes = floor.acceleration_at(times)
        along, across = (self.small_waves(axis, times, pushes[:, axis]) for axis in (0, 1))
        followed = 0
        if self.is_nonlinear:
            with np.errstate(all="ignore"):  # the step in which they break can overflow, and is thrown away
                heights = basin.run(times, floor.acceleration_at, self.body_path, self.damping).heights
            followed = len(heights)
            along[:followed] = (
                heights @ (np.cos(np.outer((SHARES + 0.5) * length, basin.wavenumbers)) @ basin.analysis).T
            )
            if followed < len(times):
                cautions.append(
                    f"At {times[followed]:.1f} s the tank's waves break or uncover something, and from then on they "
                    "are a bare tank's linear ones; raise tank.damping, or shake it less."
                )
        at_the_walls = np.maximum(
            along[:, [0, -1]].max(axis=1) + across.max(axis=1), across[:, [0, -1]].max(axis=1) + along.max(axis=1)
        )
        if not cautions and at_the_walls[followed:].max(initial=0) > 0.6 * min(depth, 0.35 * min(length, width)):
            cautions.append(
                "The tank's waves are too high for their linear theory; raise tank.damping, or set "
                "tank.waves = nonlinear."
            )
        fallen = self._fall_of_the_level(along, across, times[1])
        spilled = DENSITY * length * width * fallen
        omegas, masses = self.modes(0)
        return Working(
            self,
            times,
            {
                "wave_height_m": along[:, -1],
                "spilled_kg": spilled,
                "level_m": -fallen,
                "along": along,
                "across": across,
            },
            {
                "peak_wave_height_m": float(at_the_walls.max()),
                "sloshing_period_s": float(2 * np.pi / omegas[0]),
                "spilled_kg": float(spilled[-1]),
                "sloshing_mass_kg": float(masses[0]),
                "water_mass_kg": self.mass,
            },
            "spilled",
            first_time(times, spilled > 0),
            tuple(cautions),
        )
