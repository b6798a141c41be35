"""The science, as headings, paragraphs and equations with the present run's values in them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from physics.building.structure import storey_stiffnesses
from physics.ground.shaking import KINDS
from physics.trajectory import Trajectory
from scenes import words


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Equation:
    tex: str


Block = Heading | Equation | str


def science_of(run: Trajectory) -> list[Block]:
    return [
        *_building(run),
        *_additions(run),
        *_robot(run),
        *_rocking(run),
        *_rubble(run),
        *_mast(run),
        *_SIMPLIFICATIONS,
    ]


def _building(run: Trajectory) -> Iterator[Block]:
    scenario = run.scenario
    period, damping = storey_stiffnesses(scenario.building)[1], scenario.building.damping
    yield Heading("A building is a spring and a mass")
    yield (
        "The roof is the mass, and the columns are the spring. When the ground accelerates, the roof lags behind it "
        "by the drift x, and damping ζ drains the sway."
    )
    yield Equation(r"\ddot{x} + 2\zeta\omega_n\dot{x} + \omega_n^2 x = -a_g")
    yield Equation(rf"\omega_n = \dfrac{{2\pi}}{{{period:.3g}\ \mathrm{{s}}}},\quad \zeta = {damping:.3g}")
    yield "Under steady shaking at r times the natural frequency, the drift is the ground's movement times"
    yield Equation(r"\dfrac{r^2}{\sqrt{(1 - r^2)^2 + (2\zeta r)^2}}")
    if KINDS[scenario.ground.kind].tone and len(run.structure.masses) == 1:
        frequency = scenario.ground.frequency
        ratio, gain = frequency * run.structure.periods[0], run.structure.resonance(np.array([frequency]))[0]
        factor = f"{gain:.3g}" if gain < 1000 else f"{gain:.0f}" if gain < 1e5 else r"\infty"
        yield Equation(rf"= {factor}\quad \mathrm{{at}}\ \ r = {ratio:.3g}")
    yield "Near r = 1 each push adds to the last, and only damping sets a limit, of about 1/2ζ. That is resonance."


def _additions(run: Trajectory) -> Iterator[Block]:
    scenario, structure = run.scenario, run.structure
    if scenario.building.storeys > 1:
        periods = ", ".join(f"{period:.3g}" for period in structure.periods[:3])
        yield Heading("Many storeys, many modes")
        yield f"Each mode is such a spring and mass, with its own shape. The longest periods are {periods} s."
    if ductilities := run.summary.storey_ductilities:
        yield Heading("Yielding")
        yield "Past its strength a storey bends for good, and turns energy into heat. Its ductility is"
        yield Equation(rf"\dfrac{{x_\mathrm{{peak}}}}{{x_\mathrm{{yield}}}} = {words.figures(max(ductilities))}")
    if structure.isolated:
        yield Heading("Base isolation")
        yield f"Soft bearings lengthen the period to {structure.periods[0]:.3g} s, where most earthquakes are weak."
    if structure.has_tuned_mass:
        yield Heading("A tuned mass")
        yield "It splits one peak into two. For a mass ratio m in the mode, Den Hartog's tuning levels them:"
        yield Equation(r"\dfrac{f_d}{f_n} = \dfrac{1}{1 + m}")
    if scenario.soil.thickness:
        soil = scenario.soil
        yield Heading("Soft soil")
        yield "A layer of thickness H, in which shear waves travel at V, resonates at"
        fraction = rf"\dfrac{{{soil.speed:g}}}{{4 \times {soil.thickness:g}}}"
        yield Equation(rf"\dfrac{{V}}{{4H}} = {fraction} = {soil.frequency:.3g}\ \mathrm{{Hz}}")


def _robot(run: Trajectory) -> Iterator[Block]:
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
    robot = run.scenario.robot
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
    robot, climb = run.scenario.robot, run.climb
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


_SIMPLIFICATIONS: tuple[Block, ...] = (
    Heading("Honest simplifications"),
    "Floors are rigid and stay level, and the building does not twist. Columns do not stretch, so vertical shaking "
    "reaches every floor unchanged.",
    "A storey yields along two straight lines, in x and y separately, and never weakens with wear. Collapse means "
    "only that P-delta has won; nothing after it is computed.",
    "Bearings do not lift, heat up or hit a stop. The soil is one linear layer on rigid rock: it does not soften or "
    "liquefy, and the building does not act back on it.",
    "The robot is a rigid box, too light to move the building. Its wheels touch at points, and have no mass, tyres or "
    "suspension, so it lands without a bounce; a real one would bounce. It does not steer, or hit walls and columns.",
    "The rubble is one even slab that does not shift. The mast bends only a little, and its weight does not soften it.",
    "Only the drift is drawn larger than true. Slip and every number are as computed.",
    Heading(words.DISCLAIMER),
)
