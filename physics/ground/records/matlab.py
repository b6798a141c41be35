"""MATLAB files: vectors of one length are the columns of a table, and so is each matrix, however it is turned."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from physics.errors import InputError
from physics.ground.records import headings, table
from physics.ground.records.grid import Grid
from physics.ground.records.record import Record
from physics.ground.records.sheets import read_sheet
from physics.ground.records.source import Source
from physics.units import Floats

# The oldest version has no mark: a type, two sizes, a zero for real numbers, and a short name.
_OLDEST = re.compile(rb"[\0\x0a\x01\x33]\0\0\0.{8}\0\0\0\0[\2-\x40]\0\0\0[A-Za-z]", re.DOTALL).match
_MOST_COLUMNS = 1000


def recognises(source: Source) -> bool:
    return bool(source.data.startswith(b"MATLAB ") and source.data[126:128] in (b"IM", b"MI")) or bool(
        _OLDEST(source.data)
    )


def read(source: Source) -> Record:
    variables = dict(_flattened(_loaded(source)))
    arrays = {
        name: (value if value.shape[0] >= value.shape[-1] else value.T).astype(float)
        for name, value in variables.items()
        if isinstance(value, np.ndarray) and value.dtype.kind in "fiu" and value.ndim in (1, 2) and value.size > 1
    }
    notes = [f"{name} = {value}" for name, value in variables.items() if isinstance(value, str | float | int)]
    clocks = [name for name, value in arrays.items() if value.ndim == 1 and headings.role_of(name) == headings.TIME]
    tables: dict[str, list[str]] = {}
    for name, value in sorted(arrays.items(), key=lambda item: -len(item[1])):
        alike = [other for other in arrays if len(arrays[other]) == len(value)]
        if value.ndim == 2:
            tables[name] = [*(other for other in alike if other in clocks), name]
        elif name not in clocks:
            vectors = [other for other in alike if arrays[other].ndim == 1]
            tables["+".join(other for other in vectors if other not in clocks)] = vectors
    readers = {
        title: partial(_table, arrays={name: arrays[name] for name in names}, notes=notes)
        for title, names in tables.items()
    }
    return replace(read_sheet(source, readers, "array"), format="MATLAB")


def _loaded(source: Source) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    if source.data.startswith(b"MATLAB 7.3"):
        raise source.problem("is a MATLAB 7.3 file, which is not read; save it again with the option -v7.")
    try:
        with warnings.catch_warnings(action="ignore"):
            for _, shape, _ in whosmat(io.BytesIO(source.data)):
                source.check_size(max(*shape, math.prod(shape) / 10))
            return dict(loadmat(io.BytesIO(source.data), simplify_cells=True))
    except InputError:
        raise
    except Exception:  # SciPy passes on whatever zlib, struct or NumPy raise
        raise source.problem("is a damaged MATLAB file; save it again.") from None


def _flattened(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in variables.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, value


def _table(source: Source, arrays: dict[str, Floats], notes: list[str]) -> Record:
    names, header = [], list(notes)
    for name, value in arrays.items():
        if not np.isfinite(value).all():
            raise source.problem(f"has NaN or infinity in {name}; put numbers there.")
        if value.ndim == 1:
            names.append(name.rpartition(".")[2])
        elif value.shape[1] > _MOST_COLUMNS:
            raise source.wrong_quantity("a square array")
        else:  # its name may be that of one column only, so it counts as a remark
            names += [""] * value.shape[1]
            header.append(name)
    values = np.column_stack(list(arrays.values()))
    grid = Grid(values, np.arange(1, len(values) + 1), [], header, names if any(names) else None, wraps=False)
    return table.record_of(source, grid)
