"""A five-axis machine, and the circle that it cuts."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from physics.plant.machine_tool import PARTS, PIVOT, TOOL, MachineTool
from physics.units import Floats
from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Plot, Scale, level, reach
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.plant.exhibit import Callout, Exhibit, round_factor
from scenes.robots.assembly import Move
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.theme import Colour, Theme, mix, rgb

_POINTS = 720  # of the path that is drawn
_STRAY = 0.06  # m, as which the largest error is drawn at most
_TABLE_TOP = 1.17  # m


class MachineToolExhibit(Exhibit):
    title, measure, map_key, state = "Machine", "peak_tool_error_m", "machine_tool.work_height", "cutting"
    seen_from, heart = (26, 34), ((-0.45, -0.5, 1.0), (0.45, -0.1, 1.65))
    failed = "spoiled"
    unit: MachineTool

    @cached_property
    def _larger(self) -> float:
        return round_factor(_STRAY / max(np.hypot(*self._cut[1].T[:2]).max(), self.unit.tolerance))

    @property
    def note(self) -> str:
        return f" · in 3D, the cut's error ×{self._larger:,.0f}"

    @property
    def telling_moment(self) -> float:
        return 0.9 * float(self.working.times[-1])

    @cached_property
    def _cut(self) -> tuple[Floats, Floats]:
        """Shares of the circle, and the error (points, 3) at the worst moment near each."""
        signals, count = self.working.signals, len(self.working.times)
        stretches = np.array_split(np.arange(count), min(_POINTS, count))
        worst = np.array([own[signals["error_m"][own].argmax()] for own in stretches])
        return worst / (count - 1), np.column_stack([signals[f"error_{axis}_m"][worst] for axis in "xyz"])

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        pale, grey, top = "#e9ecef", "#4a5563", TOOL[2] + self.unit.work_height
        paints = {
            "bed": grey,
            "column": pale,
            "head": theme.paint,
            "saddle": pale,
            "slide": "#35618f",
            "cradle": theme.paint,
        }

        def upright(low: float, high: float, radius: float, colour: Colour, tip: float | None = None) -> Mesh:
            return mesh.cylinder((*TOOL[:2], low), (*TOOL[:2], high), radius, colour, tip=tip, sides=32)

        def block(middle: Floats, size: Floats, colour: Colour) -> Mesh:
            x, y, z = middle[:, None] + np.outer(size, (-0.5, 0.5))
            return mesh.box(x, y, z, colour)

        parts = {
            name: [block(np.array(own.middle), np.array(own.size), paints[name])] if name in paints else []
            for name, own in PARTS.items()
        }
        parts["bed"] += [
            mesh.cylinder((x, y, 0.02), (x, y, 0.1), 0.09, theme.rubber) for x in (-0.6, 0.6) for y in (-0.9, 0.9)
        ]
        for side in (-1, 1):
            rail = side * np.array([0.9, 1.1])
            parts["bed"].append(mesh.box(0.35 * rail, (-0.9, 0.35), (0.6, 0.62), theme.steel))
            parts["saddle"].append(mesh.box((-0.58, 0.58), 0.2 * rail - 0.3, (0.72, 0.74), theme.steel))
            parts["column"].append(mesh.box(0.16 * rail, (0.43, 0.45), (1.2, 2.38), theme.steel))
            parts["slide"].append(mesh.box(0.38 * rail, (-0.42, -0.18), (0.84, 1.22), paints["slide"]))
            parts["cradle"].append(mesh.box(0.28 * rail, (-0.42, -0.18), (1.08, 1.2), theme.paint))
            parts["cradle"].append(
                mesh.cylinder(np.add(PIVOT, (side * 0.3, 0, 0)), np.add(PIVOT, (side * 0.44, 0, 0)), 0.045, theme.steel)
            )
        parts["spindle"] += [
            upright(1.42, 1.82, 0.09, theme.steel),
            upright(1.33, 1.42, 0.025, theme.rubber, 0.06),
            upright(TOOL[2] - 0.01, 1.33, 0.007, "#f2b705"),
        ]
        parts["table"] += [
            upright(1.08, _TABLE_TOP, 0.21, grey),
            upright(_TABLE_TOP, top - 0.004, 0.19, mix(theme.steel, "#ffffff", 0.6)),
        ]
        return {name: mesh.join(own) for name, own in parts.items()}

    def _share(self, time: float) -> float:
        return min(time / float(self.working.times[-1]), 1.0)

    def moves(self, time: float) -> dict[str, Move]:
        posture = self.unit.posture(self._share(time))
        return {name: posture.placing(name) for name in PARTS}

    def supple(self, time: float, theme: Theme) -> Mesh:
        """What is not cut yet waits under the tool. Errors in depth show only in its colour."""
        (shares, errors), share = self._cut, self._share(time)
        done = np.minimum(np.arange(len(shares)), np.searchsorted(shares, share))
        path = self.unit.on_the_work(shares[done]) + self._larger * errors[done] * (1, 1, 0)
        outward = np.column_stack([np.cos(2 * np.pi * shares[done]), np.sin(2 * np.pi * shares[done]), 0 * done])
        spoiled = np.linalg.norm(errors, axis=1)[:, None] > self.unit.tolerance
        colours = np.where(spoiled, rgb(theme.danger), rgb(theme.roof))
        turn, shift = self.unit.posture(share).placing("table")
        return (
            mesh.sheet([path + 0.004 * outward, path - 0.004 * outward], colours)
            .without_edges()
            .turned(turn)
            .moved(shift)
        )

    def callout(self, time: float) -> Callout:
        error, place = float(self.working.at("error_m", time)), np.add(TOOL, (0.14, 0, 0.1 + self.unit.work_height))
        return Callout("tool is off by", error, self.figures["peak_tool_error_m"], self.unit.tolerance, place, 1)

    def history(self) -> Chart:
        curve = ("roof", "tool against work", self.working.signals["error_m"])
        return self.over_time("Error of the cut", "Error", [curve], level("danger", self.unit.tolerance, "tolerance"))

    def detail(self) -> Chart:
        (shares, errors), radius = self._cut, self.unit.radius
        x, y, _ = (self.unit.on_the_work(shares) - TOOL + self._larger * errors).T
        round_ = np.exp(2j * np.pi * np.linspace(0, 1, 73))
        allowed = (max(radius + side * self._larger * self.unit.tolerance, 0) * round_ for side in (-1, 1))
        marks = (
            Curve("roof", x, y, "cut", 0.8, main=True),
            *(Curve("danger", own.real, own.imag, "tolerance" * at, 0.7, True) for at, own in enumerate(allowed)),
        )
        top = reach(x, y, least=radius + _STRAY)

        def now(time: float) -> tuple[Mark, ...]:
            return (Dot("ink", *(float(np.interp(self._share(time), shares, own)) for own in (x, y))),)  # type: ignore[arg-type]

        plot = Plot(Scale("y", "m", -top, top), marks, now)
        return Chart(
            f"The cut, its error ×{self._larger:,.0f}",
            Scale("x", "m", -top, top),
            (plot,),
            true_to_scale=True,
            crowded=True,
        )

    def theory(self) -> Chart:
        frequencies, now = np.geomspace(10, 300, 90), self.unit.posture(0)
        own, *others = (
            1e9 * np.abs(posture.response(frequencies)[:, 0, 0])
            for posture in (now, now._replace(z=0), now._replace(z=0.45, tilt=30))
        )
        low, high = np.min([own, *others], axis=0), np.max([own, *others], axis=0)
        marks = (
            Band("muted", frequencies, low, high, "other postures", 0.35),
            Curve("roof", frequencies, own, "this one", main=True),
        )
        plot = Plot(Scale("Along x", "nm/N", 0.8 * low.min(), 1.3 * high.max(), log=True), marks)
        return Chart("How the tool gives", Scale("Frequency", "Hz", 10, 300, log=True), (plot,), crowded=True)

    def findings(self) -> dict[str, str]:
        return {
            "Tool's error": words.length(self.figures["peak_tool_error_m"]),
            "The part": "within tolerance"
            if self.working.failed_at is None
            else f"spoiled at {self.working.failed_at:.1f} s",
            "Machine's first mode": f"{self.figures['first_frequency_hz']:.3g} Hz",
        }

    def science(self) -> Iterator[Block]:
        yield Heading("A micrometre is a long way")
        yield (
            "The tool hangs from one chain of joints, and the work sits on another. A floor's acceleration a loads "
            "every part by its own mass, and the two chains give by different amounts. For a mode of frequency ω, "
            "that is about"
        )
        yield Equation(r"e \approx a / \omega^2")
        yield (
            "The machine is far stiffer than the building, so the error follows the floor's acceleration, and "
            "bearings under the building cure it. As the head rides up its column its lever grows, and every "
            "resonance moves."
        )
