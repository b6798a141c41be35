"""The scene graph as samples: each node's paint and motion, the labels, the setting and a shot."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from scenes.backends.shading import LAYERS, ride_of, stacked
from scenes.geometry.baking import SoftLight
from scenes.geometry.finish import finish_of
from scenes.geometry.graph import Node, Order, Rule, Setting
from scenes.geometry.shot import Shot
from scenes.geometry.veil import FADE, Veil
from scenes.reel.store import Key, Store
from scenes.reel.tracks import Sample
from scenes.text.labels import Label
from scenes.theme import Theme, hex_of

_NO_CUT = 1e3  # m
_NEVER = 1e5  # s
_SHADES_OF_LIGHT = 4  # bytes' values to a step


@lru_cache(maxsize=4)
def colour_names(theme: Theme) -> dict[str, str]:
    """By name, a colour follows the page's theme."""
    return {colour: name for name, colour in reversed(asdict(theme).items())}


class Sampler:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[Hashable, tuple[object, Key]] = {}
        self._latest_light: tuple[SoftLight, ...] = ()

    def forget(self, but_for: Sequence[Node]) -> None:
        """Between runs, or it would hold on to all of them."""
        kept = {id(self._latest_light), *(id(node.mesh) for node in but_for)}
        self._known = {key: own for key, own in self._known.items() if id(own[0]) in kept}

    def once(self, key: Hashable, make: Callable[[], Any], owner: object = None) -> Key:
        """The store's key for what `make` gives. A key may hold the `id` of its `owner`, which is kept alive."""
        if key not in self._known:
            self._known[key] = owner, self._store.keep(make())
        return self._known[key][1]

    def paint(self, node: Node) -> Sample | None:
        if not len(node.mesh.points):
            return None
        design = self.once((node, id(node.mesh)), lambda: self._design(node), node.mesh)
        by_its_rule = node.rule is not None and node.rule.shapes
        return Sample(design, {} if node.colours is None or by_its_rule else {"colours": node.colours})

    def motion(self, node: Node) -> Sample | None:
        if not node.visible:
            return None
        posed = node.matrix @ (node.part_matrices if node.parts else node.joint_matrices)
        cut = -_NO_CUT if node.cut_before is None else node.cut_before
        state = node.opacity, node.ruined, cut, node.perspective
        numbers: dict[str, ArrayLike] = {"placements": posed[:, :3], "state": state}
        if rule := node.rule:
            numbers["rough" if rule.name == "dust" else "values"] = rule.values
        if node.rest_points is not node.mesh.points and not (rule and rule.shapes):
            numbers["shifts"] = node.rest_points - node.mesh.points
        return Sample(self._rule(rule), numbers)

    def _rule(self, rule: Rule | None) -> Key:
        if rule is None:
            return self.once("no rule", dict)

        def described() -> dict[str, object]:
            return {"rule": rule.name, "given": [self._store.table(own, _step_for(own)) for own in rule.given]}

        return self.once((rule.name, *map(id, rule.given)), described, rule.given)

    def _design(self, node: Node) -> dict[str, object]:
        table, shape, finish = self._store.table, node.mesh, finish_of(node.mesh, node.materials, node.material_of)
        opacities = np.ones(len(shape.points)) if node.opacities is None else node.opacities
        lit = bool(shape.normals.any())
        surface = {"facing": (np.column_stack([shape.normals, finish.gloss]), 2**-7), "units": (finish.units, 2**-10)}
        surface |= {"shades": (finish.shades, 2**-8), "margins": (finish.margins, 2**-2)}
        return {
            "name": node.name,
            "order": int(node.order),
            "layer": LAYERS[node.order],
            "lineLayer": LAYERS[Order.OUTLINE if node.order is Order.TRUE else node.order],
            "lineWeight": node.line_weight,
            "outline": None if node.outline is None else hex_of(node.outline),
            "inCloseup": node.in_closeup,
            "closed": node.closed,
            "fixed": node.fixed,
            "scenery": node.scenery,
            "fill": node.fill,
            "bends": bool(node.skin),
            "points": table(shape.points, _step_for(shape.points)),
            "colours": table(np.column_stack([shape.colours.clip(0, 1), opacities]), 2**-8),
            "ride": table(ride_of(node), 2**-10 if node.skin else 1),
            "surface": {name: table(*own) for name, own in surface.items()} if lit else None,
            "solid": table(shape.triangles[~node.clear].ravel()),
            "clear": table(shape.triangles[node.clear].ravel()),
            "shading": table(node.lit_triangles.ravel()),
            "edges": table(shape.edges.ravel()),
        }

    def labels(self, labels: Sequence[Label], theme: Theme) -> Sample | None:
        if not labels:
            return None
        names = colour_names(theme)
        looks = tuple((names.get(own.colour, own.colour), own.sides, own.widest, own.telling) for own in labels)
        anchors = np.array([own.anchor for own in labels])
        return Sample(self.once(looks, lambda: looks), {"anchors": anchors}, tuple(own.text for own in labels))

    def light(self, setting: Setting) -> Sample:
        """What the theme decides."""
        lighting = setting.lighting
        colours = lighting.sunlight, lighting.skylight, lighting.groundlight, lighting.roomlight

        def described() -> dict[str, object]:
            names = ("sunlight", "skylight", "groundlight", "roomlight")
            return {"sunAxes": lighting.sun_axes, **dict(zip(names, colours, strict=True))}

        return Sample(self.once((lighting.azimuth, lighting.elevation, colours), described))

    def setting(self, setting: Setting) -> Sample:
        cut = _NO_CUT if setting.cut_height is None else setting.cut_height
        numbers: dict[str, ArrayLike] = {
            "ground": setting.ground,
            "placements": setting.floors[:, :3],
            "state": (cut, setting.lighting.daylight, setting.veil.strength if setting.veil else 0),
            "robot": setting.robots[:1],
        }
        if lamp := setting.lighting.lamp:
            numbers["lamp"] = (
                *lamp.place,
                1 / lamp.reach,
                *lamp.towards,
                np.cos(np.radians(lamp.spread)),
                *lamp.colour,
            )
        veil = self._veil(setting.veil) if setting.veil else None
        fixed = {
            "scale": setting.scale,
            "haze": hex_of(setting.haze),
            "elevations": tuple(setting.elevations.tolist()),
            "rooms": (*setting.half_sides.tolist(), setting.rooms_top),
            "broken": setting.broken,
            "veil": veil,
        }
        return Sample(self.once(tuple(fixed.items()), lambda: fixed), numbers)

    def _veil(self, veil: Veil) -> Key:
        def described() -> dict[str, object]:
            times = self._store.table(veil.first_seen.clip(max=_NEVER).T.reshape(-1, len(veil.first_seen)), 2**-4)
            grid = {"size": veil.first_seen.shape[1:], "bounds": veil.bounds.ravel(), "levels": veil.levels}
            return {"firstSeen": times, "fade": FADE, "colour": veil.colour, **grid}

        whole = veil.first_seen.base
        return self.once(("veil", id(whole), veil.levels.tobytes()), described, whole)

    def soft_light(self, grids: tuple[SoftLight, ...]) -> Key:
        def described() -> dict[str, object]:
            cells, uniforms = stacked(grids)
            table = self._store.table(cells.reshape(-1, 4), _SHADES_OF_LIGHT)
            return {"size": cells.shape[2::-1], "cells": table, "uniforms": uniforms, "ruin": len(grids) > 2}

        if [*map(id, grids)] != [*map(id, self._latest_light)]:
            self._latest_light = grids
        return self.once(tuple(map(id, grids)), described, self._latest_light)

    def shot(self, shot: Shot) -> Sample:
        aim, *rest = vars(shot).values()
        return Sample(self.once("no rule", dict), {"shot": (*aim, *rest)})


def _step_for(points: ArrayLike) -> float:
    """A tenth of a millimetre, or less for what is tiny."""
    return float(np.clip(np.abs(points).max(initial=0) / 2**13, 2**-24, 2**-13))
