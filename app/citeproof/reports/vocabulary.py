"""A finding in Source Verifier's words, which the sweep's CSV, the API and `ccs` all keep."""

from dataclasses import dataclass

from citeproof_core.causes import cause_named
from citeproof_core.values import Finding, Status, Verdict

SUPPORTED, PARTIAL, NOT, UNAVAILABLE = "SUPPORTED", "PARTIALLY SUPPORTED", "NOT SUPPORTED", "SOURCE UNAVAILABLE"
BANDS = {SUPPORTED: (80, 100), PARTIAL: (50, 79), NOT: (1, 49), UNAVAILABLE: (0, 0)}
_NAMES = {Verdict.SUPPORTED: SUPPORTED, Verdict.PARTIAL: PARTIAL, Verdict.NOT_SUPPORTED: NOT, Verdict.ERROR: "ERROR"}


@dataclass(frozen=True)
class Wording:
    verdict: str
    support_score: int | None
    reason_type: str | None
    comments: str
    source_quote: str
    quote_status: str


def wording(finding: Finding) -> Wording:
    """Inconclusive becomes SOURCE UNAVAILABLE, with the reason in the comment: it is never a flag."""
    verdict = "SKIPPED" if finding.reason == "no_claim" else _NAMES.get(finding.verdict, UNAVAILABLE)
    quote = " … ".join(each.text for each in finding.evidence) if finding.quoted and verdict != UNAVAILABLE else ""
    comments = " ".join([finding.explanation, *finding.notices])
    if finding.verdict is Verdict.INCONCLUSIVE:
        comments = f"Inconclusive: {comments}"
    return Wording(
        verdict, _score(verdict, finding), _reason_type(finding), comments, quote, _quote_status(finding, quote)
    )


def _score(verdict: str, finding: Finding) -> int | None:
    """Within the verdict's band, it follows the chance of support."""
    if verdict not in BANDS:
        return None
    low, high = BANDS[verdict]
    chance = 0.5 if finding.p_supported is None else finding.p_supported
    share = 2 * chance - 1 if verdict == SUPPORTED else 2 * chance
    return round(low + min(1.0, max(0.0, share)) * (high - low))


def _quote_status(finding: Finding, quote: str) -> str:
    if not any(source.was_read for source in finding.sources):
        return "no-source"
    if quote:
        return "exact"
    return "not-found" if finding.reason == "quotes_not_found" else "empty"


def severity_tier(finding: Finding) -> str | None:
    faults = {(part.status, part.central) for part in finding.parts}
    if finding.verdict not in (Verdict.PARTIAL, Verdict.NOT_SUPPORTED):
        return "discounted" if finding.reason == "incomplete_source" else None
    if (Status.CONTRADICTED, True) in faults:
        return "T1"
    return "T2" if faults & {(Status.ABSENT, True), (Status.CONTRADICTED, False)} else "T3"


def _reason_type(finding: Finding) -> str | None:
    if finding.verdict is Verdict.SOURCE_UNAVAILABLE:
        return "fetch_failed" if finding.claim.urls else "no_url"
    if finding.verdict is Verdict.ERROR:
        return cause_named(finding.reason).csv
    if finding.reason == "no_claim":
        return "claim_too_short"
    return finding.reason if finding.verdict is Verdict.NOT_SUPPORTED else None
