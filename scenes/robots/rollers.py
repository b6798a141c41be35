"""The ball, the bodies of revolution and the rattleback. Each is drawn from the surface that it rolls on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from physics.recording.path import BodyState
from physics.robots.rollers import Ball, Disk, Rattleback, Rolls, widest_lean
from physics.rotations import rotation
from physics.run.trajectory import Trajectory
from physics.units import GRAVITY, Floats
from scenes.charts.chart import Chart, Curve, Dot, Mark, Plot, Scale, upright
from scenes.charts.histories import history
from scenes.charts.mechanisms import stacked, swept
from scenes.geometry import mesh
from scenes.geometry.mesh import Mesh
from scenes.robots.assembly import Move, Signals, turned
from scenes.robots.presenter import Gauge, Presenter
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.theme import Theme, mix


class _Roller(Presenter):
    robot: Rolls

    @property
    def proportions(self) -> Any:
        return self.robot.surface()

    def gauge(self, state: BodyState, demand_scale: float) -> Gauge:
        friction = self.robot.friction
        return Gauge(
            "uses", state.signals["friction_used"], "friction limit", friction, 1.2 * friction + 1e-9, "{:.2f}"
        )

    def reading(self, state: BodyState) -> str:
        return words.speed(state.signals["speed"], 1)


def _in_gores(profile: Floats, theme: Theme, left_out: Sequence[int] = ()) -> Mesh:
    """In six colours round its axis, so that it is seen to turn."""
    colours = (theme.paint, mix(theme.steel, "#ffffff", 0.5), theme.roof) * 2
    gores = [
        mesh.lathe(profile, colours[gore], 7, (60 * gore, 60 * gore + 60)) for gore in range(6) if gore not in left_out
    ]
    return mesh.join(gores)


class BallPresenter(_Roller):
    graphs = ("mechanism", "theory", "travel", "grip")
    room = 1.9
    robot: Ball

    @property
    def pace(self) -> float:
        return 0.25 if self.robot.speed else 1.0

    @property
    def proportions(self) -> Any:
        return self.robot.radius, tuple(self.robot.rotor())

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        radius, angles, rotor = self.robot.radius, np.linspace(0, np.pi, 21), self.robot.rotor()
        profile = radius * np.column_stack([np.sin(angles), -np.cos(angles)])
        if not rotor.any():
            return {"ball": _in_gores(profile, theme).turned(rotation(0, 65))}
        axis, spoke = 0.12 * radius * rotor / np.linalg.norm(rotor), 0.55 * radius * self._about_the_rotor()[:, 0]
        wheel = [
            mesh.cylinder(-axis, axis, 0.62 * radius, theme.rubber, sides=24),
            mesh.ball(spoke, 0.17 * radius, theme.danger),
        ]
        axle = mesh.cylinder(-8 * axis, 8 * axis, 0.05 * radius, theme.steel, sides=8)
        return {"ball": mesh.join([_in_gores(profile, theme, left_out=(1, 4)), axle]), "rotor": mesh.join(wheel)}

    def _about_the_rotor(self) -> Floats:
        """Axes of which the third is the rotor's."""
        return np.linalg.qr(np.column_stack([self.robot.rotor(), np.eye(3)]))[0][:, [1, 2, 0]]

    def moves(self, signals: Signals) -> dict[str, Move]:
        if not self.robot.rotor().any():
            return {}
        axes = self._about_the_rotor()  # only its momentum counts, so it is drawn at any speed that can be followed
        sense = np.sign(axes[:, 2] @ self.robot.rotor() * np.linalg.det(axes))
        return {"rotor": turned(axes @ rotation(2, 700 * sense * signals["time"]) @ axes.T, np.zeros(3))}

    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        return {"mechanism": _slide_to_roll, "theory": _momentum}

    def findings(self, run: Trajectory) -> dict[str, str]:
        seconds = run.robot.results.get("time_to_roll_s")
        rows = {"Final speed": words.speed(run.robot.values("speed")[-1])}
        return ({"Rolls after": f"{seconds:.3g} s"} if seconds else {}) | rows

    def science(self, run: Trajectory) -> Iterator[Block]:
        yield Heading("From sliding to rolling")
        yield (
            "Friction slows a thrown ball and spins it up, until its rim keeps pace. It acts at the contact, so the "
            "angular momentum about that point cannot change. A uniform ball therefore ends, whatever the friction, at"
        )
        yield Equation(r"v = \frac{5}{7}\,v_0 \quad\mathrm{after}\quad t = \dfrac{2 v_0}{7 \mu g}")
        yield (
            "A moving floor takes only 2/7 of the ball along, and has to reach 3.5 μg to make it slip. Spin friction "
            "stops its turning about the vertical, and leaves a rubber ball, which neither slips nor spins. With "
            "unequal inertias and a rotor inside it is Chaplygin's ball: it wanders, yet keeps its energy and that "
            "momentum."
        )


