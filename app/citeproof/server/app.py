"""Assembles the web application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from citeproof import __version__
from citeproof.server.api import api_routes
from citeproof.server.gadget import gadget_routes
from citeproof.server.limits import Capped, RateLimit, Rationed
from citeproof.server.log import log_routes
from citeproof.server.runtimes import RuntimeStore
from citeproof.wiring import Wiring
from citeproof_proxy.access import Access
from citeproof_proxy.relay import relay_routes
from citeproof_proxy.routes import source_routes


def create_app(wiring: Wiring) -> FastAPI:
    settings = wiring.settings
    runtimes = RuntimeStore(settings.cache_folder)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with wiring:
            preparing = asyncio.gather(runtimes.prepare(), wiring.copies.warm_up(), return_exceptions=True)
            if wiring.endpoint is None:
                wiring.local_judge.start_loading()
            yield
            preparing.cancel()
            with suppress(asyncio.CancelledError):
                await preparing

    # FastAPI's documentation pages load their scripts from a third party.
    app = FastAPI(title="citeproof", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)
    is_public = bool(set(settings.names("CITEPROOF_SERVER_NAMES")) - {"localhost", "127.0.0.1", "::1"})
    if is_public:
        each, total = (
            settings.number("CITEPROOF_CLIENT_REQUESTS", 600),
            settings.number("CITEPROOF_TOTAL_REQUESTS", 3000),
        )
        app.add_middleware(Rationed, limit=RateLimit(each, total))
    if wiring.endpoint and wiring.endpoint.key and (is_public or settings.get("CITEPROOF_DAILY_TOKENS")):
        tokens = settings.number("CITEPROOF_DAILY_TOKENS", 2_000_000)
        wiring.transport = Capped(wiring.transport, wiring.endpoint, wiring.store, tokens)
    app.add_middleware(
        Access, origins=settings.names("CITEPROOF_ORIGINS"), hosts=settings.names("CITEPROOF_SERVER_NAMES")
    )
    app.add_exception_handler(HTTPException, _problem)
    checks = settings.number("CITEPROOF_TOTAL_CHECKS", 30)
    limit = RateLimit(settings.number("CITEPROOF_CLIENT_CHECKS", 10 if is_public else checks), checks)
    index = {"name": "citeproof", "version": __version__, "documentation": "/openapi.json", "verify": "/v1/verify"}
    app.include_router(api_routes(wiring, limit))
    app.include_router(source_routes(wiring.sources, wiring.copies, index))
    app.include_router(log_routes(wiring.store))
    app.include_router(
        relay_routes(wiring.transport, wiring.endpoint, settings.names("CITEPROOF_MODELS"), is_public=is_public)
    )
    app.include_router(gadget_routes(wiring, runtimes))
    return app


def _problem(_: Request, error: Exception) -> JSONResponse:
    status, detail = (error.status_code, error.detail) if isinstance(error, HTTPException) else (500, "Internal error")
    return JSONResponse({"error": detail}, 404 if status == 405 else status)
