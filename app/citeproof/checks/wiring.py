"""Builds the pipeline's parts from the settings. Every front end gets them here."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Self

from citeproof.config.settings import Settings
from citeproof.judges.choice import configured
from citeproof.store.database import Store
from citeproof_core.judges.chat_judge import ChatJudge
from citeproof_core.judges.fallback import FallbackJudge
from citeproof_core.judges.providers.catalogue import LOCAL, Endpoint
from citeproof_core.judges.providers.chat import Chat
from citeproof_core.pipeline.verifier import Verifier
from citeproof_core.ports import Judge, Transport
from citeproof_proxy.net.fetcher import Fetcher, Limits
from citeproof_proxy.net.guard import HostPolicy
from citeproof_proxy.net.transport import HttpTransport
from citeproof_proxy.sources.cache import Cache
from citeproof_proxy.sources.copies import Copies
from citeproof_proxy.sources.reader import Reader
from citeproof_proxy.sources.scholarly import Services

if TYPE_CHECKING:
    from citeproof.judges.embedded.embeddings import Embeddings
    from citeproof.judges.embedded.judge import LocalJudge


# One thread: more would only take turns at the interpreter, and leave the event loop fewer of them.
_SEARCHER = ThreadPoolExecutor(1)


async def compute(work: Callable[[], Any]) -> Any:
    return await asyncio.get_running_loop().run_in_executor(_SEARCHER, work)


class Wiring:
    """Each part is built on first use, and closed on leaving `async with`."""

    def __init__(
        self,
        settings: Settings,
        *,
        default_provider: str = LOCAL,
        unattended: bool = False,
        model_calls: int = 16,
        limits: Limits | None = None,
    ) -> None:
        self._model_calls = model_calls
        self._limits = limits or Limits()
        self.settings = settings
        self.endpoint = configured(settings, default_provider)  # None for the embedded judge
        self._unattended = unattended
        self._policy = HostPolicy(settings.names("CITEPROOF_ALLOW_HOSTS"), settings.names("CITEPROOF_ONLY_HOSTS"))
        self._closing = AsyncExitStack()
        self.chat_at = lru_cache(maxsize=32)(self._chat_at)  # callers of one model share its rate limit

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closing.aclose()

    @cached_property
    def fetcher(self) -> Fetcher:
        fetcher = Fetcher(self._policy, self.settings.user_agent, limits=self._limits, obey_robots=self._unattended)
        self._closing.push_async_callback(fetcher.aclose)
        return fetcher

    @cached_property
    def copies(self) -> Copies:
        return Copies(self.fetcher, self.cache)

    @cached_property
    def store(self) -> Store:
        return Store(self.settings.data_folder / "store.sqlite")

    @cached_property
    def sources(self) -> Reader:
        return Reader(self.copies, self.services)

    @cached_property
    def services(self) -> Services:
        moved = {name: self.settings.get(f"CITEPROOF_{name.upper()}_URL") for name in ("crossref", "openalex", "doi")}
        addresses = {name: url.rstrip("/") for name, url in moved.items() if url}
        return Services(email=self.settings.email, openalex_key=self.settings.get("OPENALEX_API_KEY"), **addresses)

    @cached_property
    def cache(self) -> Cache:
        return Cache(self.settings.cache_folder)

    @cached_property
    def embeddings(self) -> "Embeddings":
        from citeproof.judges.embedded.embeddings import Embeddings

        return Embeddings()

    @cached_property
    def http(self) -> HttpTransport:
        transport = HttpTransport(self._policy, self.settings.user_agent)
        self._closing.push_async_callback(transport.aclose)
        return transport

    @cached_property
    def transport(self) -> Transport:
        """For model calls. A public server puts its spending cap here."""
        return self.http

    @cached_property
    def local_judge(self) -> "LocalJudge":
        from citeproof.judges.embedded.judge import LocalJudge  # onnxruntime is slow to import

        return LocalJudge(self.local_model)

    @property
    def local_model(self) -> str | None:
        return self.settings.get(None if self.endpoint else "CITEPROOF_MODEL", "CITEPROOF_LOCAL_MODEL")

    @cached_property
    def judge(self) -> Judge:
        return self.judge_at(self.endpoint)

    def judge_at(self, endpoint: Endpoint | None) -> Judge:
        return ChatJudge(self.chat_at(endpoint)) if endpoint else self.local_judge

    def _chat_at(self, endpoint: Endpoint) -> Chat:
        return Chat(endpoint, self.transport, at_once=self._model_calls)

    @cached_property
    def _interactive_judge(self) -> Judge:
        is_shared = self.endpoint and self.endpoint.provider.id == "liftwing"
        return FallbackJudge(self.judge, self.local_judge) if is_shared else self.judge

    def verifier(self, *, interactive: bool = False) -> Verifier:
        """While someone waits, the embedded judge stands in for a Lift Wing that is unreachable or out of quota."""
        return Verifier(self.sources, self._interactive_judge if interactive else self.judge, compute=compute)
