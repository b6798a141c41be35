"""A track is one thing's samples, frame after frame. It is kept as spans, within each of which only values change."""

import hashlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scenes.reel.store import Key, Store

_PROBES = 12
_STEPS = {"colours": 2**-8, "pixels": 2**-2, "rough": 2**-8}  # by the numbers' name; others have the reel's own


@dataclass(slots=True)
class Sample:
    design: Key  # the store's key for whatever seldom changes
    numbers: Mapping[str, ArrayLike] = field(default_factory=dict)
    words: tuple[str, ...] = ()


Samples = Mapping[Hashable, Sample | None]  # of several tracks at one frame; None where there is nothing to show


class _Track:
    """Builders write into their arrays, so each is copied; but not while it stays as it was."""

    def __init__(self) -> None:
        self._frames: list[tuple[Hashable, list[bytes], tuple[str, ...]] | None] = []

    def add(self, sample: Sample | None) -> None:
        if sample is None:
            return self._frames.append(None)
        rows = [np.asarray(own, np.float32).tobytes() for own in sample.numbers.values()]
        frame = (sample.design, tuple(sample.numbers), tuple(map(len, rows))), rows, sample.words
        if self._frames and (last := self._frames[-1]) and last[0] == frame[0]:
            rows[:] = [old if old == new else new for old, new in zip(last[1], rows, strict=True)]
        return self._frames.append(frame)

    @property
    def is_steady(self) -> bool:
        return all(frame == self._frames[0] for frame in self._frames)

    @property
    def fingerprint(self) -> bytes:
        digest = hashlib.sha1(usedforsecurity=False)
        for frame in self._frames:
            digest.update(repr(frame and frame[::2]).encode() + b"".join(frame[1] if frame else ()))
        return digest.digest()

    def kept(self, store: Store, step: float, frames: int) -> Key | None:
        """A steady one lasts for all those frames."""
        spans, first, steady = [], 0, self.is_steady
        for key, group in groupby(self._frames[:1] if steady else self._frames, lambda frame: frame and frame[0]):
            own = list(group)
            if isinstance(key, tuple):
                design, names, _ = key
                rows, words = zip(*(frame[1:] for frame in own if frame), strict=True)
                tables = {
                    name: store.table(_stacked(column), _STEPS.get(name, step))
                    for name, column in zip(names, zip(*rows, strict=True), strict=True)
                }
                texts = [store.keep(own[:1] if len(set(own)) == 1 else own) for own in zip(*words, strict=True)]
                spans.append([first, frames if steady else len(own), design, tables, texts])
            first += len(own)
        return store.keep(spans) if spans else None


def _stacked(rows: Sequence[bytes]) -> NDArray[np.float32]:
    rows = rows[:1] if all(row is rows[0] for row in rows) else rows
    return np.frombuffer(b"".join(rows), np.float32).reshape(len(rows), -1)


class Recorder:
    """Most tracks are the same for another camera or theme. A few frames tell, and spare the rest of the work."""

    def __init__(self, store: Store, frames: int, step: float) -> None:
        self._store, self._frames, self._step = store, frames, step
        # Unevenly, or they might fall in step with the shaking.
        shares = np.sort(np.append(np.arange(_PROBES - 1) * 0.618034 % 1, 1))
        self._probes: list[int] = np.rint(shares * (frames - 1)).astype(int).tolist()
        self._kept: dict[Hashable, Key | None] = {}
        self._steady: dict[Hashable, bool] = {}

    def record(self, subject: Hashable, sample: Callable[[int], Samples]) -> dict[Hashable, Key | None]:
        """Each track's key in the store. `sample` is given a frame. Only those of one `subject` are compared."""
        probed = _tracks(sample, self._probes)
        keys = {name: (subject, name, track.fingerprint) for name, track in probed.items()}
        for name, track in probed.items():
            if keys[name] not in self._kept and self._steady.get((subject, name)) and track.is_steady:
                self._kept[keys[name]] = track.kept(self._store, self._step, self._frames)
        if missing := [name for name, key in keys.items() if key not in self._kept]:
            for name, track in _tracks(sample, range(self._frames), missing).items():
                self._kept[keys[name]] = track.kept(self._store, self._step, self._frames)
                self._steady[subject, name] = self._steady.get((subject, name), True) and track.is_steady
        return {name: self._kept[key] for name, key in keys.items()}


def _tracks(
    sample: Callable[[int], Samples], frames: Sequence[int], names: Sequence[Hashable] = ()
) -> dict[Hashable, _Track]:
    tracks: dict[Hashable, _Track] = {}
    for frame in frames:
        samples = sample(frame)
        tracks = tracks or {name: _Track() for name in names or samples}
        for name, track in tracks.items():
            track.add(samples[name])
    return tracks
