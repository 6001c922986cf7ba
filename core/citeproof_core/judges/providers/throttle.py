"""Keeps as many calls in flight as a service will take."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Throttle:
    """A 429 halves the limit and pauses every caller; each success wins a little back."""

    def __init__(self, most: int = 8) -> None:
        self.limit = float(most)
        self._most = most
        self._running = 0
        self._resume_at = 0.0
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        while True:
            if (pause := self._resume_at - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            elif self._running < int(self.limit):
                break
            else:
                self._freed.clear()
                await self._freed.wait()
        self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            self._freed.set()

    def succeeded(self) -> None:
        self.limit = min(self._most, self.limit + 0.5 / self.limit)

    def refused(self, wait: float) -> None:
        now = time.monotonic()
        if now >= self._resume_at:  # the other refusals of one burst say nothing new
            self.limit = max(1.0, self.limit / 2)
        self._resume_at = max(self._resume_at, now + wait)
