"""One picture of a run in a VTK renderer: its scene graph, camera, labels and close-up.

Loading another run swaps the nodes and meshes that changed. `show` only poses them, and adds no actor.
"""

from dataclasses import replace

import numpy as np
from vtkmodules.vtkRenderingCore import vtkRenderer

from physics.run.trajectory import Trajectory
from physics.units import Floats
from scenes.backends.quality import QUALITIES
from scenes.backends.vtk_stage import Stage
from scenes.backends.vtk_view import VtkView
from scenes.builders.scene_builder import SceneBuilder
from scenes.cameras.framing import Schedule, Viewfinder, envelope, subjects_in_sight
from scenes.cameras.inside import note_on_the_walker
from scenes.cameras.named import own_shot, shot_for
from scenes.geometry.graph import SceneGraph
from scenes.geometry.shot import Box, Ray, Shot
from scenes.overlays.closeup import closeup_shot, closeup_stickers, has_a_closeup, inset_box
from scenes.overlays.dashboard import Dashboard, dashboard_for, dashboard_stickers, ending_stickers, through_its_camera
from scenes.picking.highlight import Highlight
from scenes.picking.picker import Hit, Picker
from scenes.picking.things import Thing
from scenes.text.labels import MOST_IN_3D, Silhouette, Sticker, placed
from scenes.text.lettering import Rectangle, shortened, tag
from scenes.theme import mix, rgb
from scenes.view import View
from scenes.viewing import Pose, viewed

_FINGER = 0.008  # of the picture's height: how near a pointer must come to a speck of a robot


