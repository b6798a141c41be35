"""Famous records, fetched when first asked for, checked against their checksums, and kept in the user's cache."""

import os
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from physics.errors import InputError, MachineError, suggestion

PREFIX = "catalogue:"
_SERVER = "https://raw.githubusercontent.com"
_TIMEOUT = 20  # s


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    credit: str
    files: dict[str, str]  # address on the server: SHA-256


@cache
def entries() -> dict[str, Entry]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: Entry(name, **table) for name, table in tables.items()}


def entry_for(reference: str) -> Entry | None:
    """The entry that `catalogue:NAME` refers to; None for any other text."""
    if not reference.lower().startswith(PREFIX):
        return None
    name = reference[len(PREFIX) :].lower()
    if name not in entries():
        raise InputError(f"The catalogue has no record {name}; {suggestion(name, entries())}")
    return entries()[name]


def fetch(entry: Entry) -> list[Path]:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    server = os.environ.get("QUAKERESCUE_MIRROR", _SERVER).rstrip("/")
    folder = Path(os.environ.get("QUAKERESCUE_CACHE") or pooch.os_cache("quakerescue")) / entry.name
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT)
    try:
        return [
            Path(pooch.retrieve(f"{server}/{address}", checksum, Path(address).name, folder, downloader=downloader))
            for address, checksum in entry.files.items()
        ]
    except ValueError:
        raise MachineError(f"The download of {entry.title} failed its checksum; try again later.") from None
    except PermissionError:
        raise MachineError(f"{folder} cannot be written to; set QUAKERESCUE_CACHE to another folder.") from None
    except OSError:
        raise MachineError(
            f"{entry.title} could not be downloaded, perhaps because this machine is offline; "
            "connect and try again, or use the preset random."
        ) from None
