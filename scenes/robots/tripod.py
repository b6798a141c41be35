"""A body on three legs, of which the first is marked."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from physics.recording.path import BodyState
from physics.robots.tripod import Tripod
from physics.run.trajectory import Trajectory
from physics.units import Floats
from scenes.charts.chart import Chart
from scenes.charts.histories import history
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.robots.presenter import Presenter
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.theme import Theme

_LEGS = ("danger", "roof", "limit")  # their colours, in the scene and in the graph


class TripodPresenter(Presenter):
    graphs = ("mechanism", "theory", "plan", "grip")
    room = 1.6
    robot: Tripod

    @property
    def pace(self) -> float:
        return 0.25 if self.robot.speed or self.robot.spin else 1.0

    @property
    def proportions(self) -> Any:
        return self.robot.radius, self.robot.com_height

    def corners(self) -> Floats | None:
        return np.array([(x, y, z) for z in (0, self.robot.height) for x, y in self.robot.feet])

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        radius, top = self.robot.radius, self.robot.height
        angles = np.radians(np.arange(6) * 60)
        ring = radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        parts = [
            mesh.prism(np.add(0.42 * ring, (0, 0, 0.3 * top)), np.add(0.55 * ring, (0, 0, 0.55 * top)), theme.paint),
            mesh.prism(np.add(0.55 * ring, (0, 0, 0.55 * top)), np.add(0.36 * ring, (0, 0, 0.82 * top)), theme.paint),
            mesh.cylinder((0, 0, 0.8 * top), (0, 0, top), 0.17 * radius, theme.rubber),
            mesh.ball((0.15 * radius, 0, 0.91 * top), 0.06 * radius, theme.lens),
        ]
        for (x, y), colour in zip(self.robot.feet, _LEGS, strict=True):
            hip, knee, foot = (0.45 * x, 0.45 * y, 0.55 * top), (0.88 * x, 0.88 * y, 0.6 * top), (x, y, 0.05 * radius)
            parts += [
                mesh.cylinder(hip, knee, 0.06 * radius, theme.steel, sides=8),
                mesh.ball(knee, 0.08 * radius, theme.rubber),
            ]
            parts += [mesh.cylinder(knee, foot, 0.06 * radius, getattr(theme, colour), tip=0.035 * radius, sides=8)]
            parts.append(mesh.ball(foot, 0.05 * radius, theme.rubber))
        return {"body": mesh.join(parts)}

    def reading(self, state: BodyState) -> str:
        return words.slid(state)

    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        return {"mechanism": self._stopping, "theory": _loads}

    def _stopping(self, run: Trajectory) -> Chart:
        speed, rim = run.robot.values("speed"), self.robot.radius * np.abs(run.robot.values("spin"))
        return history(
            run, "Sliding and spinning", "Speed", "m/s", ("robot", "slide", speed), ("tilt", "spin, at the feet", rim)
        )

    def findings(self, run: Trajectory) -> dict[str, str]:
        names = {"Slide stops at": "slide_stops_s", "Spin stops at": "spin_stops_s"}
        rows = {name: f"{run.robot.results[key]:.3f} s" for name, key in names.items() if key in run.robot.results}
        return rows or {"Farthest slip": words.length(run.robot.peak_slip)}

    def science(self, run: Trajectory) -> Iterator[Block]:
        shift = 2 * self.robot.friction * self.robot.com_height / (3 * self.robot.radius)
        yield Heading("Sliding and spinning stop together")
        yield "Each foot rubs against its own slip, which is the slide and the spin together:"
        yield Equation(r"\mathbf{u}_i = \mathbf{v} + \Omega\,\mathbf{e}_z \times \boldsymbol{\rho}_i")
        yield (
            "A fast spin turns the three forces against one another, so the slide is hardly braked, and a fast slide "
            "spares the spin likewise. Whichever is ahead is slowed more, and both end at one state. Braking also "
            "loads the leading foot, by"
        )
        yield Equation(rf"\dfrac{{2\mu h}}{{3\rho}} = {shift:.2g}")
        yield "of the weight, which bends its path. If a foot's load falls to nothing, it tips."


def _loads(run: Trajectory) -> Chart:
    curves = [(colour, f"foot {foot}", run.robot.values(f"foot_{foot}")) for foot, colour in enumerate(_LEGS, 1)]
    return history(run, "Load on each foot", "Load ÷ weight", "", *curves)
