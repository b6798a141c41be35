"""What a column's heading says it holds, and in which unit."""

import re

from physics.ground.records import prose
from physics.ground.records.units import UNIT_PATTERN, Unit, find_unit, plain

TIME, INDEX, ACCELERATION, MAGNITUDE, UNKNOWN = "time", "index", "acceleration", "magnitude", "unknown"
_TIME = r"^(t|m?s|m?secs?|seconds)(?![a-z])|time|zeit|temps|tiempo|tempo|tijd|(milli|micro)seconds|elapsed"
_INDEX = r"#|n|no\.?|nr\.?|i|id|idx|index|row|(sample|step|point)( (no\.?|number|#))?|unnamed: 0|"
_TIME_UNITS = {
    r"ms|msecs?|millis\w*": 1e-3,
    r"us|usecs?|micros\w*": 1e-6,
    r"ns|nanos\w*": 1e-9,
    r"min|minutes?": 60.0,
}


def unit_of(heading: str) -> Unit | None:
    """The unit in the heading's last brackets, or else at its end, as in 'acc_g' and 'a / m/s²'."""
    words = plain(heading)
    if brackets := re.findall(r"[(\[]([^()\[\]]*)[)\]]", words):
        if re.search(r"\d\s*[(\[]|[)\]]\s*[*x×/]\s*\d", words) and re.search(r"[*×^]\s*-?\d|\b10+\b", words):
            return None  # a factor
        return next(filter(None, (find_unit(inner.removeprefix("in ")) for inner in reversed(brackets))), None)
    match = re.search(rf"(?:^|(?<!\d)[\s_,:/]+)(?P<unit>{UNIT_PATTERN})$", words)
    return find_unit(match["unit"]) if match else None


def role_of(heading: str) -> str:
    """One of the constants above, or the name of another quantity."""
    words = plain(heading)
    if re.search(r"absolut|magnitude|resultant|total|betrag", words) and not re.search(_TIME, words):
        return MAGNITUDE
    if unit_of(words) and not re.search(r"spectr|\bp?sa\b", words):
        return ACCELERATION
    if quantity := prose.other_quantity(words):
        return quantity
    if re.search(r"[(\[]\s*(mm|cm|m|in|ft)\s*/\s*s(ec)?\s*[)\]]", words):
        return "velocity"
    if re.search(r"[(\[]\s*(mm|cm|m|in|ft)\s*[)\]]", words):
        return "displacement"
    if re.search(r"spectr|\bp?sa\b|^period|^freq", words):
        return "a spectrum"
    if re.search(prose.ACCELERATION, words):
        return ACCELERATION
    if re.search(_TIME, words):
        return TIME
    return INDEX if re.fullmatch(_INDEX, words) else UNKNOWN


def has_own_unit(heading: str) -> bool:
    return bool(re.search(r"[(\[].+[)\]]", heading))


def seconds_per_unit(heading: str) -> float:
    words = plain(heading)
    sizes = (size for pattern, size in _TIME_UNITS.items() if re.search(rf"(?<![a-z])({pattern})(?![a-z])", words))
    return next(sizes, 1.0)
