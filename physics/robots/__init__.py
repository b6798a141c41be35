"""The third stage: how a robot moves on its floor. It is too light to act back on the building."""
