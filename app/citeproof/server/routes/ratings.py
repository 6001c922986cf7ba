"""The routes by which the gadget records a check or a rating. The fields are Source Verifier's."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from citeproof.store.database import Store
from citeproof_core.ports import Failure


def log_routes(store: Store) -> APIRouter:
    router = APIRouter()

    def keep(table: str, record: dict[str, Any]) -> PlainTextResponse:
        try:
            store.add(table, record)
        except Failure as failure:
            return PlainTextResponse(failure.message, 503)
        return PlainTextResponse("ok")

    @router.post("/log")
    def log(check: dict[str, Any]) -> PlainTextResponse:
        return keep("checks", check)

    @router.post("/feedback")
    def feedback(opinion: dict[str, Any]) -> PlainTextResponse:
        has_opinion = opinion.get("rating") in (1, -1) or isinstance(opinion.get("corrected_verdict"), str)
        if not (isinstance(opinion.get("check_id"), str) and has_opinion):
            return PlainTextResponse("Send a check_id, with a rating of 1 or -1 or a corrected_verdict.", 400)
        return keep("feedback", opinion)

    return router
