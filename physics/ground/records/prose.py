"""What the free text above a record's values says about them."""

import re

from physics.ground.records.naming import direction_of
from physics.ground.records.units import UNIT_PATTERN, Unit, find_unit, plain

ACCELERATION = r"acc(?!ura)|acel|beschleun|加速度"
OTHER_QUANTITIES = {
    "velocity": r"(?<![a-z])(vel(?![a-z])|veloc|speed|geschwind|vitesse)",
    "displacement": r"(?<![a-z])(disp(?![a-z])|displ(?!ay)|d[eé]placement|desplaz|verschieb|position)",
    "raw counts": r"(?<![a-z])counts(?![a-z])",
}
# A unit counts only where it belongs to no number, as it does in 'omega = 6.3 rad/s'.
_PER_TURN = r"(?<![\d.])(?<!\d )((rad|deg[a-z]*|°)\s*[/_]\s*s|\b(dps|rpm)\b)(?![a-z]*[)\]]?\s*[=:]\s*[\d.])"
OTHER_SENSORS = {
    "a rate of turn": rf"{_PER_TURN}|gyro|angular.(vel|rate|acc|speed)|rotation.?(rate|[xyz]\b)|^[wω]_?[xyz]\b",
    "a magnetic field": r"[(\[]\s*[un]t\s*[)\]]|magnetometer|magnetic (field|flux)|^b_?[xyz]\b",
}
_ORDER = r"(?:sequence|order|columns?|components?|channels?)\b[^:=]*[:=](.*)"
_NAME = r"[^\s,;/(\[]+(?:\s*[(\[][^)\]]*[)\]])?"
_VALUE = r"((?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)"
_STEP_WORDS = r"\bdt\b|δt|delta[ _]?t?\b|time[ _]?step|\bstep\b|spacing|spaced|intervals?|increment"
_RATE_WORDS = r"sampl\w*[ _](?:rate|freq\w*)|sampled|\brate\b|\bfs\b"
_BRACKET = r"(?:[ _]*[(\[]?\b(ms|s|sec|hz)\b[)\]]?)?"
_LINK = r"[\s,;\"]*(?:=|:|of|is|at)?[\s,;\"]*"


def stated_unit(text: str) -> Unit | None:
    """The one unit that the text gives for its values. A quoted peak, or a unit with a factor, does not count."""
    words = re.sub(r"(?m)^.*\b(pga|peak|max\w*)\b(?!.*\bunits?\b).*$", "", plain(text))
    end = r"(?![\w/*^]|\s*[*x×/]\s*\d)"
    cued = rf"(?:[(\[]|\bin\b|\bunits?\b[\s,;\"]*(?:of|are|is|=|:)?)[\s,;\"]*(?P<unit>{UNIT_PATTERN}){end}"
    bare = rf"(?<![\w/*.])(?<!\d )(?P<unit>{UNIT_PATTERN}){end}"
    spelt = [match["unit"] for match in re.finditer(cued, words)]
    spelt += [match["unit"] for match in re.finditer(bare, words) if "/" in match["unit"]]
    units = {find_unit(spelling) for spelling in spelt}
    return units.pop() if len(units) == 1 else None


def stated_step(text: str) -> float | None:
    """The step, from words such as 'dt = 0.02', 'spacing of 20 ms' or 'sampling rate: 100 Hz'."""
    words = plain(text)
    if match := re.search(rf"(?:{_STEP_WORDS}){_BRACKET}{_LINK}{_VALUE}\s*(ms|milli|us|s)?", words):
        scale = {"ms": 1e-3, "milli": 1e-3, "us": 1e-6}.get(match[1] or match[3], 1.0)
        step = float(match[2].replace(",", ".")) * scale
        if match[1] or match[3] or step < 1:  # a bare 'step 2' is about something else
            return step
    match = re.search(rf"(?:{_RATE_WORDS}){_BRACKET}{_LINK}{_VALUE}\s*(khz)?", words) or re.search(
        rf"(){_VALUE}\s*()(?:sps\b|samples\s*(?:/|per)\s*s)", words
    )
    if match and (rate := float(match[2].replace(",", "."))) >= 1:
        return 1 / (rate * (1000 if match[3] else 1))
    return None


def stated_count(text: str) -> int | None:
    pattern = (
        r"(?:npts|number of (?:points|samples))\s*[=:]?\s*(\d{1,12})\b(?![.,]\d)"
        r"|^\W*(\d{1,12}) (?:data )?points\b(?! (?:across|per|in a|a ))"
    )
    match = re.search(pattern, plain(text), re.MULTILINE)
    return int(match[1] or match[2]) if match else None


def stated_order(header: list[str], count: int) -> list[str] | None:
    """Headings from words such as 'Columns: time, UD, NS, EW' or 'Column 2: up'. A first column may go unnamed."""
    text = "\n".join(header)
    numbered = dict(re.findall(r"(?i)\bcol(?:umn|\.)? ?(\d+)\s*[:=-]\s*([^,;\n]+)", text))
    readings = [[numbered.get(str(number + 1), "").strip() for number in range(count)]]
    for listed in reversed(re.findall(_ORDER, text, re.IGNORECASE)):
        listed = re.sub(r"\band\b", ",", listed)
        for names in (re.findall(_NAME, listed), [name.strip() for name in re.split("[,;]", listed) if name.strip()]):
            readings.append(["", *names] if len(names) == count - 1 else names)
    fitting = (names for names in readings if len(names) == count and sum(map(bool, map(direction_of, names))) > 1)
    return next(fitting, None)


def stated_component(text: str) -> str | None:
    """The direction of a lone channel, from words such as 'Orientation : UP'."""
    match = re.search(r"(?im)^\W*(?:component|orientation|direction)\s*[:=]\s*([^,;\n]{1,20})\W*$", text)
    return match[1].strip() if match and direction_of(match[1]) else None


def other_sensor(text: str) -> str | None:
    return next((quantity for quantity, pattern in OTHER_SENSORS.items() if re.search(pattern, plain(text))), None)


def other_quantity(text: str) -> str | None:
    """What the text says the values are, if that is not acceleration."""
    words = plain(text)
    for quantity, pattern in OTHER_QUANTITIES.items():
        if re.search(pattern, words) and (quantity == "raw counts" or not re.search(ACCELERATION, words)):
            return quantity
    return None if re.search(ACCELERATION, words) else other_sensor(words)
