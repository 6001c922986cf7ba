"""Builds the pipeline's parts from the settings. Every front end gets them here."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from citeproof.settings import Settings
from citeproof.store import Store
from citeproof_core.fallback import FallbackJudge
from citeproof_core.ports import Failure, Judge, Transport
from citeproof_core.providers.catalogue import LOCAL, Endpoint, endpoint, find_provider
from citeproof_core.providers.chat import ChatJudge
from citeproof_core.verifier import Verifier
from citeproof_proxy.cache import Cache
from citeproof_proxy.copies import Copies
from citeproof_proxy.fetcher import Fetcher
from citeproof_proxy.guard import HostPolicy
from citeproof_proxy.reader import Reader
from citeproof_proxy.scholarly import Services
from citeproof_proxy.transport import HttpTransport

if TYPE_CHECKING:
    from citeproof.local.judge import LocalJudge


# One thread: more would only take turns at the interpreter, and leave the event loop fewer of them.
_SEARCHER = ThreadPoolExecutor(1)


async def compute(work: Callable[[], Any]) -> Any:
    return await asyncio.get_running_loop().run_in_executor(_SEARCHER, work)


class Wiring:
    """Each part is built on first use, and closed on leaving `async with`."""

    def __init__(
        self, settings: Settings, *, default_provider: str = LOCAL, unattended: bool = False, model_calls: int = 8
    ) -> None:
        self._model_calls = model_calls
        self.settings = settings
        self.endpoint = _endpoint(settings, default_provider)  # None for the embedded judge
        self._unattended = unattended
        self._policy = HostPolicy(settings.names("CITEPROOF_ALLOW_HOSTS"), settings.names("CITEPROOF_ONLY_HOSTS"))
        self._closing = AsyncExitStack()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closing.aclose()

    @cached_property
    def fetcher(self) -> Fetcher:
        fetcher = Fetcher(self._policy, self.settings.user_agent, obey_robots=self._unattended)
        self._closing.push_async_callback(fetcher.aclose)
        return fetcher

    @cached_property
    def copies(self) -> Copies:
        return Copies(self.fetcher, Cache(self.settings.cache_folder))

    @cached_property
    def store(self) -> Store:
        return Store(self.settings.data_folder / "store.sqlite")

    @cached_property
    def sources(self) -> Reader:
        services = Services(email=self.settings.email, openalex_key=self.settings.get("OPENALEX_API_KEY"))
        return Reader(self.copies, services)

    @cached_property
    def transport(self) -> Transport:
        transport = HttpTransport(self._policy, self.settings.user_agent)
        self._closing.push_async_callback(transport.aclose)
        return transport

    @cached_property
    def local_judge(self) -> "LocalJudge":
        from citeproof.local.judge import LocalJudge  # onnxruntime is slow to import

        return LocalJudge(self.local_model)

    @property
    def local_model(self) -> str | None:
        return self.settings.get(None if self.endpoint else "CITEPROOF_MODEL", "CITEPROOF_LOCAL_MODEL")

    @cached_property
    def judge(self) -> Judge:
        return (
            ChatJudge(self.endpoint, self.transport, at_once=self._model_calls) if self.endpoint else self.local_judge
        )

    @cached_property
    def _interactive_judge(self) -> Judge:
        is_shared = self.endpoint and self.endpoint.provider.id == "liftwing"
        return FallbackJudge(self.judge, self.local_judge) if is_shared else self.judge

    def verifier(self, *, interactive: bool = False) -> Verifier:
        """While someone waits, the embedded judge stands in for a Lift Wing that is unreachable or out of quota."""
        return Verifier(self.sources, self._interactive_judge if interactive else self.judge, compute=compute)


def _endpoint(settings: Settings, default_provider: str) -> Endpoint | None:
    base_url = settings.get("CITEPROOF_BASE_URL")
    name = settings.get("CITEPROOF_PROVIDER") or ("openai" if base_url else default_provider)
    if name.lower() == LOCAL:
        return None
    provider = find_provider(name)
    base_url = base_url or settings.get(provider.url_variable)
    if base_url and "://" not in base_url:  # OLLAMA_HOST is usually written so
        base_url = f"http://{base_url}{':11434' * (provider.id == 'ollama' and ':' not in base_url)}"
    if base_url and not base_url.lower().startswith(("http://", "https://")):
        raise Failure("bad_input", "The base URL must start with http:// or https://.")
    key = settings.get("CITEPROOF_API_KEY", *provider.key_variables)
    return endpoint(provider, settings.get("CITEPROOF_MODEL"), base_url, key)
