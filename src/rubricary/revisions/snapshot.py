"""A folder or a whole commit, written out without touching the work tree or the index."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from rubricary.revisions.git import GitError, Repository
from rubricary.workers import default_jobs

Done = TypeVar("Done")

_SYMLINK = "120000"
_BATCH = 500


@contextmanager
def work_tree(repository: Repository, commit: str) -> Iterator[Path]:
    """The top of an empty, temporary work tree whose HEAD is `commit`."""
    with tempfile.TemporaryDirectory(prefix="rubricary-") as scratch:
        # A task's tier can be its parent folder's name, so the copy keeps the names around it.
        real = repository.top.resolve()
        top = Path(scratch, "tree", real.parent.name or "_", real.name or "_").resolve()
        _link(repository, commit, top, Path(scratch, "records"))
        yield top


def check_out(repository: Repository, commit: str, top: Path) -> None:
    """Fill a `work_tree` as a checkout would, through the repository's filters, with the submodules that it has."""
    _run_in(top, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit)
    for path, (_, kind, pinned) in repository.listing(commit, "-r", "-d").items():
        if kind == "commit" and (repository.top / path / ".git").exists():
            submodule, records = Repository(repository.top / path), Path(_run_in(top, "rev-parse", "--git-dir"))
            _link(submodule, pinned, top / path, records / "submodules" / path)
            check_out(submodule, pinned, top / path)


def _link(repository: Repository, commit: str, top: Path, records: Path) -> None:
    """The layout of `git worktree add`, but with the records outside the repository, so a kill leaves none there."""
    (records / "reftable").mkdir(parents=True)
    common = repository.top.resolve() / repository.text("rev-parse", "--git-common-dir")
    (records / "commondir").write_bytes(os.fsencode(common))
    (records / "gitdir").write_bytes(os.fsencode(top / ".git"))
    (records / "HEAD").write_bytes(commit.encode())
    top.mkdir(parents=True, exist_ok=True)
    (top / ".git").write_bytes(b"gitdir: " + os.fsencode(records))
    _run_in(top, "update-ref", "--no-deref", "HEAD", commit)
    _run_in(top, "read-tree", commit)


def _run_in(top: Path, *arguments: str, feed: bytes = b"") -> str:
    options = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.sparseCheckout=false")
    return Repository(top).text(*options, *arguments, feed=feed, env={"GIT_WORK_TREE": str(top)})


def identify_files(repository: Repository, root: Path, paths: Iterable[str], *options: str) -> dict[str, str]:
    """The blob of each file under `root` that can be read. `options` are for `git hash-object`."""
    folder = root.resolve().as_posix()

    def identify(batch: list[str]) -> dict[str, str]:
        files = {name: file for name in batch if _is_readable(file := f"{folder}/{name}")}
        escaped = (re.sub(r'["\\]', r"\\\g<0>", file).replace("\n", r"\n") for file in files.values())
        feed = os.fsencode("".join(f'"{path}"\n' for path in escaped))
        blobs = repository.text("hash-object", *options, "--stdin-paths", feed=feed).split()
        return dict(zip(files, blobs, strict=True))

    return {name: blob for blobs in _in_batches(identify, list(paths)) for name, blob in blobs.items()}


def write_corpus(repository: Repository, commit: str, top: Path) -> dict[str, str]:
    """Write the corpus into a `work_tree`, with no filter run. Returns each file's blob, by its path in the corpus."""
    listed, out = repository.listing(commit, "-r", paths=[repository.pathspec]), top / repository.prefix
    # Or git would read every one of them again, to see that it is not edited.
    _run_in(top, "update-index", "--assume-unchanged", "-z", "--stdin", feed=os.fsencode("\0".join(listed)))
    blobs = {path.removeprefix(repository.prefix): each for path, each in listed.items() if each.kind == "blob"}
    entries = {path: each for path, each in blobs.items() if not Path(path).anchor and ".." not in Path(path).parts}
    for folder in {path.rpartition("/")[0] for path in entries}:
        (out / folder).mkdir(parents=True, exist_ok=True)

    def write(paths: list[str]) -> None:
        for path, content in zip(paths, repository.read([entries[path].id for path in paths]), strict=True):
            if content is None:
                raise GitError(f"This clone lacks {path} at that revision. Clone again without --filter.")
            if entries[path].mode != _SYMLINK:
                (out / path).write_bytes(content)
            else:
                with suppress(OSError):  # Windows allows them only to some users.
                    (out / path).symlink_to(content.decode("utf-8", "replace"))

    files = {path: each.id for path, each in entries.items() if each.mode != _SYMLINK}
    links = [path for path in entries if path not in files]
    _in_batches(write, list(files))
    # Links come last, so that no file is written through one.
    write(links)
    real = {(out / path).resolve(): blob for path, blob in files.items()} if links else {}
    targets = {path: Path(os.path.realpath(out / path)) for path in links}
    return files | {path: real[target] for path, target in targets.items() if target in real}


def _in_batches(work: Callable[[list[str]], Done], paths: list[str]) -> list[Done]:
    """Threads will do to use every core, since git and the disk do the work."""
    with ThreadPoolExecutor(max(default_jobs(), 1)) as threads:
        return list(threads.map(work, (paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH))))


def _is_readable(file: str) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK)  # noqa: PTH113  (a Path costs more than the look)
