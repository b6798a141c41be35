"""A folder of pages with an index, ready for any static host."""

import base64
import html
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from physics.errors import InputError
from physics.files import PathLike, as_path, keep_apart, partial_folder, put_in_place, read_toml
from physics.progress import Progress
from physics.storage import DEFAULT_PRESET, load
from scenes.text.words import DISCLAIMER
from viz.gallery.catalogue import picture_of
from viz.lessons import FORMAT, lesson_at
from viz.web.document import player_file, style
from viz.web.page import page_of
from viz.web.plan import PagePlan, plan_page

INDEX = "index.html"
_OURS = b'<meta name="generator" content="quakerescue">'
_STEPS = 100  # of progress, for each page


@dataclass(frozen=True)
class _Entry:
    group: str
    file: str
    plan: PagePlan
    picture: Path

    @property
    def card(self) -> str:
        title, line = self.plan.heading
        title, line = map(html.escape, (title, self.plan.lesson.question if self.plan.lesson else line))
        picture = base64.b64encode(self.picture.read_bytes()).decode() if self.picture.exists() else ""
        image = f'<img src="data:image/jpeg;base64,{picture}" alt="">' if picture else ""
        return f'<a href="{self.file}">{image}<h3>{title or self.file}</h3><p>{line}</p></a>'


def write_site(sources: Sequence[str], folder: PathLike, progress: Progress) -> Path:
    """Of those scenarios and lessons, or else of the shipped choice. Gives its index."""
    tables = [{"scenario": own} for own in sources] or read_toml(Path(__file__).with_name("site.toml"), 1)["pages"]
    entries, target = [_entry(**table) for table in tables], as_path(folder, "The site's folder")
    names = [INDEX, *(own.file for own in entries)]
    _check(target, names, entries)
    with partial_folder(target.resolve()) as partial:
        for number, entry in enumerate(entries):

            def report(done: int, total: int, before: int = number * _STEPS) -> None:
                progress(before + _STEPS * done // total, _STEPS * len(entries))

            (partial / entry.file).write_text(page_of(entry.plan, report, INDEX), encoding="utf-8")
        (partial / INDEX).write_text(_index(entries), encoding="utf-8")
        target.mkdir(exist_ok=True)
        for name in names:
            put_in_place(partial / name, target / name)
    return target / INDEX


def _entry(
    scenario: str,
    name: str = "",
    changes: dict[str, object] | None = None,
    vary: dict[str, object] | None = None,
    versus: str | None = None,
    view: str | None = None,
) -> _Entry:
    plan = plan_page(scenario, changes=changes, vary=vary or {}, versus=versus and load(versus), view=view)
    lesson = lesson_at(scenario)
    stem = re.sub(r"[^a-z0-9]+", "-", Path(name or scenario).stem.lower()).strip("-") or "page"
    preset = str(read_toml(lesson, FORMAT).get("scenario", DEFAULT_PRESET)) if lesson else scenario
    group = "Predict, then see" if lesson else "Find out for yourself" if vary else "Watch and explore"
    return _Entry(group, f"{stem}.html", plan, picture_of(preset.lower()))


def _check(target: Path, names: list[str], entries: list[_Entry]) -> None:
    if not os.path.isdir(target.resolve().parent) or os.path.isfile(target):  # noqa: PTH112, PTH113 - they never raise
        raise InputError(f"{target} cannot be made a folder; choose a new or an empty one, inside one that exists.")
    for name in (name for name in names if names.count(name) > 1):
        raise InputError(f"Two pages of the site would be named {name}; rename one's file, or name it only once.")
    keep_apart(paths := [target / name for name in names], [own.plan.inputs for own in entries])
    for path in filter(Path.exists, paths):
        with path.open("rb") as file:
            if _OURS not in file.read(1000):
                raise InputError(f"{path} was not made by quakerescue, and would be lost; choose another folder.")


def _index(entries: list[_Entry]) -> str:
    sections = (
        f"<h2>{group}</h2><nav>{''.join(own.card for own in entries if own.group == group)}</nav>"
        for group in dict.fromkeys(own.group for own in entries)
    )
    return Template(player_file(INDEX)).substitute(
        style=style("index.css"), groups="".join(sections), notice=DISCLAIMER
    )
