"""Tells a link that only names its source from one whose words belong to a sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from citeproof.documents import english
from citeproof.documents.addresses import Address, masked
from citeproof.documents.blocks import Block
from citeproof.documents.entries import SOURCES
from citeproof_core.text.sentences import Span, ends_sentence
from citeproof_core.text.words import STOP_WORDS

NUMBER = re.compile(r"[\[(]?\^?(\d{1,3})[\])]?")
_POINTER = re.compile(
    rf"\W*(?:(?:{SOURCES})(?:: .*)?|link|ref(?:erence)?|here|cite|citation|oai_citation.*)(?: \d+)?\W*|\W+", re.I
)
_ASIDE = re.compile(
    rf"[(\[（](?:(?:{SOURCES}|see(?: also)?|via|e\.g\.|and)\b|[ ,;:：.|&])*(?:\0++"
    r"(?:,? \d{4}|and\b|[ ,;.|&])*+)++[)\]）]",
    re.I,
)
# Names, years and trial numbers beside an address: (Congressional Budget Office, 2021, URL).
_NAMES = r"(?:(?:[A-Z][\w'’-]*+|(?:19|20)\d\d|of|for|the|and|et al)\b[ ,;:.&]*+){0,10}+"
_CREDITED = re.compile(rf"\({_NAMES}(?:\0++[ ,;.]*+{_NAMES})++\)")
_SITE = re.compile(r"(?:[a-z\d-]+\.)+[a-z]{2,}(?: ?\+\d{1,2})?")
_AUTHOR = re.compile(r"[A-Z][\w'’-]+(?: et al\.?,?|(?: (?:&|and) [A-Z][\w'’-]+)?,) (?:19|20)\d\d[a-z]?")
_OTHERS = re.compile(r" ?\+\d{1,2}(?=$|[.;,]?(?: [A-Z\0]|$))")  # a chatbot's count of the sources that it hides


def marker_spans(block: Block, linked: Sequence[Address]) -> Iterator[Span | None]:
    """For each link, the text that is only its marker. None if its words belong to a sentence."""
    text = masked(block, [(each.start, each.end) for each in linked])
    bare = masked(block, [(each.start, each.end) for each in linked if each.is_bare])
    asides = sorted({each.span() for each in (*_ASIDE.finditer(text), *_CREDITED.finditer(bare))})
    for link in linked:
        at = bisect_right(asides, link.start, key=lambda span: span[0])
        others = _OTHERS.match(text, link.end)
        end = others.end() if others else link.end
        before = text[max(0, link.start - 200) : link.start].rstrip("\0 ,;|—–-")
        after = text[end : end + 200].lstrip("\0 ,;|")
        if at and link.end <= asides[at - 1][1]:
            yield asides[at - 1]
        elif link.is_bare or _names_source(block.text[link.start : link.end], before, after, block.kind == "cell"):
            yield link.start, end
        else:
            yield None


def _names_source(words: str, before: str, after: str, in_cell: bool) -> bool:
    if NUMBER.fullmatch(words) or _POINTER.fullmatch(words) or words[0] + words[-1] in ("()", "[]"):
        return True
    if (in_cell and not any(map(str.isalnum, before + after))) or re.search(rf"\b(?:{SOURCES}) ?[:：]$", before, re.I):
        return True
    return _stands_between(words, after) if ends_sentence(before) else _trails(words, before, after)


def _trails(words: str, before: str, after: str) -> bool:
    """A site or an author after a statement that is whole without it."""
    last = before.rpartition(" ")[2]
    is_whole = last and last.lower() not in STOP_WORDS and not english.is_verb(last)
    return bool(is_whole and after[:1] in ("", ".") and (_SITE.fullmatch(words) or _AUTHOR.fullmatch(words)))


def _stands_between(words: str, after: str) -> bool:
    """After one sentence, and not the start of the next, as it is in "[Apple](url) CEO Tim Cook said"."""
    first, second = [*re.findall(r"\w+", after), "", ""][:2]
    is_title = re.search(r" [|–—-] ", words) or (
        re.search(r"\S \S+ (?:19|20)\d\d$|(?: \S+){4}", words) and first[:1].isupper() and second[:1].islower()
    )
    has_own_opening = not first or first.lower() in STOP_WORDS or "." in words.strip(".") or is_title
    is_sentence = words.count(" ") > 5 and ends_sentence(words + after[:1])
    return bool(has_own_opening) and not after[:1].islower() and not is_sentence
