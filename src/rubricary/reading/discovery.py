"""Which folders are tasks and rounds, and which files belong to them."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from rubricary.model.diagnostics import Diagnostic, RubricaryError, UnreadableFileError, finding
from rubricary.model.value import Value
from rubricary.reading.lookalikes import grader_of, meant_as
from rubricary.reading.overlooked import Listing, overlooked
from rubricary.reading.text import read_text
from rubricary.reading.unread_settings import unread_settings

# The JSON export keeps the most, so it is the one read where a round has several.
TRANSCRIPT_NAMES = ("result.json", "result.md", "result.txt", "transcript.json", "transcript.md", "transcript.txt")
LAYOUT = """\
A corpus has one folder for each task, and in it one folder for each round:

  corpus/
    easy/e01-subnets/
      rubric.md
      v1/grade.md
      v1/result.txt

Name the corpus's folder, or run `rubricary init` to start one."""

SHARED_SUFFIX = ".scoring.md"
_IN_A_TASK = ("rubric.md", "rubric.reading.md", "prompt.md", "prompt.txt")
_KNOWN_FILES = frozenset(("readme.md", "corpus.yml", *_IN_A_TASK, *TRANSCRIPT_NAMES))
_SKIPPED = re.compile(
    r"^\.|^#.*#$|~$|\.(?:bak|orig|swp|tmp)$|^(?:__macosx|__pycache__|node_modules|#recycle|#snapshot)$"
)
NOT_ON_WINDOWS = re.compile(r'[<>:"\\|?*\x00-\x1f]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE)
_MARK = re.compile(r"\([\d.]+/|\[[xX]\]")
_CODE = re.compile(r"([^\W\d_]+\d+)[-_]")


class SheetFile(Value, frozen=True):
    """The `grader` of grade.md has no name."""

    grader: str
    path: str
    reading: str


class AnswerFolder(Value, frozen=True):
    """A round's folder, or one of its runs'. grade.md is first among the `worksheets`."""

    round: str
    run: str
    folder: str
    transcript: str = ""
    worksheets: tuple[SheetFile, ...] = ()

    @property
    def place(self) -> str:
        return f"{self.round}/{self.run}" if self.run else self.round

    @property
    def files(self) -> list[str]:
        sheets = (path for each in self.worksheets for path in (each.path, each.reading))
        return [path for path in (*sheets, self.transcript) if path]


class TaskFolder(Value, frozen=True):
    id: str
    folder: str
    parent_name: str
    rubric: str
    prompt: str
    answers: tuple[AnswerFolder, ...]
    reading: str = ""
    # Every scoring section in the corpus that its rubric may link to.
    shared: tuple[str, ...] = ()

    @property
    def rounds(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.round for each in self.answers))

    @property
    def files(self) -> list[str]:
        in_rounds = (path for each in self.answers for path in each.files)
        return [path for path in (self.rubric, self.reading, self.prompt, *in_rounds, *self.shared) if path]


class Layout(Value, frozen=True):
    """Paths are relative to the corpus, spelt as on disk; empty where there is no such file.

    `unread_settings` is those of the `diagnostics` that leave in doubt what is to be hidden.
    """

    tasks: tuple[TaskFolder, ...]
    settings: str
    readme: str
    diagnostics: tuple[Diagnostic, ...]
    unread_settings: tuple[Diagnostic, ...] = ()


def task_id(folder_name: str) -> str:
    name = unicodedata.normalize("NFC", folder_name)
    return code[1] if (code := _CODE.match(name)) else name


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts `v2` before `v10`."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def discover(root: Path) -> Layout:
    if not root.is_dir():
        raise RubricaryError(f"{root} is not a folder. {LAYOUT}")
    search = _Search(root)
    top = search.listing("")
    folders = list(top.walk())
    shared = tuple(path for each in folders for name, path in each.files.items() if name.endswith(SHARED_SUFFIX))
    tasks = [search.task(each, shared) for each in folders if each.is_task]
    tasks.sort(key=lambda task: (natural_order(task.id), task.folder))
    found = (*search.diagnostics, *overlooked(top, {name for task in tasks for name in task.rounds}))
    settings = top.files.get("corpus.yml", "")
    below = [path for each in folders[1:] for name, path in each.all_files.items() if meant_as(name) == "corpus.yml"]
    unread = tuple(unread_settings(root, settings, below))
    found = (*unread, *(each for each in found if not any(each.path == other.path for other in unread)))
    return Layout(tuple(tasks), settings, top.files.get("readme.md", ""), found, unread)


def _is_known(name: str) -> bool:
    is_named = name in _KNOWN_FILES or name.endswith(SHARED_SUFFIX)
    return is_named or grader_of(name.replace(".reading.md", ".md")) is not None


