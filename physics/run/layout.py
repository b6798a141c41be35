"""Where everything is: a scenario's world, and what moves by a solver of its own before that can be said."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from physics.building.response import Response
from physics.building.structure import GROUND
from physics.control.mission import start_and_goal
from physics.progress import Progress
from physics.recording.recording import Recording, Series, Track
from physics.robots.robot import Robot
from physics.robots.rover.climbing import starting_place
from physics.robots.rover.parameters import Rover
from physics.robots.tracked.parameters import as_rover
from physics.rotations import facing, rotation
from physics.rubble.collapse import Collapse, collapse, deposit
from physics.rubble.courses import Course, course_of
from physics.rubble.heap import heap
from physics.rubble.parameters import COURSES, LANE, Rubble
from physics.rubble.pieces import Pile
from physics.rubble.slope import fallen_slab
from physics.run.placing import interior_of
from physics.run.plant import at_work
from physics.run.ruin_search import clear_of_the_fall, waits_for_the_fall
from physics.run.searching import entry_of, plan_of, with_survivor
from physics.scenario import Scenario
from physics.units import Floats
from physics.world import devices
from physics.world.body import Body, Mover
from physics.world.frame import Outline
from physics.world.survivor import RADIUS, survivor
from physics.world.world import COLUMN, COURSE, RUBBLE, Area, Station, World, contents_group

_GAP, _STAGGER = 0.22, 0.35  # m, between the robots of a line-up
_SLOPE_GAP, _RUBBLE_GAP = 1.3, 0.9  # m from the building
_YARD = np.array([(-7.4, -5.2), (10.6, 5.2)])  # round a building of the usual width
_ENDLESS = np.array([(-np.inf, -np.inf), (np.inf, np.inf)])


def robot_names(scenario: Scenario) -> dict[str, Robot]:
    return {f"robot {number}" if number > 1 else "robot": own for number, own in enumerate(scenario.robots, 1)}


def laid_out(scenario: Scenario, response: Response, progress: Progress, added: Sequence[Body] = ()) -> Recording:
    """The world, in a recording that is still to be filled. `added` are more bodies, of any kind."""
    layout = _Layout(scenario, response, progress)
    layout.add_rubble()
    if scenario.mission.is_a_search:
        layout.add_search()
    layout.add_robots()
    world = World(
        (*layout.bodies, *added), layout.stations, layout.areas, scenario.furnished_floors, layout.interior.cautions
    )
    return Recording(
        world,
        response,
        {},
        layout.tracks,
        layout.signals,
        layout.results,
        layout.profiles,
        plant=at_work(scenario, world, response),
    )


class _Layout:
    def __init__(self, scenario: Scenario, response: Response, progress: Progress) -> None:
        self._scenario, self._response, self._progress = scenario, response, progress
        self._outline = outline = Outline.of(response.structure)
        self.interior = interior_of(scenario, outline)
        attached = (*devices.attached(outline, response.structure), *scenario.tank.bodies(outline))
        self.bodies = [
            *self.interior.bodies,
            *devices.bearings(outline, scenario.isolator.kind),
            *(devices.braces(outline) if scenario.building.viscous_dampers else ()),
            *attached,
        ]
        self.stations: dict[str, Station] = {}
        self._heading = 0.0  # rad, of a robot on a mission
        on_the_roof = (body for body in self.interior.bodies if body.group == contents_group(scenario.building.storeys))
        x, y = outline.plan.half_sides
        tops = [outline.elevations[-1], *(body.top for body in (*attached, *on_the_roof))]
        self.areas = {
            "building": Area(np.zeros(3), np.array([(-x, -y, 0), (x, y, max(tops))])),
            "yard": Area(np.zeros(3), np.column_stack([outline.around(_YARD), (0, 0)])),
        }
        self.tracks: list[Track] = []
        self.signals: dict[str, Series] = {}
        self.results: dict[str, float] = {}
        self.profiles: dict[str, Floats] = {}

    def add_rubble(self) -> None:
        scenario, rubble = self._scenario, self._scenario.rubble
        if scenario.has_slope and not scenario.beside:
            bodies, self.areas["slope"] = fallen_slab(
                self._outline.half_width + _SLOPE_GAP, rubble.slope, rubble.length
            )
            self.bodies += bodies
        elif rubble.kind == "pile":
            self._add_pile(heap(rubble), rubble.foot[0])
        elif rubble.kind == "column" and scenario.mission.is_on:  # it has collapsed on still ground, beforehand
            collapsed = self._collapse(None)
            self._add_pile(deposit(collapsed, rubble.loose), collapsed.reach)
        elif rubble.kind == "column":
            self._add_column(self._collapse(self._response))
        elif rubble.kind in COURSES:
            self._add_course(course_of(rubble))

    def _add_course(self, course: Course) -> None:
        bounds, lane = course.bounds.copy(), min(LANE * 4, course.bounds[1, 1])
        middle = (
            self._add_rescue(course.heights, bounds, lane) if self._scenario.mission.is_on else self._make_room(bounds)
        )
        self.bodies.append(Body(COURSE, course.shapes, middle, group=COURSE))

    def _collapse(self, response: Response | None) -> Collapse:
        collapsed = collapse(self._scenario.rubble, response.ground if response else None, self._progress)
        self.results |= {
            "column.aspect": collapsed.aspect,
            "column.runout_m": collapsed.runout,
            "column.height_m": collapsed.height,
            "column.toe_deg": collapsed.toe_deg,
            "column.peak_kinetic_energy_j": float(collapsed.kinetic.max()),
        }
        self.profiles["column.deposit"] = collapsed.section(self._scenario.rubble.column.diameter)
        return collapsed

    def _add_column(self, collapsed: Collapse) -> None:
        rubble = self._scenario.rubble
        middle = self._make_room(_bounds(collapsed.pile, collapsed.reach, rubble))
        grains = collapsed.pile.bodies(middle, rubble.friction, COLUMN, Mover.OWN_SOLVER)
        collapsed.poses[..., :3] += middle
        self.bodies += grains
        self.tracks.append(Track(tuple(grain.name for grain in grains), collapsed.times, collapsed.poses))
        self.signals["column.front"] = Series("m", collapsed.times, collapsed.fronts)
        self.signals["column.kinetic_energy"] = Series("j", collapsed.times, collapsed.kinetic)

    def _add_pile(self, pile: Pile, reach: float) -> None:
        from physics.contact.settling import resting_poses

        rubble = self._scenario.rubble
        pile = pile.moved(
            resting_poses(pile.bodies(np.zeros(3), rubble.friction, RUBBLE, Mover.CONTACT), self._progress)
        )
        bounds = _bounds(pile, reach, rubble)
        middle = (
            self._add_rescue(pile.heights, bounds, LANE) if self._scenario.mission.is_on else self._make_room(bounds)
        )
        self.bodies += pile.bodies(middle, rubble.friction, RUBBLE, Mover.CONTACT)

    def _add_rescue(self, heights: Callable[[Floats, Floats], Floats], bounds: Floats, lane: float) -> Floats:
        """The robot crosses the rubble towards the building. Returns the rubble's middle."""
        rover = as_rover(self._scenario.robot)
        start, goal = start_and_goal(rover, self._scenario.mission.survivor, bounds[1, 0])
        under = np.linspace(-RADIUS, RADIUS, 17)
        seat, far = heights(goal + under, under).max(), max(-start, goal) + 0.5
        bounds[0, 0], bounds[1, 0] = start - 0.6 * rover.size, max(bounds[1, 0], goal + 0.6)
        bounds[1, 2] += max(rover.height, 1.0)
        middle = self._make_room(bounds)
        self.areas["lane"] = Area(middle, np.array([(-far, -lane, 0), (far, lane, 0)]))
        self.bodies += survivor(middle + np.array([goal, 0, seat]))
        self.stations["robot"] = Station(0, middle + np.array([start, 0, 0]), _ENDLESS)
        return middle

    def add_search(self) -> None:
        self.bodies = with_survivor(self.bodies, self._scenario)
        distance = clear_of_the_fall(self._response) if waits_for_the_fall(self._scenario, self._response) else None
        home, heading = entry_of(plan_of(self._scenario, self._outline), distance)
        self.stations["robot"], self._heading = Station(0, home, _ENDLESS, takes_the_stairs=True), heading

    def _make_room(self, bounds: Floats) -> Floats:
        """For loose rubble, which lies before the building. Returns its middle."""
        middle, yard = np.array([-(self._outline.half_width + _RUBBLE_GAP + bounds[1, 0]), 0, 0]), self.areas["yard"]
        yard.bounds[0, 0] = min(yard.bounds[0, 0], math.floor(middle[0] + bounds[0, 0] - 2.5))
        self.areas["rubble"] = Area(middle, bounds)
        return middle

    def add_robots(self) -> None:
        robots = robot_names(self._scenario)
        for (name, robot), place in zip(
            robots.items(), _row(list(robots.values()), self._outline.half_width), strict=True
        ):
            if name in self.stations:
                chassis, *parts = robot.bodies_in_contact(name, self.stations[name].home, GROUND)
                self.bodies += [replace(chassis, orientation=facing(np.array(self._heading))), *parts]
                continue
            station = self.stations[name] = (
                self._on_the_slope(robot) if robot.on_slope else self._on_a_floor(robot, place)
            )
            at = name, station.home, self._carrier_of(station)
            self.bodies += robot.bodies_in_contact(*at) if self._scenario.is_driven else [robot.body(*at)]

    def _carrier_of(self, station: Station) -> str:
        return self._outline.carriers[station.floor] if station.floor or self._scenario.robot_is_indoors else GROUND

    def _on_the_slope(self, rover: Robot) -> Station:
        assert isinstance(rover, Rover)
        rubble = self._scenario.rubble
        way_up = starting_place(rover, rubble.length)
        home = self.areas["slope"].middle + way_up * rotation(1, -rubble.slope)[:, 0]
        edges = np.array([(-way_up, -rubble.half_width), (rubble.length - way_up, rubble.half_width)])
        return Station(0, home, edges, rubble.slope)

    def _on_a_floor(self, robot: Robot, place: tuple[float, float]) -> Station:
        floor, half = self._scenario.robot_floor, self._outline.half_width
        spot = np.add(place, (robot.x, robot.y) if self._scenario.beside else self.interior.robot_spot)
        if floor or self._scenario.robot_is_indoors:
            edges = np.outer((-1, 1), self._outline.plan.half_sides) - spot
            return Station(floor, np.append(spot, self._outline.elevations[floor]), edges)
        if not self._response.structure.isolated:
            return Station(0, np.append(spot, 0), _ENDLESS)
        # Under a base slab there is no room, so it stands beside the building.
        outside = half + (3.5 if self._scenario.beside else 1.2 + robot.size)
        return Station(0, np.array([place[0] - outside, place[1], 0]), _ENDLESS)


def _row(robots: Sequence[Robot], half_width: float) -> list[tuple[float, float]]:
    """Places from the floor's middle: along x, so that none hides another from the side."""
    if len(robots) < 2:
        return [(0.0, 0.0)] * len(robots)
    widths = np.array([robot.size + _GAP for robot in robots])
    along = (np.cumsum(widths) - widths / 2 - widths.sum() / 2) * min(1, 1.6 * half_width / widths.sum())
    return [(x, _STAGGER * (-1) ** index) for index, x in enumerate(along.tolist())]


def _bounds(pile: Pile, reach: float, rubble: Rubble) -> Floats:
    corners = pile.placed()
    spreads_all_round = rubble.kind == "column" and rubble.column.setting == "open"
    wide = reach if spreads_all_round else np.abs(corners[..., 1]).max()
    return np.array([(-reach, -wide, 0), (reach, wide, corners[..., 2].max())])
