"""A silicon hexapod, a centimetre long. Its legs flex by microns, so that is drawn larger."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from physics.robots.legged import Legged, steady_speed
from physics.run.trajectory import Trajectory
from physics.units import Floats
from scenes.charts.chart import Chart, Scale
from scenes.charts.mechanisms import last_cycles, speed_against
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.robots.assembly import Move, Signals, shifted, spanning
from scenes.robots.presenter import Presenter
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.theme import Theme

_MM, _HIP, _FLEX = 1e-3, 3.2e-3, 15


class LeggedPresenter(Presenter):
    graphs = ("travel", "mechanism", "theory", "sensitivity")
    note = f"; the legs' flex is drawn ×{_FLEX}"
    room = 0.95
    robot: Legged

    @property
    def pace(self) -> float:
        return self.robot.cycle

    @property
    def proportions(self) -> Any:
        return self.robot.leg_angle

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        body = [
            mesh.box((-5 * _MM, 5 * _MM), (-2 * _MM, 2 * _MM), (_HIP - 0.2 * _MM, _HIP + 0.7 * _MM), theme.paint),
            mesh.box((-2.8 * _MM, 0.6 * _MM), (-1.3 * _MM, 1.3 * _MM), (_HIP, _HIP + 1.3 * _MM), theme.rubber),
            mesh.cylinder((3 * _MM, 0, _HIP), (3 * _MM, 0, _HIP + 1.5 * _MM), 0.9 * _MM, theme.steel),
            mesh.ball((3.7 * _MM, 0, _HIP + 1.15 * _MM), 0.45 * _MM, theme.lens),
        ]
        leg = {
            "thigh": mesh.cylinder((0, 0, 0), (1, 0, 0), 0.3 * _MM, "#d9b44a", sides=6),
            "shin": mesh.cylinder((0, 0, 0), (1, 0, 0), 0.2 * _MM, theme.roof, tip=0.13 * _MM, sides=6),
        }
        feet = mesh.join(mesh.ball(foot, 0.24 * _MM, theme.rubber, 8) for _, _, foot in self._legs())
        legs = {f"{name} {number}": part for number in range(1, 7) for name, part in leg.items()}
        return {"body": mesh.join(body), "feet": feet, **legs}

    def _legs(self) -> Floats:
        """(6, 3, 3): each one's hip, knee and foot. It leans by the angle of its soft direction."""
        lean = _HIP * np.tan(np.radians(np.clip(self.robot.leg_angle, -50, 50)))
        left = np.array([(0, 2 * _MM, _HIP), (0.3 * lean, 3.8 * _MM, 0.7 * _HIP), (lean, 4.4 * _MM, 0.2 * _MM)])
        return np.array([left * (1, side, 1) + (x, 0, 0) for x in (-3.8 * _MM, 0, 3.8 * _MM) for side in (-1, 1)])

    def moves(self, signals: Signals) -> dict[str, Move]:
        x, z = np.clip(_FLEX * np.array([signals["flex_x"], signals["flex_z"]]), -0.7 * _HIP, 0.7 * _HIP)
        moves = {"body": shifted(x, 0, z)}
        for number, (hip, knee, foot) in enumerate(self._legs() + np.outer((1, 0.7, 0), (x, 0, z)), 1):
            moves |= {f"thigh {number}": spanning(hip, knee), f"shin {number}": spanning(knee, foot)}
        return moves

    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        return {
            "mechanism": _strides,
            "theory": lambda run: speed_against(run, steady_speed, "frequency", Scale("Frequency", "Hz", 40, 400)),
            "sensitivity": lambda run: speed_against(run, steady_speed, "leg_angle", Scale("Leg angle", "°", -60, 60)),
        }

    def findings(self, run: Trajectory) -> dict[str, str]:
        return super().findings(run) | {"Highest hop": words.length(run.robot.results["highest_hop_m"])}

    def science(self, run: Trajectory) -> Iterator[Block]:
        yield Heading("Walking by vibration")
        yield (
            "Each leg is a spring that is soft in one slanting direction. Shaken by its piezo film, or by a plate "
            "under it, the body swings along that slant: the feet are pressed down on one stroke, and lightened or "
            "lifted on the other. Mirrored legs walk the other way."
        )
        yield Equation(r"M\ddot{x} = K(y - x) + C(\dot{y} - \dot{x}) - P + Mg")
        yield (
            "At this size adhesion can outweigh the robot, and keep its feet down. Its legs ring far above an "
            "earthquake's frequencies, so to an earthquake it is a plain block. All six legs move as one here, and "
            "its speeds are not those of any measured robot."
        )


def _strides(run: Trajectory) -> Chart:
    flex, hop = run.robot.values("flex_x"), run.robot.position[:, 2]
    return last_cycles(run, "Legs and feet", ("Flex", "m", "roof", flex), ("Hop", "m", "robot", hop))
