"""Writes parameters.md from the declarations. A test keeps the two in step."""

from pathlib import Path

from physics.parameters import declarations
from physics.scenario import Scenario
from scenes.view import View

PAGE = Path(__file__).with_name("parameters.md")
OPENING = """# Parameters

Every key of a [scenario](scenarios.md). `python docs/parameter_table.py` writes this page from the declarations.

| Key | Unit | Default | Allowed | Meaning |
|---|---|---|---|---|
"""


def shown(value):
    if isinstance(value, tuple):
        return ", ".join(value)
    return f"{value:.10g}" if isinstance(value, float) else str(value).lower()


def page():
    rows = []
    for declared in (*declarations(Scenario), *declarations(View, "view.")):
        parameter = declared.parameter
        default = parameter.unset if declared.default is None else shown(declared.default)
        allowed = " to ".join(map(shown, parameter.valid or ())) or shown(declared.choices)
        rows.append(f"| `{declared.key}` | {parameter.unit} | {default} | {allowed} | {parameter.help} |\n")
    return OPENING + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
