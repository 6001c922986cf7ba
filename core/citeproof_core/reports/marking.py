"""Cuts a claim where its look changes: at the edges of the covered words, and of each part."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from citeproof_core.text.plain import shortened
from citeproof_core.text.sentences import Span
from citeproof_core.values import Claim, Part, Status

_SURROUNDING = 4  # in a shortened claim, the words on each side get this fraction of the room


class Marked(NamedTuple):
    before: str
    covered: list[tuple[str, Status | None]]
    after: str
    reworded: list[Part]  # the judge's parts whose words are not the claim's


def marked(claim: Claim, parts: Sequence[Part] = ()) -> Marked:
    before, words, after = around(claim)
    statuses: list[Status | None] = [None] * len(words)
    reworded, position = [], 0
    for part in parts:
        span = _find(part.text, words, position) or _find(part.text, words, 0)
        if span is None:
            reworded.append(part)
            continue
        position = span[1]
        named = [found for each in part.unbacked if (found := _find(each, words, span[0]))]
        for start, end in named or [span]:
            statuses[start:end] = [part.status] * (end - start)
    runs = groupby(zip(words, statuses, strict=True), key=lambda pair: pair[1])
    return Marked(before, [("".join(char for char, _ in run), status) for status, run in runs], after, reworded)


def around(claim: Claim, most: int | None = None) -> tuple[str, str, str]:
    """The words before the covered ones, those, and the words after; shortened if there are over `most` characters."""
    start, end = claim.covered
    before, words, after = claim.claim[:start], claim.claim[start:end], claim.claim[end:]
    if most is None or len(claim.claim) <= most:
        return before, words, after
    side = most // _SURROUNDING
    return f"…{before[-side:]}" if len(before) > side else before, shortened(words, most), shortened(after, side)


def _find(words: str, text: str, start: int) -> Span | None:
    found = re.compile(re.escape(words.rstrip(".")), re.I).search(text, start)
    return found.span() if found and found[0] else None
