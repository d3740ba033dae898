"""A probe's file in observations/: every answer that it has had, with dates."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from rubricary.files import write_atomically
from rubricary.live.values import same, timestamp
from rubricary.model.diagnostics import UnreadableFileError, finding
from rubricary.model.probes import Failure
from rubricary.model.value import Value
from rubricary.reading.text import read_text

FORMAT = 1
_MOST_BYTES = 50_000_000


class Entry(Value, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One answer. Seeing it again moves `last_seen` alone, so a quiet refresh is a one-line diff.

    `masked` has the `redact.allow` code of each likely secret that was taken out of `values`.
    """

    first_seen: str
    last_seen: str
    kind: str
    target: str
    asked: str
    values: dict[str, Any]
    accepted: str = ""
    masked: tuple[str, ...] = ()


class Outage(Failure, frozen=True, forbid_unknown_fields=True):
    asked: str


class Record(Value, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    format: int
    observations: tuple[Entry, ...]
    failure: Outage | None = None

    def with_answer(self, new: Entry) -> "Record":
        for last in self.observations[-1:]:
            if last.asked == new.asked and same(last.values, new.values):
                again = replace(last, last_seen=new.last_seen, masked=new.masked)
                return Record(FORMAT, (*self.observations[:-1], again))
        return Record(FORMAT, (*self.observations, new))

    def with_failure(self, asked: str, at: str, reason: str) -> "Record":
        since = self.failure.since if self.failure and self.failure.asked == asked else at
        return replace(self, failure=Outage(since, at, reason, asked))

    def with_last_accepted(self, at: str) -> "Record":
        return replace(self, observations=(*self.observations[:-1], replace(self.observations[-1], accepted=at)))


EMPTY = Record(FORMAT, ())


def inside(root: Path, path: str, code: str) -> Path:
    """The file, unless a symbolic link would have us read or write outside the corpus."""
    try:
        if (root / path).resolve().is_relative_to(root.resolve()):
            return root / path
    except (OSError, RuntimeError):
        pass
    message = "A symbolic link leads out of the corpus, or in a circle."
    raise UnreadableFileError(finding(code, path, 1, message, "Replace the link with what it stands for."))


def read_record(root: Path, path: str) -> Record:
    def unreadable(message: str, line: int = 1, fix: str = "") -> UnreadableFileError:
        return UnreadableFileError(finding("bad-observation", path, line, message, fix))

    file = inside(root, path, "bad-observation")
    if not file.exists():
        return EMPTY
    try:
        text = read_text(file, path, _MOST_BYTES)
    except UnreadableFileError as error:
        raise unreadable(error.diagnostic.message) from error
    try:
        data = json.loads(text)
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] != FORMAT:
            raise unreadable(
                f"The file's format is not {FORMAT}, the one that this version reads.", fix="Upgrade Rubricary."
            )
        return _checked(msgspec.json.decode(text, type=Record))
    except json.JSONDecodeError as error:
        raise unreadable(f"This is not valid JSON: {error.msg}.", error.lineno) from error
    except (ValueError, OverflowError, RecursionError, msgspec.DecodeError) as error:
        raise unreadable(f"This is not a record of observations: {error}.") from error


def _checked(record: Record) -> Record:
    times = [time for entry in record.observations for time in (entry.first_seen, entry.last_seen)]
    for time in times + ([record.failure.since, record.failure.at] if record.failure else []):
        if timestamp(datetime.fromisoformat(time)) != time:
            raise ValueError(f"`{time}` is not a time such as 2026-09-11T11:58:00Z")
    return record


def write_record(root: Path, path: str, record: Record) -> None:
    write_atomically(root / path, json.dumps(msgspec.to_builtins(record), indent=2, ensure_ascii=False) + "\n")
