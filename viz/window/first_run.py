"""The run that the window opens on, with a card on the screen if it first has to be compiled."""

from contextlib import ExitStack, suppress
from functools import cache

from physics.children import start_module
from physics.compiling import NOTICE, is_compiling
from physics.precompiling import compile_the_spectrum
from physics.progress import Progress, watching
from physics.run.driving import rewindable
from physics.run.simulate import simulate_quietly
from physics.run.trajectory import Trajectory
from physics.scenario import Scenario


def first_run(scenario: Scenario, progress: Progress) -> Trajectory:
    """With all else compiled that the first picture needs, which would freeze the window as it opened.

    Furniture is left for the open window to work out.
    """
    with ExitStack() as cards:

        @cache
        def show_the_card() -> None:
            card = cards.enter_context(start_module("viz.window.splash", bufsize=0))
            cards.callback(card.kill)
            assert card.stdin
            with suppress(OSError):  # the display's trial tells why no window can open
                card.stdin.write(f"{NOTICE}\n".encode())

        def report(done: int, total: int) -> None:
            if is_compiling():
                show_the_card()
            progress(done, total)

        with rewindable():
            run = simulate_quietly(scenario, report, patient=False)
        with watching(report):
            _ = run.summary
            compile_the_spectrum()
    return run
