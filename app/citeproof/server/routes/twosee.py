"""2see's four routes. Errors are `{error}`, with status 400 for a bad request."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, UploadFile
from fastapi.responses import Response
from fastapi.sse import EventSourceResponse
from pydantic import BaseModel, Field

from citeproof.checks.recipe import Recipe
from citeproof.config.settings import Settings
from citeproof.documents.isolation import read_document
from citeproof.documents.values import File
from citeproof.factcheck.service import FactChecks
from citeproof.factcheck.values import MOST_CLAIMS, Fact, Report
from citeproof.judges.cached import Freshness
from citeproof.judges.choice import Choice, for_model, is_known
from citeproof.reports.facts import file_name
from citeproof.server.uploads import attachment
from citeproof.setup.keys import KeyStatus, check_keys
from citeproof_core.ports import Failure

LARGEST_FILE, _FEWEST_CHARACTERS, _BATCH = 20 * 1024 * 1024, 100, 2
_NAMES = {"groq": "Groq", "openai": "OpenAI", "tavily": "Tavily", "serper": "Serper"}
Model = Annotated[str, Field(max_length=200)]


class Order(BaseModel):
    model: Model = ""
    claims: Annotated[list[Fact], Field(min_length=1, max_length=MOST_CLAIMS)]


def twosee_routes(checks: FactChecks) -> APIRouter:
    router, settings = APIRouter(prefix="/api"), checks.wiring.settings

    @router.get("/check-key")
    async def check_key() -> dict[str, Any]:
        """Whether each key works. The checks are free."""
        statuses = {status.id: status for status in await check_keys(checks.wiring)}
        services = {name: _key(name, statuses.get(name)) for name in _NAMES}
        best = max(statuses.values(), key=lambda status: bool(status.works), default=None)
        return _key(best.id if best else "", best) | {"limit": None, "usage": 0, "limitRemaining": None} | services

    @router.post("/extract-claims")
    async def extract_claims(file: UploadFile, model: Annotated[Model, Form()] = "") -> dict[str, Any]:
        """The checkable claims of a document, cited or not."""
        choice, name = _choice(settings, model), file.filename or "document"
        if (file.size or 0) > LARGEST_FILE:
            raise HTTPException(400, "The file is too large: the limit is 20 MiB.")
        try:
            document = await read_document(File(name, await file.read(), media_type=file.content_type or ""))
        except Failure as failure:
            raise HTTPException(400, failure.message) from None
        if (length := sum(len(block.text) for block in document.blocks)) < _FEWEST_CHARACTERS:
            raise HTTPException(400, f"The file has under {_FEWEST_CHARACTERS} characters of text.")
        selection = await checks.select(
            document, Recipe(choice, freshness=Freshness.REUSE), MOST_CLAIMS, with_cited=True
        )
        facts = sorted(selection.facts, key=lambda fact: (fact.page_number or 0, fact.claim.casefold()))
        notice = " ".join([*choice.notices, *selection.notices])
        counts = {"textLength": length, "chunksProcessed": selection.pages, "totalClaimsFound": selection.found}
        claims = {"claims": [fact.plain() for fact in facts], "wasCapped": selection.found > len(facts)}
        return {"fileName": name, **counts, **claims, **({"capNotice": notice} if notice else {})}

    def ordered_judge(order: Order) -> Choice:
        """A dependency, so that an unknown model is refused before the stream starts."""
        return _choice(settings, order.model)

    @router.post("/verify-claims", response_class=EventSourceResponse)
    async def verify_claims(
        order: Order, choice: Annotated[Choice, Depends(ordered_judge)]
    ) -> AsyncIterator[dict[str, Any]]:
        """Checks the claims, and streams each result. There is no time limit."""
        async with aclosing(_events(checks, order, choice)) as events:
            async for event in events:
                yield event

    @router.post("/export-report", response_class=Response, responses={200: {"content": {"application/pdf": {}}}})
    def export_report(report: Report) -> Response:
        """The report as a PDF."""
        from citeproof.reports.facts_pdf import as_pdf

        return attachment(file_name(report.fileName, "pdf", "2see-report"), as_pdf(report))

    return router


def _choice(settings: Settings, model: str) -> Choice:
    if model and not is_known(settings, model):
        raise HTTPException(400, "Unknown model. Leave it out, or have the operator add it to CITEPROOF_MODELS.")
    return for_model(settings, model)


async def _events(checks: FactChecks, order: Order, choice: Choice) -> AsyncGenerator[dict[str, Any], None]:
    """All claims run at once. Batches only group them, as 2see's clients expect."""
    facts = [fact.model_copy(update={"id": str(at)}) for at, fact in enumerate(order.claims)]  # given ids may repeat
    waiting = [len(facts[start : start + _BATCH]) for start in range(0, len(facts), _BATCH)]
    try:
        yield {"type": "verification_started", "totalClaims": len(facts), "notice": checks.search.warning}
        async with aclosing((await checks.checker(Recipe(choice))).check_all(facts)) as news:
            async for item in news:
                at = int(item.id if isinstance(item, Fact) else item.claim_id)
                batch = {"batchIndex": at // _BATCH, "totalBatches": len(waiting)}
                if isinstance(item, Fact):
                    yield {"type": "claim_started", "claimId": order.claims[at].id, **batch}
                    continue
                explanation = " ".join(
                    [item.explanation, *(each for each in choice.notices if each not in item.explanation)]
                )
                result = item.plain() | {"claim_id": order.claims[at].id, "explanation": explanation}
                yield {"type": "claim_completed", "result": result, **batch}
                waiting[at // _BATCH] -= 1
                if not waiting[at // _BATCH]:
                    yield {"type": "batch_completed", **batch}
        yield {"type": "verification_completed"}
    except Failure as failure:
        yield {"type": "verification_error", "error": failure.message}


def _key(service: str, status: KeyStatus | None) -> dict[str, Any]:
    answer = {
        "hasKey": status is not None,
        "isValid": bool(status and status.works),
        "error": status.problem if status else "No key is set.",
        "label": status.name if status else _NAMES.get(service, "No key"),
    }
    if service not in ("groq", "openai"):
        return answer
    headers = status.headers if status else {}
    limits = {
        f"{what}{of.title()}": headers.get(f"x-ratelimit-{what}-{of}")
        for of in ("requests", "tokens")
        for what in ("remaining", "limit", "reset")
    }
    return answer | {"rateLimits": limits if headers else None} | ({"limit": None} if service == "groq" else {})
