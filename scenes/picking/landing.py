"""Where a thing that the pointer carries would be set down."""

from dataclasses import dataclass, replace

import numpy as np

from physics.run.rearranging import Place
from physics.units import Floats
from scenes.geometry.shot import Ray
from scenes.viewing import Pose, Viewing

_UP = np.array([0.0, 0.0, 1.0])
_GRAZING, _SHALLOW = 0.06, 0.5  # sines of a ray's slope
_UNDERFOOT = 0.3  # m below a floor's top, down to which the pointer still means that floor


def origin_of(floor: int, viewing: Viewing, pose: Pose) -> Floats:
    """(3,): where the middle of a floor is drawn."""
    outline = viewing.outline
    drift = pose.joints[viewing.run.recording.carriers.index(outline.carriers[floor])]
    return pose.ground + drift + _UP * outline.elevations[floor]


@dataclass(frozen=True)
class Landing:
    viewing: Viewing
    pose: Pose
    grip: Floats  # (3,) m: the point by which it is held, from the spot on the floor under its middle

    def under(self, ray: Ray, last: Place, *, keeps_its_floor: bool = False) -> Place:
        """It stays on its floor while it can. A level look shows no depth, so there the height tells the floor."""
        slope = abs(ray.way[2])
        floors = [last.floor] if keeps_its_floor else [last.floor, *reversed(self._floors_in_sight())]
        places = [place for floor in floors if slope > _GRAZING and (place := self._on(floor, ray, last))]
        half_sides = self.viewing.outline.plan.half_sides
        for place in places:
            if (np.abs((place.x, place.y)) <= half_sides).all():
                return place
        if places and (slope > _SHALLOW or keeps_its_floor):
            return places[0]
        return self._at_its_depth(ray, last, keeps_its_floor)

    def _floors_in_sight(self) -> list[int]:
        cut = self.viewing.cuts.height(self.pose.perspective, self.pose) or np.inf
        return [floor for floor, height in enumerate(self.viewing.outline.elevations) if height < cut]

    def _on(self, floor: int, ray: Ray, last: Place) -> Place | None:
        held_at = origin_of(floor, self.viewing, self.pose) + self.grip
        point = ray.meeting(held_at, _UP)
        return None if point is None else _place(floor, point - held_at, last)

    def _at_its_depth(self, ray: Ray, last: Place, keeps_its_floor: bool) -> Place:
        facing = np.eye(3)[np.abs(ray.way[:2]).argmax()]
        held_at = origin_of(last.floor, self.viewing, self.pose) + self.grip + (last.x, last.y, 0)
        if (point := ray.meeting(held_at, facing)) is None:
            return last
        elevations = self.viewing.outline.elevations
        below = (
            own for own in self._floors_in_sight() if elevations[own] - _UNDERFOOT <= point[2] - self.pose.ground[2]
        )
        floor = last.floor if keeps_its_floor else max(below, default=0)
        along = point - self.grip - origin_of(floor, self.viewing, self.pose)
        return _place(floor, np.where(facing, (last.x, last.y, 0), along), last)


def _place(floor: int, spot: Floats, last: Place) -> Place:
    """To the centimetre."""
    x, y = (np.clip(spot[:2], -1e3, 1e3).round(2) + 0.0).tolist()
    return replace(last, floor=floor, x=x, y=y)
