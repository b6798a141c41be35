"""A file being read: its lines, what the user said about it, and the reading of blocks of numbers."""

import math
import re
from array import array
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath

import numpy as np

from physics.errors import InputError
from physics.files import decode
from physics.ground.records.record import MissingDetail, NotAcceleration
from physics.ground.records.units import MAX_STEP, MIN_STEP, Unit
from physics.units import Floats

MAX_BYTES = 1_000_000_000
MAX_SAMPLES = 12_000_000  # in one channel
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?"
RUN_TOGETHER = re.compile(r"(?<=\d)(?=-\d*\.)")  # the place between the two numbers of 1.5-2.2
_LONGEST_HEADER = 1000  # lines
_ROW_PADDING = 10  # writers often fill a block's last row with zeros


@dataclass
class Source:
    name: str  # as messages call it, with the archive or the workbook that it is in
    file_name: str
    data: bytes
    given_unit: Unit | None = None
    given_dt: float | None = None
    sheet: str | None = None
    overruled: bool = False  # the file's own unit gave an impossible peak
    cautions: list[str] = field(default_factory=list)
    unit_used: Unit | None = None

    @cached_property
    def lines(self) -> list[str]:
        self._check_length()
        text = decode(self.data)
        if text is None:
            raise NotAcceleration(
                f"{self.name} is in no known record format or text encoding; save it as a CSV table in UTF-8."
            )
        return text.splitlines()

    def _check_length(self) -> None:
        """Before it is split, since a line in memory takes ten times its size."""
        if len(self.data) > 2 * MAX_SAMPLES:
            count = self.data.count
            rows = max(count(b"\n"), count(b"\r")) - count(b"\n\n") - count(b"\r\n\r\n")
            if rows > MAX_SAMPLES + _LONGEST_HEADER:
                raise self.problem(f"has {rows:,} rows, past the limit of {MAX_SAMPLES:,} samples; shorten it.")

    @property
    def stem(self) -> str:
        return PurePath(self.file_name).stem

    def problem(self, predicate: str) -> InputError:
        return InputError(f"{self.name} {predicate}")

    def wrong_quantity(self, quantity: str) -> NotAcceleration:
        return NotAcceleration(
            f"{self.name} holds {quantity}, not acceleration over time; open the file of acceleration instead."
        )

    def too_short(self) -> InputError:
        return self.problem("holds fewer than two samples; check that it is whole.")

    def wrong_step(self, dt: float, hint: str = "") -> InputError:
        return self.problem(f"has a time step of {dt:g} s, outside {MIN_STEP:g} to {MAX_STEP:g} s; correct it{hint}.")

    def damaged(self, lacking: str, start: int) -> InputError:
        return self.problem(f"lacks {lacking} after line {start + 1}; it is damaged, so download it again.")

    def caution(self, predicate: str) -> None:
        self.cautions.append(f"{self.name} {predicate}")

    def find(self, pattern: str, start: int = 0, end: int | None = None) -> tuple[int, re.Match[str]] | None:
        """The index of the first line that matches, in any letter case, and the match."""
        search = re.compile(pattern, re.IGNORECASE).search
        for index in range(start, len(self.lines) if end is None else min(end, len(self.lines))):
            if match := search(self.lines[index][:1000]):
                return index, match
        return None

    def require(self, what: str, pattern: str, start: int, end: int | None) -> tuple[int, re.Match[str]]:
        if found := self.find(pattern, start, end):
            return found
        raise self.damaged(what, start)

    def sections(self, opening: str) -> list[tuple[int, int]]:
        """The ranges of lines that begin at each match of `opening`."""
        match = re.compile(opening, re.IGNORECASE).match
        starts = [index for index, line in enumerate(self.lines) if match(line)]
        return list(pairwise([*starts, len(self.lines)]))

    def details(self, unit: Unit | None, dt: float | None) -> tuple[float, float]:
        """The unit's size and the step: as the file states them, or else as the user gave them."""
        if unit and self.given_unit and self.overruled:
            self.caution(
                f"states its unit as {unit.name}, which gives an impossible peak, so the given "
                f"{self.given_unit.name} is used."
            )
            unit = None
        if unit and self.given_unit and unit != self.given_unit:
            self.caution(f"states its unit as {unit.name}, so the given {self.given_unit.name} is not used.")
        if dt and self.given_dt and not math.isclose(dt, self.given_dt, rel_tol=1e-3):
            self.caution(f"states its step as {dt:g} s, so the given {self.given_dt:g} s is not used.")
        unit, dt = unit or self.given_unit, self.given_dt if dt is None else dt
        if unit is None or dt is None:
            needs = tuple(name for name, value in (("units", unit), ("dt", dt)) if value is None)
            raise MissingDetail(self.name, needs)
        if not MIN_STEP <= dt <= MAX_STEP:
            raise self.wrong_step(dt)
        self.unit_used = unit
        return unit.size, float(dt)

    def check_size(self, samples: float) -> None:
        if samples > MAX_SAMPLES:
            raise self.problem(f"has {samples:,.0f} samples, past the limit of {MAX_SAMPLES:,}; shorten it.")

    def number(self, text: str, index: int) -> float:
        """One value on the line with that index."""
        word = text.strip()
        if not word:
            raise self.problem(f"has a gap among its values on line {index + 1}; fill it in.")
        try:
            value = float(word.replace("−", "-").replace("D", "e").replace("d", "e"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.problem(f"has '{word[:30]}' among its values on line {index + 1}; put a number there.")
        return value

    def numbers(self, start: int, end: int, width: int | None = None) -> Floats:
        """All values on those lines, row by row, in fields of `width` characters or else between spaces."""
        values = array("d")
        for index in range(start, min(end, len(self.lines))):
            fields = _fields(self.lines[index].rstrip(" \t\x1a\0"), width)
            values.extend([self.number(text, index) for text in fields])
        return np.frombuffer(values)

    def block(self, start: int, end: int, declared: float, width: int | None = None) -> Floats:
        """The `declared` number of values on those lines, which a footer of text may follow."""
        self.check_size(declared)
        end = min(end, len(self.lines))
        while end > start and not re.match(r"\s*([-+.\d]|nan|inf)", self.lines[end - 1], re.IGNORECASE):
            end -= 1
        values = self.numbers(start, end, width)
        count = round(declared)
        if not count <= len(values) <= count + _ROW_PADDING:
            raise self.miscount(count, len(values))
        if values[count:].any():
            self.caution(f"holds {len(values)} values, of which the {count} that it declares are used.")
        return values[:count]

    def miscount(self, declared: int, found: int) -> InputError:
        return self.problem(f"declares {declared} values but holds {found}; get a whole copy, or correct the count.")


def _fields(line: str, width: int | None) -> list[str]:
    if width and "\t" not in line:
        line = line.removeprefix(" ") if len(line) % width == 1 else line  # Fortran's column for the printer
        fields = [line[place : place + width] for place in range(0, len(line), width)]
        if len(line) % width == 0 and not any(" " in field.lstrip() for field in fields):
            return fields
    return RUN_TOGETHER.sub(" ", line).split()
