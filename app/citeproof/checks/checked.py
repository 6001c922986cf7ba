"""Checks a document's citations, and keeps what is done so far."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Literal

from citeproof.checks.lookup import CAUSES, References
from citeproof.checks.wiring import Wiring, compute
from citeproof.documents.values import Citation, Document
from citeproof_core.evidence.passages import Index
from citeproof_core.pipeline.ledger import standing
from citeproof_core.pipeline.verifier import Verifier
from citeproof_core.ports import Judge
from citeproof_core.text.language import differ
from citeproof_core.values import Claim, Finding, Verdict

Retrieval = Literal["auto", "embeddings", "words"]
_AT_ONCE = 48  # claims; more than the model calls in flight, so that fetches run ahead of them


def verifier_for(wiring: Wiring, judge: Judge, retrieval: Retrieval = "auto") -> Verifier:
    """By default embeddings help only where claim and source differ in language: elsewhere they showed no gain."""

    async def guide(index: Index, claim: Claim) -> Index:
        is_long = len(index.source.text) > judge.budget
        if is_long and (retrieval == "embeddings" or differ(claim.claim, index.source.text)):
            return await wiring.embeddings.guide(index, claim)
        return index

    sources = References(wiring.sources, wiring.copies, wiring.services)
    return Verifier(
        sources, judge, concurrency=_AT_ONCE, compute=compute, guide=None if retrieval == "words" else guide
    )


def key_of(finding: Finding) -> str:
    return f"group-{finding.claim.group}" if finding.together else finding.claim.marker or ""


@dataclass
class Checked:
    document: Document
    findings: dict[str, Finding] = field(default_factory=dict)  # by `key_of`, without their sources' texts
    problem: str | None = None  # why the document could not be read

    def own(self, citation: Citation) -> Finding | None:
        return self.findings.get(citation.claim.marker or "")

    def together(self, citation: Citation) -> Finding | None:
        return self.findings.get(f"group-{citation.claim.group}")

    def entries(self) -> list[list[Citation]]:
        """Each lone citation, and each run of adjacent ones."""
        found: dict[object, list[Citation]] = {}
        for each in self.document.citations:
            found.setdefault(each.claim.marker if each.claim.group is None else each.claim.group, []).append(each)
        return list(found.values())

    def standing(self, entry: list[Citation]) -> Finding | None:
        return standing(list(map(self.own, entry)), self.together(entry[0]))

    def is_done(self, entry: list[Citation]) -> bool:
        return all(map(self.own, entry)) and (len(entry) == 1 or self.together(entry[0]) is not None)

    def add(self, finding: Finding) -> Finding:
        sources = tuple(replace(source, text="", pages=()) for source in finding.sources)
        is_ours = (
            finding.verdict is Verdict.SOURCE_UNAVAILABLE
            and finding.reason in CAUSES
            and not (finding.reason == "no_link" and finding.claim.citation)
        )
        explanation = CAUSES[finding.reason or ""] if is_ours else finding.explanation
        self.findings[key_of(finding)] = kept = replace(finding, sources=sources, explanation=explanation)
        return kept

    async def run(self, verifier: Verifier) -> AsyncGenerator[Finding, None]:
        """Check what has no finding yet."""
        claims = [each.claim for entry in self.entries() if not self.is_done(entry) for each in entry]
        known = [finding for finding in self.findings.values() if not finding.together]
        async with aclosing(verifier.check_all(claims, known)) as findings:
            async for finding in findings:
                yield self.add(finding)
