"""One run, recorded from every viewpoint, in both themes, and with its drift both exaggerated and true."""

import base64
import io
from dataclasses import replace
from functools import partial

import numpy as np

from physics.progress import relay
from physics.units import Floats
from scenes.builders.earth import front_edge
from scenes.builders.scene_builder import SceneBuilder
from scenes.cameras.framing import Schedule, Viewfinder
from scenes.cameras.named import near_robot, own_shot
from scenes.overlays.closeup import has_a_closeup
from scenes.reel.samples import Sampler
from scenes.reel.store import Key, Store
from scenes.reel.tracks import Recorder, Sample, Samples
from scenes.reel.viewpoints import Viewpoint
from scenes.view import INSIDE
from scenes.viewing import Pose, Viewing

WIDE, NARROW, CLOSEUP = 1.6, 0.8, 1.85  # the aspects for which shots are framed
_MARGINS = (0.02, 0.1, 0.98, 0.94)
_LEGEND_TEXT = 26  # pixels, which is twice what the page shows
_STOPS = (1, 2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 100, 200, 500)


def exaggerations(viewing: Viewing) -> list[tuple[float, str]]:
    """The stops of the page's slider, each with its note. The player blends the two ends."""
    lesser = [
        replace(viewing, exaggeration=own, view=viewing.view.model_copy(update={"exaggeration": own}))
        for own in _STOPS
        if own < viewing.exaggeration and viewing.run.summary.peak_corner_drift_m > 0 and not viewing.view.mode_shape
    ]
    return [(own.exaggeration, own.note) for own in (*lesser, viewing)]


class Takes:
    def __init__(
        self,
        store: Store,
        sampler: Sampler,
        recorder: Recorder,
        builders: dict[str, SceneBuilder],
        times: Floats,
        subjects: Floats,
    ) -> None:
        """`builders` has one for each theme. `subjects` are the points that an overview keeps in sight."""
        self._store, self._sampler, self._recorder, self._builders = store, sampler, recorder, builders
        self._times, self._subjects = times, subjects
        self._poses: dict[tuple[float, bool, int], Pose] = {}

    def from_(self, viewpoint: Viewpoint, viewing: Viewing) -> Key:
        view, takes = viewpoint.applied_to(viewing.view), dict[str, object]()
        own = replace(viewing, view=view.model_copy(update={"theme": "light"}))
        for theme in self._builders:
            takes[theme] = self._take(replace(own, view=view.model_copy(update={"theme": theme})), viewpoint.deep)
        if viewpoint.deep:
            takes["softLight"] = self._soft_light(own)
        if len(exaggerations(viewing)) > 1:
            takes["true"] = self._take(replace(own, exaggeration=1.0), viewpoint.deep)
        wide, narrow = (
            own_shot(self._finder(own, aspect), self._pose(own, viewpoint.deep, 0), not viewpoint.deep).extent
            for aspect in (WIDE, NARROW)
        )
        return self._store.keep(
            {
                **takes,
                "width": NARROW * narrow / wide,
                "rides": viewpoint.deep and viewpoint.camera in (*INSIDE, "eye"),
                "front": front_edge(own, 0),
                "planHeight": own.cuts.for_a_plan if view.floor is None else None,
            }
        )

    def _pose(self, viewing: Viewing, deep: bool, frame: int) -> Pose:
        key = viewing.exaggeration, deep, frame
        if key not in self._poses:
            self._poses[key] = viewing.pose(float(self._times[frame]), float(deep))
        return self._poses[key]

    def _finder(self, viewing: Viewing, aspect: float) -> Viewfinder:
        schedule = Schedule(float(self._times[0]), float(self._times[-1]), viewing.view.speed)
        return Viewfinder(viewing, self._subjects, aspect, _MARGINS, None, schedule)

    def _soft_light(self, viewing: Viewing) -> Key:
        builder = self._builders["light"]
        return self._sampler.soft_light(builder.setting(self._pose(viewing, True, len(self._times) - 1)).soft_light)

    def _take(self, viewing: Viewing, deep: bool) -> Key:
        builder, sampler, record = self._builders[viewing.theme.name], self._sampler, self._recorder.record
        builder.load(viewing)
        pose_at = partial(self._pose, viewing, deep)
        finder = self._finder(viewing, WIDE)
        closeup = has_a_closeup(viewing, deep)

        def of_a_builder(name: str, frame: int) -> Samples:
            builder.show_only((name,), pose := pose_at(frame))
            labels = builder.labels(pose, True, not viewing.is_near(deep), (name,))
            return {
                "labels": sampler.labels(labels, viewing.theme),
                **{
                    (kind, index): sample(node)
                    for index, node in enumerate(builder.builders[name].nodes)
                    for kind, sample in (("paint", sampler.paint), ("motion", sampler.motion))
                },
            }

        def of_the_setting(frame: int) -> Samples:
            setting = builder.setting_before_baking(pose_at(frame), closeup)
            return {"light": sampler.light(setting), "setting": sampler.setting(setting)}

        def of_the_camera(frame: int) -> Samples:
            return {"shot": sampler.shot(own_shot(finder, pose_at(frame), not deep))}

        def of_the_closeup(frame: int) -> Samples:
            pose = pose_at(frame)
            shown: Sample | None = sampler.shot(near_robot(pose.robots[0], CLOSEUP, not deep, 1.2))
            return {"closeup": None if pose.instant.collapsed and not viewing.run.response.standing else shown}

        nodes, labels = [], []
        for name, own in builder.builders.items():
            tracks = record((name, deep), partial(of_a_builder, name))
            nodes += [(tracks["paint", index], tracks["motion", index]) for index in range(len(own.nodes))]
            labels.append(tracks["labels"])
            relay().repeat()
        take = {"nodes": nodes, "labels": labels, "legend": self._legend(builder), "closeup": None}
        for sample in (of_the_setting, of_the_camera, *[of_the_closeup] * closeup):
            take |= record((sample.__name__, deep), sample)  # type: ignore[arg-type]
        return self._store.keep(take)

    def _legend(self, builder: SceneBuilder) -> Key | None:
        """A line-up's changes with every frame, and its graph tells the same."""
        legend = None if "line-up" in builder.builders else builder.legend(_LEGEND_TEXT)
        if legend is None:
            return None
        legend.save(file := io.BytesIO(), "png")
        return self._store.keep(base64.b64encode(file.getvalue()).decode())


def step_for(viewing: Viewing) -> float:
    """m: how finely places are kept."""
    return float(np.min([2**-13, *(own.robot.size / 2**12 for own in viewing.run.robots)]))
