"""A progress bar on a terminal, and silence anywhere else."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

PATIENCE_SECONDS = 0.5


def with_progress(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    """Yield `items`; the bar appears only once the work has proved long."""
    remaining = iter(items)
    if not sys.stderr.isatty():
        yield from remaining
        return
    deadline = time.monotonic() + PATIENCE_SECONDS
    done = 0
    for item in remaining:
        yield item
        done += 1
        if time.monotonic() > deadline:
            break
    if done < total:
        from rich.console import Console
        from rich.progress import track

        yield from track(remaining, description, total, completed=done, console=Console(stderr=True), transient=True)
