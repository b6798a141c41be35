"""A URDF as it is published, made ready for MuJoCo's loader: leftovers filled in, and meshes found."""

import re
from pathlib import Path
from xml.etree import ElementTree

from physics.errors import InputError, listing
from physics.meshes import MESH_EXTENSIONS, as_stl, read_mesh
from physics.units import Floats

MOST_TRIANGLES = 3_000_000
_MOST_IN_A_MESH = 200_000  # that MuJoCo reads from one STL
_FOR_OTHER_PROGRAMS = ("gazebo", "transmission", "ros2_control", "sensor", "mujoco")
# Published inertias are often impossible, or zero.
_COMPILER = {
    "discardvisual": "false",
    "fusestatic": "false",
    "balanceinertia": "true",
    "boundmass": "1e-4",
    "boundinertia": "1e-8",
}


def without_leftovers(text: str) -> str:
    """ROS's substitutions that have a default take it."""
    text = re.sub(r"\$\(optenv\s+[^\s)]+\s*([^)]*)\)", r"\1", text)
    return re.sub(r"(?:file://)?\$\(find\s+([^\s)]+)\s*\)", r"package://\1", text)


def prepared(robot: ElementTree.Element, path: Path) -> tuple[str, dict[str, bytes], list[str]]:
    """Its text, its meshes by the names that the text gives them, and what to tell the user."""
    for own in [own for own in robot if own.tag in _FOR_OTHER_PROGRAMS]:
        robot.remove(own)
    if any("xacro" in own.tag or re.search(r"\$[{(]", " ".join(own.attrib.values())) for own in robot.iter()):
        raise InputError(
            f"{path.name} still has xacro macros; expand them first, as in: xacro robot.xacro > robot.urdf."
        )
    meshes, unread, triangles = dict[Path, tuple[str, bytes]](), list[str](), 0
    for link in robot.iter("link"):
        for part in [own for own in link if own.tag in ("visual", "collision")]:
            part.attrib.pop("name", None)  # they are often repeated, which MuJoCo refuses
            if (mesh := part.find("geometry/mesh")) is None:
                continue
            file = _located(mesh.get("filename", ""), path)
            if file.suffix.lower() not in MESH_EXTENSIONS and part.tag == "visual":
                unread.append(file.suffix.lower())
                link.remove(part)
                continue
            if file not in meshes:
                read = _triangles_of(file)
                if (triangles := triangles + len(read)) > MOST_TRIANGLES or len(read) > _MOST_IN_A_MESH:
                    limits = f"{_MOST_IN_A_MESH:,} triangles in a mesh, or {MOST_TRIANGLES:,} in all"
                    raise InputError(
                        f"With {file.name}, {path.name} is past the limit of {limits}; simplify its meshes."
                    )
                meshes[file] = f"mesh{len(meshes)}.stl", as_stl(read)
            mesh.set("filename", meshes[file][0])
    ElementTree.SubElement(ElementTree.SubElement(robot, "mujoco"), "compiler", _COMPILER)
    cautions = [
        f"{path.name} has {listing(sorted(set(unread)), 'and')} meshes, which cannot be read, so those links are "
        "drawn by their collision shapes; an .stl or .obj of the same name beside each is used in its place."
        for _ in unread[:1]
    ]
    return ElementTree.tostring(robot, "unicode"), dict(meshes.values()), cautions


def _triangles_of(file: Path) -> Floats:
    if file.suffix.lower() not in MESH_EXTENSIONS:
        raise InputError(f"The collision mesh {file.name} cannot be read; save it beside itself as .stl or .obj.")
    return read_mesh(file)


def _located(reference: str, robot: Path) -> Path:
    """A package is looked for in the folders round the robot's file, under its own name or any other."""
    named = Path(re.sub(r"^(package|model|file)://", "", reference).replace("\\", "/"))
    tails = [named, *(Path(*named.parts[at:]) for at in range(1, len(named.parts)))]
    folders = list(robot.parents)[:5] if "://" in reference or named.is_absolute() else [robot.parent]
    for candidate in (folder / tail for tail in tails[: None if len(folders) > 1 else 1] for folder in folders):
        readable = [candidate.with_suffix(own) for own in (*MESH_EXTENSIONS, ".STL")] if candidate.name else []
        own = [candidate] * (candidate.suffix.lower() in MESH_EXTENSIONS)
        if found := next(filter(Path.is_file, [*own, *readable, candidate]), None):
            return found
    raise InputError(
        f"{robot.name} needs the mesh {reference}, which is not there; keep its package's folders round the file."
    )
