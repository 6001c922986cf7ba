"""A fact check on the page, and its report in each format."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from markupsafe import Markup

from citeproof.documents.values import Document, Spot
from citeproof.factcheck.values import Fact, Report, Result, Selection
from citeproof.reports import facts
from citeproof.reports.html import macro, render
from citeproof.reports.html.sheet import Entry, Look, sheet
from citeproof_core.values import Verdict

LOOKS = {
    name: Look(name, tone)
    for name, tone in (
        ("False", Verdict.NOT_SUPPORTED),
        ("Inaccurate", Verdict.PARTIAL),
        ("Unverifiable", Verdict.INCONCLUSIVE),
        (facts.FAILED, Verdict.ERROR),
        ("Verified", Verdict.SUPPORTED),
    )
}


def entries_of(chosen: Iterable[Fact], results: Mapping[str, Result], *, is_live: bool = False) -> list[Entry]:
    """In reading order."""
    return [
        entry_of(fact, results.get(fact.id), is_live=is_live)
        for fact in sorted(chosen, key=lambda each: int(_label(each)))
    ]


def entry_of(fact: Fact, result: Result | None, *, is_live: bool) -> Entry:
    spot, verdict = fact.spot or Spot(0, 0, 0), facts.shown(result) if result else ""
    blank = Entry(fact.id, _label(fact), spot, (spot.block, spot.end), verdict, Markup(), fact.type)
    return replace(
        blank, card=macro("cards", "fact")(blank, fact, result, LOOKS[verdict].tone if verdict else "", is_live, facts)
    )


def written(report: Report, form: str, document: Document, selection: Selection) -> bytes:
    """As json, markdown, html or pdf."""
    if form == "pdf":
        from citeproof.reports.pdf import as_pdf  # its fonts take a while to load

        return as_pdf(report)
    if form != "html":
        return (facts.as_json if form == "json" else facts.as_markdown)(report).encode(errors="replace")
    entries = entries_of(selection.facts, {result.claim_id: result for result in report.results})
    sheets = [(document, sheet(document, entries, LOOKS))]
    return render(
        "run", title=report.fileName, sheets=sheets, entries=entries, looks=LOOKS, remarks=report.notices, run=None
    ).encode()


def _label(fact: Fact) -> str:
    return fact.id.removeprefix("claim-")
