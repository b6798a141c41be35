"""The rover: wheels, a chassis, a mast with a camera head, and a lamp, in the proportions of its parameters."""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from physics.robots.path import Contact
from scenes import mesh, words
from scenes.mesh import Mesh
from scenes.props.building import floor_colour
from scenes.props.prop import Prop
from scenes.solid import Order, Shadow, Solid
from scenes.staging import Pose
from scenes.stickers import Label
from scenes.theme import Theme, mix, rgb


class RoverProp(Prop):
    def __init__(self) -> None:
        self._body = Solid("robot", line_weight=0.7)
        self.solids = (self._body,)
        self._on_floor, self._on_ground = (
            Shadow(self._body, Order.OUTLINE),
            Shadow(self._body, Order.PAVING_SHADOW),
        )
        self.shadows = (self._on_floor, self._on_ground)

    def design(self) -> Hashable:
        robot = self.staging.trajectory.scenario.robot
        return robot.wheelbase, robot.track, robot.com_height

    def build(self) -> None:
        robot, theme = self.staging.trajectory.scenario.robot, self.staging.theme
        shape = _rover(theme, robot.wheelbase, robot.track, robot.com_height, self.staging.robot_height)
        self._body.load(shape, outline=theme.outline)

    def show(self, pose: Pose) -> None:
        staging = self.staging
        self._body.show(pose.depth, pose.robot, pose.robot_turn, visible=not staging.view.mode_shape)
        if staging.floor == 0 or pose.instant.contact is Contact.FALLEN:
            self._on_floor.hide()
            indoors = staging.floor == 0 and np.abs(pose.robot[:2]).max() < staging.half
            self._on_ground.show(pose.depth, rgb(staging.theme.paving) * (0.8 if indoors else 1), pose.ground[2])
        else:
            self._on_ground.hide()
            slab = pose.home[:2] + np.array([[-staging.half], [staging.half]])
            self._on_floor.show(pose.depth, floor_colour(staging, staging.floor), pose.home[2] + 0.002, slab)

    def labels(self, pose: Pose) -> list[Label]:
        staging = self.staging
        if staging.view.mode_shape:
            return []
        word, colour = words.status(pose.instant, staging.theme)
        text = "building collapsed" if pose.instant.collapsed else f"robot {word.lower()}"
        if (
            len(staging.elevations) > 3
            and not staging.is_near(pose.depth)
            and pose.instant.contact is not Contact.FALLEN
            and staging.home[0] == 0
        ):
            # On a tall building it is a speck, so the label stands beside its floor and points at it.
            beside = staging.home + np.array([staging.envelope[:8, 0].max(), -staging.half, 0.3])
            return [Label(f"◂ {text}", colour, beside, ((1, 0),), "◂ robot gripping")]
        behind = 0.5 * staging.robot_size * (staging.camera_at(pose.depth) == "top")
        above = pose.robot + np.array([0, behind, staging.robot_height + 0.08])
        return [Label(text, colour, above, ((0, 1), (0.8, 1), (0, 3)), "robot gripping")]


@lru_cache(maxsize=4)
def _wheel(theme: Theme) -> Mesh:
    """Of radius 1 and width 1, about the y axis."""
    tyre = mix(theme.rubber, theme.steel, 0.1)
    parts = [
        mesh.cylinder((0, -0.5, 0), (0, 0.5, 0), 0.93, tyre, sides=24),
        mesh.cylinder((0, -0.54, 0), (0, 0.54, 0), 0.54, theme.steel, sides=20),
        mesh.cylinder((0, -0.66, 0), (0, 0.66, 0), 0.2, theme.paint, sides=10),
    ]
    lug = mesh.box((-0.11, 0.11), (-0.49, 0.49), (-1, -0.85), tyre).without_edges()
    return mesh.join(parts + [lug.turned(mesh.rotation(1, angle)) for angle in np.arange(0, 360, 22.5)])


