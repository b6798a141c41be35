"""A story as it is written: its scenarios and its shots. Nothing here is simulated."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import tomli_w

from physics.errors import InputError, suggestion
from physics.files import PathLike, as_path, output_path, read_toml, replacing
from physics.keys import PATH_KEYS, PLAN_KEY
from physics.parameters import flatten
from physics.scenario import Scenario, changed
from physics.storage import load_from, tables_of
from scenes.view import SPEEDS

FORMAT = 1
STORY_EXTENSIONS = (".mp4", ".webm", ".gif")
MOST_SHOTS, LONGEST_CAPTION = 200, 300
_LONGEST = 3600  # s
_NUMBERS = {
    "start": (0, 1e6),
    "end": (0, 1e6),
    "speed": SPEEDS,
    "hold": (0, _LONGEST),
    "fade": (0, 60),
    "smoothing": (0, 10),
}
_OF_A_CARD = ("card", "caption", "hold", "fade")
_CARD_SECONDS = 3.0

Station = dict[str, Any]  # a camera's name, and what is done to it


@dataclass(frozen=True)
class Shot:
    scenario: str = ""  # none for a plain title card
    versus: str = ""
    set: dict[str, Any] = field(default_factory=dict)
    start: float = 0.0
    end: float | None = None
    speed: float | None = None
    hold: float = 0.0  # s for which its last moment stays
    fade: float = 0.0  # s in which it comes out of the shot before
    view: str = ""
    camera: tuple[Station, ...] = ()  # several make a move
    flight: tuple[Station, ...] = ()  # each is `at` a second of the shot
    smoothing: float = 0.3  # s, of a flight
    card: str = ""
    caption: tuple[str, ...] = ()  # one after another
    graphs: tuple[str, ...] = ()
    without: tuple[str, ...] = ()


@dataclass(frozen=True)
class Script:
    title: str = ""
    theme: str = "light"
    scenarios: dict[str, Scenario] = field(default_factory=dict)  # every one that a shot names
    shots: tuple[Shot, ...] = ()
    path: Path | None = None


def seconds_of(shot: Shot) -> float | None:
    """In the film, unless only its run can tell."""
    if not shot.scenario or shot.end == shot.start:
        return shot.hold
    return shot.hold + (shot.end - shot.start) / shot.speed if shot.end is not None and shot.speed else None


def story_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


@contextmanager
def naming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def read_script(source: PathLike) -> Script:
    path = as_path(source, "The story")
    path = story_files().get(str(path).lower(), path)
    if not (path.suffix or len(path.parts) > 1 or os.path.exists(path)):  # noqa: PTH110 - never raises
        raise InputError(f"There is no story or file {path}; {suggestion(str(path), story_files())}")
    return script_from(read_toml(path, FORMAT), path)


def script_from(tables: Mapping[str, Any], path: Path | None = None) -> Script:
    folder, given = path.parent if path else Path(), tables.get("shot")
    if not (isinstance(given, list) and given):
        raise InputError(f"{path.name if path else 'The story'} has no shots; begin each with a line [[shot]].")
    if len(given) > MOST_SHOTS:
        raise InputError(f"The story has {len(given)} shots, past the limit of {MOST_SHOTS}; split it in two.")
    tables = table_of("The story", tables, ("title", "theme", "scenarios", "shot"))
    if (theme := _text("theme", tables.get("theme", "light")).lower()) not in ("light", "dark"):
        raise InputError(f"There is no theme {theme}; choose light or dark.")
    scenarios, shots = {}, []
    for name, table in table_of("scenarios", tables.get("scenarios", {})).items():
        with naming(f"In scenarios.{name}"):
            changes = table_of("It", table)
            base = _text("scenario", changes.pop("scenario", ""))
            scenarios[name] = changed(load_from(base, folder) if base else Scenario(), changes, folder)
    for number, table in enumerate(given, 1):
        with naming(f"In shot {number}"):
            shots.append(shot := _shot(table, scenarios))
            for name in {shot.scenario, shot.versus} - {"", *scenarios}:
                scenarios[name] = load_from(name, folder, also=scenarios)
    return Script(_text("title", tables.get("title", "")), theme, scenarios, tuple(shots), path)


def table_of(name: str, given: object, known: Collection[str] = ()) -> dict[str, Any]:
    """With its keys in lower case."""
    if not isinstance(given, Mapping):
        raise InputError(f"{name} is not a table; give it keys, as in {{ key = value }}.")
    table = {str(key).lower(): value for key, value in given.items()}
    if len(table) < len(given):
        raise InputError(f"{name} has a key twice, in different letter case; keep one.")
    for key in (key for key in table if known and key not in known):
        raise InputError(f"There is no key {key}; {suggestion(key, known)}")
    return table


def number_of(key: str, given: object, low: float, high: float) -> float:
    if isinstance(given, bool) or not isinstance(given, int | float) or not low <= given <= high:
        raise InputError(f"{key} = {given!r} will not do; give a number from {low:g} to {high:.10g}, without quotes.")
    return float(given)


def _text(key: str, given: object) -> str:
    if not isinstance(given, str):
        raise InputError(f'{key} is not text; write it in quotes, as in {key} = "…".')
    return given.strip()


def _shot(given: object, named: Collection[str]) -> Shot:
    table, values = table_of("It", given, [own.name for own in fields(Shot)]), dict[str, Any]()
    for key, value in table.items():
        several = value if isinstance(value, list | tuple) else [value]
        if key in _NUMBERS:
            values[key] = number_of(key, value, *_NUMBERS[key])
        elif key in ("camera", "flight"):
            values[key] = tuple(table_of(key, {"name": own} if isinstance(own, str) else own) for own in several)
        elif key in ("caption", "graphs", "without"):
            values[key] = tuple(filter(None, (" ".join(_text(key, own).split()) for own in several)))
        elif key in ("scenario", "versus"):
            values[key] = name.lower() if (name := _text(key, value)).lower() in named else name
        else:
            values[key] = table_of(key, value) if key == "set" else _text(key, value)
    if not values.get("scenario"):
        if not values.get("card") or table.keys() - {*_OF_A_CARD}:
            raise InputError('It names no scenario; add one, as in scenario = "resonant", or make it a plain card.')
        values.setdefault("hold", _CARD_SECONDS)
    shot = Shot(**values)
    for key in flatten(shot.set).keys() & {*PATH_KEYS, PLAN_KEY}:
        raise InputError(f"set cannot name a file; give {key} in a table [scenarios.NAME], and name that here.")
    if shot.camera and shot.flight:
        raise InputError("camera and flight both say where to look from; keep one.")
    if max(map(len, (shot.card, *shot.caption))) > LONGEST_CAPTION:
        raise InputError(f"A text is past the limit of {LONGEST_CAPTION} letters; split it into a list of captions.")
    return shot


def tables_for(script: Script, folder: Path | None = None) -> dict[str, Any]:
    """What `script_from` reads. Files are named relative to the `folder`."""
    usual, used = asdict(Shot()), {name for shot in script.shots for name in (shot.scenario, shot.versus)}
    shots = [{key: value for key, value in asdict(shot).items() if value != usual[key]} for shot in script.shots]
    scenarios = {name: tables_of(own, folder) for name, own in script.scenarios.items() if name in used}
    return {"title": script.title, "theme": script.theme, "shot": shots, "scenarios": scenarios}


def save_script(script: Script, path: PathLike) -> None:
    target = output_path(path, (".toml",), inputs=script.scenarios)
    with replacing(target) as temporary:
        temporary.write_text(tomli_w.dumps({"format": FORMAT} | tables_for(script, target.parent)), encoding="utf-8")
