"""A parameter is declared once, as an annotated field of a frozen table.

Validation, scenario files, `--set`, the sliders and the parameter reference all read that declaration.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial, reduce
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from physics.errors import InputError, listing, suggestion


def _always(_table: Any) -> bool:
    return True


@dataclass(frozen=True)
class Parameter:
    label: str
    help: str
    unit: str = ""
    valid: tuple[float, float] | None = None
    slider: tuple[float, float] | None = None
    step: float | None = None  # a slider without a step is logarithmic
    unset: str = ""  # what leaving an optional value out means
    advanced: bool = False
    offers: tuple[str, ...] = ()  # the usual values of a text that may have others
    when: Callable[[Any], bool] = _always  # given its table: does the value have any effect?
    within: Callable[[Any], bool] = _always  # the same, given the whole scenario


advanced = partial(Parameter, advanced=True)  # one that the window keeps folded away


@dataclass(frozen=True)
class Declaration:
    """A parameter, with what its field says about it."""

    key: str
    parameter: Parameter
    default: Any
    annotation: Any

    @cached_property
    def types(self) -> tuple[Any, ...]:
        """The plain types that the value may have."""
        if get_origin(self.annotation) in (None, tuple, Literal):
            return (get_origin(self.annotation) or self.annotation,)
        return tuple(get_origin(member) or member for member in get_args(self.annotation))

    @cached_property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.annotation) if get_origin(self.annotation) is Literal else ()

    @cached_property
    def optional(self) -> bool:
        return type(None) in self.types


@cache
def _declaration(table: type[BaseModel], name: str) -> Declaration | None:
    field = table.model_fields[name]
    parameter = next((item for item in field.metadata if isinstance(item, Parameter)), None)
    return None if parameter is None else Declaration(name, parameter, field.default, field.annotation)


class Table(BaseModel):
    """A group of parameters: one table of a scenario file."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @field_validator("*", mode="wrap")
    @classmethod
    def _as_declared(cls, value: Any, convert: Callable[[Any], Any], info: ValidationInfo) -> Any:
        declared = _declaration(cls, info.field_name)
        if declared is None:
            return convert(value)
        value = convert(_as_typed(value, declared))
        if declared.parameter.valid and value is not None:
            low, high = declared.parameter.valid
            for number in value if isinstance(value, tuple) else (value,):
                if not low <= number <= high:
                    limits = f"{low:.10g} to {high:.10g} {declared.parameter.unit}".strip()
                    raise ValueError(f"is out of range; give a value from {limits}.")
        return value


def _as_typed(value: Any, declared: Declaration) -> Any:
    """Accept a value as people type it: any letter case, `none`, or a list with commas."""
    if isinstance(value, bool) and bool not in declared.types:
        raise ValueError("is not a switch; give it a value.")
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if declared.optional and word in ("", "none"):
        return None
    if declared.choices and word not in declared.choices:
        raise ValueError(f"is not known; {suggestion(word, declared.choices)}")
    if tuple in declared.types and "," in word:
        return word.split(",")
    return word if declared.choices else value


def declarations(table: type[Table], prefix: str = "") -> Iterator[Declaration]:
    """Every parameter of `table` and of the tables inside it, under its dotted key. The robot is the default one."""
    for name, field in table.model_fields.items():
        if isinstance(field.default_factory, type) and issubclass(field.default_factory, Table):
            yield from declarations(field.default_factory, f"{prefix}{name}.")
        elif declared := _declaration(table, name):
            yield replace(declared, key=prefix + name)


def _member(table: Any, name: str) -> Any:
    """Of a table, or of a list of tables that have names."""
    if isinstance(table, tuple):
        return next(own for own in table if own.name.lower() == name)
    return getattr(table, name)


def value_of(table: object, key: str) -> Any:
    return reduce(_member, key.split("."), table)


def has_effect(root: Table, key: str) -> bool:
    """Whether a parameter, and each table on the way to it, counts for anything with the present values."""
    table: object = root
    for name in key.split("."):
        if isinstance(table, tuple):
            table = _member(table, name)
            continue
        assert isinstance(table, BaseModel)
        if name not in type(table).model_fields:
            return False
        declared = _declaration(type(table), name)
        if declared and not (declared.parameter.when(table) and declared.parameter.within(root)):
            return False
        table = getattr(table, name)
    return True


def flatten(tables: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """{"a": {"b": 1}} as {"a.b": 1}, with keys in lower case."""
    values: dict[str, Any] = {}
    for name, value in tables.items():
        key = prefix + str(name).strip().lower()
        if isinstance(value, Mapping):
            values |= flatten(value, key + ".")
        else:
            values[key] = value
    return values


def nest(values: Mapping[str, Any]) -> dict[str, Any]:
    """{"a.b": 1} as {"a": {"b": 1}}."""
    tables: dict[str, Any] = {}
    for key, value in values.items():
        *path, name = key.split(".")
        table = tables
        for part in path:
            table = table.setdefault(part, {})
            if not isinstance(table, dict):
                raise InputError(f"There is no key {key}, because {part} is a single value; set that.")
        table[name] = value
    return tables


AnyTable = TypeVar("AnyTable", bound=Table)


def validated(table: type[AnyTable], values: Mapping[str, Any], prefix: str = "") -> AnyTable:
    """Build `table` from dotted keys, or raise an `InputError` that names the key at fault."""
    try:
        return table.model_validate(nest(values))
    except ValidationError as error:
        problem = error.errors()[0]
    key = prefix + ".".join(part for part in problem["loc"] if isinstance(part, str))
    keys = [declared.key for declared in declarations(table, prefix)]
    given = problem["input"]
    cause = problem.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        raise cause
    if problem["type"] == "extra_forbidden":
        wrong = next(iter(flatten({key: given})), key)
        same_name = [known for known in keys if known.rpartition(".")[2] == wrong.rpartition(".")[2]]
        own_table, _, name = wrong.rpartition(".")
        same_name = [
            known for known in keys if known.startswith(f"{own_table}.") and known.endswith(f"_{name}")
        ] + same_name
        cure = f"did you mean {listing(same_name)}?" if same_name else suggestion(wrong, keys)
        raise InputError(f"There is no key {wrong}; {cure}")
    if problem["type"] == "missing" and key not in keys:
        raise InputError(f"The key {key} is missing; add it.")
    if problem["type"] in ("model_type", "dict_type"):
        raise InputError(f"{key} is a table; set the keys inside it, as in {key}.KEY = VALUE.")
    raise InputError(f"{key} = {_shown(given)} {cause or _complaint(problem['type'], problem['msg'])}")


def _shown(value: Any) -> str:
    text = f"{value:.10g}" if isinstance(value, float) and math.isfinite(value) else str(value)
    text = " ".join(text.split()) or '""'
    return text if len(text) <= 60 else text[:57] + "..."


def _complaint(kind: str, message: str) -> str:
    if kind == "finite_number":
        return "is not finite; give an ordinary number."
    if kind.startswith("float"):
        return "is not a number; give one such as 0.5, with a decimal point and no unit."
    if kind.startswith("int"):
        return "is not a whole number; give one such as 3."
    if kind.startswith("bool"):
        return "is neither true nor false; give one of those."
    return f"is not accepted: {message[0].lower()}{message[1:]}."
