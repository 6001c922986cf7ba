"""Checks many articles, several at a time, and appends each row as it is found."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from citeproof.checks.articles import claims_of
from citeproof.checks.wiring import compute
from citeproof.reports.rows import Row, Rows
from citeproof.sweep.journal import Journal
from citeproof.wiki.site import Revision, Wiki
from citeproof_core.pipeline.verifier import Verifier
from citeproof_core.ports import Failure, Judge, Sources
from citeproof_core.values import Claim, Excerpt, Finding, Judgement, Source, Verdict, Work

_HOPELESS = frozenset({"out_of_credit", "bad_key", "unknown_model", "no_model", "host_not_allowed", "cluster"})
_TRANSIENT = frozenset({"unreachable", "timeout", "rate_limited", "provider_down", "rejected"})
ReadClaims = Callable[[str, Revision], Awaitable[list[Claim]]]


@dataclass(frozen=True)
class Pace:
    model_calls: int = 8
    fetches: int = 16
    delay: float = 0.0  # seconds after each model call, during which its slot stays taken
    most_failures: int = 10


async def read_claims(html: str, revision: Revision) -> list[Claim]:
    return await asyncio.to_thread(claims_of, html, revision, "sentence")


class Sweep:
    """Raises Failure when it halts. It never changes judges, and writes no row for the failures that halted it."""

    def __init__(
        self, wiki: Wiki, sources: Sources, judge: Judge, journal: Journal, pace: Pace, claims: ReadClaims = read_claims
    ) -> None:
        self.skipped: list[str] = []  # what was said about the titles that could not be read
        self.resolved: dict[str, str] = {}  # each listed title's article
        self._wiki, self._journal, self._pace, self._claims = wiki, journal, pace, claims
        self._paced = _Paced(sources, judge, pace)
        self._seen: set[int | None] = set()
        self._held: list[Row] = []  # errors that may turn out to be the start of an outage
        self._streak = 0

    async def run(self, titles: Sequence[str], on_article: Callable[[], None]) -> None:
        async def work() -> None:
            for title in queue:
                await self._article(title)
                on_article()

        queue = iter(titles)
        workers = [asyncio.ensure_future(work()) for _ in range(max(4, self._pace.model_calls // 2))]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
        self._release()

    async def _article(self, title: str) -> None:
        try:
            revision = await self._pin(title)
            if revision.page_id in self._seen:
                return
            self._seen.add(revision.page_id)
            rows = Rows(revision, await self._claims(await self._wiki.html(revision), revision))
        except Failure as failure:
            if failure.cause not in ("no_article", "bad_address", "too_large", "wiki_failed", "http_error"):
                raise Failure("wiki_down", failure.message) from None
            self.skipped.append(f"{title}: {failure.message}")
            return
        written = self._journal.written.pop(revision.id or 0, set())
        if written and written.isdisjoint(map(rows.check_id, rows.claims)):
            return  # another tool's rows, whose ids say nothing about what is missing
        singles: dict[str | None, Finding] = {}
        verifier = Verifier(self._paced, self._paced, concurrency=self._pace.model_calls + 4, compute=compute)
        async with aclosing(verifier.check_all([c for c in rows.claims if _is_due(rows, c, written)])) as findings:
            async for finding in findings:
                members = [
                    singles[each.marker]
                    for each in rows.members(finding.claim)
                    if finding.together and each.marker in singles
                ]
                if not finding.together:
                    singles[finding.claim.marker] = finding
                self._record(finding, rows.row(finding, members), written)

    async def _pin(self, title: str) -> Revision:
        revision = await self._wiki.pin(title)
        self.resolved[title] = revision.title
        earlier = self._journal.pinned.get(revision.title) or self._journal.pinned.get(title)
        if earlier and earlier != revision.id:
            revision = replace(await self._wiki.pin(revision=earlier), redirected_from=revision.redirected_from)
        return revision

    def _record(self, finding: Finding, row: Row | None, written: set[str]) -> None:
        is_error = finding.verdict is Verdict.ERROR
        if is_error and finding.reason in _HOPELESS:
            raise Failure(finding.reason or "", finding.explanation)
        rows = [row] if row and row["check_id"] not in written else []
        if is_error and finding.reason in _TRANSIENT:
            self._held += rows
            self._streak += not finding.together
            if self._streak >= self._pace.most_failures:
                raise Failure("streak", f"{self._streak} model calls in a row failed. {finding.explanation}")
            return
        if finding.judge:
            self._release()
        for each in rows:
            self._journal.append(each)

    def _release(self) -> None:
        held, self._held, self._streak = self._held, [], 0
        for row in held:
            self._journal.append(row)


def _is_due(rows: Rows, claim: Claim, written: set[str]) -> bool:
    """A group without its collective row is worked out again, since that row needs its members' findings."""
    members = rows.members(claim)
    wanted = {*map(rows.check_id, members)} | (
        {rows.check_id(members[0], is_collective=True)} if members[1:] else set()
    )
    return not wanted <= written


class _Paced:
    """The `Sources` and `Judge` ports, with the sweep's limits over all its articles."""

    def __init__(self, sources: Sources, judge: Judge, pace: Pace) -> None:
        self.budget, self.capacity = judge.budget, judge.capacity
        self._sources, self._judge, self._delay = sources, judge, pace.delay
        self._fetches, self._calls = asyncio.Semaphore(pace.fetches), asyncio.Semaphore(pace.model_calls)

    async def read(self, work: Work) -> Source:
        async with self._fetches:
            return await self._sources.read(work)

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        await self._calls.acquire()
        try:
            return await self._judge.judge(claim, evidence)
        finally:
            asyncio.get_running_loop().call_later(self._delay, self._calls.release)
