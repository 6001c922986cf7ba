"""Scores a report against a golden file of 2see's."""

from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError, model_validator

from citeproof.config.files import read_text
from citeproof.config.validation import problems
from citeproof.factcheck.values import normalised
from citeproof_core.ports import Failure


class _Expected(BaseModel):
    normalizedClaim: str = ""
    claim: str = ""
    verdict: str
    allowedVerdicts: list[str] = []
    forbiddenVerdicts: list[str] = []

    @model_validator(mode="after")
    def _has_words(self) -> "_Expected":
        if not (self.normalizedClaim or self.claim):
            raise ValueError("give normalizedClaim or claim")
        return self


class _Gold(BaseModel):
    sourceFile: str | None = None
    claims: list[_Expected]


class _Reported(BaseModel):
    claim: str
    verdict: str
    sources: list[dict[str, Any]] = []
    reason_codes: list[str] = []
    retrieval_status: str | None = None
    duration_ms: float | None = None


class _Report(BaseModel):
    fileName: str | None = None
    results: list[_Reported]


def evaluate(gold_file: Path, report_file: Path) -> dict[str, Any]:
    gold, report = _read(gold_file, _Gold), _read(report_file, _Report)
    results = {normalised(result.claim): result for result in reversed(report.results)}
    failures: list[dict[str, Any]] = []
    for expected in gold.claims:
        claim = expected.normalizedClaim or expected.claim
        if (result := results.get(normalised(claim))) is None:
            failures.append({"claim": claim, "issue": "missing_claim"})
            continue
        allowed, actual = expected.allowedVerdicts or [expected.verdict], result.verdict
        if actual.lower() not in map(str.lower, allowed):
            failures.append({"claim": claim, "issue": "verdict_mismatch", "expected": allowed, "actual": actual})
        if actual.lower() in map(str.lower, expected.forbiddenVerdicts):
            failures.append(
                {
                    "claim": claim,
                    "issue": "forbidden_verdict",
                    "forbidden": expected.forbiddenVerdicts,
                    "actual": actual,
                }
            )
    issues = Counter(failure["issue"] for failure in failures)
    ratings = [[source.get("credibility") for source in result.sources] for result in report.results]
    durations = [result.duration_ms for result in report.results if result.duration_ms is not None]
    matched = len(gold.claims) - issues["missing_claim"]
    return {
        "file": gold.sourceFile or report.fileName,
        "expectedClaims": len(gold.claims),
        "reportedClaims": len(report.results),
        "matchedClaims": matched,
        "missingClaims": issues["missing_claim"],
        "verdictMatches": matched - issues["verdict_mismatch"],
        "forbiddenVerdictHits": issues["forbidden_verdict"],
        "unverifiableCount": sum(result.verdict == "Unverifiable" for result in report.results),
        "lowOnlyVerifiedCount": sum(
            r.verdict == "Verified" and bool(own) and all(each == "Low" for each in own)
            for r, own in zip(report.results, ratings, strict=True)
        ),
        "quotaFallbackCount": sum("quota_limited" in (*r.reason_codes, r.retrieval_status) for r in report.results),
        "sourceAuthority": {name: sum(own.count(name) for own in ratings) for name in ("High", "Medium", "Low")},
        "averageDurationMs": round(sum(durations) / len(durations)) if durations else 0,
        "failures": failures,
    }


def _read(path: Path, kind: Any) -> Any:
    try:
        return kind.model_validate_json(read_text(path))
    except ValidationError as error:
        raise Failure("bad_input", f"{path} is not in the expected form: {problems(error)}.") from None
