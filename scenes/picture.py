"""One picture of a run: its builders, camera, labels and close-up, in a VTK renderer.

Every actor is made once. Loading another run swaps the meshes that changed, and `show` only poses them.
"""

import numpy as np
from vtkmodules.vtkRenderingCore import vtkRenderer

from physics.trajectory import Trajectory
from scenes.builders import Cast
from scenes.cameras.named import Schedule, Viewfinder, shot_for
from scenes.cameras.shot import Shot
from scenes.lens import aim_camera, background_of, set_depth_range, to_pixels
from scenes.overlays.closeup import CloseUp, inset_box
from scenes.overlays.stickers import LabelSheet, Sticker
from scenes.text.lettering import Rectangle, shortened, tag
from scenes.view import View
from scenes.viewing import Pose, Viewing, viewed

_NEAR_CAMERAS = ("follow", "cinematic")  # they show the robot large already


class Picture:
    def __init__(self, renderer: vtkRenderer) -> None:
        self.renderer = renderer
        self.cast = Cast()
        self.text_size: int | None = None  # in pixels; by default it follows the picture's size
        self.shows_note = self.shows_status = self.shows_scenery = True
        self.backdrop: str | None = None  # a plain colour in place of the sky and the land
        self.shot: Shot | None = None
        self.text_boxes: list[Rectangle] = []
        self._closeup = CloseUp(renderer)
        self._labels = LabelSheet(renderer, capacity=24)
        self._note, self._legend = Sticker(renderer), Sticker(renderer)
        self._pose: Pose | None = None
        self._finder: Viewfinder | None = None
        self._finder_for: object = None
        self._laid_out_for: object = None
        for target in (renderer, self._closeup.renderer):
            target.GetCullers().RemoveAllItems()  # they sort by distance, which would undo the drawing order
        for actor in self.cast.actors(in_closeup=False):
            renderer.AddActor(actor)
        renderer.GetRenderWindow().AddRenderer(self._closeup.renderer)

    def load(
        self,
        trajectory: Trajectory,
        view: View,
        *,
        pinned: Trajectory | None = None,
        peers: tuple[Trajectory, ...] = (),
        schedule: Schedule | None = None,
    ) -> None:
        """`pinned` is drawn as a ghost. `peers` are shown in other pictures, which this one matches in scale."""
        others = (*peers, *([pinned] if pinned else []))
        self.viewing = viewed(trajectory, view, others)
        alike = [
            Viewing(other, view.model_copy(update={"mode_shape": 0}), self.viewing.exaggeration) for other in others
        ]
        self._subjects = np.unique(np.vstack([viewing.envelope for viewing in (self.viewing, *alike)]), axis=0)
        self._schedule = schedule or Schedule(0, trajectory.duration)
        self._finder = None
        self.cast.load(self.viewing, alike[-1] if pinned else None)
        self._closeup.set_actors(list(self.cast.actors(in_closeup=True)))

    def show(self, time: float, perspective: float) -> None:
        """Pose everything. `perspective` runs from 0, the side view, to 1, the 3D view."""
        self._pose = self.viewing.pose(float(time), float(perspective))  # VTK refuses NumPy's booleans
        self.cast.show(self._pose, surroundings=self.backdrop is None, scenery=self.shows_scenery)
        theme = self.viewing.theme
        self.renderer.SetBackground(*background_of(theme, perspective, self.backdrop))
        self._lay_out(self._pose)

    def keep_up(self) -> None:
        """The picture may have been resized since `show`, or its camera moved by VTK's own interactor."""
        if self._pose is not None and self._outlook() != self._laid_out_for:
            self._lay_out(self._pose)

    def _outlook(self) -> object:
        return tuple(self.renderer.GetSize()), self.renderer.GetActiveCamera().GetMTime()

    def _lay_out(self, pose: Pose) -> None:
        width, height = (max(side, 16) for side in self.renderer.GetSize())
        em = self.text_size or max(10, round(min(max(width, 1.3 * height) / 72, height / 28, width / 36)))
        finder = self._viewfinder((width, height), em, pose.perspective >= 0.5)
        shot = shot_for(finder, pose)
        if shot != self.shot:  # a still camera stays wherever the user of a plotter has dragged it
            self.shot = shot
            aim_camera(self.renderer, shot, self.viewing.size)
        set_depth_range(self.renderer, self.viewing.size)
        self.cast.set_pen(em / 11)
        self._closeup.show(self.viewing, pose, finder.inset, em, self.shows_status)
        self._letter(pose, (width, height), em, finder)
        self._laid_out_for = self._outlook()

    def _viewfinder(self, size: tuple[int, int], em: int, deep: bool) -> Viewfinder:
        view = self.viewing.view
        if self._finder is None or self._finder_for != (size, em, deep):
            camera = self.viewing.camera_at(deep)
            near = (
                camera in _NEAR_CAMERAS
                or self.viewing.in_line_up
                or (camera == "rubble" and not self.viewing.trajectory.rescue)
            )
            inset = inset_box(size, em) if view.layers.closeup and not (near or view.mode_shape) else None
            margins = (
                0.8 * em / size[0],
                min(3.4 * em / size[1], 0.25),
                1 - 0.8 * em / size[0],
                1 - min(1.9 * em / size[1], 0.15),
            )
            self._finder = Viewfinder(self.viewing, self._subjects, size[0] / size[1], margins, inset, self._schedule)
            self._finder_for = (size, em, deep)
        return self._finder

    def _letter(self, pose: Pose, size: tuple[int, int], em: int, finder: Viewfinder) -> None:
        theme, gap = self.viewing.theme, 0.5 * em
        plate = theme.paper + "dc"
        taken: list[Rectangle] = []
        if finder.inset:
            left, bottom, right, top = np.multiply(finder.inset, size * 2)
            taken.append((left, bottom, right, top))
        self._note.hide()
        if self.shows_note:
            note = shortened(self.viewing.note, size[0] - 2 * em, em)
            taken.append(self._note.show(tag(note, em, theme.muted, plate), gap, gap))
        self._legend.hide()
        if legend := self.cast.legend(em):
            taken.append(self._legend.show(legend, gap, size[1] - gap - legend.height))
        camera = self.viewing.camera_at(pose.perspective)
        lettered = self.viewing.view.layers.labels and pose.perspective in (0, 1) and camera != "eye"
        wide = not (self.shot and self.viewing.is_near(pose.perspective) and self.shot.extent < 0.9 * self.viewing.top)
        wide = wide and not (camera == "rubble" and self.viewing.trajectory.debris)
        labels = self.cast.labels(pose, self.shows_status, wide and camera != "follow") if lettered else []
        anchors = to_pixels(self.renderer, np.reshape([label.anchor for label in labels], (-1, 3)))
        self.text_boxes = self._labels.show(labels, anchors, size, em, plate, taken)
