"""A pile and a wheeled robot in MuJoCo.

The ground stays fixed, and its acceleration is taken from gravity before each step. That is exact for a floor that
does not turn. The contact settings are those that hold sliding and slopes to their closed forms.
"""

import mujoco
import numpy as np

from physics.errors import InputError
from physics.robots.rover.body import WHEELS
from physics.robots.rover.drive import DRIVEN_AXLES
from physics.robots.rover.parameters import Rover
from physics.rubble.pieces import Material, Pile
from physics.units import GRAVITY, Floats

STEP = 0.002  # s
DOWN = np.array([0, 0, -GRAVITY])
_DENSITIES = {Material.BEAM: 1200.0, Material.BRICK: 1800.0}  # kg/m³
_CONCRETE = 2300.0
_WHEEL_SHARE = 0.04  # of the robot's mass, each
# MuJoCo resolves a slide in small hops. Hard, light wheels would lose their drive in each, and could not skid-steer.
_GEARBOX, _TYRE = 0.3, 0.025  # each motor's inertia over m·r²; the time constant of a tyre's contact in s
_STRONGEST = 2.5  # weights of pull: the brakes, and a motor without a limit
_WIND_UP = 0.08  # rad by which a wheel lags its command at the strongest pull
_TRAVEL = 0.35  # wheel radii, up and down
_SERVO = 0.05  # s: its damping over its stiffness
_FASTEST = 200.0  # m/s or rad/s; past it, a run has blown up
_SHAPES = mujoco.mjtGeom


class World:
    """`start` is where the robot's footprint stands in plan, facing x."""

    def __init__(self, pile: Pile, friction: float, rover: Rover | None = None, start: float = 0.0) -> None:
        mujoco.set_mju_user_warning(lambda _text: None)  # or it would write a log into the user's folder
        spec = mujoco.MjSpec()
        option = spec.option
        option.timestep, option.integrator = STEP, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
        option.cone, option.impratio, option.noslip_iterations = mujoco.mjtCone.mjCONE_ELLIPTIC, 10, 10
        option.noslip_tolerance = 1e-12  # at its default, a braked robot creeps
        option.disableflags = mujoco.mjtDisableBit.mjDSBL_AUTORESET
        spec.memory = (32 + pile.loose) * 2**20
        spec.default.geom.solref, spec.default.geom.friction = [2 * STEP, 1], [friction, 0, 0]
        spec.worldbody.add_geom(type=_SHAPES.mjGEOM_PLANE, size=[0, 0, 1])
        _add_pieces(spec, pile)
        if rover:
            _add_rover(spec, rover, start)
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self._rover, self._gravity = rover, self.model.opt.gravity
        self.pieces = self.data.qpos[: 7 * pile.loose].reshape(-1, 7)
        # The middle of the robot's footprint and its orientation; its wheels' lifts and angles, ordered as `WHEELS`.
        places, speeds = self.data.qpos[7 * pile.loose :], self.data.qvel[6 * pile.loose :]
        self.robot, self.struts, self.wheels = places[:7], places[7::2], places[8::2]
        self.robot_velocity, self.wheel_spins = speeds[:6], speeds[7::2]

    def step(self, gravities: Floats) -> None:
        """One step for each row."""
        model, data, gravity = self.model, self.data, self._gravity
        try:
            for row in gravities:
                gravity[:] = row
                mujoco.mj_step(model, data)
            sound = not data.warning.number.any() and np.abs(data.qvel).max(initial=0) < _FASTEST
        except mujoco.FatalError:
            sound = False
        if not sound:
            raise InputError(
                "The rubble's simulation became unstable, so there is nothing true to show; "
                "lower ground.pga or rubble.loose, or raise rubble.piece_size."
            )

    def drive(self, left: float, right: float) -> None:
        """The rims' speeds in m/s. With both at zero, every wheel is braked."""
        assert self._rover
        rover, data = self._rover, self.data
        pulls = np.full(4, _STRONGEST / 4)
        if left or right:
            driven = np.repeat(DRIVEN_AXLES[rover.drive.wheels], 2)
            pulls = driven * min(rover.drive.motor or _STRONGEST, _STRONGEST) / driven.sum()
        torques = np.maximum(pulls, 1e-9) * rover.mass * GRAVITY * rover.wheel_radius
        self.model.actuator_forcerange[:] = np.outer(torques, (-1, 1))
        data.ctrl[:] = np.array([right, left, right, left]) / rover.wheel_radius
        # A wheel that is held back must not store up turns to make good later.
        level, lag = self.wheels + _SERVO * data.ctrl, _WIND_UP * pulls / (_STRONGEST / 4)
        data.act[:] = data.act.clip(level - lag, level + lag)


