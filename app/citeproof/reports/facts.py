"""What every format of a fact check's report has in common."""

import re
from collections import Counter
from collections.abc import Iterator

from citeproof.documents.values import Spot
from citeproof.factcheck.values import Evidence, Report, Result
from citeproof_core.values import Action

FAILED = "Could not check"
STANCES = {
    "supports": "Backs it",
    "contradicts": "Contradicts it",
    "corrects": "Corrects a detail",
    "related": "Does not settle it",
    "failed": "Not judged",
    "silent": "Does not say",
}
# Worst first, each with the action that it calls for if its judge is sure.
TONES = {
    "False": Action.FIX,
    "Inaccurate": Action.FIX,
    "Unverifiable": Action.LOOK,
    FAILED: Action.UNCHECKED,
    "Verified": Action.NONE,
}


def shown(result: Result) -> str:
    """2see's shape has no verdict for a failure, but no reader is to take one for "Unverifiable"."""
    return FAILED if result.has_failed else result.verdict


def tone(result: Result) -> Action:
    return result.action or TONES[shown(result)]


def heading(result: Result) -> str:
    if result.has_failed:
        return FAILED
    words: list[str] = [result.verdict]
    if result.decision_path == "knowledge":
        words.append("from memory with no evidence")
    if result.evidence_status == "conflicting":
        words.append("sources conflict")
    return ", ".join([*words, f"{result.confidence:.0f}%"])


def place(result: Result) -> str:
    return str(Spot(0, 0, 0, result.line, result.page_number))


def about(source: Evidence) -> str:
    """What a page does with the claim, and what kind of page it is."""
    kind = [source.tier, f"{source.credibility.lower()} credibility"]
    if source.read == "snippet":
        kind.append("search snippet only")
    return f"{STANCES.get(source.stance or '', 'Source')} ({', '.join(filter(None, kind))})"


def details(result: Result) -> list[tuple[str, str]]:
    """The fields that explain how a result came about."""
    decision = [result.decision_path, result.evidence_status, result.retrieval_status]
    named = zip(("path", "evidence", "retrieval"), decision, strict=True)
    signals = ", ".join(f"{name} {points:+}" for name, points in result.signals.items())
    rows = [
        (
            "Conflict",
            result.conflicts_with and f"The document gives another figure in {', '.join(result.conflicts_with)}.",
        ),
        ("Ranking", signals and f"{result.importance_score} ({signals})"),
        ("Decision", "; ".join(f"{name}: {value}" for name, value in named if value)),
        ("Codes", ", ".join(result.reason_codes)),
        ("Judge", result.judge),
    ]
    return [(name, str(value)) for name, value in rows if value]


def counts(report: Report) -> dict[str, int]:
    """Of the verdicts that occur, worst first."""
    found = Counter(map(shown, report.results))
    return {name: found[name] for name in TONES if found[name]}


def summary(report: Report) -> str:
    figures = [f"{name}: {count}" for name, count in counts(report).items()]
    if report.score is not None:
        figures.append(f"Score: {report.score} of 100")
    return "; ".join(figures)


def file_name(document: str, extension: str, kind: str = "fact-check") -> str:
    stem = re.split(r"[/\\]", document.rstrip("/"))[-1]
    return f"{re.sub(r'[.][A-Za-z]{2,8}$', '', stem)[:80] or 'document'}-{kind}.{extension}"


def fields(result: Result) -> Iterator[tuple[str, str]]:
    yield "Claim", result.claim
    yield "Why", result.explanation
    if result.corrected_fact:
        yield "Correct", result.corrected_fact
    for source in result.sources[:5]:
        yield "Source", f"{about(source)} {source.url}"
        yield "Quote" if source.quoted else "Closest", source.snippet
    yield from details(result)
