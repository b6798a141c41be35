"""A run as one view shows it."""

from scenes.viewing.exaggeration import most_exaggeration
from scenes.viewing.pose import MODE_CYCLE, Pose, RobotPose
from scenes.viewing.viewing import Viewing, viewed

__all__ = ["MODE_CYCLE", "Pose", "RobotPose", "Viewing", "most_exaggeration", "viewed"]