def _add_pieces(spec: mujoco.MjSpec, pile: Pile) -> None:
    for index, corners in enumerate(pile.corners):
        spec.add_mesh(name=str(index), uservert=corners.ravel())
        shape = {"type": _SHAPES.mjGEOM_MESH, "meshname": str(index)}
        pose = {"pos": pile.positions[index], "quat": pile.orientations[index]}
        if index < pile.loose:
            body = spec.worldbody.add_body(**pose)
            body.add_freejoint()
            body.add_geom(**shape, density=_DENSITIES.get(Material(pile.materials[index]), _CONCRETE))
        else:
            spec.worldbody.add_geom(**shape, **pose)


def _add_rover(spec: mujoco.MjSpec, rover: Rover, start: float) -> None:
    base, radius, height, mass = rover.wheelbase, rover.wheel_radius, rover.com_height, rover.mass
    body = spec.worldbody.add_body(pos=[start, 0, 0])
    body.add_freejoint()
    # The chassis makes up what the wheels leave of the whole robot's mass, centre of mass and inertia.
    sides, own = np.array([base, rover.track, 2 * height]), 1 - 4 * _WHEEL_SHARE
    body.explicitinertial, body.mass = True, own * mass
    body.ipos = [0, 0, (height - (1 - own) * radius) / own]
    body.inertia = (1 - 3 * (1 - own)) * mass * rover.gyration**2 * (sides @ sides - sides**2) / 12
    # Of two surfaces, MuJoCo takes the friction of the one with priority.
    skin = {"priority": 1, "friction": [max(rover.friction, 1e-5), 0, 0], "solref": [_TYRE, 1]}
    half_width, top = rover.track / 2 - 0.6 * rover.tyre_width, max(2 * height, 2.3 * radius)
    size = [0.5 * base, half_width, (top - rover.clearance) / 2]
    body.add_geom(type=_SHAPES.mjGEOM_BOX, size=size, pos=[0, 0, rover.clearance + size[2]], **skin)
    stiffness = _STRONGEST / 4 * mass * GRAVITY * radius / _WIND_UP
    for index, (x, y) in enumerate(WHEELS * (base, rover.track)):
        wheel = body.add_body(pos=[x, y, radius])
        wheel.add_joint(
            name=f"strut {index}", type=mujoco.mjtJoint.mjJNT_SLIDE, range=np.multiply(_TRAVEL, [-radius, radius])
        )
        if index:  # as one pair of opposite wheels rises the other falls, so that all four stay on uneven ground
            link = spec.add_equality(type=mujoco.mjtEq.mjEQ_JOINT, name1=f"strut {index}", name2="strut 0")
            link.data[:2], link.solref, link.solimp[:2] = (0, np.sign(x * y)), [2 * STEP, 1], 0.999
        wheel.add_joint(name=f"axle {index}", axis=[0, 1, 0], armature=_GEARBOX * mass * radius**2)
        size = [radius, 0.8 * rover.tyre_width, radius]
        wheel.add_geom(type=_SHAPES.mjGEOM_ELLIPSOID, size=size, mass=_WHEEL_SHARE * mass, **skin)
        motor = spec.add_actuator(target=f"axle {index}", trntype=mujoco.mjtTrn.mjTRN_JOINT, forcelimited=True)
        motor.set_to_intvelocity(kp=stiffness, kv=_SERVO * stiffness)
        motor.forcerange, motor.actrange = np.array([-1, 1]) * stiffness * _WIND_UP, [-1e9, 1e9]
