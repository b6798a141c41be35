"""Reading users' files, and writing so that a failure loses nothing."""

import os
import re
import secrets
import shutil
import stat
import sys
import tomllib
import zlib
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import BaseModel

from physics.errors import InputError, listing, wrong_kind

PathLike = str | os.PathLike[str]
MAX_TOML_BYTES = 16_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp932"]  # the likeliest first
_PROSE = ("title", "description")
_CLAIM = "in-use"
_protected: set[Path] = set()


def protect(path: Path) -> Path:
    """For an input that no scenario names by its path, such as the scenario's own file: no output will replace it."""
    _protected.add(path.absolute())
    return path


def as_path(given: object, name: str) -> Path:
    """What a caller passed as a path, with `~` expanded."""
    if not isinstance(given, str | bytes | os.PathLike) or "\0" in os.fsdecode(given):
        raise wrong_kind(name, given, "give a file's path")
    return Path(os.path.expanduser(os.fsdecode(given)))  # noqa: PTH111 - never raises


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

    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)  # its best reads ü as Ã¼
    return None if match is None else str(match)


def read_toml(path: Path, newest_format: int) -> dict[str, Any]:
    """The tables of a TOML file, without its `format` key."""
    text = decode(read_bytes(protect(path), MAX_TOML_BYTES))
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


def output_path(path: PathLike, extensions: Collection[str], *, inputs: object = ()) -> Path:
    """Refuse, before any work is done, an output that could not be written, or that one of `inputs` names."""
    target = as_path(path, "The output")
    if target.suffix.lower() not in extensions:
        raise InputError(f"{target.name} has an unknown extension; use {listing(extensions)}.")
    for folder in (target.parent, Path(os.path.realpath(target)).parent):
        if not os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises on an overlong name
            raise InputError(f"The folder {folder} does not exist; create it or choose another.")
    keep_apart([target], inputs)
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"The folder {target.parent} cannot be written to; choose another.")
    return target


def keep_apart(outputs: Iterable[Path], inputs: object, *, may_coincide: bool = False) -> None:
    """Refuse outputs that cannot be replaced, or of which one is an input or another output, by any path or link.

    `inputs` is whatever the work is given: paths, scenarios, a study, or lists of those. See `_names_in`.
    """
    written: dict[Hashable, Path] = {}
    for output in outputs:
        _check_replaceable(output)
        first = written.setdefault(_identity(output) or os.path.realpath(output), output)
        if first is not output and not may_coincide:
            raise InputError(f"{first} and {output} are one file, which cannot hold both; give one another name.")
    # A scenario may be saved over the file that it was opened from.
    saving = all(output.suffix.lower() == ".toml" for output in written.values())
    protected = [path for path in tuple(_protected) if not (saving and path.suffix.lower() == ".toml")]
    for name in dict.fromkeys(_names_in((inputs, protected))):
        if same := written.get(_identity(name)):
            what = "an input" if same.name == Path(name).name else f"the input {name} under another name"
            raise InputError(f"{same} is {what}, and would be lost; give the output another name.")


def _names_in(given: object) -> Iterator[str]:
    """Every text inside it, since any may name a file. So a new key or option is covered without being listed."""
    if isinstance(given, str | os.PathLike):
        yield os.path.expanduser(os.fsdecode(given))  # noqa: PTH111 - never raises
    elif isinstance(given, Mapping):
        yield from _names_in([value for key, value in given.items() if key not in _PROSE])
    elif isinstance(given, list | tuple):
        for item in given:
            yield from _names_in(item)
    elif isinstance(given, BaseModel):
        yield from _names_in(dict(given))
    elif is_dataclass(given):
        yield from _names_in({field.name: getattr(given, field.name) for field in fields(given)})


def _identity(path: PathLike) -> Hashable:
    """The same for every path and link to one file; None if there is no such file."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(path))


def _check_replaceable(output: Path) -> None:
    try:
        mode = output.stat().st_mode
    except (FileNotFoundError, PermissionError):
        return
    except OSError as error:
        raise InputError(f"{output} cannot be written ({error.strerror}); choose another name.") from None
    if not stat.S_ISREG(mode):
        raise InputError(
            f"{output} is {'a folder' if stat.S_ISDIR(mode) else 'a device or a pipe'}; choose another name."
        )
    if sys.platform == "win32":  # where an open file cannot be replaced
        try:
            output.open("r+b").close()
        except PermissionError:
            raise _held(output) from None


def _held(path: Path) -> InputError:
    return InputError(f"{path} is open in another program, or protected; close it there, or choose another name.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file that takes the place of `path` once the block has succeeded."""
    target = path.resolve()
    with partial_folder(target) as folder:
        temporary = folder / f"new{path.suffix}"
        temporary.touch(target.stat().st_mode & 0o777 | 0o600 if target.exists() else 0o666)
        yield temporary
        put_in_place(temporary, target)


def put_in_place(finished: Path, target: Path) -> None:
    """A file that is replaced hands on its permissions and its owners, as far as the system lets it."""
    with suppress(OSError):
        shutil.copystat(target, finished)
        os.utime(finished)
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(finished, -1, target.stat().st_gid)
            os.chown(finished, target.stat().st_uid, -1)
    try:
        finished.replace(target)
    except PermissionError:
        raise _held(target) from None


@contextmanager
def partial_folder(target: Path) -> Iterator[Path]:
    """A hidden folder beside `target` to write in. Those that killed exports to the same name left are cleared."""
    prefix = f".partial-{zlib.crc32(os.fsencode(target.name)):08x}-"
    for earlier in target.parent.glob(f"{prefix}*"):
        with suppress(OSError):  # its export is still at work
            _claim(earlier).close()
            (earlier / _CLAIM).unlink()
            shutil.rmtree(earlier)
    folder = target.with_name(prefix + secrets.token_hex(4))
    try:
        folder.mkdir()
    except PermissionError:
        raise InputError(f"The folder {target.parent} cannot be written to; choose another.") from None
    try:
        with _claim(folder):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _claim(folder: Path) -> BinaryIO:
    """While this file is open, nobody else can lock it, nor on Windows delete it. A process's death closes it."""
    claim = (folder / _CLAIM).open("ab")
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            claim.close()
            raise
        except OSError:
            pass  # some network drives have no locks
    return claim
