"""How a trajectory looks. Only `Scene` is public."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scenes.scene import Scene

__all__ = ["Scene"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that commands which draw nothing never load VTK.
    if name == "Scene":
        from scenes.scene import Scene

        return Scene
    raise AttributeError(f"module 'scenes' has no attribute {name!r}")
