"""The list of `[[items]]`, whose keys are `items.NAME.KEY`."""

from collections.abc import Mapping, Sequence
from typing import Any

from physics.errors import InputError, suggestion
from physics.interior.parameters import MOST_ITEMS, Item
from physics.parameters import flatten, validated

PREFIX = "items."


def items_from(given: object) -> tuple[Item, ...]:
    if not isinstance(given, list | tuple) or not all(isinstance(own, Item | Mapping) for own in given):
        raise InputError("items is a list of tables; give each under a line [[items]], or set items.NAME.kind.")
    if len(given) > MOST_ITEMS:
        raise InputError(f"{len(given)} items are past the limit of {MOST_ITEMS}; take fewer.")
    items: dict[str, Item] = {}
    for number, own in enumerate(given, 1):
        if not isinstance(own, Item):
            values = {"name": f"item {number}"} | flatten(own)
            own = validated(Item, values, f"{PREFIX}{values['name']}.")
        if items.setdefault(own.name.lower(), own) is not own:
            raise InputError(f"Two items are named {own.name}; give each a name of its own.")
    return tuple(items.values())


def with_item_keys(items: Sequence[Item], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes`, with those of single items as one new list. Setting the kind of an unknown name adds an item."""
    others = {key: value for key, value in changes.items() if not key.startswith(PREFIX)}
    if len(others) == len(changes):
        return others
    tables = {item.name.lower(): item.model_dump() for item in items_from(others.get("items", items))}
    for key in (key for key in changes if key not in others):
        name, _, own = key.removeprefix(PREFIX).partition(".")
        if not own:
            raise InputError(f"{key} names no key of an item; write items.NAME.KEY, or a line [[items]] above each.")
        if name not in tables and f"{PREFIX}{name}.kind" not in changes:
            cure = suggestion(name, tables) if tables else f"add it with {PREFIX}{name}.kind = box."
            raise InputError(f"There is no item {name}; {cure}")
        tables.setdefault(name, {"name": name})[own] = changes[key]
    return others | {"items": tuple(tables.values())}
