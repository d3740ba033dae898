"""Reporting the files that seem to belong to a task, but that nothing reads."""

import unicodedata
from collections.abc import Iterator

from msgspec.structs import replace

from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.model.value import Value
from rubricary.reading.lookalikes import grader_of, meant_as

_ONE_OR_SEVERAL = "A round is either one run in its own folder, or several in its sub-folders."


class Listing(Value, frozen=True):
    """A folder. The paths of its known `files` and of the `others` go by their names in lower case."""

    path: str
    files: dict[str, str]
    others: dict[str, str]
    folders: list["Listing"]
    transcript: str
    is_task: bool
    is_answer: bool

    @property
    def name(self) -> str:
        return unicodedata.normalize("NFC", self.path.rpartition("/")[2])

    @property
    def worksheets(self) -> list[str]:
        return [path for name, path in self.files.items() if grader_of(name) is not None]

    @property
    def prompt(self) -> str:
        return self.files.get("prompt.md") or self.files.get("prompt.txt", "")

    @property
    def all_files(self) -> dict[str, str]:
        return self.files | self.others

    def walk(self) -> Iterator["Listing"]:
        """This folder, and all below it."""
        yield self
        for child in self.folders:
            yield from child.walk()


def overlooked(folder: Listing, round_names: set[str], depth: int | None = None) -> Iterator[Diagnostic]:
    """`depth` is how far the folder lies below a task's, if it does."""
    depth = 0 if folder.is_task else depth
    found = [*_misplaced(folder, depth), *_misnamed(folder, depth)]
    for child in folder.folders:
        found += overlooked(child, round_names, None if depth is None else depth + 1)
    # Other tasks have this round, so whatever is here was meant to count.
    is_round = depth == 1 and folder.name in round_names
    if is_round and not found and not any(each.is_answer for each in (folder, *folder.folders)):
        paths = [path for name, path in folder.all_files.items() if not name.endswith(".reading.md")]
        message = f"No file here is read, so the task has no round {folder.name}."
        fix = "Name the worksheet grade.md, and the transcript result.txt."
        found += (_unread(path, message, fix) for path in paths[:1])
    yield from found


def _misplaced(folder: Listing, depth: int | None) -> Iterator[Diagnostic]:
    if folder.is_answer:
        return
    fix = "Give each run a folder, TASK/ROUND/RUN/, and keep no worksheet or transcript beside them." if depth else ""
    outside = "No rubric.md is in the folder above." if depth is None else "It is in no round's folder."
    message = f"It is not read. {_ONE_OR_SEVERAL}" if depth else outside
    # Outside any task, a name such as grade-scale.md is no sign of a worksheet.
    strays = [path for path in folder.worksheets if depth is not None or path == folder.files.get("grade.md")]
    yield from (finding("stray-worksheet", path, 1, message, fix) for path in strays)
    if folder.transcript and depth is not None and not strays:
        yield _unread(folder.transcript, message, fix or "Move it to TASK/ROUND/.")


def _misnamed(folder: Listing, depth: int | None) -> Iterator[Diagnostic]:
    for name, path in folder.others.items():
        usual = meant_as(name)
        if usual == "grade.md" and folder.is_answer and folder.worksheets and name.startswith("grade"):
            fix = "Name a second grader's grade-NAME.md. Start a copy's name with a word other than `grade`."
            yield _unread(path, "It is not read: only grade.md and grade-NAME.md are scored, and no copy of them.", fix)
        elif usual and _lacks(folder, depth, usual):
            wanted = "result.json, result.md or result.txt" if usual == "result.txt" else usual
            is_astray = usual in ("grade.md", "result.txt") and depth != 1 and not folder.is_answer
            place = f"TASK/ROUND/{wanted}" if is_astray else wanted
            found = _unread(path, "It is not read under this name.", f"Save it as text, named {place}.")
            # It may say what to withhold, so nothing must be published without it.
            yield replace(found, severity="error") if usual == "corpus.yml" else found


def _lacks(folder: Listing, depth: int | None, usual: str) -> bool:
    """Whether such a file belongs hereabouts, and is not here under its usual name."""
    return {
        "corpus.yml": not folder.path and usual not in folder.files,
        "rubric.md": bool(folder.path) and depth is None,
        "prompt.md": folder.is_task and not folder.prompt,
        "probes.yml": folder.is_task and usual not in folder.others,
        "grade.md": depth is not None and not folder.worksheets,
        "result.txt": bool(depth) and not folder.transcript,
    }[usual]


def _unread(path: str, message: str, fix: str) -> Diagnostic:
    return finding("unread-file", path, 1, message, fix)
