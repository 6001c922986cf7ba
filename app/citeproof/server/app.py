"""Assembles the web application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from starlette.exceptions import HTTPException

from citeproof import __version__
from citeproof.checks.wiring import Wiring
from citeproof.config.validation import problems
from citeproof.factcheck.service import FactChecks
from citeproof.reports.html import render
from citeproof.server.api import api_routes
from citeproof.server.documents import document_routes
from citeproof.server.finder import finder_routes
from citeproof.server.gadget import gadget_routes
from citeproof.server.limits import Capped, RateLimit, Rationed
from citeproof.server.log import log_routes
from citeproof.server.twosee import twosee_routes
from citeproof.server.web.citations import Citations
from citeproof.server.web.facts import Facts
from citeproof.server.web.routes import WebPage
from citeproof.setup.runtimes import RuntimeStore
from citeproof_core.ports import Failure
from citeproof_proxy.http.access import UPLOAD_PATH, Access
from citeproof_proxy.http.relay import relay_routes
from citeproof_proxy.http.routes import source_routes

_UPLOADS = (UPLOAD_PATH, "/verify/document", "/runs", "/api/extract-claims", "/api/export-report")
_DETAILED = ("/verify/", "/runs")
_DOCUMENTS = (*_DETAILED, "/api/")  # no wiki's page has any business with these
_INDEX = {
    "name": "citeproof",
    "message": "citeproof checks whether a cited source really says what is claimed.",
    "version": __version__,
    "documentation": "/openapi.json",
    "docs": "/docs",
    "health": "/health",
    "verify": "/v1/verify",
}


def create_app(wiring: Wiring) -> FastAPI:
    settings = wiring.settings
    runtimes = RuntimeStore(settings.cache_folder)
    facts = FactChecks(wiring)
    page = WebPage(wiring, {"citations": Citations(wiring), "facts": Facts(facts)})

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with wiring:
            preparing = asyncio.gather(runtimes.prepare(), wiring.copies.warm_up(), return_exceptions=True)
            if wiring.endpoint is None:
                wiring.local_judge.start_loading()
            await page.worker.take_up_unfinished()
            yield
            await page.worker.stop()
            preparing.cancel()
            with suppress(asyncio.CancelledError):
                await preparing

    # FastAPI's documentation pages load their scripts from a third party.
    app = FastAPI(title="citeproof", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)

    @app.get("/docs", include_in_schema=False)
    @app.get("/redoc", include_in_schema=False)
    def documentation() -> HTMLResponse:
        return HTMLResponse(render("routes", description=app.openapi()))

    async def front(request: Request) -> Response:
        return await page.home(request) if "text/html" in request.headers.get("accept", "") else JSONResponse(_INDEX)

    _guard(app, wiring)
    checks = settings.number("CITEPROOF_TOTAL_CHECKS", 30)
    limit = RateLimit(settings.number("CITEPROOF_CLIENT_CHECKS", 10 if settings.is_public else checks), checks)
    models = settings.names("CITEPROOF_MODELS")
    app.include_router(api_routes(wiring, limit))
    app.include_router(document_routes(wiring))
    app.include_router(page.router)
    app.include_router(twosee_routes(facts))
    app.include_router(finder_routes(facts))
    app.include_router(source_routes(wiring.sources, wiring.copies, front))
    app.include_router(log_routes(wiring.store))
    app.include_router(relay_routes(wiring.transport, wiring.endpoint, models, is_public=settings.is_public))
    app.include_router(gadget_routes(wiring, runtimes))
    return app


def _guard(app: FastAPI, wiring: Wiring) -> None:
    settings = wiring.settings
    if settings.is_public:
        each, total = (
            settings.number("CITEPROOF_CLIENT_REQUESTS", 600),
            settings.number("CITEPROOF_TOTAL_REQUESTS", 3000),
        )
        app.add_middleware(Rationed, limit=RateLimit(each, total))
    if wiring.endpoint and wiring.endpoint.key and (settings.is_public or settings.get("CITEPROOF_DAILY_TOKENS")):
        tokens = settings.number("CITEPROOF_DAILY_TOKENS", 2_000_000)
        wiring.transport = Capped(wiring.transport, wiring.endpoint, wiring.store, tokens)
    origins, hosts = settings.names("CITEPROOF_ORIGINS"), settings.names("CITEPROOF_SERVER_NAMES")
    app.add_middleware(Access, origins=origins, hosts=hosts, uploads=_UPLOADS, not_for_wikis=_DOCUMENTS)
    for kind in (HTTPException, Failure, RequestValidationError):
        app.add_exception_handler(kind, _problem)


def _problem(request: Request, error: Exception) -> JSONResponse:
    """Each predecessor's routes keep their own shape of error."""
    field = "detail" if request.url.path.startswith(_DETAILED) else "error"
    if isinstance(error, RequestValidationError) and request.url.path.startswith("/api/"):
        return JSONResponse({"error": problems(error)}, 400)
    if isinstance(error, RequestValidationError):  # without the input, which may not be encodable
        return JSONResponse(
            {"detail": [{name: each[name] for name in ("type", "loc", "msg")} for each in error.errors()]}, 422
        )
    if isinstance(error, HTTPException):
        statuses = {405: 404, 413: 400 if request.url.path.startswith("/api/") else 413}
        return JSONResponse({field: error.detail}, statuses.get(error.status_code, error.status_code))
    return JSONResponse({field: str(error)}, 409 if isinstance(error, Failure) and error.cause == "too_many" else 503)
