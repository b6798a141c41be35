"""Two rotors that bend, on a pedestal that rocks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from physics.plant.fan import AXIS, CENTRE, FEET, INNER, OUTER, PLANE, Fan, model
from physics.plant.unit import spectrum
from physics.rotations import rotation
from scenes.charts.chart import Band, Chart, Curve, Dot, Mark, Plot, Scale, absent, level, reach, spanning, upright
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.plant.exhibit import Callout, Exhibit, round_factor
from scenes.robots.assembly import COPPER, Move
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.theme import Theme, mix

_PLINTH, _BASE = 0.06, 0.035  # m: its top, and the thickness of the pedestal's base
_DRAWN = 0.025  # m, as which the largest movement is drawn at most
_SETTLED, _SHORTEST, _LONGEST = 0.5, 0.4, 1.5  # s: from which it is steady; of a stretch for a spectrum
_SHAFTS = ((INNER, 0), (OUTER, INNER.elements + 1))  # with their first nodes
_BOLTS = [(x, y) for x in (-0.42, 0.42) for y in (-FEET, FEET)]


class FanExhibit(Exhibit):
    title, measure, map_key, pace, seen_from = "Fan", "peak_pedestal_lift_m", "fan.loosens_at", 0.05, (48, 16)
    failed, graphs = "loose", ("plant", "waveform", "plant-detail", "plant-theory")
    unit: Fan

    @cached_property
    def _larger(self) -> float:
        sizes = (np.abs(own).max() for name, own in self.working.signals.items() if name.endswith("_m"))
        return round_factor(min(_DRAWN / max(*sizes, 1e-9), 200))

    @property
    def note(self) -> str:
        return f" · the fan's movement and its bolts' play ×{self._larger:g}"

    @property
    def telling_moment(self) -> float:
        return float(self.working.times[self.working.signals["front_foot_m"].argmax()])

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        blue, pale = "#35618f", mix(theme.steel, "#ffffff", 0.35)
        pedestal = [mesh.box((-0.56, 0.56), (-FEET - 0.05, FEET + 0.05), (0, _BASE), blue)]
        for x in (INNER.start, OUTER.start, INNER.end):
            foot, head = (
                [(x + along * 0.02, across * half, z) for along, across in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
                for half, z in ((0.16, _BASE), (0.05, AXIS))
            )
            pedestal += [
                mesh.prism(foot, head, blue),
                mesh.cylinder((x - 0.03, 0, AXIS), (x + 0.03, 0, AXIS), 0.06, pale),
            ]
        parts = {
            "pedestal": mesh.join(pedestal).moved((0, 0, -CENTRE)),
            "studs": mesh.join(
                mesh.cylinder((x, y, _PLINTH), (x, y, _PLINTH + 0.1), 0.009, theme.rubber) for x, y in _BOLTS
            ),
            "nuts": mesh.join(mesh.cylinder((x, y, 0), (x, y, 0.018), 0.024, "#f2b705", sides=6) for x, y in _BOLTS),
        }
        for (shaft, first), colour in zip(_SHAFTS, (theme.paint, "#1aa6a0"), strict=True):
            (_, _, radius), metal = shaft.discs[0], COPPER if first else theme.steel
            blade = mesh.box((-0.035, 0.035), (-0.003, 0.003), (0.05, radius), colour).turned(rotation(2, 40))
            marked = mesh.box((-0.036, 0.036), (-0.004, 0.004), (0.8 * radius, radius + 0.001), "#ffffff").turned(
                rotation(2, 40)
            )
            hub = mesh.cylinder((-0.035, 0, 0), (0.035, 0, 0), 0.065, pale)
            parts[f"disc {first}"] = mesh.join(
                [hub, marked, *(blade.turned(rotation(0, 360 * own / 7)) for own in range(7))]
            )
            for node, (start, end) in enumerate(pairwise(shaft.nodes), first):
                parts[f"shaft {node}"] = mesh.cylinder((0, 0, 0), (end - start, 0, 0), shaft.radius, metal)
        return parts

    def moves(self, time: float) -> dict[str, Move]:
        moved = self._larger * model().shapes @ self.working.at("modal", time)
        shifts = np.column_stack([np.zeros(PLANE // 2), moved[:PLANE:2], moved[PLANE:-3:2] + AXIS + _PLINTH])
        moves: dict[str, Move] = {
            "pedestal": (rotation(0, np.degrees(moved[-1])), (0, moved[-3], moved[-2] + CENTRE + _PLINTH)),
            "nuts": (np.eye(3), (0, 0, _PLINTH + _BASE + self._larger * self.working.at("play_m", time))),
        }
        for (shaft, first), omega in zip(_SHAFTS, self.unit.omegas, strict=True):
            places = shifts[first : first + len(shaft.nodes)] + np.outer(shaft.nodes, (1, 0, 0))
            moves[f"disc {first}"] = rotation(0, np.degrees(omega * time) - 90), places[shaft.discs[0][0]]
            for node, (start, end) in enumerate(pairwise(places), first):
                moves[f"shaft {node}"] = (
                    np.column_stack([(end - start) / (end - start)[0], (0, 1, 0), (0, 0, 1)]),
                    start,
                )
        return moves

    @cached_property
    def _stretches(self) -> list[tuple[str, str, slice]]:
        """The colour, the name and the samples of each that is long enough: before the bolts slip, and at the end."""
        times, stirred = self.working.times, self.working.more["stirred_at"]
        end = float(times[-1])
        spans = [("limit", "tight", max(end - _LONGEST, _SETTLED), end)]
        if stirred is not None:
            spans = [
                ("danger", "after", max(end - _LONGEST, stirred), end),
                ("limit", "before", _SETTLED, min(0.75 * stirred, _SETTLED + _LONGEST)),
            ]
        return [
            (colour, name, slice(*np.searchsorted(times, (low, high))))
            for colour, name, low, high in spans
            if high - low >= _SHORTEST
        ]

    def callout(self, time: float) -> Callout:
        play = float(self.working.at("play_m", time))
        return Callout("nuts loose by", play, self.unit.play, 1e-9, (0.38, -FEET, _PLINTH + 0.1), -1)

    def history(self) -> Chart:
        """The foot moves too quickly to be drawn as a curve, so it is a band between its lowest and highest."""
        times, signals = self.working.times, self.working.signals
        turn = max(int(np.searchsorted(times, 2 * 2 * np.pi / self.unit.omegas.min())), 1)
        starts, foot = np.arange(0, len(times), turn), signals["front_foot_m"]
        lowest, highest = (own.reduceat(foot, starts) for own in (np.minimum, np.maximum))
        ends = np.column_stack([times[starts], times[np.minimum(starts + turn, len(times) - 1)]]).ravel()
        band = Band("roof", ends, lowest.repeat(2), highest.repeat(2), "front foot", 0.45)
        chart = self.over_time("A foot of its pedestal", "Lift", [("robot", "nuts' play", signals["play_m"])])
        plot = Plot(spanning("Lift", "m", 0, foot, signals["play_m"]), (band, *chart.plots[0].marks))
        return replace(chart, plots=(plot,))

    def waveform(self) -> Chart:
        if not self._stretches:
            return absent("Waveform", "the run is too short")
        times, foot = self.working.times, self.working.signals["front_foot_m"]
        count = int(np.searchsorted(times, min(5 * 2 * np.pi / self.unit.omegas.min(), _SHORTEST)))
        marks = tuple(Curve(colour, times[:count], foot[own][-count:], name) for colour, name, own in self._stretches)
        plot = Plot(spanning("Lift", "m", 0, *(own.y for own in marks)), (*marks, level("muted", 0, "floor")))
        return Chart("That foot, closely", Scale("Time", "s", 0, float(times[count])), (plot,), crowded=True)

    def detail(self) -> Chart:
        y, z = (self.working.signals[f"inner_{axis}_m"] for axis in "yz")
        if not self._stretches:
            return absent("Orbit", "the run is too short")
        marks = tuple(Curve(colour, y[own][-600:], z[own][-600:], name, 0.6) for colour, name, own in self._stretches)
        top = reach(*(own.x for own in marks), *(own.y for own in marks), least=1e-6)

        def now(time: float) -> tuple[Mark, ...]:
            return (Dot("ink", self.working.at("inner_y_m", time), self.working.at("inner_z_m", time)),)

        plot = Plot(Scale("z", "m", -top, top), marks, now)
        return Chart("Orbit of the inner rotor", Scale("y", "m", -top, top), (plot,), true_to_scale=True, crowded=True)

    def theory(self) -> Chart:
        if not self._stretches:
            return absent("Spectrum", "the run is too short")
        tones, marks = self.unit.omegas / (2 * np.pi), list[Mark]()
        highest, top = 3.3 * tones.max(), 1e-9
        for colour, name, own in self._stretches:
            frequencies, sizes = spectrum(self.working.signals["front_foot_m"][own], self.working.times[1])
            shown, top = frequencies < highest, max(top, sizes.max())
            marks.append(Curve(colour, frequencies[shown], 1e6 * sizes[shown].clip(1e-12), name, 0.9))
        marks += [upright("tilt", float(np.ptp(tones)), "difference"), upright("robot", float(tones.sum()), "sum")]
        plot = Plot(Scale("Amplitude", "µm", 2e3 * top, 2e6 * top, log=True), tuple(marks))
        return Chart("Spectrum of that foot", Scale("Frequency", "Hz", 0, highest), (plot,), crowded=True)

    def findings(self) -> dict[str, str]:
        play, left = self.figures["bolt_play_m"], self.figures["preload_left_n"]
        return {
            "Pedestal's lift": words.length(self.figures["peak_pedestal_lift_m"]),
            "Bolts": f"loose by {words.length(play)}" if play else f"hold {left / 1000:.2g} kN a side",
            "First critical speed": f"{self.figures['first_critical_speed_rpm']:.0f} rpm",
        }

    def science(self) -> Iterator[Block]:
        slow, fast = sorted(self.unit.omegas / (2 * np.pi))
        yield Heading("A loose machine sings new notes")
        yield "Each rotor is a little out of balance, and pulls on its bearings once a turn with the force"
        yield Equation(r"F = m e \Omega^2")
        yield (
            f"While the bolts are tight the machine is linear, and answers with only those two tones, at {slow:.3g} "
            f"and {fast:.3g} Hz. Once they are loose, the floor can push the pedestal but not pull it. The wave is "
            "clipped, and a clipped wave holds multiples of both tones, and their sums and differences:"
        )
        yield Equation(
            rf"f_2 - f_1 = {fast - slow:.3g}\ \mathrm{{Hz}},\quad f_2 + f_1 = {fast + slow:.3g}\ \mathrm{{Hz}}"
        )
        yield (
            "That is how a technician finds looseness from a spectrum. How fast the nuts back off is only a "
            "simple rule here."
        )
