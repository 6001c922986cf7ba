"""Takes the markers out of a block's text, and puts each at the end of the words that it vouches for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from citeproof.documents.addresses import addresses
from citeproof.documents.blocks import Block
from citeproof.documents.entries import SOURCES
from citeproof.documents.markers import Marker
from citeproof_core.article import english
from citeproof_core.article.markup import has_words
from citeproof_core.text.sentences import Span, ends_sentence, sentence_spans

# Words that only introduce a marker: no source has to back them.
_CREDIT = re.compile(
    rf"(?:(?<![^\W_])(?:{SOURCES}) ?[:：][^\0.]{{0,150}}\.?|\b(?:See(?: also)?|(?:Available|Retrieved) (?:at"
    r"|from)):?|[,;]? \(?see(?: also)?:?|(?<=[.”\"] )[—–]) ?$",
    re.I,
)
_LEAD_IN = re.compile(r"(?:^|(?<=[.!?] ))(?:According to|As (?:\w+ed|shown|seen) (?:in|by|at)|In|Per) $")
_CREDIT_LINE = re.compile(rf"\W*(?:{SOURCES}) ?(?:[:：]|$)", re.I)
_WAY = re.compile(
    r"\b(?:home|back|top|next|previous|more|subscribe|share|contact|about|download|sign|log|follow)\b", re.I
)
_INTRODUCTION = re.compile(r"(?:According to|In|For|As|After|Per|Based on|Following|Using|Unlike|Laut|Selon|Según)\b")
_OPEN = re.compile(r"\b(?:in|by|of|to|from|and|following|unlike|like|per)\W*$", re.I)
_CLAUSE = re.compile(r"[;；，]|,(?= )| (?=(?:and|but|while|whereas)\b)")
_BETWEEN = re.compile(r" ?(?:[,;，、|]|,? ?and|&) ?")


class Placed(NamedTuple):
    offset: int
    marker: Marker
    covers_paragraph: bool  # an address on a line of its own


def gathered(blocks: Sequence[Block]) -> list[tuple[int, Block]]:
    """The blocks with their old positions. Lines of sources join the text above them, and navigation is dropped."""
    runs: list[tuple[int, Block, list[Block]]] = []
    is_credited = is_trailing = False
    for position, block in enumerate(blocks):
        found = addresses(block) if block.kind in ("paragraph", "item", "quote") else []
        rest = block.without([(each.start, each.end) for each in found])[0].text
        opens_credit = bool(_CREDIT_LINE.match(rest)) and len(rest) < 100 and block.kind not in ("cell", "heading")
        is_links = bool(found) and not has_words(rest)
        is_sentence = len(found) == 1 and block.text.count(" ") > 5 and bool(re.search(r"[.\d]", block.text))
        above = runs[-1][1] if runs else Block("code")
        is_below_text = above.kind in ("paragraph", "quote")
        # One link on a line of its own, under a sentence, is that sentence's source.
        is_signed = len(found) == 1 and block.kind != "item" and is_below_text and ends_sentence(above.text)
        is_source = is_links and (
            all(each.is_bare for each in found) or (is_signed and not is_sentence and not _WAY.search(block.text))
        )
        if runs and (opens_credit or is_source or (found and is_credited and len(rest) < 80)):
            if is_trailing or is_below_text:
                runs[-1][2].append(block)
            else:
                runs.append((position, Block("paragraph", block.text, block.marks, block.places), []))
            is_credited, is_trailing = (opens_credit and not found) or (is_credited and block.kind == "item"), True
        else:
            is_credited = is_trailing = False
            runs.append(
                (position, replace(block, marks=()) if is_links and not (is_source or is_sentence) else block, [])
            )
    return [(position, block.joined(others)) for position, block, others in runs]


def place(block: Block, markers: Sequence[Marker]) -> tuple[Block, list[Placed]]:
    cuts, leading, alone = _cuts(block, [marker for marker in markers if not marker.is_prose])
    clean, moved = block.without(cuts)
    letters = list(clean.text)
    for opening in (at for at in (moved(marker.end) for marker in leading) if at < len(letters)):
        letters[opening] = letters[opening].upper()[0]  # it now opens its sentence
    text = "".join(letters)
    clean, spans = replace(clean, text=text), sentence_spans(text)
    starts = [moved(marker.start) for marker in markers]
    placed = []
    for marker in markers:
        offset = moved(marker.end)
        offset += text.startswith(")", offset)
        at = bisect_right(spans, offset - (marker not in leading), key=lambda span: span[0]) - 1
        first, last = spans[max(0, at)] if spans else (0, 0)
        if offset < last and (marker.leads or marker in leading or _is_early(text, first, offset, last)):
            # With another citation later in the sentence, this one keeps to its own clause.
            later = bisect_left(starts, offset + 12)
            is_said = marker.is_prose and not _LEAD_IN.search(text[first : min(moved(marker.start), first + 40)])
            soonest = max(offset + 15 * (not is_said), first + 25)
            clause = (
                _CLAUSE.search(text, soonest, starts[later])
                if later < len(starts) and starts[later] < last - 2
                else None
            )
            offset = clause.start() if clause else last
        placed.append(Placed(offset, marker, marker in alone))
    return clean, sorted(placed, key=lambda each: each.offset)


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
            end += text.startswith(".", end) and ends_sentence(text[max(0, start - 9) : start])
        elif (lead_in := _LEAD_IN.search(text, window, start)) and not marker.leads:
            start, end = lead_in.start(), end + text.startswith(",", end)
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
