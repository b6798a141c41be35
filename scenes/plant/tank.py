"""Water, under its true surface."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from physics.plant.tank import SHARES, WALL, Tank, sloshing
from physics.units import Floats
from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Plot, Scale, level, reach, spanning
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.plant.exhibit import Callout, Exhibit
from scenes.robots.assembly import Move, shifted
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.theme import Theme, rgb

_DEEP, _SHALLOW, _FOAM = rgb("#0f6fb8"), rgb("#3fb0e8"), rgb("#d8f3ff")
_STREAMS = 62  # points along a wall, between every third pair of which one runs
_ACROSS = slice(None, None, 4)
_INSIDE = 0.996  # of the tank, so that the water and the glass do not flicker


class TankExhibit(Exhibit):
    title, measure, map_key, state, seen_from = "Tank", "peak_wave_height_m", "tank.water_depth", "holding", (22, 20)
    failed = "spilled"
    unit: Tank

    @property
    def is_clear(self) -> bool:
        return self.unit.obstacle is not None

    @property
    def telling_moment(self) -> float:
        return float(self.working.times[np.abs(self.working.signals["wave_height_m"]).argmax()])

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        if not (own := self.unit.obstacle):
            return {}
        angles, half = np.linspace(0, 2 * np.pi if own.y else np.pi, 24, endpoint=not own.y), self.unit.size[1] / 2
        ring = np.column_stack([own.half_width * np.cos(angles), 0 * angles, own.y + own.half_height * np.sin(angles)])
        return {"body": mesh.prism(np.add(ring, (0, half, 0)), np.add(ring, (0, -half, 0)), theme.paint)}

    def moves(self, time: float) -> dict[str, Move]:
        return {"body": shifted(float(self.unit.body_path(np.array(time))[0]))}

    def supple(self, time: float, theme: Theme) -> Mesh:
        (length, width, depth), rim = self.unit.size, self.unit.rim
        heights = (
            depth
            + self.working.at("level_m", time)
            + self.working.at("along", time)
            + self.working.at("across", time)[_ACROSS, None]
        )
        x, y = np.meshgrid(_INSIDE * length * SHARES, _INSIDE * width * SHARES[_ACROSS])
        top = np.dstack([x, y, heights.clip(0.002, rim + 0.03)])
        rise = ((heights - depth) / max(self.figures["peak_wave_height_m"], 0.02 * depth)).clip(-1, 1)[..., None]
        colours = _SHALLOW + 0.75 * np.where(rise > 0, rise * (_FOAM - _SHALLOW), rise * (_SHALLOW - _DEEP))
        sheets, first, last = [mesh.sheet(top, colours, (0, 0, 1))], np.s_[::-1, 0], np.s_[:, -1]
        for edge, outward in ((0, (0, -1, 0)), (last, (1, 0, 0)), (np.s_[-1, ::-1], (0, 1, 0)), (first, (-1, 0, 0))):
            sheets.append(mesh.sheet([top[edge] * (1, 1, 0), top[edge]], np.array([[_DEEP], [_SHALLOW]]), outward))
            sheets.append(self._overflow(top[edge], heights[edge] - rim, np.array(outward)))
        return mesh.join(sheets)

    def _overflow(self, edge: Floats, heads: Floats, outward: Floats) -> Mesh:
        """Streams that leave the rim at the weir's speed. Where nothing spills they have no size."""
        if self.working.failed_at is None:
            return mesh.EMPTY
        top = np.linspace(edge[0], edge[-1], _STREAMS)
        places = np.linspace(0, len(edge) - 1, _STREAMS)
        top[:, 2], heads = (np.interp(places, np.arange(len(edge)), own) for own in (edge[:, 2], heads))
        drops = np.linspace(0, 1, 5)[:, None, None] ** 2 * (heads > 0)[:, None] * (self.unit.rim + 0.15)
        throws = 2.2 * WALL * (drops > 0) + np.sqrt(4 / 3 * heads.clip(0)[:, None] * drops)
        sheet = mesh.sheet(top + throws * outward - drops * (0, 0, 1), (2 * _FOAM + _SHALLOW) / 3, (0, 0, 1))
        return replace(sheet, triangles=sheet.triangles.reshape(4, -1, 6)[:, ::3].reshape(-1, 3)).without_edges()

    def callout(self, time: float) -> Callout:
        wave, (length, width, _) = float(self.working.at("along", time)[-1]), self.unit.size
        place = (0.48 * length, -width / 2, self.unit.rim - 0.12)
        return Callout("wave at this wall", wave, self.figures["peak_wave_height_m"], self._freeboard, place, -1)

    def history(self) -> Chart:
        along, across = (self.working.signals[own][:, -1] for own in ("along", "across"))
        curves = [("roof", "right wall", along), *[("tilt", "back wall", across)] * bool(across.any())]
        return self.over_time("Wave at the wall", "Height", curves, level("danger", self._freeboard, "rim"))

    @property
    def _freeboard(self) -> float:
        return self.unit.rim - self.unit.size[2]

    def detail(self) -> Chart:
        along, x = self.working.signals["along"], SHARES * self.unit.size[0]
        top = reach(along, least=1e-3)

        def now(time: float) -> tuple[Mark, ...]:
            return (Curve("roof", x, self.working.at("along", time), weight=1.6),)

        swept = Band("roof", x, along.min(axis=0), along.max(axis=0), "all that it reaches")
        return Chart(
            "The surface",
            Scale("x", "m", x[0], x[-1]),
            (Plot(Scale("Height", "m", -top, top), (swept,), now),),
            crowded=True,
        )

    def theory(self) -> Chart:
        length, _, depth = self.unit.size
        depths = np.linspace(0.3, 2.5, 40) * depth
        periods = np.array([2 * np.pi / sloshing(length, own, 1)[0][0] for own in depths])
        marks = (
            Curve("roof", depths, periods, "bare tank"),
            Dot("ink", depth, self.figures["sloshing_period_s"], "now", main=True),
        )
        scale = Scale("Water's depth", "m", depths[0], depths[-1], sets="tank.water_depth")
        return Chart(
            "Sloshing period", scale, (Plot(spanning("Period", "s", periods, marks[1].y), marks),), crowded=True
        )

    def findings(self) -> dict[str, str]:
        spilled = self.figures["spilled_kg"]
        return {
            "Highest wave": words.length(self.figures["peak_wave_height_m"])
            + ", past its theory" * bool(self.working.cautions),
            "Sloshing period": f"{self.figures['sloshing_period_s']:.3g} s",
            "Spilled": f"about {words.significant(spilled)} litres" if spilled else "nothing",
        }

    def science(self) -> Iterator[Block]:
        yield Heading("Sloshing water is a spring and a mass")
        yield "In a tank of length L, with water of depth h, the slowest wave has k = π/L, and"
        yield Equation(r"\omega^2 = g k \tanh k h")
        yield Equation(rf"T = {self.figures['sloshing_period_s']:.3g}\ \mathrm{{s}}")
        yield (
            f"Here {self.figures['sloshing_mass_kg'] / self.figures['water_mass_kg']:.0%} of the water swings with "
            "that wave, a little with faster ones, and the rest moves with the tank. At the building's own period "
            "the wave lags a quarter of a cycle behind the roof, so its push always brakes the sway. Screens then "
            "turn it into heat."
        )
        yield (
            "Steep waves have sharp crests and flat troughs; choose nonlinear waves to see that. The building feels "
            "only the linear ones, and they go on as if what spills had stayed."
        )
