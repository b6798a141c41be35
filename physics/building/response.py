"""The ground's shaking and the building's answer to it. Nothing loose acts back on them, so runs can share one."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from physics.building.energy import Energy, energy_of
from physics.building.given import WANDERED, given_sway
from physics.building.peaks import peak_along, peak_of_spot
from physics.building.pull import held_aside
from physics.building.structure import BASE_SLAB, GROUND, Structure
from physics.building.sway import Sway, longest_sample_step, sway
from physics.building.tuned_mass import TUNED_MASS
from physics.building.turning import MIDDLE, Spot, Turning
from physics.ground.leans import Leans, leans_under
from physics.ground.samples import Shaking, step_count
from physics.ground.shaking import without_wander
from physics.ground.spectrum import spectral_acceleration
from physics.motion import Motion, integrate, peak_acceleration, peak_displacement
from physics.units import GRAVITY, Floats

_TWISTING_MEMORY = 3  # times that of a level that only sways
_OF_THE_MODEL = ("periods_s", "periods_y_s", "mode_shapes", "energy_j", "peak_base_shear_ratio", "storey_ductilities")
_SHAPES_LISTED = 12  # all of a tower's would not fit in a cell of a study's table


@dataclass(frozen=True)
class Response:
    """Nothing changes one."""

    rock: Shaking
    surface: Shaking  # the same, unless there is soil between them
    ground: Motion
    structure: Structure
    sway: Sway
    standing: "Response | None" = None  # up to its collapse, if this one goes on past that
    _motions: dict[str, Motion] = field(default_factory=dict, init=False)

    def until(self, samples: int) -> Self:
        standing = self.standing if self.standing and samples >= len(self.standing.ground.acceleration) else None
        sway = replace(self.sway.until(samples), collapsed=True) if standing else self.sway.until(samples)
        return replace(self, ground=self.ground.until(samples), sway=sway, standing=standing)

    def past_its_collapse(self) -> Self:
        """To the end of the shaking."""
        ground = Motion.from_acceleration(self.ground.dt, self.surface.resampled(self.ground.dt))
        return replace(self, ground=ground, sway=self.sway.then_gone(ground), standing=self)

    @property
    def is_modelled(self) -> bool:
        """Or else its floors' motions were given, and its structure is only a shape."""
        return self.rock.floors is None

    @property
    def collapse_time(self) -> float:
        """s; without end if it stands."""
        return (self.standing or self).ground.duration if self.sway.collapsed else math.inf

    def motion(self, carrier: str, at: Spot = MIDDLE) -> Motion:
        """Of the ground, or of one spot of a level of the building."""
        if carrier == GROUND:
            return self.ground
        level = self.structure.level_names.index(carrier)
        if self.sway.twist is not None and any(at):
            return self.sway.motion(level, self.ground, at)
        if carrier not in self._motions:
            self._motions[carrier] = self.sway.motion(level, self.ground, MIDDLE)
        return self._motions[carrier]

    def turning(self, carrier: str) -> Turning | None:
        """None of the ground, and of a building that does not twist."""
        if carrier == GROUND or self.sway.twist is None:
            return None
        return Turning(self.ground.dt, *self.sway.twist[:, self.structure.level_names.index(carrier)])

    def drift(self, carrier: str, at: Spot = MIDDLE) -> Floats:
        """(samples, 2) m, relative to the ground."""
        if carrier == GROUND:
            return np.zeros((len(self.ground.acceleration), 2))
        return self.sway.at(self.structure.level_names.index(carrier), at)[0]

    @cached_property
    def energy(self) -> Energy:
        return energy_of(self.structure, self.ground, self.sway)

    @cached_property
    def leans(self) -> Leans:
        return leans_under(self.ground.acceleration)

    @cached_property
    def ground_displacement(self) -> Floats:
        """(samples, 3) m, as drawn: under a record, without its wander."""
        return self._displacement(self.surface)

    @cached_property
    def rock_displacement(self) -> Floats:
        return self.ground_displacement if self.rock is self.surface else self._displacement(self.rock)

    def _displacement(self, shaking: Shaking) -> Floats:
        return self._whole_displacement(shaking)[: len(self.ground.acceleration)]

    def _whole_displacement(self, shaking: Shaking) -> Floats:
        dt = self.ground.dt
        acceleration = shaking.resampled(dt)
        return without_wander(acceleration, dt) if shaking.wanders else integrate(acceleration, dt)[1]

    def after_the_end(self, step: float, length: float) -> tuple[Floats, Floats]:
        """The ground's acceleration and displacement from a collapse on. Once its shaking is over, it is still."""
        samples = (self.ground.duration + np.arange(0, length, step)) / self.ground.dt

        def sampled(values: Floats, after: float | None) -> Floats:
            return np.column_stack([np.interp(samples, np.arange(len(own)), own, right=after) for own in values.T])

        return sampled(self.surface.resampled(self.ground.dt), 0), sampled(self._whole_displacement(self.surface), None)

    @cached_property
    def link_peaks(self) -> dict[str, float]:
        """m: the largest drift of each level from its support."""
        sway = self.sway
        return {
            name: self._peak(sway.link_drift(level), sway.link_velocity(level))
            for level, name in enumerate(self.structure.level_names)
        }

    @cached_property
    def corner_peaks(self) -> dict[str, float]:
        """The same, at whichever corner of the plan drifts most."""
        sway, corners = self.sway, self.structure.plan.corners
        if sway.twist is None:
            return self.link_peaks
        peaks = {}
        for level, name in enumerate(self.structure.level_names):
            link = sway.link_drift(level), sway.link_velocity(level), sway.link_turn(level), sway.link_turn(level, 1)
            peaks[name] = max(peak_of_spot(*link, self.ground.dt, *corner) for corner in corners)
        return peaks

    @cached_property
    def roof_corner_peaks(self) -> Floats:
        """(4,) m: the largest drift of each of the roof's corners from the ground."""
        sway, roof = self.sway, self.structure.roof
        if sway.twist is None:
            return np.full(4, self._peak(sway.drift[roof], sway.velocity[roof]))
        own = sway.drift[roof], sway.velocity[roof], sway.twist[0, roof], sway.twist[1, roof]
        return np.array([peak_of_spot(*own, self.ground.dt, *corner) for corner in self.structure.plan.corners])

    @property
    def worst_corner(self) -> Floats:
        return self.structure.plan.corners[self.roof_corner_peaks.argmax() if self.structure.torsion else 0]

    @property
    def failed_storey(self) -> int:
        """From 1: the one that is nearest to a collapse at the end."""
        structure, sway, floors = self.structure, self.sway, self.structure.floors
        limits = np.column_stack([chain.collapse_drifts[floors] for chain in structure.chains])
        drifts = [
            np.max([np.abs(sway.link_drift(level, spot)[-1]) for spot in self.frame_spots(level)], axis=0)
            for level in range(floors.start, floors.stop)
        ]
        return int((drifts / limits).max(axis=1).argmax()) + 1

    def ductility(self, level: int) -> Floats:
        """(samples,): the drift of a storey's worst frame, over that at which it yields."""
        drifts = np.max([np.abs(self.sway.link_drift(level, own)) for own in self.frame_spots(level)], axis=0)
        return (drifts / [chain.yield_drifts[level] for chain in self.structure.chains]).max(axis=1)

    def frame_spots(self, level: int) -> Floats:
        """Spots that between them lie on all of a storey's frames."""
        return self.structure.coupled.corners[level, ::2] if self.structure.coupled else np.zeros((1, 2))

    @cached_property
    def summary_fields(self) -> dict[str, Any]:
        structure, ground, sway = self.structure, self.ground, self.sway
        of_the_ground = {
            "duration_s": round(ground.duration, 9),
            "peak_ground_acceleration_g": ground.horizontal_peak / GRAVITY,
        }
        if self.standing:
            return self.standing.summary_fields | of_the_ground
        floors = range(len(structure.masses))[structure.floors]
        ground_velocity = np.ascontiguousarray(ground.velocity[:, :2])

        def peak_g(acceleration: Floats, velocity: Floats) -> float:
            return float(peak_acceleration(acceleration, velocity, ground.dt)) / GRAVITY

        accelerations, velocities = [], []
        for floor in floors:
            velocity = sway.velocity[floor] + ground_velocity
            accelerations.append(peak_g(sway.acceleration[floor], velocity))
            velocities.append(self._peak(velocity, sway.acceleration[floor]))
        shares = structure.masses / structure.masses.sum()
        mean_velocity = np.tensordot(shares, sway.velocity, 1) + ground_velocity
        whole_mass = peak_g(np.tensordot(shares, sway.acceleration, 1), mean_velocity)
        roof_drift = self._peak(sway.drift[structure.roof], sway.velocity[structure.roof])
        periods, drift_ratio = _rounded(structure.periods), self._worst_ratio(self.link_peaks)
        yields = structure.plastic_stiffness[structure.roof]
        fields = {
            **of_the_ground,
            "peak_roof_drift_m": roof_drift,
            "periods_s": periods,
            "final_roof_drift_m": float(np.hypot(*sway.drift[structure.roof, -1])),
            "peak_storey_drifts_m": tuple(self.link_peaks.values())[structure.floors],
            "peak_floor_accelerations_g": tuple(accelerations),
            "peak_base_shear_ratio": whole_mass * GRAVITY * float(structure.masses.sum()) / structure.weight,
            "storey_ductilities": tuple(map(self._peak_ductility, floors)) if yields else None,
            "peak_isolator_drift_m": self.link_peaks.get(BASE_SLAB),
            "peak_tuned_mass_stroke_m": self.link_peaks.get(TUNED_MASS),
            "mode_shapes": tuple(map(tuple, structure.mode_shapes[structure.floors].T.tolist())),
            "energy_j": {name: float(values[-1]) for name, values in vars(self.energy).items()},
            "peak_corner_drift_m": float(self.roof_corner_peaks.max()) if structure.coupled else roof_drift,
            "peak_drift_ratio": drift_ratio,
            "peak_corner_drift_ratio": self._worst_ratio(self.corner_peaks) if structure.coupled else drift_ratio,
            "peak_floor_velocities_m_s": tuple(velocities),
            "periods_y_s": _rounded(structure.along_y.periods) if structure.along_y else periods,
            **self._twist_fields(),
            "peak_storey_drift_ratios": tuple(self._ratios(self.link_peaks).tolist()),
            "shaking": self._intensities(),
        }
        fields["peaks_by_axis"] = self._by_axis(fields)
        unknown = [*_OF_THE_MODEL, *["final_roof_drift_m"] * (WANDERED in self.rock.cautions)]
        return fields if self.is_modelled else fields | dict.fromkeys(unknown)

    def _intensities(self) -> dict[str, float]:
        """Of all the shaking that was asked for, even if a collapse cuts the run short."""
        rock = self.rock
        x, y, _ = rock.acceleration.T
        intensities = {"scale": rock.scale, "pga_g": float(np.sqrt((x * x + y * y).max())) / GRAVITY}
        if self.is_modelled:
            intensities["sa_g"] = spectral_acceleration(
                rock.acceleration[:, 0], rock.dt, float(self.structure.periods[0])
            )
        return intensities

    def _by_axis(self, fields: dict[str, Any]) -> dict[str, tuple[float, ...]]:
        """Accelerations and velocities begin with the ground's."""
        ground, sway, peaks = self.ground, self.sway, dict[str, Any]()
        floors = range(len(sway.drift))[self.structure.floors]
        one_way = not (sway.drift[..., 1].any() or ground.velocity[:, 1].any())
        for axis, name in enumerate("x" if one_way else "xy"):
            motions = [(_only(ground.acceleration, axis), _only(ground.velocity, axis))]
            motions += [
                (_only(sway.acceleration[own], axis), _only(sway.velocity[own], axis) + motions[0][1])
                for own in floors
                if not one_way
            ]
            accelerations = [float(peak_acceleration(*own, ground.dt)) / GRAVITY for own in motions]
            velocities = [self._peak(*own[::-1]) for own in motions]
            if one_way:  # the resultants are its peaks
                ratios = fields["peak_storey_drift_ratios"]
                accelerations += fields["peak_floor_accelerations_g"]
                velocities += fields["peak_floor_velocities_m_s"]
            else:
                drifts = [peak_along(sway.link_drift(own), sway.link_velocity(own), ground.dt, axis) for own in floors]
                ratios = (drifts / self.structure.heights).tolist()
            peaks |= {
                f"drift_ratios_{name}": ratios,
                f"accelerations_{name}_g": accelerations,
                f"velocities_{name}_m_s": velocities,
            }
        return {name: tuple(own) for name, own in peaks.items()}

    def _twist_fields(self) -> dict[str, Any]:
        structure, coupled = self.structure, self.structure.coupled
        if not coupled or self.sway.twist is None:
            return {}
        angle, rate = self.sway.twist[:2, structure.roof, :, None]
        shapes = coupled.mode_shapes[:_SHAPES_LISTED, structure.floors].tolist()
        return {
            "peak_twist_deg": math.degrees(peak_along(angle, rate, self.ground.dt, 0)),
            "coupled_periods_s": _rounded(coupled.periods),
            "coupled_mode_shapes": tuple(tuple(map(tuple, shape)) for shape in shapes),
        }

    def _worst_ratio(self, peaks: dict[str, float]) -> float:
        return float(self._ratios(peaks).max())

    def _ratios(self, peaks: dict[str, float]) -> Floats:
        return list(peaks.values())[self.structure.floors] / self.structure.heights

    def _peak(self, drift: Floats, velocity: Floats) -> float:
        return float(peak_displacement(drift, velocity, self.ground.dt))

    def _peak_ductility(self, level: int) -> float:
        """Frames yield separately, so the worst counts."""
        worst, yield_drifts = 0.0, [float(chain.yield_drifts[level]) for chain in self.structure.chains]
        if self.sway.twist is None and not self.sway.drift[level, :, 1].any():
            return self.link_peaks[self.structure.level_names[level]] / yield_drifts[0]
        for spot in self.frame_spots(level):
            drift, velocity = self.sway.link_drift(level, spot), self.sway.link_velocity(level, spot)
            for axis, yield_drift in enumerate(yield_drifts):
                worst = max(worst, peak_along(drift, velocity, self.ground.dt, axis) / yield_drift)
        return worst


