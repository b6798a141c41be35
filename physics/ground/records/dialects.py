"""Tables whose header is in an agency's or an app's own words. Each pattern's group is the value that it finds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from physics.ground.records.record import OWN_FORMAT

_IS = r'[ \t=:,;"]+'
_VALUE = r"(\d*\.?\d+)"
_UNIT = r"([^\s(,;\"]+)"
_GAP = r'[\s,;"]+'


@dataclass(frozen=True)
class Dialect:
    format: str = "table"
    mark: str = ""  # in the header
    title: tuple[str, ...] = ()  # its parts; by default the file's name
    unit: str | None = None
    step: str | None = None
    count: str | None = None
    units: Mapping[str, str] = field(default_factory=dict)  # by a column's heading
    file: str = ""  # in the file's name, where only that tells the sensor
    holds: str | None = None  # a quantity that is not acceleration
    row_by_row: bool = False  # one channel, under a line that names its quantity
    phone: bool = False  # its clock may stall or repeat

    def finds(self, pattern: str | None, header: str) -> str | None:
        match = re.search(pattern, header, re.IGNORECASE | re.MULTILINE) if pattern else None
        return " ".join(match[1].split()) if match else None


_LOGGER = rf'^"?time{_GAP}seconds_elapsed'
_LOGGER_AXES = rf"{_LOGGER}({_GAP}[xyz]){{3}}\W*$"
_IN_SI = {"[xyz]": "m/s^2"}

DIALECTS = (  # the first that fits
    Dialect(OWN_FORMAT, rf'^"?time_s{_GAP}ground_acceleration_x_g'),
    Dialect(
        "CWA",
        r"^\W*DataSequence\s*:",
        title=(r"Origin Time[^:]*:(.*)", r"StationCode\s*:(.*)"),
        unit=rf"AmplitudeUnit{_IS}{_UNIT}",
    ),
    Dialect(
        "JMA",
        r"^\W*SITE CODE\s*=",
        title=(rf"INITIAL TIME{_IS}([\d ]+)", rf"SITE CODE{_IS}([^,\n]*)"),
        unit=rf"^\W*UNIT{_IS}{_UNIT}",
    ),
    Dialect(
        "AFAD",
        r"^\W*RAW PGA VALUES",
        title=(r"EARTHQUAKE DATE\s*:(.*)", r"^(?:PLACE|STATION)\s*:(.*)"),
        unit=r"RAW PGA VALUES\s*\(([^)]*)\)",
        count=rf"NUMBER OF DATA{_IS}(\d+)",
    ),
    Dialect(
        "UNAM ASA",
        r"^\W*UNIDADES DE LOS DATOS",
        title=(r"FECHA DEL SISMO[^:]*:(.*)", r"NOMBRE DE LA ESTACION\s*:(.*)"),
        unit=rf"UNIDADES DE LOS DATOS{_IS}{_UNIT}",
        step=rf"INTERVALO DE MUESTREO, C1-C6[^:]*:[ /]*{_VALUE}",
        count=r"NUM\. TOTAL DE MUESTRAS, C1-C6[^:]*:[ /]*(\d+)",
    ),
    Dialect(
        "old ITACA",
        r"^Time Increment \(s\)\s*:.*\nNumber of Data\s*:",
        title=(r"^Event Date & Time\s*:(.*)", r"^Station[^:]*:(.*)"),
        unit=r"time (?:series|history) in (\S+)",
        count=rf"^Number of Data{_IS}(\d+)",
        row_by_row=True,
    ),
    # Sensor Logger heads the file of every sensor alike. Its uncalibrated unit depends on the phone.
    Dialect("Sensor Logger", _LOGGER, file="gyroscope", holds="a rate of turn"),
    Dialect("Sensor Logger", _LOGGER, file="magnetometer", holds="a magnetic field"),
    Dialect("Sensor Logger", _LOGGER, file=r"(?<![a-z])gravity\W*(\d+\W*)?\.csv", holds="the direction of gravity"),
    Dialect("Sensor Logger", _LOGGER_AXES, file=r"(?<!watch)accelerometer(?!uncal)", units=_IN_SI, phone=True),
    Dialect("Sensor Logger total", _LOGGER_AXES, file="totalacceleration", units=_IN_SI, phone=True),
    Dialect("Sensor Logger log", _LOGGER, phone=True),
    Dialect(
        "Physics Toolbox",
        rf'\bgFx\b|^"?time{_GAP}(ax\b.*\bay\b.*\baz\b.*\ba(T|Total)\b)',
        units={"gf[xyz]": "g", "a[xyz]": "m/s^2"},
        phone=True,
    ),
    Dialect(),
)

_HEADINGS = r"(?![#%]|.*([=:]|\d\d))"  # a line that is no comment, and states no value
_STOREYS = r"(?=.*(store?y|floor|level|height)).*(mass|weight|stiffness)|(?=.*mass).*stiffness"
# Files that people give as a record by mistake: a mark in the first lines, and what to say.
IMPOSTORS = {
    r"^(\[(ground|building|robot|rubble|view)\]|(ground|building|robot)\.\w+ *=|format = \d+$)": (
        "is a scenario, not a record; open it as the scenario, under a name that ends in .toml."
    ),
    rf"\A(?!(?s:.*)(time|acc|\(g\)|gal|/s))(?s:.*)^{_HEADINGS}({_STOREYS})": (
        "is a table of storeys, not a record; give its numbers as building.masses and building.stiffnesses."
    ),
    r"\boutcome\b.*\bpeak_ground_acceleration_g\b|\bpeak_ground_acceleration_g\b.*\boutcome\b": (
        "is a study's table of results, not a record; open a file of acceleration over time instead."
    ),
    r"^\s*<(!doctype html|html)": "is a web page, not a record; download the record itself.",
}


def dialect_of(header: str, file: str) -> Dialect:
    return next(
        dialect
        for dialect in DIALECTS
        if re.search(dialect.mark, header, re.IGNORECASE | re.MULTILINE) and re.search(dialect.file, file.lower())
    )
