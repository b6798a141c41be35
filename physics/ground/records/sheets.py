"""The choice among the tables of one file: a workbook's sheets, or a MATLAB file's arrays."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from physics.errors import InputError, listing
from physics.ground.records.record import MissingDetail, NotAcceleration, Record
from physics.ground.records.source import Source

CURE = "ground.sheet (or --sheet)"


class SheetProblem(InputError):
    """One sheet cannot be read, and another of the `sheets` may be the one that is wanted."""

    sheets: tuple[str, ...] = ()


def read_sheet(source: Source, readers: Mapping[str, Callable[[Source], Record]], noun: str) -> Record:
    """The one that the user named, or else the first that holds a record."""
    names = list(readers)
    refusals: list[InputError] = []
    for name in names if source.sheet is None else [_named(source, names, noun)]:
        own = replace(source, name=f'{noun} "{name}" of {source.name}' if len(names) > 1 else source.name, cautions=[])
        others = [other for other in names if other != name]
        try:
            record = readers[name](own)
        except NotAcceleration as refusal:
            refusals.append(refusal)
            continue
        except InputError as error:
            if isinstance(error, MissingDetail) or not others or source.sheet is not None:
                raise
            problem = SheetProblem(f"{str(error).removesuffix('.')}, or choose {_quoted(others)} with {CURE}.")
            problem.sheets = (name, *others)
            raise problem from None
        source.cautions += own.cautions
        source.unit_used = own.unit_used
        if source.sheet is None and others:
            source.caution(f'is read from its {noun} "{name}"; {CURE} chooses {_quoted(others)}.')
        title = record.title if source.sheet is None or not others else f"{record.title}: {name}"
        return replace(record, title=title, sheets=(name, *others))
    empty = NotAcceleration(f"{source.name} has no {noun} of numbers; save the record in it.")
    raise refusals[0] if refusals else empty


def _named(source: Source, names: list[str], noun: str) -> str:
    wanted = str(source.sheet).strip().lower()
    for keys in ([name.strip().lower() for name in names], [str(number + 1) for number in range(len(names))]):
        if wanted in keys:
            return names[keys.index(wanted)]
    cure = f"choose {_quoted(names)}" if names else "save the record in it"
    raise source.problem(f'has no {noun} "{source.sheet}" with numbers in it; {cure}.')


def _quoted(names: list[str]) -> str:
    return listing(f'"{name}"' for name in names)
