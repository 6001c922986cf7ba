"""The pipeline's ports as the browser has them: each is a call to the proxy."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from citeproof_core import serial
from citeproof_core.fallback import FallbackJudge
from citeproof_core.ports import Failure, Judge, Request, Response, Transport
from citeproof_core.providers.catalogue import LOCAL, LOCAL_CAPACITY, Endpoint, find_provider
from citeproof_core.providers.chat import ChatJudge
from citeproof_core.providers.errors import read_error
from citeproof_core.values import Claim, Excerpt, Judgement, Source, Work

UNREACHABLE = "proxy_unreachable"


class Proxy:
    """The `Sources` port, and the way to everything else on the proxy."""

    def __init__(self, address: str, transport: Transport) -> None:
        self._address = address
        self._transport = transport

    async def read(self, work: Work) -> Source:
        return serial.from_json(Source, await self.call("/source", work))

    async def call(self, path: str, body: object = None) -> Any:
        response = await self.post(path, serial.dumps(body))
        if response.status != 200:
            error = read_error(response)
            raise Failure("proxy_error", error.detail or f"The proxy answered HTTP {response.status}.")
        try:
            return json.loads(response.body)
        except ValueError:
            raise Failure(UNREACHABLE, "Another program is answering at the proxy's address.") from None

    async def post(self, path: str, body: str) -> Response:
        try:
            return await self._transport.post(Request(self._address + path, body, {"content-type": "application/json"}))
        except Failure:
            raise Failure(UNREACHABLE, "The proxy did not answer.") from None

    async def judge(self) -> Judge:
        """The judge that the proxy's operator chose."""
        config = await self.call("/gadget/config")
        if config["provider"] == LOCAL:
            return _Embedded(self)
        provider = find_provider(config["provider"])
        relay = _Relay(self, f"/relay/{provider.id}?{urlencode({'model': config['model']})}")
        chat = ChatJudge(Endpoint(provider, config["model"], provider.base_url), relay)
        return FallbackJudge(chat, _Embedded(self)) if provider.id == "liftwing" else chat


class _Relay:
    def __init__(self, proxy: Proxy, path: str) -> None:
        self._proxy = proxy
        self._path = path

    async def post(self, request: Request) -> Response:
        return await self._proxy.post(self._path, request.body)


class _Embedded:
    budget = capacity = LOCAL_CAPACITY

    def __init__(self, proxy: Proxy) -> None:
        self._proxy = proxy

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        return serial.from_json(
            Judgement, await self._proxy.call("/gadget/judge", {"claim": claim, "evidence": evidence})
        )