def _only(vectors: Floats, axis: int) -> Floats:
    """(samples, 2), with nothing along the other horizontal axis."""
    kept = np.zeros((len(vectors), 2))
    kept[:, axis] = vectors[:, axis]
    return kept


def _rounded(periods: Floats) -> tuple[float, ...]:
    return tuple(float(f"{period:.12g}") for period in periods)


def sample_step(structure: Structure, duration: float, shaking_step: float, longest: float) -> float:
    """A part of the shaking's own step, and no longer than `longest`. It refuses a run that would not fit in memory."""
    longest = min(longest_sample_step(structure, duration), longest)
    dt = shaking_step / math.ceil(shaking_step / longest - 1e-6)
    step_count(duration, dt, len(structure.masses) * (_TWISTING_MEMORY if structure.torsion else 1))
    return dt


def respond(rock: Shaking, surface: Shaking, structure: Structure, longest_step: float) -> Response:
    dt = sample_step(structure, surface.duration, surface.dt, longest_step)
    ground = Motion.from_acceleration(dt, surface.resampled(dt))
    if rock.floors is not None:
        given, wandered = given_sway(rock, ground, structure)
        rock = (
            replace(rock, cautions=(*rock.cautions, WANDERED)) if wandered and WANDERED not in rock.cautions else rock
        )
        return Response(rock, rock, ground, structure, given)
    building = sway(structure, ground, held_aside(structure, rock.pull) if rock.pull else None)
    return Response(rock, surface, ground.until(building.drift.shape[1]), structure, building)
