"""A run in a few numbers."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from physics.control.mission import REACHED
from physics.control.search.knowledge import knowledge_of
from physics.control.search.referee import account_of
from physics.motion import Moment
from physics.notebook import html_table
from physics.plant.unit import INTACT
from physics.recording.path import BodyPath
from physics.recording.recording import OUTCOME, Recording
from physics.robots.rover.climbing import climb, climb_outcome, shaken, way_gained
from physics.robots.rover.parameters import Rover
from physics.run.outcomes import after_a_fall, outcomes_in
from physics.run.robot_run import RobotRun, floor_under
from physics.scenario import Scenario
from physics.units import GRAVITY
from physics.world.world import COLUMN, RUBBLE

_SHIFTED = 0.02  # m


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Peaks are horizontal resultants of the continuous response, and never exaggerated. Accelerations are absolute.

    Lists over storeys or floors run from the lowest up. The manual's page on commands describes each field.
    """

    outcome: str
    duration_s: float
    peak_ground_acceleration_g: float
    peak_roof_drift_m: float
    periods_s: tuple[float, ...] | None
    peak_floor_acceleration_g: float
    slip_distance_m: float = 0.0
    peak_slip_m: float = 0.0
    final_slip_m: tuple[float, float] = (0.0, 0.0)
    peak_tilt_deg: float = 0.0
    mean_speed_m_s: float = 0.0
    robot_figures: dict[str, float] = field(default_factory=dict)
    climb_limit_deg: float | None = None
    climb_limited_by: str | None = None
    can_climb: bool | None = None
    climb_limit_shaken_deg: float | None = None
    climb_outcome: str | None = None
    climbed_m: float | None = None
    time_to_top_s: float | None = None
    peak_mast_deflection_m: float | None = None
    mast_frequency_hz: float | None = None
    reached: bool | None = None
    time_to_reach_s: float | None = None
    pieces_shifted: int | None = None
    runout_m: float | None = None
    runout_ratio: float | None = None
    deposit_height_m: float | None = None
    toe_angle_deg: float | None = None
    peak_kinetic_energy_j: float | None = None
    final_roof_drift_m: float | None
    peak_storey_drifts_m: tuple[float, ...]
    peak_floor_accelerations_g: tuple[float, ...]
    peak_base_shear_ratio: float | None
    storey_ductilities: tuple[float, ...] | None
    peak_isolator_drift_m: float | None
    peak_tuned_mass_stroke_m: float | None
    mode_shapes: tuple[tuple[float, ...], ...] | None
    energy_j: dict[str, float] | None
    accelerations: str = "absolute"
    items: tuple[dict[str, Any], ...] | None = ()
    items_toppled: int | None = 0
    items_slid: int | None = 0
    items_fell: int | None = 0
    peak_twist_deg: float = 0.0
    peak_corner_drift_m: float
    peak_drift_ratio: float
    peak_corner_drift_ratio: float
    peak_floor_velocities_m_s: tuple[float, ...]
    periods_y_s: tuple[float, ...] | None
    coupled_periods_s: tuple[float, ...] | None = None
    coupled_mode_shapes: tuple[tuple[tuple[float, ...], ...], ...] | None = None
    damage: tuple[dict[str, Any], ...] = ()
    robot_floor: int | None = None
    search_time_s: float | None = None
    distance_driven_m: float | None = None
    near_falls: int | None = None
    blocked_by: tuple[str, ...] = ()
    reason: str | None = None
    collapse_time_s: float | None = None
    collapsed_storeys: tuple[int, ...] | None = ()
    debris_pieces: int | None = 0
    roof_drop_m: float | None = 0.0
    peak_storey_drift_ratios: tuple[float, ...]
    peaks_by_axis: dict[str, tuple[float, ...]]
    shaking: dict[str, float]
    peak_wave_height_m: float | None = None
    sloshing_period_s: float | None = None
    spilled_kg: float | None = None
    peak_mount_travel_m: float | None = None
    peak_pedestal_lift_m: float | None = None
    peak_tool_error_m: float | None = None
    plant_outcome: str | None = None
    plant: tuple[dict[str, Any], ...] = ()

    def _repr_html_(self) -> str:
        rows = [(name, value) for name, value in vars(self).items() if value is not None]
        return html_table("Summary. A learning tool, not a safety assessment.", ("Field", "Value"), rows)


def summarise(scenario: Scenario, recording: Recording, robots: Sequence[RobotRun]) -> Summary:
    """`robots` holds the one that it speaks of, if there is one."""
    response = recording.response
    fields: dict[str, Any] = {name: copy(value) for name, value in response.summary_fields.items()}
    fields["outcome"] = "stood"
    fields["peak_floor_acceleration_g"] = floor_under(recording, robots).horizontal_peak / GRAVITY
    for own in robots:
        fields |= _of_a_robot(own)
        fields |= _of_a_rover(own.robot, own.path, scenario, recording) if isinstance(own.robot, Rover) else {}
        fields |= _of_a_mission(own) if scenario.mission.is_on else {}
        fields |= _of_a_search(own)
    fields |= _of_the_rubble(scenario, recording) | _of_the_contents(recording) | _of_the_plant(recording)
    if recording.damage:
        fields["damage"] = recording.damage.by_storey(response.ground.duration)
    if response.sway.collapsed:
        fields |= {} if response.standing else {"outcome": "collapsed"}  # a search of its ruin has its own
        fields |= _of_the_fall(recording, fields["items"]) if scenario.building.drift_capacity else {}
    return Summary(**fields)


