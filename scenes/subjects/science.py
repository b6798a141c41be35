"""The science, as headings, paragraphs and equations with the present run's values in them."""

from collections.abc import Iterator

import numpy as np

from physics.building.structure import storey_stiffnesses
from physics.building.tuned_mass import TUNED_MASS
from physics.ground.shaking import GROUND_KINDS
from physics.parameters import has_effect
from physics.rubble.collapse import LAWS
from physics.run.trajectory import Trajectory
from scenes.plant import exhibits_of
from scenes.subjects.contents_science import contents_science
from scenes.subjects.fall_science import science_of_the_fall
from scenes.subjects.hearing_science import hearing_science
from scenes.subjects.table import lead_presenter
from scenes.subjects.twist import science_of_twist
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading


def science_of(run: Trajectory) -> list[Block]:
    """It opens with what the camera looks at."""
    presenter = lead_presenter(run.scenario)
    building = [
        *([*_building(run), *science_of_twist(run), *_additions(run)] if run.response.is_modelled else _GIVEN),
        *_shaking(run),
    ]
    robot = [*presenter.science(run), *hearing_science(run)] if presenter else []
    both = robot + building if presenter and presenter.camera == "follow" else building + robot
    plant = (block for own in exhibits_of(run).values() for block in own.science())
    return [*_column(run), *plant, *science_of_the_fall(run), *contents_science(run), *both, *_SIMPLIFICATIONS]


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
    if GROUND_KINDS[scenario.ground.kind].tone and len(run.structure.natural_periods) == 1:
        frequency = scenario.ground.frequency
        ratio, gain = frequency * run.structure.periods[0], run.structure.resonance(np.array([frequency]))[0]
        factor = f"{gain:.3g}" if gain < 1000 else f"{gain:.0f}" if gain < 1e5 else r"\infty"
        yield Equation(rf"= {factor}\quad \mathrm{{at}}\ \ r = {ratio:.3g}")
    yield "Near r = 1 each push adds to the last, and only damping sets a limit, of about 1/2ζ. That is resonance."
    if run.response.rock.pull:
        yield Heading("Pulled aside and let go")
        yield "On still ground it swings at its own period. In each mode, every swing is less than the last by a factor"
        yield Equation(r"\dfrac{x_{n+1}}{x_n} = e^{-2\pi\zeta/\sqrt{1 - \zeta^2}}")
        yield "So two peaks of the graph tell the damping. Engineers test real buildings in this way."


def _additions(run: Trajectory) -> Iterator[Block]:
    scenario, structure = run.scenario, run.structure
    if scenario.building.storeys > 1:
        periods = ", ".join(f"{period:.3g}" for period in structure.natural_periods[:3])
        yield Heading("Many storeys, many modes")
        yield f"Each mode is such a spring and mass, with its own shape. The longest periods are {periods} s."
    if ductilities := run.summary.storey_ductilities:
        yield Heading("Yielding")
        yield "Past its strength a storey bends for good, and turns energy into heat. Its overload (ductility) is"
        yield Equation(rf"\dfrac{{x_\mathrm{{peak}}}}{{x_\mathrm{{yield}}}} = {words.significant(max(ductilities))}")
    if scenario.building.p_delta:
        yield Heading("Weight worsens a lean (P-delta)")
        yield "Once a storey of height h leans by Δ, the weight P above it pushes it further over, with the force"
        yield Equation(r"P\,\Delta / h")
    if structure.isolated:
        yield Heading("Base isolation")
        yield f"Soft bearings lengthen the period to {structure.periods[0]:.3g} s, where most earthquakes are weak."
    for attachment in structure.attachments:
        yield from _OF_ATTACHMENTS.get(attachment.name, ())
    if scenario.soil.thickness:
        soil = scenario.soil
        yield Heading("Soft soil")
        yield "A layer of thickness H, in which shear waves travel at V, resonates at"
        fraction = rf"\dfrac{{{soil.speed:g}}}{{4 \times {soil.thickness:g}}}"
        yield Equation(rf"\dfrac{{V}}{{4H}} = {fraction} = {soil.frequency:.3g}\ \mathrm{{Hz}}")


def _shaking(run: Trajectory) -> Iterator[Block]:
    ground = run.scenario.ground
    if GROUND_KINDS[ground.kind].tone:
        return
    yield Heading("Reading the graphs")
    if has_effect(run.scenario, "ground.seed"):
        yield f"This earthquake is made from random numbers. Its number (the seed), {ground.seed}, settles which."
    yield (
        "The spectrum shakes a building of every period with this ground, and plots the strongest push that each "
        "feels from its columns, as a share of its weight (the pseudo-acceleration)."
    )
    yield (
        "Where the ground moves every way, a graph follows the direction in which the sway is largest, and its title "
        "names it. The angle is seen from above, anticlockwise from left–right; ±90° is front–back."
    )


def _column(run: Trajectory) -> Iterator[Block]:
    if aspect := run.recording.results.get("column.aspect"):
        column = run.scenario.rubble.column
        low, high, power = next(iter(LAWS[column.setting].values()))
        yield Heading("A column collapses")
        yield (
            "How far a dry column spreads depends on little but its aspect ratio a, its height over its half-width. "
            "A squat one sheds only its flanks; a tall one falls, and then flows outwards. Experiments give"
        )
        yield Equation(rf"\Delta L/L_0 \approx \min({low:g}\,a,\ {high:g}\,a^{{{power:.2g}}})")
        yield Equation(rf"\mathrm{{here}}\ {run.summary.runout_ratio:.2f}\ \ \mathrm{{at}}\ a = {aspect:.2g}")
        yield (
            "A liquid between the grains holds them together, by the Bond number times a grain's weight, and its "
            "viscosity slows them. Both shorten the runout, and enough cohesion lets the column stand."
        )


_GIVEN: tuple[Block, ...] = (
    Heading("The floors' motions are given"),
    "They were measured, or computed elsewhere, and no model of the building is used. A floor's drift x follows from "
    "its acceleration a and the ground's:",
    Equation(r"\ddot{x} = a - a_g"),
    "Its periods, forces and energy cannot be told from those.",
)
_OF_ATTACHMENTS: dict[str, tuple[Block, ...]] = {
    TUNED_MASS: (
        Heading("A tuned mass"),
        "It splits one peak into two. For a mass ratio m in the mode, Den Hartog's tuning levels them:",
        Equation(r"\dfrac{f_d}{f_n} = \dfrac{1}{1 + m}"),
    ),
}
_SIMPLIFICATIONS: tuple[Block, ...] = (
    Heading("Honest simplifications"),
    "Floors are rigid and stay level, and twist only with an eccentricity. Columns do not stretch, so vertical "
    "shaking reaches every floor unchanged.",
    "A storey yields along two straight lines, in x and y separately, and weakens only past a drift capacity, "
    "never with wear. The onset of a collapse is computed; its debris is only plausible.",
    "Bearings do not lift, heat up or hit a stop. The soil is one linear layer on rigid rock: it does not soften or "
    "liquefy, and the building does not act back on it.",
    "Robots and furniture are too light to move the building, and nothing loose bends or breaks but in a fall. "
    "A robot meets the columns only on a rescue or among furniture.",
    "Only the drift and the twist are drawn larger than true. Slip and every number are as computed.",
    Heading(words.DISCLAIMER),
)
