"""Takes the markers out of a block's text, and puts each at the end of the words that it vouches for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from citeproof.documents.addresses import addresses
from citeproof.documents.blocks import Block
from citeproof.documents.markers import Marker
from citeproof.documents.references import SOURCES
from citeproof_core.article.markup import has_words
from citeproof_core.sentences import Span, ends_sentence, sentence_spans

# Words that only introduce a marker: no source has to back them.
_CREDIT = re.compile(
    rf"(?:(?<![^\W_])(?:{SOURCES}) ?[:：][^\0.]{{0,150}}\.?|\b(?:See(?: also)?|(?:Available|Retrieved) (?:at"
    r"|from)):?|[,;]? \(?see(?: also)?:?) ?$",
    re.I,
)
_LEAD_IN = re.compile(r"(?:^|(?<=[.!?] ))(?:According to|As (?:\w+ed|shown|seen) (?:in|by|at)|In|Per) $")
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
        opens_credit = (
            bool(re.match(rf"\W*(?:{SOURCES}) ?(?:[:：]|$)", rest, re.I)) and len(rest) < 100 and block.kind != "cell"
        )
        is_links = bool(found) and not has_words(rest)
        if (
            block.kind != "heading"
            and runs
            and (
                opens_credit
                or (found and is_credited and len(rest) < 80)
                or (is_links and all(each.is_bare for each in found))
            )
        ):
            if is_trailing or runs[-1][1].kind in ("paragraph", "quote"):
                runs[-1][2].append(block)
            else:
                runs.append((position, Block("paragraph", block.text, block.marks, block.places), []))
            is_credited, is_trailing = (opens_credit and not found) or (is_credited and block.kind == "item"), True
            continue
        is_credited = is_trailing = False
        if is_links and not (len(found) == 1 and block.text.count(" ") > 5 and re.search(r"[.\d]", block.text)):
            block = block.without([])[0] if not any(each.is_bare for each in found) else block
        runs.append((position, block, []))
    return [(position, block.joined(others)) for position, block, others in runs]


def place(block: Block, markers: Sequence[Marker]) -> tuple[Block, list[Placed]]:
    text, breaks = block.text, set(block.breaks())
    cuts: list[Span] = [found.span() for found in re.finditer(r"\[cite_start\]|\[citation needed\]", text)]
    leading, alone = set(), set()
    previous: Marker | None = None
    for marker in (each for each in markers if not each.is_prose):
        start, end = marker.start, marker.end
        window = max(0, start - 180, previous.end if previous else 0)
        is_listed = (
            previous in alone
            and previous is not None
            and any(previous.end <= at <= start for at in range(start - 90, start + 1) if at in breaks)
        )
        if previous and (is_listed or _BETWEEN.fullmatch(text, previous.end, max(previous.end, start))):
            start = previous.end
        elif credit := _CREDIT.search(text, window, start):
            start = credit.start()
            end += (
                text[end : end + 1] == "."
                and not text[start].islower()
                and ends_sentence(text[max(0, start - 9) : start])
            )
        elif (lead_in := _LEAD_IN.search(text, window, start)) and not marker.leads:
            start, end = lead_in.start(), end + text.startswith(",", end)
            leading.add(marker)
        if (
            not marker.label.isdecimal()
            and marker.works
            and (is_listed or start in breaks or marker.start in breaks)
            and (ends_sentence(text[max(0, start - 9) : start]) or previous in alone or not start)
        ):
            alone.add(marker)
        cuts.append((start, end))
        previous = marker
    clean, moved = block.without(cuts)
    spans = sentence_spans(clean.text)
    starts = [moved(marker.start) for marker in markers]
    placed = []
    for marker in markers:
        offset = moved(marker.end)
        at = bisect_right(spans, offset - (marker not in leading), key=lambda span: span[0]) - 1
        first, last = spans[max(0, at)] if spans else (0, 0)
        if offset < last and (marker.leads or marker in leading or _is_early(clean.text, first, offset, last)):
            # With another citation later in the sentence, this one keeps to its own clause.
            later = next((each for each in starts[bisect_left(starts, offset + 12) :][:1] if each < last - 2), None)
            clause = _CLAUSE.search(clean.text, max(offset, first + 25), later) if later else None
            is_whole = clause and (
                (marker.is_prose and not _LEAD_IN.search(clean.text[first : min(moved(marker.start), first + 40)]))
                or clause.start() > offset + 15
            )
            offset = clause.start() if clause and is_whole else last
        placed.append(Placed(offset, marker, marker in alone))
    return clean, sorted(placed, key=lambda each: each.offset)


def _is_early(text: str, first: int, offset: int, last: int) -> bool:
    """Whether a marker stands before its sentence has said anything, or is itself a word of the sentence."""
    before = text[max(first, offset - 60) : offset]
    is_short = len(before.split()) < 3 and len(before.encode()) < 24 and not text.startswith((",", ";"), offset)
    return has_words(text[offset : min(last, offset + 20)]) and (is_short or bool(_OPEN.search(before)))
