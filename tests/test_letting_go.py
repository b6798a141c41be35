"""An engine holds hundreds of megabytes, and the collector may not come for an hour. None may wait for it."""

import gc
import weakref

import pytest

import physics
from physics.contact.engine import Engine


@pytest.fixture
def engines(monkeypatch):
    made, begin = [], Engine.__init__
    monkeypatch.setattr(Engine, "__init__", lambda own, *given: made.append(weakref.ref(own)) or begin(own, *given))
    gc.disable()
    yield made
    gc.enable()


def stepped(scenario):
    (simulation := physics.Simulation(scenario)).observe()
    simulation.step((0.2, 0.2))
    return simulation.finish()


@pytest.mark.parametrize(
    "work", [physics.simulate, stepped, lambda scenario: physics.simulate(scenario, controller=lambda _seen: ())]
)
@pytest.mark.parametrize(("preset", "changes"), [("stepfield", {}), ("search", {"mission.start": 0})])
def test_a_finished_run_has_let_its_engine_go(engines, work, preset, changes):
    run = work(physics.load(preset, {"duration": 0.2} | changes))
    assert run.duration > 0 and engines and not any(own() for own in engines)
