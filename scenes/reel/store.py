"""Where a reel's texts and tables are kept: each once, under a key that follows from its content.

A table is eight 32-bit numbers (rows, columns, distinct columns, the order of its differences, the exponent of its
step, and the bytes to a number in each of three lists) and then those lists: its first row, which distinct column each
column follows, and the distinct columns' differences. Each list lies in byte planes, with its signs folded in.
"""

import hashlib
import json
import math
from typing import NamedTuple, NewType

import numpy as np
from numpy.typing import ArrayLike, NDArray

_LARGEST = 2**27  # steps, so that differences of the third order still fit 32 bits

Integers = NDArray[np.int64]
Key = NewType("Key", str)


class Entry(NamedTuple):
    key: Key
    is_table: bool
    content: bytes


class Store:
    def __init__(self) -> None:
        self._known: set[Key] = set()
        self._fresh: list[Entry] = []

    def keep(self, thing: object) -> Key:
        """Anything that JSON holds, other keys included."""
        text = json.dumps(thing, separators=(",", ":"), allow_nan=False, default=lambda array: array.tolist())
        return self._add(False, text.encode())

    def table(self, rows: ArrayLike, step: float = 1.0) -> Key:
        """Each value is kept to within `step`, and whole numbers exactly. Neighbouring rows should be alike."""
        return self._add(True, _packed(np.asarray(rows, dtype=float), step))

    def hand_over(self) -> list[Entry]:
        """What is new since the last time. Each comes after those that it names."""
        fresh, self._fresh = self._fresh, []
        return fresh

    def _add(self, is_table: bool, content: bytes) -> Key:
        key = Key(hashlib.sha1(content, usedforsecurity=False).hexdigest())
        if key not in self._known:
            self._known.add(key)
            self._fresh.append(Entry(key, is_table, content))
        return key


def _packed(values: NDArray[np.float64], step: float) -> bytes:
    values = np.nan_to_num(values.reshape(len(values), -1) if values.size else np.zeros((1, 0)), posinf=0, neginf=0)
    largest = float(np.abs(values).max(initial=1))
    exponent = max(math.floor(math.log2(step)), math.ceil(math.log2(largest / _LARGEST)))
    values = values / 2.0**exponent
    first, changes = np.rint(values[0]).astype(np.int64), np.rint(values - values[0]).astype(np.int32).T
    # Much of a scene goes with the ground or with one floor, and so changes alike.
    known: dict[bytes, int] = {}
    follows = np.array([known.setdefault(column.tobytes(), len(known)) for column in changes], dtype=np.int64)
    differences = [changes[np.unique(follows, return_index=True)[1]].astype(np.int64)]
    for _ in range(3):
        differences.append(np.diff(differences[-1], axis=1, prepend=0))
    order = int(np.argmin([np.log2(1 + np.abs(own)).sum() for own in differences]))
    lists = [_planes(own) for own in (first, np.diff(follows, prepend=0), differences[order])]
    head = [*values.shape, len(known), order, exponent, *map(len, lists)]
    return np.array(head, "<i4").tobytes() + b"".join(own.tobytes() for own in lists)


def _planes(numbers: Integers) -> NDArray[np.uint8]:
    folded = ((numbers << 1) ^ (numbers >> 63)).astype("<u4").ravel()
    count = math.ceil(int(folded.max(initial=0)).bit_length() / 8)
    return folded.view(np.uint8).reshape(-1, 4).T[:count]
