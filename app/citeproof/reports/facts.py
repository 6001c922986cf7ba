"""A fact check's report as JSON, Markdown and text."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from rich.text import Text

from citeproof.factcheck.values import Evidence, Report, Result
from citeproof.reports.markdown import markdown_text
from citeproof_core.text.plain import one_line

FAILED = "Could not check"
STANCES = {
    "supports": "Backs it",
    "contradicts": "Contradicts it",
    "corrects": "Corrects a detail",
    "related": "Does not settle it",
    "failed": "Not judged",
    "silent": "Does not say",
}
_COLOURS = {"Verified": "green", "Inaccurate": "yellow", "False": "red"}


def shown(result: Result) -> str:
    """2see's shape has no verdict for a failure, but no reader is to take one for "Unverifiable"."""
    return FAILED if result.has_failed else result.verdict


def heading(result: Result) -> str:
    if result.has_failed:
        return FAILED
    how = ", from memory with no evidence" * (result.decision_path == "knowledge")
    return (
        f"{result.verdict}{how}{', sources conflict' * (result.evidence_status == 'conflicting')}, "
        f"{result.confidence:.0f}%"
    )


def place(result: Result) -> str:
    return f"page {result.page_number}" if result.page_number else f"line {result.line}" if result.line else ""


def about(source: Evidence) -> str:
    """What a page does with the claim, and what kind of page it is."""
    kind = [
        source.tier or "",
        f"{source.credibility.lower()} credibility",
        "search snippet only" * (source.read == "snippet"),
    ]
    return f"{STANCES.get(source.stance or '', 'Source')} ({', '.join(filter(None, kind))})"


def details(result: Result) -> list[tuple[str, str]]:
    """The fields that explain how a result came about."""
    decision = [result.decision_path, result.evidence_status, result.retrieval_status]
    named = zip(("path", "evidence", "retrieval"), decision, strict=True)
    signals = ", ".join(f"{name} {points:+}" for name, points in result.signals.items())
    fields = [
        (
            "Conflict",
            result.conflicts_with and f"The document gives another figure in {', '.join(result.conflicts_with)}.",
        ),
        ("Ranking", signals and f"{result.importance_score} ({signals})"),
        ("Decision", "; ".join(f"{name}: {value}" for name, value in named if value)),
        ("Codes", ", ".join(result.reason_codes)),
        ("Judge", result.judge),
    ]
    return [(name, str(value)) for name, value in fields if value]


def summary(report: Report) -> str:
    counts = Counter(map(shown, report.results))
    counted = [
        f"{name}: {counts[name]}"
        for name in ("False", "Inaccurate", "Unverifiable", FAILED, "Verified")
        if counts[name]
    ]
    return "; ".join(counted + [f"Score: {report.score} of 100"] * (report.score is not None))


def file_name(document: str, extension: str, kind: str = "fact-check") -> str:
    stem = re.split(r"[/\\]", document.rstrip("/"))[-1]
    return f"{re.sub(r'[.][A-Za-z]{2,8}$', '', stem)[:80] or 'document'}-{kind}.{extension}"


def as_json(report: Report) -> str:
    return json.dumps(report.plain(), indent=2) + "\n"


def as_markdown(report: Report) -> str:
    lines = [f"# Fact check of {markdown_text(report.fileName)}", "", summary(report), ""]
    lines += [f"- {markdown_text(notice)}" for notice in report.notices]
    for result in report.results:
        lines += ["", f"## {markdown_text(result.claim_id)}: {heading(result)}", ""]
        lines += [f"- **{name}:** {markdown_text(value)}" for name, value in _fields(result)]
    return "\n".join(lines) + "\n"


def for_terminal(report: Report) -> Iterator[Text]:
    for result in report.results:
        title = (heading(result), f"bold {_COLOURS.get(shown(result), '')}")
        yield Text.assemble(title, (f"  {result.claim_id}, {result.type}, {place(result)}".rstrip(", "), "dim"))
        for name, value in _fields(result):
            yield Text.assemble((f"  {name + ':':10}", "dim"), one_line(value))
        yield Text()
    yield Text(summary(report), "bold")
    yield from (Text(one_line(notice), "dim") for notice in report.notices)


def _fields(result: Result) -> Iterator[tuple[str, str]]:
    yield "Claim", result.claim
    yield "Why", result.explanation
    if result.corrected_fact:
        yield "Correct", result.corrected_fact
    for source in result.sources[:5]:
        yield "Source", f"{about(source)} {source.url}"
        yield "Quote" if source.quoted else "Closest", source.snippet
    yield from details(result)
