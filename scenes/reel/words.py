"""What a page says of a run: its numbers at each frame, and its science."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextToPath

from physics.units import Floats
from scenes.reel.samples import Sampler, colour_names
from scenes.reel.store import Key, Store
from scenes.reel.tracks import Recorder, Sample, Samples
from scenes.subjects.readout import Readout
from scenes.subjects.science import science_of
from scenes.text import words
from scenes.text.prose import Block, Equation, Heading
from scenes.viewing import Viewing

_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C", Path.CLOSEPOLY: "Z"}


def readings_of(viewing: Viewing, times: Floats, sampler: Sampler, recorder: Recorder) -> dict[str, Key | None]:
    """The tracks of the readout, and of the gauge under the close-up."""
    run, theme, readout, names = viewing.run, viewing.theme, Readout(viewing.run), colour_names(viewing.theme)

    def gauge(time: float) -> Sample:
        state, presenter = run.robots[0].at(time), viewing.presenters[0]
        own, (word, colour) = presenter.gauge(state, viewing.demand_scale), words.status(state, theme)
        shares = [min(value / own.full, 1) for value in (own.value, own.limit)]
        if viewing.view.layers.circle and "forces" in viewing.marks:
            circle = (state.signals.get(name, 0.0) for name in ("friction_limit", "demand_x", "demand_y"))
            shares += [value / viewing.demand_scale for value in circle]
        value, limit = f"{own.name} {own.form.format(own.value)}", f"{own.limit_name} {own.form.format(own.limit)}"
        texts = word, names[colour], presenter.reading(state), own.remark or value, limit
        return Sample(sampler.once("no rule", dict), {"rough": shares}, texts)

    def sample(frame: int) -> Samples:
        rows = readout.rows(time := float(times[frame]), theme)
        texts = tuple(text for name, value, colour in rows for text in (name, value, names[colour]))
        return {
            "readout": Sample(sampler.once("no rule", dict), words=texts),
            "gauge": gauge(time) if run.robots else None,
        }

    tracks = recorder.record("readings", sample)
    return {name: tracks[name] for name in ("readout", "gauge")}


def science(viewing: Viewing, store: Store) -> list[Key]:
    return [store.keep(_block(block, store)) for block in science_of(viewing.run)]


def _block(block: Block, store: Store) -> dict[str, object]:
    if isinstance(block, Heading):
        return {"heading": block.text}
    if not isinstance(block, Equation):
        return {"text": block}
    glyphs, box = _typeset(block.tex)
    return {"tex": block.tex, "box": box, "glyphs": [(store.keep(outline), *place) for outline, place in glyphs]}


@lru_cache(maxsize=256)
def _typeset(tex: str) -> tuple[list[tuple[str, Floats]], Floats]:
    """Each glyph's outline with its x, y and scale, and the box round them all. A letter is 100 high."""
    placed, shapes, rules = TextToPath().get_glyphs_mathtext(FontProperties(math_fontfamily="stix"), f"${tex}$")
    parts: list[tuple[Any, list[float]]] = [(shapes[name], place) for name, *place in placed]
    parts += [(rule, [0, 0, 1]) for rule in rules]
    parts = [(shape, place) for shape, place in parts if len(shape[0])]
    points = np.vstack([np.add(np.multiply(shape[0], scale), (x, y)) for shape, (x, y, scale) in parts])
    glyphs = [(_outline(Path(*shape)), np.round(place, 2)) for shape, place in parts]
    return glyphs, np.round([*points.min(axis=0), *points.max(axis=0)], 1)


def _outline(path: Path) -> str:
    return "".join(
        _COMMANDS[code] + ("" if code == Path.CLOSEPOLY else " ".join(f"{value:.1f}" for value in points))
        for points, code in path.iter_segments(simplify=False)
    )
