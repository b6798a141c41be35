"""What a page of text is made of."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Equation:
    tex: str


Block = Heading | Equation | str
