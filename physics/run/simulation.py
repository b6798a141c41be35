"""A run that its user steps, or hands to a controller of their own."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics.contact.clock import TICK
from physics.control.hearing import Acoustics
from physics.control.pilot import NO_ACTIONS
from physics.errors import InputError, as_number, listing, wrong_kind
from physics.progress import Progress, unwatched
from physics.robots.actuator import Actuator
from physics.run.driving import Drive
from physics.run.searching import PHONE
from physics.run.senses import USUAL_SENSES, Senses
from physics.run.simulate import begin_drive
from physics.run.stepper import Stepper
from physics.run.trajectory import Trajectory
from physics.storage import Loadable, load
from physics.units import Floats
from physics.world.survivor import SURVIVOR

Controller = Callable[[Mapping[str, Any]], ArrayLike | None]
_MOST_PIXELS = 640 * 480
_MOST_LISTED = 14


class Simulation:
    """A scenario's robot, stepped 50 times a second by whoever calls `observe` and `step`.

    `senses` are any of imu, odometry, joints, scan and bearing, which are the default, and depth, colour and pose.
    `noise` multiplies their errors, which `seed` settles. `image_size` is the width and height of the two images.
    """

    dt = TICK

    def __init__(
        self,
        scenario: Loadable,
        *,
        senses: Iterable[str] = USUAL_SENSES,
        noise: float = 1.0,
        seed: int = 0,
        image_size: tuple[int, int] = (64, 48),
    ) -> None:
        if not isinstance(senses, Iterable) or isinstance(senses, str):
            raise wrong_kind("senses", senses, 'give a list such as ["imu", "pose"]')
        if not 0 <= as_number("noise", noise) <= 100 or not isinstance(seed, int | np.integer) or seed < 0:
            raise InputError("The noise is a factor from 0 to 100, and the seed a whole number from 0; give such.")
        if (
            np.shape(image_size) != (2,)
            or not all(isinstance(own, int) and own > 0 for own in image_size)
            or np.prod(image_size) > _MOST_PIXELS
        ):
            raise InputError(
                "image_size is not a width and a height of up to 640 by 480 pixels; give one such as (64, 48)."
            )
        afresh = {"mission.actions": NO_ACTIONS, "mission.inputs": None, "mission.end": None}
        self._drive = begin_drive(load(scenario, afresh))
        stepper, run = self._drive.stepper, self._drive.live
        acoustics = stepper.acoustics
        if run.scenario.mission.crosses_rubble:
            acoustics = Acoustics(np.add(run.world.body(SURVIVOR).position, (0, 0, PHONE)))
        self._senses = Senses(
            stepper, [*senses], run.scenario.robot.height, acoustics, float(noise), int(seed), image_size
        )
        self._seen: Mapping[str, Any] | None = None

    @property
    def actions(self) -> tuple[Actuator, ...]:
        """An action's entries, each with its `name`, `unit`, `low` and `high` limits, and the value at `rest`."""
        return self._drive.stepper.actuators

    @property
    def joints(self) -> tuple[str, ...]:
        """Their names, in the order of `joint_positions`."""
        return self._drive.stepper.rig.joints

    @property
    def time(self) -> float:
        return self._drive.stepper.time

    @property
    def outcome(self) -> str | None:
        """Of its mission, once that is over."""
        return self._drive.stepper.outcome

    @property
    def to_go(self) -> float:
        """m, in a straight line, until the survivor is within reach. It is the truth, for rewards, and not a sense."""
        return float(self._drive.stepper.observe().get("to_go", 0.0))

    @property
    def done(self) -> bool:
        return self._drive.stepper.done or self.outcome is not None

    def observe(self) -> Mapping[str, Any]:
        """Arrays by name, with `time`. Until the next step it stays the same."""
        self._seen = self._seen or self._senses.read()
        return self._seen

    def step(self, action: ArrayLike = ()) -> None:
        """One tick. Values past their limits are held at them.

        An action has an entry for each of `actions`; or only for left and right, or none, and the rest hold their pose.
        """
        if self.done:
            raise InputError("The run is over; call finish(), or begin a new Simulation.")
        self._drive.pilot.give(_checked(action, self._drive.stepper))
        self._drive.tick()
        self._senses.follow()
        self._seen = None

    def finish(self) -> Trajectory:
        """The run so far. Its scenario holds the actions, and so replays it exactly with no controller."""
        if self.outcome:
            self._drive.advance()
        return self._drive.finish()


def _checked(action: ArrayLike, stepper: Stepper) -> Floats:
    try:
        values = np.asarray(action, dtype=float)
    except (TypeError, ValueError):
        values = np.zeros((1, 1))
    names, when = [own.name for own in stepper.actuators], f"At {stepper.time:.2f} s"
    if values.ndim != 1 or len(values) not in (len(names), 2 * bool(stepper.rig.track), 0):
        listed = listing(names[:_MOST_LISTED] or ["nothing"], "and") + "…" * (len(names) > _MOST_LISTED)
        raise InputError(f"{when} the action is not a list of {len(names)} numbers; give one each for {listed}.")
    if not np.isfinite(values).all():
        name = names[int(np.argmin(np.isfinite(values)))]
        raise InputError(
            f"{when} the action's {name} is not a finite number; check the controller for a division by zero."
        )
    return values.clip(-1e30, 1e30)


def live_run_of(simulation: Simulation) -> Trajectory:
    """The same run every time, which holds good up to the present. It is no method, since those are promised."""
    simulation._drive.stepper.catch_up()
    return simulation._drive.live


def drive_under(controller: Controller, scenario: Loadable) -> Drive:
    """It asks the controller at every tick. That may have the attributes `senses`, `noise`, `seed` and `image_size`."""
    if not callable(controller):
        raise wrong_kind("The controller", controller, "give a function from an observation to an action")
    options = {
        name: getattr(controller, name)
        for name in ("senses", "noise", "seed", "image_size")
        if hasattr(controller, name)
    }
    simulation = Simulation(scenario, **options)
    senses, stepper = simulation._senses, simulation._drive.stepper

    def ask() -> Floats | None:
        senses.follow()
        action = controller(senses.read())
        return None if action is None else _checked(action, stepper)

    simulation._drive.pilot.ask = ask
    return simulation._drive


def controlled(controller: Controller, scenario: Loadable, progress: Progress = unwatched) -> Trajectory:
    """An error in the controller comes out as it is, with the run so far as its `trajectory`."""
    drive = drive_under(controller, scenario)
    try:
        drive.advance(progress=progress)
    except Exception as error:
        error.trajectory = drive.finish()  # type: ignore[attr-defined]
        raise
    return drive.finish()
