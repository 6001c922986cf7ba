"""Gives a document to the article's claim rules: which words a stop covers, and how they are made to stand alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html import escape

from citeproof.documents.blocks import Block
from citeproof.documents.outline import outline
from citeproof.documents.values import Document, Spot
from citeproof_core.article import dom
from citeproof_core.article.claims import Covered, Scope, read_covered
from citeproof_core.article.flow import read_lines
from citeproof_core.article.markup import has_words
from citeproof_core.article.segments import Segment
from citeproof_core.article.standalone import Subject
from citeproof_core.values import Claim


def covered_by(
    document: Document,
    stops: Sequence[Sequence[int]],
    is_note: Callable[[int], bool] = lambda _: False,
    scope_of: Callable[[int], Scope] = lambda _: "sentence",
) -> Iterator[tuple[list[int], Claim, Spot]]:
    """For stops at these offsets of each block, numbered through: each run of them, its claim and its words."""
    blocks, count = document.blocks, 0

    def inner(at: int) -> str:
        nonlocal count
        text, pieces, position = blocks[at].text * (blocks[at].kind != "code"), [], 0
        for offset in stops[at]:
            pieces.append(f'{escape(text[position:offset])}<sup id="cite_ref-{count}"></sup>')
            position, count = offset, count + 1
        is_open = blocks[at].kind == "item" and not pieces and text[-1:].isalnum()  # a list may be cited as a whole
        return "".join(pieces) + escape(text[position:]) + "." * is_open

    def numbers(segment: Segment) -> list[int]:
        return [_number(stop.marker) for stop in segment.stops if stop.marker]

    lines = read_lines(dom.Document("".join(outline(blocks, inner))))
    subject = Subject("", document.language or "und", None)
    for covered in read_covered(lines, subject, lambda n: is_note(_number(n)), lambda s: scope_of(numbers(s)[0])):
        claim = replace(covered.claim, title=document.title, language=document.language)
        yield numbers(covered.segment), claim, _spot(blocks, covered)


def _number(marker: dom.Node) -> int:
    return int(marker.get("id").removeprefix("cite_ref-"))


def _spot(blocks: Sequence[Block], covered: Covered) -> Spot:
    at, start, end = int(covered.line.block.get("data-block")), covered.segment.start, covered.segment.end
    if not has_words(blocks[at].text[start:end]) and at:  # the marker stands below or beside its words
        at, start, end = at - 1, 0, len(blocks[at - 1].text)
    where = blocks[at].place_at(start)
    return Spot(at, start, end, where.line, where.page)
