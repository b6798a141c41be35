"""How far a run's drift can be exaggerated."""

import numpy as np

from physics.building.tuned_mass import TUNED_MASS
from physics.run.trajectory import Trajectory
from physics.units import Floats

# The most that is drawn before the picture turns to nonsense.
_STOREY_LEAN, _BEARING_SHEAR, _ATTACHMENT_SWING = 0.25, 0.75, 1.1
_LEAN_OF_ROOMS = 0.04  # more, and the bent columns would be drawn through the furniture
_MOST_TWIST = 20.0  # degrees
EASING = 1.5  # s before a collapse, over which the exaggeration goes


def link_room(run: Trajectory) -> Floats:
    structure = run.structure
    room = np.full(len(structure.masses), _ATTACHMENT_SWING)
    lean = _LEAN_OF_ROOMS if run.world.furnished else _STOREY_LEAN
    room[: structure.floors.start], room[structure.floors] = _BEARING_SHEAR, lean * structure.heights
    return room


def most_exaggeration(run: Trajectory) -> float:
    response = run.response
    if run.sway.collapsed:  # its last lurch is drawn to scale
        response = response.until(max(round((response.collapse_time - 0.4 * EASING) / run.ground.dt), 2))
    summary = response.summary_fields
    peaks = np.array(
        [*response.corner_peaks.values(), summary["peak_corner_drift_m"], summary.get("peak_twist_deg", 0)]
    )
    room = np.append(link_room(run), [max(1.5, 0.12 * run.structure.elevations[-1]), _MOST_TWIST])
    for level, attachment in enumerate(run.structure.attachments, run.structure.floors.stop):
        if attachment.name != TUNED_MASS:  # water and machines are drawn true
            room[level] = np.inf
    return float(np.min(room / np.maximum(peaks, 1e-12)))
