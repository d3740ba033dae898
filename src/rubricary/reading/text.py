"""Bytes to text, however an editor saved them."""

import codecs
import re
import unicodedata
from pathlib import Path

from rubricary.model.diagnostics import UnreadableFileError, finding

MAX_DOCUMENT_BYTES = 2_000_000
MAX_TRANSCRIPT_BYTES = 50_000_000
MAX_LINE_LENGTH = 50_000

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_ODD_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
# Pasted terminal colour codes, and characters that take no room.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,40}[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]"
)
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")


def read_text(file: Path, path: str, limit: int = MAX_DOCUMENT_BYTES) -> str:
    """The file's text with `\\n` line ends. `path` is how findings name it."""
    try:
        size = file.stat().st_size
        if size > limit:
            message = f"The file is {size / 1e6:.1f} MB; the limit is {limit / 1e6:g} MB."
            raise UnreadableFileError(finding("over-limit", path, 1, message))
        return decode(file.read_bytes())
    except OSError as error:
        message = f"The file cannot be opened: {error.strerror}."
        fix = "Check that it exists and may be read."
        raise UnreadableFileError(finding("unreadable-file", path, 1, message, fix)) from error


def read_document(file: Path, path: str) -> str:
    """A file that a person typed: also checked against the limits, and rid of look-alike characters."""
    return clean_document(read_text(file, path), path)


def clean_document(text: str, path: str) -> str:
    if "\0" in text.rstrip("\0"):
        raise UnreadableFileError(finding("unreadable-file", path, 1, "The file is binary, not text."))
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := _conflict_outside_code(text)):
        raise UnreadableFileError(finding("merge-conflict", path, marker, "A merge conflict is unresolved here."))
    if len(text) > MAX_LINE_LENGTH:
        for number, line in enumerate(text.split("\n"), 1):
            if len(line) > MAX_LINE_LENGTH:
                message = f"The line has {len(line):,} characters; the limit is {MAX_LINE_LENGTH:,}."
                raise UnreadableFileError(finding("over-limit", path, number, message))
    return _INVISIBLE.sub("", _ODD_SPACES.sub(" ", unicodedata.normalize("NFC", text)))


def decode(data: bytes) -> str:
    text = _decode(data).removeprefix("\ufeff")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    # UTF-16 with no mark: mostly-Latin text has a zero in every other byte.
    head = data[:400]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 4, 1) and min(even, odd) <= len(head) // 40:
        return data.decode("utf-16-le" if odd > even else "utf-16-be", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # Byte by byte, since two editors may each have written a part of the file.
        return _STRAY_BYTES.sub(_as_windows_1252, data.decode("utf-8", "surrogateescape"))


def _as_windows_1252(stray: re.Match[str]) -> str:
    return stray[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")


def _conflict_outside_code(text: str) -> int:
    """The line of the first conflict marker, or 0. Markers within one code fence are quoted evidence."""
    fenced = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced and _CONFLICT.match(line):
            return number
    return 0
