"""What a channel's name says about its sensor: which way it points, and where it stands."""

import re

from physics.ground.records.units import UNIT_PATTERN, plain

UP, DOWN = "z", "down"
# The first that matches counts. Equal results mean parallel sensors; a number is an azimuth.
_DIRECTIONS = {
    "x": r"(a|g|gf|u)?x\d?",
    "y": r"(a|g|gf|u)?y\d?",
    DOWN: r"(?<!up.)(down|dwn|dn)(?!.up)",
    UP: r"up|u-?d\d?|u|ver(t(i[ck]al\w?)?)?|vrt|a?v\d?|(a|g|gf|u)?z\d?|[a-z][nhlg]z|上下|鉛直|垂直|竖向",
    "0": r"n-?s\d?|s-?n|n|nz|north|south|norte|nord|[bcdehs][nhlg]n|南北",
    "90": r"e-?w\d?|w-?e|e-o|e|east|west|este|[bcdehs][nhlg]e|[東东]西",
    "longitudinal": r"l\d?|ln|long(itudinal\w?)?|fp|r|radl|radial|[bcdehs][nhlg]r",
    "transverse": r"t\d?|tr|trans?|transvers[ae]l?|tang|fn|[bcdehs][nhlg]t",
}
_FLIPPED = r"\(-\)|;-"
_FREE_FIELD = r"free.?field|(?<!above )(?<!below )ground(?! (?:floor|level))|surface|reference|table|input"
_BASE = r"(?:sub-?)?basement|base|foundation|ground (?:floor|level)|(?:1st|first) (?:floor|level)|1f"
_ALOFT = (
    r"roof|top|deck|crest|specimen|block|model|(?:floor|store?y|level|piso) ?\d+"
    r"|\d+(?:st|nd|rd|th)? ?(?:f|fl|floor|store?y|level)|floor"
)


def words_of(name: str) -> str:
    """In lower case and without its unit, with 'accV' and 'acc_v' both as 'acc v'."""
    words = plain(re.sub(r"(?<=[a-z])(?=[A-Z](?![A-Za-z]))", " ", name))
    words = re.sub(rf"[(\[]\s*(in )?({UNIT_PATTERN}|v|mv|n)\s*[)\]]|(?<=[\s_]){UNIT_PATTERN}$", " ", words)
    words = re.sub(r"\b(acceleration|accel|acc)(?=([xyzvnetl]|ns|ew|ud)\d?\b)", r"\1 ", words.replace("_", " "))
    return " ".join(words.split())


def direction_of(name: str) -> str:
    """`UP`, `DOWN`, a word for one horizontal line, or nothing if the name does not say."""
    words = words_of(name)
    for direction, pattern in _DIRECTIONS.items():
        if re.search(rf"(?<![a-z\d'])({pattern})(?![a-z\d'])", words):
            return DOWN if direction == UP and re.search(_FLIPPED, words) else direction
    if bearing := re.search(r"\b([ns]) ?(\d{1,2}) ?([ewo])\b", words):
        clockwise = (bearing[1] == "n") == (bearing[3] == "e")
        return str((int(bearing[2]) if clockwise else -int(bearing[2])) % 180)
    if azimuth := re.search(r"\b(\d{1,3}) ?(?:deg|°)|^(0|\d\d|[0-3]\d\d)$", words):
        return str(int(azimuth[1] or azimuth[2]) % 180)
    numbered = re.search(r"\b(?:h|hor\w*? ?|[bcdehs][nhlg])([123])\b", words)
    return f"h{numbered[1]}" if numbered else ""


def location_in(heading: str) -> str:
    """The words of a column's heading that say where its sensor stands, if any."""
    match = re.search(rf"\b({_BASE}|{_FREE_FIELD}|{_ALOFT})\b", words_of(heading))
    return match[1] if match else ""


def is_ground(location: str) -> bool:
    """The free field, or the base of a structure."""
    words = plain(location)
    return bool(re.search(rf"\b({_BASE}|{_FREE_FIELD})\b", words)) and not re.search("roof|deck|crest", words)


def nearness_to_ground(location: str) -> tuple[int, int]:
    """Sorts the free field first, then a base, a place that is not stated, numbered floors upwards, and the rest."""
    words = plain(location)
    if is_ground(words):
        return (1 if re.search(rf"\b({_BASE})\b", words) else 0), 0
    if not words:
        return 2, 0
    floor = re.search(r"\d{1,3}", words)
    return (3, int(floor[0])) if floor and not re.search("roof|top", words) else (4, 0)
