"""Assembles the web application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI

from citeproof import __version__
from citeproof.server.gadget import gadget_routes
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
    app.add_middleware(
        Access, origins=settings.names("CITEPROOF_ORIGINS"), hosts=settings.names("CITEPROOF_SERVER_NAMES")
    )
    index = {"name": "citeproof", "version": __version__, "documentation": "/openapi.json"}
    app.include_router(source_routes(wiring.sources, wiring.copies, index))
    app.include_router(log_routes(wiring.store))
    app.include_router(relay_routes(wiring.transport, wiring.endpoint))
    app.include_router(gadget_routes(wiring, runtimes))
    return app
