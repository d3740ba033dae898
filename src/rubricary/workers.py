"""Spreading per-task work over the machine's cores."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Self, TypeVar, cast

from rubricary.model.diagnostics import RubricaryError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Below this, starting processes costs more than it saves.
WORTHWHILE_ITEMS = 64
BATCH = 8
# A usual task has so many.
_ANSWERS = 3
MOST_JOBS = 4
# The thread that only waits for its process's parent to end. It holds no lock.
_SLEEPER = "parent's end"


def default_jobs() -> int:
    """RUBRICARY_JOBS, or else one process a core, up to the number past which memory grows and speed hardly does."""
    chosen = os.environ.get("RUBRICARY_JOBS", "")
    return int(chosen) if chosen.isdecimal() else min(os.cpu_count() or 1, MOST_JOBS)


def size_of(answers: Iterable[Sized]) -> int:
    """Tasks with these answers, counted in usual tasks. A few with a hundred rounds are worth spreading too."""
    return sum(max(len(own) // _ANSWERS, 1) for own in answers)


class Workers:
    """An ordered `map` over a pool that starts on first need. Share one between stages, to fork while small."""

    def __init__(self, jobs: int = 1) -> None:
        self._jobs = jobs
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def map(self, function: Callable[[Item], Result], items: Sequence[Item], size: int = 0) -> Iterator[Result]:
        """`function` (with any `partial` arguments) is pickled with every batch, so keep it small.

        Where an item is much work, `size` says how many usual items they amount to.
        """
        size = max(size, len(items))
        if self._jobs <= 1 or len(items) < 2 or (size < WORTHWHILE_ITEMS and not self._pool):
            yield from map(function, items)
            return
        try:
            yield from self._in_batches(function, items, max(BATCH * len(items) // size, 1))
        except BrokenProcessPool as error:
            message = "A worker process was stopped, perhaps for want of memory. Try again with RUBRICARY_JOBS=1."
            raise RubricaryError(message) from error

    @contextlib.contextmanager
    def meanwhile(self, function: Callable[[], Result], size: int) -> Iterator[Callable[[], Result]]:
        """Start work on `size` items that are too many to pickle, and give a function that waits for its result."""
        is_worthwhile = self._jobs > 1 and size >= WORTHWHILE_ITEMS
        if is_worthwhile and self._pool:
            # This process will mostly wait for the pool.
            with ThreadPoolExecutor(1) as thread:
                yield thread.submit(function).result
        elif is_worthwhile and _can_fork():
            with _forked(function) as result:
                yield result
        else:
            yield function

    def _in_batches(self, function: Callable[[Item], Result], items: Sequence[Item], batch: int) -> Iterator[Result]:
        pool = self._started()
        waiting: deque[Future[list[Result]]] = deque()
        for start in range(0, len(items), batch):
            waiting.append(pool.submit(_run_batch, function, items[start : start + batch]))
            if len(waiting) > 4 * self._jobs:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()

    def _started(self) -> ProcessPoolExecutor:
        if self._pool is None:
            method = "fork" if _can_fork() else "spawn"
            self._pool = ProcessPoolExecutor(self._jobs, multiprocessing.get_context(method), _start_worker)
        return self._pool


def _can_fork() -> bool:
    """Forking is far quicker than spawning, but is safe only on Linux and while no other thread is at work."""
    return sys.platform == "linux" and sum(thread.name != _SLEEPER for thread in threading.enumerate()) == 1


@contextlib.contextmanager
def _forked(function: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    def run(sender: Connection) -> None:
        _start_worker()
        with contextlib.suppress(Exception):
            sender.send(function())

    def result() -> Result:
        try:
            return cast(Result, receiver.recv())
        except EOFError:
            # Whatever stopped it is raised here.
            return function()

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=run, args=(sender,))
    with sender:
        process.start()
    try:
        yield result
    finally:
        process.kill()
        process.join()
        receiver.close()


def run_in(folder: Path, work: Callable[[], Result]) -> Result:
    """In a process of its own, so that our working folder stays as it is. `work` and its result are pickled."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_in, (folder,)) as pool:
        try:
            return pool.submit(work).result()
        except BrokenProcessPool as error:
            raise RubricaryError("A worker process was stopped, perhaps for want of memory.") from error


def _start_in(folder: Path) -> None:
    os.chdir(folder)
    threading.Thread(target=_end_with_parent, name=_SLEEPER, daemon=True).start()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that was killed cannot close its pool."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return [function(item) for item in items]
