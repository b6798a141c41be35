"""Writes parameters.md from the declarations. A test keeps the two in step."""

from pathlib import Path

from physics.interior.parameters import Item
from physics.parameters import declarations
from physics.robots.kinds import KINDS
from physics.robots.robot import Robot
from physics.scenario import Scenario
from scenes.view import View

PAGE = Path(__file__).with_name("parameters.md")
OPENING = """# Parameters

Every key of a [scenario](scenarios.md). `python docs/parameter_table.py` writes this page from the declarations.
The graphs, cameras and playback speed in `view` default to what suits the robot; the rover's are shown.
"""
HEAD = "\n| Key | Unit | Default | Allowed | Meaning |\n|---|---|---|---|---|\n"


def shown(value):
    if isinstance(value, tuple):
        return ", ".join(value)
    return f"{value:.10g}" if isinstance(value, float) else str(value).lower()


def table(title, keys):
    rows = []
    for declared in keys:
        parameter = declared.parameter
        default = parameter.unset if declared.default is None else shown(declared.default)
        allowed = " to ".join(map(shown, parameter.valid or ())) or shown(declared.choices)
        rows.append(f"| `{declared.key}` | {parameter.unit} | {default} | {allowed} | {parameter.help} |\n")
    return f"\n## {title}\n{HEAD}{''.join(rows)}"


def page():
    site = [declared for declared in declarations(Scenario) if not declared.key.startswith("robot.")]
    tables = [
        table("The site", site),
        table("[Each item](rooms.md#your-own-things)", declarations(Item, "items.NAME.")),
        table("The view", declarations(View, "view.")),
    ]
    tables.append(table("Every robot", declarations(Robot, "robot.")))
    for kind, (robot, _) in KINDS.items():
        own = [
            declared for declared in declarations(robot, "robot.") if declared.key not in ("robot.kind", "robot.floor")
        ]
        tables.append(table(f"`{kind}`", own))
    return OPENING + "".join(tables)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
