"""The entries of any number of stores as a page holds them: each once, by number, and compressed as they come."""

import re
import zlib
from collections.abc import Iterable

from scenes.reel.store import Entry, Key

_GZIP = 31
_KEY = re.compile(rb'"([0-9a-f]{40})"')


class _Stream:
    def __init__(self) -> None:
        self._packer, self.packed, self._count = zlib.compressobj(7, wbits=_GZIP, memLevel=9), bytearray(), 0

    def add(self, content: bytes) -> int:
        self.packed += self._packer.compress(content)
        self._count += 1
        return self._count - 1

    def finished(self) -> bytes:
        return bytes(self.packed) + self._packer.flush()


class Spool:
    def __init__(self) -> None:
        self._texts, self._tables = _Stream(), _Stream()
        self.numbers: dict[Key, int] = {}

    def wind(self, entries: Iterable[Entry]) -> None:
        for key, is_table, content in entries:
            if key in self.numbers:
                continue
            if is_table:
                self.numbers[key] = self._tables.add(content)
            else:
                self.numbers[key] = self._texts.add(_KEY.sub(self._numbered, content) + b"\n")

    def _numbered(self, match: re.Match[bytes]) -> bytes:
        """A title that only looks like a key stays as it is."""
        number = self.numbers.get(Key(match[1].decode()))
        return match[0] if number is None else b"%d" % number

    @property
    def size(self) -> int:
        """In bytes so far."""
        return len(self._texts.packed) + len(self._tables.packed)

    def finished(self) -> tuple[bytes, bytes]:
        """The texts, a line each, and the tables; both in gzip."""
        return self._texts.finished(), self._tables.finished()
