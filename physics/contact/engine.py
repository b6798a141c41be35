"""Bodies in contact, stepped by MuJoCo and addressed by name.

The ground and the building stand still, and each loose body is pushed by its mass times its carrier's acceleration,
the other way. That is exact for a floor that does not turn, and serves every floor in one model.
"""

from collections.abc import Callable, Sequence

import numpy as np

from physics.contact.model import model_of, mujoco
from physics.errors import InputError
from physics.units import Floats
from physics.world.body import Body, Mover

_FASTEST = 200.0  # m/s or rad/s; past it, a run has blown up


class Engine:
    def __init__(self, bodies: Sequence[Body]) -> None:
        self._model = model_of(bodies)
        self._data = mujoco.MjData(self._model)
        loose = [body for body in bodies if body.mover is Mover.CONTACT]
        self.carriers = tuple(dict.fromkeys(body.carrier for body in loose))
        self._carrier_of = np.zeros(self._model.nbody, dtype=np.int64)
        for body in loose:
            self._carrier_of[self._model.body(body.name).id] = self.carriers.index(body.carrier)

    def step(self, accelerations: Floats) -> None:
        """One step for each row of the carriers' accelerations, (steps, carriers, 3) m/s²."""
        model, data, applied = self._model, self._data, self._data.xfrc_applied[:, :3]
        try:
            for forces in accelerations[:, self._carrier_of] * -model.body_mass[:, None]:
                applied[:] = forces
                mujoco.mj_step(model, data)
            sound = not data.warning.number.any() and self.fastest < _FASTEST
        except mujoco.FatalError:
            sound = False
        if not sound:
            raise InputError(
                "The rubble's simulation became unstable, so there is nothing true to show; "
                "lower ground.pga or rubble.loose, or raise rubble.piece_size."
            )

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

    def motor_driver(self, joints: Sequence[str]) -> Callable[[Floats, Floats], None]:
        """Sets the speeds of those joints' motors in rad/s, and the most torque that each may give."""
        model, data, read = self._model, self._data, self.joint_reader(joints)
        motors = np.array([model.actuator(joint).id for joint in joints])
        states, (stiffness, damping) = model.actuator_actadr[motors], -model.actuator_biasprm[motors, 1:3].T

        def drive(speeds: Floats, torques: Floats) -> None:
            model.actuator_forcerange[motors] = np.outer(torques, (-1, 1))
            data.ctrl[motors] = speeds
            # A joint that is held back must not store up turns to make good later.
            level, lag = read()[0] + damping / stiffness * speeds, torques / stiffness
            data.act[states] = data.act[states].clip(level - lag, level + lag)

        return drive
