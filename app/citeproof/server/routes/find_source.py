"""The gadget's "Find a source": a fact check of one claim, without Wikipedia and its mirrors."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from citeproof.checks.recipe import Recipe
from citeproof.checks.wiring import compute
from citeproof.factcheck.checker import Goal
from citeproof.factcheck.materiality import type_of
from citeproof.factcheck.mirrors import Original
from citeproof.factcheck.service import FactChecks
from citeproof.factcheck.values import Fact
from citeproof.factcheck.weighing import AGAINST
from citeproof.judges.choice import Choice, embedded
from citeproof_core.pipeline.verifier import LONGEST_CLAIM
from citeproof_core.text.links import same_page
from citeproof_core.text.words import terms
from citeproof_core.values import Lead, Leads


class Sought(BaseModel):
    claim: Annotated[str, Field(min_length=3, max_length=LONGEST_CLAIM, pattern=r"\S")]
    title: Annotated[str, Field(max_length=500)] = ""
    nearby: Annotated[
        list[str], Field(max_length=200, description="Other words of the article, to tell copies by.")
    ] = []
    cited: Annotated[list[str], Field(max_length=200, description="Addresses that the claim already cites.")] = []
    embedded: Annotated[bool, Field(description="Use the embedded judge, not the server's own.")] = False


def finder_routes(checks: FactChecks, judge: Choice) -> APIRouter:
    router = APIRouter(prefix="/gadget")

    @router.post("/find")
    async def find(sought: Sought) -> Leads:
        """Pages that back a claim, each with its quote."""
        if not checks.search.reaches_web:
            return Leads(problem="The proxy has no web search: CITEPROOF_SEARCH names only Wikipedia.")
        checker = await checks.checker(Recipe(embedded(checks.wiring.settings) if sought.embedded else judge))
        subject = sought.title.partition(" (")[0]
        is_named = not set(terms(subject)).isdisjoint(terms(sought.claim))
        original = await compute(lambda: Original(sought.nearby))
        checker = replace(checker, original=original, goal=Goal.CITATION, subject="" if is_named else subject)
        result = await checker.check(Fact(id="claim-1", claim=sought.claim, type=type_of(sought.claim)))
        counted = [each for each in result.sources if each.tier != "social"]
        backing = [each for each in counted if each.stance == "supports"]
        new = [each for each in backing if not any(same_page(each.url, url) for url in sought.cited)]
        leads = tuple(Lead(each.url, each.title, each.snippet, each.publisher, each.published) for each in new)
        is_disputed = any(each.stance in AGAINST for each in counted)
        return Leads(leads, is_disputed, result.explanation if result.has_failed else None)

    return router
