"""Ctrl-C that always arrives."""

import _thread
import sys
import threading
from typing import Any


def repeat_lost_interrupts() -> None:
    """Python drops an exception that is raised inside a finaliser or a callback from C, as in many an import."""
    report = sys.unraisablehook

    def hook(lost: Any) -> None:
        if isinstance(lost.exc_value, KeyboardInterrupt):
            threading.Timer(0.05, _thread.interrupt_main).start()
        else:
            report(lost)

    sys.unraisablehook = hook
