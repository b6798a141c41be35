"""Bodies in contact, stepped by MuJoCo and addressed by name.

The ground and the building stand still, and each loose body is pushed by its mass times the acceleration of its own
spot, the other way. On a floor that turns at Ω, that is a + Ω′×r − Ω²r + 2Ω×v, with the torque I·Ω′. It leaves out only
what the drift does to the geometry.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from physics.building.structure import GROUND
from physics.contact.clock import FINE, Settings
from physics.contact.model import FIXED, LOOSE, model_of, mujoco
from physics.errors import InputError
from physics.units import Floats
from physics.world.body import Body, Mover, carried_share

_FASTEST = 200.0  # m/s or rad/s; past it, a run has blown up
_EITHER_WAY = np.array([-1.0, 1.0])
_WHOLE_STATE = mujoco.mjtState.mjSTATE_INTEGRATION
_READ_BETWEEN_STEPS = ("xpos", "xmat", "xipos", "ximat", "geom_xpos", "geom_xmat")  # they lag the state by a step


class Engine:
    def __init__(
        self, bodies: Sequence[Body], level: float = 0.0, settings: Settings = FINE, carriers: Sequence[str] = ()
    ) -> None:
        """Nothing can get below the height `level`. `carriers` come first among its own, after the ground."""
        self._model = model_of(bodies, level, settings)
        self._data = mujoco.MjData(self._model)
        for machine in (body.machine for body in bodies if body.machine):
            machine.take_its_pose(self._model, self._data)
        mujoco.mj_kinematics(self._model, self._data)
        loose = [body for body in bodies if body.mover is Mover.CONTACT]
        slabs = {body.name: body.position[2] for body in bodies if body.mover is Mover.CARRIER}
        self.carriers = tuple(dict.fromkeys([GROUND, *carriers, *(body.carrier for body in loose)]))
        self._carrier_of = np.zeros(self._model.nbody, dtype=np.int64)
        self._heights = np.full(self._model.nbody, -np.inf)
        for body in (body for body in loose if not body.parent):
            index = self._model.body_rootid == self._model.body(body.name).id
            self._carrier_of[index] = self.carriers.index(body.carrier)
            self._heights[index] = slabs.get(body.carrier, -np.inf)
        self._may_fall = bool((self._heights > level).any())
        self._places_before = self._data.xipos.copy()
        self._pushed: Floats = np.zeros((1, 1, 1))

    def step(self, shaking: Floats) -> None:
        """One step for each row of `shaking`, (steps, carriers, 5), as `MovingFloor.at` gives it."""
        model, data, applied = self._model, self._data, self._data.xfrc_applied
        try:
            self._pushed = self._inertial_wrenches(shaking)
            for wrenches in self._pushed:
                applied[:] = wrenches
                mujoco.mj_step(model, data)
            sound = not data.warning.number.any() and self.fastest < _FASTEST
        except mujoco.FatalError:
            sound = False
        if not sound:
            raise InputError(
                "The simulation of loose things became unstable, so there is nothing true to show; "
                "lower ground.pga, or have fewer and larger things."
            )

    def _felt(self, shaking: Floats) -> Floats:
        """(steps, bodies, 5): the shaking of each body's own carrier."""
        felt, ground = shaking[:, self._carrier_of], shaking[:, :1]
        if self._may_fall:
            return ground + carried_share(self._data.xipos[:, 2], self._heights)[:, None] * (felt - ground)
        return felt

    def _inertial_wrenches(self, shaking: Floats) -> Floats:
        """(steps, bodies, 6). Places and velocities are held over these few steps."""
        model, places, felt = self._model, self._data.xipos, self._felt(shaking)
        wrenches = np.zeros((*felt.shape[:2], 6))
        wrenches[..., :3] = felt[..., :3]
        if felt[..., 3:].any():
            rate, spin_up, (x, y, _) = felt[..., 3], felt[..., 4], places.T
            vx, vy, _ = (places - self._places_before).T / (len(shaking) * model.opt.timestep)
            wrenches[..., 0] -= spin_up * y + rate**2 * x + 2 * rate * vy
            wrenches[..., 1] += spin_up * x - rate**2 * y + 2 * rate * vx
            axes = self._data.ximat.reshape(-1, 3, 3)
            wrenches[..., 3:] = -spin_up[..., None] * np.einsum("bij,bj->bi", axes, model.body_inertia * axes[:, 2])
            self._places_before = places.copy()
        wrenches[..., :3] *= -model.body_mass[:, None]
        return wrenches

    def state(self) -> list[Floats]:
        """All that the next steps depend on, for `restore`."""
        state = np.empty(mujoco.mj_stateSize(self._model, _WHOLE_STATE))
        mujoco.mj_getState(self._model, self._data, state, _WHOLE_STATE)
        return [state, *(getattr(self._data, name).copy() for name in _READ_BETWEEN_STEPS)]

    def restore(self, state: list[Floats]) -> None:
        mujoco.mj_setState(self._model, self._data, state[0], _WHOLE_STATE)
        for name, values in zip(_READ_BETWEEN_STEPS, state[1:], strict=True):
            getattr(self._data, name)[:] = values
        self._data.warning.number[:] = 0

    @property
    def fastest(self) -> float:
        """The largest speed of anything, in m/s or rad/s."""
        return float(np.abs(self._data.qvel).max(initial=0))

    def slow_down(self, factor: float) -> None:
        self._data.qvel *= factor

    def pose(self, body: str) -> Floats:
        """(7,), of a body without a parent. Like its velocity, it is a view that follows the steps."""
        return self._data.joint(body).qpos

    def velocity(self, body: str) -> Floats:
        """(6,): its travel in the world's axes, and its spin in its own."""
        return self._data.joint(body).qvel

    def pose_reader(self, bodies: Sequence[str]) -> Callable[[], Floats]:
        """Gives their present poses, (bodies, 7). Names are looked up once, since that is slow."""
        starts = np.array([self._model.joint(body).qposadr[0] for body in bodies], dtype=np.int64)
        places = starts[:, None] + np.arange(7)
        return lambda: self._data.qpos[places]

    def joint_reader(self, joints: Sequence[str]) -> Callable[[], tuple[Floats, Floats]]:
        """Gives their present positions and speeds."""
        places, speeds = np.array([(own.qposadr[0], own.dofadr[0]) for own in map(self._model.joint, joints)]).T
        return lambda: (self._data.qpos[places], self._data.qvel[speeds])

    def state_reader(self, body: str) -> Callable[[], tuple[Floats, Floats]]:
        """Gives the positions and the speeds of all the joints within a free body."""
        model, own = self._model, self._model.joint(body)
        speeds = np.flatnonzero(model.body_rootid[model.dof_bodyid] == own.bodyid[0])[6:]
        balls = (
            model.jnt_type[model.body_rootid[model.jnt_bodyid] == own.bodyid[0]] == mujoco.mjtJoint.mjJNT_BALL
        ).sum()
        places = own.qposadr[0] + 7 + np.arange(len(speeds) + balls)
        return lambda: (self._data.qpos[places], self._data.qvel[speeds])

    def slip_reader(self, body: str) -> Callable[[], float]:
        """Gives the speed at which a free body slides: none, as long as any of its contacts sticks."""
        model, data = self._model, self._data
        is_own = model.body_rootid[model.geom_bodyid] == model.body(body).id

        def slip() -> float:
            contacts = data.contact
            rows = contacts.efc_address[
                (is_own[contacts.geom].sum(axis=1) == 1) & (contacts.dim > 1) & (contacts.efc_address >= 0)
            ]
            return float(np.hypot(data.efc_vel[rows + 1], data.efc_vel[rows + 2]).min()) if len(rows) else 0.0

        return slip

    def floor_reader(self, body: str) -> Callable[[], Floats]:
        """Gives the acceleration of a free body's floor, as its mean over the last tick."""
        model = self._model
        heaviest = int(np.argmax(model.body_mass * (model.body_rootid == model.body(body).id)))
        share = -1 / model.body_mass[heaviest]
        return lambda: share * self._pushed[:, heaviest, :3].mean(axis=0) if self._pushed.shape[2] > 1 else np.zeros(3)

    def actuator_driver(self, actuators: Sequence[str], group: int) -> Callable[[Floats, bool], None]:
        """Sets their controls, and switches a group of others on or off."""
        model, places = self._model, np.array([self._model.actuator(own).id for own in actuators], dtype=np.int64)

        def drive(controls: Floats, with_the_group: bool) -> None:
            self._data.ctrl[places], model.opt.disableactuator = controls, 0 if with_the_group else 1 << group

        return drive

    def albedos(self, shapes: NDArray[np.int32]) -> Floats:
        return np.asarray(self._model.geom_rgba[shapes, :3])

    def cast(
        self, origin: Floats, directions: Floats, reach: float, *, fixed_only: bool = False
    ) -> tuple[Floats, Floats, NDArray[np.int32]]:
        """How far each ray goes, which may be without end; the normal that it meets; and the shape, or −1."""
        groups, count = np.zeros(6, np.uint8), len(directions)
        groups[[FIXED] if fixed_only else [FIXED, LOOSE]] = 1
        shapes, ranges, normals = np.empty(count, np.int32), np.empty(count), np.zeros(3 * count)
        # MuJoCo 3 passes over the ground if the middle of that is out of reach.
        far, rays = max(reach, math.dist(origin, self._model.geom_pos[0]) + 1), directions.ravel()
        mujoco.mj_multiRay(self._model, self._data, origin, rays, groups, True, -1, shapes, ranges, normals, count, far)
        missed = (shapes < 0) | (ranges > reach)
        return np.where(missed, np.inf, ranges), normals.reshape(-1, 3), np.where(missed, -1, shapes)

    def motor_driver(self, joints: Sequence[str]) -> Callable[[Floats, Floats], None]:
        """Sets the speeds of those joints' motors in rad/s, and the most torque that each may give."""
        model, data, read = self._model, self._data, self.joint_reader(joints)
        motors = np.array([model.actuator(joint).id for joint in joints])
        states, (stiffness, damping) = model.actuator_actadr[motors], -model.actuator_biasprm[motors, 1:3].T

        def drive(speeds: Floats, torques: Floats) -> None:
            model.actuator_forcerange[motors] = torques[:, None] * _EITHER_WAY
            data.ctrl[motors] = speeds
            # A joint that is held back must not store up turns to make good later.
            level, lag = read()[0] + damping / stiffness * speeds, torques / stiffness
            data.act[states] = data.act[states].clip(level - lag, level + lag)

        return drive

    def belt_driver(self, bodies: Sequence[str]) -> Callable[[float, float], None]:
        """Sets the speeds in m/s of those bodies' belts, on the left and on the right."""
        model, owners = self._model, [self._model.body(body).id for body in bodies]
        belts = np.flatnonzero(np.isin(model.geom_bodyid, owners) & model.geom_surfacevel.any(axis=1))
        on_the_left = model.geom_pos[belts, 1] > 0

        def drive(left: float, right: float) -> None:
            model.geom_surfacevel[belts, 2] = np.where(on_the_left, left, right)  # its z runs from its end to its start

        return drive
