"""What follows from a choice of rooms, and the words that tell the user of it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from physics.errors import listing
from physics.interior.plan_file import read_plan
from physics.robots.robot import Ability
from physics.scenario import PLAN_KEY, Conflict, Scenario, changed, names_a_plan, needs_in_contact, parameters_of

_STOREYS = 3  # for a building of one, whose furniture would stand on the ground and feel no sway


def storeys_for(scenario: Scenario, changes: Mapping[str, Any]) -> dict[str, Any]:
    furnishes = changes.get(PLAN_KEY, "none") != "none" and not scenario.building.has_rooms
    return {"building.storeys": _STOREYS} if furnishes and scenario.building.storeys == 1 else {}


def with_the_robot_indoors(before: Scenario, after: Scenario) -> Scenario:
    """New rooms take it off the roof if it can be among furniture, and it stays on the top one as storeys change."""
    storeys, earlier = after.building.storeys, before.building.storeys
    enters = not before.building.has_rooms and after.robot.floor is None
    stays = before.robot_is_indoors and before.robot.floor == earlier - 1 and storeys != earlier
    if after.building.has_rooms and (enters or stays):
        with suppress(Conflict):
            indoors = changed(after, {"robot.floor": storeys - 1})
            return indoors if indoors.robot_is_indoors else after
    return after


def knock_ons(before: Scenario, after: Scenario, changes: Mapping[str, Any]) -> Iterator[str]:
    """A sentence on each thing that the user did not ask for."""
    if not after.building.has_rooms:
        return
    furnished = not before.building.has_rooms
    if furnished and after.building.storeys != before.building.storeys and "building.storeys" not in changes:
        yield f"The building now has {after.building.storeys} storeys, because a ground floor feels no sway."
    if furnished and after.robot_is_indoors and after.robot.floor != before.robot.floor:
        yield f"The robot has gone indoors, to floor {after.robot.floor}."
    if (furnished or before.robot_is_indoors) and after.robot.floor is None and (reason := _kept_out_by(after)):
        yield f"The robot {'stays on' if before.robot.floor is None else 'has gone to'} the roof, because {reason}."
    if names_a_plan(changes.get(PLAN_KEY)):
        drawn, plan = read_plan(after.building.rooms), after.building.plan
        if (drawn.width, drawn.depth) != (plan.width, plan.depth):
            yield (
                f"The plan's {drawn.width:g} by {drawn.depth:g} m are fitted to the building's "
                f"{plan.width:g} by {plan.depth:g} m; Width and Depth are under More."
            )


def _kept_out_by(scenario: Scenario) -> str:
    robot = scenario.robot
    if not scenario.robots or robot.on_slope or scenario.mission.is_on:
        return ""
    if scenario.beside or Ability.STAND_AMONG_THINGS not in robot.abilities:
        return f"{'a line-up' if scenario.beside else 'this kind'} would pass through walls and furniture"
    labels = [f"“{parameters_of(robot.kind)[key].parameter.label}”" for key in needs_in_contact(robot)]
    return f"among furniture it cannot keep its setting of {listing(labels, 'and')}" if labels else ""
