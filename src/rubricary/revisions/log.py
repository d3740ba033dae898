"""When each worksheet was marked, from one pass over the corpus's history."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rubricary.model.value import Value
from rubricary.reading.discovery import task_id
from rubricary.revisions.git import Repository, normal

RUBRIC, WORKSHEET = "rubric.md", "grade.md"


class Origin(Value, frozen=True):
    """The commit that gave a worksheet its content, and its rubric's path then. A `root` commit has no parent here."""

    commit: str
    date: str
    rubric: str
    root: bool


class _Edit(Value, frozen=True):
    """`blob` is what the file became, or what it was if it is `deleted`."""

    path: str
    blob: str
    deleted: bool


class History:
    """Paths are relative to the corpus. A worksheet keeps its origin when it is moved, or its folder is."""

    def __init__(self, repository: Repository) -> None:
        self._origins: dict[tuple[str, str], Origin] = {}
        self._rubric_paths: dict[str, str] = {}
        self._rubric_blobs: dict[str, dict[str, None]] = defaultdict(dict)
        for header, edits in _commits(repository):
            self._replay(header, edits)
        self._head = _head_blobs(repository)

    def origin(self, worksheet: str) -> Origin | None:
        """`None` if HEAD has no such file, or if a merge made its content."""
        path = normal(worksheet)
        return self._origins.get((path, self._head.get(path, "")))

    def head_blob(self, path: str) -> str | None:
        return self._head.get(normal(path))

    def versions(self, rubric: str) -> list[str]:
        """Every content that the rubric has had, here or before a move, oldest first."""
        blobs = [*self._rubric_blobs.get(normal(rubric), ()), self.head_blob(rubric)]
        return list(dict.fromkeys(filter(None, blobs)))

    def _replay(self, header: str, edits: list[_Edit]) -> None:
        rubrics = [edit for edit in edits if _is(edit.path, RUBRIC)]
        moved_from = _moved_folders(rubrics)
        self._note_rubrics(rubrics, moved_from)
        self._note_worksheets([edit for edit in edits if _is(edit.path, WORKSHEET)], moved_from, header)

    def _note_rubrics(self, rubrics: list[_Edit], moved_from: dict[str, str]) -> None:
        for edit in rubrics:
            if not edit.deleted:
                folder = posixpath.dirname(edit.path)
                if former := self._rubric_paths.get(moved_from.get(folder, folder)):
                    self._rubric_blobs[edit.path] |= self._rubric_blobs[former]
                self._rubric_paths[folder] = edit.path
                self._rubric_blobs[edit.path][edit.blob] = None

    def _note_worksheets(self, sheets: list[_Edit], moved_from: dict[str, str], header: str) -> None:
        commit, date, *parents = header.split()
        gone = {(_task_folder(edit.path), edit.blob): edit.path for edit in sheets if edit.deleted}
        kept_name = {
            (_task_folder(edit.path), _round(edit.path), edit.blob): edit.path for edit in sheets if edit.deleted
        }
        for edit in sheets:
            if not edit.deleted:
                folder = _task_folder(edit.path)
                source = moved_from.get(folder, folder)
                former = kept_name.get((source, _round(edit.path), edit.blob)) or gone.get((source, edit.blob), "")
                rubric = self._rubric_paths.get(folder, posixpath.join(folder, RUBRIC))
                moved = self._origins.get((former, edit.blob))
                self._origins[edit.path, edit.blob] = moved or Origin(commit, date, rubric, not parents)


def _commits(repository: Repository) -> Iterator[tuple[str, list[_Edit]]]:
    """Oldest first. The options override any setting of the user's that would change the output."""
    fields = repository.fields(
        *("-c", "log.showRoot=true", "-c", "log.follow=false", "-c", "diff.relative=false", "log"),
        *("--raw", "-z", "--no-abbrev", "--no-renames", "--no-merges", "--no-show-signature", "--no-color"),
        *("--topo-order", "--reverse", "--format=%H %as %P", "HEAD", "--", repository.pathspec),
    )
    header = ""
    edits: list[_Edit] = []
    remaining = iter(fields)
    for field in remaining:
        if field.lstrip("\n").startswith(":"):
            _, _, old, new, status = field.split()
            path = normal(next(remaining).removeprefix(repository.prefix))
            if old != new and (_is(path, RUBRIC) or _is(path, WORKSHEET)):
                edits.append(_Edit(path, old if status == "D" else new, status == "D"))
        else:
            if edits:
                yield header, edits
            header, edits = field, []
    if edits:
        yield header, edits


def _head_blobs(repository: Repository) -> dict[str, str]:
    entries = (entry.split("\t", 1) for entry in repository.fields("ls-tree", "-r", "-z", f"HEAD:{repository.prefix}"))
    return {normal(path): facts.rpartition(" ")[2] for facts, path in entries}


def _moved_folders(rubrics: Iterable[_Edit]) -> dict[str, str]:
    """Each task folder's former path, where the commit also deleted a rubric with the same id or content."""
    gone = [edit for edit in rubrics if edit.deleted]
    by_id = {_id(edit.path): edit for edit in gone}
    by_blob = {edit.blob: edit for edit in gone}
    return {
        posixpath.dirname(edit.path): posixpath.dirname(former.path)
        for edit in rubrics
        if not edit.deleted and (former := by_id.get(_id(edit.path)) or by_blob.get(edit.blob))
    }


def _id(rubric: str) -> str:
    return task_id(posixpath.basename(posixpath.dirname(rubric)))


def _is(path: str, name: str) -> bool:
    return path.rpartition("/")[2].lower() == name


def _task_folder(worksheet: str) -> str:
    return worksheet.rpartition("/")[0].rpartition("/")[0]


def _round(worksheet: str) -> str:
    return worksheet.rpartition("/")[0].rpartition("/")[2]
