"""Whether this machine can draw.

VTK crashes without OpenGL and Qt aborts without a display, so each is first tried in a child process.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from physics.errors import MachineError

_BACKEND = "VTK_DEFAULT_OPENGL_WINDOW"
_OPENGL_PACKAGES = "libegl1 libgl1 libgl1-mesa-dri"
_QT_PACKAGES = (
    "libdbus-1-3 libfontconfig1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 "
    "libxcb-shape0 libxkbcommon-x11-0"
)

_RENDER = """
import vtkmodules.vtkRenderingOpenGL2
from vtkmodules.vtkRenderingCore import vtkRenderWindow
window = vtkRenderWindow()
window.SetOffScreenRendering(True)
window.Render()
print("OpenGL" if window.GetInitialized() else "")
"""
_OPEN_A_WINDOW = """
from PySide6.QtGui import QGuiApplication, QOpenGLContext, QSurfaceFormat
application = QGuiApplication([])
print("display", flush=True)
wanted, context = QSurfaceFormat(), QOpenGLContext()
wanted.setVersion(3, 2)
wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
context.setFormat(wanted)
print("OpenGL" if context.create() and context.format().version() >= (3, 2) else "", flush=True)
"""


def _try(program: str, **environment: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-c", program],
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )


def _has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def _no_opengl() -> MachineError:
    return MachineError(
        "This machine has no working OpenGL 3.2, which pictures need; update its graphics driver, or on Debian and "
        f"Ubuntu run: sudo apt-get install {_OPENGL_PACKAGES}"
    )


@cache
def _offscreen_backend() -> dict[str, str]:
    """Naming the backend that works also keeps VTK from warning about those that do not."""
    backends = ["vtkEGLRenderWindow", "vtkOSOpenGLRenderWindow"]
    if os.environ.get("DISPLAY"):
        backends.insert(0, "vtkXOpenGLRenderWindow")
    free = sys.platform == "linux" and not os.environ.get(_BACKEND)
    for choice in [{_BACKEND: backend} for backend in backends] if free else [{}]:
        if "OpenGL" in _try(_RENDER, **choice).communicate()[0]:
            return choice
    raise _no_opengl()


@contextmanager
def offscreen_opengl() -> Iterator[None]:
    """A render window that is made inside this block works, with or without a display."""
    choice = _offscreen_backend()
    os.environ.update(choice)
    try:
        yield
    finally:
        for name in choice:
            del os.environ[name]


@contextmanager
def trying_the_display() -> Iterator[None]:
    """Tries it while the block runs, and raises at the block's end if no window can open."""
    no_display = "There is no display to open the window on; run this on a desktop, or use `quakerescue movie`."
    if not _has_display():
        raise MachineError(no_display)
    with _try(_OPEN_A_WINDOW) as trial:
        try:
            yield
        except ImportError:
            if "display" in trial.communicate()[0]:
                raise
            found = ""
        else:
            found = trial.communicate()[0]
    if "display" not in found:
        raise MachineError(
            "The window cannot open, because the display does not answer or Qt lacks a system library; check "
            f"DISPLAY, or on Debian and Ubuntu run: sudo apt-get install {_QT_PACKAGES} {_OPENGL_PACKAGES}"
        )
    if "OpenGL" not in found:
        raise _no_opengl()
