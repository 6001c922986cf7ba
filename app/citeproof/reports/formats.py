"""The formats of a report, and the module that writes each."""

from citeproof.documents.values import Document
from citeproof.factcheck.values import Report, Selection
from citeproof.reports import csv, json, markdown, wikitext
from citeproof.reports.citations import CitationReport
from citeproof.reports.html import run_page

_ENDINGS = {"md": "markdown"}
_WRITERS = {
    "csv": csv.of_citations,
    "markdown": markdown.of_citations,
    "wikitext": wikitext.of_citations,
    "html": run_page.of_citations,
}


def format_of(ending: str) -> str:
    return _ENDINGS.get(ending, ending)


def write_citations(report: CitationReport, form: str) -> str:
    """As json, csv, markdown, wikitext or html."""
    if form == "json":
        return json.written(json.of_citations(report))
    return _WRITERS[form](report)


def write_facts(report: Report, form: str, document: Document, selection: Selection) -> bytes:
    """As json, markdown, html or pdf."""
    if form == "pdf":
        from citeproof.reports.facts_pdf import as_pdf  # its fonts take a while to load

        return as_pdf(report)
    if form == "html":
        return run_page.of_facts(report, document, selection).encode()
    text = json.written(report.plain()) if form == "json" else markdown.of_facts(report)
    return text.encode(errors="replace")
