"""Checks one claim: searches, has the pipeline judge each page, and searches further while the evidence is weak."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, Awaitable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from citeproof.factcheck import queries
from citeproof.factcheck.asking import Asker
from citeproof.factcheck.authority import Authority
from citeproof.factcheck.copies import Original, credits_wikipedia
from citeproof.factcheck.engines import Hit
from citeproof.factcheck.search import Found, Search
from citeproof.factcheck.values import Evidence, Fact, Result, now
from citeproof.factcheck.weighing import Reading, Weighed, weigh
from citeproof.wiring import compute
from citeproof_core.article.standalone import labelled
from citeproof_core.language import differ, guess_language
from citeproof_core.links import host_of
from citeproof_core.ports import Failure, Sources
from citeproof_core.providers.catalogue import LOCAL
from citeproof_core.providers.chat import Chat
from citeproof_core.values import Claim, Finding, Source, Verdict, Work
from citeproof_core.verifier import Verifier
from citeproof_core.words import terms

PAGES_A_ROUND = 4
_AT_ONCE = 24  # claims
_RELATED = 0.3  # a page with less of the claim's words is not worth a judge's time
_ORDER = ("contradicts", "corrects", "supports", "related", "failed", "silent")
_WIKIS = {
    "cyrillic": "ru",
    "arabic": "ar",
    "hebrew": "he",
    "greek": "el",
    "hangul": "ko",
    "thai": "th",
    "devanagari": "hi",
}
_NO_EVIDENCE = "No evidence: the search found nothing, so this answer comes from the model's memory alone."


@dataclass(frozen=True)
class Checker:
    search: Search
    sources: Sources
    verifier: Verifier
    authority: Authority
    chat: Chat | None = None
    original: Original = Original()  # noqa: RUF009
    for_wikipedia: bool = False  # leaves out Wikipedia and its mirrors, and wants backing from a page that was read
    subject: str = ""  # what the claim is about, if it does not say

    async def check(self, fact: Fact) -> Result:
        return await _Inquiry(self, fact).run()

    async def check_all(self, facts: Sequence[Fact]) -> AsyncGenerator[Fact | Result, None]:
        """Each claim as its check starts, and its result when that is ready. Closing the iterator cancels the rest."""
        slots, news = asyncio.Semaphore(_AT_ONCE), asyncio.Queue["Fact | asyncio.Task[Result]"]()

        async def check(fact: Fact) -> Result:
            async with slots:
                news.put_nowait(fact)
                return await self.check(fact)

        tasks = [asyncio.create_task(check(fact)) for fact in facts]
        for task in tasks:
            task.add_done_callback(news.put_nowait)
        try:
            for _ in range(2 * len(facts)):
                item = await news.get()
                yield item if isinstance(item, Fact) else item.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


class _Inquiry:
    def __init__(self, checker: Checker, fact: Fact) -> None:
        self._checker, self._fact = checker, fact
        self._claim = Claim(labelled([checker.subject], fact.claim), labelled([checker.subject], fact.claim))
        self._asker = Asker(checker.chat) if checker.chat else None
        self._queries: list[str] = []
        self._searches: list[Found] = []
        self._seen: set[str] = set()
        self._readings: list[Reading] = []
        self._findings: list[Finding] = []
        self._copies = 0
        self._went_further = False

    async def run(self) -> Result:
        started, claim, search = time.monotonic(), self._claim.claim, self._checker.search
        await self._web([queries.literal(claim)])
        if not self._is_settled and (self._searches[0].answered or self._is_offline):
            self._went_further = True
            await self._web(queries.reworded(claim))
        if (
            not self._is_settled
            and self._asker
            and any(found.answered for found in self._searches)
            and not self._is_offline
        ):
            with suppress(Failure):  # the rules' queries have been tried
                await self._web(await self._asker.queries(claim, self._queries))
        for query in queries.for_wikipedia(claim) if not self._checker.for_wikipedia else ():
            if not self._is_settled and any(engine.id == "wikipedia" for engine in search.engines):
                self._went_further = True
                await self._round([query], [search.wikipedia(query, _language(claim))])
        if not self._is_settled:
            await self._together()
        return await self._result(started)

    @property
    def _is_settled(self) -> bool:
        if self._checker.for_wikipedia:
            return any(each.stance == "supports" and each.counts for each in self._readings)
        return weigh(self._readings).is_settled

    @property
    def _is_offline(self) -> bool:
        """Whether no service may be called, so that only fixtures can answer."""
        return {failure.cause for found in self._searches for failure in found.failures} == {"host_not_allowed"}

    async def _web(self, asked: list[str]) -> None:
        asked = [query for query in asked if query not in self._queries]
        await self._round(asked, map(self._checker.search.web, asked))

    async def _round(self, asked: list[str], searches: Iterable[Awaitable[Found]]) -> None:
        authority, answers = self._checker.authority, await asyncio.gather(*searches)
        self._queries += (query for query in asked if query not in self._queries)
        self._searches += answers
        hits = {hit.url.partition("#")[0]: hit for found in answers for hit in found.hits}
        new = [
            hit
            for url, hit in hits.items()
            if url not in self._seen and not (self._checker.for_wikipedia and authority.is_mirror(url))
        ]
        # The best rated first, and another site before a second page of one.
        sites: Counter[str] = Counter()
        ranks = {}
        for hit in new:
            ranks[hit] = sites[host_of(hit.url)], -authority.tier_of(hit.url).weight
            sites[host_of(hit.url)] += 1
        new.sort(key=ranks.__getitem__)
        for start in range(0, min(len(new), 2 * PAGES_A_ROUND), PAGES_A_ROUND):
            if not (start and self._is_settled):
                batch = new[start : start + PAGES_A_ROUND]
                self._seen.update(hit.url.partition("#")[0] for hit in batch)
                self._readings += filter(None, await asyncio.gather(*map(self._read, batch)))

    async def _read(self, hit: Hit) -> Reading | None:
        checker, claim = self._checker, self._claim
        source = await checker.sources.read(Work((hit.url,)))
        is_snippet = not source.readable or (
            not source.complete and hit.snippet not in source.text and len(hit.snippet) > len(source.text)
        )
        if is_snippet:
            source = Source(hit.url, hit.snippet, source.cause, complete=False, title=hit.title)
        if not source.readable or "retracted" in source.notices:
            return None
        address = hit.url if any(step.via != "live" for step in source.steps) else source.read_url or hit.url
        is_mirror = checker.for_wikipedia and (
            is_snippet or checker.authority.is_mirror(address) or credits_wikipedia(source.text)
        )
        if is_mirror or await compute(
            lambda: checker.original.is_copied_by(address, source.title or hit.title, source.text, claim.claim)
        ):
            self._copies += 1
            return None
        if await compute(lambda: _is_related(claim.claim, source)):
            finding = await checker.verifier.check_against(claim, [source])
            self._findings.append(finding)
        else:
            finding = Finding(claim, Verdict.INCONCLUSIVE, "unrelated")
        return Reading(replace(hit, url=address), checker.authority.tier_of(address), source, finding, is_snippet)

    async def _together(self) -> None:
        """Pages that each back a part of the claim may back all of it between them."""
        related = [each for each in self._readings if each.stance == "related" and each.counts and each.finding.parts][
            :3
        ]
        if len(related) < 2 or self._checker.for_wikipedia:
            return
        finding = await self._checker.verifier.check_against(self._claim, [each.source for each in related])
        self._findings.append(finding)
        if finding.verdict is not Verdict.SUPPORTED:
            return
        quoted = {
            each: tuple(p for p in finding.evidence if p.url == (each.source.read_url or each.source.url))
            for each in related
        }
        for reading, passages in quoted.items():
            if passages:
                shared = replace(finding, evidence=passages, explanation=f"With the other pages: {finding.explanation}")
                self._readings[self._readings.index(reading)] = replace(reading, finding=shared)

    async def _result(self, started: float) -> Result:
        weighed, retrieval, failures = weigh(self._readings), self._retrieval(), self._outages()
        judged = [finding for finding in self._findings if finding.judge]
        stood_in = next((f for f in judged if f.judge == LOCAL and self._asker), None)
        path: Any = "fallback" if stood_in else "llm" if judged and self._asker else "guardrail"
        judge = stood_in.judge if stood_in else judged[0].judge if judged else None
        if failures and not weighed.is_settled:
            is_quota = retrieval == "quota_limited"
            explanation = f"The claim could not be checked, because the search failed. {' '.join(failures)}"
            weighed = Weighed("Unverifiable", 0, "technical_failure", explanation, codes=["quota_limited"] * is_quota)
        elif self._asker and not self._checker.for_wikipedia and not any(found.hits for found in self._searches):
            weighed, path = await self._from_memory(self._asker, weighed)
            judge = (
                f"{self._asker.chat.endpoint.provider.id}/{self._asker.chat.endpoint.model}"
                if path == "knowledge"
                else None
            )
        codes = {
            "retrieval_technical_failure": failures,
            "fallback_retrieval_used": retrieval == "fallback_searched",
            "verification_failed": stood_in,
            "document_copy_ignored": self._copies,
            "conflicting_claims": self._fact.conflicts_with,
        }
        notes = [
            *(failures if weighed.is_settled else ()),
            *(notice for finding in judged for notice in finding.notices),
        ]
        spent: list[Any] = [*self._findings, *filter(None, [self._asker])]
        return Result(
            **self._fact.model_dump(
                include={"claim", "type", "page_number", "text", "importance_score", "signals", "conflicts_with"}
            ),
            claim_id=self._fact.id,
            line=self._fact.spot.line if self._fact.spot else None,
            verdict=weighed.verdict,
            confidence=weighed.confidence,
            explanation=" ".join(dict.fromkeys([weighed.explanation, *notes]))[:5000],
            corrected_fact=weighed.correction[:5000],
            verified_at=now(),
            sources=self._evidence(),
            decision_path=path,
            comparator_verdict=weighed.verdict if judge == LOCAL else None,
            search_query_count=len(self._queries),
            evidence_status=weighed.status,
            retrieval_status=retrieval,
            reason_codes=list(dict.fromkeys([*weighed.codes, *(code for code, applies in codes.items() if applies)])),
            duration_ms=round(1000 * (time.monotonic() - started)),
            queries=self._queries,
            judge=judge,
            tokens_in=sum(each.tokens_in for each in spent),
            tokens_out=sum(each.tokens_out for each in spent),
        )

    async def _from_memory(self, asker: Asker, weighed: Weighed) -> tuple[Weighed, str]:
        try:
            verdict, confidence, explanation = await asker.recall(self._fact.claim)
        except Failure as failure:
            explanation = f"{weighed.explanation} The model could not be asked: {failure.message}"
            return replace(weighed, explanation=explanation, codes=[*weighed.codes, "verification_failed"]), "guardrail"
        codes = ["no_sources", "knowledge_fallback_no_live_evidence"]
        return Weighed(verdict, confidence, "absent", f"{_NO_EVIDENCE} {explanation}".strip(), codes=codes), "knowledge"

    def _failures(self) -> list[Failure]:
        """Of the searches that gave no hits. A service that the settings forbid is no outage while another answers."""
        failures = [failure for found in self._searches if not found.hits for failure in found.failures]
        has_answer = any(found.answered for found in self._searches)
        return [failure for failure in failures if failure.cause != "host_not_allowed" or not has_answer]

    def _outages(self) -> list[str]:
        return list(dict.fromkeys(failure.message for failure in self._failures()))

    def _retrieval(self) -> Any:
        causes, is_settled = {failure.cause for failure in self._failures()}, weigh(self._readings).is_settled
        if causes and not is_settled:
            return "quota_limited" if causes & {"quota", "rate"} else "technical_failure"
        return "exhausted" if not is_settled else "fallback_searched" if self._went_further else "searched"

    def _evidence(self) -> list[Evidence]:
        readings = sorted(self._readings, key=lambda each: (_ORDER.index(each.stance), -each.tier.weight))
        telling = [each for each in readings if each.stance != "silent"]
        return [
            Evidence(
                title=each.source.title or each.hit.title or each.domain,
                url=each.hit.url,
                snippet=each.quote[:2000],
                retrieved_at=now(),
                domain=each.domain or each.hit.url,
                credibility=each.tier.credibility,
                tier=each.tier.name,
                stance=each.stance,
                quoted=each.finding.quoted,
                read="snippet" if each.is_snippet else "page",
                published=each.source.published,
                publisher=each.source.publisher,
            )
            for each in (telling or readings[:3])[:12]
        ]


def _is_related(claim: str, source: Source) -> bool:
    wanted = set(terms(claim))
    return (
        len(source.text) < 1500
        or differ(claim, source.text)
        or len(wanted.intersection(terms(source.text))) >= _RELATED * len(wanted)
    )


def _language(claim: str) -> str:
    guess = guess_language(claim) or "en"
    if guess == "cjk":
        return "ja" if any("\u3040" <= char <= "\u30ff" for char in claim) else "zh"
    return guess if len(guess) == 2 else _WIKIS.get(guess, "en")
