"""Slow stages are kept by a digest of all that they are given, so a kept result can never be out of date."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from physics.world.body import Body

Result = TypeVar("Result")
_of_bodies: WeakKeyDictionary[Body, bytes] = WeakKeyDictionary()  # runs share most of theirs


def digest(given: object) -> bytes:
    if isinstance(given, Body) and given in _of_bodies:
        return _of_bodies[given]
    if isinstance(given, np.ndarray):
        content = repr(given.shape).encode() + given.tobytes()
    elif is_dataclass(given):
        content = b"".join(
            [type(given).__name__.encode(), *(digest(getattr(given, own.name)) for own in fields(given))]
        )
    elif isinstance(given, Mapping):
        content = digest(sorted(given.items()))
    elif isinstance(given, list | tuple):
        content = b"".join(map(digest, given))
    else:
        content = repr(given).encode()
    found = hashlib.sha256(content).digest()
    if isinstance(given, Body):
        _of_bodies[given] = found
    return found


class Kept(Generic[Result]):
    """The latest results, up to a size in all."""

    def __init__(self, size_of: Callable[[Result], int], most: int) -> None:
        self._results, self._size_of, self.most = OrderedDict[bytes, Result](), size_of, most
        self._lock = threading.Lock()

    def get(self, key: bytes) -> Result | None:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
            return self._results.get(key)

    def put(self, key: bytes, result: Result) -> None:
        with self._lock:
            self._results[key] = result
            while sum(map(self._size_of, self._results.values())) > self.most:
                self._results.popitem(last=False)

    def clear(self) -> None:
        with self._lock:
            self._results.clear()
