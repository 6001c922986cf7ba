"""A document's citations on the page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from markupsafe import Markup

from citeproof.checks.checked import Checked
from citeproof.config.gadget_files import MESSAGES
from citeproof.documents.values import Citation
from citeproof.reports.documents import Report
from citeproof.reports.html import macro, render
from citeproof.reports.html.sheet import Entry, Look, sheet
from citeproof.reports.results import explanation_of, notices_of
from citeproof_core.reports.messages import Messages
from citeproof_core.reports.talk_page import WORST_FIRST, verdict_name
from citeproof_core.values import Finding, Status

_SAY = Messages(MESSAGES, "en")
LOOKS = {str(verdict): Look(_SAY(f"verdict-{verdict}"), verdict) for verdict in WORST_FIRST}


def entry_of(checked: Checked, members: list[Citation], prefix: str = "", *, is_live: bool = False) -> Entry:
    first, standing = members[0], checked.standing(members)
    label = ", ".join(each.claim.label for each in members)
    label = label if len(label) <= 32 else f"{len(members)} sources" if len(members) > 1 else f"{label[:30]}…"
    blank = Entry(
        prefix + (first.claim.marker or ""), label, first.spot, first.at, standing.verdict if standing else "", Markup()
    )
    helpers = {
        "name": lambda each: verdict_name(each, _SAY),
        "why": explanation_of,
        "notices": notices_of,
        "marked": marked,
    }
    own = [(each.claim, checked.own(each)) for each in members]
    return replace(blank, card=macro("cards", "citation")(blank, own, standing, is_live, helpers))


def marked(finding: Finding) -> Iterator[tuple[str, str]]:
    """The claim in pieces, each with the status of its part where that is a fault."""
    claim, position = finding.claim.claim, 0
    faults = [part for part in finding.parts if part.status in (Status.ABSENT, Status.CONTRADICTED)]
    places = [(claim.find(words), len(words), part.status) for part in faults for words in part.unbacked or [part.text]]
    for start, length, status in sorted(places):
        if start >= position and not (length >= len(claim) - 1 and status is Status.ABSENT):
            yield claim[position:start], ""
            yield claim[start : start + length], status
            position = start + length
    yield claim[position:], ""


def written(report: Report, form: str) -> str:
    """As json, csv, markdown or html."""
    return (
        _page(report)
        if form == "html"
        else {"json": report.json, "csv": report.csv, "markdown": report.markdown}[form]()
    )


def _page(report: Report) -> str:
    sheets, entries = [], []
    for at, checked in enumerate(report.documents):
        own = [entry_of(checked, members, f"{at}-") for members in checked.entries()]
        sheets.append((checked.document, sheet(checked.document, own, LOOKS)))
        entries += own
    return render(
        "run",
        title=_title(report.documents),
        sheets=sheets,
        entries=entries,
        looks=LOOKS,
        remarks=list(report.remarks()),
        run=None,
    )


def _title(documents: Sequence[Checked]) -> str:
    return documents[0].document.name if len(documents) == 1 else f"{len(documents)} documents"
