"""The rover on a rescue."""

import math
from collections.abc import Callable, Iterator, Mapping

from physics.recording.path import BodyState
from physics.recording.recording import ROUTE
from physics.robots.rover.climbing import climb
from physics.rubble.parameters import Rubble
from physics.run.trajectory import Trajectory
from physics.units import Floats
from physics.world.survivor import SURVIVOR
from scenes.charts import rover, slope
from scenes.charts.chart import Chart, Curve, Dot
from scenes.charts.histories import history
from scenes.charts.plan import plan
from scenes.robots.presenter import Gauge
from scenes.robots.rover import RoverPresenter
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading


class RescuerPresenter(RoverPresenter):
    graphs = ("travel", "plan", "tilt", "drift")
    camera = "follow"
    marks, elevation = (), 24.0

    def corners(self) -> Floats | None:
        return None

    def reading(self, state: BodyState) -> str:
        return f"{state.signals['to_go']:.1f} m to go" if state.doing != "reached" else "arrived"

    def gauge(self, state: BodyState, demand_scale: float) -> Gauge:
        tilt, limit = math.hypot(state.signals["tilt_x"], state.signals["tilt_y"]), climb(self.robot, Rubble())
        return Gauge("tilt", tilt, "climb limit", limit.limit_deg, max(45, 1.25 * limit.limit_deg), "{:.0f}°")

    def measure(self) -> str:
        return "time_to_reach_s"

    def telling_moment(self, run: Trajectory) -> float:
        heights = run.robot.position[:, 2]
        return float(run.time[(heights >= 0.8 * heights.max()).argmax()])

    def charts(self) -> Mapping[str, Callable[[Trajectory], Chart]]:
        return {"tilt": rover.tilt, "slope": slope.slope, "travel": _way_to_go, "plan": _routes}

    def findings(self, run: Trajectory) -> dict[str, str]:
        routes = run.recording.events_of(run.robots[0].name, ROUTE)
        rows = {"Climb limit": words.climb_limit(run.climb)}
        if (seconds := run.summary.time_to_reach_s) is not None:
            rows["Time to reach"] = f"{seconds:.1f} s"
        return rows | ({"Routes planned": str(len(routes))} if routes else {})

    def science(self, run: Trajectory) -> Iterator[Block]:
        yield Heading("Planning a way over rubble")
        yield (
            "The robot sets itself down, in thought, on every spot of a height map. A wheel on a slope α can push "
            "with its load times tan(φ − α), where φ is the angle of friction. So it can go on while"
        )
        yield Equation(r"\sum_\mathrm{wheels} \tan(\varphi - \alpha) > 0")
        yield Equation(rf"\varphi = \arctan\,{self.robot.friction:g} = {run.climb.grip_deg:.1f}°")
        yield (
            f"It must also stay short of tipping, at {run.climb.tipping_deg:.0f}°, and keep its belly clear. A "
            "search finds the cheapest way, on which a spot near a limit costs more. If no way keeps within the "
            "limits, it tries the least bad one."
        )
        yield Heading("Driving it")
        yield (
            "The plan knows nothing of pieces that roll, or of aftershocks. Those are left to the contacts of every "
            "wheel and loose piece. It steers by running one side faster, so its wheels must skid to turn. When it is "
            "stuck it backs up, looks again, and plans around that place."
        )
        yield Heading("What the rescue leaves out")
        yield (
            "The robot knows the whole pile, and its own place, exactly. Pieces are convex, never break, and have no "
            "reinforcing bars. The buried ones are fixed."
        )


def _way_to_go(run: Trajectory) -> Chart:
    to_go, slid = map(run.robot.values, ("to_go", "slip_distance"))
    return history(run, "Way to the survivor", "Distance", "m", ("limit", "to go", to_go), ("robot", "skidded", slid))


def _routes(run: Trajectory) -> Chart:
    start = run.robots[0].station.home
    routes = [event.value for event in run.recording.events_of(run.robots[0].name, ROUTE)]
    planned = [
        Curve(
            "roof",
            route.points[:, 0] - start[0],
            route.points[:, 1],
            "planned" * (route is routes[0]),
            0.8,
            dashed=True,
        )
        for route in routes
    ]
    x, y, _ = run.world.body(SURVIVOR).position - start
    return plan(run, *planned, Dot("danger", x, y, "survivor"), title="Route from above")
