"""What was searched and read for one claim, and the result that it comes to."""

import time
from dataclasses import dataclass, field, replace
from typing import Any

from citeproof.factcheck.asking import Asker
from citeproof.factcheck.search import Found
from citeproof.factcheck.values import Evidence, Fact, Result, now
from citeproof.factcheck.weighing import Reading, Weighed, weigh
from citeproof_core.judges.providers.catalogue import LOCAL
from citeproof_core.ports import Failure
from citeproof_core.values import Finding

_ORDER = ("contradicts", "corrects", "supports", "related", "failed", "silent")
_NO_EVIDENCE = "No evidence: the search found nothing, so this answer comes from the model's memory alone."


@dataclass
class Trail:
    fact: Fact
    asker: Asker | None
    queries: list[str] = field(default_factory=list)
    searches: list[Found] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    copies: int = 0  # pages left out as copies
    went_further: bool = False  # than the claim's own words
    started: float = field(default_factory=time.monotonic)

    async def result(self, *, may_recall: bool) -> Result:
        weighed, outages = weigh(self.readings), self._failures()
        retrieval = self._retrieval({each.cause for each in outages}, is_settled=weighed.is_settled)
        failures = list(dict.fromkeys(each.message for each in outages))
        judged = [finding for finding in self.findings if finding.judge]
        stood_in = next((f for f in judged if f.judge == LOCAL and self.asker), None)
        path: Any = "fallback" if stood_in else "llm" if judged and self.asker else "guardrail"
        judge = stood_in.judge if stood_in else judged[0].judge if judged else None
        if failures and not weighed.is_settled:
            is_quota = retrieval == "quota_limited"
            explanation = f"The claim could not be checked, because the search failed. {' '.join(failures)}"
            weighed = Weighed("Unverifiable", 0, "technical_failure", explanation, codes=["quota_limited"] * is_quota)
        elif self.asker and may_recall and not any(found.hits for found in self.searches):
            weighed, path = await self._from_memory(self.asker, weighed)
            judge = self.asker.chat.endpoint.name if path == "knowledge" else None
        codes = {
            "retrieval_technical_failure": failures,
            "fallback_retrieval_used": retrieval == "fallback_searched",
            "verification_failed": stood_in,
            "document_copy_ignored": self.copies,
            "conflicting_claims": self.fact.conflicts_with,
        }
        notes = [
            *(failures if weighed.is_settled else ()),
            *(notice for finding in judged for notice in finding.notices),
        ]
        spent: list[Any] = [*self.findings, *filter(None, [self.asker])]
        return Result(
            **self.fact.model_dump(
                include={"claim", "type", "page_number", "text", "importance_score", "signals", "conflicts_with"}
            ),
            claim_id=self.fact.id,
            line=self.fact.spot.line if self.fact.spot else None,
            verdict=weighed.verdict,
            confidence=weighed.confidence,
            explanation=" ".join(dict.fromkeys([weighed.explanation, *notes]))[:5000],
            corrected_fact=weighed.correction[:5000],
            verified_at=now(),
            sources=self._evidence(),
            decision_path=path,
            comparator_verdict=weighed.verdict if judge == LOCAL else None,
            search_query_count=len(self.queries),
            evidence_status=weighed.status,
            retrieval_status=retrieval,
            reason_codes=list(dict.fromkeys([*weighed.codes, *(code for code, applies in codes.items() if applies)])),
            duration_ms=round(1000 * (time.monotonic() - self.started)),
            queries=self.queries,
            judge=judge,
            tokens_in=sum(each.tokens_in for each in spent),
            tokens_out=sum(each.tokens_out for each in spent),
        )

    async def _from_memory(self, asker: Asker, weighed: Weighed) -> tuple[Weighed, str]:
        try:
            verdict, confidence, explanation = await asker.recall(self.fact.claim)
        except Failure as failure:
            explanation = f"{weighed.explanation} The model could not be asked: {failure.message}"
            return replace(weighed, explanation=explanation, codes=[*weighed.codes, "verification_failed"]), "guardrail"
        codes = ["no_sources", "knowledge_fallback_no_live_evidence"]
        return Weighed(verdict, confidence, "absent", f"{_NO_EVIDENCE} {explanation}".strip(), codes=codes), "knowledge"

    def _failures(self) -> list[Failure]:
        """Of the searches that gave no hits. A service that the settings forbid is no outage while another answers."""
        failures = [failure for found in self.searches if not found.hits for failure in found.failures]
        has_answer = any(found.answered for found in self.searches)
        return [failure for failure in failures if failure.cause != "host_not_allowed" or not has_answer]

    def _retrieval(self, causes: set[str], *, is_settled: bool) -> Any:
        if causes and not is_settled:
            return "quota_limited" if causes & {"quota", "rate"} else "technical_failure"
        return "exhausted" if not is_settled else "fallback_searched" if self.went_further else "searched"

    def _evidence(self) -> list[Evidence]:
        readings = sorted(self.readings, key=lambda each: (_ORDER.index(each.stance), -each.tier.weight))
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
