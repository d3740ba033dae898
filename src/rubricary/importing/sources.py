"""A tool's file as typed data: JSON, JSON Lines or a ZIP of JSON, within the limits."""

import codecs
import copy
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import regex
import zstandard

from rubricary.importing.values import RefusedError
from rubricary.reading.text import decode

MAX_FILE_BYTES = 1_000_000_000
MAX_MEMBER_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 4_000_000_000

Shape = TypeVar("Shape")

_ZSTANDARD = 93
_CHUNK = 2**20
# Up to a quote that is not escaped, or to where the file was cut. A repeated group would take memory for each escape.
_STRING = rb'".*?"(?<=[^\\](?:\\\\)*")|".*'
# `(*SKIP)(*FAIL)` passes over what was matched before it.
_NOT_A_NUMBER = regex.compile(rb"(?:%b)(*SKIP)(*FAIL)|NaN|-?Infinity" % _STRING, regex.DOTALL)
_HALF_CHARACTER = regex.compile(rb"(?i)(?:\\\\|\\ud[89ab]..\\ud[c-f]..)(*SKIP)(*FAIL)|\\ud[89a-f]..")


class Source(NamedTuple):
    """`keys` is those of its first JSON object, or an archive's members. An archive has no `data`."""

    path: Path
    keys: frozenset[str]
    data: bytes = b""


def open_source(path: Path) -> Source:
    _require_within(path.stat().st_size, MAX_FILE_BYTES, "The file is")
    with path.open("rb") as file:
        is_archive = file.read(4) == b"PK\3\4"
    if is_archive:
        with _archive(path) as archive:
            return Source(path, frozenset(archive.namelist()))
    data = _standard(path.read_bytes())
    if not re.match(rb"\s*\{", data):
        return Source(path, frozenset())
    first_line = re.match(rb"\s*(\{[^\r\n]*\})[ \t]*[\r\n]\s*\{", data)
    return Source(path, frozenset(parse(first_line[1] if first_line else data, dict[str, msgspec.Raw])), data)


def parse(data: bytes, shape: type[Shape], place: str = "") -> Shape:
    """Fields that the shape lacks are skipped and never built, which keeps a large log small in memory."""
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError as error:
        raise RefusedError(f"{place or 'It'} is not as its tool writes it: {error}.") from error
    except (msgspec.DecodeError, RecursionError) as error:
        fault = "is cut off. Copy or export the file again" if "truncated" in str(error) else f"is damaged: {error}"
        raise RefusedError(f"{place or 'It'} {fault}.") from error


def parse_lines(data: bytes, shape: type[Shape]) -> Iterator[Shape]:
    for number, line in enumerate(data.splitlines(), 1):
        if line.strip():
            yield parse(line, shape, f"Line {number}")


def parse_members(path: Path, pattern: str, shape: type[Shape]) -> Iterator[Shape]:
    """The members whose names match. Of two with one name, the last counts."""
    with _archive(path) as archive:
        members = {each.filename: each for each in archive.infolist() if re.fullmatch(pattern, each.filename, re.S)}
        _require_within(sum(each.file_size for each in members.values()), MAX_UNPACKED_BYTES, "Unpacked, it is")
        for name, member in members.items():
            _require_within(member.file_size, MAX_MEMBER_BYTES, f"Unpacked, its member {name} is")
            yield parse(_standard(_unpacked(archive, member)), shape, f"Its member {name}")


def _archive(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise RefusedError("The archive is cut off or damaged. Copy it again once its run has ended.") from error


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Never more than the size that it declares."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, _ZSTANDARD):
        raise RefusedError(f"Its member {member.filename} is packed by an unknown method.")
    try:
        if member.compress_type != _ZSTANDARD:
            with archive.open(member) as file:
                return file.read(member.file_size + 1)
        # zipfile lacks Zstandard before Python 3.14, but hands over the packed bytes if told that they are stored.
        packed = copy.copy(member)
        packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
        del packed.CRC
        with archive.open(packed) as file:
            reader = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            data = reader.read(member.file_size + 1)
        if zlib.crc32(data) != member.CRC:
            raise zipfile.BadZipFile
        return data
    except (zipfile.BadZipFile, zstandard.ZstdError, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise RefusedError(f"Its member {member.filename} is damaged. Copy the file again.") from error


def _standard(data: bytes) -> bytes:
    """Python writes NaN for a missing mark, and JavaScript half an emoji where it cut a text. JSON has neither."""
    if not _is_utf8(data):
        data = decode(data).encode()
    if b"\\ud" in data or b"\\uD" in data:
        data = _HALF_CHARACTER.sub(rb"\\ufffd", data)
    return _NOT_A_NUMBER.sub(b"null", data) if b"NaN" in data or b"Infinity" in data else data


def _is_utf8(data: bytes) -> bool:
    """In chunks, since one emoji makes a text take four bytes for each character."""
    chunks = (data[start : start + _CHUNK] for start in range(0, len(data), _CHUNK))
    try:
        deque(codecs.iterdecode(chunks, "utf-8"), maxlen=0)
    except UnicodeDecodeError:
        return False
    return not data.startswith(codecs.BOM_UTF8)


def _require_within(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise RefusedError(f"{what} {size / 1e6:,.0f} MB; the limit is {limit / 1e6:,.0f} MB. Run it in parts.")
