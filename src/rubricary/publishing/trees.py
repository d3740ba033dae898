"""Git trees, read and written with no ref, index or work tree of the user's involved."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from rubricary.revisions.git import Entry, Repository
from rubricary.revisions.snapshot import identify_files


def store_files(repository: Repository, root: Path, paths: Iterable[str]) -> dict[str, Entry]:
    """Byte for byte, whatever the repository's settings for line ends and filters."""
    blobs = identify_files(repository, root, paths, "-w", "--no-filters")
    return {name: Entry("100644", "blob", blob) for name, blob in blobs.items()}


def store_texts(repository: Repository, texts: Mapping[str, str]) -> dict[str, Entry]:
    with tempfile.TemporaryDirectory(prefix="rubricary-") as scratch:
        for number, text in enumerate(texts.values()):
            Path(scratch, str(number)).write_bytes(text.encode())
        stored = store_files(repository, Path(scratch), map(str, range(len(texts))))
    return dict(zip(texts, stored.values(), strict=True))


def of_files(repository: Repository, files: Mapping[str, Entry]) -> str:
    """The tree that holds these files, at any depth."""
    with tempfile.TemporaryDirectory(prefix="rubricary-") as scratch:
        env = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
        repository.run("-c", "core.splitIndex=false", "update-index", "-z", "--index-info", feed=_rows(files), env=env)
        return repository.text("write-tree", "--missing-ok", env=env)


def of_top_level(repository: Repository, entries: Mapping[str, Entry]) -> str:
    """The tree that holds these files and folders."""
    return repository.text("mktree", "-z", "--missing", feed=_rows(entries))


def _rows(entries: Mapping[str, Entry]) -> bytes:
    return os.fsencode("".join(f"{' '.join(entry)}\t{path}\0" for path, entry in entries.items()))
