"""What a column's heading says it holds, and in which unit."""

import re

from physics.ground.records import naming, prose
from physics.ground.records.units import UNIT_PATTERN, Unit, find_unit, plain

TIME, INDEX, ACCELERATION, MAGNITUDE, UNKNOWN = "time", "index", "acceleration", "magnitude", "unknown"
PERIOD = "period"
_TIME = (
    r"^(t|m?s|m?secs?|seconds)(?![a-z]|\d+[ew]|-n)|time|zeit|temps|tiempo|tempo|tijd|(milli|micro)seconds|elapsed"
    r"|[時时][間间刻]"
)
_PERIOD = r"(natural |spectral )?(p[eé]r[ií]od[eo]?s?|fre[qc]u[a-z]*|freq|tn|周期)\b|f\W+hz"
_INDEX = r"#|n|no\.?|nr\.?|i|id|idx|index|row|(sample|step|point)( (no\.?|number|#))?|unnamed: 0|"
_TIME_UNITS = {
    r"ms|msecs?|millis\w*": 1e-3,
    r"us|usecs?|micros\w*": 1e-6,
    r"ns|nanos\w*": 1e-9,
    r"min|minutes?": 60.0,
    r"h|hrs?|hours?": 3600.0,
    r"d|days?": 86_400.0,
    r"s|se[ckg]\w*|秒|utc|gmt": 1.0,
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
    spaced = words.replace("_", " ")
    if re.match(_PERIOD, spaced) and len(spaced.split()) <= 4 and not re.search(r"[:=]", words):
        return PERIOD
    if (sensed := prose.other_sensor(words)) and not prose.stated_unit(words):
        return sensed
    whole = re.search(r"absolut|magnitude|resultant|total|betrag", words) and not naming.direction_of(heading)
    if whole and not re.search(_TIME, words):
        return MAGNITUDE
    if re.search(r"spectr|\b(p?sa|psv)\b|pseudo", spaced) and not re.search(r"match|compatib", words):
        return "a spectrum"
    if unit_of(words) or re.fullmatch(r"(a|gf) ?[xyz]\d?", spaced):
        return ACCELERATION
    if quantity := prose.other_quantity(words):
        return quantity
    if re.search(r"[(\[]\s*(mm|cm|m|in|ft)\s*/\s*s(ec)?\s*[)\]]", words):
        return "velocity"
    if re.search(r"[(\[]\s*(mm|cm|m|in|ft)\s*[)\]]", words):
        return "displacement"
    if re.search(prose.ACCELERATION, words):
        return ACCELERATION
    if re.search(_TIME, words):
        return TIME
    return INDEX if re.fullmatch(_INDEX, words) else UNKNOWN


def has_own_unit(heading: str) -> bool:
    return bool(re.search(r"[(\[].+[)\]]", heading))


def seconds_per_unit(heading: str) -> float | None:
    """None if its brackets hold no known unit of time."""
    words = plain(heading)
    sizes = (size for unit, size in _TIME_UNITS.items() if re.search(rf"(?<![a-z:])({unit})(?![a-z:'’])", words))
    return next(sizes, None if has_own_unit(words) else 1.0)
