"""Finds a document's checkable statements by rule, and makes each stand alone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from citeproof.documents.covering import covered_by
from citeproof.documents.values import Document, Spot
from citeproof.factcheck.materiality import FORECAST, figures_in, names_in
from citeproof_core.article import english
from citeproof_core.sentences import Span, ends_sentence, sentence_spans
from citeproof_core.words import terms

LONGEST = 1000  # characters of a statement
_JOINT = re.compile(r"; |；|,? (?:and|but|while|whereas) ")
_COMPLEMENT = re.compile(r"(?:It|This|That|Th(?:e|is|at) (?:figure|number|total|share|market))\b")
_COMPARISON = re.compile(r"\b(?:up|down) from\b|\brepresent|\bcompared (?:with|to)\b", re.I)
_OWN = re.compile(
    r"\b(?:(?:[Ww]e|I) (?:believe|think|feel|hope|recommend|argue|propose|suggest|thank|will)"
    r"|[Ii]n (?:my|our) (?:view|opinion)"
    r"|should|ought to|[Tt]his (?:report|paper|section|chapter|document|article)|[Aa]ll rights reserved)\b|©"
    r"|^(?:Table|Figure|Fig\.|Section|Appendix|Chapter|Page) \d|^(?:If|Please|Click|Contact|See|Let's|Thank)\b"
)
_LOOSE = re.compile(
    r"\b(?:may|might|could|can|perhaps|arguably|seems?|important|interesting|exciting|great|wonderful|beautiful|you|your"
    r"|we|our|I)\b|^(?:It|This|These|That|They|There|Here|However|Overall|Such)\b",
    re.I,
)


@dataclass(frozen=True)
class Statement:
    claim: str
    spot: Spot
    section: str


def sentences_of(document: Document, *, with_cited: bool) -> tuple[dict[int, list[Span]], int]:
    """The sentences of each block; and how many were left out because they have a citation."""
    cited = defaultdict(list)
    for citation in document.citations if not with_cited else ():
        cited[citation.spot.block].append(citation.spot)
    found: dict[int, list[Span]] = defaultdict(list)
    left_out = 0
    for at, block in enumerate(document.blocks):
        if block.kind not in ("heading", "code") and not (block.kind == "cell" and block.level):
            for start, end in sentence_spans(block.text):
                if any(spot.start < end and start < spot.end for spot in cited[at]):
                    left_out += 1
                else:
                    found[at].append((start, end))
    return found, left_out


def by_rules(document: Document, sentences: dict[int, list[Span]]) -> list[Statement]:
    pieces = {at: list(_pieces(document.blocks[at].text, spans)) for at, spans in sentences.items()}
    wanted = {(at, end): start for at, spans in pieces.items() for start, end in spans}
    # A stop before each piece keeps it from taking in the words of a sentence that was left out.
    stops = [sorted({edge for span in pieces.get(at, ()) for edge in span} - {0}) for at in range(len(document.blocks))]
    found = []
    for _, claim, spot in covered_by(document, stops, scope_of=lambda _: "paragraph"):
        block = document.blocks[spot.block]
        if (spot.block, spot.end) not in wanted:
            continue
        # A whole sentence in a list needs none of the list's labels, which no source would have.
        is_whole = block.kind != "cell" and (ends_sentence(claim.text) or english.clause_of(claim.text))
        words = claim.text if is_whole and claim.claim.endswith(f": {claim.text}") else claim.claim
        words = words.removeprefix(f"{claim.section.rpartition(' > ')[2]}, ") if block.kind == "cell" else words
        if _is_checkable(words, claim.text, document.language == "en", in_table=block.kind == "cell"):
            found.append(Statement(words, spot, claim.section))
    return found


def _pieces(text: str, sentences: list[Span]) -> Iterator[Span]:
    """A compound is split. A figure and the forecast or comparison that completes it stay together."""
    merged: list[Span] = []
    for start, end in sentences:
        sentence = text[start:end]
        completes = _COMPLEMENT.match(sentence) and (FORECAST.search(sentence) or _COMPARISON.search(sentence))
        if completes and merged and start - merged[-1][1] <= 1 and figures_in(text[slice(*merged[-1])][:LONGEST])[0]:
            merged[-1] = merged[-1][0], end
        else:
            merged.append((start, end))
    for start, end in merged:
        for joint in _JOINT.finditer(text, start, end) if end - start <= LONGEST else ():
            if _is_compound(text[start : joint.start()], text[joint.end() : end], joint[0]):
                yield start, joint.start()
                start = joint.start() + (joint[0][0] != " ")
        yield start, end


def _is_compound(first: str, second: str, joint: str) -> bool:
    if (
        not all(any(figures_in(each)) for each in (first, second))
        or FORECAST.search(second)
        or first.count("(") > first.count(")")
    ):
        return False
    if joint[0] in ";；":
        return min(len(terms(first)), len(terms(second))) >= 3
    is_list = joint.strip() == "and" and re.search(r"\bbetween [^,]*$", first)
    return (
        not is_list
        and bool(english.clause_of(first))
        and bool(english.starts_with_verb(second) or (english.clause_of(second) and not second[0].isdigit()))
    )


def _is_checkable(claim: str, text: str, is_english: bool, *, in_table: bool) -> bool:
    if len(claim) > LONGEST or len(terms(claim)) < 3 or text.endswith(("?", "？", ":", "：")) or _OWN.search(text):
        return False
    has_figure = any(map(str.isdigit, text))
    if in_table:
        return has_figure and claim != text
    if not (ends_sentence(text) or english.clause_of(claim) or (has_figure and len(terms(claim)) > 4)):
        return False  # a title, a label or an address
    return has_figure or not is_english or not _LOOSE.search(claim) or len(names_in(claim)) > 1
