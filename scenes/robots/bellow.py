"""A bellow between its anchor and its load, with pointers for the target and for the open loop."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from physics.recording.path import BodyState
from physics.robots.bellow import STRETCHED, Bellow
from physics.run.trajectory import Trajectory
from scenes.charts.chart import Chart
from scenes.charts.histories import history
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.robots.assembly import ALONG_X, Move, Signals, shifted, stretched
from scenes.robots.presenter import Presenter
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.theme import Theme, mix

_LOAD, _LENGTH, _AXIS = 0.025, 0.07, 0.032  # m: half of the load, the bellow at rest, and the height of its axis
_ANCHOR = -_LOAD - _LENGTH


class BellowPresenter(Presenter):
    graphs = ("travel", "mechanism", "theory", "grip")
    room = 0.9
    robot: Bellow

    @property
    def proportions(self) -> Any:
        return self.robot.control == "constant"

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        along = np.linspace(0, 1, 19)
        folds = np.column_stack([0.017 + 0.008 * (np.arange(19) % 2), along * _LENGTH])
        pleats = [
            mesh.lathe(folds[fold : fold + 2], mix(theme.tilt, "#ffffff", 0.3 * (fold % 2)), 18) for fold in range(18)
        ]
        hose = [
            (_ANCHOR - 0.012, 0, _AXIS),
            (_ANCHOR - 0.025, 0.004, 0.03),
            (_ANCHOR - 0.034, 0.02, 0.004),
            (_ANCHOR - 0.03, 0.12, 0.003),
        ]
        anchor = [
            mesh.box((_ANCHOR - 0.014, _ANCHOR), (-0.035, 0.035), (0, 0.066), theme.steel),
            mesh.wire(np.array(hose), 0.003, theme.rubber),
            *(mesh.box((_ANCHOR, STRETCHED), (y, y + 0.004), (0, 0.003), theme.steel) for y in (-0.033, 0.029)),
        ]
        parts = {
            "load": mesh.join(
                [mesh.box((-_LOAD, _LOAD), (-0.028, 0.028), (0, 0.06), theme.paint), _pointer(0.06, 0.008, theme.ink)]
            ),
            "bellow": mesh.join(pleats).turned(ALONG_X).widened_along_x(1 / _LENGTH).moved((0, 0, _AXIS)),
            "anchor": mesh.join(anchor),
        }
        if self.robot.control != "constant":
            parts |= {
                "target": _pointer(0.085, -0.016, theme.limit),
                "open loop": _pointer(0.085, -0.011, theme.ghost).moved((0, 0.012, 0)),
            }
        return parts

    def moves(self, signals: Signals) -> dict[str, Move]:
        """Its path follows the load, so what is fixed to the floor moves against it."""
        stroke = signals["stroke"]
        aims = () if self.robot.control == "constant" else ("target", "open loop")
        pointers = {name: shifted(signals[name.replace(" ", "_")] - stroke) for name in aims}
        return pointers | {"bellow": stretched(_ANCHOR - stroke, -_LOAD), "anchor": shifted(-stroke)}

    def reading(self, state: BodyState) -> str:
        return f"{state.signals['pressure'] / 1000:.0f} kPa"

    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        return {"travel": _tracking, "mechanism": _pressure, "theory": _disturbance}

    def findings(self, run: Trajectory) -> dict[str, str]:
        if not (results := run.robot.results):
            return {"Final stroke": words.length(run.robot.final_slip[0])}
        names = {"Tracking error": "rms_error_m", "The same, open loop": "open_loop_rms_error_m"}
        return {name: words.length(results[key]) for name, key in names.items()}

    def science(self, run: Trajectory) -> Iterator[Block]:
        yield Heading("A soft actuator that holds its aim")
        yield "Pressure P stretches the bellow against its stiffness. Friction and the floor add a disturbance d."
        yield Equation(r"M\ddot{x} + B\dot{x} + (K_0 + K_1 P)\,x = SP + d")
        yield (
            "Open loop, the pressure comes from this model alone, and the load is thrown about: the purple pointer. "
            "The controller measures the error e from the green target, and steers to zero"
        )
        yield Equation(r"s = \dot{e} + \lambda e")
        yield (
            "An observer compares how the load moves with how it should, and so estimates d for the controller to "
            "cancel. The valve is taken to be instant and the sensor exact, and the pressure cannot fall below zero."
        )


def _pointer(foot: float, rise: float, colour: str) -> Mesh:
    return mesh.cylinder((0, 0, foot), (0, 0, foot + rise), 0.45 * abs(rise), colour, tip=0, sides=10)


def _tracking(run: Trajectory) -> Chart:
    curves = (("robot", "load", "stroke"), ("ghost", "open loop", "open_loop"), ("limit", "target", "target"))
    shown = [(colour, label, run.robot.values(name)) for colour, label, name in curves if name in run.robot.signals]
    return history(run, "Tracking", "Stroke", "m", *shown)


def _pressure(run: Trajectory) -> Chart:
    return history(run, "Pressure", "Pressure", "kPa", ("tilt", "in the bellow", run.robot.values("pressure") / 1000))


def _disturbance(run: Trajectory) -> Chart:
    true, estimate = map(run.robot.values, ("disturbance", "estimate"))
    return history(run, "Disturbance", "Force", "N", ("roof", "observed", estimate), ("ground", "true", true))
