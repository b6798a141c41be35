"""How each kind of robot looks, and the story that it tells."""

from physics.scenario import Scenario
from scenes.robots import bellow, capsules, legged, rollers, rotor, tripod, wheeled
from scenes.robots.presenter import Presenter
from scenes.robots.rescuer import RescuerPresenter
from scenes.robots.rover import RoverPresenter

PRESENTERS: dict[str, type[Presenter]] = {
    "rover": RoverPresenter,
    "capsule": capsules.CapsulePresenter,
    "vibro-impact": capsules.VibroImpactPresenter,
    "rotor": rotor.RotorPresenter,
    "bellow": bellow.BellowPresenter,
    "legged": legged.LeggedPresenter,
    "ball": rollers.BallPresenter,
    "disk": rollers.DiskPresenter,
    "rattleback": rollers.RattlebackPresenter,
    "tripod": tripod.TripodPresenter,
    "differential": wheeled.DifferentialPresenter,
    "omniwheel": wheeled.OmniwheelPresenter,
}


def presenter_of(scenario: Scenario) -> Presenter:
    kind = PRESENTERS[scenario.robot.kind] if scenario.mission.survivor == "none" else RescuerPresenter
    return kind(scenario.robot)
