"""A finding in Source Verifier's words, which the sweep's CSV, the API and `ccs` all keep."""

from dataclasses import dataclass

from citeproof_core.values import Finding, Status, Verdict

SUPPORTED, PARTIAL, NOT, UNAVAILABLE = "SUPPORTED", "PARTIALLY SUPPORTED", "NOT SUPPORTED", "SOURCE UNAVAILABLE"
BANDS = {SUPPORTED: (80, 100), PARTIAL: (50, 79), NOT: (1, 49), UNAVAILABLE: (0, 0)}
_NAMES = {Verdict.SUPPORTED: SUPPORTED, Verdict.PARTIAL: PARTIAL, Verdict.NOT_SUPPORTED: NOT, Verdict.ERROR: "ERROR"}
_ERRORS = {"context_overflow": "source_too_large", "cut_off": "output_budget_exhausted"}
_ERRORS["bad_reply"] = "empty_model_response"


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
    low, high = BANDS.get(verdict, (None, None))
    # Within its band, the score follows the chance of support.
    chance = finding.p_supported if finding.p_supported is not None else 0.5
    share = min(1.0, max(0.0, 2 * chance - (verdict == SUPPORTED)))
    quote = " … ".join(each.text for each in finding.evidence) if finding.quoted and verdict != UNAVAILABLE else ""
    if not any(source.readable for source in finding.sources):
        status = "no-source"
    else:
        status = "exact" if quote else "not-found" if finding.reason == "quotes_not_found" else "empty"
    return Wording(
        verdict,
        None if low is None or high is None else round(low + share * (high - low)),
        _reason_type(finding),
        " ".join(
            ["Inconclusive:"] * (finding.verdict is Verdict.INCONCLUSIVE) + [finding.explanation, *finding.notices]
        ),
        quote,
        status,
    )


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
        return _ERRORS.get(finding.reason or "", "retries_exhausted")
    if finding.reason == "no_claim":
        return "claim_too_short"
    return finding.reason if finding.verdict is Verdict.NOT_SUPPORTED else None
