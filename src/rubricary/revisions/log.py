"""What each worksheet and each rubric has been, from one pass over the corpus's history."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from rubricary.reading.discovery import SHARED_SUFFIX, task_id
from rubricary.revisions.git import Repository, normal
from rubricary.revisions.snapshot import identify_files

RUBRIC, RUBRIC_READING = "rubric.md", "rubric.reading.md"
SETTINGS = ("corpus.yml", "corpus.yaml")


class Commit(NamedTuple):
    """`prefix` is where it has the corpus. The work tree is a commit with no `name`, whose `parent` is HEAD."""

    name: str
    date: str
    parent: str
    prefix: str


class Origin(NamedTuple):
    """Where a file in a task's folder first had the content `blob`, and the path of the task's rubric there."""

    commit: Commit
    blob: str
    rubric: str


class _Edit(NamedTuple):
    """`blob` is what the file became, or what it was if it is `deleted`."""

    path: str
    blob: str
    deleted: bool

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2].lower()


class History:
    """Paths are relative to the corpus. A file keeps its past when its round, its task or the corpus is moved."""

    def __init__(self, repository: Repository, former_ids: Mapping[str, Iterable[str]]) -> None:
        self._ids_now = {old: new for new, olds in former_ids.items() for old in olds}
        self._rubric_paths: dict[str, str] = {}
        # By task folder, then by the path within it, then by blob. Oldest first, as are the others.
        self._origins: dict[str, dict[str, dict[str, Origin]]] = defaultdict(lambda: defaultdict(dict))
        # An empty name stands for a time with no corpus.yml.
        self.settings: dict[str, None] = {}
        self.shared: dict[str, dict[str, None]] = defaultdict(dict)
        # Every command waits for these, and none needs another's answer.
        with ThreadPoolExecutor() as threads:
            commits = threads.submit(_commits, repository, "HEAD")
            head = threads.submit(repository.listing, "HEAD", "-r", paths=[repository.pathspec])
            changed = set(filter(_is_followed, repository.uncommitted(repository.pathspec)))
        self._now = {normal(path.removeprefix(repository.prefix)): entry.id for path, entry in head.result().items()}
        # The blob that each would be, by its path as it is spelt on disk.
        self.uncommitted = identify_files(repository, repository.top / repository.prefix, sorted(changed))
        gone = sorted(path for path in map(normal, changed - self.uncommitted.keys()) if path in self._now)
        edits = [_Edit(path, self._now[path], True) for path in gone]
        edits += [_Edit(normal(path), blob, False) for path, blob in self.uncommitted.items()]
        self._now |= {edit.path: edit.blob for edit in edits}
        for each in (*commits.result(), (Commit("", "", "HEAD", repository.prefix), edits)):
            self._replay(*each)

    def blob_now(self, path: str) -> str:
        return self._now.get(normal(path), "")

    def origins(self, folder: str, path: str) -> list[Origin]:
        """Of each content that the file has had, oldest first. None if git ignores it."""
        return list(self._origins[normal(folder)][_within(normal(folder), normal(path))].values())

    def _replay(self, commit: Commit, edits: list[_Edit]) -> None:
        for new, old in self._moved_folders([edit for edit in edits if edit.name == RUBRIC]):
            for within, origins in self._origins[old].items():
                self._origins[new][within] |= origins
        self._rubric_paths |= {posixpath.dirname(e.path): e.path for e in edits if e.name == RUBRIC and not e.deleted}
        # Two tasks may have worksheets that are the same to the byte, so a file only ever moves within its task.
        gone = {
            (self._id(self._task_folder(edit.path)), edit.blob): self._origins_of(edit.path)
            for edit in edits
            if edit.deleted
        }
        for edit in edits:
            if edit.path.lower() in SETTINGS:
                self.settings["" if edit.deleted else edit.blob] = None
            elif edit.name.endswith(SHARED_SUFFIX):
                self.shared[edit.path][edit.blob] = None
            elif not edit.deleted:
                folder, own = self._task_folder(edit.path), self._origins_of(edit.path)
                own |= gone.get((self._id(folder), edit.blob), {})
                rubric = self._rubric_paths.get(folder, posixpath.join(folder, RUBRIC))
                own.setdefault(edit.blob, Origin(commit, edit.blob, rubric))
        if self._rubric_paths and not self.settings:
            self.settings[""] = None

    def _origins_of(self, path: str) -> dict[str, Origin]:
        folder = self._task_folder(path)
        return self._origins[folder][_within(folder, path)]

    def _moved_folders(self, rubrics: list[_Edit]) -> Iterator[tuple[str, str]]:
        """Each task folder and its former path, where the commit also deleted a rubric with the same id or content."""
        gone = {posixpath.dirname(edit.path): edit.blob for edit in rubrics if edit.deleted}
        by_id, by_blob = {self._id(folder): folder for folder in gone}, {blob: folder for folder, blob in gone.items()}
        for edit in rubrics if gone else ():
            folder = posixpath.dirname(edit.path)
            former = by_id.get(self._id(folder)) or by_blob.get(edit.blob)
            if former and former != folder and not edit.deleted:
                yield folder, former

    def _id(self, folder: str) -> str:
        own = task_id(posixpath.basename(folder))
        return self._ids_now.get(own, own)

    def _task_folder(self, path: str) -> str:
        folder = posixpath.dirname(path)
        if path.rpartition("/")[2].lower() in (RUBRIC, RUBRIC_READING):
            return folder
        above = posixpath.dirname(folder)
        is_in_a_run = above not in self._rubric_paths and posixpath.dirname(above) in self._rubric_paths
        return posixpath.dirname(above) if is_in_a_run else above


def _within(folder: str, path: str) -> str:
    return path.removeprefix(folder).lstrip("/").lower()


def _is_followed(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    is_worksheet = name.startswith("grade") and name.endswith(".md")
    return is_worksheet or name in (RUBRIC, RUBRIC_READING, *SETTINGS) or name.endswith(SHARED_SUFFIX)


def _commits(repository: Repository, tip: str) -> list[tuple[Commit, list[_Edit]]]:
    """Oldest first. A merge has only the edits that none of its parents has. The options override the user's own."""
    fields = repository.fields(
        *("-c", "log.showRoot=true", "-c", "log.follow=false", "-c", "diff.relative=false", "log"),
        *("--raw", "-c", "-z", "--no-abbrev", "--no-renames", "--no-show-signature", "--no-color"),
        *("--topo-order", "--reverse", "--format=%H %as %P", tip, "--", repository.pathspec),
    )
    commits: list[tuple[Commit, list[_Edit]]] = []
    remaining = iter(fields)
    for field in remaining:
        if field.lstrip("\n").startswith(":"):
            *_, old, new, _ = field.split()
            path, is_deleted = normal(next(remaining).removeprefix(repository.prefix)), not new.strip("0")
            if old != new and _is_followed(path):
                commits[-1][1].append(_Edit(path, old if is_deleted else new, is_deleted))
        else:
            name, date, parent, *_ = *field.split(), ""
            commits.append((Commit(name, date, parent, repository.prefix), []))
    first = next(((commit, edits) for commit, edits in commits if any(each.name == RUBRIC for each in edits)), None)
    return [*(_before_the_move(repository, *first) if first else ()), *commits]


def _before_the_move(repository: Repository, first: Commit, edits: list[_Edit]) -> list[tuple[Commit, list[_Edit]]]:
    """The corpus's history in another folder, if the commit with its first rubrics deleted them from there."""
    if not first.parent:
        return []
    deletions = ("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=D", first.parent, first.name)
    rubrics = [f"/{edit.path}" for edit in edits if edit.name == RUBRIC]
    for path in (f"/{normal(path)}" for path in repository.fields(*deletions) if _is_followed(path)):
        if own := next(filter(path.endswith, rubrics), None):
            return _commits(Repository(repository.top, path[1 : len(path) - len(own) + 1]), first.parent)
    return []