def _rover(theme: Theme, wheelbase: float, track: float, com_height: float, height: float) -> Mesh:
    """It faces x, and its wheels touch z = 0."""
    b, dark = wheelbase, mix(theme.rubber, theme.steel, 0.22)
    radius = min(0.22 * b, 0.62 * com_height)
    tyre_width = min(0.7 * radius, 0.3 * track)
    wheel = _wheel(theme)
    wheel = Mesh(
        wheel.points * (radius, tyre_width, radius),
        wheel.normals,
        wheel.colours,
        wheel.triangles,
        wheel.edges,
    )
    parts = [wheel.moved((x * b / 2, y * track / 2, radius)) for x in (-1, 1) for y in (-1, 1)]
    side, belly, deck = track / 2 - 0.6 * tyre_width, 0.75 * radius, 2.3 * radius
    parts += [
        mesh.cylinder((x, -track / 2, radius), (x, track / 2, radius), 0.16 * radius, dark, sides=6).without_edges()
        for x in (-b / 2, b / 2)
    ]
    waist = 1.45 * radius
    profile = [(-0.52, belly), (0.5, belly), (0.66, waist), (0.5, deck), (-0.56, deck), (-0.64, waist)]
    rings = [[(x * b, y, z) for x, z in profile] for y in (side, -side)]
    parts.append(mesh.prism(rings[0], rings[1], theme.paint))
    parts.append(mesh.box((-0.24 * b, 0.24 * b), (-1.02 * side, 1.02 * side), (1.05 * radius, 1.3 * radius), dark))

    # A high centre of mass is a stack of equipment.
    head = 0.15 * b
    stack = max(deck + 0.07 * b, min(1.7 * com_height - 0.1 * b, height - 2.2 * head))
    tiers = np.linspace(deck, stack, 1 + max(1, round((stack - deck) / (0.5 * b))))
    for tier in range(len(tiers) - 1):
        colour = theme.paint if tier % 2 else mix(theme.steel, "#ffffff", 0.6)
        parts.append(
            mesh.box((-0.34 * b, 0.28 * b), (-0.8 * side, 0.8 * side), tiers[tier : tier + 2].tolist(), colour)
        )
    mast, eye = 0.14 * b, height - head / 2
    parts += [
        mesh.cylinder((mast, 0, stack), (mast, 0, height - head), 0.028 * b, dark, sides=8),
        mesh.box((mast - 0.12 * b, mast + 0.13 * b), (-0.14 * b, 0.14 * b), (height - head, height), theme.paint),
        mesh.cylinder((-0.46 * b, 0.5 * side, deck), (-0.52 * b, 0.5 * side, deck + 0.5 * b), 0.007 * b, dark, sides=4),
        mesh.cylinder(
            (0.33 * b, -0.4 * side, deck + 0.05 * b),
            (0.46 * b, -0.4 * side, deck + 0.05 * b),
            0.04 * b,
            dark,
            tip=0.058 * b,
            sides=10,
        ),
        mesh.cylinder(
            (0.46 * b, -0.4 * side, deck + 0.05 * b),
            (0.5 * b, -0.4 * side, deck + 0.05 * b),
            0.056 * b,
            theme.lamp,
            tip=0.03 * b,
            sides=10,
        ).unlit(),
        mesh.cylinder(
            (-0.2 * b, -0.3 * side, stack),
            (-0.2 * b, -0.3 * side, stack + 0.07 * b),
            0.04 * b,
            "#e5484d",
            tip=0.03 * b,
            sides=10,
        ),
    ]
    for y in (-0.07 * b, 0.07 * b):
        parts.append(mesh.cylinder((mast + 0.13 * b, y, eye), (mast + 0.2 * b, y, eye), 0.052 * b, dark, sides=10))
        parts.append(
            mesh.cylinder((mast + 0.2 * b, y, eye), (mast + 0.21 * b, y, eye), 0.036 * b, "#7fd0ff", sides=10).unlit()
        )
    return mesh.join(parts)
