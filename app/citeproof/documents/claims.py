"""Turns a file into a Document: its text, and a claim for each of its markers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from citeproof.documents.blocks import Block
from citeproof.documents.covering import covered_by
from citeproof.documents.formats import read_contents
from citeproof.documents.markers import Finder
from citeproof.documents.placing import Placed, gathered, place
from citeproof.documents.references import part
from citeproof.documents.values import MOST_CHARACTERS, MOST_CITATIONS, Citation, Document, File
from citeproof.documents.wiki import from_html, wiki_html
from citeproof_core.article.claims import Scope
from citeproof_core.ports import Failure
from citeproof_core.text.language import guess_language

# Words that only say that there is a source. No source has to back them; a named speaker still needs backing.
_SOURCES = r"(?:[a-z-]+ ){0,3}(?:stud(?:y|ies)|sources?|reports?|analys[ie]s|research|surveys?|estimates|data|experts)"
_FRAME = re.compile(
    rf"^(?:According to {_SOURCES}, |(?:(?:An?|One|Other|Some|Several|Many|Recent|The) (?:{_SOURCES})|Studies|Research"
    r"|\w+ et al\.) (?:ha(?:s|ve) )?(?:also )?(?:found|shown?|shows|showed|(?:report|estimate"
    r"|suggest|indicate|note|confirm)"
    r"(?:s|e?d)?) (?:that )?)(?=\S+ \S+ \S)"
)


def parse(file: File, scope: Scope | None = None) -> Document | Failure:
    """Runs in a worker process. By default a document's marker covers its sentence, and an article's its paragraph."""
    try:
        if article := wiki_html(file):
            return from_html(file.name, article, scope or "paragraph", file.url)
        contents = read_contents(file)
        if not any(block.text for block in contents.blocks):
            raise Failure("empty", "it is empty: it has no text")
        if sum(len(block.text) for block in contents.blocks) > MOST_CHARACTERS:
            raise Failure("too_large", f"it has more than {MOST_CHARACTERS:,} characters")
        document = Document(file.name, contents.title, notices=contents.notices, url=file.url)
        return _with_claims(document, contents.blocks, scope or "sentence")
    except Failure as failure:
        return failure


def _with_claims(document: Document, blocks: Sequence[Block], scope: Scope) -> Document:
    parted = part(blocks)
    finder = Finder(parted)
    body: list[Block] = []
    placed: list[tuple[int, Placed]] = []
    stops = []
    for position, block in gathered(parted.body):
        found = finder.find(block, position) if block.kind != "code" else []
        if len(placed) + len(found) > MOST_CITATIONS:
            raise Failure("too_large", f"it has more than {MOST_CITATIONS:,} citations")
        block, here = place(block, found) if block.kind != "code" else (block, [])
        placed += ((len(body), each) for each in here)
        stops.append([each.offset for each in here])
        body.append(block)
    guess = guess_language(" ".join(block.text for block in body if block.kind in ("paragraph", "item"))) or "en"
    title = next((block.text for block in body[:12] if block.kind == "heading" and block.level == 1), document.title)
    document = replace(document, title=title[:200], language=guess if len(guess) == 2 else "", blocks=tuple(body))
    markers = []
    for numbers, claim, spot in covered_by(
        document,
        stops,
        lambda n: placed[n][1].marker.is_note,
        lambda n: "paragraph" if placed[n][1].covers_paragraph else scope,
    ):
        cited = [number for number in numbers if not placed[number][1].marker.is_note]
        for number in numbers:
            at, (offset, marker, _) = placed[number]
            own = replace(
                claim,
                text=_FRAME.sub("", claim.text),
                marker=f"cite_ref-{number + 1}",
                label=marker.label,
                kind="note" if marker.is_note else "citation",
                citation=marker.citation,
                works=marker.works,
                group=cited[0] if len(cited) > 1 and not marker.is_note else None,
            )
            markers.append(Citation(own, spot, (at, offset)))
    entries = dict.fromkeys([*parted.listed, *parted.notes.values()])
    uncited = tuple(entry.text for entry in entries if entry.works and not entry.is_cited)
    unmatched = "It has references, but no citation of them was recognised. Its style may be one that is not read."
    notices = (*document.notices, *[unmatched] * bool(uncited and not markers))
    return replace(document, markers=tuple(markers), uncited=uncited, notices=notices)
