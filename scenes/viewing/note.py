"""What every picture says about its own truth."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scenes.viewing.viewing import Viewing


def note_on(viewing: Viewing) -> str:
    if mode := viewing.view.mode_shape:
        period = viewing.run.structure.natural_periods[mode - 1]
        return f"Mode {mode}, period {period:.3g} s: its shape only, not to scale in size or time"
    notes = dict.fromkeys([own.note for own in viewing.presenters] + [own.note for own in viewing.exhibits.values()])
    return _on_the_drift(viewing) + "".join(notes) + _on_the_contents(viewing)


def _on_the_drift(viewing: Viewing) -> str:
    run, fall, drawn, asked = viewing.run, viewing.fall, viewing.exaggeration, viewing.view.exaggeration
    note = f"{'Drift and twist' if run.structure.torsion else 'Drift'} drawn ×{drawn:g}"
    if run.sway.collapsed and drawn > 1:
        note += ", easing to ×1 before the fall"
    elif not (run.ground.acceleration.any() or run.response.rock.pull):
        note = "The ground is still"
    elif drawn < asked:
        note += f", lowered from ×{asked:g}"
    if not run.sway.collapsed:
        return note
    if not fall:
        return f"{note} · the fall is not worked out yet"
    return f"{note} · the debris is only plausible" + ("" if fall.at_rest else ", and is stopped before it is at rest")


def _on_the_contents(viewing: Viewing) -> str:
    pending = viewing.run.recording.pending
    furnished = viewing.world.furnished
    storeys = viewing.run.scenario.building.storeys
    if pending and not viewing.run.scenario.mission.is_a_search:
        provisional = any(own.name in pending for own in viewing.run.robots)
        return " · pale things are being worked out" + (", and the robot is provisional" if provisional else "")
    return f" · {len(furnished)} of {storeys} floors are furnished" if 0 < len(furnished) < storeys else ""
