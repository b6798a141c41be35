"""What every picture says about its own truth."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scenes.viewing.viewing import Viewing


def note_on(viewing: Viewing) -> str:
    if mode := viewing.view.mode_shape:
        period = viewing.run.structure.natural_periods[mode - 1]
        return f"Mode {mode}, period {period:.3g} s: its shape only, not to scale in size or time"
    lowered = (
        f", lowered from ×{viewing.view.exaggeration:g}" if viewing.exaggeration < viewing.view.exaggeration else ""
    )
    shaken = viewing.run.ground.acceleration.any() or viewing.run.response.rock.pull
    what = "Drift and twist" if viewing.run.structure.torsion else "Drift"
    drift = f"{what} drawn ×{viewing.exaggeration:g}{lowered}" if shaken else "The ground is still"
    if viewing.run.sway.collapsed:
        drift = (
            f"{what} drawn ×{viewing.exaggeration:g}, easing to ×1 before the fall"
            if viewing.exaggeration > 1
            else drift
        )
        drift += " · the debris is only plausible" if viewing.fall else " · the fall is not worked out yet"
        drift += ", and is stopped before it is at rest" if viewing.fall and not viewing.fall.at_rest else ""
    notes = dict.fromkeys([own.note for own in viewing.presenters] + [own.note for own in viewing.exhibits.values()])
    return drift + "".join(notes) + _on_the_contents(viewing)


def _on_the_contents(viewing: Viewing) -> str:
    pending, furnished, storeys = (
        viewing.run.recording.pending,
        viewing.world.furnished,
        viewing.run.scenario.building.storeys,
    )
    if pending and not viewing.run.scenario.mission.is_a_search:
        provisional = any(own.name in pending for own in viewing.run.robots)
        return " · pale things are being worked out" + (", and the robot is provisional" if provisional else "")
    return f" · {len(furnished)} of {storeys} floors are furnished" if 0 < len(furnished) < storeys else ""
