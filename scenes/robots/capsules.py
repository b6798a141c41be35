"""The two capsules, cut open."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from physics.robots.capsule import Capsule, VibroImpact, steady_speed
from physics.run.trajectory import Trajectory
from physics.units import GRAVITY
from scenes.charts.chart import Chart, Scale
from scenes.charts.mechanisms import last_cycles, speed_against
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.robots.assembly import ALONG_X, COPPER, Move, Signals, shifted, stretched
from scenes.robots.presenter import Presenter
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.theme import Theme, mix

_HALF, _RADIUS, _SLUG = 0.04, 0.018, 0.008  # m: half of the barrel, its radius, and half of the inner mass
_ROOM = (1.5 * _SLUG - _HALF, _HALF - 1.3 * _SLUG)  # for the inner mass's middle
_PERIODS = Scale("Period", "s", 0.02, 0.12)


class CapsulePresenter(Presenter):
    graphs = ("travel", "mechanism", "theory", "sensitivity")
    room = 0.85
    robot: Capsule | VibroImpact

    @property
    def pace(self) -> float:
        return self.robot.period

    @property
    def proportions(self) -> Any:
        return self.robot.kind

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        angles = np.linspace(0, np.pi / 2, 8)
        dome = np.column_stack([_RADIUS * np.cos(angles), _HALF + _RADIUS * np.sin(angles)])
        ends = [mesh.lathe(profile, theme.paint, 24) for profile in (dome, dome[::-1] * (1, -1))]
        barrel, open_to_view = np.array([(_RADIUS, -_HALF), (_RADIUS, _HALF)]), (-35, 165)
        lining = mesh.lathe(barrel * (0.93, 1), mix(theme.steel, "#ffffff", 0.65), 16, open_to_view)
        rim = np.vstack([dome, dome[::-1] * (-1, 1), -dome, dome[::-1] * (1, -1), dome[:1]])
        housing = [
            *ends,
            mesh.lathe(barrel, theme.paint, 16, open_to_view),
            replace(lining, normals=-lining.normals),
            *(mesh.cylinder((0, 0, z), (0, 0, 0.96 * z), _RADIUS, theme.rubber, sides=24) for z in (-_HALF, _HALF)),
            mesh.cylinder((0, 0, -_HALF), (0, 0, _HALF), 0.0009, theme.steel, sides=6),
            mesh.ball((0, 0, _HALF + 0.8 * _RADIUS), 0.3 * _RADIUS, theme.lens),
            mesh.polyline(np.insert(rim, 1, 0, axis=1), theme.outline),
        ]
        turns = np.linspace(0, 1, 7 * 12 + 1)
        helix = np.column_stack([turns, 0.007 * np.cos(14 * np.pi * turns), 0.007 * np.sin(14 * np.pi * turns)])
        parts = {
            "housing": mesh.join(housing).turned(ALONG_X),
            "mass": mesh.cylinder((-_SLUG, 0, 0), (_SLUG, 0, 0), 0.012, theme.roof, sides=20),
            "spring": mesh.wire(helix * (0.03, 1, 1), 0.0008, COPPER).widened_along_x(1 / 0.03),
            "force": mesh.arrow(0.0016, theme.danger).moved((0, -0.013, 0)),
        }
        return {name: part.moved((0, 0, _RADIUS)) for name, part in (parts | self._stop(theme)).items()}

    def _stop(self, theme: Theme) -> dict[str, Mesh]:
        return {}

    def moves(self, signals: Signals) -> dict[str, Move]:
        inner = float(np.clip(signals["inner"], *_ROOM))
        push = 0.016 * signals["force"] / (self.robot.force or 1)
        matrix, shift = stretched(inner, inner + push)
        shown = min(abs(push) / 0.002, 1)
        arrow = matrix * (1, shown, shown), np.add(shift, (0, -0.013 * (1 - shown), _RADIUS * (1 - shown)))
        return {"mass": shifted(inner), "spring": stretched(-_HALF, inner - _SLUG), "force": arrow}

    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        return {
            "mechanism": _cycles,
            "theory": lambda run: speed_against(run, steady_speed, "period", _PERIODS),
            "sensitivity": lambda run: speed_against(run, steady_speed, "duty", Scale("Duty cycle", "", 0, 1)),
        }

    def findings(self, run: Trajectory) -> dict[str, str]:
        inner, travel = run.robot.values("inner"), words.length(run.robot.results["inner_travel_m"])
        fits = _ROOM[0] <= inner.min() and inner.max() <= _ROOM[1]
        return super().findings(run) | {"Inner travel": travel + ", past the drawn ends" * (not fits)}

    def science(self, run: Trajectory) -> Iterator[Block]:
        robot = self.robot
        grip = robot.friction * (robot.mass + robot.inner_mass) * GRAVITY
        yield Heading("A capsule without legs")
        yield (
            "A coil pushes the inner mass in pulses, and a spring pulls it back. The housing feels the opposite of "
            "both, but moves only when that is more than friction can hold:"
        )
        yield Equation(rf"|F - ks| > \mu (M + m) g = {grip:.2g}\ \mathrm{{N}}")
        yield "Which stroke wins depends on the pulses' timing against the spring's own swing, whose period is"
        natural = 2000 * np.pi * np.sqrt(robot.inner_mass / max(robot.stiffness, 1e-9))
        yield Equation(rf"2\pi\sqrt{{m/k}} = {natural:.3g}\ \mathrm{{ms}}")
        yield "So it reverses as the period passes through resonance, and when the on and off times change places."


class VibroImpactPresenter(CapsulePresenter):
    robot: VibroImpact

    def _stop(self, theme: Theme) -> dict[str, Mesh]:
        return {"stop": mesh.cylinder((0, 0, 0), (1, 0, 0), 0.008, theme.limit, sides=16)}

    def moves(self, signals: Signals) -> dict[str, Move]:
        face = min(max(self.robot.gap, signals["inner"]) + _SLUG, 0.95 * _HALF)
        return super().moves(signals) | {"stop": stretched(face, _HALF)}

    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        return {
            "mechanism": _cycles,
            "theory": lambda run: speed_against(run, steady_speed, "period", _PERIODS, best=True),
            "sensitivity": lambda run: speed_against(run, steady_speed, "gap", Scale("Gap", "m", 0, 0.009)),
        }

    def science(self, run: Trajectory) -> Iterator[Block]:
        yield Heading("Hammering forwards")
        yield (
            "A cosine drives the inner mass. That pushes alike in both directions, and by itself would lead nowhere. "
            "A stop on one side breaks the tie, with the force"
        )
        yield Equation(r"k_2\,\max(s - G,\ 0)")
        yield (
            "Each blow is brief and far stronger than friction, so the housing jumps forwards; the gentler return "
            "takes less of it back. It is fastest near the period at which the mass rebounds in step with the drive. "
            "Several steady motions can exist at one period, and it finds the one that starts from rest."
        )


def _cycles(run: Trajectory) -> Chart:
    inner, speed = map(run.robot.values, ("inner", "speed"))
    return last_cycles(run, "Inner mass and housing", ("Mass", "m", "roof", inner), ("Speed", "m/s", "robot", speed))
