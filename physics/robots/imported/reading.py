"""A robot's file as a MuJoCo spec that holds the robot alone: no floor, lights, sensors or free joint."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import mujoco

from physics.errors import InputError, listing
from physics.files import protect, read_bytes
from physics.robots.imported.urdf import MOST_TRIANGLES, prepared, without_leftovers

MOST_BYTES, MOST_BODIES = 16_000_000, 300


@dataclass(frozen=True)
class Description:
    spec: Any
    is_urdf: bool
    home: dict[str, list[float]]  # the joints' positions in its first keyframe
    controls: dict[str, float]  # and the actuators' controls
    cautions: list[str]


def read_description(path: Path) -> Description:
    mujoco.set_mju_user_warning(lambda _text: None)
    text = without_leftovers(read_bytes(protect(path), MOST_BYTES).decode("utf-8-sig", "replace").lstrip())
    try:
        # A namespace that is used but never declared is common, and harmless.
        root = ElementTree.fromstring(re.sub(r"(</?\w+):(?=\w)", r"\1_", re.sub(r"^<\?xml[^>]*>", "", text)))
    except ElementTree.ParseError as error:
        raise InputError(f"{path.name} is not valid XML ({error}); give a robot as MJCF or URDF.") from None
    if root.tag not in ("robot", "mujoco"):
        raise InputError(
            f"{path.name} is neither MJCF nor URDF, since it begins with <{root.tag[:20]}>; convert it to one."
        )
    _check_count(path, sum(own.tag in ("link", "body") for own in root.iter()), MOST_BODIES, "bodies")
    try:
        if root.tag == "robot":
            text, meshes, cautions = prepared(root, path)
            spec = mujoco.MjSpec.from_string(text, assets=meshes)
        else:
            spec, cautions = mujoco.MjSpec.from_file(str(path)), []
        return _by_itself(spec, path, root.tag == "robot", cautions)
    except InputError:
        raise
    except ValueError as error:
        if missing := re.search(r"Error opening file '([^']+)'", str(error)):
            raise InputError(
                f"{path.name} needs {missing[1]}, which is not there; keep its folders round the file."
            ) from None
        raise InputError(
            f"MuJoCo cannot load {path.name} ({' '.join(str(error).split())[:240]}); correct that."
        ) from None


def _check_count(path: Path, count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(f"{path.name} has {count:,} {things}, past the limit of {most:,}; simplify it.")


def _by_itself(spec: Any, path: Path, is_urdf: bool, cautions: list[str]) -> Description:
    for kind, things in (("body", spec.bodies), ("joint", spec.joints), ("actuator", spec.actuators)):
        for number, own in enumerate(things):
            own.name = own.name or f"{getattr(own, 'target', '') or kind} {number}"
    for mesh in spec.meshes:
        mesh.inertia = (
            mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL if is_urdf else mesh.inertia
        )  # a flat one has no volume
    model, world = spec.compile(), spec.worldbody
    _check_count(path, model.nbody - 1, MOST_BODIES, "bodies")
    _check_count(path, model.nmeshface, MOST_TRIANGLES, "triangles")
    if not world.bodies:
        raise InputError(f"{path.name} has no body; give a robot with at least one link.")
    robot = max(world.bodies, key=lambda own: (len(own.find_all("joint")), len(own.find_all("body"))))
    if others := [own.name for own in world.bodies if own is not robot]:
        cautions.append(
            f"Of {path.name}, only the body {robot.name} is the robot; {listing(others[:5], 'and')} left out."
        )
    home, controls = {}, {}
    if model.nkey:
        key, ends = model.key(0), [*model.jnt_qposadr[1:], model.nq]
        home = {
            model.joint(at).name: key.qpos[start:end].tolist()
            for at, (start, end) in enumerate(zip(model.jnt_qposadr, ends, strict=True))
        }
        controls = {model.actuator(at).name: float(own) for at, own in enumerate(key.ctrl)}
    for body in spec.bodies[1:]:  # shapes that only show are taken away later, and their mass must stay
        own = model.body(body.name)
        body.explicitinertial = True
        body.mass = own.mass[0]
        body.ipos = own.ipos
        body.iquat = own.iquat
        body.inertia = own.inertia
        body.fullinertia[0] = float("nan")
    spec.compiler.inertiafromgeom, spec.compiler.settotalmass, spec.nkey = False, -1, 0
    free = [own for own in robot.find_all("joint") if own.type == mujoco.mjtJoint.mjJNT_FREE]
    for own in [*spec.keys, *spec.sensors, *spec.pairs, *spec.lights, *spec.cameras, *world.geoms, *free]:
        spec.delete(own)
    for own in [own for own in world.bodies if own is not robot]:
        spec.delete(own)
    spec.compile()
    return Description(spec, is_urdf, home, controls, cautions)
