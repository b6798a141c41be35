"""The manual's examples work, and its tables match the code."""

import re
import runpy
from dataclasses import fields
from pathlib import Path

import pytest
from support import ROOT, decoded

import physics
from scenes.graphs.catalogue import GRAPHS
from scenes.view import view_of
from viz.lessons import read_lesson


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def example(page, language):
    path = Path(f"example.{language}")
    path.write_text(re.search(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)[1], encoding="utf-8")
    return path


def test_the_parameter_table_is_current():
    assert runpy.run_path(ROOT / "docs/parameter_table.py")["page"]() == text_of("parameters.md")


def test_every_summary_field_and_graph_is_described():
    assert [field.name for field in fields(physics.Summary) if f"`{field.name}`" not in text_of("commands.md")] == []
    assert [name for name in GRAPHS if f"`{name}`" not in text_of("scenarios.md")] == []


def test_the_examples_work():
    scenario = physics.load(example("scenarios.md", "toml"))
    assert (len(physics.simulate(scenario).summary.periods_s), view_of(scenario).mode) == (3, "3d")
    assert physics.read_record(example("records.md", "csv")).channel().pga_g == pytest.approx(0.0031)
    lesson = read_lesson(example("lessons.md", "toml"))
    assert lesson.right_choice(physics.simulate(lesson.before), physics.simulate(lesson.after)) == 1
    runpy.run_path(example("commands.md", "python"))
    assert len(decoded("quake.mp4")) == 6


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