def _answers(folder: Listing) -> Iterator[AnswerFolder]:
    runs = [] if folder.is_task else sorted(folder.folders, key=lambda each: natural_order(each.name))
    for each in (folder, *runs):
        if each.is_answer:
            sheets = [_sheet_file(each, path) for path in each.worksheets]
            sheets.sort(key=lambda sheet: natural_order(sheet.grader))
            run = "" if each is folder else each.name
            yield AnswerFolder(folder.name, run, each.path, each.transcript, tuple(sheets))


def _sheet_file(folder: Listing, path: str) -> SheetFile:
    name = path.rpartition("/")[2]
    return SheetFile(grader_of(name) or "", path, folder.files.get(f"{name[:-3].lower()}.reading.md", ""))


class _Search:
    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self.diagnostics: list[Diagnostic] = []

    def task(self, listing: Listing, shared: tuple[str, ...]) -> TaskFolder:
        names = [self._root.parent.name, self._root.name, *filter(None, listing.path.split("/"))]
        parent, files = unicodedata.normalize("NFC", names[-2]), listing.files
        answers = tuple(answer for each in listing.folders for answer in _answers(each))
        rubric, reading = files["rubric.md"], files.get("rubric.reading.md", "")
        self._check_name(listing.path, rubric)
        for each in answers:
            self._check_name(each.folder, each.files[0])
            if each.run:
                self._check_name(each.folder.rpartition("/")[0], each.files[0])
        return TaskFolder(task_id(names[-1]), listing.path, parent, rubric, listing.prompt, answers, reading, shared)

    def listing(self, folder: str, levels: int = 0) -> Listing:
        """An answer may lie in this folder, or up to `levels` - 1 below it."""
        files: dict[str, str] = {}
        others, folders = {}, []
        for entry in self._entries(folder):
            name = entry.name.lower().replace(".yaml", ".yml")
            path = f"{folder}/{entry.name}" if folder else entry.name
            if _SKIPPED.search(name) or not self._is_nameable(path):
                continue
            if entry.is_symlink() and not self._may_follow(path, name):
                continue
            if entry.is_dir():
                folders.append(path)
            elif name in files:
                self.diagnostics.append(finding("duplicate-file", path, 1, f"{files[name]} is read instead."))
            elif _is_known(name) and (entry.is_file() or entry.is_symlink()):
                files[name] = path
            else:
                others[name] = path
        transcript = next((files[name] for name in TRANSCRIPT_NAMES if name in files), "")
        own = Listing(folder, files, others, [], transcript, is_task=False, is_answer=False)
        is_answer = levels > 0 and bool(transcript or own.worksheets)
        # A copy of the rubric kept beside a worksheet is not another task.
        is_task = "rubric.md" in files and not is_answer
        # `new-round` may have left a blank worksheet in a round that was then given runs.
        may_have_runs = levels > 1 and bool(folders) and not transcript and all(map(self._is_blank, own.worksheets))
        children = [self.listing(path, 2 if is_task else int(may_have_runs)) for path in folders]
        is_answer = is_answer and not any(child.is_answer for child in children)
        return Listing(folder, files, others, children, transcript, is_task, is_answer)

    def _is_blank(self, path: str) -> bool:
        try:
            text = read_text(self._root / path, path)
        except UnreadableFileError:
            return False
        return "(?/" in text and not _MARK.search(text)

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(f"{self._root}/{folder}") as found:
                return sorted(found, key=lambda entry: entry.name)
        except OSError as error:
            message = f"The folder cannot be opened: {error.strerror}."
            self.diagnostics.append(finding("unreadable-file", folder or ".", 1, message, "Check who may read it."))
            return []

    def _check_name(self, folder: str, file: str) -> None:
        name = folder.rpartition("/")[2]
        if NOT_ON_WINDOWS.search(name):
            message = f"Windows cannot hold a folder named `{name}`, in the corpus or in its site."
            fix = "Rename it with letters, digits, `-`, `_` and `.`. In corpus.yml, a round's `model` may be any text."
            self.diagnostics.append(finding("unportable-name", file, 1, message, fix))

    def _is_nameable(self, path: str) -> bool:
        shown = path.encode("utf-8", "replace").decode()
        if shown != path:
            self.diagnostics.append(finding("unreadable-file", shown, 1, "The name is not Unicode.", "Rename it."))
        return shown == path

    def _may_follow(self, path: str, name: str) -> bool:
        """Only links to files within the corpus are followed: a folder within it is read where it really is."""
        target = Path(os.path.realpath(self._root / path))
        if target.is_relative_to(self._root):
            return _is_known(name) and not target.is_dir()
        if _is_known(name) or (target.is_dir() and not self._root.is_relative_to(target)):
            message = "This symbolic link leads out of the corpus, so it is not read or published."
            self.diagnostics.append(finding("link-outside", path, 1, message))
        return False
