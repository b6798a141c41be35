"""A row's columns. Each of the scenario's own items has some, named `items.NAME.FIELD`."""

from collections.abc import Iterable, Mapping
from typing import Any

from physics.interior.items import PREFIX
from physics.scenario import Scenario

ITEM_FIELDS = ("outcome", "peak_slip_m", "peak_tilt_deg", "down_at_s")
ItemColumns = dict[str, tuple[str, str]]  # each one's item and field


def item_column(name: str, field: str) -> str:
    return f"{PREFIX}{name.lower()}.{field}"


def item_columns(scenario: Scenario) -> ItemColumns:
    return {item_column(item.name, field): (item.name, field) for item in scenario.items for field in ITEM_FIELDS}


def item_cells(columns: ItemColumns, items: Iterable[Mapping[str, Any]] | None) -> dict[str, Any]:
    """`items` is the summary's, which a failed run lacks."""
    by_name = {item["name"]: item for item in items or ()} if columns else {}
    return {column: by_name.get(name, {}).get(field) for column, (name, field) in columns.items()}
