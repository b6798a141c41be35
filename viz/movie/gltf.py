"""A run as an animated glTF file. Whatever bends is skinned to joints that follow the floors."""

import io
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from physics.errors import InputError
from physics.files import replacing
from physics.progress import Progress
from physics.units import Floats
from scenes.model import Model
from scenes.solid import Part, Solid
from scenes.text.words import DISCLAIMER
from viz.movie.film import Film
from viz.movie.glb import INDICES, VERTICES, Glb

_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])  # glTF's axes, from ours
_MOST_KEYS = 10_000_000  # frames times joints
_MATTE = {"metallicFactor": 0, "roughnessFactor": 0.9}


def write_glb(film: Film, target: Path, progress: Progress) -> None:
    if len(film.runs) > 1:
        raise InputError("A .glb file holds one run; leave out the second, or write a video.")
    run = film.runs[0]
    model = Model(run, film.view)
    solids = list(model.solids())
    if film.frames * (len(run.structure.masses) + len(solids)) > _MOST_KEYS:
        raise InputError(f"{film.frames:,} frames are too many for a .glb of this scene; shorten the film.")
    skinned = [solid for solid in solids if isinstance(solid, Solid) and solid.skin]
    places, joints = [], []
    for frame in range(film.frames + 1):
        model.pose(film.time_of(frame))
        places.append([solid.matrix.copy() for solid in model.solids()])
        joints.append(skinned[0].joint_offsets + skinned[0].matrix[:3, 3])
        progress(frame, film.frames)

    writer = _Writer(np.arange(film.frames + 1) / film.fps)
    glb = writer.glb
    bones = [writer.moving(f"level {level}", path) for level, path in enumerate(np.swapaxes(joints, 0, 1))]
    skeleton = glb.add("nodes", name="building", children=bones)
    # The format lets these be left out, but VTK's reader then crashes.
    at_rest = glb.accessor(np.tile(np.eye(4), (len(bones), 1, 1)))
    skin = glb.add("skins", joints=bones, skeleton=skeleton, inverseBindMatrices=at_rest)
    nodes = [
        glb.add("nodes", name=solid.name, mesh=writer.mesh(solid), skin=skin)
        if solid.skin
        else writer.moving(solid.name, path[:, :3, 3], path[:, :3, :3], mesh=writer.mesh(solid))
        for solid, path in zip(solids, np.swapaxes(places, 0, 1), strict=True)
    ]
    glb.lists["nodes"][nodes[0]]["children"] = [writer.plaque(model)]
    glb.add("scenes", name=f"{run.title}. {model.viewing.note}.", nodes=[skeleton, *nodes, writer.camera(model)])
    glb.add("animations", name=run.title, channels=writer.channels, samplers=writer.samplers)
    asset = {"version": "2.0", "generator": "quakerescue", "extras": {"note": DISCLAIMER}}
    with replacing(target) as temporary:
        temporary.write_bytes(glb.packed(asset=asset, scene=0))


class _Writer:
    def __init__(self, times: Floats) -> None:
        self.glb = Glb()
        self.channels: list[dict[str, object]] = []
        self.samplers: list[dict[str, int]] = []
        self._times = self.glb.accessor(times)
        self._paint = self.glb.add("materials", name="paint", doubleSided=True, pbrMetallicRoughness=_MATTE)

    def moving(self, name: str, positions: Floats, turns: Floats | None = None, **members: int) -> int:
        tracks = {"translation": positions @ _Y_UP.T}
        if turns is not None and not np.allclose(turns, np.eye(3)):
            tracks["rotation"] = Rotation.from_matrix(_Y_UP @ turns @ _Y_UP.T).as_quat(canonical=True)
        node = self.glb.add("nodes", name=name, **members, **{key: track[0].tolist() for key, track in tracks.items()})
        for key, track in tracks.items():
            self.channels.append({"sampler": len(self.samplers), "target": {"node": node, "path": key}})
            self.samplers.append({"input": self._times, "output": self.glb.accessor(track)})
        return node

    def mesh(self, solid: Solid | Part) -> int:
        shape = solid.mesh
        lengths = np.linalg.norm(shape.normals, axis=1, keepdims=True)
        normals = np.where(lengths > 1e-6, shape.normals / np.maximum(lengths, 1e-6), (0, -1, 0))
        colours = np.clip(shape.colours, 0, 1)
        linear = np.where(colours <= 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)
        columns = {"POSITION": shape.points @ _Y_UP.T, "NORMAL": normals @ _Y_UP.T, "COLOR_0": linear}
        joints = {}
        if solid.skin:
            weights = np.pad(np.column_stack([1 - solid.skin.weights, solid.skin.weights]), ((0, 0), (0, 2)))
            columns["WEIGHTS_0"] = weights = weights.astype(np.float32)
            used = np.pad(solid.skin.joints, ((0, 0), (0, 2))) * (weights > 0)
            joints = {"JOINTS_0": self.glb.accessor(used, "<u2", VERTICES)}
        return self._mesh(solid.name, self._attributes(columns) | joints, shape.triangles, self._paint)

    def plaque(self, model: Model) -> int:
        corners, image = model.plaque()
        image.save(picture := io.BytesIO(), "PNG")
        source = self.glb.add("images", bufferView=self.glb.view(picture.getvalue()), mimeType="image/png")
        surface = _MATTE | {"baseColorTexture": {"index": self.glb.add("textures", source=source)}}
        columns = {
            "POSITION": corners @ _Y_UP.T,
            "NORMAL": np.tile([0.0, 1, 0], (4, 1)),
            "TEXCOORD_0": np.array([(0.0, 1), (1, 1), (1, 0), (0, 0)]),
        }
        material = self.glb.add("materials", name="plaque", pbrMetallicRoughness=surface)
        mesh = self._mesh("plaque", self._attributes(columns), np.array([0, 1, 2, 0, 2, 3]), material)
        return self.glb.add("nodes", name="plaque", mesh=mesh)

    def camera(self, model: Model) -> int:
        shot = model.shot
        lens = self.glb.add("cameras", type="perspective", perspective={"yfov": np.radians(shot.lens), "znear": 0.1})
        return self.glb.add(
            "nodes",
            name="overview",
            camera=lens,
            translation=(_Y_UP @ (shot.aim + shot.distance * shot.axes[2])).tolist(),
            rotation=Rotation.from_matrix(_Y_UP @ shot.axes.T).as_quat().tolist(),
        )

    def _attributes(self, columns: dict[str, Floats]) -> dict[str, int]:
        return {name: self.glb.accessor(values, target=VERTICES) for name, values in columns.items()}

    def _mesh(self, name: str, attributes: dict[str, int], triangles: np.ndarray, material: int) -> int:
        indices = self.glb.accessor(triangles.ravel(), "<u4", INDICES)
        primitive = {"attributes": attributes, "indices": indices, "material": material}
        return self.glb.add("meshes", name=name, primitives=[primitive])
