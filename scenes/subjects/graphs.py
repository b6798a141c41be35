"""The graphs by name."""

from collections.abc import Callable, Iterable

from physics.trajectory import Trajectory
from scenes.charts import collapse, histories, mechanisms, plan, response, storeys
from scenes.charts.chart import Chart, absent
from scenes.robots import presenter_of
from scenes.subjects import line_up
from scenes.view import GraphName

# Where there is no function, the robot's presenter has one, or the graph means nothing for that robot.
GRAPHS: dict[GraphName, tuple[str, Callable[[Trajectory], Chart] | None]] = {
    "drift": ("Drift and ground motion", histories.drift),
    "resonance": ("Resonance curve or spectrum", response.resonance_or_spectrum),
    "grip": ("Grip and slip", histories.grip),
    "slope": ("Climbable slope", None),
    "tilt": ("Tilt", None),
    "regimes": ("Rest, slide or rock", None),
    "travel": ("Way travelled", mechanisms.travel),
    "mast": ("Swing of the mast", None),
    "plan": ("Path from above", plan.plan),
    "mechanism": ("The robot's mechanism", None),
    "theory": ("The robot beside its theory", None),
    "sensitivity": ("Its speed against a second parameter", None),
    "off-course": ("How far the shaking throws it off course", line_up.off_course),
    "runout": ("Runout and the published laws", collapse.runout),
    "front": ("Front and energy of a collapse", collapse.front),
    "deposit": ("Deposit of a collapse", collapse.deposit),
    "modes": ("Resonance curve, under any shaking", response.resonance),
    "grip-profile": ("Grip on each floor", storeys.grip_profile),
    "drift-profile": ("Drift of each storey", storeys.drift_profile),
    "hysteresis": ("Hysteresis loops", storeys.hysteresis),
    "energy": ("Energy", histories.energy),
}


def charts_of(
    run: Trajectory, names: Iterable[GraphName], other: Trajectory | None = None, other_name: str = "pinned"
) -> list[Chart]:
    """With `other`, its main curves stand behind the run's own."""
    charts = [(_chart(run, name), other and _chart(other, name)) for name in names]
    return [own.compared_with(theirs, other_name) if theirs else own for own, theirs in charts]


def _chart(run: Trajectory, name: GraphName) -> Chart:
    title, general = GRAPHS[name]
    make = presenter_of(run.scenario).charts().get(name, general)
    return make(run) if make else absent(title, "not for this robot")
