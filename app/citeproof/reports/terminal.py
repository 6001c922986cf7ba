"""Reports for a terminal."""

from collections.abc import Iterable, Iterator

from rich.text import Text

from citeproof.factcheck.values import Report
from citeproof.reports import facts
from citeproof.reports.citations import ENGLISH, CitationReport
from citeproof.reports.results import explanation_of, notices_of
from citeproof_core.reports.talk_page import SIGNS, counted, labels_of, verdict_name
from citeproof_core.text.plain import one_line
from citeproof_core.values import Finding, Verdict

_COLOURS = {Verdict.SUPPORTED: "green", Verdict.PARTIAL: "yellow", Verdict.NOT_SUPPORTED: "red"}


def of_citations(report: CitationReport) -> Iterator[Text]:
    for checked in report.inputs:
        if len(report.inputs) > 1:
            yield Text(one_line(checked.document.name), "bold underline")
        for finding in checked.ledger.findings():
            labels = f"{labels_of(finding)} together" if finding.together else labels_of(finding)
            title = f"{SIGNS[finding.verdict]} {labels} {verdict_name(finding, ENGLISH)}"
            place = str(checked.citation_at[finding.claim.marker].spot)
            yield from _block(title, _COLOURS.get(finding.verdict, ""), place, _fields(finding), indent=9)
    if report.totals.claims > 1:
        yield Text(counted(report.totals, ENGLISH), "bold")
    yield from (Text(one_line(remark), "dim") for remark in report.remarks())


def of_facts(report: Report) -> Iterator[Text]:
    for result in report.results:
        place = ", ".join(filter(None, [result.claim_id, result.type, facts.place(result)]))
        colour = _COLOURS.get(facts.TONES[facts.shown(result)], "")
        yield from _block(facts.heading(result), colour, place, facts.fields(result), indent=10)
    yield Text(facts.summary(report), "bold")
    yield from (Text(one_line(notice), "dim") for notice in report.notices)


def _block(
    title: str, colour: str, place: str, fields: Iterable[tuple[str, str | None]], indent: int
) -> Iterator[Text]:
    yield Text.assemble((one_line(title), f"bold {colour}"), (f"  {place}".rstrip(), "dim"))
    yield from (Text.assemble((f"  {name + ':':{indent}}", "dim"), one_line(value)) for name, value in fields if value)
    yield Text()


def _fields(finding: Finding) -> Iterator[tuple[str, str | None]]:
    yield "Claim", finding.claim.claim
    yield "Why", explanation_of(finding)
    if not finding.claim.urls:
        yield "Cites", finding.claim.citation
    yield from (("Quote" if finding.quoted else "Closest", each.text) for each in finding.evidence[:3])
    yield from (("Source", each.read_url or each.url) for each in finding.sources)
    yield from (("Note", notice) for notice in notices_of(finding))
    yield "Judge", finding.judge
