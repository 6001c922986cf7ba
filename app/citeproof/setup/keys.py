"""Checks the keys that are set, each with a request that costs nothing, and sent only to the key's issuer."""

import asyncio
from dataclasses import dataclass, field

from citeproof.checks.wiring import Wiring
from citeproof.factcheck.engines import Engine, engines_of
from citeproof.judges.choice import Hosted, offered
from citeproof_core.judges.providers.catalogue import Endpoint
from citeproof_core.ports import Failure, Request

_MODEL_LISTS = {"claude": "/v1/models", "gemini": "/v1beta/models", "ollama": "/api/tags"}


@dataclass(frozen=True)
class KeyStatus:
    id: str
    name: str
    variable: str  # where the key is set
    works: bool | None  # None if there is no free way to tell
    problem: str | None = None
    headers: dict[str, str] = field(default_factory=dict)  # the service's rate limits


async def check_keys(wiring: Wiring) -> list[KeyStatus]:
    endpoints = [
        each.endpoint for each in offered(wiring.settings).values() if isinstance(each, Hosted) and each.endpoint.key
    ]
    asked = [
        (each.provider.id, each.provider.name, each.provider.key_variables[0], _model_list(each)) for each in endpoints
    ]
    asked += [
        (each.id, each.name, each.variable or "", _account(each)) for each in engines_of(wiring.settings) if each.key
    ]
    return list(await asyncio.gather(*(_check(wiring, *each) for each in asked)))


def _model_list(endpoint: Endpoint) -> Request | None:
    base = endpoint.url.removesuffix(endpoint.provider.wire.path(endpoint.model))
    if endpoint.provider.id in ("liftwing", "huggingface"):  # their lists need no key
        return None
    return Request(base + _MODEL_LISTS.get(endpoint.provider.id, "/models"), "", endpoint.headers)


def _account(engine: Engine) -> Request | None:
    return Request(engine.url + engine.account, "", engine.request(engine, "").headers) if engine.account else None


async def _check(wiring: Wiring, service: str, name: str, variable: str, request: Request | None) -> KeyStatus:
    if request is None:
        return KeyStatus(service, name, variable, None)
    try:
        response = await wiring.http.send("GET", request, 10)
    except Failure as failure:
        return KeyStatus(service, name, variable, False, f"{name} could not be reached ({failure.message}).")
    if response.status == 200:
        return KeyStatus(
            service,
            name,
            variable,
            True,
            None,
            {key: value for key, value in response.headers.items() if "ratelimit" in key},
        )
    problem = "refused the key" if response.status in (400, 401, 403) else f"answered HTTP {response.status}"
    return KeyStatus(service, name, variable, False, f"{name} {problem}.")
