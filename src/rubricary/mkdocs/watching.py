"""Noticing a saved file. MkDocs's own polling would keep a third of a core busy on a few thousand files."""

import contextlib
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mkdocs.livereload import LiveReloadServer
from watchdog.events import FileDeletedEvent, FileModifiedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from rubricary.cache import stamp, stamps
from rubricary.revisions.git import GitError, find_repository

SHORTEST_PAUSE = 0.1
# The pause is this many times as long as the look, so a larger corpus costs delay rather than a busy core.
REST = 5
REST_WITH_EVENTS = 20
# The writes of one save come within this time.
_SAVING_SECONDS = 0.01


class Watcher(FileSystemEventHandler):
    """Polls, since change events do not cross the mounts of containers. An event only cuts a pause short.

    It only sets a build off. What has changed is for the cache to say.
    """

    def __init__(self) -> None:
        self._stopped, self._stirred, self._events = threading.Event(), threading.Event(), Observer()
        self._rest = REST

    def watch(self, server: LiveReloadServer, folder: Path) -> None:
        # The server hands its observer the handler that sets off a rebuild. For this folder, we are that observer.
        own = server.observer
        server.build_delay = 0.001
        server.observer = self  # type: ignore[assignment]
        try:
            server.watch(str(folder))
        finally:
            server.observer = own

    def schedule(self, handler: FileSystemEventHandler, path: str, *, recursive: bool) -> None:
        look = partial(_look, path, _moves_of_head(path))
        threading.Thread(target=self._poll, args=(handler, path, look, look()), daemon=True).start()
        # The system limits how many folders may be watched.
        with contextlib.suppress(OSError):
            self._events.schedule(self, path, recursive=True, event_filter=[FileModifiedEvent, FileDeletedEvent])
            self._events.start()

    def on_any_event(self, event: FileSystemEvent) -> None:
        self._rest = REST_WITH_EVENTS
        self._stirred.set()

    def stop(self) -> None:
        self._stopped.set()
        self._events.stop()

    def _poll(self, handler: FileSystemEventHandler, path: str, look: Callable[[], object], known: object) -> None:
        pause = SHORTEST_PAUSE
        while True:
            self._stirred.wait(pause)
            if self._stopped.wait(_SAVING_SECONDS):
                return
            self._stirred.clear()
            started = time.thread_time()
            if (found := look()) != known:
                known = found
                handler.dispatch(FileModifiedEvent(path))
            pause = max(SHORTEST_PAUSE, self._rest * (time.thread_time() - started))


def _look(folder: str, log: Path | None) -> object:
    return dict(stamps(folder, hidden=False)), log and stamp(log)


def _moves_of_head(folder: str) -> Path | None:
    """Git's log of them. A commit or an amend changes no file, but may change which rubric a grade is of."""
    try:
        repository = find_repository(Path(folder))
        return repository.top / repository.text("rev-parse", "--git-path", "logs/HEAD")
    except GitError:
        return None
