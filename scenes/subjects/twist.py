"""The science of a building that twists."""

import math
from collections.abc import Iterator

from physics.run.trajectory import Trajectory
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading


def science_of_twist(run: Trajectory) -> Iterator[Block]:
    structure, summary = run.structure, run.summary
    if not (torsion := structure.torsion):
        return
    periods = ", ".join(f"{period:.3g}" for period in structure.natural_periods[:3])
    least = words.length(float(run.response.roof_corner_peaks.min()))
    yield Heading("Why it twists")
    yield (
        "Inertia pushes a floor at its centre of mass, and the columns push back at their centre of stiffness. "
        "With the two a distance e apart, a shear V also turns the storey, by"
    )
    yield Equation(r"\theta = \dfrac{V\,e}{\Omega^2\,k\,r^2}")
    yield Equation(rf"e = {math.hypot(*torsion.centre):.3g}\ \mathrm{{m}},\quad \Omega = {torsion.ratio:.3g}")
    yield (
        f"Here r, {structure.plan.gyration:.3g} m, is the floor's radius of gyration, and Ω is the frequency of pure "
        "twist over that of pure sway. Near Ω = 1 the two feed each other, and the twist grows well past this static "
        f"value. Sway and twist mix in the modes; the longest periods are {periods} s."
    )
    yield Heading("Why the corner suffers")
    yield "A spot at (x, y) moves with the floor's middle, and is also swung round it:"
    yield Equation(r"u_x - \theta\,y,\quad u_y + \theta\,x")
    yield (
        f"The roof turns by only {summary.peak_twist_deg:.2g}°, but a corner has a long arm. The worst drifts "
        f"{words.length(summary.peak_corner_drift_m)}, against {words.length(summary.peak_roof_drift_m)} in the middle "
        f"and {least} at the calmest. The frame that drifts most yields first; if that is the soft side's, the centre "
        "of stiffness moves further off, and the twist grows."
    )
