"""Keeping tasks between the rebuilds of one `serve`."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rubricary.model.settings import Settings
from rubricary.reading.discovery import TaskFolder
from rubricary.results.task import TaskResult


class TaskCache:
    """A task is read again only if one of its files, or the settings, changed."""

    def __init__(self) -> None:
        self._kept: dict[TaskFolder, tuple[object, TaskResult]] = {}

    def read(
        self,
        root: Path,
        settings: Settings,
        folders: Sequence[TaskFolder],
        read_all: Callable[[Sequence[TaskFolder]], Iterator[TaskResult]],
    ) -> list[TaskResult]:
        stamps = {folder: (root, settings, _stamps(root, folder)) for folder in folders}
        kept = {folder: pair for folder, pair in self._kept.items() if pair[0] == stamps.get(folder)}
        stale = [folder for folder in folders if folder not in kept]
        self._kept = kept | {
            folder: (stamps[folder], result) for folder, result in zip(stale, read_all(stale), strict=True)
        }
        return [self._kept[folder][1] for folder in folders]


def _stamps(root: Path, folder: TaskFolder) -> list[tuple[int, ...]]:
    stamps: list[tuple[int, ...]] = []
    for path in folder.files:
        try:
            status = os.stat(f"{root}/{path}")  # noqa: PTH116  (thousands of calls on every save)
            stamps.append((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
        except OSError:
            stamps.append(())
    return stamps
