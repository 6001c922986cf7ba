"""Takes the markers out of a block's text, and puts each at the end of the words that it vouches for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from citeproof.documents import english
from citeproof.documents.blocks import Block
from citeproof.documents.entries import SOURCES
from citeproof.documents.markers import Marker
from citeproof_core.text.plain import has_words
from citeproof_core.text.sentences import Span, ends_sentence, sentence_spans

# Words that only introduce a marker: no source has to back them.
_CREDIT = re.compile(
    rf"(?:(?<![^\W_])(?:{SOURCES}) ?[:：][^\0.]{{0,150}}\.?|\b(?:See(?: also)?|(?:Available|Retrieved) (?:at"
    r"|from)):?|[,;]? \(?see(?: also)?:?|(?<=[.”\"] )[—–]) ?$",
    re.I,
)
_LEAD_IN = re.compile(r"(?:^|(?<=[.!?] ))(?:According to|As (?:\w+ed|shown|seen) (?:in|by|at)|In|Per) $")
_INTRODUCTION = re.compile(r"(?:According to|In|For|As|After|Per|Based on|Following|Using|Unlike|Laut|Selon|Según)\b")
_OPEN = re.compile(r"\b(?:in|by|of|to|from|and|following|unlike|like|per)\W*$", re.I)
_CLAUSE = re.compile(r"[;；，]|,(?= )| (?=(?:and|but|while|whereas)\b)")
_BETWEEN = re.compile(r" ?(?:[,;，、|]|,? ?and|&) ?")


class Position(NamedTuple):
    offset: int
    marker: Marker
    covers_paragraph: bool  # an address on a line of its own


def take_out_markers(block: Block, markers: Sequence[Marker]) -> tuple[Block, list[Position]]:
    cuts, leading, alone = _cuts(block, [marker for marker in markers if not marker.is_prose])
    clean, moved = block.without(cuts)
    letters = list(clean.text)
    for opening in (at for at in (moved(marker.end) for marker in leading) if at < len(letters)):
        letters[opening] = letters[opening].upper()[0]  # it now opens its sentence
    text = "".join(letters)
    clean, spans = replace(clean, text=text), sentence_spans(text)
    breaks = set(clean.breaks())
    starts = [moved(marker.start) for marker in markers]
    positions = []
    for marker in markers:
        offset = moved(marker.end)
        if text.startswith(")", offset):
            offset += 1
        at = bisect_right(spans, offset if marker in leading else offset - 1, key=lambda span: span[0]) - 1
        first, last = spans[max(0, at)] if spans else (0, 0)
        ends_line = offset + 1 in breaks and (
            block.kind == "cell" or (marker.label.isdecimal() and text[offset + 1].isupper())
        )
        if (
            offset < last
            and not ends_line
            and (marker.leads or marker in leading or _is_early(text, first, offset, last))
        ):
            # With another citation later in the sentence, this one keeps to its own clause.
            later = bisect_left(starts, offset + 12)
            is_said = marker.is_prose and not _LEAD_IN.search(text[first : min(moved(marker.start), first + 40)])
            soonest = max(offset if is_said else offset + 15, first + 25)
            clause = (
                _CLAUSE.search(text, soonest, starts[later])
                if later < len(starts) and starts[later] < last - 2
                else None
            )
            offset = clause.start() if clause else last
        positions.append(Position(offset, marker, marker in alone))
    return clean, sorted(positions, key=lambda each: each.offset)


def _cuts(block: Block, markers: Sequence[Marker]) -> tuple[list[Span], set[Marker], set[Marker]]:
    """What to take out; the markers that introduced their sentence; and those on lines of their own."""
    text, breaks = block.text, set(block.breaks())
    cuts = [found.span() for found in re.finditer(r"\[cite_start\]|\[citation needed\]", text)]
    leading: set[Marker] = set()
    alone: set[Marker] = set()
    for previous, marker in zip([None, *markers], markers, strict=False):
        start, end = marker.start, marker.end
        window = max(0, start - 180, previous.end if previous else 0)
        is_listed = previous in alone and not breaks.isdisjoint(range(max(window, start - 90), start + 1))
        if previous and (is_listed or _BETWEEN.fullmatch(text, previous.end, max(previous.end, start))):
            start = previous.end
        elif credit := _CREDIT.search(text, window, start):
            start = credit.start()
            if text.startswith(".", end) and ends_sentence(text[max(0, start - 9) : start]):
                end += 1
        elif (lead_in := _LEAD_IN.search(text, window, start)) and not marker.leads:
            start = lead_in.start()
            if text.startswith(",", end):
                end += 1
            leading.add(marker)
        elif text.startswith(")", end) and text.endswith((", ", "; "), window, start):
            start -= 2
        opens_line = is_listed or start in breaks or marker.start in breaks
        follows_text = not start or previous in alone or ends_sentence(text[max(0, start - 9) : start])
        if opens_line and follows_text and marker.works and not marker.label.isdecimal():
            alone.add(marker)
        cuts.append((start, end))
    return cuts, leading, alone


def _is_early(text: str, first: int, offset: int, last: int) -> bool:
    """Whether a marker stands before its sentence has said anything, or is itself a word of the sentence."""
    before, after = text[max(first, offset - 200) : offset], text[offset : min(last, offset + 60)]
    if not has_words(after):
        return False
    has_verb = any(map(english.is_verb, before.split()))
    if after.startswith((",", ";")):  # "According to the WHO [1], ..."
        return bool(_INTRODUCTION.match(before)) and ", " not in before and after[0] == ","
    is_subject = not has_verb and len(before.split()) <= 8 and len(before.encode()) < 80 and after[0] == " "
    return is_subject or english.starts_with_verb(after) or bool(_OPEN.search(before))
