"""A robot from a file, measured and motorised. Its axes are from the middle of its footprint, with x ahead."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from physics.errors import InputError, suggestion
from physics.robots.actuator import Actuator
from physics.robots.imported.reading import read_description
from physics.robots.imported.surfaces import Surface, solid_of, surfaces_of
from physics.rotations import facing
from physics.units import GRAVITY, Floats

SMALLEST, LARGEST = 0.02, 8.0  # m
PREFIX = "robot/"  # of its names in the engine
HOLDING = 5  # the group of the servos that hold its pose while nobody drives its own motors
_GIVE = 0.12  # rad, or a share of its size, by which a servo yields to its full force
_STEP = 0.004  # s: the longest that the engine takes
_FASTEST_TURN = 20.0  # rad/s
_ROLLS_FREELY = 0.02  # the friction of a skid that stands for a castor
_JOINT = mujoco.mjtJoint


class Machine:
    def __init__(self, path: Path, left: Sequence[str], right: Sequence[str], pose: Sequence[str], turn: float) -> None:
        self._described = described = read_description(path)
        self._spec, self.name, self.cautions = described.spec, path.name, tuple(described.cautions)
        self._model = model = self._spec.compile()
        self.joints = tuple(model.joint(at).name for at in range(model.njnt))
        self.home = self._posed(pose)
        self._facing = facing(np.radians(turn))
        self._measure()
        self.sides = self._named(left, "robot.left_wheels"), self._named(right, "robot.right_wheels")
        self.radii, self.track = self._wheels()
        self.motors = self._motorise()

    def _named(self, patterns: Sequence[str], key: str) -> tuple[str, ...]:
        found: list[str] = []
        for pattern in patterns:
            if not (own := [name for name in self.joints if fnmatchcase(name.lower(), pattern.strip().lower())]):
                cure = suggestion(pattern, self.joints) if self.joints else "it has none."
                raise InputError(f"{key} names {pattern}, which is no joint of {self.name}; {cure}")
            found += own
        return tuple(dict.fromkeys(found))

    def _posed(self, pose: Sequence[str]) -> Floats:
        model, home = self._model, self._model.qpos0.copy()
        given = {name: own for name, own in self._described.home.items() if name in self.joints}
        for entry in pose:
            pattern, _, value = entry.rpartition("=")
            if not re.fullmatch(r"\s*[-+]?(\d+\.?\d*|\.\d+)\s*", value):
                raise InputError(
                    f'robot.pose holds "{entry}"; write a joint and its position in rad or m, as in "knee=-1.2".'
                )
            given |= dict.fromkeys(self._named([pattern], "robot.pose"), [float(value)])  # noqa: RUF024 - only read
        for joint in map(model.joint, self.joints):
            start, own = joint.qposadr[0], given.get(joint.name)
            home[start : start + len(own or ())] = own or ()
            if joint.limited[0] and joint.type[0] != _JOINT.mjJNT_BALL:
                if own and joint.name not in self._described.home and not joint.range[0] <= own[0] <= joint.range[1]:
                    raise InputError(
                        "robot.pose puts {} past its range, {:.3g} to {:.3g}; keep within that.".format(
                            joint.name, *joint.range
                        )
                    )
                home[start] = np.clip(home[start], *joint.range)
        return np.asarray(home)

    def _data_at(self, positions: Floats) -> Any:
        data = mujoco.MjData(self._model)
        data.qpos[:] = positions
        mujoco.mj_kinematics(self._model, data)
        return data

    def _measure(self) -> None:
        model, data, self._turn = self._model, self._data_at(self.home), np.zeros((3, 3))
        mujoco.mju_quat2Mat(self._turn.ravel(), self._facing)
        self._collides = (model.geom_contype | model.geom_conaffinity) != 0
        if not self._collides.any():
            raise InputError(f"{self.name} has no collision shapes, so it could not stand; add some.")
        corners = (
            np.vstack(
                [
                    solid_of(model, int(at)).reshape(-1, 3) @ data.geom_xmat[at].reshape(3, 3).T + data.geom_xpos[at]
                    for at in np.flatnonzero(self._collides)
                ]
            )
            @ self._turn.T
        )
        low, high = corners.min(axis=0), corners.max(axis=0)
        self._shift = -np.append((low + high)[:2] / 2, low[2])
        self.box, self.mass = np.array([low, high]) + self._shift, float(model.body_mass.sum())
        if not SMALLEST <= (size := float((high - low).max())) <= LARGEST:
            cure = "it seems to be in millimetres, so give its lengths in metres, and its meshes a scale of 0.001"
            raise InputError(
                f"{self.name} is {size:.3g} m across; {cure if size > 1 else 'give its lengths in metres'}."
            )
        self.centre = self._own(model.body_mass @ data.xipos / self.mass)
        feet = corners[corners[:, 2] < low[2] + 0.04 * size, :2]
        self.stance = np.ptp(feet, axis=0)
        self._anchors, self._axes = self._own(data.xanchor), data.xaxis @ self._turn.T

    def _own(self, points: Floats) -> Floats:
        return np.asarray(points @ self._turn.T + self._shift)

    def _wheels(self) -> tuple[Floats, float]:
        """Each one's radius, negative if it turns backwards; and the distance between the two sides."""
        left, right = ([*map(self.joints.index, side)] for side in self.sides)
        if not (left or right):
            return np.zeros(0), 0.0
        if not (left and right) or {*left} & {*right}:
            raise InputError(
                "A robot steers by its two sides; name different joints in robot.left_wheels and robot.right_wheels."
            )
        for at in (*left, *right):
            if self._model.jnt_type[at] != _JOINT.mjJNT_HINGE or abs(self._axes[at, 1]) < 0.9:
                raise InputError(
                    f"The joint {self.joints[at]} does not roll along x; name a wheel, or set robot.turn so "
                    "that it faces x."
                )
        if (track := float(self._anchors[left, 1].mean() - self._anchors[right, 1].mean())) < 0:
            raise InputError("The left wheels are on the right; swap the two keys, or set robot.turn = 180.")
        return self._anchors[left + right, 2] * np.sign(self._axes[left + right, 1]), track or float(self.stance[1])

    def _motorise(self) -> tuple[Actuator, ...]:
        """Wheels get speed servos. A URDF's other joints get servos too; an MJCF keeps its own actuators."""
        spec, model, wheels = self._spec, self._model, [*self.sides[0], *self.sides[1]]
        for own in [own for own in spec.actuators if own.target in wheels]:
            spec.delete(own)
        motors = [self._published(model.actuator(own.name)) for own in spec.actuators]
        self.torques = np.abs(self.radii) * self.mass * GRAVITY * 1.5 / max(len(wheels), 1)
        for name, radius, torque in zip(wheels, np.abs(self.radii), self.torques, strict=True):
            joint = spec.joint(name)
            joint.limited, joint.armature = False, max(joint.armature, 0.1 * self.mass * radius**2 / len(wheels))
            servo = self._servo(name, name, torque)
            servo.set_to_intvelocity(kp=torque / _GIVE, kv=torque / 3)
            servo.actrange = (-1e9, 1e9)
        for joint in map(model.joint, (name for name in self.joints if name not in wheels)):
            pushes = [
                own for own in map(model.actuator, range(model.nu)) if own.trnid[0] == joint.id and own.trntype[0] == 0
            ]
            if self._described.is_urdf and (
                joint.limited[0] or not wheels
            ):  # beside wheels, one without limits is a castor
                motors.append(self._hold(joint, joint.name, self._effort(joint, pushes)))
            elif pushes and not any(own.biasprm[1:3].any() for own in pushes) and joint.type[0] != _JOINT.mjJNT_BALL:
                self._hold(joint, f"holding {joint.name}", self._effort(joint, pushes))
                spec.actuators[-1].group = HOLDING  # MuJoCo 3 does not find a new one by its name
        return tuple(motors)

    def _published(self, actuator: Any) -> Actuator:
        self._spec.actuator(actuator.name).group = 0
        low, high = actuator.ctrlrange if actuator.ctrllimited[0] else (-1e6, 1e6)
        follows = actuator.trntype[0] == 0 and actuator.biasprm[1] < 0 and actuator.dyntype[0] != 1
        level = self.home[self._model.jnt_qposadr[actuator.trnid[0]]] * actuator.gear[0] if follows else 0.0
        rest = self._described.controls.get(actuator.name, level) if actuator.biasprm[1] and not follows else level
        return Actuator(actuator.name, "", float(low), float(high), float(np.clip(rest, low, high)))

    def _effort(self, joint: Any, actuators: list[Any]) -> float:
        """N·m or N: the file's limit, or else enough to carry its weight."""
        limits = [
            np.abs(own.ctrlrange).max() * abs(own.gear[0] * own.gainprm[0]) for own in actuators if own.ctrllimited[0]
        ]
        limits += [self._model.jnt_actfrcrange[joint.id, 1]] * int(self._model.jnt_actfrclimited[joint.id])
        usual = self.mass * GRAVITY * (1 if joint.type[0] == _JOINT.mjJNT_SLIDE else np.ptp(self.box, axis=0).max() / 2)
        return float(min([*(own for own in limits if own > 0), 4 * usual] if any(limits) else [usual]))

    def _hold(self, joint: Any, name: str, effort: float) -> Actuator:
        slides, start = joint.type[0] == _JOINT.mjJNT_SLIDE, float(self.home[joint.qposadr[0]])
        stiffness = effort / (_GIVE * (np.ptp(self.box, axis=0).max() / 4 if slides else 1))
        own = self._spec.joint(joint.name)
        own.armature = max(own.armature, 2 * stiffness * _STEP**2)  # a gearbox's, without which a light link would ring
        damping = 1.4 * np.sqrt(stiffness * (self._model.dof_M0[joint.dofadr[0]] + own.armature))
        servo = self._servo(name, joint.name, effort)
        if joint.limited[0] or name != joint.name:
            servo.set_to_position(kp=stiffness, kv=damping)
            return Actuator(name, "m" if slides else "rad", float(joint.range[0]), float(joint.range[1]), start)
        servo.set_to_intvelocity(kp=stiffness, kv=damping)
        servo.actrange = (-1e9, 1e9)
        return Actuator(name, "m_s" if slides else "rad_s", -_FASTEST_TURN, _FASTEST_TURN, 0.0)

    def _servo(self, name: str, joint: str, effort: float) -> Any:
        """Whatever defaults the file has for its own."""
        servo = self._spec.add_actuator(name=name, target=joint, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        servo.gear[0], servo.ctrllimited, servo.forcelimited, servo.forcerange = 1, False, True, (-effort, effort)
        return servo

    def attach(self, engine: Any, body: Any, friction: float, group: int, solref: Sequence[float]) -> None:
        """To a free body of the engine's spec, with only the shapes that collide."""
        own, wheels = self._spec.copy(), {self._model.joint(name).bodyid[0] for side in self.sides for name in side}
        for at, geom in reversed([*enumerate(own.geoms)]):
            if not self._collides[at]:
                own.delete(geom)
                continue
            geom.group, geom.priority, geom.margin, geom.gap = group, max(geom.priority, 2), 0, 0
            geom.material = ""
            if self._described.is_urdf:  # its links overlap, so they do not meet each other
                geom.contype, geom.conaffinity, geom.solref = 2, 1, (max(0.01, solref[0]), 1)
            skids = self._described.is_urdf and len(wheels) == 2 and self._model.geom_bodyid[at] not in wheels
            if geom.condim > 1 and geom.friction[0] > 0.2:  # a file's own slippery castor stays so
                geom.friction[0] = _ROLLS_FREELY if skids else max(friction, 1e-5)
        own.option, engine.assets = engine.option, self._spec.assets
        engine.compiler.conflict = mujoco.mjtConflict.mjCONFLICT_MERGE  # only sizes can still differ
        used = {geom.meshname for geom in own.geoms}
        for mesh in [mesh for mesh in own.meshes if mesh.name not in used]:
            own.delete(mesh)
        body.add_frame(pos=self._shift, quat=self._facing).attach_body(own.worldbody.first_body(), PREFIX, "")

    def take_its_pose(self, model: Any, data: Any) -> None:
        for name, values in zip(self.joints, self._by_joint(self.home), strict=False):
            data.joint(PREFIX + name).qpos[:] = values
        for at in (at for at in range(model.nu) if model.actuator(at).name.startswith(PREFIX)):
            place = data.qpos[model.jnt_qposadr[model.actuator_trnid[at, 0]]] if model.actuator_trntype[at] == 0 else 0
            if model.actuator_group[at] == HOLDING:
                data.ctrl[at] = place
            elif model.actuator_dyntype[at] == mujoco.mjtDyn.mjDYN_INTEGRATOR:
                data.act[model.actuator_actadr[at]] = place

    def _by_joint(self, positions: Floats) -> list[Floats]:
        return np.split(positions, self._model.jnt_qposadr[1:])

    @cached_property
    def signals(self) -> dict[str, str]:
        """The units of its joints' positions, by names that can head a column. A ball joint has four."""
        signals: dict[str, str] = {}
        for at, (name, own) in enumerate(zip(self.joints, self._by_joint(self.home), strict=False)):
            stem = "joint_" + re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")
            stem += f"_{at}" * (stem in signals)
            unit = "m" if self._model.jnt_type[at] == _JOINT.mjJNT_SLIDE else "rad"
            signals |= (
                {stem: unit}
                if len(own) == 1
                else dict.fromkeys((f"{stem}_{at}{part}" for part in "wxyz"), "quaternion")
            )
        return signals

    @cached_property
    def surfaces(self) -> dict[str, list[Surface]]:
        """What is drawn of each link, in its own axes."""
        return surfaces_of(self._model, self._described.is_urdf, float(np.ptp(self.box, axis=0).max()))

    def link_poses(self, positions: Floats) -> dict[str, tuple[Floats, Floats]]:
        """Each link's turn and place."""
        data = self._data_at(positions)
        turns, places = self._turn @ data.xmat.reshape(-1, 3, 3), self._own(data.xpos)
        return {name: (turns[at], places[at]) for name in self.surfaces for at in [self._model.body(name).id]}
