"""The moving parts of the tank and of the machines."""

from collections.abc import Hashable

import numpy as np

from scenes.builders.builder import Builder
from scenes.builders.looks import GLASS
from scenes.geometry.graph import Node
from scenes.robots.assembly import Assembly
from scenes.text import words
from scenes.text.labels import Label
from scenes.viewing import Pose

_WATER = 0.55  # its opacity


class Plant(Builder):
    labelled_near = True

    def design(self) -> Hashable:
        return self.viewing.run.recording

    def build(self) -> None:
        theme, old = self.viewing.theme, {own.name: own for own in self.nodes}
        self._shown = {}
        for name, exhibit in self.viewing.exhibits.items():
            rigid, supple = (
                old.get(own) or Node(own, line_weight=0.7)
                for own in (f"parts of the {name}", f"supple parts of the {name}")
            )
            shape, first = Assembly(exhibit.parts(theme), {}), exhibit.supple(0, theme)
            rigid.load(shape.as_made, outline=theme.outline, parts=shape.parts if shape.meshes else None)
            clear = np.full(len(first.points), _WATER) if exhibit.is_clear else None
            supple.load(first, outline=theme.outline, opacities=clear, materials=(GLASS,))
            rigid.fill = supple.fill = 0.65
            self._shown[name] = shape, rigid, supple
        self.nodes = tuple(node for _, *own in self._shown.values() for node in own)

    def show(self, pose: Pose) -> None:
        viewing = self.viewing
        time = min(pose.instant.time, viewing.run.duration)
        for name, (shape, rigid, supple) in self._shown.items():
            exhibit, place = viewing.exhibits[name], viewing.place_of(name, pose)
            now = exhibit.supple(time, viewing.theme)
            rigid.move_parts(shape.matrices(exhibit.moves(time)))
            supple.reshape(now.points)
            colours = now.colours if len(now.points) else None
            rigid.show(pose.perspective, place[:3, 3], place[:3, :3])
            supple.show(pose.perspective, place[:3, 3], place[:3, :3], colours=colours)

    def labels(self, pose: Pose) -> list[Label]:
        """Of the one that the camera rides with."""
        viewing = self.viewing
        if viewing.camera_at(pose.perspective) != "plant":
            return []
        (name, exhibit), time = next(iter(viewing.exhibits.items())), min(pose.instant.time, viewing.run.duration)
        own, place = exhibit.callout(time), viewing.place_of(name, pose)
        text, widest = (f"{own.name} {words.length(size, own.peak)}" for size in (own.metres, -own.peak))
        colour = viewing.theme.danger if own.harms else viewing.theme.roof
        return [
            Label(
                text,
                colour,
                place[:3, :3] @ np.asarray(own.place) + place[:3, 3],
                ((own.side, 0), (0, 1)),
                widest,
                telling=2,
            )
        ]
