"""Noticing a saved file. MkDocs's own polling would keep a third of a core busy on a few thousand files."""

import contextlib
import os
import threading
import time
from pathlib import Path

from mkdocs.livereload import LiveReloadServer
from watchdog.events import FileModifiedEvent, FileSystemEventHandler

SHORTEST_PAUSE = 0.3
# The pause is this many times as long as the look, so a larger corpus costs delay rather than a busy core.
REST = 5


class Watcher:
    """Polls, as MkDocs does: change events do not cross the mounts of containers and virtual machines."""

    def __init__(self) -> None:
        self._stopped = threading.Event()

    def watch(self, server: LiveReloadServer, folder: Path) -> None:
        # The server hands its observer the handler that sets off a rebuild. For this folder, we are that observer.
        own = server.observer
        server.observer = self  # type: ignore[assignment]
        try:
            server.watch(str(folder))
        finally:
            server.observer = own

    def schedule(self, handler: FileSystemEventHandler, path: str, *, recursive: bool) -> None:
        threading.Thread(target=self._poll, args=(handler, path, _stamps(path)), daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _poll(self, handler: FileSystemEventHandler, path: str, known: dict[str, tuple[int, int]]) -> None:
        pause = SHORTEST_PAUSE
        while not self._stopped.wait(pause):
            started = time.thread_time()
            if (found := _stamps(path)) != known:
                known = found
                handler.dispatch(FileModifiedEvent(path))
            pause = max(SHORTEST_PAUSE, REST * (time.thread_time() - started))


def _stamps(root: str) -> dict[str, tuple[int, int]]:
    """Each visible file's time and size."""
    stamps, waiting = {}, [root]
    for folder in waiting:
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                    continue
                try:
                    status = entry.stat()
                except OSError:
                    continue
                stamps[entry.path] = status.st_mtime_ns, status.st_size
    return stamps
