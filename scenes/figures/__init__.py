"""How each kind of robot looks, and the story that it tells."""

from physics.scenario import Scenario
from scenes.figures.figure import Figure
from scenes.figures.rescuer import RescuerFigure
from scenes.figures.rover import RoverFigure

FIGURES: dict[str, type[Figure]] = {
    "rover": RoverFigure,
}


def figure_of(scenario: Scenario) -> Figure:
    kind = FIGURES[scenario.robot.kind] if scenario.mission.survivor == "none" else RescuerFigure
    return kind(scenario.robot)
