"""The values of a varied key, from the text in which people type them."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from physics.errors import InputError

MOST_VALUES = 100_000  # of one key
_DIGITS = 12  # so that the table shows 0.3, and the run has exactly that
_RANGE = re.compile(r"[-+.\d][^:]*:.*")
_ITEM = re.compile(r"\[[^\]]*\]|\"[^\"]*\"|[^,\s][^,]*")


def values_from(key: str, given: object) -> tuple[Any, ...]:
    """`given` is FROM:TO:COUNT with an optional :log, or A,B,C, or the values themselves."""
    if isinstance(given, str):
        text = given.strip().replace("−", "-")
        given = _spaced(key, text) if _RANGE.fullmatch(text) else _listed(key, text)
    if not isinstance(given, Iterable):
        raise InputError(f"{key} is varied over the one value {given}; give a list, or a text such as 0.1:1:10.")
    values: list[Any] = []
    for value in given:
        _check_count(key, len(values) + 1)
        values.append(value.tolist() if isinstance(value, np.generic | np.ndarray) else value)
    if not values:
        raise InputError(f"{key} is varied over no values; give a range such as 0.1:1:10, or a list such as 0.1,0.5.")
    return tuple(values)


def spaced(first: float, last: float, count: int, *, log: bool = False) -> list[float]:
    return [float(f"{value:.{_DIGITS}g}") for value in _evenly(first, last, count, log)]


def _evenly(first: float, last: float, count: int, log: bool) -> Iterable[float]:
    if log:
        return np.geomspace(first, last, count)
    values = np.linspace(first, last, count)
    return np.where(np.abs(values) < 1e-14 * max(abs(first), abs(last)), 0.0, values)


def _spaced(key: str, text: str) -> list[float]:
    words = [word.strip().lower() for word in text.split(":")]
    log = words[3:] == ["log"]
    try:
        first, last, count = map(float, words[:3] if log else words)
    except ValueError:
        raise InputError(
            f"{key}={text} is not a range; write FROM:TO:COUNT with decimal points, as in 0.1:2:20 or 0.1:2:20:log."
        ) from None
    if not np.isfinite([first, last]).all():
        raise InputError(f"{key}={text} has an end that is not finite; give ordinary numbers.")
    if not (count >= 1 and count.is_integer()) or (count == 1 and first != last):
        raise InputError(f"{key}={text} does not end in a count of values; give a whole number from 2 up, not a step.")
    if log and min(first, last) <= 0:
        raise InputError(f"{key}={text} is logarithmic but not above zero; raise its lower end, or leave out :log.")
    _check_count(key, count)
    return spaced(first, last, int(count), log=log)


def _listed(key: str, text: str) -> list[Any]:
    if ";" in text and not key.startswith("ground.file"):
        raise InputError(f"{key}={text} has semicolons; put commas between the values, and write decimal points.")
    if text.startswith("[") and text.endswith("]") and not re.search(r"\]\s*,\s*\[", text):
        text = text[1:-1]
    items = [item.strip() for item in _ITEM.findall(text)]
    return [[part.strip() for part in item[1:-1].split(",")] if item[0] == "[" else item.strip("\"'") for item in items]


def _check_count(key: str, count: float) -> None:
    if count > MOST_VALUES:
        raise InputError(f"{key} has more values than the limit of {MOST_VALUES:,} for one key; give fewer.")
