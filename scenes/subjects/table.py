"""The one table of what a run can be about. Whatever depends on the kind of run is a column of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from physics.ground.parameters import SYNTHETIC_DURATION
from physics.robots.robot import Robot
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario
from physics.study.columns import item_column
from scenes.plant import EXHIBITS, exhibits_of
from scenes.plant.exhibit import Exhibit
from scenes.robots import imported, presenter_of
from scenes.robots.presenter import Presenter
from scenes.robots.rescuer import RescuerPresenter
from scenes.robots.searcher import SearcherPresenter, TrackedSearcherPresenter
from scenes.robots.tracked import TrackedRescuerPresenter

USUAL_SPEEDS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 4)
_FROM_AFAR = ("overview", "front", "top", "eye", "orbit")  # cameras that do not show the robot large already
_RESCUERS: dict[str, Callable[[Any], Presenter]] = {
    "rover": RescuerPresenter,
    "tracked": TrackedRescuerPresenter,
    "file": imported.ImportedRescuerPresenter,
}
_SEARCHERS: dict[str, Callable[[Any], Presenter]] = {
    "rover": SearcherPresenter,
    "tracked": TrackedSearcherPresenter,
    "file": imported.ImportedSearcherPresenter,
}
_DRIVEN: dict[str, Callable[[Any], Presenter]] = {
    "rover": imported.Driven,
    "tracked": imported.DrivenOnTracks,
    "file": imported.ImportedPresenter,
}


@dataclass(frozen=True)
class Subject:
    view: Callable[[Scenario], dict[str, Any]]  # the default graphs, cameras and speed
    marks: Callable[[Scenario], tuple[str, ...]]  # what is drawn over the world to explain it
    telling_moment: Callable[[Trajectory], float | None]  # for a picture; None leaves it to the building
    measure: Callable[[Scenario], str]  # the number that a study plots
    map_keys: Callable[[Scenario], tuple[str, ...]]  # the map's sliders, or the beginnings of their keys
    presenter: Callable[[Robot], Presenter] = presenter_of
    follow: str = "near"  # how the camera follows the robot
    closeup_in: tuple[str, ...] = _FROM_AFAR
    has_status: bool = True  # whether a film's heading says what state things are in
    names_robots: bool = False  # labels tell them apart, in place of giving their states
    cuts_rubble: bool = False  # the side view is a section along the robot's way
    drivable: bool = False
    map_side: int = 33  # runs along each side of the map, unless the user chooses


def lead_presenter(scenario: Scenario) -> Presenter | None:
    """Of the robot that the summary and the graphs speak of."""
    return next(map(subject_of(scenario).presenter, scenario.robots), None)


def _lead(scenario: Scenario) -> Presenter:
    return subject_of(scenario).presenter(scenario.robot)


def _view(graphs: tuple[str, ...], camera: str, speed: float = 1.0) -> dict[str, Any]:
    return {"graphs": graphs, "camera": camera, "side_camera": camera, "speed": speed}


def _view_of_a_robot(scenario: Scenario) -> dict[str, Any]:
    presenter = _lead(scenario)
    idle = presenter.needs_shaking if scenario.ground.is_still else ()
    graphs = tuple(name for name in presenter.graphs if name not in idle)
    return _view(graphs, presenter.camera, _playable(presenter.pace, scenario))


def _playable(pace: float, scenario: Scenario) -> float:
    """However fast its mechanism, a whole run plays within about a minute."""
    pace = min(1.0, max(pace, (scenario.duration or 2 * SYNTHETIC_DURATION) / 80))
    return next(float(speed) for speed in USUAL_SPEEDS if speed >= 0.99 * pace)


def _exhibit(scenario: Scenario) -> type[Exhibit]:
    return EXHIBITS[next(iter(scenario.plant.values())).name]


def _height_of_the_flow(run: Trajectory) -> float:
    energy = run.recording.signal("column.kinetic_energy")
    return float(energy.times[energy.values.argmax()])


def _measure_of_an_item(scenario: Scenario) -> str:
    item = scenario.items[0]
    piece = item.placed(scenario.contents).piece
    slides = not piece.hangs and piece.friction * piece.com_height < min(piece.size[:2]) / 2
    return item_column(item.name, "peak_slip_m" if slides else "peak_tilt_deg")


def _with_contents(subject: Subject) -> Subject:
    """Its last graph makes way."""

    def view(scenario: Scenario) -> dict[str, Any]:
        usual = subject.view(scenario)
        return usual | {"graphs": ("fallen", *usual["graphs"][:3])}

    return replace(subject, view=view, map_side=ROOMS.map_side)


def _with_items(subject: Subject) -> Subject:
    return replace(
        _with_contents(subject),
        measure=_measure_of_an_item,
        map_keys=lambda scenario: ("ground.pga", item_column(scenario.items[0].name, "height"), "building.period"),
        map_side=17,
    )


ROBOT = Subject(
    _view_of_a_robot,
    marks=lambda scenario: _lead(scenario).marks,
    telling_moment=lambda run: _lead(run.scenario).telling_moment(run),
    measure=lambda scenario: _lead(scenario).measure(),
    map_keys=lambda scenario: (*_lead(scenario).map_keys(), "robot."),
)
BUILDING = Subject(
    lambda _: _view(("drift", "resonance", "drift-profile", "energy"), "overview"),
    marks=lambda _: (),
    telling_moment=lambda _: None,
    measure=lambda _: "peak_roof_drift_m",
    map_keys=lambda _: ("building.period", "building.damping"),
    closeup_in=(),
)
RESCUE = replace(
    ROBOT,
    view=lambda scenario: _view_of_a_robot(scenario) | {"side_camera": "rubble"},
    marks=lambda _: ("route",),
    map_keys=lambda _: ("rubble.",),
    presenter=lambda robot: _RESCUERS[robot.kind](robot),
    follow="chase",
    closeup_in=(*_FROM_AFAR, "rubble"),
    cuts_rubble=True,
    drivable=True,
    map_side=5,  # a run takes seconds
)
SEARCH = replace(
    RESCUE,
    view=_view_of_a_robot,
    marks=lambda _: ("knowledge",),
    map_keys=lambda _: ("ground.pga", "robot.friction"),
    presenter=lambda robot: _SEARCHERS[robot.kind](robot),
    follow="indoors",
    closeup_in=_FROM_AFAR,
    cuts_rubble=False,
    map_side=3,  # a run takes many seconds
)
LINE_UP = replace(
    ROBOT,
    view=lambda _: _view(("off-course", "drift"), "follow"),
    marks=lambda _: ("line-up", "bench"),
    follow="row",
    closeup_in=(),
    names_robots=True,
)
COLUMN = replace(
    ROBOT,
    view=lambda _: _view(("runout", "front", "deposit"), "rubble", 0.5),
    marks=lambda scenario: _lead(scenario).marks if scenario.robots else (),
    telling_moment=_height_of_the_flow,
    measure=lambda _: "runout_ratio",
    map_keys=lambda _: ("rubble.",),
    has_status=False,
    map_side=5,
)
ROOMS = replace(
    BUILDING,
    view=lambda _: _view(("fallen", "fallen-profile", "shaking-profile", "drift"), "overview"),
    telling_moment=lambda run: run.duration,
    measure=lambda _: "items_toppled",
    map_keys=lambda _: ("ground.pga", "building.period"),
    map_side=5,  # a run takes seconds
)
PLANT = replace(
    BUILDING,
    view=lambda scenario: _view(_exhibit(scenario).graphs, "plant", _playable(_exhibit(scenario).pace, scenario)),
    telling_moment=lambda run: next(iter(exhibits_of(run).values())).telling_moment,
    measure=lambda scenario: _exhibit(scenario).measure,
    map_keys=lambda scenario: ("ground.pga", _exhibit(scenario).map_key),
    map_side=9,
)
# The first that fits.
_SUBJECTS: tuple[tuple[Callable[[Scenario], object], Subject], ...] = (
    (lambda scenario: scenario.mission.is_a_search and scenario.mission.actions, replace(SEARCH, drivable=False)),
    (lambda scenario: scenario.mission.is_on and scenario.mission.actions, replace(RESCUE, drivable=False)),
    (lambda scenario: scenario.mission.is_a_search, SEARCH),
    (lambda scenario: scenario.mission.is_on and scenario.mission.inputs is not None, replace(RESCUE, follow="behind")),
    (lambda scenario: scenario.mission.is_on, RESCUE),
    (
        lambda scenario: scenario.is_driven,
        replace(ROBOT, presenter=lambda robot: _DRIVEN[robot.kind](robot), map_side=5),
    ),
    (lambda scenario: scenario.beside, LINE_UP),
    (lambda scenario: scenario.rubble.kind == "column", COLUMN),
    (lambda scenario: scenario.plant and not (scenario.robots or scenario.building.has_rooms), PLANT),
    (lambda scenario: scenario.building.has_rooms and (scenario.robot_is_indoors or not scenario.robots), ROOMS),
    (lambda scenario: scenario.items and not scenario.robots, _with_items(BUILDING)),
    (lambda scenario: not scenario.robots, BUILDING),
    (lambda scenario: scenario.building.has_rooms, _with_contents(ROBOT)),
    (lambda scenario: scenario.items, _with_items(ROBOT)),
    (lambda scenario: scenario.rubble.kind == "pile", replace(ROBOT, map_keys=RESCUE.map_keys)),
)


def subject_of(scenario: Scenario) -> Subject:
    return next((subject for fits, subject in _SUBJECTS if fits(scenario)), ROBOT)


def telling_moment(run: Trajectory) -> float:
    """What a fall leaves; the height of a flow or a climb; when a rocking robot leans most; or when the drift peaks."""
    if run.recording.fall and not run.response.standing:
        return run.end
    moment = subject_of(run.scenario).telling_moment(run)
    return (run.time_of_peak_drift or run.duration / 2) if moment is None else moment
