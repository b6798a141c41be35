"""Reading users' files, and writing so that a failure loses nothing."""

import os
import re
import secrets
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from physics.errors import InputError, listing

PathLike = str | os.PathLike[str]
MAX_TOML_BYTES = 16_000_000


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file inside it.")
        if path.stat().st_size > limit:
            raise InputError(f"{path.name} is larger than the limit of {limit // 10**6} MB; shorten it.")
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"The file {path} does not exist; check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}); check its name and access.") from None


def decode(data: bytes) -> str | None:
    """The text in `data`, or None if it is not text."""
    import charset_normalizer

    matches = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"])
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)  # its best may read ü as Ã¼
    return None if match is None else str(match)


def read_toml(path: Path, newest_format: int) -> dict[str, Any]:
    """The tables of a TOML file, without its `format` key."""
    text = decode(read_bytes(path, MAX_TOML_BYTES))
    if text is None:
        raise InputError(f"{path.name} is not a text file; save it as TOML in UTF-8.")
    if not text.strip():
        raise InputError(f"{path.name} is empty; choose another file.")
    try:
        tables = {key.lower(): value for key, value in tomllib.loads(re.sub(r"\r\n?", "\n", text)).items()}
    except tomllib.TOMLDecodeError as error:
        cause = str(error).replace("at end of document", f"at line {max(len(text.splitlines()), 1)}")
        raise InputError(f"{path.name} is not valid TOML: {cause}; correct that line.") from None
    version = tables.pop("format", 1)
    if type(version) is not int or version < 1:
        raise InputError(f"{path.name} has format = {version!r}; write format = {newest_format}.")
    if version > newest_format:
        raise InputError(
            f"{path.name} has format {version}, newer than the format {newest_format} that this version "
            "reads; upgrade quakerescue."
        )
    return tables


def output_path(path: PathLike, extensions: Collection[str]) -> Path:
    """Refuse, before any work is done, an output that could not be written."""
    target = Path(path).expanduser()
    if target.suffix.lower() not in extensions:
        raise InputError(f"{target.name} has an unknown extension; use {listing(extensions)}.")
    if not os.path.isdir(target.parent):  # noqa: PTH112 - Path.is_dir raises on an overlong name
        raise InputError(f"The folder {target.parent} does not exist; create it or choose another.")
    if os.path.isdir(target):  # noqa: PTH112
        raise InputError(f"{target} is a folder; choose another name.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"The folder {target.parent} cannot be written to; choose another.")
    return target


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file that takes the place of `path` once the block has succeeded."""
    target = path.resolve()
    temporary = target.with_name(f".partial-{secrets.token_hex(4)}{path.suffix}")
    try:
        temporary.touch()
    except PermissionError:
        raise InputError(f"The folder {path.parent} cannot be written to; choose another.") from None
    try:
        yield temporary
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