def _of_the_plant(recording: Recording) -> dict[str, Any]:
    """Each one's chief figures are fields too, so that a study can plot them."""
    plant = [
        {"name": name, "kind": own.unit.name, "outcome": own.outcome(), "failed_at_s": own.failed_at, **own.figures}
        for name, own in recording.plant.items()
    ]
    failures = [own.failure for own in recording.plant.values() if own.failed_at is not None]
    figures = (figure for own in recording.plant.values() for figure in own.figures.items())
    return {key: value for key, value in figures if key in Summary.__annotations__} | {
        "plant": tuple(plant),
        "plant_outcome": failures[0] if failures else INTACT if plant else None,
    }


def _of_the_fall(recording: Recording, items: Sequence[dict[str, Any]] | None) -> dict[str, Any]:
    fields: dict[str, Any] = {"collapse_time_s": round(recording.response.collapse_time, 9)}
    if not (fall := recording.fall):  # it is still to be worked out
        return fields | dict.fromkeys(("collapsed_storeys", "debris_pieces", "roof_drop_m"))
    fields |= {"collapsed_storeys": tuple(sorted(fall.failures)), "debris_pieces": len(fall.pieces)}
    return fields | {"roof_drop_m": fall.roof_drop} | _counted([after_a_fall(item, fall) for item in items or ()])


def _counted(items: Sequence[dict[str, Any]]) -> dict[str, Any]:
    counts = Counter(item["outcome"] for item in items)
    return {"items": tuple(items), **{f"items_{outcome}": counts[outcome] for outcome in ("toppled", "slid", "fell")}}


def _of_the_contents(recording: Recording) -> dict[str, Any]:
    if recording.pending:
        return dict.fromkeys(("items", "items_toppled", "items_slid", "items_fell"))
    return _counted(tuple(outcomes_in(recording)) if recording.world.contents else ())


def _of_a_robot(own: RobotRun) -> dict[str, Any]:
    path, outcome = own.path, own.outcome
    return {
        "outcome": outcome,
        "robot_floor": 0 if outcome == "fell" else own.station.floor,
        "slip_distance_m": path.slip_distance,
        "peak_slip_m": path.peak_slip,
        "final_slip_m": path.final_slip,
        "peak_tilt_deg": path.peak_tilt_deg,
        "mean_speed_m_s": _mean_speed(path, own.robot.cycle),
        "robot_figures": dict(path.results),
    }


def _mean_speed(path: BodyPath, cycle: float) -> float:
    """Along x, over the run's last third. A robot that works in cycles is timed over whole ones."""
    duration = (len(path.position) - 1) * path.dt
    span = duration / 3
    span = span // cycle * cycle if 0 < cycle <= span else span
    before = Moment.at(duration - span, path.dt, len(path.position)).of(path.position)
    return float(path.position[-1, 0] - before[0]) / span


def _of_a_rover(rover: Rover, path: BodyPath, scenario: Scenario, recording: Recording) -> dict[str, Any]:
    limits = climb(rover, scenario.rubble)
    fields: dict[str, Any] = {
        "climb_limit_deg": limits.limit_deg,
        "climb_limited_by": limits.limited_by,
        "can_climb": limits.possible,
        "climb_limit_shaken_deg": shaken(limits, recording.response.leans).limit_deg,
    }
    if rover.on_slope:
        fields["climb_outcome"] = climb_outcome(rover, path, limits.slope_deg, path.dt)
        fields |= {"climbed_m": float(way_gained(path, limits.slope_deg)[-1]), "time_to_top_s": path.arrival}
    if rover.mast.length:
        fields["peak_mast_deflection_m"] = float(np.hypot(*map(path.values, ("mast_x", "mast_y"))).max())
        fields["mast_frequency_hz"] = float(rover.mast.modes().omegas[0] / (2 * np.pi))
    return fields


def _of_a_mission(own: RobotRun) -> dict[str, Any]:
    reached, ended = own.outcome == REACHED, own.recording.latest(own.name, OUTCOME)
    return {"reached": reached, "time_to_reach_s": ended.time if ended and reached else None}


def _of_a_search(own: RobotRun) -> dict[str, Any]:
    account, known = account_of(own.recording), knowledge_of(own.recording)
    if not (account and known):
        return {}
    ended = own.recording.latest(own.name, OUTCOME)
    return {
        "robot_floor": int(known.floor_at(own.path.position[-1, 2])),
        "search_time_s": account.time_searching(ended.time if ended else float(own.path.time[-1])),
        "distance_driven_m": account.distance,
        "near_falls": len(account.near_falls),
        "blocked_by": tuple(account.blocked_by),
        "reason": account.reason_for(own.outcome, own.recording.response),
    }


def _of_the_rubble(scenario: Scenario, recording: Recording) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if "rubble" in recording.world.areas:
        names = [body.name for group in (RUBBLE, COLUMN) for body in recording.world.groups.get(group, ())]
        shifts = recording.poses(names, np.inf)[:, :3] - recording.poses(names, 0)[:, :3]
        fields["pieces_shifted"] = int((np.linalg.norm(shifts, axis=1) > _SHIFTED).sum())
    if (runout := recording.results.get("column.runout_m")) is not None:
        fields |= {
            "runout_m": runout,
            "runout_ratio": runout / scenario.rubble.column.half_width,
            "deposit_height_m": recording.results["column.height_m"],
            "toe_angle_deg": recording.results["column.toe_deg"],
            "peak_kinetic_energy_j": recording.results["column.peak_kinetic_energy_j"],
        }
    return fields
