"""Famous records, fetched when first asked for, checked against their checksums, and kept in the user's cache."""

import errno
import os
import time
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from physics.errors import InputError, MachineError, suggestion

PREFIX = "catalogue:"
_SERVER = "https://raw.githubusercontent.com"
_TIMEOUT = 20  # s
_PAUSES = (0.3, 1.0)  # s, before each further try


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
    mirror = os.environ.get("QUAKERESCUE_MIRROR")
    server = (mirror or _SERVER).rstrip("/")
    folder = Path(os.environ.get("QUAKERESCUE_CACHE") or pooch.os_cache("quakerescue")) / entry.name
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT)
    pauses = iter(_PAUSES)
    while True:  # files that have arrived are not fetched again
        try:
            return [
                Path(pooch.retrieve(f"{server}/{address}", checksum, Path(address).name, folder, downloader=downloader))
                for address, checksum in entry.files.items()
            ]
        except (OSError, ValueError) as error:
            sentence, passing = _diagnosis(error, entry, folder, mirror)
        if not passing or (pause := next(pauses, None)) is None:
            raise MachineError(sentence)
        time.sleep(pause)


def _diagnosis(error: Exception, entry: Entry, folder: Path, mirror: str | None) -> tuple[str, bool]:
    """The sentence for a failed download, and whether another try might succeed."""
    from requests import exceptions

    server = f"The mirror {mirror}" if mirror else "The server"
    unless_mirror = "correct or unset QUAKERESCUE_MIRROR" if mirror else ""
    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        status = error.response.status_code
        if status in (404, 410):
            cure = unless_mirror or f"upgrade quakerescue, or get the record from {entry.credit}"
            return f"{server} does not have {entry.title} (error {status}); {cure}.", False
        cure = unless_mirror or "try again later"
        return f"{server} answered error {status} for {entry.title}; {cure}.", status >= 500 or status in (408, 429)
    if isinstance(error, exceptions.SSLError):
        return f"{server} has a certificate that this machine does not trust; check its clock and its proxy.", False
    if isinstance(error, exceptions.ChunkedEncodingError | exceptions.ReadTimeout):
        return f"The download of {entry.title} broke off; try again.", True
    if isinstance(error, exceptions.RequestException) and isinstance(error, ValueError):
        return f"{server} is not a web address that begins with http; {unless_mirror or 'check the proxy'}.", False
    if isinstance(error, exceptions.RequestException):
        cure = f"connect, or {unless_mirror}" if mirror else "connect and try again, or use the preset random"
        return f"{server} cannot be reached for {entry.title}, perhaps because this machine is offline; {cure}.", True
    if not isinstance(error, OSError):
        return f"{server} sent a copy of {entry.title} that fails its checksum; {unless_mirror or 'try later'}.", True
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"The disk of {folder} is full; free some space, or set QUAKERESCUE_CACHE to another folder.", False
    return f"{folder} cannot be written to; set QUAKERESCUE_CACHE to another folder.", False
