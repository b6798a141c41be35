"""A study's rows as a CSV file."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from physics.files import replacing

_OPENS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def write_rows(path: Path, keys: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    with (
        replacing(path) as temporary,
        temporary.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(keys)
        writer.writerows([_cell(row[key]) for key in keys] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return "'" * value.startswith(_OPENS_A_FORMULA) + value  # a spreadsheet would run it
    return json.dumps(value) if isinstance(value, bool | tuple | dict) else value
