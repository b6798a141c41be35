"""Bringing a camera that looks from outside closer: to what is under the pointer, or to a chosen thing."""

from dataclasses import replace
from itertools import product
from typing import Protocol

import numpy as np

from physics.units import Floats
from scenes.geometry.shot import Ray, Shot
from scenes.picking.picker import Hit
from scenes.picking.things import Kind, Thing
from scenes.view import ZOOMS

# m of height that a picture takes in at the closest. Any less of a plain surface would be a blank.
_CLOSEST: dict[Kind, float] = {"piece": 0.6, "person": 0.8, "rubble": 0.8, "device": 1.0, "column": 1.6, "ground": 6.0}
_CLOSEST_TO_THE_REST = 2.5
_TRIED = 12  # landmarks, of which some may be lifted off
_FILL = (0.22, 0.2, 0.78, 0.8)
_DETOURS = sorted(product((0, -25, 25, -55, 55, -90, 90, 180), (0, 18, 40)), key=lambda own: abs(own[0]) + own[1])


class Sights(Protocol):
    def seen_along(self, ray: Ray) -> Hit | None: ...

    def wreckage_along(self, ray: Ray) -> Hit | None: ...

    def landmarks(self) -> Floats: ...


def zoomed(shot: Shot, own: Shot, factor: float, pointer: tuple[float, float], aspect: float, scene: Sights) -> Shot:
    """The surface under the pointer stays there; where there is none, the nearest to it does.

    `own` is the camera's own framing, and `pointer` is in fractions of the picture.
    """
    ray = shot.ray(*pointer, aspect, 0.008)
    hit = scene.seen_along(ray) or scene.wreckage_along(ray) or _nearest(shot, pointer, aspect, scene)
    point = hit.point if hit else np.array(shot.aim)
    extent = shot.extent * (1 - (point - shot.aim) @ shot.plane[2] / shot.depth)  # at the depth of that point
    least = min(_closest(hit), own.extent / 3) if hit else extent
    shrink = float(np.clip(1 / factor, min(max(least, own.extent / ZOOMS[1]) / extent, 1), np.inf))
    shrink = min(shrink, max(own.extent / ZOOMS[0] / extent, 1))
    if not shot.lens:
        return replace(shot, aim=tuple(point + (shot.aim - point) * shrink), extent=shot.extent * shrink)
    # It then aims at that depth, so that it orbits round what it has come to see; but never under the ground.
    backwards = shot.axes[2]
    eye, distance = point + (shot.eye - point) * shrink, shot.distance * extent * shrink / shot.extent
    if backwards[2] > 0 and (over := eye[2] - min(own.aim[2], 0.1)) > 0:
        distance = min(distance, over / backwards[2])
    return replace(shot, aim=tuple(eye - distance * backwards), extent=float(shot.extent * distance / shot.distance))


def _closest(hit: Hit) -> float:
    return 0.3 if hit.thing.kind == "robot" else _CLOSEST.get(hit.thing.kind, _CLOSEST_TO_THE_REST)


def _nearest(shot: Shot, pointer: tuple[float, float], aspect: float, scene: Sights) -> Hit | None:
    places = shot.project(scene.landmarks(), aspect)
    places = places[(np.abs(places - 0.5) < 0.5).all(axis=1)]
    nearest = places[np.argsort(np.hypot(*((places - pointer) * (aspect, 1)).T))[:_TRIED]].tolist()
    return next(filter(None, (scene.seen_along(shot.ray(x, y, aspect)) for x, y in (*nearest, (0.5, 0.5)))), None)


def near(thing: Thing, points: Floats, shot: Shot, aspect: float, scene: Sights) -> Shot:
    """It fills the middle of the picture, from as near the present direction as nothing hides it from."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    if not shot.lens:
        return shot.fitted(points, aspect, _FILL)
    x, y, z = shot.eye - middle
    azimuth, elevation = np.degrees([np.arctan2(x, -y), np.arctan2(z, np.hypot(x, y))]).tolist()
    shots = []
    for turn, rise in _DETOURS:
        direction = replace(shot, azimuth=azimuth + turn, elevation=min(max(elevation, 8) + rise, 85))
        shots.append(direction.fitted(points, aspect, _FILL))
        way = middle - shots[-1].eye
        hit = scene.seen_along(Ray(shots[-1].eye, way / np.linalg.norm(way)))
        on_it = hit and ((points.min(axis=0) <= hit.point) & (hit.point <= points.max(axis=0))).all()
        if hit is None or on_it or hit.thing == thing or hit.distance > np.linalg.norm(way):
            return shots[-1]
    return shots[0]
