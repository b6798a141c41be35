"""The rover's presenter."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from physics.recording.path import BodyState
from physics.robots.rover.body import WHEELS, lifting_acceleration
from physics.robots.rover.parameters import Rover
from physics.run.trajectory import Trajectory
from physics.units import Floats
from scenes.charts import rover, slope
from scenes.charts.chart import Chart
from scenes.geometry.mesh import Mesh
from scenes.robots.assembly import Move, Signals
from scenes.robots.presenter import Gauge, Presenter
from scenes.robots.rover_shape import rover_moves, rover_parts
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.theme import Theme

_CORNERS = np.array([(x, y, z) for z in (0, 1) for x, y in WHEELS])


class RoverPresenter(Presenter):
    graphs: ClassVar[tuple[str, ...]] = ("drift", "resonance", "grip", "slope")
    camera = "overview"
    marks: ClassVar[tuple[str, ...]] = ("forces", "footprint")
    needs_shaking, elevation, rides = (), 16.0, True
    robot: Rover

    @property
    def proportions(self) -> Any:
        return self.robot.wheelbase, self.robot.track, self.robot.com_height, self.robot.mast.length

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        return rover_parts(theme, self.robot)

    def moves(self, signals: Signals) -> dict[str, Move]:
        return rover_moves(self.robot, signals)

    def reading(self, state: BodyState) -> str:
        return words.slid(state)

    def measure(self) -> str:
        if self.robot.on_slope:
            return "climbed_m"
        tips = self.robot.rocking and self.robot.friction > lifting_acceleration(self.robot, 0)
        return "peak_tilt_deg" if tips else "slip_distance_m"

    def map_keys(self) -> tuple[str, ...]:
        return "rubble.slope" if self.robot.on_slope else "building.period", "robot.friction"

    def telling_moment(self, run: Trajectory) -> float | None:
        if (leaning := super().telling_moment(run)) is not None or run.time_of_peak_drift:
            return leaning
        return float(run.time[np.hypot(*map(run.robot.values, ("mast_x", "mast_y"))).argmax()]) or None

    def corners(self) -> Floats | None:
        robot = self.robot
        return _CORNERS * (robot.wheelbase, robot.track, robot.mast_foot)

    def eye(self, signals: Signals) -> tuple[tuple[float, float, float], float]:
        place = 0.4 * self.robot.wheelbase + signals["mast_x"], signals["mast_y"], 0.95 * self.robot.height
        return place, 10 + signals["camera_x"]

    def gauge(self, state: BodyState, demand_scale: float) -> Gauge:
        return replace(super().gauge(state, demand_scale), name=self.robot.place)

    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        own = {"tilt": rover.tilt, "regimes": rover.regimes, "travel": rover.travel, "mast": rover.mast}
        return own | {"slope": slope.slope}

    def findings(self, run: Trajectory) -> dict[str, str]:
        summary = run.summary
        rows = {"Climb limit": words.climb_limit(run.climb)}
        if summary.climb_limit_shaken_deg is not None:
            rows["Limit when shaken"] = f"{summary.climb_limit_shaken_deg:.1f}°"
        if summary.climb_outcome and summary.climbed_m is not None:
            rows["On the slope"], rows["Way gained"] = summary.climb_outcome, words.length(summary.climbed_m)
        if summary.peak_mast_deflection_m is not None:
            rows["Mast's swing"] = words.length(summary.peak_mast_deflection_m)
        return rows

    def falls_short(self, run: Trajectory) -> bool:
        return not run.climb.possible

    def science(self, run: Trajectory) -> Iterator[Block]:
        for section in (_sliding, _rocking, _rubble, _mast):
            yield from section(run)
        yield Heading("What the rover leaves out")
        yield (
            "It is a rigid box. Its wheels touch at points, and have no mass, tyres or suspension, so it lands without "
            "a bounce; a real one would bounce. It does not steer."
        )
        yield "The slope is one even slab. The mast bends only a little, and its weight does not soften it."


def _sliding(run: Trajectory) -> Iterator[Block]:
    peak, friction = run.summary.peak_floor_acceleration_g, run.scenario.robot.friction
    yield Heading("A robot on a shaking floor")
    yield "Only friction carries the robot along with its floor. It grips while"
    yield Equation(r"|a_g + \ddot{x}| \leq \mu g")
    relation = ">" if peak > friction else r"\leq"
    yield Equation(rf"\mathrm{{peak}}\ {peak:.3g}\,g\ {relation}\ {friction:.3g}\,g")
    yield "Beyond that it slides, until it has caught up with the floor and friction can hold it again."
    if run.ground.acceleration[:, 2].any():
        yield "This ground also moves up and down, which adds to g and takes from it, and so moves the limit."


def _rocking(run: Trajectory) -> Iterator[Block]:
    robot = run.rover
    base, height = min(robot.wheelbase, robot.track), robot.whole_com_height
    lifts = robot.friction > base / 2 / height
    yield Heading("Rocking")
    yield "Friction pushes at the wheels, below the centre of mass. Over the narrower base b, a wheel lifts at"
    yield Equation(
        rf"\dfrac{{a}}{{g}} = \dfrac{{b}}{{2h}} = \dfrac{{{base:g}}}{{2 \times {height:.3g}}} = {base / 2 / height:.3g}"
    )
    yield (
        f"{'This friction can push that hard' if lifts else 'This robot slides before that'}. "
        "Lifting is not toppling: each landing takes energy away, and the floor may even catch a robot that has "
        "leant past its balance."
    )


def _mast(run: Trajectory) -> Iterator[Block]:
    if frequency := run.summary.mast_frequency_hz:
        yield Heading("A flexible mast")
        yield f"The mast is one more spring and mass, which rings at {frequency:.3g} Hz and pushes back on the robot."
        yield "Input shaping gives each command in two halves, so that the second cancels the first's swing. They are"
        yield Equation(rf"\dfrac{{1}}{{2f}} = {0.5 / frequency:.3g}\ \mathrm{{s\ apart}}")


def _rubble(run: Trajectory) -> Iterator[Block]:
    robot, climb = run.rover, run.climb
    yield Heading("Climbing rubble")
    yield "On too steep a slope the wheels spin, or the centre of mass passes behind the rear axle and the robot tips."
    if robot.drive.wheels == "all":
        yield Equation(rf"\arctan\,\mu = \arctan\,{robot.friction:g} = {climb.grip_deg:.1f}°")
    else:
        sign = "+" if robot.drive.wheels == "front" else "-"
        yield Equation(rf"\arctan\dfrac{{\mu b}}{{2(b {sign} \mu h)}} = {climb.grip_deg:.1f}°")
    fraction = rf"\dfrac{{{robot.wheelbase:g}}}{{2 \times {robot.whole_com_height:.3g}}}"
    yield Equation(rf"\arctan\dfrac{{b}}{{2h}} = \arctan{fraction} = {climb.tipping_deg:.1f}°")
    yield (
        f"b is the wheelbase, and h the centre of mass's height. The smaller angle rules, here that of "
        f"{words.ruling_limit(climb)}, so the robot {'can' if climb.possible else 'cannot'} climb {climb.slope_deg:g}°."
    )
    yield (
        "Shaking leans gravity, as if the slope were steeper. Under this shaking the robot is secure only up to "
        f"{run.summary.climb_limit_shaken_deg:.1f}°; on more, each jolt makes it slip downhill or lift a wheel."
    )