class DiskPresenter(_Roller):
    graphs = ("mechanism", "theory", "plan", "grip")
    room = 2.1
    robot: Disk

    @property
    def pace(self) -> float:
        return 0.5

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        robot, radius, half = self.robot, self.robot.radius, max(self.robot.half_length, 0.02 * self.robot.radius)
        if robot.shape == "torus":
            angles = np.linspace(-np.pi, np.pi, 17)
            return {
                "body": _in_gores(
                    np.column_stack([radius - half + half * np.cos(angles), half * np.sin(angles)]), theme
                )
            }
        if robot.shape in ("thin", "thick"):
            corners = [(0, -half), (radius, -half), (radius, half), (0, half)]
            faces = [_in_gores(np.array(pair), theme) for pair in pairwise(corners)]
            faces[1] = replace(
                faces[1], colours=np.broadcast_to(mix(theme.rubber, theme.steel, 0.2), faces[1].points.shape)
            )
            return {"body": mesh.join(faces)}
        angles = np.linspace(1e-3, np.pi - 1e-3, 41)
        points = np.array([robot.contact(np.array([-np.sin(angle), 0, np.cos(angle)]))[::2] for angle in angles])
        curve = points[np.append(True, np.abs(np.diff(points, axis=0)).max(axis=1) > 1e-6 * radius)]
        return {
            "body": mesh.join([_in_gores(curve, theme), _in_gores(np.array([curve[-1], (0, curve[-1, 1])]), theme)])
        }

    def reading(self, state: BodyState) -> str:
        return f"leans {abs(state.signals['rise_z']):.0f}°"

    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        return {"mechanism": _lean, "theory": _critical_speed}

    def findings(self, run: Trajectory) -> dict[str, str]:
        return {"Widest lean": f"{np.abs(run.robot.values('rise_z')).max():.1f}°"}

    def science(self, run: Trajectory) -> Iterator[Block]:
        yield Heading("Why a rolling coin stays up")
        yield (
            "When it leans, gravity's torque turns its spin instead of toppling it: it steers into the fall, and its "
            "contact runs back under it. For a thin disk that works above"
        )
        yield Equation(rf"\sqrt{{gR/3}} = {np.sqrt(GRAVITY * self.robot.radius / 3):.3g}\ \mathrm{{m/s}}")
        yield "Faster, it wobbles about a steady lean, and precesses round a circle. Upright, the wobble's rate is"
        yield Equation(r"\omega^2 = 2.4\,v^2/R^2 - 0.8\,g/R")
        yield (
            "The other shapes obey the same equation, with another point of contact. Nothing here resists rolling, so "
            "a slow disk swoops down and rises again. One that comes within 2° of lying flat is laid down."
        )


