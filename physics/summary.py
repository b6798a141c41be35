"""A run in a few numbers."""

from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from physics.motion import peak_acceleration, peak_displacement
from physics.robots.rover.climbing import climb_outcome, shaken, way_gained
from physics.robots.rover.parameters import Rover
from physics.units import GRAVITY, Floats

if TYPE_CHECKING:
    from physics.site import Site
    from physics.trajectory import Trajectory

_SHIFTED = 0.02  # m


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Peaks are horizontal resultants of the continuous response, and never exaggerated.

    Lists over storeys or floors run from the lowest up. The manual's page on commands describes each field.
    """

    outcome: str
    duration_s: float
    peak_ground_acceleration_g: float
    peak_roof_drift_m: float
    periods_s: tuple[float, ...]
    peak_floor_acceleration_g: float
    slip_distance_m: float
    peak_slip_m: float
    final_slip_m: tuple[float, float]
    peak_tilt_deg: float
    mean_speed_m_s: float
    robot_figures: dict[str, float]
    climb_limit_deg: float | None = None
    climb_limited_by: str | None = None
    can_climb: bool | None = None
    climb_limit_shaken_deg: float | None = None
    climb_outcome: str | None = None
    climbed_m: float | None = None
    time_to_top_s: float | None = None
    peak_mast_deflection_m: float | None = None
    mast_frequency_hz: float | None = None
    reached: bool | None
    time_to_reach_s: float | None
    pieces_shifted: int | None
    runout_m: float | None
    runout_ratio: float | None
    deposit_height_m: float | None
    toe_angle_deg: float | None
    peak_kinetic_energy_j: float | None
    final_roof_drift_m: float
    peak_storey_drifts_m: tuple[float, ...]
    peak_floor_accelerations_g: tuple[float, ...]
    peak_base_shear_ratio: float
    storey_ductilities: tuple[float, ...] | None
    peak_isolator_drift_m: float | None
    peak_tuned_mass_stroke_m: float | None
    mode_shapes: tuple[tuple[float, ...], ...]
    energy_j: dict[str, float]


def summarise(run: "Trajectory") -> Summary:
    robot, rescue, collapse = run.robot, run.rescue, run.collapse
    return Summary(
        **{name: copy(value) for name, value in run.site.figures.items()},
        outcome="collapsed" if run.sway.collapsed else (rescue or robot).outcome,
        peak_floor_acceleration_g=run.floor.horizontal_peak / GRAVITY,
        slip_distance_m=robot.slip_distance,
        peak_slip_m=robot.peak_slip,
        final_slip_m=robot.final_slip,
        peak_tilt_deg=robot.peak_tilt_deg,
        mean_speed_m_s=_mean_speed(run),
        robot_figures=dict(robot.results),
        **(_of_a_rover(run) if isinstance(run.scenario.robot, Rover) else {}),
        reached=rescue.outcome == "reached" if rescue else None,
        time_to_reach_s=rescue.time_to_reach if rescue else None,
        pieces_shifted=int((run.debris.shifts > _SHIFTED).sum()) if run.debris else None,
        runout_m=collapse.runout if collapse else None,
        runout_ratio=collapse.runout / collapse.half_width if collapse else None,
        deposit_height_m=collapse.height if collapse else None,
        toe_angle_deg=collapse.toe_deg if collapse else None,
        peak_kinetic_energy_j=float(collapse.kinetic.max()) if collapse else None,
    )


def of_the_site(site: "Site") -> dict[str, Any]:
    structure, ground, sway = site.structure, site.ground, site.sway

    def peak(drift: Floats, velocity: Floats) -> float:
        return float(peak_displacement(drift, velocity, ground.dt))

    def link_peak(level: int) -> float:
        return peak(sway.link_drift(level), sway.link_velocity(level))

    def peak_g(acceleration: Floats, relative_velocity: Floats) -> float:
        return float(peak_acceleration(acceleration, relative_velocity + ground_velocity, ground.dt)) / GRAVITY

    def ductility(level: int) -> float:
        """Storeys yield in x and y separately, so the worse of the two counts."""
        drift, velocity = sway.link_drift(level), sway.link_velocity(level)
        return max(peak(drift * axis, velocity * axis) for axis in np.eye(2)) / float(structure.yield_drifts[level])

    ground_velocity = np.ascontiguousarray(ground.velocity[:, :2])
    floors = range(len(structure.masses))[structure.floors]
    shares = structure.masses / structure.masses.sum()
    whole_mass = peak_g(np.tensordot(shares, sway.acceleration, 1), np.tensordot(shares, sway.velocity, 1))
    return {
        "duration_s": round(ground.duration, 9),
        "peak_ground_acceleration_g": ground.horizontal_peak / GRAVITY,
        "peak_roof_drift_m": peak(sway.drift[structure.roof], sway.velocity[structure.roof]),
        "periods_s": tuple(float(f"{period:.12g}") for period in structure.periods),
        "final_roof_drift_m": float(np.hypot(*sway.drift[structure.roof, -1])),
        "peak_storey_drifts_m": tuple(map(link_peak, floors)),
        "peak_floor_accelerations_g": tuple(peak_g(sway.acceleration[level], sway.velocity[level]) for level in floors),
        "peak_base_shear_ratio": whole_mass * GRAVITY * float(structure.masses.sum()) / structure.weight,
        "storey_ductilities": tuple(map(ductility, floors)) if structure.plastic_stiffness[structure.roof] else None,
        "peak_isolator_drift_m": link_peak(0) if structure.isolated else None,
        "peak_tuned_mass_stroke_m": link_peak(structure.roof + 1) if structure.has_tuned_mass else None,
        "mode_shapes": tuple(map(tuple, structure.mode_shapes[structure.floors].T.tolist())),
        "energy_j": {name: float(values[-1]) for name, values in vars(site.energy).items()},
    }


def _mean_speed(run: "Trajectory") -> float:
    """Along x, over the run's last third. A robot that works in cycles is timed over whole ones."""
    span, cycle = run.duration / 3, run.scenario.robot.cycle
    span = span // cycle * cycle if 0 < cycle <= span else span
    before, after = np.interp([run.duration - span, run.duration], run.time, run.robot.position[:, 0])
    return float(after - before) / span


def _of_a_rover(run: "Trajectory") -> dict[str, Any]:
    rover, robot, climb = run.rover, run.robot, run.climb
    fields: dict[str, Any] = {
        "climb_limit_deg": climb.limit_deg,
        "climb_limited_by": climb.limited_by,
        "can_climb": climb.possible,
        "climb_limit_shaken_deg": shaken(climb, run.site.leans).limit_deg,
    }
    if rover.on_slope:
        fields["climb_outcome"] = climb_outcome(rover, robot, climb.slope_deg, run.ground.dt)
        fields |= {"climbed_m": float(way_gained(robot, climb.slope_deg)[-1]), "time_to_top_s": robot.arrival}
    if rover.mast.length:
        fields["peak_mast_deflection_m"] = float(np.hypot(*map(robot.values, ("mast_x", "mast_y"))).max())
        fields["mast_frequency_hz"] = float(rover.mast.modes().omegas[0] / (2 * np.pi))
    return fields
