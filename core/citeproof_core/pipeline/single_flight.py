"""One job for many callers."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class SingleFlight(Generic[T]):
    """Runs a job once for all who ask, and cancels it when they have all gone. Only good results are kept."""

    def __init__(self, keep: Callable[[T], bool]) -> None:
        self._keep = keep
        self._jobs: dict[Hashable, asyncio.Future[T]] = {}
        self._waiting: dict[asyncio.Future[Any], int] = {}

    async def get(self, key: Hashable, start: Callable[[], Awaitable[T]]) -> T:
        if key not in self._jobs:
            self._jobs[key] = asyncio.ensure_future(start())
        job = self._jobs[key]
        self._waiting[job] = self._waiting.get(job, 0) + 1
        try:
            return await asyncio.shield(job)
        finally:
            self._waiting[job] -= 1
            if not self._waiting[job]:
                del self._waiting[job]
                if job.cancel() or job.cancelled() or job.exception() or not self._keep(job.result()):
                    del self._jobs[key]
