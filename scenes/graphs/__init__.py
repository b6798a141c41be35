"""The graphs. Each is a function from a run to a `Chart`, which is plain data; a `Board` draws charts."""

from collections.abc import Callable, Iterable

from physics.trajectory import Trajectory
from scenes.graphs import histories, response, robot, slope, storeys
from scenes.graphs.chart import Chart
from scenes.view import GraphName

GRAPHS: dict[GraphName, tuple[str, Callable[[Trajectory], Chart]]] = {
    "drift": ("Drift and ground motion", histories.drift),
    "resonance": ("Resonance curve or spectrum", response.resonance_or_spectrum),
    "grip": ("Grip and slip", histories.grip),
    "slope": ("Climbable slope", slope.slope),
    "tilt": ("Tilt", robot.tilt),
    "regimes": ("Rest, slide or rock", robot.regimes),
    "travel": ("Way travelled", robot.travel),
    "mast": ("Swing of the mast", robot.mast),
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
    makers = [GRAPHS[name][1] for name in names]
    return [make(run).compared_with(make(other), other_name) if other else make(run) for make in makers]
