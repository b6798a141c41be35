"""Zip, tar and gzip archives as agencies and phones serve them: the channels of the one record inside."""

import gzip
import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from physics.errors import InputError, listing
from physics.ground.records import headings
from physics.ground.records.record import MissingDetail, NotAcceleration, Record
from physics.ground.records.source import MAX_BYTES, Source

_MAX_MEMBERS = 2000
_DEEPEST_NESTING = 2
# Formats that are served beside a better record, each giving way to those before it.
_FALLBACKS = (r".* V1A?|K-NET borehole|Sensor Logger total", r"table|Sensor Logger log")


def recognises(source: Source) -> bool:
    return source.data.startswith((b"PK\3\4", b"PK\5\6", b"\x1f\x8b")) or source.data[257:262] == b"ustar"


def read(source: Source, read_member: Callable[[Source], Record]) -> Record:
    records: list[Record] = []
    refusals: list[InputError] = []
    for name, data in sorted(_members(source, source.data), key=lambda member: member[0]):
        member = replace(source, name=f"{name} in {source.name}", file_name=name, data=data, cautions=[])
        try:
            record = read_member(member)
        except (NotAcceleration, MissingDetail) as refusal:
            refusals.append(refusal)
        except InputError:
            if _claims_acceleration(member):
                raise
        else:
            records.append(replace(record, title=source.stem if record.title == member.stem else record.title))
    if not records:
        telling = [refusal for refusal in refusals if isinstance(refusal, MissingDetail) or len(refusals) == 1]
        raise (telling[0] if telling else source.problem("holds no record of acceleration; unpack it and look."))
    best = min(map(_rank, records))
    return _joined(source, [record for record in records if _rank(record) == best])


def _rank(record: Record) -> tuple[bool, int]:
    places = (place for place, pattern in enumerate(_FALLBACKS, start=1) if re.fullmatch(pattern, record.format))
    return record.unheaded, next(places, 0)


def _claims_acceleration(member: Source) -> bool:
    """Whether a file that failed is a damaged record, and not notes or a listing."""
    opening = member.data[:3000].decode("latin-1")
    return any(headings.role_of(line) == headings.ACCELERATION for line in opening.splitlines())


def _joined(source: Source, records: list[Record]) -> Record:
    titles = list(dict.fromkeys(record.title for record in records))
    names = [(channel.name, channel.location, channel.number) for record in records for channel in record.channels]
    if len(titles) > 1:
        examples = listing((f'"{title}"' for title in titles[:2]), "and")
        raise source.problem(f"holds {len(titles)} records, such as {examples}; unpack it and open one.")
    if len(records) > 1 and (len(set(names)) < len(names) or (records[0].format == "table" and len(names) > 3)):
        raise source.problem("holds several versions of its channels; unpack it and open the one you want.")
    channels = tuple(channel for record in records for channel in record.channels)
    if all(channel.number for channel in channels):  # chan10 sorts before chan2
        channels = tuple(sorted(channels, key=lambda channel: channel.number or 0))
    cautions = tuple(caution for record in records for caution in record.cautions)
    return replace(records[0], channels=channels, cautions=cautions)


def _members(source: Source, data: bytes) -> list[tuple[str, bytes]]:
    files: list[tuple[str, bytes]] = []
    pending, unpacked, seen = [(source.file_name, data, 0)], 0, 0
    try:
        while pending:
            packed, data, depth = pending.pop()
            for name, size, load in _entries(packed, data):
                unpacked, seen = unpacked + size, seen + 1
                if unpacked > MAX_BYTES or seen > _MAX_MEMBERS:
                    raise source.problem(
                        f"unpacks to more than {MAX_BYTES // 10**6} MB or {_MAX_MEMBERS} files; "
                        "unpack it and open one record."
                    )
                path = PurePosixPath(name)
                if path.name.startswith(".") or "meta" in path.parts[:-1]:  # macOS's and phyphox's own notes
                    continue
                if path.suffix.lower() not in (".zip", ".gz", ".tar", ".tgz"):
                    files.append((path.name, load()))
                elif depth < _DEEPEST_NESTING and not path.name.endswith(".ps.gz"):
                    pending.append((path.name, load(), depth + 1))
    except InputError:
        raise
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, OSError, EOFError, RuntimeError, ValueError):
        raise source.problem("is a damaged or locked archive; download it again, or unpack it.") from None
    return files


def _entries(name: str, data: bytes) -> Iterator[tuple[str, int, Callable[[], bytes]]]:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    yield info.filename, info.file_size, zipped.open(info).read
    elif data.startswith(b"\x1f\x8b") and gzip.GzipFile(fileobj=io.BytesIO(data)).read(262)[257:] != b"ustar":
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        yield PurePosixPath(name).stem, len(content), lambda: content
    else:
        with tarfile.open(fileobj=io.BytesIO(data)) as tarred:
            for entry in tarred:
                if entry.isfile() and (stream := tarred.extractfile(entry)):
                    yield entry.name, entry.size, stream.read
