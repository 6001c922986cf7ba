"""One claim per citation marker of a wiki's page, in reading order."""

import re
from dataclasses import replace

from citeproof_core.article import markup
from citeproof_core.article.coverage import coverage
from citeproof_core.article.dom import Document
from citeproof_core.article.footnotes import Footnotes, label_of
from citeproof_core.article.html_lines import PageLines
from citeproof_core.article.lines import Scope
from citeproof_core.article.pages import tag_pages
from citeproof_core.text.language import guess_language
from citeproof_core.text.plain import tidy
from citeproof_core.values import Claim

__all__ = ["Scope", "extract_claims"]


def extract_claims(
    html: str, *, scope: Scope = "paragraph", title: str = "", language: str = "", with_tags: bool = False
) -> list[Claim]:
    """`title` and `language` are read from the page when they are not given.

    `with_tags` adds, after the markers, a claim for the sentence of each "citation needed" tag that has an id.
    """
    document = Document(html)
    footnotes = Footnotes(document.ids)
    page = PageLines(document, footnotes, scope)
    title = title or _title(document)
    language = language or _language(document) or _guessed_language(page)
    claims: list[Claim] = []
    tagged: list[Claim] = []
    for segment, covered in coverage(page.lines, subject=re.sub(r"\s*\([^()]*\)$", "", title)):
        claim = replace(covered, title=title, language=language)
        markers = [marker for marker in segment.markers if marker.kind != "uncited"]
        cited = [len(claims) + at for at, marker in enumerate(markers) if marker.kind == "citation"]
        for marker in markers:
            node = page.elements[marker]
            footnote, pages = footnotes.of(node), tag_pages(page.page_tags.get(marker, ""))
            claims.append(
                replace(
                    claim,
                    marker=node.get("id") or None,
                    label=label_of(node),
                    kind=marker.kind,
                    citation=footnote.text,
                    works=tuple(replace(work, pages=pages or work.pages) for work in footnote.works),
                    group=cited[0] if len(cited) > 1 and marker.kind == "citation" else None,
                )
            )
        for tag in (page.elements[marker] for marker in segment.markers if marker.kind == "uncited"):
            if with_tags and tag.get("id"):
                label = tidy(tag.raw_text()).strip("[] ")
                tagged.append(replace(claim, marker=tag.get("id"), label=label, kind="uncited"))
    return claims + tagged


def _guessed_language(page: PageLines) -> str:
    paragraphs = (line.text for line, block in page.blocks.items() if block.tag == "p" and not line.closest("table"))
    return guess_language(" ".join(paragraphs)) or "en"


def _title(document: Document) -> str:
    if heading := document.ids.get("firstHeading"):
        return markup.visible_text(heading)
    node = next((node for node in document.nodes if node.tag == "title"), None)
    title = tidy(re.sub(r"</?\w+[^<>]*>", "", node.raw_text())) if node else ""
    title = re.sub(
        r" [-–—] (?:\w*Wiki\w*|Википедия|ויקיפדיה|ويكيبيديا|维基百科|維基百科|위키백과)(?:[,，،].*)?$", "", title
    )
    return title.replace("_", " ")


def _language(document: Document) -> str:
    """The content's language. That of <html> comes last: it is the reader's interface language."""
    holders = [node for node in document.nodes if "lang" in node.attrs]
    content = [node for node in holders if node.classes & {"mw-parser-output", "mw-content-ltr", "mw-content-rtl"}]
    return next((node.get("lang") for node in (*content, *(n for n in holders if n.tag in ("body", "html")))), "")
