"""Decides which words of a line each marker covers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from citeproof_core.article.dom import Node
from citeproof_core.article.flow import Line, Stop
from citeproof_core.article.markup import has_words

# What is left of the words before: a full stop after the marker, a comma, a closing bracket or quotation mark.
_LEFTOVERS = re.compile(r"(?:[\s,;:)\]}”’»」』）、，。；：!?！？…،؛|/•·—–]|\.(?!\d)|-(?!\d)|[\"'“](?=[\s.,;)]|$))*")
_CONNECTIVE = re.compile(r"\W*(?:and|or|et|und|и|y)\W*")


@dataclass
class Segment:
    """A stretch of a line, and the markers that stand together at its end."""

    start: int
    end: int
    stops: list[Stop]
    after_tag: bool = False  # the words before it are tagged "citation needed"


def segments(line: Line, is_note: Callable[[Node], bool]) -> Iterator[Segment]:
    """A citation or a "citation needed" tag ends a stretch. A note does not: the next citation covers its words too."""
    start = 0
    after_tag = False
    for stops in _runs(line):
        first = _LEFTOVERS.match(line.text, start, stops[0].offset)
        yield Segment(first.end() if first else start, stops[0].offset, stops, after_tag)
        if any(stop.marker is None or not is_note(stop.marker) for stop in stops):
            start = stops[-1].offset
            after_tag = all(stop.marker is None or is_note(stop.marker) for stop in stops)


def _runs(line: Line) -> Iterator[list[Stop]]:
    run: list[Stop] = []
    for stop in line.stops:
        between = line.text[run[-1].offset : stop.offset] if run else ""
        if has_words(between) and not _CONNECTIVE.fullmatch(between):
            yield run
            run = []
        run.append(stop)
    if run:
        yield run