class RattlebackPresenter(_Roller):
    graphs = ("mechanism", "tilt", "theory", "grip")
    room = 0.8
    robot: Rattleback

    @property
    def proportions(self) -> Any:
        return self.robot.length, self.robot.skew

    def parts(self, theme: Theme) -> dict[str, Mesh]:
        a, b, c, middle = self.robot.surface()[1]
        angles, around = np.linspace(0, np.pi / 2, 9), np.linspace(0, 2 * np.pi, 41)[:-1]
        bowl = mesh.lathe(np.column_stack([np.sin(angles), -np.cos(angles)]), theme.paint, 40)
        normals = bowl.normals / (a, b, c)
        hull = replace(bowl, points=bowl.points * (a, b, c), normals=normals / np.linalg.norm(normals, axis=1)[:, None])
        deck = mesh.faces(
            [np.column_stack([a * np.cos(around), b * np.sin(around), 0 * around])], mix(theme.paint, "#ffffff", 0.15)
        )
        # Two weights off its long axis show the skew; their colours show which way it turns.
        aside = 0.45 * b * np.clip(self.robot.skew, -1.4, 1.4)
        weights = [
            mesh.cylinder((side * 0.5 * a, side * aside, 0), (side * 0.5 * a, side * aside, 0.6 * c), 0.36 * b, colour)
            for side, colour in ((1, theme.roof), (-1, theme.rubber))
        ]
        return {"stone": mesh.join([hull, deck, *weights]).moved((0, 0, middle))}

    def reading(self, state: BodyState) -> str:
        return f"spin {state.signals['spin']:+.1f} rad/s".replace("-", "−")

    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        return {"mechanism": _spin, "tilt": _rocking, "theory": _energies}

    def findings(self, run: Trajectory) -> dict[str, str]:
        seconds = run.robot.results.get("time_to_reverse_s")
        return {"Reverses after": f"{seconds:.2f} s" if seconds else "never"}

    def science(self, run: Trajectory) -> Iterator[Block]:
        yield Heading("A stone with a preference")
        yield (
            "Its mass is skewed against its keel, so rocking and spinning feed each other. Spun one way, the slightest "
            "pitching grows at the spin's expense; the stone rattles, stops, and turns back. Spun the other way it is "
            "the rolling that grows, far more slowly. The skew is one number in its inertia:"
        )
        yield Equation(rf"I_{{12}}/I_{{11}} = {-0.1 * self.robot.skew:z.2g}")
        yield "No energy is lost here, so it would reverse for ever. Friction supplies the change of momentum."


def _spin(run: Trajectory) -> Chart:
    return history(run, "Spin", "Spin", "rad/s", ("tilt", "spin", run.robot.values("spin")))


def _slide_to_roll(run: Trajectory) -> Chart:
    centre, rim = map(run.robot.values, ("speed", "rim_speed"))
    speeds = history(run, "Sliding and rolling", "Speed", "m/s", ("robot", "centre", centre), ("roof", "rim", rim))
    return stacked(speeds, _spin(run)) if run.robot.values("spin").any() else speeds


def _momentum(run: Trajectory) -> Chart:
    curves = [
        (colour, axis, run.robot.values(f"momentum_{axis}"))
        for colour, axis in zip(("roof", "robot", "tilt"), "yxz", strict=True)
    ]
    return history(run, "Momentum about the contact", "For each kg", "m²/s", *curves)


def _lean(run: Trajectory) -> Chart:
    return history(run, "Wobble", "Lean", "°", ("tilt", "lean", run.robot.values("rise_z")))


def _critical_speed(run: Trajectory) -> Chart:
    robot = run.scenario.robot
    assert isinstance(robot, Disk)
    critical = np.sqrt(GRAVITY * robot.radius / 3)
    nudged = robot.model_copy(update={"speed": 0.0, "lean": 1.0, "turn": 0.0})
    speeds, leans = swept(widest_lean, nudged, "speed", 0.0, float(np.ceil(20 * critical) / 10), 25)
    own = min(abs(robot.speed), speeds[-1])
    marks: tuple[Mark, ...] = (
        Curve("roof", speeds, leans, weight=1.2, main=True),
        *[upright("limit", critical, "√(gR/3)")] * (robot.shape == "thin"),
        Dot("robot", own, float(np.interp(own, speeds, leans)), "this speed", main=True),
    )
    scale = Scale("Speed", "m/s", 0, speeds[-1], sets="robot.speed")
    return Chart("Widest lean, from 1°", scale, (Plot(Scale("Lean", "°", 0, 95), marks),))


def _rocking(run: Trajectory) -> Chart:
    pitch, roll = map(run.robot.values, ("rise_x", "rise_y"))
    return history(run, "Rocking", "Tilt", "°", ("tilt", "pitch", pitch), ("muted", "roll", roll))


def _energies(run: Trajectory) -> Chart:
    robot = run.scenario.robot
    assert isinstance(robot, Rolls)
    whole, spin = 1000 * run.robot.values("energy"), 500 * robot.inertia()[2, 2] * run.robot.values("spin") ** 2
    curves = ("tilt", "in the spin", spin), ("robot", "in rocking", whole - spin), ("ink", "in all", whole)
    return history(run, "Energy", "Energy", "mJ/kg", *curves)
