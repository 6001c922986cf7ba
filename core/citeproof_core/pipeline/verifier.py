"""The one pipeline: claim -> sources -> passages -> judge -> quote check -> finding."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from citeproof_core.causes import CAUSES
from citeproof_core.evidence.passages import Index
from citeproof_core.judges.verdict import decide
from citeproof_core.pipeline.single_flight import SingleFlight
from citeproof_core.ports import Failure, Judge, Sources
from citeproof_core.text import language
from citeproof_core.values import Claim, Excerpt, Finding, Passage, Source, Verdict, Work

Compute = Callable[[Callable[[], Any]], Awaitable[Any]]
Guide = Callable[[Index, Claim], Awaitable[Index]]
OnPassages = Callable[[tuple[Passage, ...]], None]

_SMALLEST_BUDGET = 1500
LONGEST_CLAIM = 10_000


async def _at_once(work: Callable[[], Any]) -> Any:
    return work()


class Verifier:
    """Checks claims. One is made for an article, a document or a request: it remembers what it has read and judged.

    `compute` runs the steps that search a whole text. Where there are threads, it can keep them off the event loop.
    `guide` may add embedding retrieval to a source's index.
    """

    def __init__(
        self,
        sources: Sources,
        judge: Judge,
        *,
        concurrency: int = 16,
        compute: Compute = _at_once,
        guide: Guide | None = None,
    ) -> None:
        self._guide = guide
        self._compute = compute
        self._sources = sources
        self._judge = judge
        self._concurrency = concurrency
        self._index = lru_cache(maxsize=2 * concurrency)(Index)
        self._reads = SingleFlight[Source](keep=lambda source: source.readable)
        self._findings = SingleFlight[Finding](keep=lambda finding: finding.judge is not None)

    async def check(self, claim: Claim, on_passages: OnPassages | None = None) -> Finding:
        """The finding for one citation. `on_passages` gets the closest passages before the judge is asked."""
        if claim.kind == "note":
            return Finding(claim, Verdict.INCONCLUSIVE, "note", "This is an explanatory note, not a citation.")
        key = replace(claim, marker=None, label="", group=None)
        finding = await self._findings.get(key, lambda: self._check(claim, on_passages))
        return replace(finding, claim=claim)

    async def check_together(self, singles: Sequence[Finding]) -> Finding:
        """The finding for adjacent citations, given their own. Their sources may each back a part of the claim."""
        claim = joined([each.claim for each in singles])
        deciding = next((each for each in singles if each.verdict is Verdict.SUPPORTED), None)
        deciding = deciding or next((each for each in singles if each.verdict is Verdict.ERROR), None)
        finding = replace(deciding, claim=claim, tokens_in=0, tokens_out=0) if deciding else await self.check(claim)
        return replace(finding, together=tuple(each.claim.label for each in singles))

    async def check_all(self, claims: Sequence[Claim], known: Iterable[Finding] = ()) -> AsyncGenerator[Finding, None]:
        """A finding per claim, and one more per group, as each is ready. Closing the iterator cancels the rest.

        A claim that has a `known` finding is not checked again, and serves only its group.
        """
        settled = {finding.claim: finding for finding in known}
        slots = asyncio.Semaphore(self._concurrency)

        async def single(claim: Claim) -> Finding:
            if claim in settled:
                return settled[claim]
            async with slots:
                return await self.check(claim)

        async def together(members: list[asyncio.Future[Finding]]) -> Finding:
            return await self.check_together(await asyncio.gather(*members))

        claims = sorted(claims, key=lambda claim: claim.group is None)  # groups take longest, so they start first
        tasks = [asyncio.ensure_future(single(claim)) for claim in claims]
        groups: dict[int, list[asyncio.Future[Finding]]] = {}
        for claim, task in zip(claims, tasks, strict=True):
            if claim.group is not None:
                groups.setdefault(claim.group, []).append(task)
        tasks += [asyncio.ensure_future(together(members)) for members in groups.values() if len(members) > 1]
        try:
            for ready in asyncio.as_completed(tasks):
                if (finding := await ready).together or finding.claim not in settled:
                    yield finding
        finally:
            for pending in tasks:
                pending.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def check_against(
        self, claim: Claim, sources: Sequence[Source], on_passages: OnPassages | None = None
    ) -> Finding:
        """The finding for a claim whose sources are at hand."""
        if not any(char.isalnum() for char in claim.text):
            return Finding(claim, Verdict.INCONCLUSIVE, "no_claim", "No words stand before this citation.")
        if len(claim.claim) > LONGEST_CLAIM:
            return Finding(claim, Verdict.ERROR, "claim_too_long", f"A claim may have {LONGEST_CLAIM:,} characters.")
        indexes = await self._compute(lambda: [self._index(source) for source in sources if source.readable])
        if not indexes:
            cause = (sources[0].cause if sources else None) or "no_link"
            return Finding(claim, Verdict.SOURCE_UNAVAILABLE, cause, CAUSES.get(cause, cause), sources=tuple(sources))
        if self._guide:
            indexes = [await self._guide(index, claim) for index in indexes]
        count = max(1, 3 // len(indexes))
        closest = await self._compute(lambda: tuple(each for index in indexes for each in index.closest(claim, count)))
        if on_passages:
            on_passages(closest)
        try:
            return await self._judged(claim, sources, indexes, closest)
        except Failure as failure:
            return Finding(claim, Verdict.ERROR, failure.cause, failure.message, evidence=closest, sources=(*sources,))

    async def _check(self, claim: Claim, on_passages: OnPassages | None) -> Finding:
        try:
            sources = await asyncio.gather(*map(self._read, claim.works))
        except Failure as failure:
            return Finding(claim, Verdict.ERROR, failure.cause, failure.message)
        return await self.check_against(claim, sources, on_passages)

    async def _read(self, work: Work) -> Source:
        whole = replace(work, pages=None)
        return replace(await self._reads.get(whole, lambda: self._sources.read(whole)), cited_pages=work.pages)

    async def _judged(
        self, claim: Claim, sources: Sequence[Source], indexes: Sequence[Index], closest: Sequence[Passage]
    ) -> Finding:
        # Word matching cannot choose from a source in another language, so the judge gets as much as it can take.
        foreign = any(language.differ(claim.claim, index.source.text) for index in indexes)
        budget = self._judge.capacity if foreign else self._judge.budget
        finding, seen, budget = await self._look(claim, sources, indexes, closest, budget, ())
        unseen = sum(len(index.source.text) for index in indexes) > sum(len(passage.text) for passage in seen) + 200
        if finding.reason != "omission" or not unseen:
            return finding
        second, _, _ = await self._look(claim, sources, indexes, closest, max(budget, self._judge.capacity), seen)
        return replace(
            second, tokens_in=finding.tokens_in + second.tokens_in, tokens_out=finding.tokens_out + second.tokens_out
        )

    async def _look(
        self,
        claim: Claim,
        sources: Sequence[Source],
        indexes: Sequence[Index],
        closest: Sequence[Passage],
        budget: int,
        seen: Sequence[Passage],
    ) -> tuple[Finding, list[Passage], int]:
        """Ask the judge once; with fewer passages if they overflow its context."""
        while True:
            share = max(budget // len(indexes), 600)
            evidence = [await self._compute(partial(excerpt_of, index, claim, share, seen)) for index in indexes]
            shown = [passage for excerpt in evidence for passage in excerpt.passages]
            try:
                judgement = await self._judge.judge(claim, evidence)
                finding = await self._compute(partial(decide, claim, judgement, sources, closest, indexes))
                return finding, shown, budget
            except Failure as failure:
                budget = min(budget, sum(len(passage.text) for passage in shown)) // 2
                if failure.cause != "context_overflow" or budget < _SMALLEST_BUDGET:
                    raise


def joined(claims: Sequence[Claim]) -> Claim:
    """The claim of adjacent markers, with all their works."""
    works = tuple(dict.fromkeys(work for claim in claims for work in claim.works or (Work(),)))
    return replace(claims[0], works=works, citation="\n".join(dict.fromkeys(claim.citation for claim in claims)))


def excerpt_of(index: Index, claim: Claim, budget: int, seen: Sequence[Passage] = ()) -> Excerpt:
    source = index.source
    url = source.read_url or source.url
    passages = index.select(claim, budget, [passage for passage in seen if passage.url == url])
    return Excerpt(passages, source.url, source.title, source.byline, source.publisher, source.published)
