"""The rows that a study has finished, kept in an SQLite file so that it can resume."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from physics.errors import InputError, MachineError
from physics.study.batches import RESULT_KEYS, Result

_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS results (study TEXT, number INTEGER, result TEXT, PRIMARY KEY (study, number));
COMMIT;
"""


def journal_for(table: Path) -> Path:
    return table.with_name(f"{table.name}.unfinished")


class Journal:
    """One file serves every study that writes the same table. Each sees only the rows with its own fingerprint."""

    def __init__(self, database: sqlite3.Connection, fingerprint: str) -> None:
        self._database, self._study = database, fingerprint

    def add(self, results: Mapping[int, Result]) -> None:
        rows = [(self._study, number, json.dumps([own[key] for key in RESULT_KEYS])) for number, own in results.items()]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)

    def numbers(self) -> Iterator[int]:
        return (number for (number,) in self._select("number"))

    def results(self) -> Iterator[Result]:
        """In the order of their numbers."""
        for (text,) in self._select("result"):
            yield dict(zip(RESULT_KEYS, map(_with_tuples, json.loads(text)), strict=True))

    def _select(self, column: str) -> sqlite3.Cursor:
        return self._database.execute(f"SELECT {column} FROM results WHERE study = ? ORDER BY number", (self._study,))


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


@contextmanager
def open_journal(path: Path | None, fingerprint: str) -> Iterator[Journal]:
    """The file is deleted once the block has succeeded. Without a path, the rows are kept in memory."""
    try:
        with closing(sqlite3.connect(path or ":memory:", timeout=0)) as database:
            database.executescript(_SET_UP)
            yield Journal(database, fingerprint)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise InputError(f"Another study is writing {path}; wait for it, or choose another output.") from None
        if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise InputError(f"{path} is damaged; delete it, and the study starts again.") from None
        raise MachineError(f"The rows cannot be kept in {path} ({error}); free some space, and go on.") from None
    if path:
        path.unlink(missing_ok=True)
