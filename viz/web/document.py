"""The HTML of a page: the player's files, and a recording, in one text."""

import base64
import html
import json
import re
from dataclasses import asdict
from graphlib import TopologicalSorter
from importlib.resources import files
from string import Template

from scenes.backends.shading import source
from scenes.cameras.named import ELEVATIONS
from scenes.geometry.graph import Order
from scenes.reel.graphs import SIZE
from scenes.reel.spool import Spool
from scenes.text.words import DISCLAIMER
from scenes.theme import THEMES, Theme
from scenes.view import ZOOMS

_SHADERS = ("placing.glsl", "veil.glsl", "surface.vert", "surface.frag", "depth.vert", "depth.frag")
_IMPORT = re.compile(r'^import [^;]* from "\./(.+)";\n', re.MULTILINE)


def player_file(name: str) -> str:
    return (files("viz.web") / "player" / name).read_text(encoding="utf-8")


def style(name: str) -> str:
    """With the themes' colours, as variables. Until the player chooses, they follow the system."""

    def variables(theme: Theme) -> str:
        colours = (f"--{key}:{colour}" for key, colour in asdict(theme).items() if key != "name")
        return f"{{color-scheme:{theme.name};{';'.join(colours)}}}"

    light, dark = map(variables, THEMES.values())
    themes = f":root{light}@media(prefers-color-scheme:dark){{:root{dark}}}:root[data-theme=dark]{dark}\n"
    return themes + player_file("base.css") + player_file(name)


def _script() -> str:
    """Its modules as one, each after those that it imports. So no two may have the same name at their top level."""
    texts, waiting = dict[str, str](), ["main.js"]
    while waiting:
        if (name := waiting.pop()) not in texts:
            texts[name] = player_file(name)
            waiting += _IMPORT.findall(texts[name])
    order = TopologicalSorter({name: _IMPORT.findall(text) for name, text in texts.items()}).static_order()
    return "".join(re.sub(r"(?m)^export ", "", _IMPORT.sub("", texts[name])) for name in order)


def document(title: str, description: str, described: dict[str, object], spool: Spool, home: str = "") -> str:
    """`described` is the player's `Page`, but for what all pages share. `home` is the address of a site's index."""
    shared = {
        "themes": {name: asdict(theme) for name, theme in THEMES.items()},
        "orders": {own.name: int(own) for own in Order},
        "limits": {"zooms": ZOOMS, "elevations": ELEVATIONS},
        "shaders": {name: source(name) for name in _SHADERS}
        | {own: player_file(own) for own in ("line.vert", "line.frag")},
        "graphSize": SIZE,
    }
    texts, tables = (base64.b64encode(own).decode() for own in spool.finished())
    return Template(player_file("page.html")).substitute(
        title=html.escape(title),
        description=html.escape(description),
        home=home and f'<a href="{html.escape(home)}">All experiments</a>',
        notice=html.escape(f"Earthquake Robot Rescue. {DISCLAIMER}"),
        style=style("page.css"),
        page=json.dumps(described | shared, allow_nan=False).replace("<", r"\u003c"),
        texts=texts,
        tables=tables,
        script=_script(),
    )
