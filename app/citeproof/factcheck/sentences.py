"""Finds a document's checkable statements by rule, and makes each stand alone."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from citeproof.documents.blocks import Block
from citeproof.documents.covering import covered_by
from citeproof.documents.entries import is_list_heading
from citeproof.documents.values import Document, Spot
from citeproof.factcheck.materiality import FORECAST, figures_in, names_in
from citeproof_core.article import english
from citeproof_core.article.standalone import labelled
from citeproof_core.text.sentences import Span, ends_sentence, sentence_spans
from citeproof_core.text.words import terms
from citeproof_core.values import Claim

LONGEST = 1000  # characters of a statement
_JOINT = re.compile(r"; |；|,? (?:and|but|while|whereas) ")
_COMPLEMENT = re.compile(r"(?:It|This|That|Th(?:e|is|at) (?:figure|number|total|share|market))\b")
_COMPARISON = re.compile(r"\b(?:up|down) from\b|\brepresent|\bcompared (?:with|to)\b", re.I)
_SETTING = re.compile(r"(?:In|By|During|For|At|Since|As of|Across|According to) [^,]{1,60}, ")
_LABELLED = re.compile(r"[^\W\d][^:\d]{1,40}: .{0,30}\d")
_UNNAMED = re.compile(
    r"^(?:The (?:company|firm|startup|bank|group|city|country|organi[sz]ation)|It(?= [a-z]+(?:ed|s) ))\b"
)
_TOPIC = re.compile(
    r"\d|\b(?:introduction|overview|summary|background|findings|results|conclusions?|notes?|key|report|analysis|history"
    r"|highlights|outlook|about|facts|financials?|performance|growth|review|profile|update)\b",
    re.I,
)
_POINTERS = re.compile(r"see also|external links|related (?:articles|links|posts)|(?:table of )?contents", re.I)
_OWN = re.compile(
    r"\b(?:(?:[Ww]e|I) (?:believe|think|feel|hope|recommend|argue|propose|suggest|thank|will)"
    r"|[Ii]n (?:my|our) (?:view|opinion)"
    r"|should|ought to|[Tt]his (?:report|paper|section|chapter|document|article)|[Aa]ll rights reserved)\b|©"
    r"|^(?:Table|Figure|Fig\.|Section|Appendix|Chapter|Page) \d|^(?:If|Please|Click|Call|Visit"
    r"|Email|Contact|See|Let's|Thank)\b"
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
    """The sentences of each block; and how many were left out because they cite a source."""
    cited: dict[int, list[Span]] = defaultdict(list)
    for citation in document.citations if not with_cited else ():
        cited[citation.spot.block] += [(citation.spot.start, citation.spot.end)] * bool(citation.claim.works)
    found: dict[int, list[Span]] = defaultdict(list)
    left_out = 0
    for at, block in enumerate(document.blocks):
        is_label = block.level if block.kind == "cell" else block.kind == "heading" and not _is_headline(block.text)
        if block.kind != "code" and not is_label:
            for start, end in sentence_spans(block.text):
                if any(first < end and start < last for first, last in cited[at]):
                    left_out += 1
                else:
                    found[at].append((start, end))
    return found, left_out


def by_rules(document: Document, sentences: dict[int, list[Span]]) -> list[Statement]:
    pieces = {at: list(_pieces(document.blocks[at].text, spans)) for at, spans in sentences.items()}
    wanted = {(at, end) for at, spans in pieces.items() for _, end in spans}
    # A stop before each piece keeps it from taking in the words of a sentence that was left out.
    stops = [sorted({edge for span in pieces.get(at, ()) for edge in span} - {0}) for at in range(len(document.blocks))]
    found = []
    for _, claim, spot in covered_by(document, stops, scope_of=lambda _: "paragraph"):
        block = document.blocks[spot.block]
        if (spot.block, spot.end) not in wanted or _only_points(block, claim.section):
            continue
        spans = sentences[spot.block]
        opening = spans[max(0, bisect_right(spans, (spot.start, spot.end + LONGEST)) - 1)][0]
        words = _standing_alone(claim, block, block.text[opening : spot.start], document.title)
        is_value = block.kind == "cell" or bool(block.kind == "item" and _LABELLED.match(claim.text))
        if _is_checkable(words, claim.text, document.language == "en", is_value=is_value):
            found.append(Statement(words, spot, claim.section))
    return found


def _standing_alone(claim: Claim, block: Block, opening: str, title: str) -> str:
    """Unlike a citation's, all its words need backing. `opening` is its sentence up to it."""
    heading = claim.section.rpartition(" > ")[2] or title
    if block.kind == "cell":
        return claim.claim.removeprefix(f"{heading}, ")
    # A whole sentence in a list needs none of the list's labels, which no source would have.
    is_whole = ends_sentence(claim.text) or english.clause_of(claim.text)
    words = claim.text if is_whole and claim.claim.endswith(f": {claim.text}") else claim.claim
    # "In Germany, A and B": the place or time holds for both halves.
    if (
        (setting := _SETTING.match(opening))
        and setting[0] not in words
        and not (figures_in(setting[0])[1] and figures_in(words)[1])
    ):
        first = words.partition(" ")[0]
        words = setting[0] + (words if first in block.text else words[0].lower() + words[1:])
    is_name = len(heading.split()) <= 4 and heading[:1].isupper() and not _TOPIC.search(heading)
    if is_name and _UNNAMED.match(words):
        return _UNNAMED.sub(lambda _: heading, words, count=1)
    return (
        labelled([heading], words)
        if is_name and words == claim.text and _LABELLED.match(words) and block.kind == "item"
        else words
    )


def _only_points(block: Block, section: str) -> bool:
    """A title in a list of things to read states nothing."""
    return (
        block.kind == "item"
        and any(is_list_heading(each) or _POINTERS.fullmatch(each) for each in section.split(" > "))
        and not english.clause_of(block.text[:LONGEST])
    )


def _is_headline(text: str) -> bool:
    return bool(english.clause_of(text[:300]) and figures_in(text[:300])[0])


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


def _is_checkable(claim: str, text: str, is_english: bool, *, is_value: bool) -> bool:
    if (
        len(claim) > LONGEST
        or len(terms(claim)) < 3 - bool(english.clause_of(claim))
        or text.endswith(("?", "？", ":", "："))
        or _OWN.search(text)
    ):
        return False
    has_figure = any(map(str.isdigit, text))
    if is_value:
        return has_figure and (claim != text or len(terms(claim)) > 3)
    if not (ends_sentence(text) or english.clause_of(claim) or (has_figure and len(terms(claim)) > 4)):
        return False  # a title, a label or an address
    return has_figure or not is_english or not _LOOSE.search(claim) or len(names_in(claim)) > 1
