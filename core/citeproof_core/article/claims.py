"""One claim per citation marker, in reading order."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from citeproof_core.article import markup
from citeproof_core.article.dom import Document, Node
from citeproof_core.article.flow import Line, read_lines
from citeproof_core.article.footnotes import Footnotes, label_of
from citeproof_core.article.pages import tag_pages
from citeproof_core.article.segments import Segment, segments
from citeproof_core.article.setting import Settings
from citeproof_core.article.standalone import Subject, complete_fragment, resolve_pronoun
from citeproof_core.text.language import guess_language
from citeproof_core.text.sentences import Span, sentence_spans
from citeproof_core.values import Claim

Scope = Literal["paragraph", "sentence"]
_CONTEXT = 400


def extract_claims(
    html: str, *, scope: Scope = "paragraph", title: str = "", language: str = "", with_tags: bool = False
) -> list[Claim]:
    """`title` and `language` are read from the page when they are not given.

    `with_tags` adds, after the markers, a claim for the sentence of each "citation needed" tag that has an id.
    """
    document = Document(html)
    lines = read_lines(document)
    paragraphs = [line.text for line in lines if line.block.tag == "p" and not line.block.closest("table")]
    prose = " ".join(paragraphs)
    title = title or _title(document)
    language = language or _language(document) or guess_language(prose) or "en"
    subject = Subject.of(title, language, next((text for text in paragraphs if len(text) > 40), ""), prose)
    footnotes = Footnotes(document.ids)
    claims: list[Claim] = []
    tagged: list[Claim] = []

    def scope_of(segment: Segment) -> Scope:
        return scope if any(stop.marker for stop in segment.stops) else "sentence"

    for covered in read_covered(lines, subject, lambda marker: footnotes.of(marker).is_note, scope_of):
        for tag in (stop.tag for stop in covered.segment.stops if stop.tag and stop.tag.get("id") and with_tags):
            named = replace(covered.claim, marker=tag.get("id"), label=markup.tidy(tag.raw_text()).strip("[] "))
            tagged.append(replace(named, kind="uncited", title=title, language=language))
        markers = [(stop.marker, stop.pages) for stop in covered.segment.stops if stop.marker]
        cited = [len(claims) + index for index, (marker, _) in enumerate(markers) if not footnotes.of(marker).is_note]
        for marker, page_tag in markers:
            footnote, pages = footnotes.of(marker), tag_pages(page_tag)
            claims.append(
                replace(
                    covered.claim,
                    marker=marker.get("id") or None,
                    label=label_of(marker),
                    kind="note" if footnote.is_note else "citation",
                    citation=footnote.text,
                    works=tuple(replace(work, pages=pages or work.pages) for work in footnote.works),
                    group=cited[0] if len(cited) > 1 and not footnote.is_note else None,
                    title=title,
                    language=language,
                )
            )
    return claims + tagged


class Covered(NamedTuple):
    """The words that a run of markers vouches for. `claim` has only what the words themselves tell."""

    line: Line
    segment: Segment
    claim: Claim


def read_covered(
    lines: list[Line], subject: Subject, is_note: Callable[[Node], bool], scope_of: Callable[[Segment], Scope]
) -> Iterator[Covered]:
    settings = Settings(subject, lines)
    for line in (line for line in lines if line.stops):
        spans = sentence_spans(line.text)
        for segment in segments(line, is_note):
            if scope_of(segment) == "sentence":
                segment.start = max(segment.start, _last_sentence_start(line, segment, spans))
            text, claim = settings.claim(line, *_prose(line, segment, spans, subject))
            context = markup.tidy(line.text[max(0, segment.start - _CONTEXT) : segment.start])
            yield Covered(line, segment, Claim(claim, text, section=line.section, context=context))


def _prose(line: Line, segment: Segment, spans: list[Span], subject: Subject) -> tuple[str, str]:
    """The segment's words, and the same made to stand alone."""
    text = markup.tidy(line.text[segment.start : segment.end]).rstrip("(（ ")
    if not markup.has_words(text):
        return "", ""
    at = max(0, bisect_right(spans, segment.start, key=lambda span: span[0]) - 1)
    earlier = [markup.tidy(line.text[start:end]) for start, end in spans[max(0, at - 6) : at]]
    opening = markup.tidy(line.text[spans[at][0] : min(segment.start, spans[at][0] + 2 * _CONTEXT)])
    if markup.has_words(opening):
        return text, complete_fragment(text, opening, earlier, subject, tagged=segment.after_tag)
    return text, text if line.block.closest("blockquote") else resolve_pronoun(text, earlier, subject)


def _last_sentence_start(line: Line, segment: Segment, spans: list[Span]) -> int:
    at = bisect_right(spans, segment.end - 1, key=lambda span: span[0]) - 1
    while at > 0 and not markup.has_words(line.text[spans[at][0] : segment.end]):
        at -= 1
    return spans[at][0] if at >= 0 else 0


def _title(document: Document) -> str:
    if heading := document.ids.get("firstHeading"):
        return markup.visible_text(heading)
    node = next((node for node in document.nodes if node.tag == "title"), None)
    title = markup.tidy(re.sub(r"</?\w+[^<>]*>", "", node.raw_text())) if node else ""
    title = re.sub(
        r" [-–—] (?:\w*Wiki\w*|Википедия|ויקיפדיה|ويكيبيديا|维基百科|維基百科|위키백과)(?:[,，،].*)?$", "", title
    )
    return title.replace("_", " ")


def _language(document: Document) -> str:
    """The content's language. That of <html> comes last: it is the reader's interface language."""
    holders = [node for node in document.nodes if "lang" in node.attrs]
    content = [node for node in holders if node.classes & {"mw-parser-output", "mw-content-ltr", "mw-content-rtl"}]
    return next((node.get("lang") for node in (*content, *(n for n in holders if n.tag in ("body", "html")))), "")
