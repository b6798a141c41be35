"""A run's summary in words, for the terminal, the window and lessons."""

from physics.trajectory import Trajectory
from scenes.robots import presenter_of
from scenes.subjects.line_up import entrants
from scenes.text import words


def findings(run: Trajectory) -> dict[str, str]:
    """By label. Rows that do not apply to this building are left out."""
    summary = run.summary
    rows = {} if run.rescue else _of_the_collapse(run)
    rows |= {
        "Outcome": summary.outcome,
        "Ground's peak": words.in_g(summary.peak_ground_acceleration_g),
        "Floor's peak": words.in_g(summary.peak_floor_acceleration_g),
        "Peak roof drift": words.length(summary.peak_roof_drift_m),
        "Slip distance": words.length(summary.slip_distance_m),
        **presenter_of(run.scenario).findings(run),
        "First period": f"{summary.periods_s[0]:.3g} s",
    }
    if summary.peak_tilt_deg:
        rows["Peak tilt"] = f"{summary.peak_tilt_deg:.1f}°"
    rows |= _of_the_collapse(run)
    if run.debris and (run.rescue or not run.collapse):
        rows["Pieces shifted"] = f"{summary.pieces_shifted} of {run.debris.pile.loose} loose"
    for name, _, own in entrants(run) if run.beside else ():
        rows[f"Off course: {name}"] = words.length(own.off_course.max()) + ", and fell" * (own.robot.outcome == "fell")
    if len(summary.peak_storey_drifts_m) > 1:
        worst = summary.peak_storey_drifts_m / run.structure.heights
        rows["Worst storey"] = f"{100 * worst.max():.2g}% in {worst.argmax() + 1}"
    rows["Shear ÷ weight"] = words.significant(summary.peak_base_shear_ratio)
    if summary.storey_ductilities:
        rows["Largest ductility"] = words.significant(max(summary.storey_ductilities))
        rows["Residual drift"] = words.length(summary.final_roof_drift_m)
    if summary.peak_isolator_drift_m is not None:
        rows["Bearings' drift"] = words.length(summary.peak_isolator_drift_m)
    if summary.peak_tuned_mass_stroke_m is not None:
        rows["Damper's swing"] = words.length(summary.peak_tuned_mass_stroke_m)
    return rows


def _of_the_collapse(run: Trajectory) -> dict[str, str]:
    if not (collapse := run.collapse):
        return {}
    return {
        "Runout": f"{words.length(collapse.runout)}, {run.summary.runout_ratio:.2f} L₀",
        "Deposit's height": words.length(collapse.height),
        "Toe angle": f"{collapse.toe_deg:.0f}°",
        "Peak kinetic energy": f"{words.significant(collapse.kinetic.max())} J",
    }
