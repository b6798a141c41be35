"""A person drives: W and S go forwards and backwards, and A and D turn left and right."""

from bisect import bisect_right
from collections.abc import Sequence

from physics.control.controller import Observation
from physics.control.parameters import NO_KEY


class Keys:
    """Live keys and their replay are the same list of inputs, and so take the very same steps."""

    def __init__(self, inputs: Sequence[str], speed: float) -> None:
        self.inputs, self._speed = list(inputs), speed
        self.doing = "waiting"

    def hold(self, keys: str, time: float) -> None:
        """From then on, any of w, a, s and d."""
        held = "".join(key for key in "wasd" if key in keys) or NO_KEY
        if held != (self.inputs[-1].split()[1] if self.inputs else NO_KEY):
            self.inputs.append(f"{time:.2f} {held}")

    def __call__(self, seen: Observation) -> tuple[float, float]:
        count = bisect_right(self.inputs, seen["time"] + 1e-6, key=lambda text: float(text.split()[0]))
        held = self.inputs[count - 1].split()[1] if count else ""
        forward, turn = (("w" in held) - ("s" in held)) * self._speed, (("a" in held) - ("d" in held)) * self._speed
        self.doing = "driving" if forward > 0 else "backing up" if forward else "turning" if turn else "waiting"
        return forward - 1.6 * turn, forward + 1.6 * turn
