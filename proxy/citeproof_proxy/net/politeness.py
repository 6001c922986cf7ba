"""Takes turns at each host: two requests at a time, at the service's own rate, and none while it asks for a pause."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from citeproof_proxy.net.guard import Unavailable

LONGEST_WAIT = 10.0  # a host that asks for a longer pause is reported as rate-limited until then
_IDLE_HOSTS = 2000
# Host: requests at a time, and seconds between their starts.
_RATES = {
    "web.archive.org": (2, 1.0),
    "arxiv.org": (1, 3.0),
    "api.crossref.org": (1, 0.2),
    "api.openalex.org": (2, 0.1),
    "api.unpaywall.org": (2, 0.1),
    "www.ebi.ac.uk": (2, 0.1),
    "pmc.ncbi.nlm.nih.gov": (2, 0.34),
    "pubmed.ncbi.nlm.nih.gov": (2, 0.34),
}


@dataclass
class _Host:
    slots: asyncio.Semaphore
    interval: float
    next_start: float = 0.0
    users: int = 0


class Politeness:
    def __init__(self) -> None:
        self._hosts: dict[str, _Host] = {}

    @asynccontextmanager
    async def turn(self, name: str) -> AsyncIterator[None]:
        host = self._host(name)
        host.users += 1
        try:
            async with host.slots:
                while (wait := host.next_start - time.monotonic()) > 0:
                    if wait > LONGEST_WAIT:
                        raise Unavailable("rate_limited", 429)
                    await asyncio.sleep(wait)
                host.next_start = time.monotonic() + host.interval
                yield
        finally:
            host.users -= 1

    def pause(self, name: str, seconds: float) -> None:
        host = self._host(name)
        host.next_start = max(host.next_start, time.monotonic() + min(seconds, 3600))

    def slow_down(self, name: str, interval: float) -> None:
        host = self._host(name)
        host.interval = max(host.interval, min(interval, LONGEST_WAIT))

    def _host(self, name: str) -> _Host:
        if name not in self._hosts:
            if len(self._hosts) > _IDLE_HOSTS:
                now = time.monotonic()
                self._hosts = {key: host for key, host in self._hosts.items() if host.users or host.next_start > now}
            at_once, interval = _RATES.get(name, (2, 0.0))
            self._hosts[name] = _Host(asyncio.Semaphore(at_once), interval)
        return self._hosts[name]