class Picture:
    def __init__(self, renderer: vtkRenderer) -> None:
        self.renderer = renderer
        self.builder = SceneBuilder()
        self.picker = Picker(self.builder)
        self.highlight = Highlight(self.picker)
        self.arriving: tuple[Shot, float] | None = None  # the shot that the camera is flying from, and how far it is
        self.text_size: int | None = None  # in pixels; by default it follows the picture's size
        self.shows_note = self.shows_status = self.shows_scenery = True
        self.shows_dashboard = self.shows_ending = True  # of a search. Two views side by side have one each
        self.quality = QUALITIES["normal"]
        self.patient = True  # it waits for the soft light to be baked
        self.backdrop: str | None = None  # a plain colour in place of the sky and the land
        self.shot: Shot | None = None
        self.held_shot: Shot | None = None  # in place of the camera's own, while a hand works in the picture
        self.text_boxes: list[Rectangle] = []
        self._stage, self._view = Stage(), VtkView(renderer, most_stickers=26)
        self._closeup = self._view.inset(most_stickers=5)
        self._dashboard: Dashboard | None = None  # of a search
        self.robots_camera: Picture | None = None  # the picture within that
        self._pose: Pose | None = None
        self._finder: Viewfinder | None = None
        self._finder_for: object = None
        self._laid_out_for: object = None

    def load(
        self,
        run: Trajectory,
        view: View,
        *,
        pinned: Trajectory | None = None,
        peers: tuple[Trajectory, ...] = (),
        schedule: Schedule | None = None,
    ) -> None:
        """`pinned` is drawn as a ghost. `peers` are shown in other pictures, which this one matches in scale."""
        others = (*peers, *([pinned] if pinned else []))
        self.viewing = viewed(run, view, others)
        alike = [self.viewing.of(other) for other in others]
        self._subjects = np.unique(np.vstack([envelope(viewing) for viewing in (self.viewing, *alike)]), axis=0)
        self._schedule, self._finder = schedule or Schedule(0, run.end), None
        self.builder.load(self.viewing, alike[-1] if pinned else None)
        self.highlight.load(self.viewing)
        self._stage.load(SceneGraph((*self.builder.graph.nodes, *self.highlight.nodes)))
        self._view.set_actors(self._stage.actors(of_closeup=False))
        self._closeup.set_actors(self._stage.actors(of_closeup=True))
        self._camera_is_loaded = False

    def show(self, time: float, perspective: float) -> None:
        """Poses everything. `perspective` runs from 0, the side view, to 1, the 3D view."""
        self._pose = self.viewing.pose(float(time), float(perspective))  # VTK refuses NumPy's booleans
        self.builder.show(self._pose, surroundings=self.backdrop is None, scenery=self.shows_scenery)
        self.highlight.show(self._pose)
        self._view.set_background(rgb(self.backdrop) if self.backdrop else self._land(perspective))
        self._lay_out(self._pose)

    def keep_up(self) -> None:
        """The picture may have been resized since `show`, or its camera moved by VTK's own interactor."""
        if self._pose is not None and self._view.outlook != self._laid_out_for:
            self._lay_out(self._pose)

    def ray(self, across: float, up: float) -> Ray:
        """Through those fractions of the picture on show, from its bottom left."""
        assert self.shot and self._finder
        return self.shot.ray(across, up, self._finder.aspect, _FINGER)

    def pick(self, across: float, up: float, ignoring: Thing | None = None) -> Hit | None:
        """What is seen there. The close-up hides what is behind it."""
        if not (self._pose and self._finder and self.shot):
            return None
        if (inset := self._finder.inset) and inset[0] <= across <= inset[2] and inset[1] <= up <= inset[3]:
            return None
        return self.seen_along(self.ray(across, up), ignoring)

    def seen_along(self, ray: Ray, ignoring: Thing | None = None) -> Hit | None:
        assert self._pose and self.shot
        cut = self.viewing.cuts.height(self._pose.perspective, self._pose)
        if cut is None and self.shot.axes[2, 2] > 0.995:
            cut = self._plan_height()
        hit = self.picker.pick(ray, self.viewing, self._pose, cut, ignoring)
        return None if hit and self.setting.is_veiled(hit.point - 0.1 * ray.way) else hit

    def wreckage_along(self, ray: Ray) -> Hit | None:
        """It cannot be selected, but can be zoomed to."""
        assert self._pose
        return self.picker.wreckage_along(ray, self.viewing, self._pose)

    def landmarks(self) -> Floats:
        assert self._pose
        points = self.picker.landmarks(self._pose)
        return points[points[:, 2] < (self.viewing.cuts.height(self._pose.perspective, self._pose) or np.inf)]

    def points_of(self, thing: Thing) -> Floats:
        """Round it, as it is now drawn."""
        assert self._pose
        return self.highlight.lines_round(thing, self._pose).reshape(-1, 3)

    def framing(self, flat: bool) -> Shot:
        """What the side view's camera or the 3D view's now frames by itself."""
        assert self._pose and self._finder
        return own_shot(self._finder, self._pose, flat)

    def shot_through(self, view: View, time: float, perspective: float) -> Shot:
        """What another view of this run would frame, in this picture."""
        viewing = replace(self.viewing, view=view)
        finder = replace(self._viewfinder(*self._measures(), perspective >= 0.5), viewing=viewing)
        return shot_for(finder, viewing.pose(time, perspective))

    def _measures(self) -> tuple[tuple[int, int], int]:
        """Its size, and its text's."""
        width, height = (max(side, 16) for side in self._view.size)
        em = self.text_size or max(10, round(min(max(width, 1.3 * height) / 72, height / 28, width / 36)))
        return (width, height), em

    def _land(self, perspective: float) -> Floats:
        """The near land fills most of a 3D picture, and as the background it costs nothing to draw."""
        return mix(self.viewing.theme.paper, self.viewing.theme.land, perspective)

    def _lay_out(self, pose: Pose) -> None:
        size, em = self._measures()
        finder = self._viewfinder(size, em, pose.perspective >= 0.5)
        shot = self.held_shot or shot_for(finder, pose)
        shot = self.arriving[0].blended(shot, self.arriving[1]) if self.arriving else shot
        if shot != self.shot:  # a still camera stays wherever the user of a plotter has dragged it
            self.shot = shot
            self._view.aim(shot, self.viewing.scale)
        self.builder.look_from(self._view.eye + self._way_back(shot, finder, pose))
        self._view.set_depth_range(self.viewing.scale, self._plan_height())
        self._stage.set_line_width(em / 11)
        inset = None if pose.instant.collapsed or self._dashboard else finder.inset
        self._light(pose, inset is not None)
        self._show_closeup(pose, inset, em)
        board = self._dashboard and self._dashboard.at(self.viewing, pose)
        self._show_robots_camera(pose, board.camera_box if board else None)
        self._letter(pose, size, em, board.column if board else inset, board)
        self._laid_out_for = self._view.outlook

    def _way_back(self, shot: Shot, finder: Viewfinder, pose: Pose) -> Floats:
        """To as far off as its camera would stand. Coming closer then does not bring back a facade that has faded."""
        if not (shot.lens and pose.perspective == 1 and (self.arriving or self.viewing.view.orbit.zoom > 1)):
            return np.zeros(3)
        return shot.axes[2] * max(own_shot(finder, pose, False).distance - shot.distance, 0)

    def _plan_height(self) -> float | None:
        return self.viewing.cuts.for_a_plan if self.viewing.view.floor is None else None

    def _light(self, pose: Pose, close_up: bool) -> None:
        self.setting = self.builder.setting(pose, patient=self.patient, close_up=close_up)
        self._view.with_graphics(lambda: self._stage.prepare(self.renderer, self.setting, self.quality))

    def _viewfinder(self, size: tuple[int, int], em: int, deep: bool) -> Viewfinder:
        viewing = self.viewing
        if self._finder is None or self._finder_for != (size, em, deep):
            wanted = has_a_closeup(viewing, deep)
            across, low, high = 0.8 * em / size[0], min(3.4 * em / size[1], 0.25), min(1.9 * em / size[1], 0.15)
            margins, inset = (across, low, 1 - across, 1 - high), inset_box(size, em) if wanted else None
            self._dashboard = (
                dashboard_for(viewing, size, em, deep, self.shows_dashboard) if viewing.shows_a_search else None
            )
            inset = self._dashboard.column if self._dashboard else inset
            self._finder = Viewfinder(viewing, self._subjects, size[0] / size[1], margins, inset, self._schedule)
            self._finder_for = (size, em, deep)
        return self._finder

    def _show_closeup(self, pose: Pose, box: Box | None, em: int) -> None:
        self._closeup.place_in(self._view, box)
        if box is not None:
            shot, rise = closeup_shot(pose, self._closeup.size, em)
            self._closeup.set_background(self._land(pose.perspective))
            self._closeup.aim(shot, self.viewing.scale, rise)
            self._closeup.pin(list(closeup_stickers(self.viewing, pose, self._closeup.size, em, self.shows_status)))

    def _show_robots_camera(self, pose: Pose, box: Box | None) -> None:
        """It has a graph of its own, for it sees walls that this picture fades or cuts, and by another light."""
        if box and not self.robots_camera:
            self.robots_camera = Picture(self._view.inset(most_stickers=0).renderer)
            self.robots_camera.shows_note = self.robots_camera.shows_ending = False
        if camera := self.robots_camera:
            camera._view.place_in(self._view, box)
        if box and camera:
            if not self._camera_is_loaded:
                camera.load(self.viewing.run, through_its_camera(self.viewing.view))
                self._camera_is_loaded = True
            camera.quality = replace(QUALITIES["draft"], patterns=self.quality.patterns)
            camera.patient, camera.shows_scenery = self.patient, self.shows_scenery
            camera.show(pose.instant.time, 1)

    def _letter(self, pose: Pose, size: tuple[int, int], em: int, inset: Box | None, board: Dashboard | None) -> None:
        viewing, gap, plate, stickers = self.viewing, 0.5 * em, self.viewing.theme.paper + "dc", []
        if self.shows_note:
            room = round(inset[0] * size[0]) if board and inset and inset[1] * size[1] < 2.4 * em else size[0]
            note = viewing.note + (note_on_the_walker(viewing) if viewing.camera_at(pose.perspective) == "walk" else "")
            stickers.append(Sticker(tag(shortened(note, room - 2 * em, em), em, viewing.theme.muted, plate), gap, gap))
        if legend := self.builder.legend(em):
            stickers.append(Sticker(legend, gap, size[1] - gap - legend.height))
        stickers += ending_stickers(viewing, pose, board) if board and self.shows_ending else ()
        self.text_boxes = [sticker.box for sticker in stickers]
        stickers += dashboard_stickers(viewing, pose, board) if board else ()  # they lie within the inset
        if inset:
            left, bottom, right, top = np.multiply(inset, size * 2)
            self.text_boxes.append((left, bottom, right, top))
        camera = viewing.camera_at(pose.perspective)
        closed_in = self.shot and viewing.is_near(pose.perspective) and self.shot.extent < 0.9 * viewing.top
        near = closed_in or camera == "follow" or (camera == "rubble" and "rubble" in viewing.world.areas)
        labels = self.builder.labels(pose, self.shows_status, not near)
        subjects, most = [], None
        if labels and pose.perspective:
            labels.sort(key=lambda label: -label.telling)
            subjects = [Silhouette(self._view.to_pixels(own)) for own in subjects_in_sight(viewing, pose, not near)]
            most = None if viewing.view.layers.all_labels else MOST_IN_3D
        anchors = self._view.to_pixels(np.reshape([label.anchor for label in labels], (-1, 3)))
        self._view.pin([*stickers, *placed(labels, anchors, size, em, plate, self.text_boxes, subjects, most)])
