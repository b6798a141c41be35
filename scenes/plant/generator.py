"""An engine, cut away in the plane of its crank."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from physics.plant.engine import BORE, CRANK, GROOVE, HARMONICS, RING_RADIUS, SAMPLES, piston_height
from physics.plant.generator import Generator
from physics.rotations import rotation
from physics.units import Floats
from scenes.charts.chart import Chart, Curve, Mark, Plot, Scale, level, spanning, upright
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.plant.exhibit import Callout, Exhibit, round_factor
from scenes.robots.assembly import COPPER, Move
from scenes.robots.assembly import spanning as between
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.theme import Theme, mix, rgb

_AXLE = np.array([0, -0.4, 0.5])  # m: the crank's middle
_SEAT, _SKID = 0.06, 0.22  # m: the mounts' two ends
_MOUNTS = [(x, y) for x in (-0.36, 0.36) for y in (-0.44, 0.44)]
_SLACK = 0.006  # m that the piston's clearance, and its ring's play, are drawn as at most
_CROWN, _HEAD = 0.05, 0.305  # m over the pin; over the crank
_ROUND = np.linspace(0, 2 * np.pi, 33)


def transmissibility(ratio: Any, damping: float) -> Any:
    return np.sqrt((1 + (2 * damping * ratio) ** 2) / ((1 - ratio**2) ** 2 + (2 * max(damping, 1e-3) * ratio) ** 2))


class GeneratorExhibit(Exhibit):
    title = "Generator"
    measure = "peak_mount_travel_m"
    map_key = "generator.mount_frequency"
    pace = 0.05
    seen_from = (20, 12)
    heart = (-0.5, -0.55, 0.05), (0.5, -0.2, 1.05)
    failed = "struck"
    unit: Generator

    @property
    def _larger(self) -> float:
        return round_factor(_SLACK / max(self.unit.clearance, GROOVE))

    @property
    def note(self) -> str:
        return f" · the piston's and the ring's play ×{self._larger:g}"

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        green, dark, pale, gap = "#2f7d5b", theme.rubber, mix(theme.steel, "#ffffff", 0.4), min(self.unit.gap, 0.08)
        wall, cut = BORE / 2 + self._larger * self.unit.clearance, "#d9534f"
        block = [
            mesh.box((-0.2, 0.2), (0.07, 0.16), (-0.24, 0.13), mix(green, dark, 0.55)),
            mesh.box((-0.2, 0.2), (-0.05, 0.07), (-0.24, -0.13), green),
            mesh.box((-wall, wall), (0.06, 0.12), (0.13, _HEAD), mix(theme.steel, dark, 0.45)),
            mesh.box((-0.13, 0.13), (-0.05, 0.14), (_HEAD, _HEAD + 0.07), green),
            mesh.box((-0.08, 0.08), (-0.03, 0.12), (_HEAD + 0.07, _HEAD + 0.12), pale),
            mesh.wire(
                np.array([(0.13, 0.06, 0.34), (0.22, 0.06, 0.34), (0.27, 0.06, 0.38), (0.28, 0.06, 0.45)]), 0.02, COPPER
            ),
            mesh.cylinder((0.28, 0.06, 0.43), (0.28, 0.06, 0.58), 0.05, theme.steel),
            mesh.cylinder((0, 0.3, 0), (0, 0.92, 0), 0.23, theme.paint, sides=28),
            mesh.box((-0.17, 0.17), (0.36, 0.86), (-0.24, -0.12), dark),
            mesh.box((-0.14, 0.14), (0.5, 0.8), (0.2, 0.34), pale),
        ]
        for side in (-1, 1):
            block += [
                mesh.box((side * 0.15, side * 0.2), (-0.05, 0.07), (-0.13, 0.13), green),
                mesh.box((side * wall, side * 0.15), (-0.05, 0.07), (0.1, 0.13), green),
                mesh.box((side * wall, side * (wall + 0.012)), (-0.05, 0.12), (0.13, _HEAD), cut),
                *(
                    mesh.box((side * (wall + 0.012), side * 0.12), (-0.05, 0.14), (z, z + 0.012), green)
                    for z in np.arange(0.145, 0.3, 0.027)
                ),
            ]
        stops = [
            mesh.box((side * (0.44 + gap), side * (0.47 + gap)), (y - 0.06, y + 0.06), (_SEAT, 0.28), cut)
            for side in (-1, 1)
            for y in (-0.44, 0.44)
        ]
        angles = np.linspace(0, 10 * np.pi, 61)
        coil = mesh.wire(
            np.column_stack([0.045 * np.cos(angles), 0.045 * np.sin(angles), angles / angles[-1] * (_SKID - _SEAT)]),
            0.008,
            theme.roof,
        )
        weight = [(0.1 * np.cos(own), 0, -0.1 * np.sin(own)) for own in np.linspace(2.9, 0.24, 10)]
        crank = [
            mesh.cylinder((0, 0.025, 0), (0, 0.2, 0), 0.03, theme.steel),
            mesh.box((-0.035, 0.035), (0.02, 0.05), (-0.03, CRANK + 0.03), theme.steel),
            mesh.prism(np.add(weight, (0, 0.055, 0)), np.add(weight, (0, 0.018, 0)), theme.steel),
            mesh.cylinder((0, -0.03, CRANK), (0, 0.03, CRANK), 0.016, dark),
            mesh.cylinder((0, 0.18, 0), (0, 0.27, 0), 0.24, mix(dark, theme.steel, 0.3), sides=32),
            mesh.box((-0.015, 0.015), (0.175, 0.275), (0.2, 0.243), "#ffffff"),
        ]
        piston = [
            mesh.cylinder((0, 0, -0.04), (0, 0, 0.027), BORE / 2, pale, sides=24),
            mesh.cylinder((0, 0, 0.027), (0, 0, 0.043), 0.042, dark, sides=24),
            mesh.cylinder((0, 0, 0.043), (0, 0, _CROWN), BORE / 2, pale, sides=24),
            mesh.cylinder((0, -0.052, 0), (0, 0.052, 0), 0.012, dark),
        ]
        return {
            "stops": mesh.join(stops),
            "block": mesh.join(
                [mesh.join(block).moved(_AXLE), mesh.box((-0.44, 0.44), (-0.52, 0.54), (_SKID, 0.26), dark)]
            ),
            "crank": mesh.join(crank),
            "rod": mesh.box((-0.12, 1), (-0.012, 0.012), (-0.016, 0.016), COPPER),
            "piston": mesh.join(piston),
            **{f"mount {number}": coil for number in range(len(_MOUNTS))},
        }

    def _sample(self, time: float) -> int:
        return int(self.unit.omega * time / (4 * np.pi) * SAMPLES) % SAMPLES

    def _travel(self, time: float) -> Floats:
        return np.array([self.working.at(f"travel_{axis}_m", time) for axis in "xyz"])

    def _piston(self, time: float) -> tuple[Floats, Floats]:
        inside, at = self.unit.inside, self._sample(time)
        place = np.array([self._larger * inside.shift[at], 0, piston_height(np.array(self.unit.omega * time))])
        return rotation(1, np.degrees(self._larger * inside.tilt[at])), _AXLE + self._travel(time) + place

    def moves(self, time: float) -> dict[str, Move]:
        travel, turn, piston = self._travel(time), rotation(1, np.degrees(self.unit.omega * time)), self._piston(time)
        sheared = np.eye(3) + np.outer(travel, (0, 0, 1)) / (_SKID - _SEAT)
        return {
            "block": (np.eye(3), travel),
            "crank": (turn, _AXLE + travel),
            "rod": between(_AXLE + travel + CRANK * turn[:, 2], piston[1]),
            "piston": piston,
            **{f"mount {number}": (sheared, (*own, _SEAT)) for number, own in enumerate(_MOUNTS)},
        }

    def supple(self, time: float, theme: Theme) -> Mesh:
        """The ring, and the gas, which glows with its pressure."""
        inside, at, (turn, place) = self.unit.inside, self._sample(time), self._piston(time)
        lift, twist = self._larger * inside.ring[at] @ np.cos(np.outer(np.arange(HARMONICS), _ROUND))
        outward, upward = np.column_stack([np.cos(_ROUND), np.sin(_ROUND), 0 * _ROUND]), np.array([0, 0, 1])
        section = [
            (RING_RADIUS + out) * outward + np.outer(0.033 + lift + up - out * np.tanh(twist), upward)
            for out, up in ((-0.005, -0.003), (0.005, -0.003), (0.005, 0.003), (-0.005, 0.003))
        ]
        ring = mesh.sheet(section, "#f2b705", outward).without_edges().turned(turn).moved(place)
        heat, head = min(inside.pressure[at] / 7e6, 1) ** 0.6, _AXLE + self._travel(time) + (0, 0, _HEAD)
        colour = rgb("#bcd8ea") + heat * (rgb("#ff7a18") - rgb("#bcd8ea"))
        gas = mesh.box(
            head[0] + np.array([-0.05, 0.05]), head[1] + np.array([0.02, 0.055]), (place[2] + _CROWN, head[2]), colour
        )
        return mesh.join([ring, gas.unlit().without_edges()])

    def callout(self, time: float) -> Callout:
        travel = max(abs(float(self.working.at(f"travel_{axis}_m", time))) for axis in "xyz")
        peak, place = self.figures["peak_mount_travel_m"], (0.24, -0.5, _SKID + 0.12)
        return Callout("mounts give", travel, peak, self.unit.gap, place, 1)

    def history(self) -> Chart:
        signals, colours = self.working.signals, {"x": "roof", "y": "tilt", "z": "robot"}
        curves = [(colour, axis, own) for axis, colour in colours.items() if (own := signals[f"travel_{axis}_m"]).any()]
        return self.over_time(
            "Travel on its mounts",
            "Travel",
            curves,
            level("danger", self.unit.gap, "stops"),
            level("danger", -self.unit.gap),
        )

    def detail(self) -> Chart:
        inside = self.unit.inside
        degrees = np.degrees(inside.angles)

        def now(time: float) -> tuple[Mark, ...]:
            return (upright("ink", degrees[self._sample(time)]),)

        def curve(colour: str, values: Floats, label: str, main: bool = False) -> Curve:
            return Curve(colour, degrees, values, label, main=main)

        thrust = self.unit.clearance * inside.thrust / np.abs(inside.thrust).max()
        marks = (
            curve("roof", inside.shift, "piston", True),
            curve("robot", inside.ring[:, 0, 0], "ring"),
            curve("muted", thrust, "side thrust's shape"),
        )
        plot = Plot(spanning("Shift or lift", "m", *(own.y for own in marks)), marks, now)
        return Chart("Slap, and the ring's lift", Scale("Crank, from firing", "°", 0, 720), (plot,), crowded=True)

    def theory(self) -> Chart:
        unit, frequencies = self.unit, np.geomspace(0.5, 150, 300)

        def passed(frequency: Any) -> Any:
            return transmissibility(frequency / unit.mount_frequency, unit.mount_damping)

        tones = (upright("robot", unit.speed / 60, "primary"), upright("tilt", unit.speed / 30, "secondary"))
        gains = passed(frequencies)
        plot = Plot(
            Scale("Share", "", gains.min(), 1.5 * gains.max(), log=True),
            (Curve("roof", frequencies, gains, main=True), *tones),
        )
        return Chart("What the mounts pass on", Scale("Frequency", "Hz", 0.5, 150, log=True), (plot,), crowded=True)

    def findings(self) -> dict[str, str]:
        return {
            "Mounts' travel": words.length(self.figures["peak_mount_travel_m"]),
            "Strikes on its stops": f"{self.figures['stop_strikes']:.0f}",
            "Force on the floor": f"{words.significant(self.figures['peak_floor_force_n'] / 1000)} kN",
            "Piston's slap": words.speed(self.figures["slap_speed_m_s"]),
        }

    def science(self) -> Iterator[Block]:
        unit = self.unit
        passed = transmissibility(unit.speed / 60 / unit.mount_frequency, unit.mount_damping)
        yield Heading("An engine on springs")
        yield (
            "A piston of mass m, on a crank r and a rod l, shakes its engine once a turn, and more gently twice a turn:"
        )
        yield Equation(r"F \approx m r \omega^2 \left(\cos\theta + \dfrac{r}{l}\cos 2\theta\right)")
        yield (
            f"These mounts pass on {passed:.0%} of the first. But mounts soft enough for that resonate at a few hertz, "
            "just where floors shake, so an earthquake throws the set against its stops."
        )
        yield Heading("Slap, and the ring")
        yield (
            "The leaning rod presses the piston on one wall. Each time that thrust reverses, the piston flies across "
            "its clearance, tilts, and slaps the other. Gas holds its ring down; at the top of the exhaust stroke "
            "there is no pressure, the piston stops, and the ring flies on up its groove."
        )
