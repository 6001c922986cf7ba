"""A run's page: its documents beside its cards."""

from collections.abc import Sequence

from citeproof.documents.values import Document
from citeproof.factcheck.values import Report, Selection
from citeproof.reports.citations import CitationReport
from citeproof.reports.html.cards import Cards, citation_cards, fact_cards
from citeproof.reports.html.sheet import sheet
from citeproof.reports.html.templates import render


def of_citations(report: CitationReport) -> str:
    documents = [checked.document for checked in report.inputs]
    title = documents[0].name if len(documents) == 1 else f"{len(documents)} documents"
    return page(title, documents, citation_cards(report))


def of_facts(report: Report, document: Document, selection: Selection) -> str:
    return page(report.fileName, [document], fact_cards(report, selection))


def page(
    title: str, documents: Sequence[Document], cards: Cards, run: object = None, formats: Sequence[str] = ()
) -> str:
    """With a stored `run`, the page follows it and offers these downloads."""
    sheets = [(document, sheet(document, own)) for document, own in zip(documents, cards.by_document, strict=True)]
    return render("run", title=title, sheets=sheets, cards=cards, run=run, formats=formats)
