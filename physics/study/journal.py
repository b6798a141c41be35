"""The rows that a study has finished, kept in an SQLite file so that it can resume."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from physics.errors import InputError, MachineError
from physics.study.batches import RESULT_KEYS, Result, made_whole
from physics.study.fingerprint import first_release

# With a write-ahead log, no commit waits for the disk, and a power cut loses only the latest rows.
# A row is a list of values, whose keys are in its layout. `results` holds the first release's rows, which name none.
_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS results (study TEXT, number INTEGER, result TEXT, PRIMARY KEY (study, number));
CREATE TABLE IF NOT EXISTS layouts (layout INTEGER PRIMARY KEY, keys TEXT UNIQUE);
CREATE TABLE IF NOT EXISTS rows (
    study TEXT, number INTEGER, layout INTEGER, result TEXT, PRIMARY KEY (study, number)
);
COMMIT;
"""


def journal_for(table: Path) -> Path:
    return table.with_name(f"{table.name}.unfinished")


def journal_files(table: Path) -> list[Path]:
    """With those that SQLite keeps beside it."""
    return [Path(f"{journal_for(table)}{ending}") for ending in ("", "-wal", "-shm", "-journal")]


class Journal:
    """One file serves every study that writes the same table. Each sees only the rows with its own fingerprint."""

    def __init__(self, database: sqlite3.Connection, fingerprint: str, first_fingerprint: str) -> None:
        self._database, self._study = database, fingerprint
        with database:
            self._layout = self._layout_of(RESULT_KEYS)
            database.execute(
                "INSERT OR IGNORE INTO rows SELECT ?, number, ?, result FROM results WHERE study = ?",
                (fingerprint, self._layout_of(first_release()["results"]), first_fingerprint),
            )
        self._keys = {layout: json.loads(keys) for layout, keys in database.execute("SELECT * FROM layouts")}
        query = "SELECT number FROM rows WHERE study = ? AND layout != ?"
        self.begun = {number for (number,) in database.execute(query, (fingerprint, self._layout))}

    def _layout_of(self, keys: Sequence[str]) -> int:
        self._database.execute("INSERT OR IGNORE INTO layouts (keys) VALUES (?)", (json.dumps(keys),))
        return int(
            self._database.execute("SELECT layout FROM layouts WHERE keys = ?", (json.dumps(keys),)).fetchone()[0]
        )

    def add(self, results: Mapping[int, Result]) -> None:
        """A row that was `begun` with other keys keeps its values, and takes only those that it lacks."""
        rows = []
        for number, own in results.items():
            kept = next(self.results(number, number + 1)) if number in self.begun else {}
            whole = made_whole(kept, own)
            rows.append((self._study, number, self._layout, json.dumps([whole[key] for key in RESULT_KEYS])))
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?, ?, ?)", rows)

    def numbers(self) -> Iterator[int]:
        """Of the rows that are whole."""
        query = "SELECT number FROM rows WHERE study = ? AND layout = ?"
        return (number for (number,) in self._database.execute(query, (self._study, self._layout)))

    def results(self, first: int, end: int) -> Iterator[Result]:
        query = "SELECT layout, result FROM rows WHERE study = ? AND number >= ? AND number < ? ORDER BY number"
        for layout, text in self._database.execute(query, (self._study, first, end)):
            yield dict(zip(self._keys[layout], _with_tuples(json.loads(text)), strict=True))


def _with_tuples(held: list[Any] | dict[str, Any]) -> Any:
    """A summary's lists are tuples, which JSON forgets."""
    if isinstance(held, dict):
        return dict(zip(held, _with_tuples([*held.values()]), strict=True))
    return tuple([_with_tuples(value) if type(value) in (list, dict) else value for value in held])


@contextmanager
def open_journal(path: Path | None, fingerprints: tuple[str, str]) -> Iterator[Journal]:
    """The file is deleted once the block has succeeded. Without a path, the rows are kept in memory."""
    try:
        with closing(sqlite3.connect(path or ":memory:", timeout=0)) as database:
            database.executescript(_SET_UP)
            yield Journal(database, *fingerprints)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise InputError(f"Another study is writing {path}; wait for it, or choose another output.") from None
        if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise InputError(f"{path} is damaged; delete it, and the study starts again.") from None
        raise MachineError(f"The rows cannot be kept in {path} ({error}); free some space, and go on.") from None
    if path:
        path.unlink(missing_ok=True)
