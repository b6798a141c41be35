import numpy as np
import pytest
from scipy import signal

from physics.building.parameters import Building, Isolator
from physics.building.response import respond
from physics.building.structure import Attachment, assemble
from physics.ground.parameters import Ground
from physics.ground.shaking import shake


def test_attachments_on_any_floors_agree_with_a_state_space_solution():
    bare = assemble(Building(storeys=3, period=0.6), Isolator())
    fitted = [
        Attachment("low", 1, 4e3, 3e5, 6e3),
        Attachment("high", 3, 2e3, 2e5, 3e3),
        Attachment("twin", 3, 1e3, 4e5, 0),
    ]
    structure = bare
    stiffness, damping = np.zeros((6, 6)), np.pad(bare.damping, (0, 3))
    stiffness[:3, :3] = bare.springs[0] * np.array([[2, -1, 0], [-1, 2, -1], [0, -1, 1]])
    for level, own in enumerate(fitted, 3):
        structure, stretch = structure.with_attachment(own), np.eye(6)[level] - np.eye(6)[own.floor - 1]
        stiffness += own.stiffness * np.outer(stretch, stretch)
        damping += own.damping * np.outer(stretch, stretch)
    rock = shake(Ground(kind="pulse", pga=0.3), 6)
    response, masses = respond(rock, rock, structure, np.inf), np.array([3e4] * 3 + [own.mass for own in fitted])

    rates = np.block([[np.zeros((6, 6)), np.eye(6)], [-stiffness / masses[:, None], -damping / masses[:, None]]])
    system = (rates, np.repeat([[0], [-1]], 6, axis=0), np.eye(6, 12), np.zeros((6, 1)))
    push = response.ground.acceleration[:, 0]
    exact = signal.lsim(system, push, np.arange(len(push)) * response.ground.dt)[1].T
    assert response.sway.drift[..., 0] == pytest.approx(exact, abs=0.002 * np.abs(exact).max())
    assert response.link_peaks["low"] == pytest.approx(np.abs(exact[3] - exact[0]).max(), rel=0.002)
    assert response.energy.imbalance < 1e-3
