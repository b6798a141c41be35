"""The rows that a study has finished, kept in an SQLite file so that it can resume."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from physics.errors import InputError, MachineError
from physics.study.batches import RESULT_KEYS, Result

# With a write-ahead log, no commit waits for the disk, and a power cut loses only the latest rows.
_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS results (study TEXT, number INTEGER, result TEXT, PRIMARY KEY (study, number));
COMMIT;
"""


def journal_for(table: Path) -> Path:
    return table.with_name(f"{table.name}.unfinished")


def journal_files(table: Path) -> list[Path]:
    """With those that SQLite keeps beside it."""
    return [Path(f"{journal_for(table)}{ending}") for ending in ("", "-wal", "-shm", "-journal")]


class Journal:
    """One file serves every study that writes the same table. Each sees only the rows with its own fingerprint."""

    def __init__(self, database: sqlite3.Connection, fingerprint: str) -> None:
        self._database, self._study = database, fingerprint

    def add(self, results: Mapping[int, Result]) -> None:
        rows = [(self._study, number, json.dumps([own[key] for key in RESULT_KEYS])) for number, own in results.items()]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)

    def numbers(self) -> Iterator[int]:
        return (own for (own,) in self._database.execute("SELECT number FROM results WHERE study = ?", (self._study,)))

    def results(self, first: int, end: int) -> Iterator[Result]:
        query = "SELECT result FROM results WHERE study = ? AND number >= ? AND number < ? ORDER BY number"
        for (text,) in self._database.execute(query, (self._study, first, end)):
            yield dict(zip(RESULT_KEYS, _with_tuples(json.loads(text)), strict=True))


def _with_tuples(values: list[Any]) -> tuple[Any, ...]:
    return tuple([_with_tuples(value) if type(value) is list else value for value in values])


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
