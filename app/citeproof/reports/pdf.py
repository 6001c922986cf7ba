"""A fact check's report as an A4 PDF."""

import io
import threading
from collections import Counter
from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import CondPageBreak, Flowable, SimpleDocTemplate, Spacer, Table

from citeproof.factcheck.values import Report, Result
from citeproof.reports.facts import FAILED, about, details, heading, place, shown
from citeproof.reports.typography import BOLD, REGULAR, paragraph

_MARGIN = 56
_WIDTH = A4[0] - 2 * _MARGIN - 12  # a frame has a padding of its own
_SUBTLE, _BLUE = HexColor("#54595d"), HexColor("#3366cc")
# The sidebar's colours: edge and fill.
_TONES = {"False": ("#bf3c2c", "#ffe9e5"), "Inaccurate": ("#886425", "#fdf2d5"), "Verified": ("#177860", "#dff2eb")}
_GREY = ("#54595d", "#eaecf0")
_BODY = ParagraphStyle(
    "body", fontName=REGULAR, fontSize=9.5, leading=13.5, spaceAfter=4, textColor=HexColor("#202122")
)
_TITLE = ParagraphStyle("title", _BODY, fontName=BOLD, fontSize=20, leading=26)
_CLAIM = ParagraphStyle("claim", _BODY, fontName=BOLD, fontSize=11, leading=15, spaceBefore=6)
_SMALL = ParagraphStyle("small", _BODY, fontSize=8, leading=11, spaceAfter=1, textColor=_SUBTLE)
_LABEL = ParagraphStyle("label", _SMALL, fontName=BOLD, spaceBefore=5, keepWithNext=1)
_LINK = ParagraphStyle("link", _SMALL, textColor=_BLUE, leftIndent=12)
_QUOTE = ParagraphStyle("quote", _BODY, fontSize=9, leading=12.5, leftIndent=12, spaceAfter=2)
_BUILDING = threading.Lock()  # reportlab's fonts are shared


def as_pdf(report: Report) -> bytes:
    with _BUILDING:
        facts = (
            f"{len(report.results)} of {report.totalClaimsFound} claims · judge: "
            f"{report.model} · {report.generatedAt[:10]}"
        )
        story: list[Flowable] = [_text("Fact check", _TITLE), _text(report.fileName, _CLAIM), _text(facts, _SMALL)]
        story += [Spacer(0, 10), _counts(report), Spacer(0, 10), *(_text(notice, _SMALL) for notice in report.notices)]
        story.append(_text("A verdict can be wrong. Read the quotes before you rely on it.", _SMALL))
        for result in report.results:
            story += _section(result)
        file = io.BytesIO()
        margins: Any = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN)
        document = SimpleDocTemplate(
            file, pagesize=A4, title="Fact check", creator="citeproof", initialFontName=REGULAR, **margins
        )
        document.build(story, onFirstPage=_folio, onLaterPages=_folio)
    return file.getvalue()


def _counts(report: Report) -> Table:
    counts = Counter(map(shown, report.results))
    tiles = [
        (name, counts[name])
        for name in ("Verified", "Inaccurate", "False", "Unverifiable", FAILED)
        if counts[name] or name != FAILED
    ]
    tiles += [("Score of 100", report.score or 0)] * (report.score is not None)
    rules: list[Any] = [("ALIGN", (0, 0), (-1, -1), "CENTER"), ("LINEAFTER", (0, 0), (-2, -1), 4, HexColor("#ffffff"))]
    rules += [
        ("FONT", (0, 0), (-1, 0), BOLD, 18),
        ("FONT", (0, 1), (-1, 1), REGULAR, 9),
        ("BOTTOMPADDING", (0, 1), (-1, 1), 8),
    ]
    for at, (name, _) in enumerate(tiles):
        edge, fill = map(HexColor, _TONES.get(name, _GREY))
        rules += [("BACKGROUND", (at, 0), (at, 1), fill), ("TEXTCOLOR", (at, 0), (at, 1), edge)]
    return Table([[str(count) for _, count in tiles], [name for name, _ in tiles]], _WIDTH / len(tiles), style=rules)


def _section(result: Result) -> list[Flowable]:
    edge, fill = map(HexColor, _TONES.get(shown(result), _GREY))
    verdict = _text(heading(result), ParagraphStyle("verdict", _BODY, fontName=BOLD, textColor=edge))
    where = " · ".join(filter(None, [result.claim_id[:40], result.type, place(result)]))
    rules: list[Any] = [
        ("BACKGROUND", (0, 0), (-1, -1), fill),
        ("LINEBEFORE", (0, 0), (0, 0), 3, edge),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
    ]
    band = Table(
        [[verdict, _text(where, ParagraphStyle("where", _SMALL, alignment=2))]],
        [0.6 * _WIDTH, 0.4 * _WIDTH],
        style=rules,
    )
    story: list[Flowable] = [
        Spacer(0, 16),
        CondPageBreak(110),
        band,
        _text(result.claim, _CLAIM),
        _text(result.explanation, _BODY),
    ]
    if result.corrected_fact:
        story += [_text("Corrected fact", _LABEL), _text(result.corrected_fact, _QUOTE)]
    for source in result.sources:
        story += [_text(about(source), _LABEL), _text(source.snippet, _QUOTE)]
        story += [_text(each[:300], _LINK, source.url) for each in dict.fromkeys([source.title, source.url])]
    measures = f"evidence strength {result.evidence_strength}; hallucination risk {result.hallucination_risk}"
    fields = details(result) + [("Measures", measures)] * (not result.has_failed)
    return [*story, Spacer(0, 5), *(_text(f"{name}: {value}", _SMALL) for name, value in fields)]


def _text(text: str, style: ParagraphStyle, link: str = "") -> Flowable:
    return paragraph(text, style, _WIDTH, link=link)


def _folio(canvas: Any, document: Any) -> None:
    canvas.setFont(REGULAR, 8)
    canvas.setFillColor(_SUBTLE)
    canvas.drawCentredString(A4[0] / 2, 30, f"citeproof · {document.page}")
