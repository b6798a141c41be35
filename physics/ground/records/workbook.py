"""Excel workbooks: the first sheet that holds a record, read as a table whose lines are its rows."""

import io
import warnings
from dataclasses import replace

from physics.ground.records import table
from physics.ground.records.record import NotAcceleration, Record
from physics.ground.records.source import Source

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def recognises(source: Source) -> bool:
    data = source.data
    if not data.startswith(b"PK"):
        return data.startswith(_OLD_EXCEL)
    return b"xl/workbook.xml" in data[data.find(b"PK\1\2", max(0, len(data) - 65_000)) :]


def read(source: Source) -> Record:
    if source.data.startswith(_OLD_EXCEL):
        raise NotAcceleration(f"{source.name} is an old Excel workbook; save it as .xlsx or CSV.")
    refusals = []
    for text in _sheets(source):
        try:
            return table.read(replace(source, data=text.encode("utf-8-sig")))
        except NotAcceleration as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else source.problem("has no sheet with cells; save the record in it.")


def _sheets(source: Source) -> list[str]:
    import openpyxl

    def text(cell: object) -> str:
        return "" if cell is None else " ".join(str(cell).replace(";", ",").split())

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
            sheets = [sheet.iter_rows(values_only=True) for sheet in book.worksheets]
            return ["\n".join(";".join(map(text, row)) for row in rows) for rows in sheets]
    except Exception:  # openpyxl passes on whatever zipfile, zlib or the XML parser raise
        raise source.problem("is a damaged workbook; save it again as .xlsx or CSV.") from None
