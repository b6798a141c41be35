"""A run's summary in words, for the terminal, the window and lessons."""

import re
from collections import Counter
from itertools import groupby

from physics.building.structure import assemble
from physics.interior.damage import FRAGILITIES
from physics.run.trajectory import Trajectory
from physics.world.body import Mover
from physics.world.world import RUBBLE
from scenes.plant import exhibits_of
from scenes.subjects.line_up import entrants
from scenes.subjects.table import lead_presenter
from scenes.text import words

Rows = dict[str, str]
_MOST_LISTED = 8


def findings(run: Trajectory) -> Rows:
    """By label. Each part gives the rows that it has anything to say in."""
    parts = (
        _of_the_shaking,
        *([_of_the_robot] if run.scenario.mission.is_a_search else []),
        _of_the_fall,
        _of_the_plant,
        _of_the_contents,
        _of_the_damage,
        _of_the_robot,
        _of_the_rubble,
        _of_the_line_up,
        _of_the_building,
    )
    return {label: text for part in parts for label, text in part(run).items()}


def _of_the_shaking(run: Trajectory) -> Rows:
    summary = run.summary
    return {
        "Outcome": summary.outcome,
        "Ground's peak": words.in_g(summary.peak_ground_acceleration_g),
        "Floor's peak": words.in_g(summary.peak_floor_acceleration_g),
        "Roof's sway (drift)": words.length(summary.peak_roof_drift_m),
    }


def _of_the_fall(run: Trajectory) -> Rows:
    summary = run.summary
    if summary.collapse_time_s is None:
        return {}
    rows = {"Collapsed at": f"{summary.collapse_time_s:.1f} s"}
    if summary.collapsed_storeys is None or summary.roof_drop_m is None:
        return rows | {"The fall": "being worked out"}
    return rows | {
        "Fell": _storeys(list(summary.collapsed_storeys)),
        "Roof came down": words.length(summary.roof_drop_m),
    }


def _of_the_plant(run: Trajectory) -> Rows:
    rows: Rows = {}
    for own in exhibits_of(run).values():
        rows |= {own.title: own.working.outcome(), **own.findings()}
    return rows


def _of_the_contents(run: Trajectory) -> Rows:
    items, own = run.summary.items, [item.name for item in run.scenario.items if item.name not in run.recording.plant]
    if items is None:
        return {"Contents": "being worked out"}
    rows = {}
    for floor in reversed(run.world.furnished):
        counts = Counter(item["outcome"] for item in items if item["floor"] == floor)
        moved = [f"{counts[outcome]} {outcome}" for outcome in ("toppled", "fell", "slid") if counts[outcome]]
        rows[f"Floor {floor}, {counts.total()} things"] = ", ".join(moved) or "all in place"
    for item in (item for item in items if item["name"] in own[:_MOST_LISTED]):
        how_far = {"slid": words.length(item["peak_slip_m"]), "rocked": f"{item['peak_tilt_deg']:.1f}°"}
        rows[f"Item: {item['name']}"] = f"{item['outcome']} {how_far.get(item['outcome'], '')}".strip()
    return rows | ({"Other items": f"{len(own) - _MOST_LISTED}, in the summary"} if own[_MOST_LISTED:] else {})


def _of_the_damage(run: Trajectory) -> Rows:
    rows = {}
    storeys = [own for own in run.summary.damage if own["storey"] not in (run.summary.collapsed_storeys or ())]
    for kind, fragility in FRAGILITIES.items():
        reached = {
            word: [own["storey"] for own in storeys if own[kind] == state]
            for state, word in enumerate(fragility.states, 1)
        }
        if told := [f"{word} in {_storeys(numbers)}" for word, numbers in reversed(reached.items()) if numbers]:
            rows[kind.capitalize()] = "; ".join([told[0], *(re.sub("storeys? ", "", own) for own in told[1:])])
    return rows or ({"Damage": "none"} if storeys else {})


def _storeys(numbers: list[int]) -> str:
    """As in 'storeys 1–3, 5'."""
    runs = [[number for _, number in own] for _, own in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    spans = ", ".join(f"{own[0]}–{own[-1]}" if own[1:] else str(own[0]) for own in runs)
    return f"storeys {spans}" if numbers[1:] else f"storey {spans}"


def _of_the_robot(run: Trajectory) -> Rows:
    if (presenter := lead_presenter(run.scenario)) is None:
        return {}
    rows = {"Slip distance": words.length(run.summary.slip_distance_m), **presenter.findings(run)}
    return rows | ({"Peak tilt": f"{run.summary.peak_tilt_deg:.1f}°"} if run.summary.peak_tilt_deg else {})


def _of_the_rubble(run: Trajectory) -> Rows:
    rows, results = {}, run.recording.results
    if "column.runout_m" in results:
        rows = {
            "Spread (runout)": f"{words.length(results['column.runout_m'])}, {run.summary.runout_ratio:.2f} L₀",
            "Deposit's height": words.length(results["column.height_m"]),
            "Edge's slope (toe)": f"{results['column.toe_deg']:.0f}°",
            "Peak kinetic energy": f"{words.significant(results['column.peak_kinetic_energy_j'])} J",
        }
    if pieces := run.world.groups.get(RUBBLE):
        loose = sum(piece.mover is Mover.CONTACT for piece in pieces)
        rows["Pieces shifted"] = f"{run.summary.pieces_shifted} of {loose} loose"
    return rows


def _of_the_line_up(run: Trajectory) -> Rows:
    return {
        f"Off course: {name}": words.length(own.off_course.max()) + (", and fell" if own.outcome == "fell" else "")
        for name, _, own in entrants(run)
        if len(run.robots) > 1
    }


def _of_the_building(run: Trajectory) -> Rows:
    summary = run.summary
    rows = {"Natural period": f"{summary.periods_s[0]:.3g} s"} if summary.periods_s else {"Floors' motions": "given"}
    if run.scenario.tank.is_fitted:  # the longest may be the water's
        rows = {"Period without the tank": f"{assemble(run.scenario.building, run.scenario.isolator).periods[0]:.3g} s"}
    if len(summary.peak_storey_drifts_m) > 1:
        worst = summary.peak_storey_drifts_m / run.structure.heights
        rows["Worst storey"] = f"no. {worst.argmax() + 1}, leans {100 * worst.max():.2g}%"
    if run.structure.torsion:
        rows["Peak twist"] = f"{summary.peak_twist_deg:.2g}°"
        rows["Worst corner's drift"] = words.length(summary.peak_corner_drift_m)
    if summary.peak_base_shear_ratio is not None:
        rows["Push/weight (shear)"] = words.significant(summary.peak_base_shear_ratio)
    if summary.storey_ductilities:
        rows["Overload (ductility)"] = words.significant(max(summary.storey_ductilities))
        rows["Lasting lean (residual)"] = words.length(summary.final_roof_drift_m or 0)
    if summary.peak_isolator_drift_m is not None:
        rows["Bearings' drift"] = words.length(summary.peak_isolator_drift_m)
    if summary.peak_tuned_mass_stroke_m is not None:
        rows["Damper's swing"] = words.length(summary.peak_tuned_mass_stroke_m)
    return rows
