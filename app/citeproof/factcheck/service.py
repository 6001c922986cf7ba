"""Builds a fact check's parts, for every front end."""

from citeproof.checks.checked import Retrieval, verifier_for
from citeproof.checks.wiring import Wiring, compute
from citeproof.documents.values import Document
from citeproof.factcheck.authority import Authority
from citeproof.factcheck.checker import Checker
from citeproof.factcheck.copies import Original
from citeproof.factcheck.search import Search
from citeproof.factcheck.selection import select
from citeproof.factcheck.values import Report, Result, Selection, now
from citeproof.judges.cached import Remembering
from citeproof.judges.choice import Choice
from citeproof_core.judges.fallback import FallbackJudge
from citeproof_core.judges.providers.chat import Chat


class FactChecks:
    def __init__(self, wiring: Wiring) -> None:
        self.wiring = wiring
        self.search = Search(wiring.settings, wiring.http, wiring.cache)
        self.authority = Authority(wiring.settings)

    async def select(
        self, document: Document, choice: Choice, cap: int, *, with_cited: bool, cached: bool = True
    ) -> Selection:
        cache = self.wiring.cache if cached and self.wiring.settings.get("DISABLE_CLAIM_CACHE") in (None, "0") else None
        return await select(document, self._chat(choice), cap, with_cited=with_cited, cache=cache)

    async def checker(
        self,
        choice: Choice,
        document: Document | None = None,
        retrieval: Retrieval = "auto",
        *,
        fresh: bool | None = None,
    ) -> Checker:
        """With `fresh` set either way, the judge's answers are kept for a rerun."""
        wiring = self.wiring
        judge = wiring.judge_at(choice.endpoint)
        judge = judge if fresh is None else Remembering(judge, choice, wiring.cache, fresh=fresh)
        judge = FallbackJudge(judge, wiring.local_judge, always=True) if choice.endpoint else judge
        known = document or Document("")
        original = await compute(lambda: Original((block.text for block in known.blocks), known.title, known.url))
        return Checker(
            self.search,
            wiring.sources,
            verifier_for(wiring, judge, retrieval),
            self.authority,
            self._chat(choice),
            original,
        )

    def _chat(self, choice: Choice) -> Chat | None:
        return self.wiring.chat_at(choice.endpoint) if choice.endpoint else None


def report_of(
    name: str,
    judge: str,
    selection: Selection,
    results: dict[str, Result],
    notices: tuple[str, ...] = (),
    *,
    is_live: bool = False,
) -> Report:
    """In the selection's order. A live page counts the unchecked claims itself."""
    done = [results[fact.id] for fact in selection.facts if fact.id in results]
    spent: list[Selection | Result] = [selection, *done]
    tokens = sum(each.tokens_in for each in spent), sum(each.tokens_out for each in spent)
    unchecked = len(selection.facts) - len(done)
    remarks = {
        "No checkable claim was found.": not selection.facts,
        f"Claims not yet checked: {unchecked}.": unchecked and not is_live,
        "Tokens used: {:,} in, {:,} out.".format(*tokens): any(tokens),
    }
    return Report(
        fileName=name,
        model=judge,
        totalClaimsFound=selection.found,
        wasCapped=selection.found > len(selection.facts),
        generatedAt=now(),
        results=done,
        notices=[*notices, *selection.notices, *(remark for remark, applies in remarks.items() if applies)],
    )
