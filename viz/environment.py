"""A mission as a Gymnasium environment: `gymnasium.make("quakerescue:Rescue-v0", scenario="search")`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from physics.control.mission import REACHED, TOPPLED
from physics.control.search.instruments import RANGE
from physics.errors import InputError
from physics.parameters import has_effect
from physics.run.senses import USUAL_SENSES
from physics.run.simulation import Simulation, live_run_of
from physics.run.trajectory import Trajectory
from physics.scenario import changed
from physics.storage import Loadable, load
from scenes.view import adjusted, view_of

if TYPE_CHECKING:
    from viz.movie.pane import Pane

_ENDINGS = {REACHED: 10.0, TOPPLED: -10.0}  # their rewards
_BOUNDS = {"scan": (0, RANGE), "depth": (0, RANGE), "bearing": (-np.pi, np.pi), "colour": (0, 255)}
_ANY = (-1e6, 1e6)
_PICTURE, _TEXT = (640, 360), 12  # pixels

Observation = dict[str, NDArray[Any]]


class Rescue(gymnasium.Env[Observation, NDArray[np.float32]]):
    """The reward is the metres gained towards the survivor, with 10 for reaching them and −10 for toppling."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": round(1 / Simulation.dt)}  # noqa: RUF012

    def __init__(
        self,
        scenario: Loadable = "rescue",
        changes: Mapping[str, Any] | None = None,
        senses: Iterable[str] = USUAL_SENSES,
        noise: float = 1.0,
        image_size: tuple[int, int] = (64, 48),
        render_mode: str | None = None,
    ) -> None:
        self._scenario, self.render_mode = load(scenario, changes), render_mode
        if not self._scenario.mission.is_on:
            raise InputError('An environment needs a mission; set mission.survivor, or take a preset such as "rescue".')
        self._options: dict[str, Any] = {
            "senses": senses if isinstance(senses, str) else tuple(senses),
            "noise": noise,
            "image_size": image_size,
        }
        self._pane: Pane | None = None
        self.simulation = Simulation(self._scenario, **self._options)
        low, high = np.reshape([(own.low, own.high) for own in self.simulation.actions], (-1, 2)).astype(np.float32).T
        self.action_space = spaces.Box(low, high)
        self.observation_space: Any = spaces.Dict(
            {
                name: spaces.Box(*_BOUNDS.get(name, _ANY), own.shape, own.dtype.type)
                for name, own in self._observed().items()
            }
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Each has another earthquake, or a record from another direction, and another furnishing.

        The rubble stays, and so is settled only once. `options` are changes to the scenario.
        """
        super().reset(seed=seed)
        ground, contents, noise, direction = self.np_random.integers(2**31 - 1, size=4).tolist()
        shaking = (
            {"ground.seed": ground}
            if has_effect(self._scenario, "ground.seed")
            else {"ground.direction": direction % 360 - 180}
        )
        draw = shaking | ({"contents.seed": contents} if self._scenario.building.has_rooms else {})
        self.simulation = Simulation(changed(self._scenario, draw | (options or {})), seed=noise, **self._options)
        return self._observed(), self._told()

    def step(self, action: NDArray[np.float32]) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        simulation, before = self.simulation, self.simulation.to_go
        simulation.step(action)
        reward = before - simulation.to_go + _ENDINGS.get(simulation.outcome or "", 0)
        ended = simulation.outcome in _ENDINGS
        return self._observed(), reward, ended, simulation.done and not ended, self._told()

    def finish(self) -> Trajectory:
        """The episode so far, to film or to save."""
        return self.simulation.finish()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from viz.movie.pane import Pane

        self._pane, run = self._pane or Pane(_PICTURE, _TEXT, "draft"), live_run_of(self.simulation)
        if getattr(self._pane.picture, "viewing", None) is None or self._pane.picture.viewing.run is not run:
            self._pane.picture.load(run, adjusted(view_of(run.scenario), {"camera": "follow"}))
        return self._pane.image(self.simulation.time, 1.0)[..., :3].copy()

    def close(self) -> None:
        if self._pane:
            self._pane.close()
        self._pane = None

    def _observed(self) -> Observation:
        seen = ((name, np.atleast_1d(own)) for name, own in self.simulation.observe().items() if own.size)
        return {name: own if own.dtype == np.uint8 else own.astype(np.float32) for name, own in seen}

    def _told(self) -> dict[str, Any]:
        return {"to_go": self.simulation.to_go, "outcome": self.simulation.outcome or ""}
