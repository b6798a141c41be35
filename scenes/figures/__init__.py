"""How each kind of robot looks, and the story that it tells."""

from physics.scenario import Scenario
from scenes.figures import bellow, capsules, legged, rollers, rotor, tripod, wheeled
from scenes.figures.figure import Figure
from scenes.figures.rescuer import RescuerFigure
from scenes.figures.rover import RoverFigure

FIGURES: dict[str, type[Figure]] = {
    "rover": RoverFigure,
    "capsule": capsules.CapsuleFigure,
    "vibro-impact": capsules.VibroImpactFigure,
    "rotor": rotor.RotorFigure,
    "bellow": bellow.BellowFigure,
    "legged": legged.LeggedFigure,
    "ball": rollers.BallFigure,
    "disk": rollers.DiskFigure,
    "rattleback": rollers.RattlebackFigure,
    "tripod": tripod.TripodFigure,
    "differential": wheeled.DifferentialFigure,
    "omniwheel": wheeled.OmniwheelFigure,
}


def figure_of(scenario: Scenario) -> Figure:
    kind = FIGURES[scenario.robot.kind] if scenario.mission.survivor == "none" else RescuerFigure
    return kind(scenario.robot)
