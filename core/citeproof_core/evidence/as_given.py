"""Puts a finding's quotes back into the text as a caller gave it, line breaks and all, so that its offsets hold there.

Unwrapping adds and removes only spacing and punctuation, so the two texts have the same letters in the same order.
"""

from bisect import bisect_left
from dataclasses import replace

from citeproof_core.evidence.passages import passage_at
from citeproof_core.text.sentences import Span
from citeproof_core.values import Finding, Passage


def as_given(finding: Finding, given: str) -> Finding:
    """For a finding on one source, which `read_pasted` made from the `given` text."""
    if not finding.evidence or finding.sources[0].text == given:
        return finding
    read = finding.sources[0].text
    read_letters, given_letters = ([at for at, char in enumerate(text) if char.isalnum()] for text in (read, given))
    if len(read_letters) != len(given_letters):
        return finding  # scrambled paragraphs were left out
    source = replace(finding.sources[0], text=given)

    def span_in_given(start: int, end: int) -> Span:
        first, last = bisect_left(read_letters, start), bisect_left(read_letters, end) - 1
        if first > last:
            return 0, 0
        opening, closing = read[start : read_letters[first]], read[read_letters[last] + 1 : end]
        start, end = given_letters[first], given_letters[last] + 1
        if given.endswith(opening, 0, start):
            start -= len(opening)
        if given.startswith(closing, end):
            end += len(closing)
        return start, end

    def moved(passage: Passage) -> Passage:
        span = span_in_given(passage.start, passage.end)
        return replace(passage_at(source, *span, surrounded=True), header=passage.header)

    def requoted(quote: str) -> str:
        start = read.find(quote)
        return given[slice(*span_in_given(start, start + len(quote)))]

    parts = tuple(
        replace(part, quote=requoted(part.quote), other_quotes=tuple(map(requoted, part.other_quotes)))
        for part in finding.parts
    )
    return replace(finding, parts=parts, evidence=tuple(map(moved, finding.evidence)), sources=(source,))
