"""A document before and after it is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from citeproof.documents.blocks import Block
from citeproof_core.values import Claim

MOST_CHARACTERS = 10_000_000
MOST_CITATIONS = 20_000
SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".pdf", ".docx")


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)
    url: str | None = None
    media_type: str = ""
    charset: str | None = None


@dataclass(frozen=True)
class Spot:
    """Words of a document: `blocks[block].text[start:end]`."""

    block: int
    start: int
    end: int
    line: int | None = None
    page: int | None = None

    def __str__(self) -> str:
        return f"page {self.page}" if self.page else f"line {self.line}" if self.line else ""


@dataclass(frozen=True)
class Citation:
    claim: Claim
    spot: Spot
    at: tuple[int, ...]  # its marker's block, and its offset there


@dataclass(frozen=True)
class Document:
    name: str
    title: str = ""
    language: str = ""
    blocks: tuple[Block, ...] = ()  # without markers, reference lists and cited notes
    markers: tuple[Citation, ...] = ()  # citations and explanatory notes, in reading order
    uncited: tuple[str, ...] = ()  # references that no marker points to
    notices: tuple[str, ...] = ()
    url: str | None = None

    @property
    def citations(self) -> list[Citation]:
        return [each for each in self.markers if each.claim.kind == "citation"]


def from_article(name: str, claims: Sequence[Claim], url: str | None = None) -> Document:
    """An article as a document of its cited words, under their headings."""
    blocks: list[Block] = []
    markers = []
    for at, claim in enumerate(claims):
        if claim.section and (not at or claim.section != claims[at - 1].section):
            blocks.append(Block("heading", claim.section, level=2))
        if not blocks or blocks[-1] != Block("paragraph", claim.text):
            blocks.append(Block("paragraph", claim.text))
        marked = replace(claim, marker=claim.marker or f"cite_ref-at-{at}")
        markers.append(Citation(marked, Spot(len(blocks) - 1, 0, len(claim.text)), (len(blocks) - 1, len(claim.text))))
    title, language = (claims[0].title, claims[0].language) if claims else ("", "")
    return Document(name, title, language, tuple(blocks), tuple(markers), url=url)
