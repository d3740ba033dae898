"""Being a good guest: few requests at a time, each asked once, bounded in time, and retried with patience."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from functools import cache
from typing import TypeVar

from rubricary.live.failure import LookupFailedError, TransientError

Result = TypeVar("Result")

PER_HOST = 6
# Well under the 256 open files that macOS allows a process.
IN_ALL = 48
TRIES = 3
FIRST_PAUSE = 0.25
# For one host over a whole refresh, so that many short waits cannot add up to hours.
MOST_WAITING = 60


def once(look_up: Callable[..., Awaitable[Result]]) -> Callable[..., Awaitable[Result]]:
    """Shares one answer, or one failure, among all who call with the same arguments."""
    return cache(lambda *arguments: asyncio.ensure_future(look_up(*arguments)))


class Pacer:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._everyone = asyncio.Semaphore(IN_ALL)
        self._hosts: defaultdict[Hashable, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(PER_HOST))
        self._quiet_until: defaultdict[Hashable, float] = defaultdict(float)
        self._held_back: defaultdict[Hashable, float] = defaultdict(float)

    async def run(self, host: Hashable, attempt: Callable[[], Awaitable[Result]]) -> Result:
        """A time-out is not retried: it has had its time, and a slow server gains nothing from more requests."""
        for retry in range(TRIES - 1):
            try:
                return await self._try(host, attempt)
            except TransientError:
                await asyncio.sleep(FIRST_PAUSE * 2**retry)
        return await self._try(host, attempt)

    async def _try(self, host: Hashable, attempt: Callable[[], Awaitable[Result]]) -> Result:
        async with self._hosts[host]:
            # Retry-After speaks for the whole server, so it holds back every probe of it.
            while (wait := self._quiet_until[host] - time.monotonic()) > 0:
                if self._held_back[host] > MOST_WAITING:
                    raise LookupFailedError(f"The server asked for over {MOST_WAITING} s of waiting (Retry-After).")
                await asyncio.sleep(wait)
            try:
                async with self._everyone, asyncio.timeout(self._timeout):
                    return await attempt()
            except TimeoutError as error:
                raise LookupFailedError(f"Timed out: no complete answer in {self._timeout:g} s.") from error
            except TransientError as error:
                self._hold_back(host, error.wait or 0)
                raise

    def _hold_back(self, host: Hashable, seconds: float) -> None:
        now = time.monotonic()
        already = max(self._quiet_until[host] - now, 0)
        if seconds > already:
            self._held_back[host] += seconds - already
            self._quiet_until[host] = now + seconds
