"""A page's runs, recorded on several cores. Run as a module, it is one of the child processes that do so."""

import pickle
import signal
import subprocess
from collections.abc import Generator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from threading import Thread

from physics.children import ONE_THREAD, core_count, private_input, private_output, start_module
from physics.run.trajectory import Trajectory
from scenes.reel.reel import Reel
from scenes.reel.store import Entry, Key
from scenes.view import View

_RUNS_FOR_EACH = 2  # which repay the start of a child
_MOST_HANDS = 8  # each holds a copy of all the runs
Footage = tuple[Key, list[Entry]]  # of one run, with the entries that its hand has not given before


@dataclass(frozen=True)
class Shoot:
    runs: list[Trajectory]
    ghosts: list[Trajectory | None]  # for each, the run that its graphs show beside it
    view: View
    stretch: tuple[float, float]

    def reel(self) -> Reel:
        return Reel(self.runs, self.view, self.stretch)

    def footage(self, reel: Reel, number: int) -> Footage:
        return reel.record(self.runs[number], self.ghosts[number]), reel.store.hand_over()


def recorded(shoot: Shoot, reel: Reel) -> Generator[Footage, None, None]:
    """In order. This process is one of the hands, and also does whatever a child fails to."""
    can_travel = all(run.scenario.robot.kind != "file" for run in shoot.runs)  # MuJoCo's description of one cannot
    hands = max(min(core_count(), len(shoot.runs) // _RUNS_FOR_EACH, _MOST_HANDS), 1) if can_travel else 1
    with ExitStack() as crew:
        packed = pickle.dumps(shoot) if hands > 1 else b""
        children = {hand: _child(packed, range(hand, len(shoot.runs), hands), crew) for hand in range(1, hands)}
        for number in range(len(shoot.runs)):
            child = children.get(number % hands)
            yield (child and _answer_of(child)) or shoot.footage(reel, number)


def _child(shoot: bytes, numbers: range, crew: ExitStack) -> "subprocess.Popen[bytes]":
    child = start_module(__name__, env=ONE_THREAD)

    def brief() -> None:
        assert child.stdin
        with suppress(OSError), child.stdin as pipe:
            pipe.write(shoot)
            pickle.dump(numbers, pipe)

    (briefing := Thread(target=brief)).start()  # the child listens only once it has done its imports
    crew.enter_context(child)
    crew.callback(briefing.join)
    crew.callback(child.kill)
    return child


def _answer_of(child: "subprocess.Popen[bytes]") -> Footage | None:
    assert child.stdout
    try:
        return pickle.load(child.stdout)
    except (EOFError, pickle.UnpicklingError):
        return None


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which decides
    with private_input() as briefing, private_output() as answers:
        shoot, numbers = pickle.load(briefing), pickle.load(briefing)
        reel = shoot.reel()
        for number in numbers:
            pickle.dump(shoot.footage(reel, number), answers)
            answers.flush()


if __name__ == "__main__":
    _serve()
